/* Blames a crash on the run that caused it, and on none that merely ran beside it. */
#ifndef COEVO_SCHEDULE_GUARD_H
#define COEVO_SCHEDULE_GUARD_H

#include <stddef.h>
#include <stdint.h>

enum { COEVO_GUARD_STACK = 1 << 16 };

/* Catches fatal signals in this process. Call it after MPI_Init, whose handlers then follow. */
void coevo_guard_install(void);

/* Gives this thread COEVO_GUARD_STACK bytes on which to handle an overflow of its own stack. */
void coevo_guard_use_stack(void *stack);

/* Until the next call, a crash of this thread is entered in `record` (crashes.h) against this
 * run. With NULL it is entered against none. */
void coevo_guard_watch(const char *record, int64_t run);

#endif
