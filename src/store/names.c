#include "layout.h"

#include <string.h>

static const char *const OTHER_NAMES[] = {
    "run",
    "step",
    "metric",
    "quantity",
    "resource",
    "experiment",
    "config",
    "seed",
    "same_as",
    "last_step",
    "seconds",
    "train_seconds",
    "metric_description",
    "quantity_description",
    "resource_description",
    "arithmetic_width",
    "cause_width",
    COEVO_NETWORKS,
    COEVO_INPUTS,
};

void coevo_results_check_names(coevo_task *task, const coevo_model *model)
{
    COEVO_ARRAY(const char *) names = {0};
    for (size_t i = 0; i < COEVO_COUNT(OTHER_NAMES); i++)
        COEVO_PUSH(task, names, OTHER_NAMES[i]);
    for (size_t i = 0; i < COEVO_FIELD_COUNT; i++)
        COEVO_PUSH(task, names, coevo_fields[i].name);
    size_t reserved = names.count;
    for (size_t i = 0; i < model->parameter_count; i++)
        COEVO_PUSH(task, names, model->parameters[i].name);
    for (size_t i = 0; i < model->metric_count; i++)
        COEVO_PUSH(task, names, model->metrics[i].name);
    for (size_t i = 0; i < model->quantity_count; i++)
        COEVO_PUSH(task, names, model->quantities[i].name);

    for (size_t i = reserved; i < names.count; i++)
        for (size_t j = 0; j < i; j++)
            if (strcmp(names.at[i], names.at[j]) == 0)
                coevo_task_fail(task, COEVO_BAD_INPUT, "model '%s' uses the name '%s'%s",
                                model->name, names.at[i],
                                j < reserved ? ", which the results file needs for itself"
                                             : " for two of its parameters and outputs");
}
