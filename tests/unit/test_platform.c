/* Properties of whole runs. tests/e2e/test_platform_rules.py checks the rules themselves. */
#include "harness.h"
#include "platform_runs.h"

#include "coevo/platform.h"
#include "coevo/random.h"

#include <math.h>
#include <string.h>

static platform_result run(coevo_task *task, const char *changes, uint32_t seed)
{
    coevo_platform_settings settings = platform_settings(task, changes);
    return platform_run(task, &settings, seed);
}

static bool same_bits(float a, float b)
{
    return a == b || (isnan(a) && isnan(b));
}

/* The first step at which any metric differs, or -1. */
static int first_difference(platform_result a, platform_result b)
{
    for (size_t step = 0; step < a.step_count && step < b.step_count; step++)
        for (size_t metric = 0; metric < METRIC_COUNT; metric++)
            if (!same_bits(VALUE_AT(a, metric, step), VALUE_AT(b, metric, step)))
                return (int)step;
    return -1;
}

static const struct {
    const char *a, *b;
    int parting;
} matched[] = {
    {"", "", -1},
    {"steps=30", "steps=12", -1},
    {"t_activate=10", "t_activate=40", 10},
    {"recommender=gat", "recommender=none", 25},
    {"recommender=similarity", "recommender=random", 25},
    {"t_activate=51", "recommender=none", -1},
    {"t_deactivate=33", "", 33},
    {"adaptive_boost=5", "", -1},
    {"adaptive_threshold=0", "", 1},
};

TASK_TEST(matched_runs_agree_until_their_settings_part)
{
    ck_assert_int_eq(first_difference(run(task, matched[_i].a, 3), run(task, matched[_i].b, 3)),
                     matched[_i].parting);
}

TASK_TEST(seeds_differ_from_the_start)
{
    ck_assert_int_eq(first_difference(run(task, "steps=0", 0), run(task, "steps=0", 1)), 0);
}

TASK_TEST(posting_is_the_same_under_any_recommender)
{
    platform_result with = run(task, "churn_threshold=0 recommender=similarity t_activate=1", 0);
    platform_result without = run(task, "churn_threshold=0 recommender=none", 0);
    ck_assert(VALUE_AT(with, METRIC_ties, 50) != VALUE_AT(without, METRIC_ties, 50));
    for (int step = 0; step <= 50; step++)
        ck_assert_float_eq(VALUE_AT(with, METRIC_posts, step),
                           VALUE_AT(without, METRIC_posts, step));
}

TASK_TEST(thinning_blanks_communities_and_paths_and_changes_nothing_else)
{
    platform_result full = run(task, "recommender=none adaptive_threshold=0.25", 0);
    platform_result thin = run(task, "recommender=none adaptive_threshold=0.25 measure_every=7", 0);
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        bool costly = metric == METRIC_modularity || metric == METRIC_communities ||
                      metric == METRIC_path_length || metric == METRIC_diameter;
        for (int step = 0; step <= 50; step++) {
            bool skipped = costly && step % 7 != 0 && step != 50;
            ck_assert(same_bits(VALUE_AT(thin, metric, step),
                                skipped ? NAN : VALUE_AT(full, metric, step)));
        }
    }
}

TASK_TEST(training_follows_its_schedule)
{
    platform_result every = run(task, "n_users=40 t_activate=8 retrain_every=4 t_deactivate=20", 0);
    platform_result once = run(task, "n_users=40 t_activate=8 retrain_every=0", 0);
    for (int step = 0; step <= 50; step++) {
        ck_assert_int_eq(VALUE_AT(every, METRIC_train_epochs, step) > 0,
                         step == 8 || step == 12 || step == 16);
        ck_assert_int_eq(VALUE_AT(every, METRIC_precision_at_10, step) >= 0,
                         step >= 8 && step < 20);
        ck_assert_int_eq(VALUE_AT(once, METRIC_train_epochs, step) > 0, step == 8);
    }
}

TASK_TEST(the_gat_beats_chance_on_views_that_it_did_not_choose)
{
    platform_result gat = run(task, "recommender=gat", 0),
                    random = run(task, "recommender=random", 0);
    double gat_auc = 0, random_auc = 0;
    for (int step = 25; step <= 50; step++) {
        gat_auc += VALUE_AT(gat, METRIC_recommender_auc, step) / 26;
        random_auc += VALUE_AT(random, METRIC_recommender_auc, step) / 26;
    }
    ck_assert_double_eq_tol(random_auc, 0.5, 0.06);
    ck_assert_double_gt(gat_auc, random_auc + 0.1);
}

static void assert_sound(platform_result result)
{
    for (size_t metric = 0; metric < METRIC_COUNT; metric++)
        for (size_t step = 0; step < result.step_count; step++)
            ck_assert_msg(!isinf(VALUE_AT(result, metric, step)), "%s is infinite at step %zu",
                          coevo_platform_model.metrics[metric].name, step);
    ck_assert_float_eq(VALUE_AT(result, METRIC_ties, result.step_count - 1),
                       (float)coevo_graph_edge_count(&result.follows));
}

static const struct {
    const char *changes;
    platform_metric metric;
    float last;
} extremes[] = {
    {"n_users=2 group_weight=1 tau=0", METRIC_retention, 1},
    {"initial_follows=0 discovery_rate=0", METRIC_path_length, NAN},
    {"churn_threshold=1 beta_plus=0", METRIC_retention, 0},
    {"content_ratio=0 casual_post_rate=0 enthusiast_post_rate=0", METRIC_engagement_rate, NAN},
    {"casual_post_rate=0 enthusiast_post_rate=0", METRIC_posts, 0},
    {"feed_size=0", METRIC_views, 0},
    {"feed_size=1000 recommended_share=1 r_explore=1000", METRIC_precision_at_10, -1},
    {"enthusiast_ratio=0", METRIC_enthusiast_retention, NAN},
    {"rollout_share=0", METRIC_recommender_auc, NAN},
    {"initial_follows=10000 group_bias=0 prominence_spread=0 unfollow_rate=0", METRIC_density, 1},
    {"n_topics=2 topic_noise=100 group_concentration=0.001", METRIC_exposure_similarity, -1},
};

/* A `last` of -1 asks only that the metric is defined at activation. */
TASK_TEST(extreme_platforms_work_with_every_recommender)
{
    coevo_platform_settings settings = platform_settings(task, extremes[_i].changes);
    settings.n_users = settings.n_users < 20 ? settings.n_users : 20;
    settings.steps = 9, settings.t_activate = 1, settings.recommending.gat_epochs = 2;
    for (int *which = &settings.recommending.recommender; coevo_recommender_name(*which);
         ++*which) {
        platform_result result = platform_run(task, &settings, 0);
        assert_sound(result);
        if (extremes[_i].last != -1)
            ck_assert(same_bits(VALUE_AT(result, extremes[_i].metric, 9), extremes[_i].last));
        else if (strcmp(coevo_recommender_name(*which), "none") != 0)
            ck_assert(!isnan(VALUE_AT(result, extremes[_i].metric, 1)));
    }
}

/* A bound, the default or something between. Whole numbers are sizes, and are kept small. */
static double any_value(const coevo_parameter *parameter, coevo_random *random)
{
    double least = parameter->least, greatest = parameter->greatest;
    while (parameter->choice && parameter->choice((int)greatest + 1))
        greatest++;
    if (parameter->type == COEVO_INTEGER || strcmp(parameter->name, "content_ratio") == 0)
        greatest = fmin(greatest, 12);
    double between = least + (greatest - least) * coevo_random_uniform(random);
    double usual = fmin(parameter->preset, greatest);
    double value =
        (double[]){least, greatest, between, between, usual}[coevo_random_below(random, 5)];
    return parameter->type == COEVO_REAL ? value : round(value);
}

TASK_TEST(any_valid_settings_give_finite_or_undefined_metrics)
{
    const coevo_model *model = &coevo_platform_model;
    double *values = COEVO_NEW(task, double, model->parameter_count);
    coevo_random random = coevo_random_at(_i, 0, 0, 0, 0);
    for (int done = 0; done < 100;) {
        for (size_t i = 0; i < model->parameter_count; i++)
            values[i] = any_value(&model->parameters[i], &random);
        coevo_platform_settings settings;
        coevo_model_fill(model, values, NULL, &settings);
        if (model->check(&settings, &(coevo_error){0}) == COEVO_OK)
            assert_sound(platform_run(task, &settings, done++));
    }
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, matched_runs_agree_until_their_settings_part, 0,
                        COEVO_COUNT(matched));
    tcase_add_test(tests, seeds_differ_from_the_start);
    tcase_add_test(tests, posting_is_the_same_under_any_recommender);
    tcase_add_test(tests, thinning_blanks_communities_and_paths_and_changes_nothing_else);
    tcase_add_test(tests, training_follows_its_schedule);
    tcase_add_test(tests, the_gat_beats_chance_on_views_that_it_did_not_choose);
    tcase_add_loop_test(tests, extreme_platforms_work_with_every_recommender, 0,
                        COEVO_COUNT(extremes));
    tcase_add_loop_test(tests, any_valid_settings_give_finite_or_undefined_metrics, 0, 20);
}
