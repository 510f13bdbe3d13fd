#include "coevo/lightgcn.h"

#include "coevo/loss.h"
#include "lightgcn_kernels.h"

#include <math.h>
#include <string.h>

enum { PURPOSE_WEIGHTS = COEVO_PURPOSES_LIGHTGCN, PURPOSE_BATCH };
enum { PARTIAL, UPSTREAM, GRADIENT }; /* the spare panels */

/* Building a graph from degrees to nodes is a counting sort. */
static void assign_rows(coevo_lightgcn *model, int32_t node_count, const coevo_edge *edges,
                        size_t edge_count)
{
    model->rows = COEVO_SCRATCH(model->task, int32_t, node_count);
    coevo_mark mark = coevo_scratch_mark(model->task);
    coevo_edge *degrees = COEVO_SCRATCH(model->task, coevo_edge, node_count);
    for (int32_t node = 0; node < node_count; node++)
        degrees[node] = (coevo_edge){0, node};
    for (size_t i = 0; i < edge_count; i++)
        degrees[edges[i].from].from++, degrees[edges[i].to].from++;
    const int32_t *nodes =
        coevo_graph_from_edges(model->task, 2 * edge_count + 1, node_count, degrees, node_count)
            .targets;
    for (int32_t row = 0; row < node_count; row++)
        model->rows[nodes[row]] = row;
    coevo_scratch_release(model->task, mark);
}

static void between_rows(const coevo_lightgcn *model, const coevo_edge *pairs, size_t count,
                         coevo_edge *renumbered)
{
    for (size_t i = 0; i < count; i++)
        renumbered[i] = (coevo_edge){model->rows[pairs[i].from], model->rows[pairs[i].to]};
}

static void connect(coevo_lightgcn *model, int32_t node_count, const coevo_edge *edges,
                    size_t edge_count)
{
    coevo_edge *both_ways = COEVO_SCRATCH(model->task, coevo_edge, 2 * edge_count);
    between_rows(model, edges, edge_count, both_ways);
    for (size_t i = 0; i < edge_count; i++)
        both_ways[edge_count + i] = (coevo_edge){both_ways[i].to, both_ways[i].from};
    model->graph =
        coevo_graph_from_edges(model->task, node_count, node_count, both_ways, 2 * edge_count);
    const coevo_graph *graph = &model->graph;
    float *norm = model->norms = COEVO_SCRATCH(model->task, float, coevo_graph_edge_count(graph));
    for (int32_t row = 0; row < node_count; row++)
        COEVO_FOR_EACH_NEIGHBOUR (neighbour, graph, row)
            *norm++ = 1 / sqrtf((float)coevo_graph_degree(graph, row) *
                                coevo_graph_degree(graph, *neighbour));
}

coevo_lightgcn coevo_lightgcn_start(coevo_task *task, const coevo_lightgcn_options *options,
                                    int32_t node_count, const coevo_edge *edges, size_t edge_count)
{
    coevo_lightgcn model = {.task = task,
                            .width = options->width,
                            .layers = options->layers,
                            .panel_count = coevo_lightgcn_stride(options->width) / COEVO_PANEL};
    assign_rows(&model, node_count, edges, edge_count);
    connect(&model, node_count, edges, edge_count);
    size_t size = (size_t)node_count * COEVO_PANEL;
    model.panels = COEVO_SCRATCH(task, coevo_lightgcn_panel, model.panel_count);
    for (int i = 0; i < model.panel_count; i++) {
        model.panels[i].weights = COEVO_SCRATCH_ZEROED(task, float, size);
        model.panels[i].embeddings = COEVO_SCRATCH(task, float, size);
        model.panels[i].adam =
            coevo_adam_start(task, size, options->learning_rate, options->weight_decay);
    }
    for (size_t i = 0; i < COEVO_COUNT(model.spares); i++)
        model.spares[i] = COEVO_SCRATCH(task, float, size);
    return model;
}

/* Where a node's part of a panel starts. */
static size_t place_of(const coevo_lightgcn *model, int32_t node)
{
    return (size_t)model->rows[node] * COEVO_PANEL;
}

void coevo_lightgcn_draw_weights(coevo_lightgcn *model, int32_t node, int32_t row_count,
                                 coevo_random *random)
{
    double bound = sqrt(6 / ((double)row_count + model->width));
    for (int i = 0; i < model->width; i++)
        model->panels[i / COEVO_PANEL].weights[place_of(model, node) + i % COEVO_PANEL] =
            bound * (2 * coevo_random_uniform(random) - 1);
}

void coevo_lightgcn_set_weights(coevo_lightgcn *model, int32_t node, const float *vector)
{
    for (int i = 0; i < model->panel_count; i++)
        memcpy(model->panels[i].weights + place_of(model, node), vector + i * COEVO_PANEL,
               sizeof(float[COEVO_PANEL]));
}

void coevo_lightgcn_get_weights(const coevo_lightgcn *model, int32_t node, float *vector)
{
    for (int i = 0; i < model->panel_count; i++)
        memcpy(vector + i * COEVO_PANEL, model->panels[i].weights + place_of(model, node),
               sizeof(float[COEVO_PANEL]));
}

void coevo_lightgcn_get_embedding(const coevo_lightgcn *model, int32_t node, float *vector)
{
    for (int i = 0; i < model->panel_count; i++)
        memcpy(vector + i * COEVO_PANEL, model->panels[i].embeddings + place_of(model, node),
               sizeof(float[COEVO_PANEL]));
}

/* The mean of x, Ax, AAx and so on, by Horner's rule: x + A(x + Ax). A is symmetric, so this is
 * its own backward pass. Returns the sum as it stood before the last layer. */
static const float *smooth(const coevo_lightgcn *model, const float *x, float *out)
{
    const coevo_lightgcn_kernels *kernels = COEVO_ISA_SELECT(coevo_lightgcn_loops);
    const float *sum = x;
    for (int left = model->layers; left > 1; left--) {
        float *next = left % 2 ? out : model->spares[PARTIAL];
        kernels->propagate(model, x, sum, 1, next);
        sum = next;
    }
    kernels->propagate(model, x, sum, 1.0F / (model->layers + 1), out);
    coevo_task_poll(model->task);
    return sum;
}

void coevo_lightgcn_embed(coevo_lightgcn *model)
{
    for (int i = 0; i < model->panel_count; i++)
        smooth(model, model->panels[i].weights, model->panels[i].embeddings);
}

void coevo_lightgcn_embed_leaves(const coevo_lightgcn *model, int32_t count, float *embeddings)
{
    for (int i = 0; i < model->panel_count; i++) {
        const float *sums = smooth(model, model->panels[i].weights, model->spares[GRADIENT]);
        for (int32_t node = 0; node < count; node++) {
            float *leaf = embeddings + ((size_t)node * model->panel_count + i) * COEVO_PANEL;
            float degree = coevo_graph_degree(&model->graph, model->rows[node]) + 1;
            for (int column = 0; column < COEVO_PANEL; column++)
                leaf[column] =
                    sums[place_of(model, node) + column] / (sqrtf(degree) * (model->layers + 1));
        }
    }
}

static float *score_rows(const coevo_lightgcn *model, const coevo_edge *pairs, size_t count)
{
    float *scores = COEVO_SCRATCH_ZEROED(model->task, float, count),
          *part = COEVO_SCRATCH(model->task, float, count);
    for (int i = 0; i < model->panel_count; i++) {
        coevo_pair_scores(model->panels[i].embeddings, COEVO_PANEL, pairs, count, part);
        for (size_t pair = 0; pair < count; pair++)
            scores[pair] += part[pair];
    }
    return scores;
}

float *coevo_lightgcn_score(const coevo_lightgcn *model, const coevo_edge *pairs, size_t count)
{
    coevo_edge *rows = COEVO_SCRATCH(model->task, coevo_edge, count);
    between_rows(model, pairs, count, rows);
    return score_rows(model, rows, count);
}

double coevo_lightgcn_update(coevo_lightgcn *model, const coevo_edge *positives,
                             const coevo_edge *negatives, size_t count)
{
    coevo_mark mark = coevo_scratch_mark(model->task);
    coevo_edge *pairs = COEVO_SCRATCH(model->task, coevo_edge, 2 * count);
    between_rows(model, positives, count, pairs);
    between_rows(model, negatives, count, pairs + count);
    float *scores = score_rows(model, pairs, 2 * count), *slopes = scores;
    for (size_t i = 0; i < count; i++)
        scores[i] -= scores[count + i];
    double loss = coevo_logistic_loss(scores, count, count, slopes);
    for (size_t i = 0; i < count; i++)
        slopes[count + i] = -slopes[i];

    for (coevo_lightgcn_panel *panel = model->panels; panel < model->panels + model->panel_count;
         panel++) {
        float *upstream = memset(model->spares[UPSTREAM], 0, panel->adam.count * sizeof(float));
        coevo_pair_scores_backward(panel->embeddings, COEVO_PANEL, pairs, 2 * count, slopes,
                                   upstream);
        smooth(model, upstream, model->spares[GRADIENT]);
        coevo_adam_step(&panel->adam, panel->weights, model->spares[GRADIENT]);
        smooth(model, panel->weights, panel->embeddings);
    }
    coevo_scratch_release(model->task, mark);
    return loss;
}

float *coevo_lightgcn_fit(coevo_task *task, const coevo_lightgcn_options *options,
                          const coevo_graph *graph, int32_t item_count, int updates, int batch_size,
                          uint32_t seed, uint32_t instance)
{
    int32_t user_count = graph->node_count, node_count = user_count + item_count, edge_count = 0;
    size_t stride = coevo_lightgcn_stride(options->width);
    float *embeddings = COEVO_SCRATCH(task, float, node_count *stride);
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
    coevo_lightgcn_embed(&model);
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
    for (int32_t node = 0; node < node_count; node++)
        coevo_lightgcn_get_embedding(&model, node, embeddings + node * stride);
    coevo_scratch_release(task, mark);
    return embeddings;
}
