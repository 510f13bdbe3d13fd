#include "gat_cycle.h"

#include "coevo/loss.h"

#include <math.h>
#include <string.h>

void coevo_gat_require_finite(coevo_task *task, const coevo_view *view, double number)
{
    if (!isfinite(number))
        coevo_task_fail(task, COEVO_FAILED,
                        "the GAT's training diverged at step %d: its loss or embeddings are not "
                        "finite; lower gat_learning_rate",
                        view->step);
}

static coevo_gat_reach reach_of(const coevo_gat_cycle *cycle, coevo_batch *batch)
{
    return coevo_gat_reach_of(cycle->task, &cycle->graph, (int32_t *)batch->pairs,
                              2 * batch->count);
}

coevo_gat_cycle coevo_gat_cycle_start(coevo_task *task, const coevo_recommender_settings *settings,
                                      const coevo_view *view, const coevo_gat_scaling *scaling,
                                      coevo_gat *gat)
{
    coevo_gat_cycle cycle = {.task = task, .settings = settings, .view = view, .gat = gat};
    cycle.examples = coevo_examples_collect(task, settings, view);
    coevo_task_poll(task);
    cycle.graph =
        coevo_gat_graph_of(task, view, &cycle.examples, scaling, settings->gat_neighbours);
    coevo_task_poll(task);
    cycle.validation_reach = reach_of(&cycle, &cycle.examples.validation);
    cycle.validation_scores = COEVO_SCRATCH(task, float, cycle.examples.validation.count);
    cycle.adam = coevo_adam_start(task, gat->weight_count, settings->gat_learning_rate, 0);
    return cycle;
}

static coevo_random stream_of_update(const coevo_gat_cycle *cycle, uint32_t purpose)
{
    return coevo_random_at(cycle->view->seed, purpose, cycle->view->step, 0, cycle->adam.steps);
}

static void update(coevo_gat_cycle *cycle)
{
    coevo_task *task = cycle->task;
    coevo_gat *gat = cycle->gat;
    coevo_mark mark = coevo_scratch_mark(task);
    coevo_random random = stream_of_update(cycle, COEVO_GAT_BATCH);
    coevo_batch batch =
        coevo_examples_draw(task, &cycle->examples, cycle->settings->gat_batch_size, &random);
    coevo_gat_reach reach = reach_of(cycle, &batch);
    random = stream_of_update(cycle, COEVO_GAT_DROPOUT);
    coevo_gat_pass pass =
        coevo_gat_forward(task, gat, &reach, cycle->settings->gat_dropout, &random);

    int width = gat->second.width;
    float *scores = COEVO_SCRATCH(task, float, batch.count);
    coevo_pair_scores(pass.outputs, width, batch.pairs, batch.count, scores);
    double loss = coevo_logistic_loss(scores, batch.count, batch.positives, scores);
    coevo_gat_require_finite(task, cycle->view, loss);

    float *by_outputs = COEVO_SCRATCH_ZEROED(task, float, (size_t)reach.output_count *width);
    float *gradient = COEVO_SCRATCH(task, float, gat->weight_count);
    coevo_pair_scores_backward(pass.outputs, width, batch.pairs, batch.count, scores, by_outputs);
    coevo_gat_backward(task, gat, &pass, by_outputs, gradient);
    coevo_adam_step(&cycle->adam, gat->weights, gradient);
    coevo_scratch_release(task, mark);
}

static double validate(coevo_gat_cycle *cycle)
{
    const coevo_batch *held = &cycle->examples.validation;
    if (held->count == 0)
        return NAN;
    coevo_task *task = cycle->task;
    coevo_mark mark = coevo_scratch_mark(task);
    float *hidden = coevo_gat_hidden(task, cycle->gat, &cycle->validation_reach);
    coevo_pair_scores(coevo_gat_output(task, cycle->gat, &cycle->validation_reach, hidden),
                      cycle->gat->second.width, held->pairs, held->count, cycle->validation_scores);
    coevo_scratch_release(task, mark);
    double loss = coevo_logistic_loss(cycle->validation_scores, held->count, held->positives, NULL);
    coevo_gat_require_finite(task, cycle->view, loss);
    return loss;
}

double coevo_gat_cycle_epoch(coevo_gat_cycle *cycle)
{
    for (int batch = 0; batch < cycle->settings->gat_batches; batch++)
        update(cycle);
    return validate(cycle);
}

/* Returns the number of epochs, and leaves the best one's validation scores too. */
static int train_until_patience_ends(coevo_gat_cycle *cycle)
{
    size_t weight_bytes = cycle->gat->weight_count * sizeof(float);
    size_t score_bytes = cycle->examples.validation.count * sizeof(float);
    char *best = COEVO_SCRATCH(cycle->task, char, weight_bytes + score_bytes);
    double best_loss = INFINITY;
    int epochs = 0, best_epoch = 0;
    do {
        double loss = coevo_gat_cycle_epoch(cycle);
        epochs++;
        if (loss < best_loss || isnan(loss)) {
            best_loss = loss;
            best_epoch = epochs;
            memcpy(best, cycle->gat->weights, weight_bytes);
            memcpy(best + weight_bytes, cycle->validation_scores, score_bytes);
        }
    } while (epochs < cycle->settings->gat_epochs &&
             epochs - best_epoch < cycle->settings->gat_patience);
    memcpy(cycle->gat->weights, best, weight_bytes);
    memcpy(cycle->validation_scores, best + weight_bytes, score_bytes);
    return epochs;
}

void coevo_gat_cycle_train(coevo_gat_cycle *cycle, coevo_training *report)
{
    report->nodes = cycle->graph.heard.node_count;
    report->edges = coevo_graph_edge_count(&cycle->graph.heard);
    report->epochs = 0;
    if (cycle->examples.training_count > 0)
        report->epochs = train_until_patience_ends(cycle);
    else
        validate(cycle);
    const coevo_batch *held = &cycle->examples.validation;
    const float *scores = cycle->validation_scores;
    report->validation_auc = coevo_auc(cycle->task, scores, held->positives,
                                       scores + held->positives, held->count - held->positives);
}
