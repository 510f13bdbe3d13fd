/* A run's quantities. The verdict is one quantity for each possible answer, of which one is 1, so
 * that the plain file explains itself and a mean over runs is a rate. */
#ifndef RECOGNITION_SUMMARY_H
#define RECOGNITION_SUMMARY_H

#include "synthesis.h"
#include "verdict.h"

/* Each group has a quantity for each verdict, each hypothesis, or each hypothesis but none. */
enum {
    VERDICT_GROUP = 0,
    LOSS_GROUP = VERDICT_GROUP + VERDICTS,
    GAIN_GROUP = LOSS_GROUP + HYPOTHESES,
    Z_GROUP = GAIN_GROUP + HYPOTHESES - 1,
    EFFECT_GROUP = Z_GROUP + HYPOTHESES - 1,
    Z_CONTROLLED_GROUP = EFFECT_GROUP + HYPOTHESES - 1,
    Z_RUNNER_UP = Z_CONTROLLED_GROUP + HYPOTHESES - 1,
    USED_PAIRS,
    REAL_PAIRS,
    POPULATION,
    PAIRS_YEAR,
    CROWDED_PAPERS,
    PLANTED_EFFECT,
    PARTNER_DISPERSION,
    QUANTITIES
};

extern const coevo_output coevo_recognition_quantities[QUANTITIES];

/* `synthesis` is NULL for real pairs. */
void coevo_summarise_audit(const coevo_study *study, const coevo_future *future,
                           const coevo_synthesis *synthesis, const coevo_audit *audit);

#endif
