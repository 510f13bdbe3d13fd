/* Numbers that launchers and Slurm leave in the environment. */
#ifndef COEVO_SCHEDULE_ENVIRONMENT_H
#define COEVO_SCHEDULE_ENVIRONMENT_H

#include <stdlib.h>

/* The value of the first of these variables that is set, or 0. */
#define COEVO_ENVIRONMENT(...) coevo_environment_number((const char *[]){__VA_ARGS__, NULL})

static inline long coevo_environment_number(const char *const *variables)
{
    for (; *variables; variables++) {
        const char *text = getenv(*variables);
        if (text)
            return strtol(text, NULL, 10);
    }
    return 0;
}

#endif
