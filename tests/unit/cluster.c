#include "cluster.h"

#include <math.h>

typedef struct {
    coevo_span batch;
    size_t finished;
    double worked, reports_at; /* infinite while it is idle */
} worker;

static void assign(worker *to, coevo_span batch, const double *actual, double start,
                   double patience, int *times_run)
{
    *to = (worker){.batch = batch};
    while (to->finished < batch.count && to->worked <= patience) {
        uint32_t run = batch.tickets[to->finished++].id;
        to->worked += actual[run];
        times_run[run]++;
    }
    to->reports_at = start + to->worked;
}

cluster_outcome cluster_simulate(coevo_task *task, const cluster *machine, const double *expected,
                                 const double *actual, size_t count)
{
    enum { LARGEST_BATCH = 512 };
    coevo_ticket *tickets = COEVO_NEW(task, coevo_ticket, count);
    for (uint32_t i = 0; i < count; i++)
        tickets[i] = (coevo_ticket){.id = i, .seconds = (float)expected[i]};
    coevo_policy policy = coevo_policy_start(task, tickets, count, machine->ranks, LARGEST_BATCH);
    worker *workers = COEVO_NEW(task, worker, machine->ranks);
    COEVO_ARRAY(size_t) idle = {0};
    for (size_t i = 0; i < machine->ranks; i++) {
        workers[i].reports_at = INFINITY;
        COEVO_PUSH(task, idle, i);
    }

    cluster_outcome outcome = {.times_run = COEVO_NEW(task, int, count)};
    for (;;) {
        coevo_span batch;
        while (idle.count > 0 &&
               (batch = coevo_policy_next(&policy, machine->time_limit - outcome.seconds)).count) {
            outcome.seconds += machine->per_batch + machine->per_run * (double)batch.count;
            outcome.batches++;
            assign(&workers[idle.at[--idle.count]], batch, actual,
                   outcome.seconds + machine->worker_delay, coevo_batch_patience(machine->ranks),
                   outcome.times_run);
        }
        if (idle.count == machine->ranks)
            return outcome;
        worker *first = workers;
        for (worker *other = workers + 1; other < workers + machine->ranks; other++)
            first = other->reports_at < first->reports_at ? other : first;
        outcome.seconds = fmax(outcome.seconds, first->reports_at);
        coevo_policy_report(&policy, first->batch, first->finished, first->worked);
        first->reports_at = INFINITY;
        COEVO_PUSH(task, idle, (size_t)(first - workers));
    }
}

double cluster_bound(const cluster *machine, const double *actual, size_t count)
{
    double total = 0, longest = 0;
    for (size_t i = 0; i < count; i++) {
        total += actual[i];
        longest = fmax(longest, actual[i]);
    }
    return fmax(total / (double)machine->ranks, longest);
}
