#include "gnn_network.h"

#include "gnn_kernels.h"

#include "coevo/attention.h"
#include "coevo/blas.h"
#include "coevo/loss.h"

#include <string.h>

enum { BODY_WEIGHTS = offsetof(coevo_gnn_weights, skip) / sizeof(float) };

coevo_gnn_batch coevo_gnn_batch_start(coevo_task *task, int32_t count)
{
    coevo_gnn_batch batch = {.count = count};
    batch.places = COEVO_SCRATCH(task, coevo_edge, count);
    batch.inputs = coevo_scratch_take(task, count, sizeof *batch.inputs);
    batch.hidden = coevo_gnn_nodes_start(task, count);
    batch.logits = COEVO_SCRATCH(task, float, count);
    return batch;
}

void coevo_gnn_decode(const coevo_gnn_encoder *encoder, const coevo_gnn_weights *weights,
                      const coevo_gnn_batch *batch)
{
    const float *embeddings = encoder->embeddings.output.values;
    for (int32_t pair = 0; pair < batch->count; pair++) {
        const float *one = embeddings + (size_t)batch->places[pair].from * GNN_WIDTH;
        const float *other = embeddings + (size_t)batch->places[pair].to * GNN_WIDTH;
        float *restrict input = batch->inputs[pair];
        for (int i = 0; i < GNN_WIDTH; i++) {
            input[i] = one[i] * other[i];
            input[GNN_WIDTH + i] = one[i] + other[i];
        }
    }
    coevo_sgemm(COEVO_AS_IS, COEVO_AS_IS, batch->count, GNN_WIDTH, DECODER_INPUT,
                (float *)batch->inputs, DECODER_INPUT, (const float *)weights->hidden, GNN_WIDTH, 0,
                batch->hidden.values, GNN_WIDTH);
    GNN_KERNELS->rectify(&batch->hidden);
    GNN_KERNELS->project(&batch->hidden, GNN_WIDTH, weights->output, batch->logits);
    for (int32_t pair = 0; pair < batch->count; pair++) {
        float skip = 0;
        for (int i = 0; i < GNN_EXTRAS; i++)
            skip += coevo_gnn_extras(batch, pair)[i] * weights->skip[i];
        batch->logits[pair] += skip;
    }
}

static void add_to_embedding(const coevo_gnn_nodes *embeddings, size_t place, size_t partner,
                             const float *restrict by_input)
{
    float *restrict gradient = embeddings->gradient + place * GNN_WIDTH;
    const float *restrict other = embeddings->values + partner * GNN_WIDTH;
    for (int i = 0; i < GNN_WIDTH; i++)
        gradient[i] += by_input[i] * other[i] + by_input[GNN_WIDTH + i];
}

/* The batch's logits hold the gradient by them. The inputs' place is taken by theirs, but for the
 * extras, which are kept. */
static void decode_backward(const coevo_gnn_nodes *embeddings, const coevo_gnn_weights *weights,
                            const coevo_gnn_batch *batch, coevo_gnn_weights *gradient)
{
    float by_skip[GNN_EXTRAS] = {0};
    for (int32_t pair = 0; pair < batch->count; pair++)
        for (int i = 0; i < GNN_EXTRAS; i++)
            by_skip[i] += coevo_gnn_extras(batch, pair)[i] * batch->logits[pair];
    memcpy(gradient->skip, by_skip, sizeof by_skip);
    coevo_gnn_clear_gradient(&batch->hidden);
    GNN_KERNELS->project_backward(&batch->hidden, GNN_WIDTH, weights->output, batch->logits,
                                  gradient->output);
    GNN_KERNELS->rectify_backward(&batch->hidden);
    coevo_sgemm(COEVO_TRANSPOSED, COEVO_AS_IS, DECODER_INPUT, GNN_WIDTH, batch->count,
                (float *)batch->inputs, DECODER_INPUT, batch->hidden.gradient, GNN_WIDTH, 0,
                (float *)gradient->hidden, GNN_WIDTH);
    coevo_sgemm(COEVO_AS_IS, COEVO_TRANSPOSED, batch->count, 2 * GNN_WIDTH, GNN_WIDTH,
                batch->hidden.gradient, GNN_WIDTH, (const float *)weights->hidden, GNN_WIDTH, 0,
                (float *)batch->inputs, DECODER_INPUT);
    coevo_gnn_clear_gradient(embeddings);
    for (int32_t pair = 0; pair < batch->count; pair++) {
        coevo_edge places = batch->places[pair];
        add_to_embedding(embeddings, places.from, places.to, batch->inputs[pair]);
        add_to_embedding(embeddings, places.to, places.from, batch->inputs[pair]);
    }
}

coevo_gnn_trainer *coevo_gnn_trainer_start(coevo_task *task, const coevo_gnn_world *world,
                                           coevo_gnn_batch training, coevo_gnn_batch validation,
                                           coevo_random *random)
{
    coevo_gnn_trainer *trainer = COEVO_SCRATCH_ZEROED(task, coevo_gnn_trainer, 1);
    trainer->task = task;
    trainer->encoder = coevo_gnn_encoder_start(task, world);
    trainer->training = training;
    trainer->validation = validation;
    /* The skip has a few large weights to reach before the body overfits. */
    trainer->body = coevo_adam_start(task, BODY_WEIGHTS, 0.01, 1e-3);
    trainer->skip = coevo_adam_start(task, GNN_EXTRAS, 0.1, 0);
    coevo_gnn_encoder_draw_weights(&trainer->encoder, random, &trainer->weights.encoder);
    for (int unit = 0; unit < GNN_WIDTH; unit++) {
        for (int input = 0; input < DECODER_INPUT; input++)
            trainer->weights.hidden[input][unit] = coevo_glorot(random, DECODER_INPUT, GNN_WIDTH);
        trainer->weights.output[unit] = coevo_glorot(random, GNN_WIDTH, 1);
    }
    return trainer;
}

double coevo_gnn_validate(coevo_gnn_trainer *trainer)
{
    const coevo_gnn_batch *batch = &trainer->validation;
    coevo_task_poll(trainer->task);
    coevo_gnn_encode(trainer->task, &trainer->encoder, &trainer->weights.encoder);
    coevo_gnn_decode(&trainer->encoder, &trainer->weights, batch);
    return coevo_logistic_loss(batch->logits, batch->count, batch->count / 2, NULL);
}

double coevo_gnn_learn(coevo_gnn_trainer *trainer)
{
    const coevo_gnn_batch *batch = &trainer->training;
    coevo_gnn_weights *weights = &trainer->weights, *gradient = &trainer->gradient;
    coevo_gnn_decode(&trainer->encoder, weights, batch);
    double loss = coevo_logistic_loss(batch->logits, batch->count, batch->count / 2, batch->logits);
    decode_backward(&trainer->encoder.embeddings.output, weights, batch, gradient);
    coevo_gnn_encode_backward(trainer->task, &trainer->encoder, &weights->encoder,
                              &gradient->encoder);
    coevo_adam_step(&trainer->body, (float *)weights, (float *)gradient);
    coevo_adam_step(&trainer->skip, weights->skip, gradient->skip);
    return loss;
}
