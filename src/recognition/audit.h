/* Step 3: how well each hypothesis explains some pairs. It knows nothing of where they came from.
 *
 * Each pair has a *chooser*: the author who picked the other, or either by a coin if both did. It
 * is used if the other is among the chooser's candidates, and is matched by a candidate with whom
 * the chooser did not write. All hypotheses share these examples. The choosers are split into
 * folds, and a fresh user model for each hypothesis predicts each fold from the others. */
#ifndef RECOGNITION_AUDIT_H
#define RECOGNITION_AUDIT_H

#include "user_model.h"

enum { FOLDS = 5, FEWEST_USABLE_PAIRS = 30 };

typedef struct {
    double *losses; /* by example: the held-out cross-entropy, averaged over the trainings */
    double loss;    /* their mean */
    double training_variance; /* of that mean, were the models trained again */
    coevo_controlled_effect controlled;
} coevo_evidence;

typedef struct {
    coevo_author_pairs examples; /* each half is grouped by `from`, the chooser */
    int *folds;                  /* by example of the first half, and so of its match */
    coevo_evidence evidence[HYPOTHESES];
} coevo_audit;

/* `picks` leads from each author to partners. Fails the task if too few pairs are usable. The
 * result is on the scratch stack. */
coevo_audit coevo_audit_pairs(const coevo_study *study, const coevo_graph *picks);

#endif
