#include "coevo/graph.h"

/* Has a spare offset, which lets a counting sort use offsets[v + 1] as row v's cursor. */
static coevo_graph empty_graph(coevo_task *task, int32_t node_count, size_t edge_count)
{
    if (edge_count > INT32_MAX)
        coevo_task_fail(task, COEVO_FAILED, "a graph has more than %d edges", INT32_MAX);
    return (coevo_graph){node_count, COEVO_SCRATCH_ZEROED(task, int32_t, (size_t)node_count + 2),
                         COEVO_SCRATCH(task, int32_t, edge_count)};
}

/* Turns row v's size, counted at offsets[v + 2], into its cursor. */
static void start_cursors(coevo_graph *graph)
{
    for (int32_t node = 0; node < graph->node_count; node++)
        graph->offsets[node + 2] += graph->offsets[node + 1];
}

static void reverse_into(const coevo_graph *graph, coevo_graph *reversed)
{
    for (int32_t edge = 0, count = coevo_graph_edge_count(graph); edge < count; edge++)
        reversed->offsets[graph->targets[edge] + 2]++;
    start_cursors(reversed);
    for (int32_t node = 0; node < graph->node_count; node++)
        COEVO_FOR_EACH_NEIGHBOUR (target, graph, node)
            reversed->targets[reversed->offsets[*target + 1]++] = node;
}

coevo_graph coevo_graph_reverse(coevo_task *task, const coevo_graph *graph, int32_t target_count)
{
    coevo_graph reversed = empty_graph(task, target_count, coevo_graph_edge_count(graph));
    reverse_into(graph, &reversed);
    return reversed;
}

static void drop_repeats(coevo_graph *graph)
{
    for (int32_t node = 0, edge = 0, kept = 0; node < graph->node_count; node++) {
        for (int32_t last = -1; edge < graph->offsets[node + 1]; edge++)
            if (graph->targets[edge] != last)
                last = graph->targets[kept++] = graph->targets[edge];
        graph->offsets[node + 1] = kept;
    }
}

/* Two counting sorts: by target, then by source. */
coevo_graph coevo_graph_from_edges(coevo_task *task, int32_t node_count, int32_t target_count,
                                   const coevo_edge *edges, size_t edge_count)
{
    coevo_graph graph = empty_graph(task, node_count, edge_count);
    coevo_mark mark = coevo_scratch_mark(task);
    coevo_graph by_target = empty_graph(task, target_count, edge_count);
    for (size_t i = 0; i < edge_count; i++)
        by_target.offsets[edges[i].to + 2]++;
    start_cursors(&by_target);
    for (size_t i = 0; i < edge_count; i++)
        by_target.targets[by_target.offsets[edges[i].to + 1]++] = edges[i].from;
    reverse_into(&by_target, &graph);
    coevo_scratch_release(task, mark);
    drop_repeats(&graph);
    return graph;
}

coevo_graph coevo_graph_union(coevo_task *task, const coevo_graph *a, const coevo_graph *b)
{
    size_t most = (size_t)coevo_graph_edge_count(a) + (size_t)coevo_graph_edge_count(b);
    coevo_graph both = empty_graph(task, a->node_count, most);
    int32_t i = 0, j = 0, count = 0;
    for (int32_t node = 0; node < a->node_count; node++) {
        int32_t a_end = a->offsets[node + 1], b_end = b->offsets[node + 1];
        while (i < a_end && j < b_end) {
            int32_t x = a->targets[i], y = b->targets[j];
            both.targets[count++] = x < y ? x : y;
            i += x <= y;
            j += y <= x;
        }
        while (i < a_end)
            both.targets[count++] = a->targets[i++];
        while (j < b_end)
            both.targets[count++] = b->targets[j++];
        both.offsets[node + 1] = count;
    }
    return both;
}

bool coevo_graph_has_edge(const coevo_graph *graph, int32_t from, int32_t to)
{
    int32_t low = graph->offsets[from], end = graph->offsets[from + 1];
    for (int32_t high = end; low < high;) {
        int32_t middle = low + (high - low) / 2;
        if (graph->targets[middle] < to)
            low = middle + 1;
        else
            high = middle;
    }
    return low < end && graph->targets[low] == to;
}
