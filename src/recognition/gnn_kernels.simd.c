#include "gnn_kernels.h"

#include "coevo/simd_math.h"

static void project(const coevo_gnn_nodes *nodes, int width, const float *vector, float *products)
{
    const float *row = nodes->values;
    for (int32_t node = 0; node < nodes->count; node++, row += width) {
        coevo_floats sum = {0};
        for (int i = 0; i < width; i += COEVO_LANES)
            sum += coevo_load(row + i) * coevo_load(vector + i);
        products[node] = coevo_sum_lanes(sum);
    }
}

static void project_backward(const coevo_gnn_nodes *nodes, int width, const float *vector,
                             const float *product_gradient, float *vector_gradient)
{
    for (int i = 0; i < width; i += COEVO_LANES) {
        coevo_floats sum = {0}, part = coevo_load(vector + i);
        for (size_t node = 0, at = i; node < (size_t)nodes->count; node++, at += width) {
            sum += coevo_load(nodes->values + at) * product_gradient[node];
            if (nodes->gradient)
                coevo_store(nodes->gradient + at,
                            coevo_load(nodes->gradient + at) + part * product_gradient[node]);
        }
        coevo_store(vector_gradient + i, sum);
    }
}

static void rectify(const coevo_gnn_nodes *nodes)
{
    for (size_t i = 0; i < (size_t)nodes->count * GNN_WIDTH; i += COEVO_LANES)
        coevo_store(nodes->values + i, coevo_max(coevo_splat(0), coevo_load(nodes->values + i)));
}

static void rectify_backward(const coevo_gnn_nodes *nodes)
{
    for (size_t i = 0; i < (size_t)nodes->count * GNN_WIDTH; i += COEVO_LANES) {
        coevo_ints is_on = coevo_load(nodes->values + i) > 0;
        coevo_store(nodes->gradient + i,
                    coevo_select(is_on, coevo_load(nodes->gradient + i), coevo_splat(0)));
    }
}

const coevo_gnn_kernels COEVO_ISA_NAME(coevo_gnn_kernel_table) = {project, project_backward,
                                                                  rectify, rectify_backward};
