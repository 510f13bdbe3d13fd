#include "candidates.h"

static coevo_graph leading_to_members(coevo_task *task, const coevo_graph *graph,
                                      const coevo_population *population)
{
    coevo_graph kept = {graph->node_count, COEVO_SCRATCH(task, int32_t, graph->node_count + 1),
                        COEVO_SCRATCH(task, int32_t, coevo_graph_edge_count(graph))};
    int32_t count = kept.offsets[0] = 0;
    for (int32_t author = 0; author < graph->node_count; author++) {
        COEVO_FOR_EACH_NEIGHBOUR (other, graph, author)
            if (population->place[*other] >= 0)
                kept.targets[count++] = *other;
        kept.offsets[author + 1] = count;
    }
    return kept;
}

coevo_candidates coevo_candidates_start(const coevo_study *study, const coevo_infosphere *other)
{
    coevo_task *task = study->task;
    coevo_candidates candidates = {.population = study->population,
                                   .leads = study->history.coauthors};
    candidates.at = COEVO_SCRATCH(task, int32_t, study->population->count + 1);
    candidates.finder = COEVO_SCRATCH_ZEROED(task, int32_t, study->history.author_count);
    candidates.coauthors = leading_to_members(task, &study->history.coauthors, study->population);
    for (int hypothesis = 1; hypothesis < HYPOTHESES; hypothesis++)
        candidates.leads =
            coevo_graph_union(task, &candidates.leads, &study->hypotheses[hypothesis].sees);
    if (other)
        candidates.leads = coevo_graph_union(task, &candidates.leads, &other->sees);
    return candidates;
}

/* Without a branch, which would be mispredicted half the time. `at` has a spare element. */
static void add(coevo_candidates *candidates, int32_t other)
{
    candidates->at[candidates->count] = other;
    candidates->count += !coevo_candidates_include(candidates, other);
    candidates->finder[other] = candidates->author + 1;
}

void coevo_candidates_find(coevo_candidates *candidates, int32_t author)
{
    candidates->author = author;
    candidates->count = 0;
    candidates->finder[author] = author + 1;
    COEVO_FOR_EACH_NEIGHBOUR (lead, &candidates->leads, author) {
        if (candidates->population->place[*lead] >= 0)
            add(candidates, *lead);
        COEVO_FOR_EACH_NEIGHBOUR (other, &candidates->coauthors, *lead)
            add(candidates, *other);
    }
}
