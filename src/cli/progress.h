/* What `run` says on standard error while it works: a bar on a terminal, and in a log a plain line
 * now and then. */
#ifndef COEVO_PROGRESS_H
#define COEVO_PROGRESS_H

#include "coevo/world.h"

/* Set by `-j` when its own standard error is a terminal, which the ranks cannot see. */
#define COEVO_TERMINAL_VARIABLE "COEVO_TERMINAL"

typedef struct {
    bool quiet, terminal, drawn;
    double started, next;
    coevo_progress latest;
} coevo_meter;

coevo_meter coevo_meter_start(bool quiet);

/* A coevo_observer's function, whose context is the meter. */
void coevo_meter_show(void *context, const coevo_progress *progress);

/* Takes the bar off the screen. */
void coevo_meter_clear(coevo_meter *meter);

/* Prints one line, unless the meter is quiet. */
void coevo_meter_say(coevo_meter *meter, const char *format, ...) COEVO_PRINTF(2, 3);

#endif
