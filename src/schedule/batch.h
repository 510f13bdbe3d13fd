/* A batch of runs, computed on a second thread so that the first stays free for MPI and HDF5. */
#ifndef COEVO_SCHEDULE_BATCH_H
#define COEVO_SCHEDULE_BATCH_H

#include "coevo/writer.h"
#include "memory.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    int64_t number;
    coevo_slot slot;
    uint32_t row, seed;
    uint32_t values; /* where its configuration begins in the batch's values */
    bool twin;       /* the same run as the job before it */
    bool save_network;
} coevo_job;

/* What a worker is told to do. */
typedef struct {
    COEVO_ARRAY(coevo_job) jobs;
    COEVO_ARRAY(double) values;
} coevo_order;

typedef struct {
    coevo_task *task;
    const coevo_model *model;
    coevo_writer *writer;
    const char *crash_record;
    double patience; /* seconds after which it starts no further run */
    coevo_order order;

    size_t finished;                 /* the first so many jobs have an outcome */
    COEVO_ARRAY(char) outcomes;      /* [job] */
    COEVO_ARRAY(float) series;       /* [job], in the file's shape */
    COEVO_ARRAY(size_t) first_edges; /* [job] */
    struct coevo_edge_list *edges;

    pthread_t thread;
    void *settings, *signal_stack;
    float *own_series;     /* of the run in progress, */
    coevo_shape own_shape; /* in this shape, which may be smaller than the file's */
    const uint64_t *checksum_keys;
    coevo_memory memory;
    atomic_bool starved; /* the run in progress must end before the kernel kills the process */
} coevo_batch;

/* Collective. */
coevo_batch *coevo_batch_new(coevo_task *task, const coevo_model *model, coevo_writer *writer,
                             const char *path, size_t ranks);

/* Starts on the order. The batch ends early on a request to stop, or when it has taken too long. */
void coevo_batch_start(coevo_batch *batch);

/* Waits for it, at most so long, and returns whether it has ended. */
bool coevo_batch_wait(coevo_batch *batch, double seconds);

/* Writes the series and edges of a batch that has ended, and syncs them if asked to. */
coevo_status coevo_batch_put(coevo_batch *batch, bool sync, coevo_error *error);

#endif
