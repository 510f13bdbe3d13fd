/* Steps 1 and 2: pairs as they would have been under a known recommender.
 *
 * A neutral user model is fitted to the real pairs under the hindsight infosphere, against as many
 * pairs of the population who did not write together. Each author then draws a number of partners
 * from a negative-binomial regression on the author features, halved because both ends draw, and
 * picks that many candidates without replacement, in proportion to the neutral model's odds under
 * the truth. The candidates are the same for every truth that is a hypothesis. */
#ifndef RECOGNITION_SYNTHESIS_H
#define RECOGNITION_SYNTHESIS_H

#include "study.h"

typedef struct {
    coevo_graph picks;     /* author to the partners picked; on the scratch stack */
    double planted_effect; /* the slope of log-odds on exposure, among a chooser's candidates */
    double dispersion;     /* of the number of partners */
} coevo_synthesis;

coevo_synthesis coevo_synthesise_pairs(const coevo_study *study, const coevo_future *future,
                                       const coevo_infosphere *truth);

#endif
