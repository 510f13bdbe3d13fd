/* LightGCN (He et al. 2020), with the maths of PyTorch Geometric's `LightGCN`.
 *
 * Each node has a vector of weights. A layer gives a node the sum of its neighbours' vectors, each
 * divided by the square root of both their degrees, and its embedding is the mean of its weights
 * and of every layer's output. A pair's score is the dot product of two embeddings. Training is
 * Adam on the BPR loss, and an update costs O((nodes + edges) x layers x width) whatever
 * the batch. */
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

enum { COEVO_PANEL = 16 };

/* Floats in a row of weights or embeddings. Those past the width are zero. */
static inline int coevo_lightgcn_stride(int width)
{
    return (width + COEVO_PANEL - 1) / COEVO_PANEL * COEVO_PANEL;
}

/* Trains from scratch on a graph from users to items. Each update draws `batch_size` edges, and for
 * each an item to rank below it, uniformly and with replacement. Another `instance` makes an
 * independent twin. Returns embeddings[users, then items][stride], on the scratch stack. */
float *coevo_lightgcn_fit(coevo_task *task, const coevo_lightgcn_options *options,
                          const coevo_graph *graph, int32_t item_count, int updates, int batch_size,
                          uint32_t seed, uint32_t instance);

/* ---- The parts, for a training loop of one's own ---- */

/* Columns meet only in the scores, so they are trained in panels that stay in cache. */
typedef struct {
    float *weights, *embeddings; /* [row][COEVO_PANEL] */
    coevo_adam adam;
} coevo_lightgcn_panel;

typedef struct {
    coevo_task *task;
    int width, layers, panel_count;
    coevo_lightgcn_panel *panels;
    int32_t *rows;     /* [node]; rows go by degree, so that loops have predictable lengths */
    coevo_graph graph; /* between rows, undirected */
    float *norms;      /* [edge] */
    float *spares[3];  /* each the size of a panel */
} coevo_lightgcn;

/* Each edge joins its nodes both ways, and repeats count once. The model is on the scratch stack.
 * Its weights are zero: set them, then embed. */
coevo_lightgcn coevo_lightgcn_start(coevo_task *task, const coevo_lightgcn_options *options,
                                    int32_t node_count, const coevo_edge *edges, size_t edge_count);

/* Draws a node's weights as Glorot and Bengio would for a table of `row_count` rows. */
void coevo_lightgcn_draw_weights(coevo_lightgcn *model, int32_t node, int32_t row_count,
                                 coevo_random *random);

/* Each copies one node's vector, [stride]. */
void coevo_lightgcn_set_weights(coevo_lightgcn *model, int32_t node, const float *vector);
void coevo_lightgcn_get_weights(const coevo_lightgcn *model, int32_t node, float *vector);
void coevo_lightgcn_get_embedding(const coevo_lightgcn *model, int32_t node, float *vector);

/* Computes the embeddings from the weights. */
void coevo_lightgcn_embed(coevo_lightgcn *model);

/* For each of the first `count` nodes, the embedding of a further node that has no weights and
 * hears it alone, as if one edge joined them but no other node had noticed. Fills [count][stride].
 */
void coevo_lightgcn_embed_leaves(const coevo_lightgcn *model, int32_t count, float *embeddings);

/* The pairs' scores, on the scratch stack. */
float *coevo_lightgcn_score(const coevo_lightgcn *model, const coevo_edge *pairs, size_t count);

/* Takes a step down the mean loss for scoring each of `count` positive pairs above the negative
 * pair at the same place, and embeds anew. Returns the loss before the step. */
double coevo_lightgcn_update(coevo_lightgcn *model, const coevo_edge *positives,
                             const coevo_edge *negatives, size_t count);

#endif
