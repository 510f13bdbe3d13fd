/* The coefficients were fitted to platform runs on one core of an AMD Zen 5. */
#include "gat_cost.h"

#include "coevo/gat.h"
#include "ranker.h"

#include <math.h>

typedef struct {
    double nodes, edges, interactions, held_out;
    double end_degree; /* of a node at the end of a random edge, which is above the mean */
} graph_size;

/* The mean degree after sampling, if degrees are spread exponentially. */
static double capped(double degree, double most)
{
    return degree > 0 ? -degree * expm1(-most / degree) : 0;
}

static graph_size graph_size_of(const coevo_recommender_settings *settings,
                                const coevo_workload *load)
{
    double users = load->users, most = settings->gat_neighbours;
    double items = 1 + load->active_items + load->posts * load->history;
    double interactions = load->interactions * load->history;
    double links = items + interactions * (1 - settings->gat_validation);
    double edges = users + items + users * fmin((links + load->ties) / users, most) +
                   items * capped(links / items, most);
    return (graph_size){users + items, edges, interactions, interactions * settings->gat_validation,
                        1.3 * edges / (users + items)};
}

/* How many different nodes that many draws meet. */
static double met(const graph_size *graph, double draws)
{
    return -graph->nodes * expm1(-draws / graph->nodes);
}

typedef struct {
    double nodes, hidden, edges;
} reach_size;

static reach_size reach_size_of(const graph_size *graph, double positives)
{
    double degree = graph->edges / graph->nodes, outputs = met(graph, 3 * positives);
    double hidden = met(graph, outputs * degree);
    return (reach_size){met(graph, hidden * degree / 2), hidden,
                        fmin(outputs * graph->end_degree, graph->edges) +
                            fmin(hidden * graph->end_degree, graph->edges)};
}

static double pass_nanoseconds(const coevo_gat *gat, reach_size reach, bool training)
{
    double width = gat->first.width;
    double first = reach.nodes * (gat->first.inputs + 12), second = reach.hidden * (width + 12);
    return training ? width * (2 * first + 3 * second) * 0.013 + reach.edges * (width + 32) * 0.06
                    : width * (first + second) * 0.013 + reach.edges * (width + 32) * 0.014;
}

/* Validation improves for longer on more data, in the first cycles, and with slower learning. */
static double epochs_of(const coevo_recommender_settings *settings, const coevo_workload *load)
{
    if (settings->gat_validation == 0)
        return settings->gat_epochs;
    double pace = settings->gat_learning_rate * settings->gat_hidden * load->cycles;
    double improving = 4.6 * pow(load->users, 0.22) / cbrt(fmax(pace, 1e-3));
    return fmin(settings->gat_epochs, settings->gat_patience + improving);
}

coevo_cost coevo_gat_estimate(const coevo_recommender_settings *settings,
                              const coevo_workload *load)
{
    coevo_heads heads = {settings->gat_heads, settings->gat_hidden / settings->gat_heads};
    coevo_gat gat = coevo_gat_layout(load->topics, heads, heads);
    graph_size graph = graph_size_of(settings, load);
    reach_size batch = reach_size_of(&graph, fmin(settings->gat_batch_size, graph.interactions));
    reach_size whole = reach_size_of(&graph, graph.nodes);

    double epoch =
        settings->gat_batches * (pass_nanoseconds(&gat, batch, true) + gat.weight_count) +
        pass_nanoseconds(&gat, reach_size_of(&graph, graph.held_out), false);
    double cycle = epochs_of(settings, load) * epoch + pass_nanoseconds(&gat, whole, false) +
                   graph.interactions * 80;
    double cache_misses = 1 + 0.21 * log1p(graph.nodes * gat.first.width / 2e5);

    double row = 4.0 * gat.first.width;
    double activations = fmax(graph.nodes * (2 * row + 64),
                              batch.nodes * 2 * (row + 64) + batch.hidden * (3 * row + 128));
    coevo_cost cost = coevo_ranker_estimate(load, gat.second.width, load->cycles);
    cost.seconds += load->cycles * cycle * cache_misses * 1e-9;
    cost.bytes += 1.3 * activations + load->users * row + graph.nodes * 4 * gat.first.input_stride +
                  graph.edges * 12 + graph.interactions * 50 + gat.weight_count * 20 + 1e6;
    return cost;
}
