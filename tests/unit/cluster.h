/* A simulated cluster that drives the real scheduling policy. */
#ifndef CLUSTER_H
#define CLUSTER_H

#include "coevo/policy.h"

typedef struct {
    size_t ranks;
    double per_batch, per_run; /* seconds of rank 0, who serves one report at a time */
    double worker_delay;       /* seconds for a worker to write, sync, and hear the answer */
    double time_limit;
} cluster;

typedef struct {
    double seconds;
    size_t batches;
    int *times_run; /* [run] */
} cluster_outcome;

/* Runs a sweep whose runs are expected to take `expected` seconds, and take `actual`. */
cluster_outcome cluster_simulate(coevo_task *task, const cluster *machine, const double *expected,
                                 const double *actual, size_t count);

/* No schedule ends sooner: the larger of all work over the ranks, and the longest run. */
double cluster_bound(const cluster *machine, const double *actual, size_t count);

#endif
