/* Keeps clear of the out-of-memory killer, which leaves no trace of the run to blame, and would
 * kill every resume in the same way. */
#ifndef COEVO_SCHEDULE_MEMORY_H
#define COEVO_SCHEDULE_MEMORY_H

#include "coevo/task.h"

typedef struct {
    double limit;                  /* the node's bytes, or those that Slurm gave the job there */
    int *processes, process_count; /* the ranks on this node */
    double next_look;
} coevo_memory;

/* Collective. */
coevo_memory coevo_memory_survey(coevo_task *task);

/* Whether the node's ranks have taken nearly all, and this one the most. Cheap to ask often. */
bool coevo_memory_is_hogged(coevo_memory *memory);

#endif
