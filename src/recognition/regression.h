/* Small regressions, by Newton's method in double precision. */
#ifndef RECOGNITION_REGRESSION_H
#define RECOGNITION_REGRESSION_H

#include "coevo/graph.h"

enum { MOST_COLUMNS = 24 };

/* The first column is all ones, and its weight is not penalised. */
typedef struct {
    int32_t rows;
    int columns;
    double (*inputs)[MOST_COLUMNS];
    double *outcomes;
    double penalty; /* times half the weights' squares, is added to the summed loss */
} coevo_regression;

/* With its first column filled, on the scratch stack. */
coevo_regression coevo_regression_start(coevo_task *task, int32_t rows, int columns,
                                        double penalty);

/* The linear predictor: a logit, or the logarithm of a mean. */
double coevo_regression_predict(const coevo_regression *regression, int32_t row,
                                const double *weights);

/* Logistic regression of outcomes that are 0 or 1, starting from the given weights. */
void coevo_fit_logistic(coevo_task *task, const coevo_regression *regression, double *weights);

/* Negative-binomial regression of counts, whose variance is mean + dispersion * mean^2. Fits both
 * by maximum likelihood, and returns the dispersion. */
double coevo_fit_counts(coevo_task *task, const coevo_regression *regression, double *weights);

/* The standard error of a fitted logistic regression's last weight, when each row is about a pair
 * of authors and rows that share one may be dependent: the dyadic sandwich of Fafchamps and Gubert
 * (2007). It is never less than the error for independent rows, because a sandwich of few clusters
 * can be far too small. */
double coevo_last_weight_error(coevo_task *task, const coevo_regression *regression,
                               const double *weights, const coevo_edge *pairs,
                               int32_t author_count);

#endif
