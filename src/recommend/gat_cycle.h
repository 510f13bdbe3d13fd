/* One training cycle of the GAT recommender. All its memory is on the scratch stack. */
#ifndef COEVO_GAT_CYCLE_H
#define COEVO_GAT_CYCLE_H

#include "coevo/adam.h"
#include "gat_graph.h"

typedef struct {
    coevo_task *task;
    const coevo_recommender_settings *settings;
    const coevo_view *view;
    coevo_gat *gat;

    coevo_examples examples; /* with the validation pairs numbered as in their reach */
    coevo_gat_graph graph;
    coevo_gat_reach validation_reach;
    float *validation_scores; /* of the last epoch */
    coevo_adam adam;
} coevo_gat_cycle;

coevo_gat_cycle coevo_gat_cycle_start(coevo_task *task, const coevo_recommender_settings *settings,
                                      const coevo_view *view, const coevo_gat_scaling *scaling,
                                      coevo_gat *gat);

/* `gat_batches` updates, then one validation pass. Returns the validation loss, or NaN if nothing
 * is held out. A loss that is not finite fails the task. */
double coevo_gat_cycle_epoch(coevo_gat_cycle *cycle);

/* Trains until `gat_patience` epochs in a row bring no better validation loss, and leaves the
 * network with the best epoch's weights. With nothing held out, every epoch runs and the last one
 * stands. With nothing to train on, none does. */
void coevo_gat_cycle_train(coevo_gat_cycle *cycle, coevo_training *report);

/* Fails the task unless a number that came out of the network is finite. */
void coevo_gat_require_finite(coevo_task *task, const coevo_view *view, double number);

#endif
