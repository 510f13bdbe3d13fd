/* The vectorised loop of lightgcn.c. Matrices are [row][COEVO_PANEL]. */
#ifndef COEVO_LIGHTGCN_KERNELS_H
#define COEVO_LIGHTGCN_KERNELS_H

#include "coevo/isa.h"
#include "coevo/lightgcn.h"

typedef struct {
    /* out = scale * (own + the normalised adjacency matrix times heard). */
    void (*propagate)(const coevo_lightgcn *model, const float *own, const float *heard,
                      float scale, float *out);
} coevo_lightgcn_kernels;

COEVO_ISA_DECLARE(coevo_lightgcn_kernels, coevo_lightgcn_loops)

#endif
