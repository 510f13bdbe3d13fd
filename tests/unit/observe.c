#include "observe.h"

#include "coevo/platform.h"
#include "platform_runs.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static observer *current;

double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

int run_program(void (*body)(coevo_task *task, void *argument), void *argument)
{
    coevo_error error;
    coevo_status status = coevo_task_run(body, argument, NULL, &error);
    if (status != COEVO_OK)
        fprintf(stderr, "%s\n", error.message);
    return (int)status;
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

void observe(coevo_task *task, observer *self, const char *assignments, uint32_t seed)
{
    coevo_model model = coevo_platform_model;
    model.simulate = simulate;
    coevo_platform_settings *settings = COEVO_NEW(task, coevo_platform_settings, 1);
    *settings = platform_settings(task, assignments);
    *self = (observer){.inspect = self->inspect,
                       .context = self->context,
                       .settings = &settings->recommending,
                       .recommender = coevo_recommender_choose(&settings->recommending)};
    current = self;
    platform_result result = platform_run_as(task, &model, settings, seed);
    self->series = result.series;
    self->step_count = result.step_count;
    self->estimated_seconds = model.estimate(settings).seconds;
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
