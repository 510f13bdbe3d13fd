/* A task is a computation that owns all its memory, and so can be abandoned at any point.
 *
 * Running out of memory, a failure and a request to stop all leave the task at once, through
 * longjmp, and free whatever it allocated. Code inside a task therefore checks no allocation and
 * frees nothing, and hands any other resource to coevo_task_defer. Tasks share no state.
 *
 * Memory comes in three lifetimes:
 *   COEVO_NEW      zeroed, until the task ends;
 *   COEVO_ARRAY    growable, until the task ends;
 *   COEVO_SCRATCH  not zeroed, until an earlier mark is released. It is a stack whose storage is
 *                  reused, so a loop that marks and releases soon stops asking the system for any.
 * All of it is aligned for the widest vector. */
#ifndef COEVO_TASK_H
#define COEVO_TASK_H

#include "coevo/error.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct coevo_task coevo_task;

/* Asked at every coevo_task_poll, from the task's thread, so it must be cheap. */
typedef struct {
    bool (*requested)(void *context);
    void *context;
} coevo_stop;

/* Calls `body`, then frees the task's memory. `stop` may be NULL. */
coevo_status coevo_task_run(void (*body)(coevo_task *task, void *argument), void *argument,
                            const coevo_stop *stop, coevo_error *error);

/* Ends the task with a status other than COEVO_OK. */
_Noreturn void coevo_task_fail(coevo_task *task, coevo_status status, const char *format, ...)
    COEVO_PRINTF(3, 4);

/* Ends the task with COEVO_STOPPED if that was asked for. Long loops call it at least every few
 * tenths of a second. */
void coevo_task_poll(coevo_task *task);

/* Returns `size` zeroed bytes in which to keep a resource, such as an open file. When the task
 * ends, however it ends, `release` is called on them, latest first. It must not fail the task. */
void *coevo_task_defer(coevo_task *task, size_t size, void (*release)(void *resource));

#define COEVO_NEW(task, type, count) ((type *)coevo_task_allocate(task, count, sizeof(type)))
void *coevo_task_allocate(coevo_task *task, size_t count, size_t size);

#define COEVO_SCRATCH(task, type, count) ((type *)coevo_scratch_take(task, count, sizeof(type)))
#define COEVO_SCRATCH_ZEROED(task, type, count) \
    ((type *)coevo_scratch_take_zeroed(task, count, sizeof(type)))
void *coevo_scratch_take(coevo_task *task, size_t count, size_t size);
void *coevo_scratch_take_zeroed(coevo_task *task, size_t count, size_t size);

typedef struct {
    struct coevo_chunk *chunk;
    size_t used;
} coevo_mark;

coevo_mark coevo_scratch_mark(const coevo_task *task);
void coevo_scratch_release(coevo_task *task, coevo_mark mark);

/* A zeroed array is empty. Growing may move its elements, and leaves the new ones unset. */
#define COEVO_ARRAY(type)       \
    struct {                    \
        __typeof__(type) *at;   \
        size_t count, capacity; \
    }

#define COEVO_RESERVE(task, array, wanted)                                                         \
    ((size_t)(wanted) <= (array).capacity                                                          \
         ? (void)0                                                                                 \
         : (void)((array).at = coevo_task_grow(task, (array).at, (array).count, &(array).capacity, \
                                               wanted, sizeof *(array).at)))

#define COEVO_PUSH(task, array, ...)                \
    (COEVO_RESERVE(task, array, (array).count + 1), \
     (void)((array).at[(array).count] = __VA_ARGS__), (void)(array).count++)

void *coevo_task_grow(coevo_task *task, void *elements, size_t count, size_t *capacity,
                      size_t wanted, size_t size) __attribute__((returns_nonnull));

#endif
