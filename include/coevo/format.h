/* Text of any length, in a task's memory. */
#ifndef COEVO_FORMAT_H
#define COEVO_FORMAT_H

#include "coevo/task.h"

/* As printf would print it. It lasts until the task ends. */
char *coevo_format(coevo_task *task, const char *format, ...) COEVO_PRINTF(2, 3);

#endif
