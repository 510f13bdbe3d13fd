/* Ranks by the cosine of embeddings from a graph attention network (Eqs. 11 and 12). */
#include "coevo/loss.h"
#include "gat_cost.h"
#include "gat_cycle.h"
#include "ranker.h"
#include "recommenders.h"

#include <string.h>

typedef struct {
    coevo_task *task;
    const coevo_recommender_settings *settings;
    coevo_ranker *ranker;
    coevo_gat_scaling scaling;
    coevo_gat gat;
    float *user_hidden; /* [user][first.width], as the last cycle left it */
} recommender;

static void copy_row(const recommender *self, float *to, size_t to_row, const float *from,
                     size_t from_row)
{
    size_t width = self->gat.first.width;
    memcpy(to + to_row * width, from + from_row * width, width * sizeof *to);
}

static float *embeddings_of(const recommender *self, const coevo_view *view,
                            const coevo_gat_reach *reach, float *hidden)
{
    float *rows = coevo_gat_output(self->task, &self->gat, reach, hidden);
    coevo_gat_require_finite(self->task, view,
                             coevo_normalise(rows, self->gat.second.width, reach->output_count));
    return rows;
}

/* Embeds the users and the active items on the cycle's graph. */
static void embed_graph(recommender *self, const coevo_gat_cycle *cycle)
{
    const coevo_view *view = cycle->view;
    int32_t users = view->user_count, items = view->active_count;
    int32_t *rows = COEVO_SCRATCH(self->task, int32_t, users + items);
    for (int32_t user = 0; user < users; user++)
        rows[user] = user;
    for (int32_t i = 0; i < items; i++)
        rows[users + i] = coevo_examples_node(&cycle->examples, view->active[i]);
    coevo_gat_reach reach = coevo_gat_reach_of(self->task, &cycle->graph, rows, users + items);
    float *hidden = coevo_gat_hidden(self->task, &self->gat, &reach);
    for (int32_t user = 0; user < users; user++)
        copy_row(self, self->user_hidden, user, hidden, rows[user]);

    const float *embeddings = embeddings_of(self, view, &reach, hidden);
    float *of_users = coevo_ranker_reset(self->ranker);
    for (int32_t user = 0; user < users; user++)
        copy_row(self, of_users, user, embeddings, rows[user]);
    float *of_items = coevo_ranker_meet_active(self->ranker, view);
    for (int32_t i = 0; i < items; i++)
        copy_row(self, of_items, i, embeddings, rows[users + i]);
}

/* Node i is item i, which hears itself and node count + i, its author, who hears nobody. */
static coevo_gat_reach items_with_authors(const recommender *self, const coevo_view *view,
                                          const int32_t *items, int32_t count)
{
    size_t stride = view->stride;
    float *features = COEVO_SCRATCH(self->task, float, 2 * stride * count);
    coevo_gat_reach reach = {.output_count = count,
                             .hidden_count = 2 * count,
                             .node_count = 2 * count,
                             .heard = {2 * count, COEVO_SCRATCH(self->task, int32_t, 2 * count + 1),
                                       COEVO_SCRATCH(self->task, int32_t, 2 * count)},
                             .features = features};
    for (int32_t node = 0; node <= 2 * count; node++)
        reach.heard.offsets[node] = 2 * (node < count ? node : count);
    for (int32_t i = 0; i < count; i++) {
        reach.heard.targets[2 * i] = i;
        reach.heard.targets[2 * i + 1] = count + i;
        coevo_gat_scale(&self->scaling, view, view->topics + items[i] * stride,
                        features + i * stride);
        coevo_gat_scale(&self->scaling, view,
                        view->preferences + view->items[items[i]].author * stride,
                        features + (count + i) * stride);
    }
    return reach;
}

/* An item posted since the cycle hears its author as the cycle left them, and changes no one. */
static void embed_new_items(void *state, const coevo_view *view, const int32_t *items,
                            int32_t count, float *embeddings)
{
    const recommender *self = state;
    coevo_mark mark = coevo_scratch_mark(self->task);
    coevo_gat_reach reach = items_with_authors(self, view, items, count);
    float *hidden = coevo_gat_hidden(self->task, &self->gat, &reach);
    for (int32_t i = 0; i < count; i++)
        copy_row(self, hidden, count + i, self->user_hidden, view->items[items[i]].author);
    memcpy(embeddings, embeddings_of(self, view, &reach, hidden),
           sizeof(float) * count * self->gat.second.width);
    coevo_scratch_release(self->task, mark);
}

static void *create(coevo_task *task, const coevo_recommender_settings *settings,
                    const coevo_view *view)
{
    recommender *self = COEVO_NEW(task, recommender, 1);
    coevo_heads heads = {settings->gat_heads, settings->gat_hidden / settings->gat_heads};
    coevo_random random = coevo_random_at(view->seed, COEVO_GAT_WEIGHTS, 0, 0, 0);
    self->task = task;
    self->settings = settings;
    self->scaling = coevo_gat_scaling_of(task, view);
    self->gat = coevo_gat_create(task, view->topic_count, heads, heads, &random);
    self->user_hidden = COEVO_NEW(task, float, (size_t)view->user_count * self->gat.first.width);
    self->ranker = coevo_ranker_create(task, view, self->gat.second.width, embed_new_items, self);
    return self;
}

static void train(void *state, const coevo_view *view, coevo_training *report)
{
    recommender *self = state;
    coevo_mark mark = coevo_scratch_mark(self->task);
    coevo_gat_cycle cycle =
        coevo_gat_cycle_start(self->task, self->settings, view, &self->scaling, &self->gat);
    coevo_gat_cycle_train(&cycle, report);
    embed_graph(self, &cycle);
    coevo_scratch_release(self->task, mark);
}

static void rank(void *state, const coevo_view *view, coevo_ranking *ranking)
{
    coevo_ranker_rank(((recommender *)state)->ranker, view, ranking);
}

static float score(void *state, const coevo_view *view, int32_t user, int32_t item)
{
    (void)view;
    return coevo_ranker_score(((recommender *)state)->ranker, user, item);
}

const coevo_recommender coevo_gat_recommender = {.name = "gat",
                                                 .create = create,
                                                 .train = train,
                                                 .rank = rank,
                                                 .score = score,
                                                 .estimate = coevo_gat_estimate};
