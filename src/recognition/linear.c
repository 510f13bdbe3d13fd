#include "regression.h"
#include "user_model.h"

#include <math.h>

enum { FIRST_EXTRA = 1 + PAIR_FEATURES, RANK_TERMS = 3 };

static const double PENALTY = 1;

typedef struct {
    double weights[MOST_COLUMNS]; /* the intercept's, the pair features', exposure's */
    const coevo_infosphere *infosphere;
} linear;

/* Leaves `extra` columns to be filled between the pair features and exposure. */
static coevo_regression regression_of(coevo_task *task, const coevo_author_pairs *examples,
                                      const coevo_infosphere *infosphere, int extra)
{
    coevo_regression regression =
        coevo_regression_start(task, (int32_t)examples->count, FIRST_EXTRA + extra + 1, PENALTY);
    for (size_t row = 0; row < examples->count; row++) {
        for (int feature = 0; feature < PAIR_FEATURES; feature++)
            regression.inputs[row][1 + feature] = examples->features[row][feature];
        regression.inputs[row][FIRST_EXTRA + extra] = coevo_exposure(infosphere, examples->at[row]);
        regression.outcomes[row] = row < examples->count / 2;
    }
    return regression;
}

static const void *fit(const coevo_study *study, const coevo_author_pairs *examples,
                       const coevo_infosphere *infosphere, __attribute__((unused)) uint32_t stream)
{
    linear *model = COEVO_SCRATCH(study->task, linear, 1);
    coevo_mark mark = coevo_scratch_mark(study->task);
    coevo_regression regression = regression_of(study->task, examples, infosphere, 0);
    *model = (linear){0};
    coevo_fit_logistic(study->task, &regression, model->weights);
    if (model->weights[FIRST_EXTRA] < 0) {
        /* Starting afresh gives the very bits of the fit without a recommender, so they tie. */
        *model = (linear){0};
        for (int32_t row = 0; row < regression.rows; row++)
            regression.inputs[row][FIRST_EXTRA] = 0;
        coevo_fit_logistic(study->task, &regression, model->weights);
    }
    coevo_scratch_release(study->task, mark);
    return model;
}

static const void *expose(const coevo_study *study, const void *fitted,
                          const coevo_infosphere *infosphere)
{
    linear *model = COEVO_SCRATCH(study->task, linear, 1);
    *model = *(const linear *)fitted;
    model->infosphere = infosphere;
    return model;
}

static void predict(__attribute__((unused)) const coevo_study *study, const void *exposed,
                    const coevo_author_pairs *pairs, float *logits)
{
    const linear *model = exposed;
    for (size_t i = 0; i < pairs->count; i++) {
        double logit = model->weights[0];
        for (int feature = 0; feature < PAIR_FEATURES; feature++)
            logit += model->weights[1 + feature] * pairs->features[i][feature];
        int exposure = coevo_exposure(model->infosphere, pairs->at[i]);
        logits[i] = (float)(logit + model->weights[FIRST_EXTRA] * exposure);
    }
}

const coevo_user_model coevo_linear_user_model = {1, fit, expose, predict};

static void add_rank_terms(int rank, double *terms)
{
    if (rank == 0)
        return;
    terms[0] += 1;
    terms[1] += log(rank);
    terms[2] += log(rank) * log(rank);
}

coevo_controlled_effect coevo_control_for_rank(const coevo_study *study,
                                               const coevo_author_pairs *examples,
                                               const coevo_infosphere *infosphere)
{
    coevo_task *task = study->task;
    coevo_mark mark = coevo_scratch_mark(task);
    coevo_regression regression = regression_of(task, examples, infosphere, RANK_TERMS);
    coevo_pair_ranks *ranks = coevo_best_ranks(task, infosphere, examples->at, examples->count);
    for (int32_t row = 0; row < regression.rows; row++) {
        double *terms = regression.inputs[row] + FIRST_EXTRA;
        terms[0] = terms[1] = terms[2] = 0;
        add_rank_terms(ranks[row].forward, terms);
        add_rank_terms(ranks[row].backward, terms);
    }
    double weights[MOST_COLUMNS] = {0};
    coevo_fit_logistic(task, &regression, weights);
    double error = coevo_last_weight_error(task, &regression, weights, examples->at,
                                           study->history.author_count);
    coevo_scratch_release(task, mark);
    return (coevo_controlled_effect){weights[regression.columns - 1], error};
}
