/* Runs the platform model with its recommender watched. */
#ifndef OBSERVE_H
#define OBSERVE_H

#include "coevo/recommend.h"

typedef struct observer observer;

struct observer {
    /* Optional. Called after each ranking, with a scratch mark around it. */
    void (*inspect)(observer *self, const coevo_view *view, const coevo_ranking *ranking);
    void *context;

    /* The rest is filled in. */
    coevo_task *task;
    const coevo_recommender_settings *settings;
    const coevo_recommender *recommender;
    void *state;
    int rankings;
    double train_seconds, rank_seconds; /* of the process's CPU time */
    double estimated_seconds;           /* by the model, for the whole run */
    const float *series;
    size_t step_count;
};

/* `assignments` is like "n_users=50 recommender=random". A mistake in it fails the task. The
 * results last as long as the task. */
void observe(coevo_task *task, observer *self, const char *assignments, uint32_t seed);

/* A metric's mean over the steps at which it is defined. */
double observed_mean(const observer *self, const char *metric);

double cpu_seconds(void);

/* For a benchmark's main: runs a task, prints any failure, and returns the exit status. */
int run_program(void (*body)(coevo_task *task, void *argument), void *argument);

#endif
