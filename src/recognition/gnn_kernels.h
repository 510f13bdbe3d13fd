/* The gnn's loops over rows, whose width is 16 or 32. */
#ifndef RECOGNITION_GNN_KERNELS_H
#define RECOGNITION_GNN_KERNELS_H

#include "gnn_layer.h"

#include "coevo/isa.h"

typedef struct {
    /* products[i] = nodes[i] . vector */
    void (*project)(const coevo_gnn_nodes *nodes, int width, const float *vector, float *products);

    /* Sets the vector's gradient, and adds to the nodes' if they have one. */
    void (*project_backward)(const coevo_gnn_nodes *nodes, int width, const float *vector,
                             const float *product_gradient, float *vector_gradient);

    /* ReLU in place, on rows of GNN_WIDTH; and its backward pass, in place. */
    void (*rectify)(const coevo_gnn_nodes *nodes);
    void (*rectify_backward)(const coevo_gnn_nodes *nodes);
} coevo_gnn_kernels;

COEVO_ISA_DECLARE(coevo_gnn_kernels, coevo_gnn_kernel_table)
#define GNN_KERNELS COEVO_ISA_SELECT(coevo_gnn_kernel_table)

#endif
