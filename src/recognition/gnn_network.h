/* The whole gnn: the encoder, a decoder of pairs, and an epoch of training. With z the embeddings,
 * and x a pair's *extras*, which are its features, its exposure and a 1,
 *
 *     logit = ReLU([z_u * z_v, z_u + z_v, x] hidden) output + x skip */
#ifndef RECOGNITION_GNN_NETWORK_H
#define RECOGNITION_GNN_NETWORK_H

#include "gnn_encoder.h"

#include "coevo/adam.h"

enum { GNN_EXTRAS = 16, DECODER_INPUT = 2 * GNN_WIDTH + GNN_EXTRAS };

typedef struct {
    coevo_encoder_weights encoder;
    float hidden[DECODER_INPUT][GNN_WIDTH], output[GNN_WIDTH];
    float skip[GNN_EXTRAS];
} coevo_gnn_weights;

/* Pairs, and the room to decode them. */
typedef struct {
    int32_t count;
    coevo_edge *places; /* of each pair's authors in the population; for the caller to fill */
    float (*inputs)[DECODER_INPUT]; /* the last GNN_EXTRAS are for the caller to fill */
    coevo_gnn_nodes hidden;
    float *logits;
} coevo_gnn_batch;

/* On the scratch stack. */
coevo_gnn_batch coevo_gnn_batch_start(coevo_task *task, int32_t count);

static inline float *coevo_gnn_extras(const coevo_gnn_batch *batch, size_t pair)
{
    return batch->inputs[pair] + DECODER_INPUT - GNN_EXTRAS;
}

/* From the embeddings as last encoded, fills the logits. */
void coevo_gnn_decode(const coevo_gnn_encoder *encoder, const coevo_gnn_weights *weights,
                      const coevo_gnn_batch *batch);

/* Both batches are examples: the first half positive, the second negative. */
typedef struct {
    coevo_task *task;
    coevo_gnn_encoder encoder;
    coevo_gnn_batch training, validation;
    coevo_gnn_weights weights, gradient;
    coevo_adam body, skip;
} coevo_gnn_trainer;

/* Draws the first weights. On the scratch stack. */
coevo_gnn_trainer *coevo_gnn_trainer_start(coevo_task *task, const coevo_gnn_world *world,
                                           coevo_gnn_batch training, coevo_gnn_batch validation,
                                           coevo_random *random);

/* An epoch is these two. The first encodes, and returns the validation loss. The second takes one
 * step of Adam on all the training pairs, and returns the loss that they had before it. */
double coevo_gnn_validate(coevo_gnn_trainer *trainer);
double coevo_gnn_learn(coevo_gnn_trainer *trainer);

#endif
