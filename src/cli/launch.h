/* `run -j N`: starts the same command on N ranks of this machine, and waits for it. */
#ifndef COEVO_LAUNCH_H
#define COEVO_LAUNCH_H

#include "command.h"

/* Returns rank 0's status and message. */
coevo_status coevo_launch(const coevo_call *call, long ranks, coevo_error *error);

/* What a rank returns as its own status. Under -j it hands a failure to the waiting process, and
 * succeeds, since a launcher prints a banner for a rank that does not. */
coevo_status coevo_launch_report(coevo_status status, const coevo_error *error);

#endif
