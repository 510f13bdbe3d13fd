/* Keeps clear of the kernel's out-of-memory killer, which leaves no trace of the run to blame. */
#ifndef COEVO_SCHEDULE_MEMORY_H
#define COEVO_SCHEDULE_MEMORY_H

/* The bytes that the node has. */
double coevo_memory_limit(void);

#endif
