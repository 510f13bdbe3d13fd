#include "infosphere.h"

coevo_infosphere coevo_infosphere_of(coevo_task *task, const coevo_history *history,
                                     const coevo_population *audience, coevo_links shown)
{
    coevo_infosphere infosphere = {.history = history, .audience = audience};
    infosphere.shown = coevo_graph_from_edges(task, history->author_count, history->paper_count,
                                              shown.at, shown.count);
    infosphere.sees = coevo_two_steps(task, &infosphere.shown, &history->written_by,
                                      history->author_count, false);
    return infosphere;
}

/* `is_theirs` is false for every paper, before and after. */
static int best_rank(const coevo_infosphere *infosphere, int32_t viewer, int32_t writer,
                     bool *is_theirs)
{
    const int32_t *ranking = infosphere->ranking[infosphere->audience->place[viewer]];
    COEVO_FOR_EACH_NEIGHBOUR (paper, &infosphere->history->writes, writer)
        is_theirs[*paper] = true;
    int above = 0;
    while (above < RANKING_DEPTH && (ranking[above] < 0 || !is_theirs[ranking[above]]))
        above++;
    COEVO_FOR_EACH_NEIGHBOUR (paper, &infosphere->history->writes, writer)
        is_theirs[*paper] = false;
    return above < RANKING_DEPTH ? above + 1 : 0;
}

coevo_pair_ranks *coevo_best_ranks(coevo_task *task, const coevo_infosphere *infosphere,
                                   const coevo_edge *pairs, size_t count)
{
    coevo_pair_ranks *ranks = COEVO_SCRATCH(task, coevo_pair_ranks, count);
    bool *is_theirs = COEVO_SCRATCH_ZEROED(task, bool, infosphere->history->paper_count);
    for (size_t i = 0; i < count; i++)
        ranks[i] = (coevo_pair_ranks){best_rank(infosphere, pairs[i].from, pairs[i].to, is_theirs),
                                      best_rank(infosphere, pairs[i].to, pairs[i].from, is_theirs)};
    return ranks;
}
