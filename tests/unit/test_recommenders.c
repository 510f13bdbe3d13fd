/* Every recommender on the real platform, against brute force. */
#include "harness.h"
#include "observe.h"

#include "coevo/isa.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *const platforms[] = {
    "n_users=150 steps=24 retrain_every=8",
    "n_users=70 steps=30 retrain_every=0 recommended_share=1 rollout_share=0.6",
    "n_users=40 steps=9 topic_noise=0 content_ratio=20", /* an author's items tie */
    "n_users=40 steps=9 n_topics=1",                     /* everything ties */
    "n_users=30 steps=9 feed_size=70 content_ratio=30 recommended_share=0.9", /* lists run out */
    "n_users=2 steps=9",
    "n_users=20 steps=9 initial_follows=0 discovery_rate=0",
    "n_users=20 steps=9 content_ratio=0 casual_post_rate=0 enthusiast_post_rate=0",
    "n_users=20 steps=9 churn_threshold=1", /* nobody is left */
};

static const char *const recommenders[] = {
    "similarity",
    "random",
    "popularity",
    "pagerank",
    "pagerank pagerank_circle=3",
    "lightgcn lightgcn_width=20 lightgcn_updates=2",
    "gat gat_epochs=2",
};

static bool *allowed_items(coevo_task *task, const coevo_view *view, int32_t user)
{
    bool *allowed = COEVO_SCRATCH_ZEROED(task, bool, view->item_count);
    for (int32_t i = 0; i < view->active_count; i++)
        allowed[view->active[i]] = true;
    for (size_t i = 0; i < view->barred[user].count; i++)
        allowed[view->barred[user].at[i]] = false;
    return allowed;
}

/* By selection: the first of the greatest values, which is then no longer allowed. */
static int32_t take_greatest(const double *values, bool *allowed, int32_t count)
{
    int32_t best = -1;
    for (int32_t i = 0; i < count; i++)
        if (allowed[i] && (best < 0 || values[i] > values[best]))
            best = i;
    if (best >= 0)
        allowed[best] = false;
    return best;
}

static void sort_by_score(observer *self, const coevo_view *view, int32_t user, int length,
                          int32_t *list)
{
    bool *allowed = allowed_items(self->task, view, user);
    double *scores = COEVO_SCRATCH(self->task, double, view->item_count);
    for (int32_t i = 0; i < view->active_count; i++)
        scores[view->active[i]] =
            self->recommender->score(self->state, view, user, view->active[i]);
    for (int place = 0; place < length; place++)
        list[place] = take_greatest(scores, allowed, view->item_count);
}

/* The formula of diversity.c, evaluated for every candidate at every place. */
static void diversify(observer *self, const coevo_view *view, int32_t user, int length,
                      int32_t *list)
{
    int size = length * self->settings->rerank_pool;
    double weight = self->settings->rerank_diversity,
           *values = COEVO_SCRATCH(self->task, double, size);
    int32_t *pool = COEVO_SCRATCH(self->task, int32_t, size),
            *repeats = COEVO_SCRATCH_ZEROED(self->task, int32_t, view->topic_count);
    bool *left = COEVO_SCRATCH(self->task, bool, size),
         *allowed = allowed_items(self->task, view, user);
    sort_by_score(self, view, user, size, pool);
    for (int i = 0; i < size; i++)
        left[i] = pool[i] >= 0;
    for (int32_t i = 0; i < view->active_count; i++)
        repeats[view->items[view->active[i]].top_topic] += !allowed[view->active[i]];
    for (int place = 0; place < length; place++) {
        for (int i = 0; i < size && pool[i] >= 0; i++)
            values[i] = (1 - weight) * (1 - (double)i / size) +
                        weight / (1 + repeats[view->items[pool[i]].top_topic]);
        int best = take_greatest(values, left, size);
        list[place] = best < 0 ? -1 : pool[best];
        if (best >= 0)
            repeats[view->items[pool[best]].top_topic]++;
    }
}

static void check_ranking(observer *self, const coevo_view *view, const coevo_ranking *ranking)
{
    int32_t *expected = COEVO_SCRATCH(self->task, int32_t, ranking->length);
    for (int32_t i = 0; i < view->audience_count; i += 1 + view->audience_count / 200) {
        int32_t user = view->audience[i];
        (self->settings->rerank_diversity > 0 ? diversify : sort_by_score)(
            self, view, user, ranking->length, expected);
        if (memcmp(expected, coevo_ranking_of(ranking, user), ranking->length * sizeof *expected) !=
            0)
            ck_abort_msg("%s: user %d at step %d", (char *)self->context, user, view->step);
    }
}

static observer run(coevo_task *task, const char *recommender, const char *platform,
                    void (*inspect)(observer *, const coevo_view *, const coevo_ranking *))
{
    observer self = {.inspect = inspect, .context = COEVO_NEW(task, char, 300)};
    snprintf(self.context, 300, "t_activate=2 recommender=%s %s", recommender, platform);
    observe(task, &self, self.context, 7);
    ck_assert_int_gt(self.rankings, 0);
    return self;
}

TASK_TEST(rankings_are_the_best_allowed_items_by_score)
{
    for (size_t i = 0; i < COEVO_COUNT(platforms); i++) {
        coevo_isa_use((int)(i + _i) % coevo_isa_count());
        run(task, recommenders[_i], platforms[i], check_ranking);
    }
}

/* Enough users for the ranker to use its sieve, in few enough groups for that to pay. */
TASK_TEST(a_large_platform_is_ranked_exactly_too)
{
    run(task, "similarity",
        "n_users=4000 group_size=500 group_weight=0.9 content_ratio=0.1 steps=4 measure_every=4",
        check_ranking);
}

TASK_TEST(the_reranker_follows_its_formula_over_any_recommender)
{
    run(task, recommenders[_i], "n_users=40 steps=8 rerank_diversity=0.63", check_ranking);
    run(task, recommenders[_i], "n_users=6 steps=8 rerank_diversity=1 rerank_pool=2",
        check_ranking);
}

TASK_TEST(the_reranker_varies_lists_and_leaves_no_feed_alone)
{
    observer plain = run(task, "similarity", "steps=10", NULL);
    observer varied = run(task, "similarity", "steps=10 rerank_diversity=0.8", NULL);
    ck_assert_double_gt(observed_mean(&varied, "recommendation_diversity"),
                        observed_mean(&plain, "recommendation_diversity") + 0.05);
    observe(task, &plain, "recommender=none rerank_diversity=0.8", 0);
    ck_assert_int_eq(plain.rankings, 0);
}

static void check_cosines(observer *self, const coevo_view *view, const coevo_ranking *ranking)
{
    (void)ranking;
    int32_t user = view->audience[view->step % view->audience_count];
    for (int32_t i = 0; i < view->active_count; i++) {
        double cosine = 0;
        for (int topic = 0; topic < view->topic_count; topic++)
            cosine += (double)view->preferences[user * view->stride + topic] *
                      view->topics[view->active[i] * view->stride + topic];
        ck_assert_double_eq_tol(self->recommender->score(self->state, view, user, view->active[i]),
                                cosine, 1e-6);
    }
}

TASK_TEST(similarity_scores_by_cosine)
{
    run(task, "similarity", "n_users=30 steps=12", check_cosines);
}

static void check_counts(observer *self, const coevo_view *view, const coevo_ranking *ranking)
{
    (void)ranking;
    int32_t *counts = COEVO_SCRATCH_ZEROED(self->task, int32_t, view->item_count);
    for (size_t i = 0; i < view->interaction_count; i++)
        counts[view->interactions[i].item] += view->step - view->interactions[i].step <= 3;
    for (int32_t i = 0; i < view->active_count; i++)
        ck_assert_float_eq(self->recommender->score(self->state, view, 0, view->active[i]),
                           counts[view->active[i]]);
}

TASK_TEST(popularity_counts_interactions_in_the_window)
{
    run(task, "popularity", "n_users=30 steps=12 train_history=3", check_counts);
}

/* Forty items that never change, and users who are barred from none. */
enum { ITEMS = 40, USERS = 100, STEPS = 1000 };

static coevo_view still_view(coevo_task *task)
{
    coevo_item *items = COEVO_NEW(task, coevo_item, ITEMS);
    int32_t *numbers = COEVO_NEW(task, int32_t, USERS);
    for (int32_t i = 0; i < USERS; i++)
        numbers[i] = i;
    for (int32_t i = 0; i < ITEMS; i++)
        items[i] = (coevo_item){.birth = i / 8, .name = i % 8};
    return (coevo_view){.user_count = USERS,
                        .item_count = ITEMS,
                        .items = items,
                        .active = numbers,
                        .active_count = ITEMS,
                        .audience = numbers,
                        .audience_count = USERS,
                        .barred = COEVO_NEW(task, coevo_ids, USERS)};
}

static const coevo_recommender *random_recommender(void)
{
    coevo_recommender_settings settings = {0};
    while (strcmp(coevo_recommender_name(settings.recommender), "random") != 0)
        settings.recommender++;
    return coevo_recommender_choose(&settings);
}

/* One user's draws are independent from step to step, so their counts follow chi-squared. */
TASK_TEST(random_puts_each_item_in_each_place_equally_often)
{
    coevo_view view = still_view(task);
    void *state = random_recommender()->create(task, NULL, &view);
    coevo_ranking ranking = {ITEMS, COEVO_NEW(task, int32_t, USERS * ITEMS)};
    int counts[ITEMS][ITEMS] = {0}, agreements = 0;
    view.audience_count = 2;
    for (view.step = 0; view.step < STEPS; view.step++) {
        random_recommender()->rank(state, &view, &ranking);
        for (int place = 0; place < ITEMS; place++)
            counts[place][ranking.items[place]]++;
        agreements += ranking.items[0] == ranking.items[ITEMS];
    }
    double statistic = 0, expected = (double)STEPS / ITEMS, mean = ITEMS * (ITEMS - 1);
    for (int place = 0; place < ITEMS; place++)
        for (int item = 0; item < ITEMS; item++)
            statistic += pow(counts[place][item] - expected, 2) / expected;
    ck_assert_double_eq_tol(statistic, mean, 4 * sqrt(2 * mean));
    ck_assert_double_lt(agreements, 2 * expected);
}

TASK_TEST(random_knows_an_item_by_birth_and_name)
{
    coevo_view view = still_view(task), shifted = view;
    shifted.items += 5, shifted.item_count = shifted.active_count = ITEMS - 5;
    const coevo_recommender *random = random_recommender();
    void *state = random->create(task, NULL, &view);
    for (int32_t item = 5; item < ITEMS; item++)
        ck_assert_float_eq(random->score(state, &view, 3, item),
                           random->score(state, &shifted, 3, item - 5));
}

static void count_new_items(observer *self, const coevo_view *view, const coevo_ranking *ranking)
{
    int found = 0;
    for (int32_t i = 0; i < view->audience_count; i++)
        for (int place = 0; place < ranking->length; place++)
            found += view->items[coevo_ranking_of(ranking, view->audience[i])[place]].birth ==
                     view->step;
    ck_assert(found > 0 || self->rankings == 0);
}

TASK_TEST(lightgcn_learns_and_recommends_new_items_at_once)
{
    const char *platform = "t_activate=20 steps=26";
    observer trained = run(task, "lightgcn", platform, count_new_items);
    observer idle = run(task, "lightgcn lightgcn_learning_rate=0", platform, NULL);
    ck_assert_double_gt(observed_mean(&trained, "validation_auc"),
                        observed_mean(&idle, "validation_auc") + 0.03);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, rankings_are_the_best_allowed_items_by_score, 0,
                        COEVO_COUNT(recommenders));
    tcase_add_loop_test(tests, the_reranker_follows_its_formula_over_any_recommender, 0,
                        COEVO_COUNT(recommenders));
    tcase_add_test(tests, the_reranker_varies_lists_and_leaves_no_feed_alone);
    tcase_add_test(tests, a_large_platform_is_ranked_exactly_too);
    tcase_add_test(tests, similarity_scores_by_cosine);
    tcase_add_test(tests, popularity_counts_interactions_in_the_window);
    tcase_add_test(tests, random_puts_each_item_in_each_place_equally_often);
    tcase_add_test(tests, random_knows_an_item_by_birth_and_name);
    tcase_add_test(tests, lightgcn_learns_and_recommends_new_items_at_once);
}
