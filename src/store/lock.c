#include "coevo/lock.h"

#include "coevo/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BEAT_SECONDS = 5, SILENCE_SECONDS = 60 };

typedef struct {
    int descriptor;
    coevo_holder holder;
    bool beating;
    pthread_t heart;
    sem_t released;
} lock;

static coevo_holder this_process(void)
{
    coevo_holder self = {.process = getpid()};
    const char *job = getenv("SLURM_JOB_ID"), *restarts = getenv("SLURM_RESTART_COUNT");
    gethostname(self.host, sizeof self.host - 1);
    snprintf(self.job, sizeof self.job, "%s", job ? job : "");
    self.restarts = restarts ? strtol(restarts, NULL, 10) : 0;
    return self;
}

/* Zeroed if nobody has left a heartbeat. */
static coevo_holder read_holder(int descriptor)
{
    coevo_holder holder;
    if (pread(descriptor, &holder, sizeof holder, 0) != sizeof holder)
        return (coevo_holder){0};
    holder.host[sizeof holder.host - 1] = holder.job[sizeof holder.job - 1] = '\0';
    return holder;
}

static bool is_alive_elsewhere(const coevo_holder *holder)
{
    coevo_holder self = this_process();
    bool requeued = strcmp(holder->job, self.job) == 0 && holder->restarts < self.restarts;
    return strcmp(holder->host, self.host) != 0 && !requeued &&
           holder->heartbeat > time(NULL) - SILENCE_SECONDS;
}

static bool write_holder(const lock *held, time_t heartbeat)
{
    coevo_holder holder = held->holder;
    holder.heartbeat = heartbeat;
    return pwrite(held->descriptor, &holder, sizeof holder, 0) == sizeof holder &&
           fdatasync(held->descriptor) == 0;
}

/* On a thread of its own, so that a long build does not look like a death. */
static void *beat(void *argument)
{
    lock *held = argument;
    while (sem_timedwait(&held->released, &(struct timespec){time(NULL) + BEAT_SECONDS, 0}) != 0)
        write_holder(held, time(NULL));
    write_holder(held, 0);
    return NULL;
}

static void release(void *resource)
{
    lock *held = resource;
    if (held->beating) {
        sem_post(&held->released);
        pthread_join(held->heart, NULL);
    }
    if (held->descriptor >= 0)
        close(held->descriptor);
}

void coevo_lock_take(coevo_task *task, const char *path)
{
    const char *name = coevo_disk_beside(task, path, ".lock");
    lock *held = coevo_task_defer(task, sizeof *held, release);
    held->descriptor = open(name, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (held->descriptor < 0)
        coevo_task_fail(task, COEVO_BAD_INPUT, "cannot write %s: %s", path, strerror(errno));

    /* Any other failure means that the file system has no locks, and leaves it to the heartbeat. */
    bool locked = fcntl(held->descriptor, F_SETLK, &(struct flock){.l_type = F_WRLCK}) != 0 &&
                  (errno == EACCES || errno == EAGAIN);
    coevo_holder other = read_holder(held->descriptor);
    if (locked || is_alive_elsewhere(&other)) {
        char who[160];
        coevo_holder_describe(&other, who, sizeof who);
        coevo_task_fail(task, COEVO_FAILED, "another sweep is writing %s (%s): %s", path, who,
                        locked ? "wait for it, or pick another file with -o"
                               : "if it has just been killed, try again in a minute");
    }

    held->holder = this_process();
    if (!write_holder(held, time(NULL)))
        coevo_task_fail(task, COEVO_FAILED, "cannot write %s: %s", name, strerror(errno));
    sem_init(&held->released, 0, 0);
    int failure = pthread_create(&held->heart, NULL, beat, held);
    if (failure)
        coevo_task_fail(task, COEVO_FAILED, "cannot start a thread: %s", strerror(failure));
    held->beating = true;
}

bool coevo_lock_is_held(coevo_task *task, const char *path, coevo_holder *holder)
{
    int descriptor = open(coevo_disk_beside(task, path, ".lock"), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    struct flock probe = {.l_type = F_WRLCK};
    bool locked = fcntl(descriptor, F_GETLK, &probe) == 0 && probe.l_type != F_UNLCK;
    *holder = read_holder(descriptor);
    close(descriptor);
    return locked || is_alive_elsewhere(holder);
}

void coevo_holder_describe(const coevo_holder *holder, char *text, size_t size)
{
    if (holder->heartbeat == 0)
        snprintf(text, size, "it is just starting or ending");
    else
        snprintf(text, size, "process %lld on %s%s%s", (long long)holder->process, holder->host,
                 holder->job[0] ? ", Slurm job " : "", holder->job);
}
