#include "gnn_network.h"
#include "user_model.h"

#include <math.h>
#include <string.h>

enum { PATIENCE = 15, VALIDATION_SHARE = 8 };

_Static_assert((int)AUTHOR_FEATURES == (int)NODE_FEATURES && PAIR_FEATURES + 2 == GNN_EXTRAS,
               "the gnn's inputs must fit the features");

typedef struct {
    const coevo_gnn_weights *weights;
    const coevo_infosphere *infosphere;
    coevo_gnn_encoder encoder;
} exposed_gnn;

typedef void node_describer(const coevo_history *history, int32_t node, float *features);

static void describe_paper(const coevo_history *history, int32_t paper, float *features)
{
    features[0] = log1pf(coevo_graph_degree(&history->written_by, paper));
    features[1] = log1pf(coevo_graph_degree(&history->cited_by, paper));
    features[2] = log1pf(coevo_graph_degree(&history->cites, paper));
    features[3] = history->year - history->paper_year[paper];
}

static void describe_topic(const coevo_history *history, int32_t topic, float *features)
{
    int32_t citations = 0, first_year = history->year, last_year = history->year;
    COEVO_FOR_EACH_NEIGHBOUR (paper, &history->covers, topic) {
        citations += coevo_graph_degree(&history->cited_by, *paper);
        last_year = history->paper_year[*paper];
        first_year = last_year < first_year ? last_year : first_year;
    }
    features[0] = log1pf(coevo_graph_degree(&history->covers, topic));
    features[1] = log1pf(citations);
    features[2] = history->year - first_year;
    features[3] = history->year - last_year;
}

static const void *describe_nodes(const coevo_study *study, int32_t count, node_describer *describe)
{
    float *features = COEVO_SCRATCH(study->task, float, NODE_FEATURES *(size_t)count);
    for (int32_t node = 0; node < count; node++)
        describe(&study->history, node, features + (size_t)node * NODE_FEATURES);
    for (int feature = 0; feature < NODE_FEATURES; feature++)
        coevo_standardise(features + feature, count, NODE_FEATURES, NULL);
    return features;
}

static coevo_gnn_world world_of(const coevo_study *study, const coevo_infosphere *infosphere)
{
    const coevo_history *history = &study->history;
    return (coevo_gnn_world){.authors = (const void *)study->describer.authors,
                             .papers = describe_nodes(study, history->paper_count, describe_paper),
                             .topics = describe_nodes(study, history->topic_count, describe_topic),
                             .topic_count = history->topic_count,
                             .writes = history->writes,
                             .shown = infosphere->shown,
                             .cites = history->cites,
                             .about = history->about,
                             .population = study->population};
}

static coevo_gnn_batch batch_of(const coevo_study *study, const coevo_author_pairs *pairs,
                                const coevo_infosphere *infosphere)
{
    coevo_gnn_batch batch = coevo_gnn_batch_start(study->task, (int32_t)pairs->count);
    const int32_t *place = study->population->place;
    for (size_t i = 0; i < pairs->count; i++) {
        batch.places[i] = (coevo_edge){place[pairs->at[i].from], place[pairs->at[i].to]};
        float *extras =
            memcpy(coevo_gnn_extras(&batch, i), pairs->features[i], sizeof *pairs->features);
        extras[PAIR_FEATURES] = coevo_exposure(infosphere, pairs->at[i]);
        extras[PAIR_FEATURES + 1] = 1;
    }
    return batch;
}

/* Every eighth example validates. The split is the same for every hypothesis, which keeps its luck
 * out of their differences, but not for both trainings. */
static coevo_gnn_batch part_of(const coevo_study *study, const coevo_author_pairs *examples,
                               const coevo_infosphere *infosphere, uint32_t stream, bool validating)
{
    bool *keep = COEVO_SCRATCH(study->task, bool, examples->count / 2);
    size_t turn = stream % MOST_TRAININGS * VALIDATION_SHARE / MOST_TRAININGS;
    for (size_t i = 0; i < examples->count / 2; i++)
        keep[i] = (i % VALIDATION_SHARE == turn) == validating;
    coevo_author_pairs part = coevo_select_examples(study->task, examples, keep);
    return batch_of(study, &part, infosphere);
}

static const void *fit(const coevo_study *study, const coevo_author_pairs *examples,
                       const coevo_infosphere *infosphere, uint32_t stream)
{
    coevo_gnn_weights *best = COEVO_SCRATCH(study->task, coevo_gnn_weights, 1);
    coevo_mark mark = coevo_scratch_mark(study->task);
    coevo_gnn_world world = world_of(study, infosphere);
    coevo_gnn_batch training = part_of(study, examples, infosphere, stream, false);
    coevo_gnn_batch validation = part_of(study, examples, infosphere, stream, true);
    coevo_random random = coevo_study_random(study, FOR_GNN_WEIGHTS, 0, (int32_t)stream);
    coevo_gnn_trainer *trainer =
        coevo_gnn_trainer_start(study->task, &world, training, validation, &random);
    double least_loss = INFINITY;
    for (int epoch = 0, best_epoch = 0;; epoch++) {
        double loss = coevo_gnn_validate(trainer);
        if (epoch == 0 || loss < least_loss) {
            least_loss = loss;
            best_epoch = epoch;
            *best = trainer->weights;
        }
        if (epoch == study->settings->gnn_epochs || epoch - best_epoch == PATIENCE)
            break;
        coevo_gnn_learn(trainer);
    }
    coevo_scratch_release(study->task, mark);
    return best;
}

static const void *expose(const coevo_study *study, const void *fitted,
                          const coevo_infosphere *infosphere)
{
    exposed_gnn *model = COEVO_SCRATCH(study->task, exposed_gnn, 1);
    coevo_gnn_world world = world_of(study, infosphere);
    *model = (exposed_gnn){fitted, infosphere, coevo_gnn_encoder_start(study->task, &world)};
    coevo_gnn_encode(study->task, &model->encoder, &model->weights->encoder);
    return model;
}

static void predict(const coevo_study *study, const void *exposed, const coevo_author_pairs *pairs,
                    float *logits)
{
    const exposed_gnn *model = exposed;
    coevo_mark mark = coevo_scratch_mark(study->task);
    coevo_gnn_batch batch = batch_of(study, pairs, model->infosphere);
    batch.logits = logits;
    coevo_gnn_decode(&model->encoder, model->weights, &batch);
    coevo_scratch_release(study->task, mark);
}

const coevo_user_model coevo_gnn_user_model = {MOST_TRAININGS, fit, expose, predict};
