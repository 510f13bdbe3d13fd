#include "gat_layer.h"
#include "node_kernels.h"

#include <string.h>

static int round_up(int count)
{
    return (count + 15) / 16 * 16;
}

static coevo_gat_layer lay_out(int inputs, coevo_heads shape, size_t *weight_count)
{
    coevo_gat_layer layer = {.shape = shape, .padded_heads = 1};
    while (layer.padded_heads < shape.heads)
        layer.padded_heads *= 2;
    layer.inputs = inputs;
    layer.input_stride = round_up(inputs);
    layer.width = round_up(layer.padded_heads * shape.head_width);
    layer.matrix = *weight_count;
    layer.source_query = layer.matrix + (size_t)inputs * layer.width;
    layer.target_query = layer.source_query + layer.width;
    layer.bias = layer.target_query + layer.width;
    *weight_count = layer.bias + layer.width;
    return layer;
}

coevo_gat coevo_gat_layout(int features, coevo_heads first, coevo_heads second)
{
    coevo_gat gat = {0};
    gat.first = lay_out(features, first, &gat.weight_count);
    gat.second = lay_out(gat.first.width, second, &gat.weight_count);
    return gat;
}

/* `below` is the layer whose rows are this one's inputs, if any. */
static void initialise(float *weights, const coevo_gat_layer *layer, const coevo_gat_layer *below,
                       coevo_random *random)
{
    int heads = layer->shape.heads, head_width = layer->shape.head_width;
    int inputs = below ? below->shape.heads * below->shape.head_width : layer->inputs;
    for (int input = 0; input < inputs; input++) {
        size_t row = below ? coevo_gat_column(below, input) : input;
        for (int part = 0; part < head_width; part++)
            for (int head = 0; head < heads; head++)
                weights[layer->matrix + row * layer->width + part * layer->padded_heads + head] =
                    coevo_glorot(random, inputs, heads * head_width);
    }
    for (int output = 0; output < heads * head_width; output++) {
        int column = coevo_gat_column(layer, output);
        weights[layer->source_query + column] = coevo_glorot(random, heads, head_width);
        weights[layer->target_query + column] = coevo_glorot(random, heads, head_width);
    }
}

coevo_gat coevo_gat_create(coevo_task *task, int features, coevo_heads first, coevo_heads second,
                           coevo_random *random)
{
    coevo_gat gat = coevo_gat_layout(features, first, second);
    gat.weights = COEVO_NEW(task, float, gat.weight_count);
    initialise(gat.weights, &gat.first, NULL, random);
    initialise(gat.weights, &gat.second, &gat.first, random);
    return gat;
}

static coevo_gat_job first_job(const coevo_gat *gat, const coevo_gat_reach *reach,
                               coevo_dropout dropout)
{
    return (coevo_gat_job){&gat->first,     gat->weights,        reach->heard, reach->node_count,
                           reach->features, reach->feature_rows, dropout,      .elu = true};
}

static coevo_gat_job second_job(const coevo_gat *gat, const coevo_gat_reach *reach,
                                const float *hidden, coevo_dropout dropout)
{
    coevo_graph heard = {reach->output_count, reach->heard.offsets, reach->heard.targets};
    return (coevo_gat_job){&gat->second, gat->weights, heard,   reach->hidden_count,
                           hidden,       NULL,         dropout, .elu = false};
}

static float *infer(coevo_task *task, coevo_gat_job job, float *outputs)
{
    coevo_mark mark = coevo_scratch_mark(task);
    coevo_gat_layer_forward(task, &job, outputs);
    coevo_scratch_release(task, mark);
    return outputs;
}

float *coevo_gat_hidden(coevo_task *task, const coevo_gat *gat, const coevo_gat_reach *reach)
{
    size_t room = gat->first.width > gat->second.width ? gat->first.width : gat->second.width;
    return infer(task, first_job(gat, reach, (coevo_dropout){0}),
                 COEVO_SCRATCH(task, float, (reach->hidden_count * room)));
}

float *coevo_gat_output(coevo_task *task, const coevo_gat *gat, const coevo_gat_reach *reach,
                        float *hidden)
{
    return infer(task, second_job(gat, reach, hidden, (coevo_dropout){0}), hidden);
}

coevo_gat_pass coevo_gat_forward(coevo_task *task, const coevo_gat *gat,
                                 const coevo_gat_reach *reach, double dropout, coevo_random *random)
{
    coevo_gat_pass pass = {.reach = reach};
    pass.first_dropout = (coevo_dropout){dropout, coevo_random_bits(random), reach->names};
    pass.hidden_dropout = (coevo_dropout){dropout, coevo_random_bits(random), reach->names};
    pass.second_dropout = (coevo_dropout){dropout, coevo_random_bits(random), reach->names};
    pass.hidden = COEVO_SCRATCH(task, float, (size_t)reach->hidden_count * gat->first.width);
    pass.outputs = COEVO_SCRATCH(task, float, (size_t)reach->output_count * gat->second.width);

    coevo_gat_job first = first_job(gat, reach, pass.first_dropout);
    pass.first = coevo_gat_layer_forward(task, &first, pass.hidden);
    coevo_dropout_apply(&pass.hidden_dropout, pass.hidden, reach->hidden_count, gat->first.width);
    coevo_gat_job second = second_job(gat, reach, pass.hidden, pass.second_dropout);
    pass.second = coevo_gat_layer_forward(task, &second, pass.outputs);
    return pass;
}

void coevo_gat_backward(coevo_task *task, const coevo_gat *gat, const coevo_gat_pass *pass,
                        const float *output_gradient, float *gradient)
{
    const coevo_gat_reach *reach = pass->reach;
    memset(gradient, 0, gat->weight_count * sizeof *gradient);

    /* Each row of the projection is dead by the time that its gradient takes its place. */
    coevo_mark mark = coevo_scratch_mark(task);
    size_t hidden_size = (size_t)reach->hidden_count * gat->first.width;
    float *by_hidden = gat->first.width == gat->second.width
                           ? pass->second.values
                           : COEVO_SCRATCH(task, float, hidden_size);
    coevo_gat_job second = second_job(gat, reach, pass->hidden, pass->second_dropout);
    coevo_gat_layer_backward(task, &second, &pass->second, output_gradient, gradient, by_hidden);

    coevo_dropout_apply(&pass->hidden_dropout, by_hidden, reach->hidden_count, gat->first.width);
    COEVO_NODES->elu_backward(pass->hidden, 1 / (1 - pass->hidden_dropout.rate), by_hidden,
                              hidden_size);
    coevo_gat_job first = first_job(gat, reach, pass->first_dropout);
    coevo_gat_layer_backward(task, &first, &pass->first, by_hidden, gradient, NULL);
    coevo_scratch_release(task, mark);
}
