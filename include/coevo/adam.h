/* The Adam optimiser (Kingma and Ba 2015) on a flat array of weights, as PyTorch's `Adam` with its
 * default betas (0.9, 0.999) and epsilon (1e-8). */
#ifndef COEVO_ADAM_H
#define COEVO_ADAM_H

#include "coevo/task.h"

typedef struct {
    size_t count;
    float learning_rate;
    float weight_decay; /* times a weight, is added to its gradient: an L2 penalty */
    long steps;
    float *mean, *mean_square; /* [count], of the gradient */
} coevo_adam;

/* The moments are on the scratch stack. */
coevo_adam coevo_adam_start(coevo_task *task, size_t count, double learning_rate,
                            double weight_decay);

void coevo_adam_step(coevo_adam *adam, float *weights, const float *gradient);

#endif
