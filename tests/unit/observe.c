#include "observe.h"

#include "coevo/platform.h"
#include "platform/parameters.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static observer *current;

double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static void *create(coevo_task *task, const coevo_recommender_settings *settings,
                    const coevo_view *view)
{
    return current->state = current->recommender->create(task, settings, view);
}

static void train(void *state, const coevo_view *view, coevo_training *report)
{
    double start = cpu_seconds();
    current->recommender->train(state, view, report);
    current->train_seconds += cpu_seconds() - start;
}

static void rank(void *state, const coevo_view *view, coevo_ranking *ranking)
{
    double start = cpu_seconds();
    current->recommender->rank(state, view, ranking);
    current->rank_seconds += cpu_seconds() - start;
    coevo_mark mark = coevo_scratch_mark(current->task);
    if (current->inspect)
        current->inspect(current, view, ranking);
    coevo_scratch_release(current->task, mark);
    current->rankings++;
}

static void simulate(coevo_run *run)
{
    coevo_recommender watched = *current->recommender;
    watched.create = create;
    watched.train = watched.train ? train : NULL;
    watched.rank = watched.rank ? rank : NULL;
    current->task = run->task;
    coevo_platform_simulate_with(run, &watched);
}

static double value_of(const coevo_parameter *parameter, const char *text)
{
    for (int i = 0; parameter->choice && parameter->choice(i); i++)
        if (strcmp(parameter->choice(i), text) == 0)
            return i;
    return strtod(text, NULL);
}

static void *settings_from(coevo_task *task, const coevo_model *model, const char *assignments)
{
    double *values = COEVO_NEW(task, double, model->parameter_count);
    for (size_t i = 0; i < model->parameter_count; i++)
        values[i] = model->parameters[i].preset;
    char name[64], text[64];
    for (int used; sscanf(assignments, " %63[^=]=%63s%n", name, text, &used) == 2;
         assignments += used) {
        size_t i = 0;
        while (strcmp(model->parameters[i].name, name) != 0)
            if (++i == model->parameter_count)
                coevo_task_fail(task, COEVO_BAD_INPUT, "no parameter %s", name);
        values[i] = value_of(&model->parameters[i], text);
    }
    void *settings = COEVO_NEW(task, char, model->settings_size);
    coevo_model_fill(model, values, NULL, settings);
    return settings;
}

void observe(coevo_task *task, observer *self, const char *assignments, uint32_t seed)
{
    coevo_model model = coevo_platform_model;
    model.simulate = simulate;
    const coevo_platform_settings *settings = settings_from(task, &model, assignments);
    coevo_error error;
    if (model.check(settings, &error) != COEVO_OK)
        coevo_task_fail(task, COEVO_BAD_INPUT, "%s", error.message);
    coevo_estimate estimate = model.estimate(settings);
    *self = (observer){.inspect = self->inspect,
                       .context = self->context,
                       .settings = &settings->recommending,
                       .recommender = coevo_recommender_choose(&settings->recommending),
                       .estimated_seconds = estimate.seconds,
                       .series = COEVO_NEW(task, float, model.metric_count *estimate.step_count),
                       .step_count = estimate.step_count};
    coevo_run run = {
        .settings = settings, .seed = seed, .series = self->series, .step_count = self->step_count};
    current = self;
    if (coevo_model_simulate(&model, &run, NULL, &error) != COEVO_OK)
        coevo_task_fail(task, COEVO_FAILED, "%s", error.message);
}

double observed_mean(const observer *self, const char *metric)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < coevo_platform_model.metric_count * self->step_count; i++)
        if (!isnan(self->series[i]) &&
            strcmp(coevo_platform_model.metrics[i / self->step_count].name, metric) == 0)
            sum += self->series[i], count++;
    return sum / count;
}
