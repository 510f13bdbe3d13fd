#include "gat_graph.h"

#include <math.h>
#include <string.h>

coevo_gat_scaling coevo_gat_scaling_of(coevo_task *task, const coevo_view *view)
{
    coevo_gat_scaling scaling = {COEVO_NEW(task, float, view->stride), 1};
    double variance = 0;
    for (int topic = 0; topic < view->topic_count; topic++) {
        double sum = 0, squares = 0;
        for (size_t user = 0; user < (size_t)view->user_count; user++) {
            double value = view->preferences[user * view->stride + topic];
            sum += value;
            squares += value * value;
        }
        double mean = sum / view->user_count;
        scaling.mean[topic] = mean;
        variance += (squares / view->user_count - mean * mean) / view->topic_count;
    }
    /* Users who are all alike leave only rounding errors, which must not be magnified. */
    if (variance > 1e-12)
        scaling.factor = 1 / sqrt(variance);
    return scaling;
}

void coevo_gat_scale(const coevo_gat_scaling *scaling, const coevo_view *view, const float *topics,
                     float *features)
{
    float factor = scaling->factor;
    for (int topic = 0; topic < view->stride; topic++)
        features[topic] = (topics[topic] - scaling->mean[topic]) * factor;
}

static void sample_neighbours(coevo_task *task, const coevo_view *view,
                              const coevo_examples *examples, int most, coevo_graph *heard,
                              uint32_t *names)
{
    coevo_mark mark = coevo_scratch_mark(task);
    coevo_graph links =
        coevo_graph_from_edges(task, view->user_count, examples->node_count,
                               coevo_examples_links(task, examples, view), examples->link_count);
    coevo_task_poll(task);
    coevo_graph of_items = coevo_graph_reverse(task, &links, examples->node_count);
    coevo_graph of_users = coevo_graph_union(task, view->follows, &links);
    coevo_task_poll(task);
    heard->offsets[0] = 0;
    for (int32_t node = 0; node < examples->node_count; node++) {
        coevo_random random = coevo_examples_stream(examples, view, COEVO_GAT_NODE, node);
        names[node] = coevo_random_bits(&random);
        const coevo_graph *all = node < view->user_count ? &of_users : &of_items;
        int32_t *others = all->targets + all->offsets[node], count = coevo_graph_degree(all, node);
        if (count > most) {
            coevo_random_shuffle(&random, others, count, most);
            count = most;
        }
        int32_t *row = heard->targets + heard->offsets[node];
        row[0] = node;
        memcpy(row + 1, others, count * sizeof *row);
        heard->offsets[node + 1] = heard->offsets[node] + 1 + count;
    }
    coevo_scratch_release(task, mark);
}

coevo_gat_graph coevo_gat_graph_of(coevo_task *task, const coevo_view *view,
                                   const coevo_examples *examples, const coevo_gat_scaling *scaling,
                                   int neighbours)
{
    size_t nodes = examples->node_count, users = view->user_count, stride = view->stride;
    size_t most_edges = nodes + coevo_graph_edge_count(view->follows) + 2 * examples->link_count;
    coevo_graph heard = {nodes, COEVO_SCRATCH(task, int32_t, nodes + 1),
                         COEVO_SCRATCH(task, int32_t, most_edges)};
    uint32_t *names = COEVO_SCRATCH(task, uint32_t, nodes);
    sample_neighbours(task, view, examples, neighbours, &heard, names);

    float *features = COEVO_SCRATCH(task, float, (nodes * stride));
    for (size_t node = 0; node < nodes; node++) {
        const float *topics = node < users ? view->preferences + node * stride
                                           : view->topics + examples->items[node - users] * stride;
        coevo_gat_scale(scaling, view, topics, features + node * stride);
    }
    return (coevo_gat_graph){heard, features, names};
}
