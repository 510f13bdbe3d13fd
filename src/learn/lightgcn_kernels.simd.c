#include "lightgcn_kernels.h"

#include "coevo/simd_math.h"

enum { MOST_VECTORS = 4 };

/* Inlined for each count of vectors, so that the sums stay in registers. */
static inline __attribute__((always_inline)) void propagate_columns(const coevo_lightgcn *model,
                                                                    const float *own,
                                                                    const float *heard, float scale,
                                                                    float *out, int vectors)
{
    const int32_t *offsets = model->graph.offsets, *targets = model->graph.targets;
    const float *norms = model->norms;
    size_t stride = model->stride, node_count = model->graph.node_count;
    for (size_t node = 0; node < node_count; node++) {
        coevo_floats sums[MOST_VECTORS];
        for (int v = 0; v < vectors; v++)
            sums[v] = coevo_load(own + node * stride + v * COEVO_LANES);
        for (int32_t edge = offsets[node]; edge < offsets[node + 1]; edge++)
            for (int v = 0; v < vectors; v++)
                sums[v] +=
                    norms[edge] * coevo_load(heard + targets[edge] * stride + v * COEVO_LANES);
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

static void score(const coevo_lightgcn *model, const coevo_edge *pairs, size_t count, float *scores)
{
    size_t stride = model->stride;
    for (size_t i = 0; i < count; i++) {
        const float *from = model->embeddings + pairs[i].from * stride;
        const float *to = model->embeddings + pairs[i].to * stride;
        coevo_floats sum = {0};
        for (size_t at = 0; at < stride; at += COEVO_LANES)
            sum += coevo_load(from + at) * coevo_load(to + at);
        scores[i] = coevo_sum_lanes(sum);
    }
}

static void score_backward(const coevo_lightgcn *model, const coevo_edge *pairs, size_t count,
                           const float *slopes, float sign)
{
    size_t stride = model->stride;
    const float *embeddings = model->embeddings;
    float *upstream = model->upstream;
    for (size_t i = 0; i < count; i++) {
        float slope = sign * slopes[i];
        size_t from = pairs[i].from * stride, to = pairs[i].to * stride;
        for (size_t end = from + stride; from < end; from += COEVO_LANES, to += COEVO_LANES) {
            coevo_store(upstream + from,
                        coevo_load(upstream + from) + slope * coevo_load(embeddings + to));
            coevo_store(upstream + to,
                        coevo_load(upstream + to) + slope * coevo_load(embeddings + from));
        }
    }
}

const coevo_lightgcn_kernels COEVO_ISA_NAME(coevo_lightgcn_loops) = {propagate, score,
                                                                     score_backward};
