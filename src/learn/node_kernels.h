/* The vectorised loops of an attention layer that treat each node by itself. */
#ifndef COEVO_NODE_KERNELS_H
#define COEVO_NODE_KERNELS_H

#include "attention_kernels.h"

typedef struct {
    /* logits[count][pitch] = each head's dot product of values[count][width] and query[width] */
    void (*logits)(coevo_lanes lanes, int32_t count, const float *values, const float *query,
                   float *logits);

    /* Adds to the gradients by the values and by the query. */
    void (*logits_backward)(coevo_lanes lanes, int32_t count, const float *values,
                            const float *query, const float *logit_gradient, float *value_gradient,
                            float *query_gradient);

    /* Copies the first `count` of the `listed` rows, and prefetches some of the rest. */
    void (*gather)(const float *from, size_t width, const int32_t *rows, int32_t count,
                   int32_t listed, float *to);

    /* Adds rows[count][width] to total[width]. */
    void (*add_rows)(const float *rows, int32_t count, int width, float *total);

    /* In place, on a multiple of 16 floats. */
    void (*elu)(float *values, size_t count);

    /* Turns the gradient by ELU's outputs into that by its inputs. `outputs` are `scale` times
     * what ELU gave, wherever the gradient is not 0. */
    void (*elu_backward)(const float *outputs, float scale, float *gradient, size_t count);
} coevo_node_kernels;

COEVO_ISA_DECLARE(coevo_node_kernels, coevo_node_table)
#define COEVO_NODES COEVO_ISA_SELECT(coevo_node_table)

#endif
