/* Shortest paths, by breadth-first search from 512 sources at once, a bit for each. */
#ifndef COEVO_GRAPH_PATHS_H
#define COEVO_GRAPH_PATHS_H

#include "coevo/isa.h"
#include "ordered.h"

typedef struct {
    double pairs, total_length; /* over the connected (source, other node) pairs */
    int32_t longest;
} coevo_paths;

/* Searches from every node, or from a fixed sample of `most_sources` if there are more. */
coevo_paths coevo_paths_measure(coevo_task *task, const coevo_ordered *ordered,
                                int32_t most_sources);

enum { COEVO_SEARCH_SOURCES = 512 };

/* The sources that have reached a node. */
typedef struct {
    _Alignas(64) uint64_t words[COEVO_SEARCH_SOURCES / 64];
} coevo_reach;

typedef struct {
    const coevo_graph *graph;
    int32_t source_count;
    coevo_reach *reach, *next_reach; /* [node] */
    int32_t *missing;                /* [node]: the sources that have not reached it */
    int64_t total_missing;
    int32_t *changed, changed_count; /* the nodes that the last level brought new sources to */
} coevo_search;

typedef struct {
    /* One level for the listed nodes: writes their `next_reach`, and updates `missing` and
     * `changed`. Keeps in the list those that still miss a source, and returns how many. */
    int32_t (*spread)(coevo_search *search, int32_t *nodes, int32_t count);
} coevo_path_kernels;

COEVO_ISA_DECLARE(coevo_path_kernels, coevo_path_table)

#endif
