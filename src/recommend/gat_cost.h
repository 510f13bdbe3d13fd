/* What the GAT recommender costs. */
#ifndef COEVO_GAT_COST_H
#define COEVO_GAT_COST_H

#include "coevo/recommend.h"

coevo_cost coevo_gat_estimate(const coevo_recommender_settings *settings,
                              const coevo_workload *load);

#endif
