/* One layer of the gnn for one kind of node: a one-head GAT for each relation that reaches it,
 * summed with a root term.
 *
 *     output[i] = target[i] R + sum over relations, and sources j of i, of alpha_ij source[j] W
 *     alpha_ij  = softmax_j(LeakyReLU(source[j] W a + target[i] W b))
 *
 * That is PyTorch Geometric's GATConv without self-loops or bias. Sources are averaged before they
 * are multiplied by W, not after, which leaves one matrix product over the targets alone.
 *
 * Its weights are R[width][32], each relation's W[width][32], then each relation's a[32], b[32]. */
#ifndef RECOGNITION_GNN_LAYER_H
#define RECOGNITION_GNN_LAYER_H

#include "coevo/graph.h"
#include "coevo/random.h"

enum { GNN_WIDTH = 32, MOST_RELATIONS = 5 };

#define GNN_LAYER_WEIGHTS(width, relations) \
    (((1 + (relations)) * (width) + 2 * (relations)) * GNN_WIDTH)

typedef struct {
    int32_t count;
    float *values, *gradient; /* [count][width]; no gradient for constants */
} coevo_gnn_nodes;

/* Both are for nodes of GNN_WIDTH with a gradient. They start on the scratch stack, unset. */
coevo_gnn_nodes coevo_gnn_nodes_start(coevo_task *task, int32_t count);
void coevo_gnn_clear_gradient(const coevo_gnn_nodes *nodes);

typedef struct {
    coevo_graph graph; /* a row of sources for each target */
    coevo_gnn_nodes sources;
    float *logits; /* the sources', then the targets' */
} coevo_gnn_relation;

typedef struct {
    int width; /* of a target or source: 16 or 32 */
    coevo_gnn_nodes targets, output;
    int relation_count;
    coevo_gnn_relation relations[MOST_RELATIONS];
    float *gathered; /* [target][1 + relation][width]: itself, and each relation's average */
} coevo_gnn_layer;

/* Completes a layer of which the width, targets and relations' graphs and sources are set. Its
 * buffers are on the scratch stack. */
void coevo_gnn_layer_prepare(coevo_task *task, coevo_gnn_layer *layer);

void coevo_gnn_layer_draw_weights(const coevo_gnn_layer *layer, coevo_random *random,
                                  float *weights);

void coevo_gnn_layer_forward(coevo_task *task, const coevo_gnn_layer *layer, const float *weights);

/* From the output's gradient, sets the weights' and adds to the targets' and the sources'. */
void coevo_gnn_layer_backward(coevo_task *task, const coevo_gnn_layer *layer, const float *weights,
                              float *gradient);

#endif
