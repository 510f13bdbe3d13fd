/* Stopping early: one flag for the whole process, which signals and a deadline raise.
 *
 * Slurm sends SIGTERM two or three times, so a second signal means no more than the first. */
#ifndef COEVO_STOP_H
#define COEVO_STOP_H

#include "coevo/task.h"

enum { COEVO_STOP_DEADLINE = -1 };

/* Makes SIGINT, SIGTERM and SIGUSR1 raise the flag. */
void coevo_stop_on_signals(void);

/* A time of coevo_clock_seconds. Set it before any other thread starts. */
void coevo_stop_at(double time);

/* Infinite without a deadline. */
double coevo_stop_seconds_left(void);

/* A reason is a signal's number or COEVO_STOP_DEADLINE. The first one stays. */
void coevo_stop_request(int why);

/* 0 while nothing has asked for a stop. */
int coevo_stop_reason(void);

/* For coevo_task_run. */
extern const coevo_stop coevo_stop_check;

#endif
