/* From an audit to a verdict. The lowest loss alone would name a recommender in most worlds that
 * have none, so the best recommender is named only if it passes three tests. */
#ifndef RECOGNITION_VERDICT_H
#define RECOGNITION_VERDICT_H

#include "audit.h"

/* The z by which it must beat no recommender, or the verdict is `none`; and by which it must beat
 * the runner-up and survive the rank control, or the verdict is `cannot tell`. */
enum { Z_OVER_NONE = 3, Z_OVER_RUNNER_UP = 2, Z_CONTROLLED = 3 };

enum { CANNOT_TELL = HYPOTHESES, VERDICTS };

typedef struct {
    int verdict; /* a hypothesis, or CANNOT_TELL */
    double z[HYPOTHESES], z_controlled[HYPOTHESES], z_runner_up;
} coevo_judgement;

/* A z is a fall in mean loss over its standard error, which allows for the dependence of a
 * chooser's pairs and for the noise of training. Equal losses give 0. */
coevo_judgement coevo_judge(const coevo_audit *audit);

#endif
