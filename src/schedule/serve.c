/* A worker: it computes what it is told to, writes the series, and reports. */
#include "messages.h"

#include "coevo/clock.h"
#include "coevo/stop.h"

#include <string.h>

static const double LISTEN_SECONDS = 0.05;

typedef struct {
    coevo_world *world;
    const coevo_model *const *models;
} service;

static MPI_Status await_message(void)
{
    MPI_Status found;
    for (double since = coevo_clock_seconds(); !coevo_message_waits(0, &found);)
        coevo_doze(since);
    return found;
}

/* False when the worker is dismissed instead. */
static bool receive_order(coevo_task *task, coevo_order *order)
{
    MPI_Status found = await_message();
    if (found.MPI_TAG == COEVO_TAG_DISMISS) {
        coevo_message_take(&found, NULL);
        return false;
    }
    order->jobs.count = order->values.count = 0;
    COEVO_RESERVE(task, order->jobs, coevo_message_bytes(&found) / sizeof(coevo_job));
    order->jobs.count = coevo_message_bytes(&found) / sizeof(coevo_job);
    coevo_message_take(&found, order->jobs.at);

    MPI_Probe(0, COEVO_TAG_VALUES, MPI_COMM_WORLD, &found);
    COEVO_RESERVE(task, order->values, coevo_message_bytes(&found) / sizeof(double) + 1);
    coevo_message_take(&found, order->values.at);
    return true;
}

static void report(coevo_batch *batch)
{
    int reason = coevo_stop_reason();
    if (reason)
        coevo_message_send(0, COEVO_TAG_STOP, &reason, sizeof reason);
    coevo_error error;
    if (coevo_batch_put(batch, true, &error) == COEVO_OK)
        coevo_message_send(0, COEVO_TAG_OUTCOMES, batch->outcomes.at,
                           batch->finished * coevo_outcome_size(batch->model));
    else
        coevo_message_send(0, COEVO_TAG_ERROR, error.message, strlen(error.message) + 1);
}

static void serve(coevo_task *task, void *argument)
{
    const service *it = argument;
    coevo_brief brief;
    coevo_brief_share(it->world, &brief);
    if (!brief.model[0])
        return;
    const coevo_model *const *model = it->models;
    while (*model && strncmp((*model)->name, brief.model, sizeof brief.model - 1) != 0)
        model++;
    coevo_batch *batch = coevo_session_open(task, it->world, &brief, *model);
    if (!batch)
        return;
    while (receive_order(task, &batch->order)) {
        coevo_batch_start(batch);
        while (!coevo_batch_wait(batch, LISTEN_SECONDS))
            coevo_message_waits(0, &(MPI_Status){0});
        report(batch);
    }
    coevo_session_close(it->world, batch);
}

coevo_status coevo_world_serve(coevo_world *world, const coevo_model *const *models,
                               coevo_error *error)
{
    return coevo_task_run(serve, &(service){world, models}, NULL, error);
}
