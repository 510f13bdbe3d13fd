#include "harness.h"

#include <stdint.h>
#include <string.h>

TASK_TEST(new_memory_is_zeroed_and_aligned)
{
    for (size_t count = 1; count < 100000; count *= 7) {
        char *bytes = COEVO_NEW(task, char, count);
        ck_assert_uint_eq((uintptr_t)bytes % 64, 0);
        ck_assert(bytes[0] == 0 && memcmp(bytes, bytes + 1, count - 1) == 0);
    }
}

TASK_TEST(arrays_keep_their_elements_as_they_grow)
{
    COEVO_ARRAY(int) squares = {0};
    for (int i = 0; i < 1000; i++)
        COEVO_PUSH(task, squares, i * i);
    ck_assert_uint_eq(squares.count, 1000);
    for (int i = 0; i < 1000; i++)
        ck_assert_int_eq(squares.at[i], i * i);
}

TASK_TEST(scratch_is_reused_and_spares_what_lies_below_the_mark)
{
    int *kept = COEVO_SCRATCH(task, int, 1);
    *kept = 42;
    char *last[3] = {0};
    for (int round = 0; round < 3; round++) {
        coevo_mark mark = coevo_scratch_mark(task);
        for (size_t count = 1; count < 10000000; count *= 9)
            last[round] = COEVO_SCRATCH_ZEROED(task, char, count);
        coevo_scratch_release(task, mark);
    }
    ck_assert_ptr_eq(last[1], last[2]);
    ck_assert_int_eq(*kept, 42);
}

static void ask_for_too_much(coevo_task *task, void *reached)
{
    COEVO_NEW(task, int, 100);
    COEVO_NEW(task, double, SIZE_MAX / 2);
    *(bool *)reached = true;
}

START_TEST(running_out_of_memory_ends_the_task)
{
    coevo_error error;
    bool reached = false;
    ck_assert_int_eq(coevo_task_run(ask_for_too_much, &reached, NULL, &error), COEVO_FAILED);
    ck_assert(!reached);
    ck_assert_ptr_nonnull(strstr(error.message, "out of memory"));
}
END_TEST

static bool on_the_third_poll(void *polls)
{
    return ++*(int *)polls == 3;
}

static void poll_ten_times(coevo_task *task, __attribute__((unused)) void *unused)
{
    for (int i = 0; i < 10; i++)
        coevo_task_poll(task);
}

START_TEST(a_stop_request_ends_the_task)
{
    coevo_error error;
    int polls = 0;
    coevo_stop stop = {on_the_third_poll, &polls};
    ck_assert_int_eq(coevo_task_run(poll_ten_times, NULL, &stop, &error), COEVO_STOPPED);
    ck_assert_int_eq(polls, 3);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, new_memory_is_zeroed_and_aligned);
    tcase_add_test(tests, arrays_keep_their_elements_as_they_grow);
    tcase_add_test(tests, scratch_is_reused_and_spares_what_lies_below_the_mark);
    tcase_add_test(tests, running_out_of_memory_ends_the_task);
    tcase_add_test(tests, a_stop_request_ends_the_task);
}
