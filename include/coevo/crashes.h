/* The record of runs that crashed their process, kept in FILE.crashes.
 *
 * A dying process cannot be trusted with the results file. Whoever opens that file next sees such
 * a run as failed, and the next build records the failure and clears the record. */
#ifndef COEVO_CRASHES_H
#define COEVO_CRASHES_H

#include "coevo/ledger.h"

#define COEVO_CRASHES_SUFFIX ".crashes"

/* Safe in a signal handler. `record` is the results file's path with the suffix. */
void coevo_crashes_add(const char *record, int64_t run, int signal);

/* Whether the row failed by crashing. */
bool coevo_crashes_include(const coevo_row *row);

#endif
