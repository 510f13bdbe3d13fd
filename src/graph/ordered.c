#include "ordered.h"

#include <string.h>

/* Returns each node's component, and records where each component will start. */
static int32_t *find_components(coevo_task *task, const coevo_graph *links, coevo_ordered *ordered)
{
    int32_t nodes = links->node_count, reached = 0;
    int32_t *component = memset(COEVO_SCRATCH(task, int32_t, nodes), -1, nodes * sizeof(int32_t));
    int32_t *queue = COEVO_SCRATCH(task, int32_t, nodes + 1);
    for (int32_t root = 0; root < nodes; root++) {
        if (component[root] >= 0)
            continue;
        int32_t label = ordered->component_count++, head = reached;
        ordered->component_starts[label] = reached;
        component[root] = label;
        queue[reached++] = root;
        for (; head < reached && reached < nodes; head++)
            COEVO_FOR_EACH_NEIGHBOUR (other, links, queue[head]) {
                queue[reached] = *other;
                reached += component[*other] < 0;
                component[*other] = label;
            }
    }
    ordered->component_starts[ordered->component_count] = nodes;
    return component;
}

static int32_t *by_falling_degree(coevo_task *task, const coevo_graph *links)
{
    int32_t nodes = links->node_count;
    int32_t *place = COEVO_SCRATCH_ZEROED(task, int32_t, nodes + 1);
    int32_t *sorted = COEVO_SCRATCH(task, int32_t, nodes);
    for (int32_t node = 0; node < nodes; node++)
        place[nodes - coevo_graph_degree(links, node)]++;
    for (int32_t i = 0; i < nodes; i++)
        place[i + 1] += place[i];
    for (int32_t node = 0; node < nodes; node++)
        sorted[place[nodes - 1 - coevo_graph_degree(links, node)]++] = node;
    return sorted;
}

coevo_ordered coevo_graph_order(coevo_task *task, const coevo_graph *links)
{
    int32_t nodes = links->node_count;
    coevo_ordered ordered = {
        .graph = {nodes, COEVO_SCRATCH(task, int32_t, nodes + 1),
                  COEVO_SCRATCH(task, int32_t, coevo_graph_edge_count(links))},
        .original = COEVO_SCRATCH(task, int32_t, nodes),
        .component_starts = COEVO_SCRATCH(task, int32_t, nodes + 1),
    };
    coevo_mark mark = coevo_scratch_mark(task);
    const int32_t *component = find_components(task, links, &ordered);
    const int32_t *sorted = by_falling_degree(task, links);

    int32_t *cursor = COEVO_SCRATCH(task, int32_t, nodes);
    memcpy(cursor, ordered.component_starts, ordered.component_count * sizeof *cursor);
    for (int32_t i = 0; i < nodes; i++)
        ordered.original[cursor[component[sorted[i]]]++] = sorted[i];

    /* By symmetry, adding each node in turn to its neighbours' rows fills every row in order. */
    int32_t *offsets = ordered.graph.offsets;
    offsets[0] = 0;
    for (int32_t node = 0; node < nodes; node++) {
        cursor[ordered.original[node]] = offsets[node];
        offsets[node + 1] = offsets[node] + coevo_graph_degree(links, ordered.original[node]);
    }
    for (int32_t node = 0; node < nodes; node++)
        COEVO_FOR_EACH_NEIGHBOUR (other, links, ordered.original[node])
            ordered.graph.targets[cursor[*other]++] = node;
    coevo_scratch_release(task, mark);
    return ordered;
}
