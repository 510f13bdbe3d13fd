/* The vectorised loops of adam.c and loss.c. */
#ifndef COEVO_DESCENT_H
#define COEVO_DESCENT_H

#include "coevo/adam.h"
#include "coevo/isa.h"
#include "coevo/loss.h"

typedef struct {
    void (*adam_step)(const coevo_adam *adam, float *weights, const float *gradient);

    /* The summed loss of examples that share a `sign`, 1 for positive and -1 for negative.
     * The gradient, if wanted, is multiplied by `scale`. */
    double (*logistic_loss)(const float *logits, size_t count, float sign, float scale,
                            float *gradient);

    __typeof__(coevo_pair_scores) *pair_scores;
    __typeof__(coevo_pair_scores_backward) *pair_scores_backward;
} coevo_descent_kernels;

COEVO_ISA_DECLARE(coevo_descent_kernels, coevo_descent)

#endif
