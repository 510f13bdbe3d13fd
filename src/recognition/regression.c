#include "regression.h"

#include "coevo/blas.h"

#include <math.h>
#include <string.h>

enum { MOST_STEPS = 100, BLOCK = 256 };

/* A Bernoulli outcome and a negative-binomial count have the same loss but for two constants:
 *
 *     trials * log(1 + exp(z)) - outcome * z,  where z = predictor + offset.
 *
 * The first has one trial and no offset. The second has outcome + 1 / dispersion trials, and the
 * offset log(dispersion). A dispersion of 0 here means the first. */
typedef struct {
    const coevo_regression *data;
    double dispersion;
} likelihood;

typedef struct {
    double loss, slope, curvature;
} term;

typedef struct {
    double loss, gradient[MOST_COLUMNS], hessian[MOST_COLUMNS][MOST_COLUMNS];
} expansion;

coevo_regression coevo_regression_start(coevo_task *task, int32_t rows, int columns, double penalty)
{
    coevo_regression regression = {rows, columns, NULL, COEVO_SCRATCH(task, double, rows), penalty};
    regression.inputs = coevo_scratch_take(task, rows, sizeof *regression.inputs);
    for (int32_t row = 0; row < rows; row++)
        regression.inputs[row][0] = 1;
    return regression;
}

double coevo_regression_predict(const coevo_regression *regression, int32_t row,
                                const double *weights)
{
    double sum = 0;
    for (int column = 0; column < regression->columns; column++)
        sum += regression->inputs[row][column] * weights[column];
    return sum;
}

static term term_of(likelihood model, int32_t row, const double *weights)
{
    double z = coevo_regression_predict(model.data, row, weights);
    double outcome = model.data->outcomes[row], trials = 1;
    if (model.dispersion > 0) {
        z += log(model.dispersion);
        trials = outcome + 1 / model.dispersion;
    }
    double tail = exp(-fabs(z)), chance = (z > 0 ? 1 : tail) / (1 + tail);
    return (term){trials * ((z > 0 ? z : 0) + log1p(tail)) - outcome * z, trials * chance - outcome,
                  trials * tail / ((1 + tail) * (1 + tail))};
}

static expansion expand(likelihood model, const double *weights)
{
    const coevo_regression *data = model.data;
    expansion at = {0};
    double scaled[BLOCK][MOST_COLUMNS];
    for (int32_t first = 0; first < data->rows; first += BLOCK) {
        int count = data->rows - first < BLOCK ? data->rows - first : BLOCK;
        for (int i = 0; i < count; i++) {
            term row = term_of(model, first + i, weights);
            at.loss += row.loss;
            for (int column = 0; column < data->columns; column++) {
                at.gradient[column] += row.slope * data->inputs[first + i][column];
                scaled[i][column] = row.curvature * data->inputs[first + i][column];
            }
        }
        coevo_dgemm(COEVO_TRANSPOSED, COEVO_AS_IS, data->columns, data->columns, count,
                    (double *)scaled, MOST_COLUMNS, (double *)(data->inputs + first), MOST_COLUMNS,
                    1, (double *)at.hessian, MOST_COLUMNS);
    }
    for (int column = 1; column < data->columns; column++) {
        at.loss += data->penalty * weights[column] * weights[column] / 2;
        at.gradient[column] += data->penalty * weights[column];
        at.hessian[column][column] += data->penalty;
    }
    return at;
}

/* Replaces `vector` by the Hessian's inverse times it. The penalty keeps the Hessian positive
 * definite, so elimination needs no pivoting. */
static void solve(expansion at, int size, double *vector)
{
    for (int pivot = 0; pivot < size; pivot++)
        for (int row = pivot + 1; row < size; row++) {
            double factor = at.hessian[row][pivot] / at.hessian[pivot][pivot];
            for (int column = pivot; column < size; column++)
                at.hessian[row][column] -= factor * at.hessian[pivot][column];
            vector[row] -= factor * vector[pivot];
        }
    for (int row = size - 1; row >= 0; row--) {
        for (int column = row + 1; column < size; column++)
            vector[row] -= at.hessian[row][column] * vector[column];
        vector[row] /= at.hessian[row][row];
    }
}

static void minimise(coevo_task *task, likelihood model, double *weights)
{
    int size = model.data->columns;
    expansion at = expand(model, weights);
    double length = 1;
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        coevo_task_poll(task);
        double step[MOST_COLUMNS], trial[MOST_COLUMNS] = {0}, expected_fall = 0;
        memcpy(step, at.gradient, sizeof step);
        solve(at, size, step);
        for (int column = 0; column < size; column++) {
            trial[column] = weights[column] - length * step[column];
            expected_fall += step[column] * at.gradient[column] / 2;
        }
        if (expected_fall < 1e-6) {
            memcpy(weights, trial, size * sizeof *trial);
            return;
        }
        expansion next = expand(model, trial);
        if (next.loss < at.loss) {
            memcpy(weights, trial, size * sizeof *trial);
            at = next;
            length = 1;
        } else {
            length /= 2;
        }
    }
    coevo_task_fail(task, COEVO_FAILED, "a regression did not converge in %d steps", MOST_STEPS);
}

void coevo_fit_logistic(coevo_task *task, const coevo_regression *regression, double *weights)
{
    minimise(task, (likelihood){regression, 0}, weights);
}

/* The derivative of the counts' log-likelihood by the logarithm of the dispersion. */
static double dispersion_score(const coevo_regression *data, const double *weights,
                               double dispersion)
{
    double score = 0;
    for (int32_t row = 0; row < data->rows; row++) {
        double excess = dispersion * exp(coevo_regression_predict(data, row, weights));
        double count = data->outcomes[row];
        score += log1p(excess) / dispersion - (count + 1 / dispersion) * excess / (1 + excess);
        for (int j = 1; j < (int)count; j++)
            score += j * dispersion / (1 + j * dispersion);
    }
    return score;
}

/* Bisects on the profile likelihood. Counts no more varied than Poisson's end at the low bound. */
double coevo_fit_counts(coevo_task *task, const coevo_regression *regression, double *weights)
{
    double low = 1e-4, high = 1e2, dispersion = 0;
    while (high > low * (1 + 1e-6)) {
        dispersion = sqrt(low * high);
        minimise(task, (likelihood){regression, dispersion}, weights);
        if (dispersion_score(regression, weights, dispersion) > 0)
            low = dispersion;
        else
            high = dispersion;
    }
    return dispersion;
}

double coevo_last_weight_error(coevo_task *task, const coevo_regression *regression,
                               const double *weights, const coevo_edge *pairs, int32_t author_count)
{
    likelihood model = {regression, 0};
    int last = regression->columns - 1;
    double sensitivity[MOST_COLUMNS] = {0};
    sensitivity[last] = 1;
    solve(expand(model, weights), regression->columns, sensitivity);

    coevo_mark mark = coevo_scratch_mark(task);
    double *by_author = COEVO_SCRATCH_ZEROED(task, double, author_count), variance = 0;
    for (int32_t row = 0; row < regression->rows; row++) {
        double influence = term_of(model, row, weights).slope *
                           coevo_regression_predict(regression, row, sensitivity);
        by_author[pairs[row].from] += influence;
        by_author[pairs[row].to] += influence;
        variance -= influence * influence; /* both its authors will count it */
    }
    for (int32_t author = 0; author < author_count; author++)
        variance += by_author[author] * by_author[author];
    coevo_scratch_release(task, mark);
    return sqrt(fmax(variance, sensitivity[last]));
}
