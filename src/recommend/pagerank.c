/* Ranks by the personalised PageRank of an item's author, as of the last training cycle. Only a
 * user's circle is kept (circles.h), and an author outside it scores 0. */
#include "barred.h"
#include "circles.h"
#include "recommenders.h"

typedef struct {
    coevo_task *task;
    int circle_size;
    coevo_circles circles;
} pagerank;

static int circle_size(const coevo_recommender_settings *settings, double users)
{
    return (int)fmin(settings->pagerank_circle, users);
}

static void *create(coevo_task *task, const coevo_recommender_settings *settings,
                    const coevo_view *view)
{
    pagerank *self = COEVO_NEW(task, pagerank, 1);
    self->task = task;
    self->circle_size = circle_size(settings, view->user_count);
    int size = coevo_shortlist_size(self->circle_size);
    self->circles = (coevo_circles){settings->pagerank_damping, settings->pagerank_tolerance, size,
                                    COEVO_NEW(task, coevo_key, (size_t)view->user_count * size)};
    return self;
}

static void train(void *state, const coevo_view *view, coevo_training *report)
{
    pagerank *self = state;
    coevo_circles_find(self->task, &self->circles, view->follows, view->audience,
                       view->audience_count);
    report->nodes = view->user_count;
    report->edges = coevo_graph_edge_count(view->follows);
}

static float score(void *state, const coevo_view *view, int32_t user, int32_t item)
{
    const pagerank *self = state;
    const coevo_key *circle = coevo_circle_of(&self->circles, user).keys;
    for (int i = 0; i < self->circle_size && circle[i] != COEVO_NO_KEY; i++)
        if (coevo_key_id(circle[i]) == view->items[item].author)
            return coevo_key_score(circle[i]);
    return 0;
}

/* From each author to the places of their items among the active ones. */
static coevo_graph active_by_author(coevo_task *task, const coevo_view *view)
{
    coevo_edge *pairs = COEVO_SCRATCH(task, coevo_edge, view->active_count);
    for (int32_t i = 0; i < view->active_count; i++)
        pairs[i] = (coevo_edge){view->items[view->active[i]].author, i};
    return coevo_graph_from_edges(task, view->user_count, view->active_count, pairs,
                                  view->active_count);
}

static void rank(void *state, const coevo_view *view, coevo_ranking *ranking)
{
    pagerank *self = state;
    coevo_mark mark = coevo_scratch_mark(self->task);
    coevo_graph wrote = active_by_author(self->task, view);
    coevo_bars bars = coevo_bars_start(self->task, view);
    int32_t *taken_for = COEVO_SCRATCH_ZEROED(self->task, int32_t, view->user_count);
    coevo_shortlist best = coevo_shortlist_start(self->task, ranking->length);
    const coevo_key *last = &best.keys[ranking->length - 1];
    for (int32_t i = 0; i < view->audience_count; i++) {
        int32_t user = view->audience[i];
        const coevo_key *circle = coevo_circle_of(&self->circles, user).keys;
        coevo_bars_turn_to(&bars, view, user);
        coevo_shortlist_clear(best, COEVO_NO_KEY);
        for (int j = 0; j < self->circle_size && circle[j] != COEVO_NO_KEY; j++) {
            int32_t author = coevo_key_id(circle[j]);
            float trust = coevo_key_score(circle[j]);
            if (trust < coevo_key_score(*last))
                break;
            taken_for[author] = user + 1;
            COEVO_FOR_EACH_NEIGHBOUR (place, &wrote, author)
                if (coevo_bars_allow(&bars, view->active[*place]))
                    coevo_shortlist_offer(best, trust, view->active[*place]);
        }
        for (int32_t place = 0; place < view->active_count && *last == COEVO_NO_KEY; place++) {
            int32_t item = view->active[place];
            if (taken_for[view->items[item].author] != user + 1 && coevo_bars_allow(&bars, item))
                coevo_shortlist_offer(best, 0, item);
        }
        coevo_shortlist_read(best, ranking->length, coevo_ranking_of(ranking, user));
        coevo_task_poll(self->task);
    }
    coevo_scratch_release(self->task, mark);
}

static coevo_cost estimate(const coevo_recommender_settings *settings, const coevo_workload *load)
{
    double size = circle_size(settings, load->users);
    double sweeps = 2.3 * sqrt(log(settings->pagerank_tolerance) / log(settings->pagerank_damping));
    double cycle = 0.014 * sweeps * (load->ties + load->users) +
                   coevo_shortlist_nanoseconds(size, load->users);
    double each_user = load->cycles * cycle + 32 * load->rankings * load->length;
    return (coevo_cost){coevo_seconds_at_scale(load, load->users * each_user),
                        load->users * (8 * size + 200) + 30 * load->ties};
}

const coevo_recommender coevo_pagerank_recommender = {.name = "pagerank",
                                                      .create = create,
                                                      .train = train,
                                                      .rank = rank,
                                                      .score = score,
                                                      .estimate = estimate};
