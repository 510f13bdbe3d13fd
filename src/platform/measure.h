/* The families of metrics, which coevo_platform_measure records at every step. */
#ifndef COEVO_PLATFORM_MEASURE_H
#define COEVO_PLATFORM_MEASURE_H

#include "metrics.h"
#include "state.h"

#define RECORD(platform, name, value) \
    coevo_run_record((platform)->run, METRIC_##name, (platform)->step, value)

/* NaN where there is nothing to take a share or a mean of. */
static inline double per(double amount, double count)
{
    return count > 0 ? amount / count : NAN;
}

/* The entropy of the topics behind `total` counts, from 0 for one topic to 1 for all equally. */
double coevo_platform_topic_entropy(coevo_platform *platform, const int32_t *counts, size_t total);

/* `structure` numbers only the users who are not remote. */
void coevo_platform_measure_users(coevo_platform *platform, const coevo_structure *structure);

#endif
