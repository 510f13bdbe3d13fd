#include "batch.h"

#include "coevo/arithmetic.h"
#include "coevo/clock.h"
#include "coevo/crashes.h"
#include "coevo/disk.h"
#include "coevo/policy.h"
#include "coevo/stop.h"
#include "guard.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Stated outright, since with `ulimit -s unlimited`, as clusters have it, a thread gets only
 * 2 MB. */
enum { STACK_BYTES = 16 << 20 };

/* It grows on the second thread, which must not touch the first one's task. */
struct coevo_edge_list {
    coevo_edge *at;
    size_t count, capacity;
};

typedef struct {
    coevo_batch *batch;
    coevo_run run;
    coevo_slot *slot;
} network_sink;

static size_t row_cells(const coevo_batch *batch)
{
    const coevo_shape *shape = coevo_writer_shape(batch->writer);
    return shape->metric_count * shape->step_count;
}

static coevo_outcome *outcome_of(const coevo_batch *batch, size_t job)
{
    return (coevo_outcome *)(batch->outcomes.at + job * coevo_outcome_size(batch->model));
}

static void free_edges(void *edges)
{
    free(((struct coevo_edge_list *)edges)->at);
}

coevo_batch *coevo_batch_new(coevo_task *task, const coevo_model *model, coevo_writer *writer,
                             const char *path, size_t ranks)
{
    coevo_batch *batch = COEVO_NEW(task, coevo_batch, 1);
    batch->task = task;
    batch->model = model;
    batch->writer = writer;
    batch->patience = coevo_batch_patience(ranks);
    batch->crash_record = coevo_disk_beside(task, path, COEVO_CRASHES_SUFFIX);
    batch->edges = coevo_task_defer(task, sizeof *batch->edges, free_edges);
    batch->settings = COEVO_NEW(task, char, model->settings_size);
    batch->signal_stack = COEVO_NEW(task, char, COEVO_GUARD_STACK);
    batch->own_series = COEVO_NEW(task, float, row_cells(batch));
    batch->own_shape = (coevo_shape){model->metrics, model->quantities, model->metric_count,
                                     model->quantity_count, 0};
    batch->checksum_keys = coevo_checksum_keys(task, &batch->own_shape);
    batch->memory = coevo_memory_survey(task);
    return batch;
}

static bool wants_network(void *context, const coevo_table *table)
{
    const coevo_model *model = ((network_sink *)context)->batch->model;
    return table == model->nodes || table == model->edges;
}

static void take_network(void *context, const coevo_table *table, const coevo_cell *row)
{
    network_sink *sink = context;
    struct coevo_edge_list *edges = sink->batch->edges;
    if (table == sink->batch->model->nodes) {
        sink->slot->node_count++;
        return;
    }
    if (sink->slot->edge_count++ == sink->slot->edge_room)
        coevo_task_fail(sink->run.task, COEVO_FAILED,
                        "its network has more edges than the model's estimate allows");
    if (edges->count == edges->capacity) {
        size_t capacity = 2 * edges->capacity + 1024;
        coevo_edge *grown = realloc(edges->at, capacity * sizeof *grown);
        if (!grown)
            coevo_task_fail(sink->run.task, COEVO_FAILED, "out of memory for its network");
        edges->at = grown;
        edges->capacity = capacity;
    }
    edges->at[edges->count++] = (coevo_edge){(int32_t)row[0].integer, (int32_t)row[1].integer};
}

static bool must_end(void *batch)
{
    return coevo_stop_reason() || atomic_load(&((coevo_batch *)batch)->starved);
}

/* Cuts at a character's boundary. */
static void set_cause(coevo_outcome *outcome, const char *message)
{
    size_t length = strnlen(message, COEVO_CAUSE_WIDTH - 1);
    while (length > 0 && (message[length] & 0xC0) == 0x80)
        length--;
    memcpy(outcome->cause, message, length);
}

/* Pads a run's series to the file's shape. */
static void keep_series(coevo_batch *batch, size_t job, size_t steps)
{
    size_t cells = row_cells(batch), stride = coevo_writer_shape(batch->writer)->step_count;
    float *row = batch->series.at + job * cells;
    for (size_t i = 0; i < cells; i++)
        row[i] = NAN;
    for (size_t i = 0; steps > 0 && i < batch->model->metric_count; i++)
        memcpy(row + i * stride, batch->own_series + i * steps, steps * sizeof *row);
}

static coevo_status simulate(coevo_batch *batch, const coevo_job *job, coevo_estimate estimate,
                             coevo_outcome *outcome, coevo_error *error)
{
    if (estimate.bytes > batch->memory.limit)
        return COEVO_FAIL(error, COEVO_FAILED,
                          "out of memory: it needs about %.3g GB, and there are %.3g GB",
                          estimate.bytes / 1e9, batch->memory.limit / 1e9);
    network_sink network = {batch, .slot = &outcome->slot};
    coevo_sink sink = {wants_network, take_network, &network};
    network.run = (coevo_run){.settings = batch->settings,
                              .seed = job->seed,
                              .series = batch->own_series,
                              .step_count = estimate.step_count,
                              .summary = outcome->summary,
                              .sink = job->save_network ? &sink : NULL};
    outcome->slot.node_count = job->save_network ? 0 : -1;

    double start = coevo_clock_seconds();
    atomic_store(&batch->starved, false);
    coevo_guard_watch(batch->crash_record, job->number);
    coevo_status status =
        coevo_model_simulate(batch->model, &network.run, &(coevo_stop){must_end, batch}, error);
    coevo_guard_watch(NULL, 0);
    outcome->cost[COEVO_SECONDS] = coevo_clock_seconds() - start;
    outcome->cost[COEVO_TRAIN_SECONDS] = network.run.train_seconds;
    if (status == COEVO_STOPPED && atomic_load(&batch->starved))
        return COEVO_FAIL(error, COEVO_FAILED,
                          "out of memory: the ranks on its node had taken nearly all of %.3g GB, "
                          "and this run the most",
                          batch->memory.limit / 1e9);
    return status;
}

/* False if it was stopped, and so has no outcome. */
static bool compute(coevo_batch *batch, size_t index, coevo_estimate estimate)
{
    const coevo_model *model = batch->model;
    const coevo_job *job = &batch->order.jobs.at[index];
    coevo_outcome *outcome = memset(outcome_of(batch, index), 0, coevo_outcome_size(model));
    outcome->row = job->row;
    outcome->slot = job->slot;
    memcpy(outcome->arithmetic, coevo_arithmetic(), sizeof outcome->arithmetic);
    size_t first_edge = batch->first_edges.at[index] = batch->edges->count;

    coevo_error error;
    coevo_status status = simulate(batch, job, estimate, outcome, &error);
    if (status == COEVO_STOPPED && coevo_stop_reason())
        return false;
    outcome->status = status == COEVO_OK ? COEVO_RUN_DONE : COEVO_RUN_FAILED;
    keep_series(batch, index, status == COEVO_OK ? estimate.step_count : 0);
    if (status != COEVO_OK) {
        outcome->slot = job->slot;
        set_cause(outcome, error.message);
        return true;
    }
    batch->own_shape.step_count = estimate.step_count;
    outcome->checksum = coevo_checksum(&batch->own_shape, batch->checksum_keys, batch->own_series,
                                       outcome->summary);
    if (job->save_network)
        outcome->slot.checksum =
            coevo_checksum_network(outcome->slot.node_count, batch->edges->at + first_edge,
                                   (size_t)outcome->slot.edge_count);
    return true;
}

static void copy_twin(coevo_batch *batch, size_t index)
{
    const coevo_job *job = &batch->order.jobs.at[index];
    size_t cells = row_cells(batch);
    coevo_outcome *outcome = memcpy(outcome_of(batch, index), outcome_of(batch, index - 1),
                                    coevo_outcome_size(batch->model));
    outcome->row = job->row;
    outcome->slot.edge_start = job->slot.edge_start;
    outcome->slot.edge_room = job->slot.edge_room;
    batch->first_edges.at[index] = batch->first_edges.at[index - 1];
    memcpy(batch->series.at + index * cells, batch->series.at + (index - 1) * cells,
           cells * sizeof(float));
}

static void *work(void *argument)
{
    coevo_batch *batch = argument;
    const coevo_order *order = &batch->order;
    double late = coevo_clock_seconds() + batch->patience;
    coevo_estimate estimate = {0};
    coevo_guard_use_stack(batch->signal_stack);
    for (size_t i = 0; i < order->jobs.count; batch->finished = ++i) {
        const coevo_job *job = &order->jobs.at[i];
        if (job->twin) {
            copy_twin(batch, i);
            continue;
        }
        if (coevo_stop_reason() || (i > 0 && coevo_clock_seconds() > late))
            break;
        if (i == 0 || job->values != job[-1].values) {
            coevo_model_fill(batch->model, order->values.at + job->values,
                             coevo_writer_inputs(batch->writer), batch->settings);
            estimate = batch->model->estimate(batch->settings);
        }
        if (!compute(batch, i, estimate))
            break;
    }
    return NULL;
}

void coevo_batch_start(coevo_batch *batch)
{
    size_t count = batch->order.jobs.count;
    COEVO_RESERVE(batch->task, batch->outcomes, count * coevo_outcome_size(batch->model));
    COEVO_RESERVE(batch->task, batch->series, count * row_cells(batch) + 1);
    COEVO_RESERVE(batch->task, batch->first_edges, count);
    batch->finished = batch->edges->count = 0;

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int failure = pthread_create(&batch->thread, &attributes, work, batch);
    pthread_attr_destroy(&attributes);
    if (failure)
        coevo_task_fail(batch->task, COEVO_FAILED, "cannot start a thread: %s", strerror(failure));
}

bool coevo_batch_wait(coevo_batch *batch, double seconds)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    long nanoseconds = until.tv_nsec + (long)(seconds * 1e9);
    until = (struct timespec){until.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    if (pthread_timedjoin_np(batch->thread, NULL, &until) == 0)
        return true;
    if (coevo_memory_is_hogged(&batch->memory))
        atomic_store(&batch->starved, true);
    return false;
}

typedef struct {
    coevo_batch *batch;
    bool sync;
} delivery;

static void put(coevo_task *task, void *argument)
{
    coevo_batch *batch = ((delivery *)argument)->batch;
    const coevo_job *jobs = batch->order.jobs.at;
    for (size_t first = 0, count; first < batch->finished; first += count) {
        for (count = 1; first + count < batch->finished; count++)
            if (jobs[first + count].row != jobs[first].row + count)
                break;
        coevo_writer_put_series(task, batch->writer, jobs[first].row, count,
                                batch->series.at + first * row_cells(batch));
    }
    for (size_t i = 0; i < batch->finished; i++) {
        const coevo_slot *slot = &outcome_of(batch, i)->slot;
        if (slot->edge_count > 0)
            coevo_writer_put_edges(task, batch->writer, slot,
                                   batch->edges->at + batch->first_edges.at[i]);
    }
    if (((delivery *)argument)->sync && batch->finished > 0)
        coevo_writer_sync(task, batch->writer);
}

coevo_status coevo_batch_put(coevo_batch *batch, bool sync, coevo_error *error)
{
    return coevo_task_run(put, &(delivery){batch, sync}, NULL, error);
}
