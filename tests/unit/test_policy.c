#include "cluster.h"
#include "harness.h"

#include "coevo/random.h"

#include <math.h>

static const cluster SMALL = {64, 50e-6, 1e-6, 2e-3, INFINITY};

/* Spread evenly on a log scale. */
static double *draw_times(coevo_task *task, size_t count, double least, double greatest)
{
    coevo_random random = coevo_random_at(1, 0, 0, 0, 0);
    double *times = COEVO_NEW(task, double, count);
    for (size_t i = 0; i < count; i++)
        times[i] = least * pow(greatest / least, coevo_random_uniform(&random));
    return times;
}

/* Estimates that are right, a hundred times too low or too high, or say nothing at all. */
static const double CANDOURS[] = {1, 0.01, 100, 0};

TASK_TEST(every_run_is_run_once_and_no_rank_idles_for_long)
{
    enum { COUNT = 20000 };
    const double *actual = draw_times(task, COUNT, 1e-3, 3);
    double *expected = COEVO_NEW(task, double, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        expected[i] = CANDOURS[_i] * actual[i];
    cluster_outcome outcome = cluster_simulate(task, &SMALL, expected, actual, COUNT);
    size_t once = 0;
    for (size_t i = 0; i < COUNT; i++)
        once += outcome.times_run[i] == 1;
    ck_assert_uint_eq(once, COUNT);
    ck_assert_double_lt(outcome.seconds, 1.05 * cluster_bound(&SMALL, actual, COUNT));
}

TASK_TEST(thousands_of_workers_do_not_queue_for_rank_0)
{
    enum { COUNT = 400000 };
    const cluster large = {2048, 130e-6, 2e-6, 5e-3, INFINITY};
    const double *times = draw_times(task, COUNT, 0.03, 0.3);
    ck_assert_double_lt(cluster_simulate(task, &large, times, times, COUNT).seconds,
                        1.05 * cluster_bound(&large, times, COUNT));
}

TASK_TEST(a_long_run_at_the_end_of_the_list_starts_first)
{
    enum { COUNT = 5000 };
    double *times = draw_times(task, COUNT, 1, 1.1);
    times[COUNT - 1] = 100;
    ck_assert_double_lt(cluster_simulate(task, &SMALL, times, times, COUNT).seconds, 100.1);
}

TASK_TEST(short_runs_go_in_batches_of_consecutive_rows)
{
    enum { COUNT = 10000 };
    const double *times = draw_times(task, COUNT, 1e-4, 1e-3);
    coevo_ticket *tickets = COEVO_NEW(task, coevo_ticket, COUNT);
    for (uint32_t i = 0; i < COUNT; i++)
        tickets[i] = (coevo_ticket){.id = i, .seconds = (float)times[i]};
    coevo_policy policy = coevo_policy_start(task, tickets, COUNT, 2, 300);
    size_t next = 0, batches = 0, in_order = 0;
    for (coevo_span batch; (batch = coevo_policy_next(&policy, INFINITY)).count; batches++) {
        ck_assert_uint_le(batch.count, 300);
        double seconds = 0;
        for (size_t i = 0; i < batch.count; i++, next++) {
            in_order += batch.tickets[i].id == next;
            seconds += times[next];
        }
        coevo_policy_report(&policy, batch, batch.count, seconds);
    }
    ck_assert_uint_eq(in_order, COUNT);
    ck_assert_uint_lt(batches, 60);
}

TASK_TEST(only_what_can_end_in_time_is_started)
{
    const double times[] = {50, 8, 6, 3, 1};
    cluster one = {.ranks = 1, .time_limit = 12.5};
    cluster_outcome outcome = cluster_simulate(task, &one, times, times, COEVO_COUNT(times));
    for (size_t i = 0; i < COEVO_COUNT(times); i++)
        ck_assert_int_eq(outcome.times_run[i], times[i] != 50 && times[i] != 6);
}

TASK_TEST(the_deadline_is_judged_by_how_long_runs_really_take)
{
    const double expected[] = {1, 1, 1, 1}, actual[] = {4, 4, 4, 4};
    cluster one = {.ranks = 1, .time_limit = 11};
    ck_assert_double_eq(cluster_simulate(task, &one, expected, actual, 4).seconds, 8);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_run_is_run_once_and_no_rank_idles_for_long, 0,
                        COEVO_COUNT(CANDOURS));
    tcase_add_test(tests, thousands_of_workers_do_not_queue_for_rank_0);
    tcase_add_test(tests, a_long_run_at_the_end_of_the_list_starts_first);
    tcase_add_test(tests, short_runs_go_in_batches_of_consecutive_rows);
    tcase_add_test(tests, only_what_can_end_in_time_is_started);
    tcase_add_test(tests, the_deadline_is_judged_by_how_long_runs_really_take);
}
