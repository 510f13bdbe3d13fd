/* The graph that the GAT recommender sees in a training cycle. */
#ifndef COEVO_GAT_GRAPH_H
#define COEVO_GAT_GRAPH_H

#include "coevo/gat.h"
#include "examples.h"

enum {
    COEVO_GAT_WEIGHTS = COEVO_PURPOSES_RECOMMEND_GAT,
    COEVO_GAT_NODE,
    COEVO_GAT_BATCH,
    COEVO_GAT_DROPOUT,
};

/* A node's features are its topic vector, centred on the users' mean and divided by the standard
 * deviation of all the users' centred values. */
typedef struct {
    float *mean; /* [stride] */
    float factor;
} coevo_gat_scaling;

/* Lasts as long as the task. */
coevo_gat_scaling coevo_gat_scaling_of(coevo_task *task, const coevo_view *view);

/* Sets features[stride]. */
void coevo_gat_scale(const coevo_gat_scaling *scaling, const coevo_view *view, const float *topics,
                     float *features);

/* A user hears their followees, the items that they wrote, and those of their training
 * interactions. An item hears its author and those who interacted with it in training. Each node
 * hears itself, and a sample of at most `neighbours` of the others. On the scratch stack. */
coevo_gat_graph coevo_gat_graph_of(coevo_task *task, const coevo_view *view,
                                   const coevo_examples *examples, const coevo_gat_scaling *scaling,
                                   int neighbours);

#endif
