#include "paths.h"

#include "coevo/simd.h"

typedef uint64_t bits __attribute__((vector_size(4 * COEVO_LANES), may_alias));
enum { VECTORS = sizeof(coevo_reach) / sizeof(bits), WORDS = sizeof(coevo_reach) / 8 };

static int32_t spread(coevo_search *search, int32_t *nodes, int32_t count)
{
    const coevo_search was = *search;
    const coevo_graph graph = *was.graph;
    int32_t kept = 0, changed = 0;
    int64_t arrivals = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t node = nodes[i];
        bits reach[VECTORS];
        for (int v = 0; v < VECTORS; v++)
            reach[v] = ((const bits *)&was.reach[node])[v];
        COEVO_FOR_EACH_NEIGHBOUR (other, &graph, node)
            for (int v = 0; v < VECTORS; v++)
                reach[v] |= ((const bits *)&was.reach[*other])[v];
        for (int v = 0; v < VECTORS; v++)
            ((bits *)&was.next_reach[node])[v] = reach[v];
    }
    /* A pass of its own, since counting words just stored as vectors would wait for the store. */
    for (int32_t i = 0; i < count; i++) {
        int32_t node = nodes[i], missing = was.source_count;
        for (int word = 0; word < WORDS; word++)
            missing -= __builtin_popcountll(was.next_reach[node].words[word]);
        int32_t arrived = was.missing[node] - missing;
        was.missing[node] = missing;
        arrivals += arrived;
        was.changed[changed] = nodes[kept] = node;
        changed += arrived > 0;
        kept += missing > 0;
    }
    search->total_missing -= arrivals;
    search->changed_count = changed;
    return kept;
}

const coevo_path_kernels COEVO_ISA_NAME(coevo_path_table) = {spread};
