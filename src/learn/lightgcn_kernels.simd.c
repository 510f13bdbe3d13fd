#include "lightgcn_kernels.h"

#include "coevo/simd_math.h"

enum { MOST_VECTORS = 4, LOOK_AHEAD = 12 };

/* Inlined for each count of vectors, so that the sums stay in registers. */
static inline __attribute__((always_inline)) void propagate_columns(const coevo_lightgcn *model,
                                                                    const float *own,
                                                                    const float *heard, float scale,
                                                                    float *out, int vectors)
{
    const int32_t *offsets = model->graph.offsets, *targets = model->graph.targets;
    const float *norms = model->norms;
    size_t stride = model->stride, node_count = model->graph.node_count;
    int32_t last = offsets[node_count] - 1;
    for (size_t node = 0; node < node_count; node++) {
        coevo_floats sums[MOST_VECTORS];
        for (int v = 0; v < vectors; v++)
            sums[v] = coevo_load(own + node * stride + v * COEVO_LANES);
        for (int32_t edge = offsets[node]; edge < offsets[node + 1]; edge++) {
            const float *soon =
                heard + targets[last - edge > LOOK_AHEAD ? edge + LOOK_AHEAD : last] * stride;
            for (int at = 0; at < vectors * COEVO_LANES; at += 16)
                __builtin_prefetch(soon + at);
            for (int v = 0; v < vectors; v++)
                sums[v] +=
                    norms[edge] * coevo_load(heard + targets[edge] * stride + v * COEVO_LANES);
        }
        for (int v = 0; v < vectors; v++)
            coevo_store(out + node * stride + v * COEVO_LANES, scale * sums[v]);
    }
}

static void propagate(const coevo_lightgcn *model, const float *own, const float *heard,
                      float scale, float *out)
{
    int at = 0;
    for (; at + MOST_VECTORS * COEVO_LANES <= model->stride; at += MOST_VECTORS * COEVO_LANES)
        propagate_columns(model, own + at, heard + at, scale, out + at, MOST_VECTORS);
    for (; at + 2 * COEVO_LANES <= model->stride; at += 2 * COEVO_LANES)
        propagate_columns(model, own + at, heard + at, scale, out + at, 2);
    if (at < model->stride)
        propagate_columns(model, own + at, heard + at, scale, out + at, 1);
}

const coevo_lightgcn_kernels COEVO_ISA_NAME(coevo_lightgcn_loops) = {propagate};
