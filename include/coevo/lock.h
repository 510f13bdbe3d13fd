/* One sweep at a time on a results file.
 *
 * The sweep holds a POSIX lock on FILE.lock, which a kill releases. Some cluster file systems
 * have no such locks, or only within a node, so the sweep also writes its host there every few
 * seconds, and other hosts keep off until that heartbeat is a minute old. A requeued Slurm job
 * does not wait for its own earlier self. The file is never deleted: that would let two in. */
#ifndef COEVO_LOCK_H
#define COEVO_LOCK_H

#include "coevo/task.h"

#include <stdint.h>

typedef struct {
    char host[72], job[24]; /* the job is empty outside Slurm */
    int64_t restarts, process, heartbeat;
} coevo_holder;

/* Holds the lock until the task ends, or fails it. */
void coevo_lock_take(coevo_task *task, const char *path);

/* Whether another process holds the lock, and if so, which. Writes nothing. A process that holds
 * the lock must not ask, since closing any descriptor of a file drops its POSIX locks. */
bool coevo_lock_is_held(coevo_task *task, const char *path, coevo_holder *holder);

/* As in "process 4711 on node07, Slurm job 1234". */
void coevo_holder_describe(const coevo_holder *holder, char *text, size_t size);

#endif
