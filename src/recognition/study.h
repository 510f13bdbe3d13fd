/* What the three steps of a run share. */
#ifndef RECOGNITION_STUDY_H
#define RECOGNITION_STUDY_H

#include "describe.h"
#include "infosphere.h"
#include "settings.h"

typedef struct {
    coevo_run *run;
    coevo_task *task;
    const coevo_recognition_settings *settings;
    const struct coevo_user_model *user_model;
    coevo_history history;
    const coevo_population *population;
    coevo_describer describer;
    coevo_infosphere hypotheses[HYPOTHESES];
} coevo_study;

static inline coevo_random coevo_study_random(const coevo_study *study, uint32_t purpose,
                                              int32_t author, int32_t other)
{
    return coevo_random_at(study->run->seed, purpose, 0, author, other);
}

#endif
