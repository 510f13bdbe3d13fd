/* The commands that the Python package carries out, as programs named coevo-COMMAND. */
#include "command.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static coevo_status hand_on(const coevo_call *call, coevo_error *error)
{
    const char *name = call->command->name, *slash = strrchr(call->program, '/');
    int folder = slash ? (int)(slash + 1 - call->program) : 0;
    char paths[3][PATH_MAX];
    snprintf(paths[0], PATH_MAX, "%.*scoevo-%s", folder, call->program, name);
    snprintf(paths[1], PATH_MAX, "%.*svenv/bin/coevo-%s", folder, call->program, name);
    snprintf(paths[2], PATH_MAX, "coevo-%s", name);

    /* The package must call back this very program, which may hold a user's own model. */
    setenv("COEVO_PROGRAM", call->program, 1);
    char **words = (char **)call->argv + 1;
    for (size_t i = 0; i < COEVO_COUNT(paths); i++) {
        words[0] = paths[i];
        execvp(paths[i], words);
        if (errno != ENOENT && errno != ENOTDIR && access(paths[i], F_OK) == 0)
            return COEVO_FAIL(error, COEVO_FAILED, "cannot run %s: %s", paths[i], strerror(errno));
    }
    return COEVO_FAIL(error, COEVO_FAILED,
                      "`coevo %s` needs the Python package, but %s is neither beside this program "
                      "nor on the PATH; in coevo's source folder, run `pip install ./analysis`",
                      name, paths[2]);
}

#define HANDED_ON(command, usage, text)                                   \
    const coevo_command coevo_##command##_command = {.name = #command,    \
                                                     .operands = (usage), \
                                                     .summary = (text),   \
                                                     .unparsed = true,    \
                                                     .run = hand_on}

HANDED_ON(report, "RESULTS.h5", "Write a web page of a sweep's results");
HANDED_ON(import, "KIND FILE...", "Turn a real network or a corpus of papers into an input file");
HANDED_ON(calibrate, "...", "Fit the model's parameters to a real community");
HANDED_ON(sensitivity, "...", "Find the parameters that matter most to a metric");
