/* How well scores tell positive examples from negative ones. */
#ifndef COEVO_LOSS_H
#define COEVO_LOSS_H

#include "coevo/task.h"

/* The mean binary cross-entropy of `count` logits, of which the first `positives` are positive
 * examples; NaN if there are none, and not finite if a logit is not. Unless it is NULL, `gradient`
 * gets the mean's derivative by each logit, and may be `logits` itself.
 * With every example a positive difference of two scores, this is the BPR loss. */
double coevo_logistic_loss(const float *logits, size_t count, size_t positives, float *gradient);

/* The area under the ROC curve: the chance that a positive outscores a negative, a tie counting
 * half. Exact, in linear time. NaN if either set is empty or any score is NaN. */
double coevo_auc(coevo_task *task, const float *positives, size_t positive_count,
                 const float *negatives, size_t negative_count);

#endif
