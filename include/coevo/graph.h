/* Directed graphs in compressed sparse rows. Graphs are built on the task's scratch stack, so one
 * lasts until a mark taken before it is released. */
#ifndef COEVO_GRAPH_H
#define COEVO_GRAPH_H

#include "coevo/task.h"

#include <stdint.h>

typedef struct {
    int32_t from, to;
} coevo_edge;

/* Node v's neighbours are targets[offsets[v]] up to targets[offsets[v + 1]], ascending and
 * distinct. Targets may number another set of nodes, as in a bipartite graph. */
typedef struct {
    int32_t node_count;
    int32_t *offsets, *targets;
} coevo_graph;

static inline int32_t coevo_graph_degree(const coevo_graph *graph, int32_t node)
{
    return graph->offsets[node + 1] - graph->offsets[node];
}

static inline int32_t coevo_graph_edge_count(const coevo_graph *graph)
{
    return graph->offsets[graph->node_count];
}

/* A loop in which `neighbour` points at each of the node's neighbours in turn. */
#define COEVO_FOR_EACH_NEIGHBOUR(neighbour, graph, node)                                   \
    for (const int32_t *(neighbour) = (graph)->targets + (graph)->offsets[node],           \
                       *neighbour##_end = (graph)->targets + (graph)->offsets[(node) + 1]; \
         (neighbour) < neighbour##_end; (neighbour)++)

/* Edges may come in any order, and repeats count once. O(nodes + targets + edges). */
coevo_graph coevo_graph_from_edges(coevo_task *task, int32_t node_count, int32_t target_count,
                                   const coevo_edge *edges, size_t edge_count);

/* The same edges, each turned round. The given graph's rows need not be sorted. */
coevo_graph coevo_graph_reverse(coevo_task *task, const coevo_graph *graph, int32_t target_count);

/* The edges of either graph. With a graph's reverse, this is its undirected form. */
coevo_graph coevo_graph_union(coevo_task *task, const coevo_graph *a, const coevo_graph *b);

/* O(log degree). */
bool coevo_graph_has_edge(const coevo_graph *graph, int32_t from, int32_t to);

#endif
