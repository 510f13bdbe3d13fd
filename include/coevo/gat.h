/* The two-layer graph attention network: GATConv, ELU, dropout, GATConv, each layer with bias and
 * concatenated heads. A pass computes some nodes' outputs exactly, and works only on the nodes that
 * those hear, directly or through one other. Long passes poll the task. */
#ifndef COEVO_GAT_H
#define COEVO_GAT_H

#include "coevo/attention.h"

/* ---- The network ---- */

typedef struct {
    int heads, head_width;
} coevo_heads;

/* A layer's rows are head-minor, and padded with zeros: see coevo_gat_column. */
typedef struct {
    coevo_heads shape;
    int padded_heads;
    int inputs, input_stride, width;
    size_t matrix;                           /* its place among the weights: [inputs][width] */
    size_t source_query, target_query, bias; /* [width] */
} coevo_gat_layer;

/* Weights, their gradient and the optimiser's moments share one flat layout. */
typedef struct {
    coevo_gat_layer first, second;
    size_t weight_count;
    float *weights;
} coevo_gat;

/* The layout alone, without weights. */
coevo_gat coevo_gat_layout(int features, coevo_heads first, coevo_heads second);

/* With Glorot weights and zero biases, which last as long as the task. */
coevo_gat coevo_gat_create(coevo_task *task, int features, coevo_heads first, coevo_heads second,
                           coevo_random *random);

/* Where a row holds what PyTorch Geometric has in the column `output`. Padding starts at zero and
 * training leaves it so, which lets dot products run over whole rows. */
static inline int coevo_gat_column(const coevo_gat_layer *layer, int output)
{
    int head_width = layer->shape.head_width;
    return output % head_width * layer->padded_heads + output / head_width;
}

/* ---- What it runs on ---- */

typedef struct {
    coevo_graph heard;     /* for each node, in any order; itself too, if it is to hear itself */
    const float *features; /* [node][first.input_stride] */
    const uint32_t *names; /* [node], for dropout */
} coevo_gat_graph;

/* Part of a graph, numbered anew so that the nodes with an output come first, then the others that
 * need a hidden row, then those that only lend their features. */
typedef struct {
    int32_t output_count, hidden_count, node_count;
    coevo_graph heard;           /* hidden_count rows */
    const int32_t *feature_rows; /* [node], or NULL if each has the row of its number */
    const float *features;
    const uint32_t *names;
} coevo_gat_reach;

/* What the outputs of `nodes` depend on. They may repeat, and each is replaced by its new number.
 * On the scratch stack. */
coevo_gat_reach coevo_gat_reach_of(coevo_task *task, const coevo_gat_graph *graph, int32_t *nodes,
                                   size_t count);

/* ---- Inference ---- */

/* Returns the hidden rows, [hidden_count][first.width], on the scratch stack. */
float *coevo_gat_hidden(coevo_task *task, const coevo_gat *gat, const coevo_gat_reach *reach);

/* Overwrites those with the outputs, [output_count][second.width], and returns them. */
float *coevo_gat_output(coevo_task *task, const coevo_gat *gat, const coevo_gat_reach *reach,
                        float *hidden);

/* ---- Training ---- */

/* A layer's projection of its inputs. */
typedef struct {
    float *values, *source_logits;
    bool powers; /* whether the logits are held in the faster of two forms */
} coevo_gat_projection;

/* A forward pass and what its backward pass needs, on the scratch stack. */
typedef struct {
    float *outputs; /* [output_count][second.width] */
    const coevo_gat_reach *reach;
    coevo_dropout first_dropout, hidden_dropout, second_dropout;
    coevo_gat_projection first, second;
    float *hidden;
} coevo_gat_pass;

/* Drops attention weights in both layers, and hidden values, with three keys from `random`. */
coevo_gat_pass coevo_gat_forward(coevo_task *task, const coevo_gat *gat,
                                 const coevo_gat_reach *reach, double dropout,
                                 coevo_random *random);

/* Sets gradient[weight_count], given the gradient by the outputs. Uses up the pass. */
void coevo_gat_backward(coevo_task *task, const coevo_gat *gat, const coevo_gat_pass *pass,
                        const float *output_gradient, float *gradient);

#endif
