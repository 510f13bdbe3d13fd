#include "audit.h"

#include "candidates.h"

#include "coevo/loss.h"

#include <string.h>

static bool is_chooser(const coevo_study *study, const coevo_graph *picks, int32_t author,
                       int32_t partner)
{
    if (!coevo_graph_has_edge(picks, partner, author))
        return true;
    bool is_lower = author < partner;
    coevo_random coin = coevo_study_random(study, FOR_CHOOSERS, is_lower ? author : partner,
                                           is_lower ? partner : author);
    return coevo_random_below(&coin, 2) == is_lower;
}

/* Takes a random candidate, from those left, with whom the author did not write; -1 if none. */
static int32_t take_negative(coevo_candidates *candidates, const coevo_graph *picks,
                             coevo_random *random)
{
    while (candidates->count > 0) {
        int32_t *drawn = &candidates->at[coevo_random_below(random, candidates->count)];
        int32_t other = *drawn;
        *drawn = candidates->at[--candidates->count];
        if (!coevo_graph_has_edge(picks, candidates->author, other) &&
            !coevo_graph_has_edge(picks, other, candidates->author))
            return other;
    }
    return -1;
}

static coevo_author_pairs draw_examples(const coevo_study *study, const coevo_graph *picks)
{
    size_t most = coevo_graph_edge_count(picks), count = 0;
    coevo_edge *pairs = COEVO_SCRATCH(study->task, coevo_edge, 2 * most), *negatives = pairs + most;
    coevo_mark mark = coevo_scratch_mark(study->task);
    coevo_candidates candidates = coevo_candidates_start(study, NULL);
    for (int32_t author = 0; author < picks->node_count; author++) {
        if (coevo_graph_degree(picks, author) == 0)
            continue;
        coevo_task_poll(study->task);
        coevo_candidates_find(&candidates, author);
        coevo_random random = coevo_study_random(study, FOR_NEGATIVES, author, 0);
        COEVO_FOR_EACH_NEIGHBOUR (partner, picks, author) {
            if (!coevo_candidates_include(&candidates, *partner) ||
                !is_chooser(study, picks, author, *partner))
                continue;
            pairs[count] = (coevo_edge){author, *partner};
            negatives[count] = (coevo_edge){author, take_negative(&candidates, picks, &random)};
            count += negatives[count].to >= 0;
        }
    }
    coevo_scratch_release(study->task, mark);
    memmove(pairs + count, negatives, count * sizeof *pairs);
    return coevo_describe_pairs(study->task, &study->describer, pairs, 2 * count);
}

/* Deals the choosers out in random order, so that no fold is empty. */
static int *assign_folds(const coevo_study *study, const coevo_author_pairs *examples)
{
    size_t half = examples->count / 2, chooser_count = 0;
    int *folds = COEVO_SCRATCH(study->task, int, half);
    int32_t *starts = COEVO_SCRATCH(study->task, int32_t, half);
    for (size_t i = 0; i < half; i++)
        if (i == 0 || examples->at[i].from != examples->at[i - 1].from)
            starts[chooser_count++] = (int32_t)i;
    if (half < FEWEST_USABLE_PAIRS || chooser_count < 2 * (size_t)FOLDS)
        coevo_task_fail(
            study->task, COEVO_BAD_INPUT,
            "too few pairs to decide: in %d, %zu pairs of %zu choosers were near enough "
            "to compare with others, and it takes %d of %d",
            study->history.year + 1, half, chooser_count, FEWEST_USABLE_PAIRS, 2 * FOLDS);
    coevo_random random = coevo_study_random(study, FOR_FOLDS, 0, 0);
    coevo_random_shuffle(&random, starts, chooser_count, chooser_count);
    for (size_t dealt = 0; dealt < chooser_count; dealt++) {
        int32_t chooser = examples->at[starts[dealt]].from;
        for (size_t i = starts[dealt]; i < half && examples->at[i].from == chooser; i++)
            folds[i] = (int)(dealt % FOLDS);
    }
    return folds;
}

/* Trains on the other folds, adds its share to the losses of this one, and returns their sum. */
static double predict_fold(const coevo_study *study, coevo_audit *audit, int hypothesis, int fold,
                           int training)
{
    coevo_task *task = study->task;
    const coevo_user_model *model = study->user_model;
    const coevo_infosphere *infosphere = &study->hypotheses[hypothesis];
    size_t half = audit->examples.count / 2;
    coevo_mark mark = coevo_scratch_mark(task);
    bool *is_known = COEVO_SCRATCH(task, bool, half);
    for (size_t i = 0; i < half; i++)
        is_known[i] = audit->folds[i] != fold;
    coevo_author_pairs known = coevo_select_examples(task, &audit->examples, is_known);
    uint32_t stream = (1 + hypothesis * FOLDS + fold) * MOST_TRAININGS + training;
    const void *fitted = coevo_fit_user_model(study, &known, infosphere, stream);
    float *logits = COEVO_SCRATCH(task, float, 2 * half);
    model->predict(study, model->expose(study, fitted, infosphere), &audit->examples, logits);

    double sum = 0;
    for (size_t i = 0; i < 2 * half; i++)
        if (!is_known[i % half]) {
            double loss = coevo_logistic_loss(&logits[i], 1, i < half, NULL);
            audit->evidence[hypothesis].losses[i] += loss / model->trainings;
            sum += loss;
        }
    coevo_scratch_release(task, mark);
    return sum;
}

static void cross_validate(const coevo_study *study, coevo_audit *audit, int hypothesis)
{
    coevo_evidence *evidence = &audit->evidence[hypothesis];
    size_t count = audit->examples.count;
    evidence->losses = COEVO_SCRATCH_ZEROED(study->task, double, count);
    for (int fold = 0; fold < FOLDS; fold++) {
        double first = predict_fold(study, audit, hypothesis, fold, 0) / (double)count;
        double second = study->user_model->trainings == 1
                            ? first
                            : predict_fold(study, audit, hypothesis, fold, 1) / (double)count;
        evidence->loss += (first + second) / 2;
        evidence->training_variance += (first - second) * (first - second) / 4;
    }
}

coevo_audit coevo_audit_pairs(const coevo_study *study, const coevo_graph *picks)
{
    coevo_audit audit = {.examples = draw_examples(study, picks)};
    audit.folds = assign_folds(study, &audit.examples);
    for (int hypothesis = 0; hypothesis < HYPOTHESES; hypothesis++) {
        cross_validate(study, &audit, hypothesis);
        if (hypothesis != NO_RECOMMENDER)
            audit.evidence[hypothesis].controlled =
                coevo_control_for_rank(study, &audit.examples, &study->hypotheses[hypothesis]);
    }
    return audit;
}
