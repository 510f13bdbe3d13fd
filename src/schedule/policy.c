#include "coevo/policy.h"

#include <math.h>
#include <stdlib.h>

/* Runs shorter than SHORT keep their order, since scattering their rows would cost more in writes
 * than sorting them gains. It is also the weight of the estimates against the
 * first measurements. */
static const double SHORT = 0.01;

/* Towards the end, a batch takes the first of these shares of the work that is left for each
 * worker. It keeps the second share of a full batch, or a large job's workers would queue for rank
 * 0. */
static const double LATE_SHARE = 2.0 / 3, LEAST_SHARE = 0.15;

static int compare_tickets(const void *left, const void *right)
{
    const coevo_ticket *a = left, *b = right;
    if (a->suspect != b->suspect)
        return a->suspect ? 1 : -1;
    if (a->seconds != b->seconds && (a->seconds >= SHORT || b->seconds >= SHORT))
        return a->seconds > b->seconds ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

static double expected_seconds(const coevo_ticket *tickets, size_t count)
{
    double seconds = 0;
    for (size_t i = 0; i < count; i++)
        seconds += tickets[i].seconds;
    return seconds;
}

static void enqueue(coevo_policy *policy, const coevo_ticket *tickets, size_t count)
{
    if (count > 0)
        COEVO_PUSH(policy->task, policy->waiting, (coevo_span){tickets, count});
    policy->unassigned += expected_seconds(tickets, count);
}

static coevo_span dequeue(coevo_policy *policy, size_t count)
{
    coevo_span *top = &policy->waiting.at[policy->waiting.count - 1];
    coevo_span taken = {top->tickets, count};
    top->tickets += count;
    top->count -= count;
    policy->waiting.count -= top->count == 0;
    policy->unassigned -= expected_seconds(taken.tickets, count);
    return taken;
}

coevo_policy coevo_policy_start(coevo_task *task, coevo_ticket *tickets, size_t count,
                                size_t workers, size_t largest_batch)
{
    /* However wrong the estimates are, the first batches leave half the runs for later ones. */
    size_t trusted = count / (2 * workers);
    coevo_policy policy = {.task = task,
                           .workers = workers,
                           .unserved = workers,
                           .largest_batch = largest_batch,
                           .trusted_batch = trusted < largest_batch ? trusted : largest_batch};
    qsort(tickets, count, sizeof *tickets, compare_tickets);
    enqueue(&policy, tickets, count);
    return policy;
}

coevo_span coevo_policy_next(coevo_policy *policy, double seconds_left)
{
    double scale = (SHORT + policy->measured) / (SHORT + policy->expected);
    while (policy->waiting.count > 0 &&
           scale * policy->waiting.at[policy->waiting.count - 1].tickets->seconds > seconds_left)
        dequeue(policy, 1);
    if (policy->waiting.count == 0)
        return (coevo_span){0};

    double share = LATE_SHARE * scale * policy->unassigned / (double)policy->workers;
    double full = coevo_batch_seconds(policy->workers);
    double budget = fmin(fmin(full, seconds_left), fmax(share, LEAST_SHARE * full)) / scale;
    if (policy->unserved > 0)
        budget *= (double)policy->unserved-- / (double)policy->workers;
    const coevo_span *top = &policy->waiting.at[policy->waiting.count - 1];
    size_t count = 1;
    budget -= top->tickets[0].seconds;
    while (count < top->count && count < policy->trusted_batch &&
           (budget -= top->tickets[count].seconds) >= 0)
        count++;
    return dequeue(policy, count);
}

void coevo_policy_report(coevo_policy *policy, coevo_span batch, size_t finished, double seconds)
{
    policy->expected += expected_seconds(batch.tickets, finished);
    policy->measured += seconds;
    if (finished > 0) {
        double fitting = coevo_batch_seconds(policy->workers) * (double)finished / seconds;
        policy->trusted_batch = (size_t)fmax(1, fmin(fitting, (double)policy->largest_batch));
    }
    enqueue(policy, batch.tickets + finished, batch.count - finished);
}
