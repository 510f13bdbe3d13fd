/* Recommenders, behind one interface. Each is one file in src/recommend and one row of the table
 * in recommenders.c. */
#ifndef COEVO_RECOMMEND_H
#define COEVO_RECOMMEND_H

#include "coevo/model.h"
#include "coevo/view.h"

/* clang-format off */
#define COEVO_RECOMMENDER_PARAMETERS(X) \
    X(CHOICE, recommender, coevo_recommender_name, "What fills the recommended slots") \
    X(INTEGER, train_history, 25, 1, 100000, "Steps of interactions that a recommender learns from") \
    X(INTEGER, gat_hidden, 64, 1, 1024, "Width of each attention layer, over all its heads") \
    X(INTEGER, gat_heads, 8, 1, 64, "Attention heads in each layer") \
    X(INTEGER, gat_neighbours, 32, 1, 100000, "Most neighbours that a node hears") \
    X(REAL, gat_dropout, 0.3, 0, 0.95, "Dropout on attention and on the hidden layer") \
    X(REAL, gat_validation, 0.1, 0, 0.9, "Share of interactions held out for early stopping") \
    X(INTEGER, gat_epochs, 50, 1, 100000, "Most epochs in a training cycle") \
    X(INTEGER, gat_patience, 10, 1, 100000, "Epochs without a better validation loss that end a cycle") \
    X(INTEGER, gat_batches, 1, 1, 10000, "Adam updates in an epoch") \
    X(INTEGER, gat_batch_size, 128, 1, 1000000, "Interactions in an update, beside as many non-interactions") \
    X(REAL, gat_learning_rate, 0.001, 0, 1, "Adam's learning rate") \
    X(REAL, pagerank_damping, 0.85, 0.01, 0.99, "Chance that the walk follows a tie instead of restarting") \
    X(INTEGER, pagerank_circle, 100, 1, 10000, "Accounts kept for each user; the others score 0") \
    X(REAL, pagerank_tolerance, 0.0001, 0.000001, 0.01, "Error allowed in a PageRank score") \
    X(INTEGER, lightgcn_width, 32, 1, 1024, "Width of LightGCN's embeddings") \
    X(INTEGER, lightgcn_layers, 2, 1, 16, "Rounds of averaging over neighbours") \
    X(INTEGER, lightgcn_updates, 10, 1, 100000, "Adam updates in a training cycle") \
    X(REAL, lightgcn_batch_share, 0.1, 0.0001, 1, "Share of the training interactions in an update") \
    X(REAL, lightgcn_learning_rate, 0.05, 0, 1, "Adam's learning rate for LightGCN") \
    X(REAL, rerank_diversity, 0, 0, 1, "Weight of topic variety against the recommender's own order; 0 is off") \
    X(INTEGER, rerank_pool, 5, 1, 20, "Candidates that the diversity re-ranker sees, for each place it fills")
/* clang-format on */

typedef struct {
    COEVO_RECOMMENDER_PARAMETERS(COEVO_FIELD)
} coevo_recommender_settings;

/* For each user of the audience, their best active items that are not barred, best first. A list
 * that runs out of such items ends in -1s. The caller owns the memory. */
typedef struct {
    int length;
    int32_t *items; /* [user][length] */
} coevo_ranking;

static inline int32_t *coevo_ranking_of(const coevo_ranking *ranking, int32_t user)
{
    return ranking->items + (size_t)user * ranking->length;
}

/* What a training cycle reports. The caller presets each field to NaN. */
typedef struct {
    double validation_auc, epochs, nodes, edges;
} coevo_training;

/* The expected size of a recommender's job, for estimates of cost. */
typedef struct {
    double users, topics, ties;
    double active_items, posts, interactions; /* in a step */
    double history;                           /* steps of interactions in a typical cycle */
    double cycles, rankings;                  /* calls of `train` and of `rank` */
    double length;                            /* of a ranking */
} coevo_workload;

typedef struct {
    double seconds, bytes;
} coevo_cost;

/* From activation on, each step calls `train` if a cycle is due (the first always is), then `rank`,
 * then `score` any number of times. A call leaves the scratch stack as it found it. */
typedef struct {
    const char *name;

    /* Returns the state that the other calls get. The settings outlive it. */
    void *(*create)(coevo_task *task, const coevo_recommender_settings *settings,
                    const coevo_view *view);

    /* NULL if it does not learn. */
    void (*train)(void *state, const coevo_view *view, coevo_training *report);

    /* NULL, like all the other functions, for `none`. */
    void (*rank)(void *state, const coevo_view *view, coevo_ranking *ranking);

    /* What the ranking orders by, for a user of the audience and an active item. */
    float (*score)(void *state, const coevo_view *view, int32_t user, int32_t item);

    coevo_cost (*estimate)(const coevo_recommender_settings *settings, const coevo_workload *load);
} coevo_recommender;

/* The values of the `recommender` parameter, then NULL. */
const char *coevo_recommender_name(int index);

/* The recommender that the settings ask for, inside the diversity re-ranker if that is on. */
const coevo_recommender *coevo_recommender_choose(const coevo_recommender_settings *settings);

/* Refuses settings that are wrong together, such as a width that the heads do not divide. */
coevo_status coevo_recommender_check(const coevo_recommender_settings *settings,
                                     coevo_error *error);

#endif
