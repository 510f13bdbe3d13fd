#include "fixture.h"

#include <check.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

fixture fixture_open(coevo_task *task, const char *name)
{
    char path[200];
    snprintf(path, sizeof path, "tests/fixtures/%s.bin", name);
    struct stat facts = {0};
    FILE *stream = fopen(path, "rb");
    ck_assert_msg(stream && stat(path, &facts) == 0, "cannot read %s", path);
    char *bytes = COEVO_NEW(task, char, facts.st_size);
    size_t size = fread(bytes, 1, facts.st_size, stream);
    fclose(stream);
    return (fixture){name, bytes, bytes + size, 0};
}

void *fixture_next(fixture *file)
{
    ck_assert_msg(file->next < file->end, "%s has no more arrays", file->name);
    memcpy(&file->count, file->next, 4);
    char *array = file->next + 4;
    file->next = array + (size_t)4 * file->count;
    return array;
}

void fixture_expect(fixture *file, const char *what, const float *values, size_t count)
{
    const float *expected = fixture_next(file);
    ck_assert_uint_eq(count, file->count);
    double greatest = 0, error = 0;
    for (size_t i = 0; i < count; i++) {
        greatest = fmax(greatest, fabsf(expected[i]));
        error = isnan(values[i]) ? INFINITY : fmax(error, fabsf(values[i] - expected[i]));
    }
    ck_assert_msg(error <= 1e-4 * greatest, "%s, %s: off by %g of %g", file->name, what, error,
                  greatest);
}
