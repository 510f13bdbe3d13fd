/* Which runs a worker gets next. The policy knows no clock and no MPI, so a simulation can drive
 * it.
 *
 * The longest runs go first, so that the sweep does not end waiting for one. Short runs go in
 * batches, in their original order, so that a batch is one message and one write. The first batches
 * differ in length, so that workers do not all report at once, and the last ones shrink. Expected
 * times are scaled by how long the runs so far really took. Setting up is O(n log n), and handing
 * out is O(1) a run. */
#ifndef COEVO_POLICY_H
#define COEVO_POLICY_H

#include "coevo/task.h"

#include <stdint.h>

/* How long a batch should take. It grows with the job, so that rank 0 hears of at most a thousand
 * a second. */
static inline double coevo_batch_seconds(size_t workers)
{
    return workers > 250 ? (double)workers / 1000 : 0.25;
}

/* A worker hands back what it has not started after this long, in case the estimates were wrong. */
static inline double coevo_batch_patience(size_t workers)
{
    return 0.75 + coevo_batch_seconds(workers);
}

typedef struct {
    uint32_t id;
    float seconds; /* expected */
    bool suspect;  /* a run like it has crashed, so it waits until all others have had their turn */
} coevo_ticket;

typedef struct {
    const coevo_ticket *tickets;
    size_t count;
} coevo_span;

typedef struct {
    coevo_task *task;
    COEVO_ARRAY(coevo_span) waiting; /* a stack, whose top goes out first */
    size_t workers, largest_batch;
    size_t unserved;           /* workers that have yet to get their first batch */
    size_t trusted_batch;      /* how many runs like the latest ones would fill a batch */
    double unassigned;         /* expected seconds of the runs that are waiting */
    double expected, measured; /* seconds of the runs that have finished */
} coevo_policy;

/* Sorts and borrows the tickets. */
coevo_policy coevo_policy_start(coevo_task *task, coevo_ticket *tickets, size_t count,
                                size_t workers, size_t largest_batch);

/* The next batch, which is empty if there is none. Runs that would not end within `seconds_left`
 * are passed over for good. */
coevo_span coevo_policy_next(coevo_policy *policy, double seconds_left);

/* The first `finished` runs of a batch took `seconds` in all, and the rest wait again. */
void coevo_policy_report(coevo_policy *policy, coevo_span batch, size_t finished, double seconds);

#endif
