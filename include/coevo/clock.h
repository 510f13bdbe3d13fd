/* Elapsed time. */
#ifndef COEVO_CLOCK_H
#define COEVO_CLOCK_H

#include <time.h>

/* Seconds since an arbitrary moment, unaffected by changes to the time of day. */
static inline double coevo_clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
