/* A symmetric graph renumbered by component and, within each, by falling degree.
 *
 * Rows of equal length then come in runs, so loops over them are predictable; hubs share cache
 * lines; and a row's lower-numbered neighbours, which come first, are few even for a hub. */
#ifndef COEVO_GRAPH_ORDERED_H
#define COEVO_GRAPH_ORDERED_H

#include "coevo/graph.h"

typedef struct {
    coevo_graph graph;
    int32_t *original; /* [new number] */
    int32_t component_count;
    int32_t *component_starts; /* [component_count + 1] */
} coevo_ordered;

/* On the scratch stack. O(nodes + edges). */
coevo_ordered coevo_graph_order(coevo_task *task, const coevo_graph *links);

#endif
