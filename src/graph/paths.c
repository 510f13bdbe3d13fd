#include "paths.h"

#include "coevo/random.h"

#include <string.h>

/* A level visits only the neighbours of changed nodes while those are this many times fewer than
 * the unfinished nodes. That keeps a long chain from costing its length times its size. */
enum { NARROW_FRONT = 12 };

typedef struct {
    coevo_search search;
    int32_t *unfinished, unfinished_count;
    int32_t *nearby;
    bool *is_nearby;
} searcher;

static void start_search(searcher *state, int32_t first, int32_t end, const int32_t *sources,
                         int32_t source_count)
{
    coevo_search *search = &state->search;
    memset(search->reach + first, 0, (size_t)(end - first) * sizeof(coevo_reach));
    for (int32_t node = first; node < end; node++) {
        search->missing[node] = source_count;
        state->unfinished[node - first] = node;
    }
    for (int32_t i = 0; i < source_count; i++) {
        search->reach[sources[i]].words[i / 64] = 1ULL << i % 64;
        search->missing[sources[i]]--;
        search->changed[i] = sources[i];
    }
    state->unfinished_count = end - first;
    search->source_count = search->changed_count = source_count;
    search->total_missing = (int64_t)source_count * (end - first - 1);
}

/* A finished node drops out and its row in the other buffer goes stale. That is harmless: its
 * neighbours all finish on the next level, and nothing else reads it. */
static void spread_everywhere(searcher *state)
{
    coevo_search *search = &state->search;
    state->unfinished_count = COEVO_ISA_SELECT(coevo_path_table)
                                  ->spread(search, state->unfinished, state->unfinished_count);
    coevo_reach *old = search->reach;
    search->reach = search->next_reach;
    search->next_reach = old;
}

static void spread_near_changes(searcher *state)
{
    coevo_search *search = &state->search;
    int32_t count = 0;
    for (int32_t i = 0; i < search->changed_count; i++)
        COEVO_FOR_EACH_NEIGHBOUR (other, search->graph, search->changed[i]) {
            bool wanted = search->missing[*other] > 0;
            state->nearby[count] = *other;
            count += wanted & !state->is_nearby[*other];
            state->is_nearby[*other] = wanted;
        }
    for (int32_t i = 0; i < count; i++)
        state->is_nearby[state->nearby[i]] = false;
    COEVO_ISA_SELECT(coevo_path_table)->spread(search, state->nearby, count);
    for (int32_t i = 0; i < search->changed_count; i++)
        search->reach[search->changed[i]] = search->next_reach[search->changed[i]];
}

/* A pair at distance d is missing at the start of d levels. */
static void finish_search(coevo_task *task, searcher *state, coevo_paths *paths)
{
    const coevo_search *search = &state->search;
    paths->pairs += (double)search->total_missing;
    for (int32_t level = 1; search->total_missing > 0; level++) {
        coevo_task_poll(task);
        paths->total_length += (double)search->total_missing;
        paths->longest = level > paths->longest ? level : paths->longest;
        if (search->changed_count < state->unfinished_count / NARROW_FRONT)
            spread_near_changes(state);
        else
            spread_everywhere(state);
    }
}

/* Samples by original number, so that the sample stays the same as the graph changes. */
static bool *choose_sources(coevo_task *task, int32_t nodes, int32_t wanted)
{
    bool *chosen = COEVO_SCRATCH(task, bool, nodes);
    coevo_random random = coevo_random_at(0, COEVO_PURPOSES_GRAPH, 0, 0, 0);
    for (int32_t node = 0; node < nodes; node++) {
        int32_t left = nodes - node;
        chosen[node] = wanted >= left || (int32_t)coevo_random_below(&random, left) < wanted;
        wanted -= chosen[node];
    }
    return chosen;
}

coevo_paths coevo_paths_measure(coevo_task *task, const coevo_ordered *ordered,
                                int32_t most_sources)
{
    coevo_mark mark = coevo_scratch_mark(task);
    int32_t nodes = ordered->graph.node_count;
    const bool *is_source = choose_sources(task, nodes, most_sources);
    searcher state = {
        .search = {.graph = &ordered->graph,
                   .reach = COEVO_SCRATCH(task, coevo_reach, nodes),
                   .next_reach = COEVO_SCRATCH(task, coevo_reach, nodes),
                   .missing = COEVO_SCRATCH(task, int32_t, nodes),
                   .changed = COEVO_SCRATCH(task, int32_t, nodes)},
        .unfinished = COEVO_SCRATCH(task, int32_t, nodes),
        .nearby = COEVO_SCRATCH(task, int32_t, nodes + 1),
        .is_nearby = COEVO_SCRATCH_ZEROED(task, bool, nodes),
    };
    coevo_paths paths = {0};
    for (int32_t component = 0; component < ordered->component_count; component++) {
        int32_t first = ordered->component_starts[component];
        int32_t end = ordered->component_starts[component + 1];
        for (int32_t node = first; node < end;) {
            int32_t sources[COEVO_SEARCH_SOURCES], count = 0;
            for (; node < end && count < COEVO_SEARCH_SOURCES; node++)
                if (is_source[ordered->original[node]])
                    sources[count++] = node;
            start_search(&state, first, end, sources, count);
            finish_search(task, &state, &paths);
        }
    }
    coevo_scratch_release(task, mark);
    return paths;
}
