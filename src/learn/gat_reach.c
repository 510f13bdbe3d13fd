#include "coevo/gat.h"

#include <string.h>

/* Each hop's nodes keep their order, and with it whatever locality the whole graph has. */
typedef struct {
    const coevo_graph *whole;
    uint8_t *state;   /* [node] */
    int32_t *numbers; /* [node], once it is numbered */
    int32_t *nodes;   /* [number] */
    int32_t count;
} numbering;

enum { MET = 1, NUMBERED = 2 };

/* Numbers the nodes that are new, without a branch that could not be predicted. */
static void number_hop(numbering *met)
{
    const uint8_t *state = met->state;
    int32_t *nodes = met->nodes, first = met->count, count = first;
    for (int32_t node = 0, end = met->whole->node_count; node < end; node++) {
        nodes[count] = node;
        count += state[node] == MET;
    }
    for (int32_t number = first; number < count; number++) {
        met->numbers[nodes[number]] = number;
        met->state[nodes[number]] |= NUMBERED;
    }
    met->count = count;
}

/* Numbers those of the nodes that are new, and replaces each by its number. */
static int32_t renumber(numbering *met, int32_t *nodes, size_t count)
{
    uint8_t *state = met->state;
    for (size_t i = 0; i < count; i++)
        state[nodes[i]] |= MET;
    number_hop(met);
    for (size_t i = 0; i < count; i++)
        nodes[i] = met->numbers[nodes[i]];
    return met->count;
}

/* Adds the rows of the last hop's nodes, and numbers those that they hear. */
static int32_t add_hop(numbering *met, coevo_graph *part)
{
    const coevo_graph *whole = met->whole;
    int32_t start = coevo_graph_edge_count(part), end = start;
    for (int32_t number = part->node_count; number < met->count; number++) {
        int32_t node = met->nodes[number], degree = coevo_graph_degree(whole, node);
        memcpy(part->targets + end, whole->targets + whole->offsets[node],
               degree * sizeof(int32_t));
        part->offsets[number + 1] = end += degree;
    }
    part->node_count = met->count;
    return renumber(met, part->targets + start, end - start);
}

coevo_gat_reach coevo_gat_reach_of(coevo_task *task, const coevo_gat_graph *graph, int32_t *nodes,
                                   size_t count)
{
    size_t most = graph->heard.node_count;
    numbering met = {&graph->heard, COEVO_SCRATCH_ZEROED(task, uint8_t, most),
                     COEVO_SCRATCH(task, int32_t, most), COEVO_SCRATCH(task, int32_t, most + 1), 0};
    coevo_gat_reach reach = {
        .feature_rows = met.nodes,
        .features = graph->features,
        .heard = {0, COEVO_SCRATCH(task, int32_t, most + 1),
                  COEVO_SCRATCH(task, int32_t, coevo_graph_edge_count(&graph->heard))}};
    reach.heard.offsets[0] = 0;
    reach.output_count = renumber(&met, nodes, count);
    reach.hidden_count = add_hop(&met, &reach.heard);
    reach.node_count = add_hop(&met, &reach.heard);

    uint32_t *names = COEVO_SCRATCH(task, uint32_t, reach.hidden_count);
    for (int32_t number = 0; number < reach.hidden_count; number++)
        names[number] = graph->names[met.nodes[number]];
    reach.names = names;
    return reach;
}
