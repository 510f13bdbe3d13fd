#include "gnn_encoder.h"

#include "gnn_kernels.h"

#include <string.h>

typedef struct {
    int32_t count;
    const int32_t *at;
} node_list;

static coevo_graph rows_of(coevo_task *task, const coevo_graph *graph, node_list nodes)
{
    coevo_graph rows = {nodes.count, COEVO_SCRATCH(task, int32_t, nodes.count + 1), NULL};
    rows.offsets[0] = 0;
    for (int32_t i = 0; i < nodes.count; i++)
        rows.offsets[i + 1] = rows.offsets[i] + coevo_graph_degree(graph, nodes.at[i]);
    rows.targets = COEVO_SCRATCH(task, int32_t, coevo_graph_edge_count(&rows));
    for (int32_t i = 0; i < nodes.count; i++)
        memcpy(rows.targets + rows.offsets[i], graph->targets + graph->offsets[nodes.at[i]],
               coevo_graph_degree(&rows, i) * sizeof(int32_t));
    return rows;
}

/* Lists the nodes that the graphs lead to, and makes them lead to places in that list instead. */
static node_list renumber(coevo_task *task, coevo_graph *graphs, int graph_count, int32_t bound)
{
    int32_t *nodes = COEVO_SCRATCH(task, int32_t, bound), count = 0;
    int32_t *place = COEVO_SCRATCH_ZEROED(task, int32_t, bound); /* from 1 */
    for (coevo_graph *graph = graphs; graph < graphs + graph_count; graph++)
        for (int32_t edge = 0; edge < coevo_graph_edge_count(graph); edge++) {
            int32_t node = graph->targets[edge];
            if (place[node] == 0) {
                nodes[count++] = node;
                place[node] = count;
            }
            graph->targets[edge] = place[node] - 1;
        }
    return (node_list){count, nodes};
}

static coevo_gnn_nodes inputs_of(coevo_task *task, const float (*features)[NODE_FEATURES],
                                 node_list nodes)
{
    float *inputs = COEVO_SCRATCH_ZEROED(task, float, GNN_INPUT *(size_t)nodes.count);
    for (size_t i = 0; i < (size_t)nodes.count; i++) {
        memcpy(inputs + i * GNN_INPUT, features[nodes.at[i]], sizeof *features);
        inputs[i * GNN_INPUT + NODE_FEATURES] = 1;
    }
    return (coevo_gnn_nodes){nodes.count, inputs, NULL};
}

typedef struct {
    coevo_graph graph;
    const float (*features)[NODE_FEATURES];
    int32_t source_count;
} heard;

static coevo_gnn_layer first_layer(coevo_task *task, const float (*features)[NODE_FEATURES],
                                   node_list targets, const heard *relations, int count)
{
    coevo_gnn_layer layer = {
        .width = GNN_INPUT, .targets = inputs_of(task, features, targets), .relation_count = count};
    for (int i = 0; i < count; i++) {
        coevo_gnn_relation *relation = &layer.relations[i];
        relation->graph = rows_of(task, &relations[i].graph, targets);
        node_list sources = renumber(task, &relation->graph, 1, relations[i].source_count);
        relation->sources = inputs_of(task, relations[i].features, sources);
    }
    coevo_gnn_layer_prepare(task, &layer);
    return layer;
}

coevo_gnn_encoder coevo_gnn_encoder_start(coevo_task *task, const coevo_gnn_world *world)
{
    int32_t authors = world->writes.node_count, papers = world->cites.node_count;
    node_list members = {world->population->count, world->population->authors};
    coevo_graph near[] = {rows_of(task, &world->writes, members),
                          rows_of(task, &world->shown, members)};
    node_list near_papers = renumber(task, near, 2, papers);
    heard by_authors[] = {{world->writes, world->papers, papers},
                          {world->shown, world->papers, papers}};
    heard by_papers[] = {
        {coevo_graph_reverse(task, &world->writes, papers), world->authors, authors},
        {coevo_graph_reverse(task, &world->shown, papers), world->authors, authors},
        {world->cites, world->papers, papers},
        {coevo_graph_reverse(task, &world->cites, papers), world->papers, papers},
        {world->about, world->topics, world->topic_count},
    };
    coevo_gnn_encoder encoder = {
        .authors = first_layer(task, world->authors, members, by_authors, 2),
        .papers = first_layer(task, world->papers, near_papers, by_papers, 5)};
    encoder.embeddings = (coevo_gnn_layer){.width = GNN_WIDTH,
                                           .targets = encoder.authors.output,
                                           .relation_count = 2,
                                           .relations = {{near[0], encoder.papers.output, NULL},
                                                         {near[1], encoder.papers.output, NULL}}};
    coevo_gnn_layer_prepare(task, &encoder.embeddings);
    return encoder;
}

void coevo_gnn_encoder_draw_weights(const coevo_gnn_encoder *encoder, coevo_random *random,
                                    coevo_encoder_weights *weights)
{
    coevo_gnn_layer_draw_weights(&encoder->authors, random, weights->authors);
    coevo_gnn_layer_draw_weights(&encoder->papers, random, weights->papers);
    coevo_gnn_layer_draw_weights(&encoder->embeddings, random, weights->embeddings);
}

void coevo_gnn_encode(coevo_task *task, const coevo_gnn_encoder *encoder,
                      const coevo_encoder_weights *weights)
{
    coevo_gnn_layer_forward(task, &encoder->authors, weights->authors);
    GNN_KERNELS->rectify(&encoder->authors.output);
    coevo_gnn_layer_forward(task, &encoder->papers, weights->papers);
    GNN_KERNELS->rectify(&encoder->papers.output);
    coevo_gnn_layer_forward(task, &encoder->embeddings, weights->embeddings);
}

void coevo_gnn_encode_backward(coevo_task *task, const coevo_gnn_encoder *encoder,
                               const coevo_encoder_weights *weights,
                               coevo_encoder_weights *gradient)
{
    coevo_gnn_clear_gradient(&encoder->authors.output);
    coevo_gnn_clear_gradient(&encoder->papers.output);
    coevo_gnn_layer_backward(task, &encoder->embeddings, weights->embeddings, gradient->embeddings);
    GNN_KERNELS->rectify_backward(&encoder->papers.output);
    coevo_gnn_layer_backward(task, &encoder->papers, weights->papers, gradient->papers);
    GNN_KERNELS->rectify_backward(&encoder->authors.output);
    coevo_gnn_layer_backward(task, &encoder->authors, weights->authors, gradient->authors);
}
