/* `run -j N`: starts the same command on N ranks of this machine, and waits for it. */
#ifndef COEVO_LAUNCH_H
#define COEVO_LAUNCH_H

#include "command.h"

/* Returns the ranks' status. They have spoken for themselves, unless the message says more. */
coevo_status coevo_launch(const coevo_call *call, long ranks, coevo_error *error);

#endif
