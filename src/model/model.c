#include "coevo/model.h"

#include <math.h>
#include <string.h>

const coevo_array *coevo_input_find(const coevo_input *input, const char *name)
{
    for (size_t i = 0; i < input->array_count; i++)
        if (strcmp(input->arrays[i].name, name) == 0)
            return &input->arrays[i];
    return NULL;
}

void coevo_model_fill(const coevo_model *model, const double *values, const coevo_input *inputs,
                      void *settings)
{
    memset(settings, 0, model->settings_size);
    for (size_t i = 0; i < model->parameter_count; i++) {
        const coevo_parameter *parameter = &model->parameters[i];
        double value = values ? values[i] : parameter->preset;
        void *field = (char *)settings + parameter->offset;
        switch (parameter->type) {
        case COEVO_INTEGER:
        case COEVO_CHOICE:
            *(int *)field = (int)value;
            break;
        case COEVO_REAL:
            *(double *)field = value;
            break;
        case COEVO_BOOLEAN:
            *(bool *)field = value != 0;
            break;
        case COEVO_FILE:
            *(const coevo_input **)field = value == 0 ? NULL : &inputs[(size_t)value - 1];
            break;
        }
    }
}

typedef struct {
    const coevo_model *model;
    coevo_run *run;
} simulation;

static void simulate(coevo_task *task, void *argument)
{
    const simulation *job = argument;
    job->run->task = task;
    job->model->simulate(job->run);
}

coevo_status coevo_model_simulate(const coevo_model *model, coevo_run *run, const coevo_stop *stop,
                                  coevo_error *error)
{
    for (size_t i = 0; i < model->metric_count * run->step_count; i++)
        run->series[i] = NAN;
    for (size_t i = 0; i < model->quantity_count; i++)
        run->summary[i] = NAN;
    run->train_seconds = 0;
    coevo_status status = coevo_task_run(simulate, &(simulation){model, run}, stop, error);
    run->task = NULL;
    return status;
}
