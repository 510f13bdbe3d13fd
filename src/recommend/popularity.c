/* Ranks by the number of interactions in the last `train_history` steps, the same for everyone. */
#include "barred.h"
#include "recommenders.h"

typedef struct {
    coevo_task *task;
    int history;
    coevo_ids counts;  /* [item] */
    size_t first, end; /* of the interactions that are counted */
} popularity;

static void *create(coevo_task *task, const coevo_recommender_settings *settings,
                    const coevo_view *view)
{
    (void)view;
    popularity *self = COEVO_NEW(task, popularity, 1);
    *self = (popularity){.task = task, .history = settings->train_history};
    return self;
}

static void move_window(popularity *self, const coevo_view *view)
{
    while (self->counts.count < (size_t)view->item_count)
        COEVO_PUSH(self->task, self->counts, 0);
    for (; self->end < view->interaction_count; self->end++)
        self->counts.at[view->interactions[self->end].item]++;
    for (; self->first < self->end &&
           view->interactions[self->first].step < view->step - self->history;
         self->first++)
        self->counts.at[view->interactions[self->first].item]--;
}

/* The active items, best first. Building a graph from counts to items is a counting sort, and no
 * count exceeds the number of users. */
static const int32_t *chart_of(const popularity *self, const coevo_view *view)
{
    coevo_edge *pairs = COEVO_SCRATCH(self->task, coevo_edge, view->active_count);
    for (int32_t i = 0; i < view->active_count; i++)
        pairs[i] = (coevo_edge){view->user_count - self->counts.at[view->active[i]], i};
    int32_t *chart = coevo_graph_from_edges(self->task, view->user_count + 1, view->active_count,
                                            pairs, view->active_count)
                         .targets;
    for (int32_t i = 0; i < view->active_count; i++)
        chart[i] = view->active[chart[i]];
    return chart;
}

static void rank(void *state, const coevo_view *view, coevo_ranking *ranking)
{
    popularity *self = state;
    move_window(self, view);
    coevo_mark mark = coevo_scratch_mark(self->task);
    const int32_t *chart = chart_of(self, view);
    coevo_bars bars = coevo_bars_start(self->task, view);
    for (int32_t i = 0; i < view->audience_count; i++) {
        int32_t *list = coevo_ranking_of(ranking, view->audience[i]), found = 0;
        coevo_bars_turn_to(&bars, view, view->audience[i]);
        for (int32_t place = 0; place < view->active_count && found < ranking->length; place++) {
            list[found] = chart[place];
            found += coevo_bars_allow(&bars, chart[place]);
        }
        while (found < ranking->length)
            list[found++] = -1;
        coevo_task_poll(self->task);
    }
    coevo_scratch_release(self->task, mark);
}

static float score(void *state, const coevo_view *view, int32_t user, int32_t item)
{
    (void)view, (void)user;
    return (float)((popularity *)state)->counts.at[item];
}

static coevo_cost estimate(const coevo_recommender_settings *settings, const coevo_workload *load)
{
    (void)settings;
    return (coevo_cost){
        coevo_seconds_at_scale(load, 9 * load->rankings * load->users * load->length),
        40 * load->active_items + 8 * load->posts * load->rankings};
}

const coevo_recommender coevo_popularity_recommender = {
    .name = "popularity", .create = create, .rank = rank, .score = score, .estimate = estimate};
