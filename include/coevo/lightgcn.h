/* LightGCN (He et al. 2020), with the maths of PyTorch Geometric's `LightGCN`.
 *
 * Each node has a vector of weights. A layer gives a node the sum of its neighbours' vectors, each
 * divided by the square root of both their degrees, and its embedding is the mean of its weights
 * and of every layer's output. A pair's score is the dot product of two embeddings. Training is
 * Adam on the BPR loss, and an update costs O((nodes + edges) x layers x width) whatever the batch.
 */
#ifndef COEVO_LIGHTGCN_H
#define COEVO_LIGHTGCN_H

#include "coevo/adam.h"
#include "coevo/graph.h"
#include "coevo/random.h"

typedef struct {
    int width, layers; /* each at least 1 */
    double learning_rate;
    double weight_decay; /* as in adam.h */
} coevo_lightgcn_options;

/* Floats in a row of weights or embeddings. Those past the width are zero. */
static inline int coevo_lightgcn_stride(int width)
{
    return (width + 15) / 16 * 16;
}

/* Trains from scratch on a graph from users to items. Each update draws `batch_size` edges, and for
 * each an item to rank below it, uniformly and with replacement. Another `instance` makes an
 * independent twin. Returns embeddings[users, then items][stride], on the scratch stack. */
float *coevo_lightgcn_fit(coevo_task *task, const coevo_lightgcn_options *options,
                          const coevo_graph *graph, int32_t item_count, int updates, int batch_size,
                          uint32_t seed, uint32_t instance);

/* ---- The parts, for a training loop of one's own ---- */

typedef struct {
    coevo_task *task;
    int width, stride, layers;
    coevo_graph graph; /* undirected */
    float *norms;      /* [edge] */
    coevo_adam adam;

    /* Each is [node][stride]. The gradient takes the place of the embeddings. */
    float *weights, *embeddings, *gradient;
    float *inner; /* after embedding, if there are several layers: the sum of all but the last */
    float *upstream;
} coevo_lightgcn;

/* Each edge joins its nodes both ways, and repeats count once. The model is on the scratch stack,
 * and its weights are for the caller to set. */
coevo_lightgcn coevo_lightgcn_start(coevo_task *task, const coevo_lightgcn_options *options,
                                    int32_t node_count, const coevo_edge *edges, size_t edge_count);

/* Draws a node's weights as Glorot and Bengio would for a table of `row_count` rows. */
void coevo_lightgcn_draw_weights(coevo_lightgcn *model, int32_t node, int32_t row_count,
                                 coevo_random *random);

/* Computes the embeddings from the weights. */
void coevo_lightgcn_embed(coevo_lightgcn *model);

/* The embedding, [stride], of a further node that has no weights and hears `neighbour` alone, as if
 * one edge joined them but no other node had noticed. */
void coevo_lightgcn_embed_leaf(const coevo_lightgcn *model, int32_t neighbour, float *embedding);

/* Embeds, finds the gradient of the mean loss for scoring each of `count` positive pairs above the
 * negative pair at the same place, and takes a step. Returns that loss. */
double coevo_lightgcn_update(coevo_lightgcn *model, const coevo_edge *positives,
                             const coevo_edge *negatives, size_t count);

#endif
