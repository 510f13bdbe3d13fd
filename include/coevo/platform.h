/* The platform model: users post, read, react and follow, while a recommender learns from them and
 * fills part of their feeds. docs/platform.md gives every rule. */
#ifndef COEVO_PLATFORM_H
#define COEVO_PLATFORM_H

#include "coevo/model.h"
#include "coevo/recommend.h"

extern const coevo_model coevo_platform_model;

/* The model's `simulate`, with this recommender in place of the one that the settings name. */
void coevo_platform_simulate_with(coevo_run *run, const coevo_recommender *recommender);

#endif
