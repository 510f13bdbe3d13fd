#include "coevo/gat.h"

#include <string.h>

/* New numbers, in the order in which nodes are met. */
typedef struct {
    int32_t *numbers; /* [node], or -1 */
    int32_t *nodes;   /* [number] */
    int32_t count;
} numbering;

/* Without a branch, which could not be predicted. */
static inline int32_t meet(numbering *met, int32_t node)
{
    int32_t number = met->numbers[node], is_new = number < 0;
    number += (met->count + 1) & -is_new;
    met->numbers[node] = number;
    met->nodes[met->count] = node;
    met->count += is_new;
    return number;
}

/* Adds the rows of the nodes that have been met so far, and meets those that they hear. */
static numbering add_rows(coevo_graph *part, const coevo_graph *whole, numbering met)
{
    int32_t start = coevo_graph_edge_count(part), end = start, count = met.count;
    for (int32_t number = part->node_count; number < count; number++) {
        int32_t node = met.nodes[number], degree = coevo_graph_degree(whole, node);
        memcpy(part->targets + end, whole->targets + whole->offsets[node],
               degree * sizeof(int32_t));
        part->offsets[number + 1] = end += degree;
    }
    part->node_count = count;
    for (int32_t *source = part->targets + start; source < part->targets + end; source++)
        *source = meet(&met, *source);
    return met;
}

coevo_gat_reach coevo_gat_reach_of(coevo_task *task, const coevo_gat *gat,
                                   const coevo_gat_graph *graph, int32_t *nodes, size_t count)
{
    size_t most = graph->heard.node_count, stride = gat->first.input_stride;
    numbering met = {COEVO_SCRATCH(task, int32_t, most), COEVO_SCRATCH(task, int32_t, most + 1), 0};
    memset(met.numbers, -1, most * sizeof(int32_t));
    for (size_t i = 0; i < count; i++)
        nodes[i] = meet(&met, nodes[i]);

    coevo_gat_reach reach = {
        .output_count = met.count,
        .heard = {0, COEVO_SCRATCH(task, int32_t, most + 1),
                  COEVO_SCRATCH(task, int32_t, coevo_graph_edge_count(&graph->heard))}};
    reach.heard.offsets[0] = 0;
    met = add_rows(&reach.heard, &graph->heard, met);
    reach.hidden_count = met.count;
    met = add_rows(&reach.heard, &graph->heard, met);
    reach.node_count = met.count;

    reach.features = COEVO_SCRATCH(task, float, (met.count * stride));
    reach.names = COEVO_SCRATCH(task, uint32_t, met.count);
    for (int32_t number = 0; number < met.count; number++) {
        const float *features = graph->features + met.nodes[number] * stride;
        for (size_t i = 0; i < stride; i += 16)
            memcpy(reach.features + number * stride + i, features + i, 16 * sizeof(float));
        reach.names[number] = graph->names[met.nodes[number]];
    }
    return reach;
}
