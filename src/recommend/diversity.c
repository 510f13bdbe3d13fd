/* Re-ranks another recommender's best items for variety of topics.
 *
 * Its list is `rerank_pool` times as long as ours. With w = `rerank_diversity`, each place in turn
 * goes to the candidate with the greatest
 *     (1 - w) x (1 - its place in that list / the list's length) + w / (1 + repeats),
 * where repeats counts the items with its top topic that are placed already, or that are active and
 * barred. A feed takes only the first few places, so variety within a list alone would do little.
 * Places stand in for scores, whose scales differ between recommenders. */
#include "recommenders.h"

enum { NOTHING = -1 };

typedef struct {
    coevo_task *task;
    double weight;
    int pool_factor;
    const coevo_recommender *inner;
    void *inner_state;
    coevo_ranking pool;
} diversity;

/* Only the best remaining candidate of a topic can win, so the candidates queue by topic. */
typedef struct {
    int32_t *repeats, *head; /* [topic] */
    int32_t *next;           /* [place] */
    int32_t *topics;         /* those with a queue */
    int topic_count;
} queues;

static void *create(coevo_task *task, const coevo_recommender_settings *settings,
                    const coevo_view *view)
{
    diversity *self = COEVO_NEW(task, diversity, 1);
    *self = (diversity){.task = task,
                        .weight = settings->rerank_diversity,
                        .pool_factor = settings->rerank_pool,
                        .inner = coevo_recommender_named(settings)};
    self->inner_state = self->inner->create(task, settings, view);
    return self;
}

static void train(void *state, const coevo_view *view, coevo_training *report)
{
    diversity *self = state;
    if (self->inner->train)
        self->inner->train(self->inner_state, view, report);
}

static void line_up(const diversity *self, const coevo_view *view, int32_t user, queues *line)
{
    const int32_t *pool = coevo_ranking_of(&self->pool, user);
    for (int topic = 0; topic < view->topic_count; topic++)
        line->repeats[topic] = 0, line->head[topic] = NOTHING;
    for (size_t i = 0; i < view->barred[user].count; i++) {
        int32_t item = view->barred[user].at[i];
        line->repeats[view->items[item].top_topic] += view->item_active[item];
    }
    line->topic_count = 0;
    for (int place = self->pool.length - 1; place >= 0; place--) {
        if (pool[place] == NOTHING)
            continue;
        int32_t topic = view->items[pool[place]].top_topic;
        if (line->head[topic] == NOTHING)
            line->topics[line->topic_count++] = topic;
        line->next[place] = line->head[topic];
        line->head[topic] = place;
    }
}

/* Removes the best candidate, the earlier of equals, and returns its place in the pool. */
static int take_best(const diversity *self, queues *line)
{
    int best = 0;
    double best_value = -1, per_place = (1 - self->weight) / self->pool.length;
    for (int i = 0; i < line->topic_count; i++) {
        int32_t topic = line->topics[i], place = line->head[topic];
        double value =
            per_place * (self->pool.length - place) + self->weight / (1 + line->repeats[topic]);
        if (value > best_value || (value == best_value && place < line->head[line->topics[best]]))
            best = i, best_value = value;
    }
    int32_t topic = line->topics[best], place = line->head[topic];
    line->repeats[topic]++;
    line->head[topic] = line->next[place];
    if (line->head[topic] == NOTHING)
        line->topics[best] = line->topics[--line->topic_count];
    return place;
}

static void rank(void *state, const coevo_view *view, coevo_ranking *ranking)
{
    diversity *self = state;
    coevo_task *task = self->task;
    if (!self->pool.items) {
        self->pool.length = ranking->length * self->pool_factor;
        self->pool.items = COEVO_NEW(task, int32_t, (size_t)view->user_count * self->pool.length);
    }
    self->inner->rank(self->inner_state, view, &self->pool);

    coevo_mark mark = coevo_scratch_mark(task);
    queues line = {.repeats = COEVO_SCRATCH(task, int32_t, view->topic_count),
                   .head = COEVO_SCRATCH(task, int32_t, view->topic_count),
                   .next = COEVO_SCRATCH(task, int32_t, self->pool.length),
                   .topics = COEVO_SCRATCH(task, int32_t, view->topic_count)};
    for (int32_t i = 0; i < view->audience_count; i++) {
        int32_t user = view->audience[i], *list = coevo_ranking_of(ranking, user);
        line_up(self, view, user, &line);
        for (int place = 0; place < ranking->length; place++)
            list[place] = line.topic_count > 0
                              ? coevo_ranking_of(&self->pool, user)[take_best(self, &line)]
                              : NOTHING;
        coevo_task_poll(task);
    }
    coevo_scratch_release(task, mark);
}

static float score(void *state, const coevo_view *view, int32_t user, int32_t item)
{
    diversity *self = state;
    return self->inner->score(self->inner_state, view, user, item);
}

static coevo_cost estimate(const coevo_recommender_settings *settings, const coevo_workload *load)
{
    coevo_workload pooled = *load;
    pooled.length *= settings->rerank_pool;
    coevo_cost cost = coevo_recommender_named(settings)->estimate(settings, &pooled);
    cost.seconds += load->rankings * load->users * (load->length * 1e-8 + pooled.length * 2e-9);
    cost.bytes += 4 * load->users * pooled.length;
    return cost;
}

const coevo_recommender coevo_diversity_reranker = {.name = "diversity",
                                                    .create = create,
                                                    .train = train,
                                                    .rank = rank,
                                                    .score = score,
                                                    .estimate = estimate};
