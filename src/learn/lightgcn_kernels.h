/* The vectorised loops of lightgcn.c. Matrices are [node][the model's stride]. */
#ifndef COEVO_LIGHTGCN_KERNELS_H
#define COEVO_LIGHTGCN_KERNELS_H

#include "coevo/isa.h"
#include "coevo/lightgcn.h"

typedef struct {
    /* out = scale * (own + the normalised adjacency matrix times heard). */
    void (*propagate)(const coevo_lightgcn *model, const float *own, const float *heard,
                      float scale, float *out);

    void (*score)(const coevo_lightgcn *model, const coevo_edge *pairs, size_t count,
                  float *scores);

    /* Adds to `upstream` the gradient, by the embeddings, of the sum of sign x slope x score. */
    void (*score_backward)(const coevo_lightgcn *model, const coevo_edge *pairs, size_t count,
                           const float *slopes, float sign);
} coevo_lightgcn_kernels;

COEVO_ISA_DECLARE(coevo_lightgcn_kernels, coevo_lightgcn_loops)

#endif
