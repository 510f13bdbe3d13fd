#include "gnn_layer.h"

#include "gnn_kernels.h"

#include "coevo/attention.h"
#include "coevo/blas.h"

#include <string.h>

enum { SOURCE_END, TARGET_END, ENDS };

coevo_gnn_nodes coevo_gnn_nodes_start(coevo_task *task, int32_t count)
{
    size_t size = (size_t)count * GNN_WIDTH;
    float *values = COEVO_SCRATCH(task, float, size);
    return (coevo_gnn_nodes){count, values, COEVO_SCRATCH(task, float, size)};
}

void coevo_gnn_clear_gradient(const coevo_gnn_nodes *nodes)
{
    memset(nodes->gradient, 0, (size_t)nodes->count * GNN_WIDTH * sizeof(float));
}

static int gathered_width(const coevo_gnn_layer *layer)
{
    return (1 + layer->relation_count) * layer->width;
}

static int matrix_at(const coevo_gnn_layer *layer, int relation)
{
    return (1 + relation) * layer->width * GNN_WIDTH;
}

static int attention_at(const coevo_gnn_layer *layer, int relation)
{
    return (gathered_width(layer) + relation * ENDS) * GNN_WIDTH;
}

void coevo_gnn_layer_prepare(coevo_task *task, coevo_gnn_layer *layer)
{
    size_t count = layer->targets.count;
    layer->gathered = COEVO_SCRATCH(task, float, (count * gathered_width(layer)));
    layer->output = coevo_gnn_nodes_start(task, layer->targets.count);
    for (int i = 0; i < layer->relation_count; i++)
        layer->relations[i].logits =
            COEVO_SCRATCH(task, float, layer->relations[i].sources.count + count);
}

void coevo_gnn_layer_draw_weights(const coevo_gnn_layer *layer, coevo_random *random,
                                  float *weights)
{
    for (int i = 0; i < attention_at(layer, layer->relation_count); i++)
        weights[i] = i < attention_at(layer, 0)
                         ? coevo_glorot(random, gathered_width(layer), GNN_WIDTH)
                         : coevo_glorot(random, 1, GNN_WIDTH);
}

/* W a and W b: what turns a source, and a target, into its logit. */
static void fold_attention(const coevo_gnn_layer *layer, int relation, const float *weights,
                           float vectors[ENDS][GNN_WIDTH])
{
    coevo_sgemm(COEVO_AS_IS, COEVO_TRANSPOSED, ENDS, layer->width, GNN_WIDTH,
                weights + attention_at(layer, relation), GNN_WIDTH,
                weights + matrix_at(layer, relation), GNN_WIDTH, 0, (float *)vectors, GNN_WIDTH);
}

static coevo_messages messages_of(const coevo_gnn_relation *relation, coevo_rows values,
                                  float *logits)
{
    return (coevo_messages){values, {logits, 1}, {logits + relation->sources.count, 1}};
}

static coevo_relation attention_of(const coevo_gnn_relation *relation, int width)
{
    coevo_rows values = {relation->sources.values, width};
    return (coevo_relation){&relation->graph, relation->sources.count, width,
                            messages_of(relation, values, relation->logits)};
}

void coevo_gnn_layer_forward(coevo_task *task, const coevo_gnn_layer *layer, const float *weights)
{
    int width = layer->width, stride = gathered_width(layer);
    memset(layer->gathered, 0, (size_t)layer->targets.count * stride * sizeof(float));
    for (size_t node = 0; node < (size_t)layer->targets.count; node++)
        memcpy(layer->gathered + node * stride, layer->targets.values + node * width,
               width * sizeof(float));
    for (int i = 0; i < layer->relation_count; i++) {
        const coevo_gnn_relation *relation = &layer->relations[i];
        coevo_relation attention = attention_of(relation, width);
        float vectors[ENDS][GNN_WIDTH];
        fold_attention(layer, i, weights, vectors);
        GNN_KERNELS->project(&relation->sources, width, vectors[SOURCE_END],
                             attention.messages.source_logits.at);
        GNN_KERNELS->project(&layer->targets, width, vectors[TARGET_END],
                             attention.messages.target_logits.at);
        coevo_relation_forward(task, &attention,
                               (coevo_rows){layer->gathered + (1 + i) * width, stride});
    }
    coevo_sgemm(COEVO_AS_IS, COEVO_AS_IS, layer->targets.count, GNN_WIDTH, stride, layer->gathered,
                stride, weights, GNN_WIDTH, 0, layer->output.values, GNN_WIDTH);
}

/* Gives the gradient by the folded attention vectors. */
static void attend_backward(coevo_task *task, const coevo_gnn_layer *layer, int index,
                            const float *weights, float by_vectors[ENDS][GNN_WIDTH])
{
    const coevo_gnn_relation *relation = &layer->relations[index];
    int width = layer->width;
    float vectors[ENDS][GNN_WIDTH], unwanted[GNN_WIDTH] = {0};
    coevo_rows by_values = relation->sources.gradient
                               ? (coevo_rows){relation->sources.gradient, width}
                               : (coevo_rows){unwanted, 0};
    coevo_mark mark = coevo_scratch_mark(task);
    size_t ends = (size_t)relation->sources.count + layer->targets.count;
    coevo_messages by = messages_of(relation, by_values, COEVO_SCRATCH_ZEROED(task, float, ends));
    coevo_relation attention = attention_of(relation, width);
    coevo_rows by_average = {layer->gathered + (1 + index) * width, gathered_width(layer)};
    coevo_relation_backward(task, &attention, by_average, &by);
    fold_attention(layer, index, weights, vectors);
    GNN_KERNELS->project_backward(&relation->sources, width, vectors[SOURCE_END],
                                  by.source_logits.at, by_vectors[SOURCE_END]);
    GNN_KERNELS->project_backward(&layer->targets, width, vectors[TARGET_END], by.target_logits.at,
                                  by_vectors[TARGET_END]);
    coevo_scratch_release(task, mark);
}

void coevo_gnn_layer_backward(coevo_task *task, const coevo_gnn_layer *layer, const float *weights,
                              float *gradient)
{
    int width = layer->width, stride = gathered_width(layer), count = layer->targets.count;
    coevo_sgemm(COEVO_TRANSPOSED, COEVO_AS_IS, stride, GNN_WIDTH, count, layer->gathered, stride,
                layer->output.gradient, GNN_WIDTH, 0, gradient, GNN_WIDTH);
    /* From here on, `gathered` holds its own gradient. */
    coevo_sgemm(COEVO_AS_IS, COEVO_TRANSPOSED, count, stride, GNN_WIDTH, layer->output.gradient,
                GNN_WIDTH, weights, GNN_WIDTH, 0, layer->gathered, stride);
    for (size_t node = 0; layer->targets.gradient && node < (size_t)count; node++)
        for (int i = 0; i < width; i++)
            layer->targets.gradient[node * width + i] += layer->gathered[node * stride + i];
    for (int i = 0; i < layer->relation_count; i++) {
        int matrix = matrix_at(layer, i), attention = attention_at(layer, i);
        float by_vectors[ENDS][GNN_WIDTH];
        attend_backward(task, layer, i, weights, by_vectors);
        coevo_sgemm(COEVO_AS_IS, COEVO_AS_IS, ENDS, GNN_WIDTH, width, (float *)by_vectors,
                    GNN_WIDTH, weights + matrix, GNN_WIDTH, 0, gradient + attention, GNN_WIDTH);
        coevo_sgemm(COEVO_TRANSPOSED, COEVO_AS_IS, width, GNN_WIDTH, ENDS, (float *)by_vectors,
                    GNN_WIDTH, weights + attention, GNN_WIDTH, 1, gradient + matrix, GNN_WIDTH);
    }
}
