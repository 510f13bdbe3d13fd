/* A user model gives the log-odds that two authors write together, given what each was shown.
 *
 * *Examples* are pairs of which the first half did write together and the second half did not.
 * What the functions return is on the scratch stack. */
#ifndef RECOGNITION_USER_MODEL_H
#define RECOGNITION_USER_MODEL_H

#include "study.h"

typedef struct coevo_user_model {
    /* How often to fit it, each time from another `stream`: twice tells the noise of training. */
    int trainings;

    const void *(*fit)(const coevo_study *study, const coevo_author_pairs *examples,
                       const coevo_infosphere *infosphere, uint32_t stream);

    /* Puts a fitted model under an infosphere, which need not be the one it was fitted under. */
    const void *(*expose)(const coevo_study *study, const void *fitted,
                          const coevo_infosphere *infosphere);

    void (*predict)(const coevo_study *study, const void *exposed, const coevo_author_pairs *pairs,
                    float *logits);
} coevo_user_model;

enum { MOST_TRAININGS = 2 };

/* Logistic regression on the pair features and exposure, with an L2 penalty of 1. Exposure's weight
 * is kept from going negative: a list that marks pairs as unlikely has not brought them about. */
extern const coevo_user_model coevo_linear_user_model;

/* The network of gnn_network.h. An eighth of the examples validate it, and it keeps the weights of
 * its best epoch, having stopped 15 epochs later. */
extern const coevo_user_model coevo_gnn_user_model;

/* The rank control. A recommender that only predicts who is alike also predicts who writes
 * together, though nobody saw it. But its influence fades smoothly down its ranking, where a list
 * that was seen has a step at its end. So this adds 1, log r and log^2 r of each author's best rank
 * r for the other to the linear model, and gives the weight that exposure still has. */
typedef struct {
    double weight, error;
} coevo_controlled_effect;

coevo_controlled_effect coevo_control_for_rank(const coevo_study *study,
                                               const coevo_author_pairs *examples,
                                               const coevo_infosphere *infosphere);

/* Fits the study's user model, and counts the time as training. */
const void *coevo_fit_user_model(const coevo_study *study, const coevo_author_pairs *examples,
                                 const coevo_infosphere *infosphere, uint32_t stream);

/* The examples i for which keep[i] holds, i being below half their count, with their negatives. */
coevo_author_pairs coevo_select_examples(coevo_task *task, const coevo_author_pairs *examples,
                                         const bool *keep);

#endif
