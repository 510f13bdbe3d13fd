/* Reading what an oracle computed. A fixture is a sequence of arrays, each an int32 count and that
 * many int32 or float32, in a file under tests/fixtures. */
#ifndef FIXTURE_H
#define FIXTURE_H

#include "coevo/task.h"

#include <stdint.h>

typedef struct {
    const char *name;
    char *next, *end;
    int32_t count; /* of the array that was read last */
} fixture;

/* The name is a path from tests/fixtures, without ".bin". Tests run in the project's root. */
fixture fixture_open(coevo_task *task, const char *name);

void *fixture_next(fixture *file);

/* Fails unless `values` are the next array's, to 1e-4 of the greatest of those. */
void fixture_expect(fixture *file, const char *what, const float *values, size_t count);

#endif
