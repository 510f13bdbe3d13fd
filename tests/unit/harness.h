/* Each tests/unit/test_*.c is a program of its own: it defines add_tests, and harness.c
 * runs them. */
#ifndef HARNESS_H
#define HARNESS_H

#include "coevo/task.h"

#include <check.h>

void add_tests(TCase *tests);

/* Runs a body in a task, and fails the test if the task fails. */
void in_task(void (*body)(coevo_task *task, void *argument), void *argument);

/* A test whose body follows the macro, and has `task` and Check's loop index `_i` in scope. */
#define TASK_TEST(name)                                     \
    static void name##_body(coevo_task *task, int _i);      \
    static void name##_entry(coevo_task *task, void *index) \
    {                                                       \
        name##_body(task, *(int *)index);                   \
    }                                                       \
    START_TEST(name)                                        \
    {                                                       \
        in_task(name##_entry, &_i);                         \
    }                                                       \
    END_TEST                                                \
    static void name##_body(coevo_task *task, __attribute__((unused)) int _i)

#endif
