/* Numbers and durations as people type them, and help with misspelt names. */
#ifndef COEVO_TEXT_H
#define COEVO_TEXT_H

#include "coevo/error.h"

#include <stdbool.h>
#include <stddef.h>

/* Short enough to return by value, as in printf("%s", coevo_number_format(0.3).text). */
typedef struct {
    char text[160];
} coevo_word;

/* The shortest decimal that reads back as the same number. */
coevo_word coevo_number_format(double number);

/* Reads a finite decimal such as 12, -.5, 1e-3 or 10_000, and nothing after it. */
bool coevo_number_parse(const char *text, double *number);

/* Reads Slurm's notation: M, M:S, H:M:S, D-H, D-H:M or D-H:M:S. As in Slurm, UNLIMITED, INFINITE
 * and a bare 0 mean no limit, which is INFINITY here; 0:00 is what squeue prints when no time is
 * left, and is zero. */
coevo_status coevo_duration_parse(const char *text, double *seconds, coevo_error *error);

/* [D-]HH:MM:SS, rounded up to a whole second. */
coevo_word coevo_duration_format(double seconds);

/* Finds the name that is the fewest slips of the finger away from what was typed. Start from
 * {.typed = text} and offer every valid name; `nearest` is then the first of the best. */
typedef struct {
    const char *typed, *nearest;
    size_t distance;
} coevo_spelling;

/* Returns whether the name is exactly what was typed. */
bool coevo_spelling_offer(coevo_spelling *spelling, const char *name);

/* Sets "unknown KIND 'typed'; did you mean 'nearest'?" and returns COEVO_BAD_INPUT. */
coevo_status coevo_spelling_refuse(const coevo_spelling *spelling, const char *kind,
                                   coevo_error *error);

#endif
