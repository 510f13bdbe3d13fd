/* The processes of a sweep. Rank 0 plans, hands out runs on demand, commits them, and simulates
 * too. The others only serve. One process with no launcher is a world of one.
 *
 * Every process joins and leaves. In between, rank 0 calls coevo_world_dispatch at most once, and
 * the others call coevo_world_serve. MPI's own errors end the whole job, as they do by default. */
#ifndef COEVO_WORLD_H
#define COEVO_WORLD_H

#include "coevo/plan.h"

/* The environment variable by which whoever starts a launcher says how many ranks to expect. */
#define COEVO_RANKS_VARIABLE "COEVO_RANKS"

typedef struct {
    int rank, size;
    bool briefed;   /* the others have been told whether there is work */
    bool entangled; /* the file is open, so a process that leaves would hang the rest */
} coevo_world;

/* How many processes a launcher started, and which of them this is, as its environment variables
 * tell before MPI has started. Both are 0 without a launcher. */
long coevo_world_launched_count(void);
long coevo_world_launched_rank(void);

/* Starts MPI. Refuses a launcher that started lone processes instead of one world, and a job
 * array; the message is then empty in all processes but the first. Leave even after a refusal. */
coevo_status coevo_world_join(coevo_world *world, coevo_error *error);

/* Ends MPI. If the world is entangled it ends the whole job instead, and does not return. */
void coevo_world_leave(coevo_world *world);

typedef struct {
    size_t finished, failed, total; /* runs of this command; `finished` includes `failed` */
    double share;                   /* of the expected time that the finished ones stand for */
} coevo_progress;

/* Called from rank 0's first thread, often, and after the last commit. */
typedef struct {
    void (*show)(void *context, const coevo_progress *progress);
    void *context;
} coevo_observer;

/* Computes and commits the plan's pending runs, in a file that is laid out as the plan says, until
 * none is left that can end in time or until a stop is requested (stop.h). If a write fails, it
 * winds the sweep up and then fails the task. */
void coevo_world_dispatch(coevo_task *task, coevo_world *world, const coevo_plan *plan,
                          const char *path, const coevo_observer *observer);

/* `models` ends with NULL. Rank 0 reports what goes wrong, unless the world is left entangled. */
coevo_status coevo_world_serve(coevo_world *world, const coevo_model *const *models,
                               coevo_error *error);

#endif
