#include "messages.h"

#include "coevo/arithmetic.h"
#include "coevo/clock.h"
#include "coevo/disk.h"
#include "coevo/stop.h"
#include "environment.h"
#include "guard.h"

#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

long coevo_world_launched_count(void)
{
    return COEVO_ENVIRONMENT(COEVO_RANKS_VARIABLE, "OMPI_COMM_WORLD_SIZE", "PMI_SIZE",
                             "SLURM_STEP_NUM_TASKS");
}

long coevo_world_launched_rank(void)
{
    return COEVO_ENVIRONMENT("PMIX_RANK", "PMI_RANK", "SLURM_PROCID");
}

/* A lone process needs no network and no daemon, and starts twenty times sooner without them. */
static void start_alone(void)
{
    setenv("OMPI_MCA_pml", "ob1", 1);
    setenv("OMPI_MCA_btl", "self", 1);
    setenv("OMPI_MCA_ess_singleton_isolated", "1", 1);
}

static coevo_status check_world(const coevo_world *world, long launched, int threading,
                                coevo_error *error)
{
    if (world->size < launched)
        return COEVO_FAIL(error, COEVO_BAD_INPUT,
                          "the launcher started %ld processes, but they did not join into one MPI "
                          "world. Use the mpirun of the MPI that coevo was built with, or srun "
                          "with the right --mpi (see srun --mpi=list)",
                          launched);
    if (COEVO_ENVIRONMENT("SLURM_ARRAY_TASK_COUNT") > 1)
        return COEVO_FAIL(
            error, COEVO_BAD_INPUT,
            "a sweep is one MPI job, not a job array: ask for more tasks instead. If "
            "each element has a results file of its own, unset SLURM_ARRAY_TASK_COUNT");
    if (threading < MPI_THREAD_FUNNELED)
        return COEVO_FAIL(error, COEVO_FAILED, "this MPI library does not allow threads");
    return COEVO_OK;
}

coevo_status coevo_world_join(coevo_world *world, coevo_error *error)
{
    *world = (coevo_world){0};
    /* Read first, since Open MPI sets such variables in a lone process. */
    long launched = coevo_world_launched_count(), launched_rank = coevo_world_launched_rank();
    /* A write past `ulimit -f` then fails with a message, instead of killing the process. */
    signal(SIGXFSZ, SIG_IGN);
    if (launched == 0 && !getenv("PMIX_RANK") && !getenv("PMI_RANK"))
        start_alone();
    coevo_writer_prepare();
    int threading;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &world->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world->size);
    coevo_guard_install();
    /* Again, since an MPI library may have taken SIGUSR1 for itself. */
    coevo_stop_on_signals();

    coevo_status status = check_world(world, launched, threading, error);
    world->briefed = status != COEVO_OK;
    if (world->rank > 0 || (world->size == 1 && launched_rank > 0))
        error->message[0] = '\0';
    return status;
}

void coevo_world_leave(coevo_world *world)
{
    if (world->entangled)
        MPI_Abort(MPI_COMM_WORLD, COEVO_FAILED);
    if (!world->briefed)
        coevo_brief_share(world, &(coevo_brief){0});
    MPI_Finalize();
}

void coevo_doze(double waiting_since)
{
    double seconds = fmin(fmax((coevo_clock_seconds() - waiting_since) / 16, 50e-6), 0.01);
    nanosleep(&(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL);
}

void coevo_brief_share(coevo_world *world, coevo_brief *brief)
{
    MPI_Request request;
    MPI_Ibcast(brief, sizeof *brief, MPI_BYTE, 0, MPI_COMM_WORLD, &request);
    double since = coevo_clock_seconds();
    for (int arrived; MPI_Request_get_status(request, &arrived, MPI_STATUS_IGNORE), !arrived;)
        coevo_doze(since);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    world->briefed = true;
}

static bool sees_file(coevo_task *task, const coevo_brief *brief)
{
    /* Opening the folder makes an NFS client forget which file had that name before the build. */
    int folder = open(coevo_disk_folder_of(task, brief->path), O_RDONLY | O_CLOEXEC);
    if (folder >= 0)
        close(folder);
    struct stat facts;
    return stat(brief->path, &facts) == 0 && facts.st_size == brief->file_size &&
           access(brief->path, W_OK) == 0;
}

coevo_batch *coevo_session_open(coevo_task *task, coevo_world *world, const coevo_brief *brief,
                                const coevo_model *model)
{
    enum { OTHER_BUILD, NO_FILE, TROUBLES };
    world->entangled = true;
    int mine[TROUBLES] = {strcmp(brief->build, coevo_build()) != 0, !sees_file(task, brief)};
    int counts[TROUBLES];
    MPI_Allreduce(mine, counts, TROUBLES, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    world->entangled = counts[OTHER_BUILD] + counts[NO_FILE] == 0;
    if (world->entangled)
        return coevo_batch_new(task, model, coevo_writer_open(task, brief->path, model),
                               brief->path, (size_t)world->size);
    if (world->rank > 0)
        return NULL;
    if (counts[OTHER_BUILD] > 0)
        coevo_task_fail(task, COEVO_BAD_INPUT,
                        "%d of the %d ranks run another build of the program than the first",
                        counts[OTHER_BUILD], world->size);
    coevo_task_fail(task, COEVO_BAD_INPUT,
                    "%d of the %d ranks cannot write %s: it must be writable, and on a file system "
                    "that all nodes share",
                    counts[NO_FILE], world->size, brief->path);
}

void coevo_session_close(coevo_world *world, coevo_batch *batch)
{
    coevo_writer_close(batch->task, batch->writer);
    world->entangled = false;
}

bool coevo_message_waits(int rank, MPI_Status *found)
{
    for (;;) {
        /* A probe that finds nothing may itself bring a message in, for the next one to find. */
        int waiting = 0;
        for (int probe = 0; probe < 2 && !waiting; probe++)
            MPI_Iprobe(rank, MPI_ANY_TAG, MPI_COMM_WORLD, &waiting, found);
        if (!waiting || found->MPI_TAG != COEVO_TAG_STOP)
            return waiting;
        int reason;
        coevo_message_take(found, &reason);
        coevo_stop_request(reason);
    }
}
