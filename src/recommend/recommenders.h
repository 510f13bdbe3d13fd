/* The rows of the table in recommenders.c, and what they share. */
#ifndef COEVO_RECOMMENDERS_H
#define COEVO_RECOMMENDERS_H

#include "coevo/recommend.h"

extern const coevo_recommender coevo_gat_recommender, coevo_similarity_recommender,
    coevo_random_recommender, coevo_popularity_recommender, coevo_pagerank_recommender,
    coevo_lightgcn_recommender;

/* The row that the settings name, and what may be wrapped around it. */
const coevo_recommender *coevo_recommender_named(const coevo_recommender_settings *settings);
extern const coevo_recommender coevo_diversity_reranker;

/* For estimates, whose coefficients were fitted to platform runs on one core of an AMD Zen 5.
 * Scattered reads take up to twice as long once a platform outgrows the caches. */
static inline double coevo_seconds_at_scale(const coevo_workload *load, double nanoseconds)
{
    return 1e-9 * nanoseconds * (1 + load->users / (load->users + 10000));
}

#endif
