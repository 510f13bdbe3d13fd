/* Rank 0 during a sweep: it hands out batches, to itself too, and commits what comes back. */
#include "messages.h"

#include "coevo/arithmetic.h"
#include "coevo/clock.h"
#include "coevo/crashes.h"
#include "coevo/policy.h"
#include "coevo/stop.h"
#include "cost.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* How long rank 0 sleeps while workers may report, and while only its own thread is busy. */
static const double LISTEN_SECONDS = 0.001, ALONE_SECONDS = 0.05;

/* Commits take at most a tenth of the time, but come at least once a second. */
static const double COMMIT_SPACING = 10, LONGEST_COMMIT_GAP = 1;

typedef struct {
    coevo_task *task;
    const coevo_plan *plan;
    size_t size;
    coevo_policy policy;
    uint32_t *next_twin; /* [row] */
    coevo_batch *own;
    coevo_order order;     /* the one being sent */
    coevo_span *assigned;  /* [rank]; empty if the rank is idle */
    COEVO_ARRAY(int) idle; /* a stack */
    int stop_reason;       /* once the workers have been told */
    MPI_Request *stops;    /* [rank] */

    COEVO_ARRAY(char) arrived; /* outcomes that are not yet committed */
    double next_commit, total_seconds;
    coevo_progress progress;
    coevo_status status; /* of the first write that failed */
    coevo_error error;
} dispatcher;

static void start_policy(dispatcher *it)
{
    const coevo_ledger *ledger = &it->plan->ledger;
    it->next_twin = COEVO_NEW(it->task, uint32_t, ledger->row_count);
    bool *suspect = COEVO_NEW(it->task, bool, ledger->config_count);
    for (uint32_t i = 0; i < ledger->row_count; i++) {
        const coevo_row *row = &ledger->rows[i];
        it->next_twin[i] = row->first == i ? COEVO_NO_ROW : it->next_twin[row->first];
        if (row->first != i)
            it->next_twin[row->first] = i;
        suspect[row->config] |= coevo_crashes_include(row);
    }
    coevo_ticket *tickets = COEVO_NEW(it->task, coevo_ticket, ledger->row_count);
    for (uint32_t i = 0; i < ledger->row_count; i++) {
        uint32_t config = ledger->rows[i].config;
        if (coevo_plan_computes(it->plan, i)) {
            coevo_ticket ticket = {i, (float)it->plan->seconds[config], suspect[config]};
            tickets[it->progress.total++] = ticket;
            it->total_seconds += ticket.seconds;
        }
    }
    it->policy = coevo_policy_start(it->task, tickets, it->progress.total, it->size,
                                    coevo_cost_largest_batch(&ledger->shape));
}

static void write_order(const dispatcher *it, coevo_span span, coevo_order *order)
{
    const coevo_ledger *ledger = &it->plan->ledger;
    size_t width = it->plan->model->parameter_count;
    uint32_t config = COEVO_NO_ROW;
    order->jobs.count = order->values.count = 0;
    for (size_t i = 0; i < span.count; i++) {
        uint32_t first = span.tickets[i].id;
        if (ledger->rows[first].config != config) {
            config = ledger->rows[first].config;
            COEVO_RESERVE(it->task, order->values, order->values.count + width + 1);
            memcpy(order->values.at + order->values.count, ledger->configs[config].values,
                   width * sizeof(double));
            order->values.count += width;
        }
        for (uint32_t row = first; row != COEVO_NO_ROW; row = it->next_twin[row])
            COEVO_PUSH(it->task, order->jobs,
                       (coevo_job){.number = ledger->rows[row].number,
                                   .slot = ledger->slots ? ledger->slots[row] : (coevo_slot){0},
                                   .row = row,
                                   .seed = ledger->rows[row].seed,
                                   .values = (uint32_t)(order->values.count - width),
                                   .twin = row != first,
                                   .save_network = it->plan->wishes.save_network});
    }
}

static void hand_out(dispatcher *it)
{
    while (it->idle.count > 0) {
        coevo_span span = coevo_policy_next(&it->policy, coevo_stop_seconds_left());
        if (span.count == 0)
            return;
        int rank = it->idle.at[--it->idle.count];
        it->assigned[rank] = span;
        coevo_order *order = rank == 0 ? &it->own->order : &it->order;
        write_order(it, span, order);
        if (rank == 0) {
            coevo_batch_start(it->own);
            continue;
        }
        coevo_message_send(rank, COEVO_TAG_JOBS, order->jobs.at,
                           order->jobs.count * sizeof(coevo_job));
        coevo_message_send(rank, COEVO_TAG_VALUES, order->values.at,
                           order->values.count * sizeof(double));
    }
}

/* It must not block, since a worker may itself be blocked in sending a report. */
static void stop_workers(dispatcher *it)
{
    it->stop_reason = coevo_stop_reason();
    it->next_commit = 0;
    for (size_t rank = 1; rank < it->size; rank++)
        if (it->assigned[rank].count > 0)
            MPI_Isend(&it->stop_reason, sizeof it->stop_reason, MPI_BYTE, (int)rank, COEVO_TAG_STOP,
                      MPI_COMM_WORLD, &it->stops[rank]);
}

static void fail(dispatcher *it, const coevo_error *error)
{
    if (it->status == COEVO_OK)
        it->error = *error;
    it->status = COEVO_FAILED;
    coevo_stop_request(SIGTERM);
}

/* Room for a report's outcomes, which `accept` then takes in. */
static void *make_room(dispatcher *it, size_t bytes)
{
    COEVO_RESERVE(it->task, it->arrived, it->arrived.count + bytes + 1);
    return it->arrived.at + it->arrived.count;
}

static void accept(dispatcher *it, int rank, size_t bytes)
{
    size_t finished = 0, size = coevo_outcome_size(it->plan->model);
    double seconds = 0;
    for (size_t at = 0; at < bytes; at += size) {
        const coevo_outcome *outcome =
            (const coevo_outcome *)(it->arrived.at + it->arrived.count + at);
        if (it->plan->ledger.rows[outcome->row].first == outcome->row) {
            bool failed = outcome->status == COEVO_RUN_FAILED;
            /* How soon a run failed says nothing of how long the others take. */
            seconds += failed ? it->assigned[rank].tickets[finished].seconds
                              : outcome->cost[COEVO_SECONDS];
            it->progress.failed += failed;
            finished++;
        }
    }
    it->arrived.count += bytes;
    coevo_policy_report(&it->policy, it->assigned[rank], finished, seconds);
    it->assigned[rank].count = 0;
    COEVO_PUSH(it->task, it->idle, rank);
    it->progress.finished += finished;
    it->progress.share = it->total_seconds > 0 ? it->policy.expected / it->total_seconds : 0;
}

static bool receive_report(dispatcher *it)
{
    MPI_Status found;
    if (it->size == 1 || !coevo_message_waits(MPI_ANY_SOURCE, &found))
        return false;
    size_t bytes = 0;
    if (found.MPI_TAG == COEVO_TAG_OUTCOMES) {
        bytes = coevo_message_bytes(&found);
        coevo_message_take(&found, make_room(it, bytes));
    } else {
        coevo_error error;
        coevo_message_take(&found, error.message);
        fail(it, &error);
    }
    accept(it, found.MPI_SOURCE, bytes);
    return true;
}

/* The commit's first sync covers rank 0's own series. */
static void collect_own(dispatcher *it)
{
    size_t bytes = it->own->finished * coevo_outcome_size(it->plan->model);
    coevo_error error;
    if (coevo_batch_put(it->own, false, &error) != COEVO_OK) {
        fail(it, &error);
        bytes = 0;
    }
    memcpy(make_room(it, bytes), it->own->outcomes.at, bytes);
    accept(it, 0, bytes);
}

static void await_news(dispatcher *it)
{
    bool heard = receive_report(it);
    if (it->assigned[0].count > 0) {
        bool alone = it->idle.count == it->size - 1;
        if (coevo_batch_wait(it->own, heard ? 0 : alone ? ALONE_SECONDS : LISTEN_SECONDS))
            collect_own(it);
    } else if (!heard) {
        nanosleep(&(struct timespec){.tv_nsec = (long)(LISTEN_SECONDS * 1e9)}, NULL);
    }
}

static void commit_arrived(coevo_task *task, void *argument)
{
    dispatcher *it = argument;
    coevo_writer_commit(task, it->own->writer, it->arrived.at,
                        it->arrived.count / coevo_outcome_size(it->plan->model));
}

static void commit(dispatcher *it)
{
    double start = coevo_clock_seconds();
    coevo_error error;
    if (coevo_task_run(commit_arrived, it, NULL, &error) != COEVO_OK)
        fail(it, &error);
    it->arrived.count = 0;
    it->next_commit =
        start + fmin(COMMIT_SPACING * (coevo_clock_seconds() - start), LONGEST_COMMIT_GAP);
}

static coevo_batch *open_session(coevo_task *task, coevo_world *world, const coevo_model *model,
                                 const char *path)
{
    coevo_brief *brief = COEVO_NEW(task, coevo_brief, 1);
    struct stat facts;
    brief->file_size = stat(path, &facts) == 0 ? facts.st_size : -1;
    snprintf(brief->model, sizeof brief->model, "%s", model->name);
    snprintf(brief->path, sizeof brief->path, "%s", path);
    snprintf(brief->build, sizeof brief->build, "%s", coevo_build());
    coevo_brief_share(world, brief);
    return coevo_session_open(task, world, brief, model);
}

void coevo_world_dispatch(coevo_task *task, coevo_world *world, const coevo_plan *plan,
                          const char *path, const coevo_observer *observer)
{
    dispatcher it = {.task = task, .plan = plan, .size = (size_t)world->size};
    start_policy(&it);
    it.assigned = COEVO_NEW(task, coevo_span, it.size);
    it.stops = COEVO_NEW(task, MPI_Request, it.size);
    /* Rank 0 has other duties, so it is the last to be served and gets the shortest first batch. */
    for (int rank = 0; rank < world->size; rank++) {
        COEVO_PUSH(task, it.idle, rank);
        it.stops[rank] = MPI_REQUEST_NULL;
    }
    it.own = open_session(task, world, plan->model, path);

    for (;;) {
        if (!coevo_stop_reason())
            hand_out(&it);
        else if (!it.stop_reason)
            stop_workers(&it);
        bool over = it.idle.count == it.size;
        if (it.arrived.count > 0 && (over || coevo_clock_seconds() >= it.next_commit))
            commit(&it);
        observer->show(observer->context, &it.progress);
        if (over)
            break;
        await_news(&it);
    }
    for (int rank = 1; rank < world->size; rank++) {
        MPI_Wait(&it.stops[rank], MPI_STATUS_IGNORE);
        coevo_message_send(rank, COEVO_TAG_DISMISS, NULL, 0);
    }
    coevo_session_close(world, it.own);
    if (it.status != COEVO_OK)
        coevo_task_fail(
            task, it.status,
            "%s. The runs finished so far are safe: mend that, and run the same command again",
            it.error.message);
}
