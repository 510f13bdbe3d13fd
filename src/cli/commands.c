#include "command.h"

/* In the order in which help lists them. Each is `coevo_NAME_command`. */
#define COMMANDS(X) \
    X(run)          \
    X(plan)         \
    X(submit)       \
    X(status)       \
    X(replay)       \
    X(params)       \
    X(metrics)      \
    X(measure)      \
    X(report)       \
    X(import)       \
    X(calibrate)    \
    X(sensitivity)  \
    X(schema)       \
    X(manual)       \
    X(completion)

#define DECLARE(name) extern const coevo_command coevo_##name##_command;
COMMANDS(DECLARE)

#define ROW(name) &coevo_##name##_command,
const coevo_command *const coevo_commands[] = {COMMANDS(ROW) NULL};
