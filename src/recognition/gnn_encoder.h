/* The gnn's encoder: two layers of gnn_layer.h, with a ReLU between them, over authors, papers and
 * topics, which hear each other through writes, cites, about and shown, and their reverses.
 *
 * Only the population's embeddings are wanted, so only what reaches them in two layers is computed.
 * That gives the same numbers as the whole graph would. */
#ifndef RECOGNITION_GNN_ENCODER_H
#define RECOGNITION_GNN_ENCODER_H

#include "gnn_layer.h"
#include "history.h"

/* A node's input is its features, a 1 that stands in for every bias, and zeros. */
enum { NODE_FEATURES = 4, GNN_INPUT = 16 };

typedef struct {
    const float (*authors)[NODE_FEATURES], (*papers)[NODE_FEATURES], (*topics)[NODE_FEATURES];
    int32_t topic_count;
    coevo_graph writes, shown, cites, about;
    const coevo_population *population;
} coevo_gnn_world;

/* Authors hear the papers that they wrote and were shown. Papers hear their authors, those who
 * were shown them, what they cite, what cites them, and their topics. */
typedef struct {
    float authors[GNN_LAYER_WEIGHTS(GNN_INPUT, 2)];
    float papers[GNN_LAYER_WEIGHTS(GNN_INPUT, 5)];
    float embeddings[GNN_LAYER_WEIGHTS(GNN_WIDTH, 2)];
} coevo_encoder_weights;

typedef struct {
    coevo_gnn_layer authors, papers; /* the first layer */
    coevo_gnn_layer embeddings;      /* the second, whose output has a row for each member */
} coevo_gnn_encoder;

/* On the scratch stack. */
coevo_gnn_encoder coevo_gnn_encoder_start(coevo_task *task, const coevo_gnn_world *world);

void coevo_gnn_encoder_draw_weights(const coevo_gnn_encoder *encoder, coevo_random *random,
                                    coevo_encoder_weights *weights);

void coevo_gnn_encode(coevo_task *task, const coevo_gnn_encoder *encoder,
                      const coevo_encoder_weights *weights);

/* From the gradient by the embeddings. */
void coevo_gnn_encode_backward(coevo_task *task, const coevo_gnn_encoder *encoder,
                               const coevo_encoder_weights *weights,
                               coevo_encoder_weights *gradient);

#endif
