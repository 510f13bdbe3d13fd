/* The recognition model's parameters, and the purposes of its random streams. */
#ifndef RECOGNITION_SETTINGS_H
#define RECOGNITION_SETTINGS_H

#include "coevo/model.h"
#include "coevo/random.h"

#define RECOGNITION_PARAMETERS(X)                                                              \
    X(FILE, corpus, "corpus",                                                                  \
      "A file from `coevo import papers`; without one, a generated corpus")                    \
    X(INTEGER, generated_papers, 4000, 100, 2000000, "Papers in the generated corpus")         \
    X(INTEGER, year, 0, 0, 9999,                                                               \
      "The history ends with this year, and the next gives the pairs; 0 is the last but one")  \
    X(CHOICE, truth, truth_name,                                                               \
      "The corpus's real pairs, or the recommender under which synthetic ones are made")       \
    X(CHOICE, user_model, user_model_name, "What predicts whether two authors write together") \
    X(INTEGER, list_size, 10, 1, 100, "Papers that a recommender shows to each author")        \
    X(INTEGER, hindsight_noise, 10, 0, 1000, "Random branches in each author's hindsight")     \
    X(REAL, exposure_scale, 1, 0, 10, "A factor on the effect planted in synthetic pairs")     \
    X(BOOLEAN, known_lists, true,                                                              \
      "Whether the lightgcn hypothesis has the truth's very lists, or a retrained twin's")     \
    X(INTEGER, max_authors, 50, 2, 500, "A paper with more authors counts as having none")     \
    X(INTEGER, gnn_epochs, 200, 1, 10000, "The most epochs for which a gnn is trained")

typedef struct {
    RECOGNITION_PARAMETERS(COEVO_FIELD)
} coevo_recognition_settings;

/* The choices of `truth`: this one, then each recommender of infosphere.h. */
enum { REAL_TRUTH };

/* The choices of `user_model`. */
enum { LINEAR_USER_MODEL, GNN_USER_MODEL };

enum {
    FOR_CORPUS = COEVO_PURPOSES_MODEL,
    FOR_BRANCHES,
    FOR_STRANGERS,
    FOR_PARTNER_COUNTS,
    FOR_PARTNERS,
    FOR_CHOOSERS,
    FOR_NEGATIVES,
    FOR_FOLDS,
    FOR_GNN_WEIGHTS,
};

#endif
