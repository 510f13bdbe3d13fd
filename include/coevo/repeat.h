/* Computing a finished run again, to look inside it or to learn whether a build changes it. */
#ifndef COEVO_REPEAT_H
#define COEVO_REPEAT_H

#include "coevo/plan.h"

typedef enum {
    COEVO_MATCH,
    COEVO_DIFFER,         /* on the same kind of CPU, so the rules have changed */
    COEVO_NOT_COMPARABLE, /* it differs, but another kind of CPU or BLAS may be why */
} coevo_verdict;

typedef struct {
    coevo_verdict verdict;
    size_t row;
    coevo_status status; /* of the repetition; one that fails never matches */
    coevo_error error;
    const char *output; /* the first metric or quantity that differs, if any does */
    char arithmetic[COEVO_ARITHMETIC_WIDTH + 1]; /* the stored run's */
} coevo_repetition;

/* Repeats a row of a file whose values have been read, and compares the outputs that both the row
 * and the model have. It polls the task, so a request to stop ends that. `sink` may be NULL. */
coevo_repetition coevo_repeat(coevo_task *task, const coevo_results *results,
                              const coevo_model *model, size_t row, const coevo_sink *sink);

/* Repeats the cheapest of the plan's finished runs, and further cheap ones until every level of
 * every choice and switch among them is covered. Returns the first that differs, or else one that
 * is not comparable, or else a match. */
coevo_repetition coevo_repeat_sample(coevo_task *task, const coevo_plan *plan);

#endif
