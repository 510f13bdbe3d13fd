/* How well scores tell positive examples from negative ones. */
#ifndef COEVO_LOSS_H
#define COEVO_LOSS_H

#include "coevo/graph.h"

/* The mean binary cross-entropy of `count` logits, of which the first `positives` are positive
 * examples; NaN if there are none, and not finite if a logit is not. Unless it is NULL, `gradient`
 * gets the mean's derivative by each logit, and may be `logits` itself.
 * With every example a positive difference of two scores, this is the BPR loss. */
double coevo_logistic_loss(const float *logits, size_t count, size_t positives, float *gradient);

/* scores[i] = the dot product of the two rows that pair i names, in rows[][width]. The width is a
 * multiple of 16. */
void coevo_pair_scores(const float *rows, int width, const coevo_edge *pairs, size_t count,
                       float *scores);

/* Adds to the gradient by the rows, given that by the scores. */
void coevo_pair_scores_backward(const float *rows, int width, const coevo_edge *pairs, size_t count,
                                const float *score_gradient, float *gradient);

/* Scales rows[count][width] to unit length, so that their scores are cosines. Rows of zeros stay
 * so. Returns the sum of the squares that they had. */
double coevo_normalise(float *rows, int width, size_t count);

/* The area under the ROC curve: the chance that a positive outscores a negative, a tie counting
 * half. Exact, in linear time. NaN if either set is empty or any score is NaN. */
double coevo_auc(coevo_task *task, const float *positives, size_t positive_count,
                 const float *negatives, size_t negative_count);

#endif
