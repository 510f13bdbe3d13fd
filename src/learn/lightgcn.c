#include "coevo/lightgcn.h"

#include "coevo/loss.h"
#include "lightgcn_kernels.h"

#include <math.h>
#include <string.h>

enum { PURPOSE_WEIGHTS = COEVO_PURPOSES_LIGHTGCN, PURPOSE_BATCH };

coevo_lightgcn coevo_lightgcn_start(coevo_task *task, const coevo_lightgcn_options *options,
                                    int32_t node_count, const coevo_edge *edges, size_t edge_count)
{
    coevo_graph directed = coevo_graph_from_edges(task, node_count, node_count, edges, edge_count);
    coevo_graph reverse = coevo_graph_reverse(task, &directed, node_count);
    coevo_graph graph = coevo_graph_union(task, &directed, &reverse);
    float *norms = COEVO_SCRATCH(task, float, coevo_graph_edge_count(&graph)), *norm = norms;
    for (int32_t node = 0; node < node_count; node++)
        COEVO_FOR_EACH_NEIGHBOUR (neighbour, &graph, node)
            *norm++ = 1 / sqrtf((float)coevo_graph_degree(&graph, node) *
                                coevo_graph_degree(&graph, *neighbour));

    int stride = coevo_lightgcn_stride(options->width);
    size_t size = (size_t)node_count * stride;
    coevo_lightgcn model = {.task = task,
                            .width = options->width,
                            .stride = stride,
                            .layers = options->layers,
                            .graph = graph,
                            .norms = norms};
    model.adam = coevo_adam_start(task, size, options->learning_rate, options->weight_decay);
    model.weights = COEVO_SCRATCH_ZEROED(task, float, size);
    model.gradient = model.embeddings = COEVO_SCRATCH(task, float, size);
    model.inner = model.layers > 1 ? COEVO_SCRATCH(task, float, size) : model.weights;
    model.upstream = COEVO_SCRATCH(task, float, size);
    return model;
}

void coevo_lightgcn_draw_weights(coevo_lightgcn *model, int32_t node, int32_t row_count,
                                 coevo_random *random)
{
    double bound = sqrt(6 / ((double)row_count + model->width));
    for (int i = 0; i < model->width; i++)
        model->weights[(size_t)node * model->stride + i] =
            bound * (2 * coevo_random_uniform(random) - 1);
}

/* The mean of x, Ax, AAx and so on, by Horner's rule: x + A(x + Ax). A is symmetric, so this is
 * its own backward pass. The partial sums alternate between `out` and the model's `inner`. */
static void smooth(const coevo_lightgcn *model, const float *x, float *out)
{
    const float *sum = x;
    for (int left = model->layers; left > 0; left--) {
        float *next = left % 2 ? out : model->inner;
        float scale = left == 1 ? 1.0F / (model->layers + 1) : 1;
        COEVO_ISA_SELECT(coevo_lightgcn_loops)->propagate(model, x, sum, scale, next);
        sum = next;
        coevo_task_poll(model->task);
    }
}

void coevo_lightgcn_embed(coevo_lightgcn *model)
{
    smooth(model, model->weights, model->embeddings);
}

void coevo_lightgcn_embed_leaf(const coevo_lightgcn *model, int32_t neighbour, float *embedding)
{
    float scale =
        1 / (sqrtf(coevo_graph_degree(&model->graph, neighbour) + 1) * (model->layers + 1));
    for (int i = 0; i < model->stride; i++)
        embedding[i] = scale * model->inner[(size_t)neighbour * model->stride + i];
}

double coevo_lightgcn_update(coevo_lightgcn *model, const coevo_edge *positives,
                             const coevo_edge *negatives, size_t count)
{
    coevo_mark mark = coevo_scratch_mark(model->task);
    float *above = COEVO_SCRATCH(model->task, float, count),
          *below = COEVO_SCRATCH(model->task, float, count);
    coevo_lightgcn_embed(model);
    coevo_pair_scores(model->embeddings, model->stride, positives, count, above);
    coevo_pair_scores(model->embeddings, model->stride, negatives, count, below);
    for (size_t i = 0; i < count; i++)
        above[i] -= below[i];
    double loss = coevo_logistic_loss(above, count, count, above);
    for (size_t i = 0; i < count; i++)
        below[i] = -above[i];

    memset(model->upstream, 0, model->adam.count * sizeof(float));
    coevo_pair_scores_backward(model->embeddings, model->stride, positives, count, above,
                               model->upstream);
    coevo_pair_scores_backward(model->embeddings, model->stride, negatives, count, below,
                               model->upstream);
    smooth(model, model->upstream, model->gradient);
    coevo_adam_step(&model->adam, model->weights, model->gradient);
    coevo_scratch_release(model->task, mark);
    return loss;
}

float *coevo_lightgcn_fit(coevo_task *task, const coevo_lightgcn_options *options,
                          const coevo_graph *graph, int32_t item_count, int updates, int batch_size,
                          uint32_t seed, uint32_t instance)
{
    int32_t user_count = graph->node_count, node_count = user_count + item_count, edge_count = 0;
    size_t size = (size_t)node_count * coevo_lightgcn_stride(options->width);
    float *embeddings = COEVO_SCRATCH(task, float, size);
    coevo_mark mark = coevo_scratch_mark(task);
    coevo_edge *edges = COEVO_SCRATCH(task, coevo_edge, coevo_graph_edge_count(graph));
    for (int32_t user = 0; user < user_count; user++)
        COEVO_FOR_EACH_NEIGHBOUR (item, graph, user)
            edges[edge_count++] = (coevo_edge){user, user_count + *item};

    coevo_lightgcn model = coevo_lightgcn_start(task, options, node_count, edges, edge_count);
    for (int32_t node = 0; node < node_count; node++) {
        coevo_random random = coevo_random_at(seed, PURPOSE_WEIGHTS, 0, node, instance);
        coevo_lightgcn_draw_weights(&model, node, node_count, &random);
    }
    coevo_edge *positives = COEVO_SCRATCH(task, coevo_edge, batch_size);
    coevo_edge *negatives = COEVO_SCRATCH(task, coevo_edge, batch_size);
    for (int update = 0; update < updates && edge_count > 0; update++) {
        coevo_random random = coevo_random_at(seed, PURPOSE_BATCH, update, 0, instance);
        for (int i = 0; i < batch_size; i++) {
            negatives[i] = positives[i] = edges[coevo_random_below(&random, edge_count)];
            negatives[i].to = user_count + coevo_random_below(&random, item_count);
        }
        coevo_lightgcn_update(&model, positives, negatives, batch_size);
    }
    smooth(&model, model.weights, embeddings);
    coevo_scratch_release(task, mark);
    return embeddings;
}
