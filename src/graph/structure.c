#include "coevo/structure.h"

#include "ordered.h"
#include "paths.h"

#include <math.h>

/* Finds each triangle once, from its last node, along links to earlier nodes. */
static int64_t *count_triangles(coevo_task *task, const coevo_graph *graph)
{
    int32_t nodes = graph->node_count;
    int64_t *triangles = COEVO_SCRATCH_ZEROED(task, int64_t, nodes);
    int32_t *earlier_end = COEVO_SCRATCH(task, int32_t, nodes);
    int32_t *linked_to = COEVO_SCRATCH_ZEROED(task, int32_t, nodes);
    for (int32_t last = 0; last < nodes; last++) {
        if (last % 256 == 255)
            coevo_task_poll(task);
        int32_t edge = graph->offsets[last];
        for (; edge < graph->offsets[last + 1] && graph->targets[edge] < last; edge++) {
            int32_t middle = graph->targets[edge], found = 0;
            for (int32_t next = graph->offsets[middle]; next < earlier_end[middle]; next++) {
                int32_t first = graph->targets[next], closed = linked_to[first] == last;
                triangles[first] += closed;
                found += closed;
            }
            triangles[middle] += found;
            triangles[last] += found;
            linked_to[middle] = last;
        }
        earlier_end[last] = edge;
    }
    return triangles;
}

static void measure_clustering(coevo_task *task, const coevo_ordered *ordered,
                               coevo_structure *structure)
{
    const int64_t *triangles = count_triangles(task, &ordered->graph);
    double closed = 0, triples = 0, local_total = 0;
    for (int32_t node = 0; node < ordered->graph.node_count; node++) {
        double degree = coevo_graph_degree(&ordered->graph, node),
               pairs = degree * (degree - 1) / 2;
        double local = pairs > 0 ? (double)triangles[node] / pairs : 0;
        structure->local_clustering[ordered->original[node]] = local;
        local_total += local;
        closed += (double)triangles[node];
        triples += pairs;
    }
    structure->clustering = local_total / ordered->graph.node_count;
    structure->transitivity = triples > 0 ? closed / triples : NAN;
}

/* Newman 2002: Pearson's correlation between the degrees at the two ends of a link. */
static double assortativity_of(const coevo_graph *links)
{
    double ends = coevo_graph_edge_count(links), squares = 0;
    if (ends == 0)
        return NAN;
    for (int32_t node = 0; node < links->node_count; node++)
        squares += (double)coevo_graph_degree(links, node) * coevo_graph_degree(links, node);

    double mean = squares / ends, covariance = 0, variance = 0;
    for (int32_t node = 0; node < links->node_count; node++) {
        double degree = coevo_graph_degree(links, node);
        int32_t around = 0;
        COEVO_FOR_EACH_NEIGHBOUR (other, links, node)
            around += coevo_graph_degree(links, *other);
        covariance += (degree - mean) * (around - degree * mean);
        variance += degree * (degree - mean) * (degree - mean);
    }
    return variance > 0 ? covariance / variance : NAN;
}

static double degree_gini(coevo_task *task, const coevo_graph *graph)
{
    int32_t *frequency = COEVO_SCRATCH_ZEROED(task, int32_t, graph->node_count), largest = 0;
    for (int32_t node = 0; node < graph->node_count; node++) {
        int32_t degree = coevo_graph_degree(graph, node);
        frequency[degree]++;
        largest = degree > largest ? degree : largest;
    }
    return coevo_gini(frequency, largest);
}

static int32_t largest_component_of(const coevo_ordered *ordered)
{
    int32_t largest = 0;
    for (int32_t i = 0; i < ordered->component_count; i++) {
        int32_t size = ordered->component_starts[i + 1] - ordered->component_starts[i];
        largest = size > largest ? size : largest;
    }
    return largest;
}

static void measure_communities_and_paths(coevo_task *task, const coevo_ordered *ordered,
                                          int32_t most_sources, coevo_structure *structure)
{
    coevo_communities communities = coevo_louvain(task, &ordered->graph, NULL);
    structure->modularity = communities.modularity;
    structure->communities = communities.count;

    coevo_paths paths = coevo_paths_measure(task, ordered, most_sources);
    if (paths.pairs > 0) {
        structure->path_length = paths.total_length / paths.pairs;
        structure->diameter = paths.longest;
    }
}

#define UNDEFINED(name, description) .name = NAN,

coevo_structure coevo_structure_measure(coevo_task *task, const coevo_graph *follows,
                                        coevo_structure_effort effort)
{
    int32_t nodes = follows->node_count;
    coevo_structure structure = {COEVO_STRUCTURE_METRICS(UNDEFINED)};
    structure.followers = coevo_graph_reverse(task, follows, nodes);
    structure.links = coevo_graph_union(task, follows, &structure.followers);
    structure.local_clustering = COEVO_SCRATCH(task, double, nodes);

    double ties = coevo_graph_edge_count(follows), ends = coevo_graph_edge_count(&structure.links);
    structure.ties = ties;
    structure.mean_degree = ends / nodes;
    structure.density = nodes > 1 ? ends / nodes / (nodes - 1) : NAN;
    structure.reciprocity = ties > 0 ? (2 * ties - ends) / ties : NAN;

    coevo_mark mark = coevo_scratch_mark(task);
    coevo_ordered ordered = coevo_graph_order(task, &structure.links);
    structure.follower_gini = degree_gini(task, &structure.followers);
    structure.assortativity = assortativity_of(&ordered.graph);
    structure.largest_component = (double)largest_component_of(&ordered) / nodes;
    measure_clustering(task, &ordered, &structure);
    if (effort != COEVO_STRUCTURE_QUICK)
        measure_communities_and_paths(task, &ordered,
                                      effort == COEVO_STRUCTURE_EXACT ? nodes : COEVO_PATH_SAMPLE,
                                      &structure);
    coevo_scratch_release(task, mark);
    return structure;
}
