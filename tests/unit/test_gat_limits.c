/* The GAT recommender on views made by hand, at the edges of what it may meet. */
#include "harness.h"
#include "platform_runs.h"

#include "recommend/examples.h"
#include "recommend/recommenders.h"

#include <math.h>
#include <string.h>

enum { USERS = 12, ITEMS = 30, STRIDE = 16 };

typedef struct {
    coevo_recommender_settings settings;
    coevo_graph follows;
    coevo_view view;
    float *topics;
} world;

/* User 0 has interacted with every active item, and each other user with a third of them. Before
 * each active item come `gaps` retired ones, which nobody touched. */
static world *world_with(coevo_task *task, const char *changes, int gaps)
{
    int32_t count = ITEMS * (gaps + 1), *active = COEVO_NEW(task, int32_t, ITEMS);
    coevo_item *items = COEVO_NEW(task, coevo_item, count);
    bool *is_active = COEVO_NEW(task, bool, count);
    float *vectors = COEVO_NEW(task, float, (USERS + count) * STRIDE);
    world *made = COEVO_NEW(task, world, 1);
    made->topics = vectors + USERS * STRIDE;
    for (int32_t i = 0; i < ITEMS; i++) {
        int32_t item = active[i] = i * (gaps + 1) + gaps;
        items[item] = (coevo_item){.author = i * USERS / ITEMS, .name = i};
        is_active[item] = true;
        made->topics[item * STRIDE + i % 5] = 1;
    }
    COEVO_ARRAY(coevo_interaction) interactions = {0};
    int32_t *audience = COEVO_NEW(task, int32_t, USERS);
    for (int32_t user = 0; user < USERS; user++) {
        audience[user] = user;
        vectors[user * STRIDE + user % 5] = 1;
        for (int32_t i = 0; i < ITEMS; i++)
            if (user == 0 || (user + i) % 3 == 0)
                COEVO_PUSH(task, interactions, (coevo_interaction){1, user, active[i]});
    }
    made->settings = platform_settings(task, changes).recommending;
    made->follows = coevo_graph_from_edges(task, USERS, USERS, &(coevo_edge){1, 2}, 1);
    made->view = (coevo_view){.step = 2,
                              .topic_count = 5,
                              .stride = STRIDE,
                              .user_count = USERS,
                              .preferences = vectors,
                              .follows = &made->follows,
                              .item_count = count,
                              .items = items,
                              .topics = made->topics,
                              .item_active = is_active,
                              .active = active,
                              .active_count = ITEMS,
                              .interactions = interactions.at,
                              .interaction_count = interactions.count,
                              .audience = audience,
                              .audience_count = USERS,
                              .barred = COEVO_NEW(task, coevo_ids, USERS)};
    return made;
}

typedef struct {
    coevo_training report;
    float scores[USERS][ITEMS];
} outcome;

static outcome train(coevo_task *task, const world *in)
{
    const coevo_recommender *gat = &coevo_gat_recommender;
    const coevo_view *view = &in->view;
    outcome result = {.report = {NAN, NAN, NAN, NAN}};
    void *state = gat->create(task, &in->settings, view);
    gat->train(state, view, &result.report);
    gat->rank(state, view, &(coevo_ranking){10, COEVO_NEW(task, int32_t, 10 * USERS)});
    for (int32_t user = 0; user < USERS; user++)
        for (int32_t i = 0; i < view->active_count; i++) {
            result.scores[user][i] = gat->score(state, view, user, view->active[i]);
            ck_assert(fabsf(result.scores[user][i]) < 1.0001);
        }
    return result;
}

TASK_TEST(results_do_not_depend_on_items_numbers)
{
    const char *changes = "gat_neighbours=4 gat_epochs=5 gat_batch_size=20";
    outcome dense = train(task, world_with(task, changes, 0));
    outcome sparse = train(task, world_with(task, changes, 2));
    ck_assert_mem_eq(dense.scores, sparse.scores, sizeof dense.scores);
    ck_assert_double_eq(dense.report.validation_auc, sparse.report.validation_auc);
}

TASK_TEST(a_user_who_touched_everything_has_no_negatives)
{
    world *in = world_with(task, "gat_validation=0", 0);
    coevo_examples examples = coevo_examples_collect(task, &in->settings, &in->view);
    coevo_random random = coevo_random_at(0, 0, 0, 0, 0);
    coevo_batch batch = coevo_examples_draw(task, &examples, 1000, &random);
    ck_assert_uint_eq(batch.positives, in->view.interaction_count);
    ck_assert_uint_eq(batch.count, 2 * batch.positives - ITEMS);
    for (size_t i = batch.positives; i < batch.count; i++)
        ck_assert_int_eq(batch.pairs[i].from, batch.pairs[i - batch.positives].from);

    in->settings.gat_validation = 0.5;
    in->view.interaction_count = ITEMS; /* user 0's alone */
    outcome result = train(task, in);
    ck_assert_double_gt(result.report.epochs, 0);
    ck_assert_double_nan(result.report.validation_auc);
}

TASK_TEST(without_interactions_or_items_no_epoch_runs)
{
    world *in = world_with(task, "", 0);
    in->view.interaction_count = 0;
    coevo_training report = train(task, in).report;
    ck_assert(report.epochs == 0 && isnan(report.validation_auc));
    ck_assert(report.nodes == USERS + ITEMS && report.edges == USERS + 3 * ITEMS + 1);

    in->view.item_count = in->view.active_count = 0;
    report = train(task, in).report;
    ck_assert(report.epochs == 0 && report.nodes == USERS && report.edges == USERS + 1);
}

static void train_world(coevo_task *task, void *in)
{
    train(task, in);
}

TASK_TEST(numbers_that_are_not_finite_fail_the_task)
{
    world *in = world_with(task, "", 0);
    in->topics[0] = _i % 2 ? NAN : 1e30F;
    in->view.interaction_count *= _i / 2; /* with none, only the embeddings can show it */
    coevo_error error;
    ck_assert_int_eq(coevo_task_run(train_world, in, NULL, &error), COEVO_FAILED);
    ck_assert_ptr_nonnull(strstr(error.message, "diverged at step 2"));
}

static bool after_many_polls(void *polls)
{
    return ++*(int *)polls > 1000;
}

TASK_TEST(an_endless_cycle_can_be_stopped)
{
    world *in = world_with(task, "gat_epochs=100000 gat_patience=100000 gat_batches=10000", 0);
    coevo_error error;
    coevo_stop stop = {after_many_polls, &(int){0}};
    ck_assert_int_eq(coevo_task_run(train_world, in, &stop, &error), COEVO_STOPPED);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, results_do_not_depend_on_items_numbers);
    tcase_add_test(tests, a_user_who_touched_everything_has_no_negatives);
    tcase_add_test(tests, without_interactions_or_items_no_epoch_runs);
    tcase_add_loop_test(tests, numbers_that_are_not_finite_fail_the_task, 0, 4);
    tcase_add_test(tests, an_endless_cycle_can_be_stopped);
}
