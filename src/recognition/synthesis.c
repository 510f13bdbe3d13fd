#include "synthesis.h"

#include "candidates.h"
#include "details.h"
#include "regression.h"
#include "user_model.h"

#include "coevo/shortlist.h"

#include <math.h>

/* ---- Step 1: the neutral user model ---- */

static coevo_edge draw_strangers(const coevo_future *future, coevo_random *random)
{
    const coevo_population *population = &future->population;
    for (;;) {
        int32_t one = population->authors[coevo_random_below(random, population->count)];
        int32_t other = population->authors[coevo_random_below(random, population->count)];
        if (one != other && !coevo_graph_has_edge(&future->coauthors, one, other))
            return (coevo_edge){one, other};
    }
}

static const void *fit_neutral_model(const coevo_study *study, const coevo_future *future)
{
    size_t count = 0;
    coevo_edge *pairs =
        COEVO_SCRATCH(study->task, coevo_edge, coevo_graph_edge_count(&future->coauthors));
    for (int32_t author = 0; author < study->history.author_count; author++)
        COEVO_FOR_EACH_NEIGHBOUR (other, &future->coauthors, author)
            if (author < *other)
                pairs[count++] = (coevo_edge){author, *other};
    coevo_random random = coevo_study_random(study, FOR_STRANGERS, 0, 0);
    for (size_t i = 0; i < count; i++)
        pairs[count + i] = draw_strangers(future, &random);
    coevo_author_pairs examples =
        coevo_describe_pairs(study->task, &study->describer, pairs, 2 * count);
    coevo_infosphere hindsight = coevo_infosphere_in_hindsight(
        study->task, &study->history, future, study->settings->hindsight_noise, study->run->seed);
    return coevo_fit_user_model(study, &examples, &hindsight, 0);
}

/* ---- Step 2: how many partners, and which ---- */

typedef struct {
    double *means; /* by place in the population */
    double dispersion;
} count_model;

static count_model fit_count_model(const coevo_study *study, const coevo_future *future)
{
    const coevo_population *population = study->population;
    const double just_enough_for_a_constant_feature = 1e-6;
    coevo_regression regression = coevo_regression_start(
        study->task, population->count, 1 + AUTHOR_FEATURES, just_enough_for_a_constant_feature);
    for (int32_t place = 0; place < population->count; place++) {
        int32_t author = population->authors[place];
        for (int feature = 0; feature < AUTHOR_FEATURES; feature++)
            regression.inputs[place][1 + feature] = study->describer.authors[author][feature];
        regression.outcomes[place] = coevo_graph_degree(&future->coauthors, author);
    }
    double weights[MOST_COLUMNS] = {0};
    count_model model = {COEVO_SCRATCH(study->task, double, population->count),
                         coevo_fit_counts(study->task, &regression, weights)};
    for (int32_t place = 0; place < population->count; place++)
        model.means[place] = exp(coevo_regression_predict(&regression, place, weights));
    coevo_emit_partner_counts(study, regression.outcomes, model.means);
    return model;
}

/* A Poisson draw, as the arrivals in a Gamma-distributed time. */
static int32_t draw_count(coevo_random *random, double mean, double dispersion, int32_t most)
{
    double time = mean * dispersion * exp(coevo_random_log_gamma(random, 1 / dispersion));
    int32_t count = 0;
    while (count < most && (time += log(coevo_random_uniform(random))) > 0)
        count++;
    return count;
}

typedef struct {
    const coevo_study *study;
    const coevo_infosphere *truth;
    const void *unexposed, *exposed; /* the neutral model under no recommender, and the truth */
    double covariation, variation; /* of exposure with the rise in logit, and itself, by chooser */
    COEVO_ARRAY(coevo_edge) picks;
} world;

static float *planted_logits(world *making, const coevo_author_pairs *pairs)
{
    const coevo_study *study = making->study;
    float *logits = COEVO_SCRATCH(study->task, float, 2 * pairs->count);
    float *exposed = logits + pairs->count;
    study->user_model->predict(study, making->unexposed, pairs, logits);
    study->user_model->predict(study, making->exposed, pairs, exposed);
    double rises = 0, exposures = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        float rise = (float)study->settings->exposure_scale * (exposed[i] - logits[i]);
        int exposure = coevo_exposure(making->truth, pairs->at[i]);
        logits[i] += rise;
        rises += rise;
        exposures += exposure;
        making->covariation += (double)exposure * rise;
        making->variation += exposure * exposure;
    }
    if (exposures > 0) {
        making->covariation -= exposures * rises / (double)pairs->count;
        making->variation -= exposures * exposures / (double)pairs->count;
    }
    return logits;
}

/* The best few after adding Gumbel noise are a weighted draw without replacement. */
static void pick_partners(world *making, const coevo_candidates *candidates, int32_t wanted)
{
    coevo_task *task = making->study->task;
    coevo_mark mark = coevo_scratch_mark(task);
    coevo_edge *pairs = COEVO_SCRATCH(task, coevo_edge, candidates->count);
    for (int32_t i = 0; i < candidates->count; i++)
        pairs[i] = (coevo_edge){candidates->author, candidates->at[i]};
    coevo_author_pairs described =
        coevo_describe_pairs(task, &making->study->describer, pairs, candidates->count);
    float *scores = planted_logits(making, &described);
    coevo_random random = coevo_study_random(making->study, FOR_PARTNERS, candidates->author, 0);
    coevo_shortlist best = coevo_shortlist_start(task, wanted);
    for (int32_t i = 0; i < candidates->count; i++) {
        float noise = -logf((float)-log(coevo_random_uniform(&random)));
        coevo_shortlist_offer(best, scores[i] + noise, candidates->at[i]);
    }
    int32_t *partners = COEVO_SCRATCH(task, int32_t, wanted);
    for (int i = 0, found = coevo_shortlist_read(best, wanted, partners); i < found; i++)
        COEVO_PUSH(task, making->picks, (coevo_edge){candidates->author, partners[i]});
    coevo_scratch_release(task, mark);
}

coevo_synthesis coevo_synthesise_pairs(const coevo_study *study, const coevo_future *future,
                                       const coevo_infosphere *truth)
{
    coevo_mark mark = coevo_scratch_mark(study->task);
    const void *neutral = fit_neutral_model(study, future);
    world making = {.study = study, .truth = truth};
    making.unexposed =
        study->user_model->expose(study, neutral, &study->hypotheses[NO_RECOMMENDER]);
    making.exposed = study->user_model->expose(study, neutral, truth);
    count_model counts = fit_count_model(study, future);
    coevo_candidates candidates = coevo_candidates_start(study, truth);
    for (int32_t place = 0; place < study->population->count; place++) {
        int32_t author = study->population->authors[place];
        coevo_random random = coevo_study_random(study, FOR_PARTNER_COUNTS, author, 0);
        int32_t wanted = draw_count(&random, counts.means[place] / 2, counts.dispersion,
                                    study->population->count);
        if (wanted == 0)
            continue;
        coevo_candidates_find(&candidates, author);
        pick_partners(&making, &candidates, wanted);
    }
    coevo_scratch_release(study->task, mark);
    int32_t authors = study->history.author_count;
    return (coevo_synthesis){
        coevo_graph_from_edges(study->task, authors, authors, making.picks.at, making.picks.count),
        making.variation > 0 ? making.covariation / making.variation : 0, counts.dispersion};
}
