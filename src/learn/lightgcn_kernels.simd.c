#include "lightgcn_kernels.h"

#include "coevo/simd.h"

enum { VECTORS = COEVO_PANEL / COEVO_LANES, LOOK_AHEAD = 64 };

static void propagate(const coevo_lightgcn *model, const float *own, const float *heard,
                      float scale, float *out)
{
    const int32_t *offsets = model->graph.offsets, *targets = model->graph.targets;
    const float *norms = model->norms;
    size_t row_count = model->graph.node_count, edge_count = offsets[row_count];
    for (size_t row = 0, edge = 0; row < row_count; row++) {
        coevo_floats sums[VECTORS];
        for (int v = 0; v < VECTORS; v++)
            sums[v] = coevo_load(own + row * COEVO_PANEL + v * COEVO_LANES);
        for (; edge < (size_t)offsets[row + 1]; edge++) {
            size_t later = targets[edge + LOOK_AHEAD < edge_count ? edge + LOOK_AHEAD : edge];
            __builtin_prefetch(heard + later * COEVO_PANEL);
            for (int v = 0; v < VECTORS; v++)
                sums[v] += norms[edge] * coevo_load(heard + (size_t)targets[edge] * COEVO_PANEL +
                                                    v * COEVO_LANES);
        }
        for (int v = 0; v < VECTORS; v++)
            coevo_store(out + row * COEVO_PANEL + v * COEVO_LANES, scale * sums[v]);
    }
}

const coevo_lightgcn_kernels COEVO_ISA_NAME(coevo_lightgcn_loops) = {propagate};
