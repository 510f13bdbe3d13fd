/* The cost model: a model's own estimates, corrected by measurement, and the engine's share. */
#ifndef COEVO_SCHEDULE_COST_H
#define COEVO_SCHEDULE_COST_H

#include "coevo/plan.h"

/* Sets the plan's `seconds` and `measured_count`. A configuration with finished runs takes their
 * mean time. The others take the model's estimate, times what the finished runs took over what it
 * expected of them. */
void coevo_cost_correct(coevo_task *task, coevo_plan *plan);

/* The most runs in a batch, whose series a worker holds all at once. */
size_t coevo_cost_largest_batch(const coevo_shape *shape);

#endif
