/* Runs that start from an imported network. */
#include "harness.h"
#include "platform_runs.h"

#include "coevo/platform.h"

#include <math.h>
#include <string.h>

/* Two triangles joined by one tie, and a remote account that three users follow. */
typedef struct {
    int32_t remote[7], ties[10][2];
    double rates[7], preferences[7][2];
    coevo_array arrays[4];
    coevo_input input;
} example;

static example *make_example(coevo_task *task)
{
    example *file = COEVO_NEW(task, example, 1);
    *file = (example){
        .remote = {0, 0, 0, 1, 0, 0, 0},
        .ties = {{0, 1}, {1, 2}, {2, 0}, {4, 5}, {5, 6}, {6, 4}, {2, 4}, {0, 3}, {1, 3}, {2, 3}},
        .rates = {0, 0, 0, 1, 0, 0, 0},
        .preferences = {{1, 0}, {2, 0}, {3, 0}, {1, 0}, {0, 1}, {0, 5}, {0, 1}},
        .arrays = {{"remote", 7, 1, .integers = file->remote},
                   {"ties", 10, 2, .integers = file->ties[0]},
                   {"post_rate", 7, 1, .reals = file->rates},
                   {"preferences", 7, 2, .reals = file->preferences[0]}},
        .input = {"example.h5", file->arrays, 4},
    };
    return file;
}

static coevo_platform_settings starting_from(coevo_task *task, const example *file,
                                             const char *changes)
{
    coevo_platform_settings settings = platform_settings(task, changes);
    settings.network = &file->input;
    return settings;
}

TASK_TEST(step_0_measures_the_local_graph_and_the_given_preferences)
{
    coevo_platform_settings settings = starting_from(task, make_example(task), "steps=0");
    platform_result result = platform_run(task, &settings, 0);
    ck_assert_float_eq(VALUE_AT(result, METRIC_active_users, 0), 6);
    ck_assert_float_eq(VALUE_AT(result, METRIC_ties, 0), 7);
    ck_assert_float_eq_tol(VALUE_AT(result, METRIC_clustering, 0), (4 + 2 / 3.0) / 6, 1e-6);
    ck_assert_float_eq_tol(VALUE_AT(result, METRIC_bridge_share, 0), 1 / 7.0, 1e-6);
    ck_assert_float_eq_tol(VALUE_AT(result, METRIC_tie_similarity, 0), 6 / 7.0, 1e-6);
    ck_assert_int_eq(coevo_graph_edge_count(&result.follows), 10);
}

TASK_TEST(a_remote_account_posts_and_does_nothing_else)
{
    coevo_platform_settings settings = starting_from(
        task, make_example(task),
        "recommender=none content_ratio=0 explore_share=0 share_threshold=1 discovery_rate=1");
    platform_result result = platform_run(task, &settings, 0);
    for (int step = 1; step <= 50; step++) {
        ck_assert_float_eq(VALUE_AT(result, METRIC_posts, step), 0);
        ck_assert_float_eq(VALUE_AT(result, METRIC_views, step), 3);
    }

    settings = starting_from(task, make_example(task), "tau=0 discovery_rate=1 follow_back_rate=1");
    result = platform_run(task, &settings, 0);
    ck_assert(coevo_graph_has_edge(&result.follows, 6, 3));
    ck_assert_int_eq(coevo_graph_degree(&result.follows, 3), 0);
}

TASK_TEST(without_preferences_a_community_shares_its_taste)
{
    example *file = make_example(task);
    file->input.array_count = 2;
    coevo_platform_settings settings =
        starting_from(task, file, "steps=0 group_weight=1 n_topics=4096 group_concentration=0.001");
    platform_result result = platform_run(task, &settings, 0);
    ck_assert_float_eq_tol(VALUE_AT(result, METRIC_tie_similarity, 0), 6 / 7.0, 0.01);
}

static void assert_refused(coevo_task *task, const example *file, const char *changes,
                           const char *cause)
{
    coevo_platform_settings settings = starting_from(task, file, changes);
    coevo_error error;
    ck_assert_int_eq(coevo_platform_model.check(&settings, &error), COEVO_BAD_INPUT);
    ck_assert_msg(strstr(error.message, cause), "%s", error.message);
}

TASK_TEST(what_the_network_decides_cannot_be_set)
{
    assert_refused(task, make_example(task), "n_users=50", "n_users would have no effect");
    assert_refused(task, make_example(task), "n_topics=5", "n_topics would have no effect");
    assert_refused(task, make_example(task), "group_bias=0", "group_bias would have no effect");
}

#define ASSERT_DAMAGE_REFUSED(damage, cause)   \
    do {                                       \
        example *file = make_example(task);    \
        file->damage;                          \
        assert_refused(task, file, "", cause); \
    } while (0)

TASK_TEST(an_unfit_file_is_refused)
{
    ASSERT_DAMAGE_REFUSED(input.array_count = 1, "`ties` must");
    ASSERT_DAMAGE_REFUSED(arrays[2].rows = 6, "`post_rate` must");
    ASSERT_DAMAGE_REFUSED(ties[0][1] = 7, "not in the file");
    ASSERT_DAMAGE_REFUSED(ties[0][1] = 0, "follows themselves");
    ASSERT_DAMAGE_REFUSED(rates[0] = 1.5, "posting rate");
    ASSERT_DAMAGE_REFUSED(preferences[0][0] = 0, "all zero");
    ASSERT_DAMAGE_REFUSED(preferences[0][1] = NAN, "partly missing");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, step_0_measures_the_local_graph_and_the_given_preferences);
    tcase_add_test(tests, a_remote_account_posts_and_does_nothing_else);
    tcase_add_test(tests, without_preferences_a_community_shares_its_taste);
    tcase_add_test(tests, what_the_network_decides_cannot_be_set);
    tcase_add_test(tests, an_unfit_file_is_refused);
}
