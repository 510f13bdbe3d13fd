/* Runs the platform model from settings written as "n_users=50 recommender=none". */
#ifndef PLATFORM_RUNS_H
#define PLATFORM_RUNS_H

#include "coevo/graph.h"
#include "platform/metrics.h"
#include "platform/parameters.h"

typedef struct {
    const float *series; /* [metric][step_count] */
    size_t step_count;
    coevo_graph follows; /* the final network, on the scratch stack */
} platform_result;

coevo_platform_settings platform_settings(coevo_task *task, const char *changes);

/* Fails the task if the settings are refused or the run fails. */
platform_result platform_run(coevo_task *task, const coevo_platform_settings *settings,
                             uint32_t seed);

/* The same, through a copy of the model that has another `simulate`. */
platform_result platform_run_as(coevo_task *task, const coevo_model *variant,
                                const coevo_platform_settings *settings, uint32_t seed);

#define VALUE_AT(result, metric, step) ((result).series[(metric) * (result).step_count + (step)])

#endif
