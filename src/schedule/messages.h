/* What rank 0 and the workers say to each other. All run the same build, so structs travel as
 * bytes.
 *
 * Rank 0 briefs everyone, and all open the file. A worker then gets one order at a time and answers
 * each with one report, until it is dismissed and all close the file. */
#ifndef COEVO_SCHEDULE_MESSAGES_H
#define COEVO_SCHEDULE_MESSAGES_H

#include "batch.h"
#include "coevo/world.h"

#include <limits.h>
#include <mpi.h>

enum {
    /* To a worker. An order is its jobs and then its values; a stop is its reason. */
    COEVO_TAG_JOBS,
    COEVO_TAG_VALUES,
    COEVO_TAG_STOP,
    COEVO_TAG_DISMISS,
    /* To rank 0: a stop, if the worker got a signal of its own, and then one of these. */
    COEVO_TAG_OUTCOMES,
    COEVO_TAG_ERROR,
};

typedef struct {
    char model[64]; /* empty if there is no work */
    char path[PATH_MAX], build[32];
    int64_t file_size;
} coevo_brief;

/* Collective: rank 0's brief reaches the others, who sleep while they wait. */
void coevo_brief_share(coevo_world *world, coevo_brief *brief);

/* Collective: opens the file and returns this process's batch. If some process is another build or
 * does not see the file, it fails rank 0's task and returns NULL in the others. `model` may be NULL
 * in a process of another build. */
coevo_batch *coevo_session_open(coevo_task *task, coevo_world *world, const coevo_brief *brief,
                                const coevo_model *model);
void coevo_session_close(coevo_world *world, coevo_batch *batch);

/* Sleeps a little, and longer the longer the wait has been. MPI's own waits burn a core. */
void coevo_doze(double waiting_since);

static inline size_t coevo_message_bytes(const MPI_Status *status)
{
    int bytes;
    MPI_Get_count(status, MPI_BYTE, &bytes);
    return (size_t)bytes;
}

static inline void coevo_message_send(int rank, int tag, const void *bytes, size_t size)
{
    MPI_Send(bytes, (int)size, MPI_BYTE, rank, tag, MPI_COMM_WORLD);
}

/* Receives the message that a probe found. */
static inline void coevo_message_take(const MPI_Status *found, void *bytes)
{
    MPI_Recv(bytes, (int)coevo_message_bytes(found), MPI_BYTE, found->MPI_SOURCE, found->MPI_TAG,
             MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* Whether a message from `rank`, or from MPI_ANY_SOURCE, is waiting. Stops take effect here. */
bool coevo_message_waits(int rank, MPI_Status *found);

#endif
