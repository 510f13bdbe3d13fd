#include "platform_runs.h"

#include "coevo/platform.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const coevo_model *const model = &coevo_platform_model;

static double value_of(const coevo_parameter *parameter, const char *text)
{
    for (int index = 0; parameter->choice && parameter->choice(index); index++)
        if (strcmp(parameter->choice(index), text) == 0)
            return index;
    return strtod(text, NULL);
}

coevo_platform_settings platform_settings(coevo_task *task, const char *changes)
{
    double *values = COEVO_NEW(task, double, model->parameter_count);
    for (size_t i = 0; i < model->parameter_count; i++)
        values[i] = model->parameters[i].preset;
    char name[64], text[64];
    for (int used; sscanf(changes, " %63[^=]=%63s%n", name, text, &used) == 2; changes += used) {
        size_t i = 0;
        while (strcmp(model->parameters[i].name, name) != 0)
            if (++i == model->parameter_count)
                coevo_task_fail(task, COEVO_BAD_INPUT, "no parameter is called %s", name);
        values[i] = value_of(&model->parameters[i], text);
    }
    coevo_platform_settings settings;
    coevo_model_fill(model, values, NULL, &settings);
    return settings;
}

typedef struct {
    coevo_task *task;
    COEVO_ARRAY(coevo_edge) ties;
} tie_collector;

static bool wants_ties(__attribute__((unused)) void *context, const coevo_table *table)
{
    return table == model->edges;
}

static void take_tie(void *context, __attribute__((unused)) const coevo_table *table,
                     const coevo_cell *row)
{
    tie_collector *collector = context;
    COEVO_PUSH(collector->task, collector->ties,
               (coevo_edge){(int32_t)row[0].integer, (int32_t)row[1].integer});
}

platform_result platform_run_as(coevo_task *task, const coevo_model *variant,
                                const coevo_platform_settings *settings, uint32_t seed)
{
    coevo_error error;
    if (model->check(settings, &error) != COEVO_OK)
        coevo_task_fail(task, COEVO_BAD_INPUT, "%s", error.message);
    coevo_estimate estimate = model->estimate(settings);
    tie_collector collector = {.task = task};
    coevo_run run = {.settings = settings,
                     .seed = seed,
                     .series = COEVO_NEW(task, float, METRIC_COUNT *estimate.step_count),
                     .step_count = estimate.step_count,
                     .sink = &(coevo_sink){wants_ties, take_tie, &collector}};
    if (coevo_model_simulate(variant, &run, NULL, &error) != COEVO_OK)
        coevo_task_fail(task, COEVO_FAILED, "%s", error.message);
    if (collector.ties.count > estimate.edges)
        coevo_task_fail(task, COEVO_FAILED, "%zu ties exceed the estimate's bound of %zu",
                        collector.ties.count, estimate.edges);
    int32_t users = (int32_t)estimate.nodes;
    return (platform_result){
        run.series, run.step_count,
        coevo_graph_from_edges(task, users, users, collector.ties.at, collector.ties.count)};
}

platform_result platform_run(coevo_task *task, const coevo_platform_settings *settings,
                             uint32_t seed)
{
    return platform_run_as(task, model, settings, seed);
}
