/* LightGCN on who interacted with what and who wrote what. It never sees topics or follows.
 *
 * Each cycle starts from the last one's weights. An item posted since has none, and is embedded as
 * a leaf attached to its author. As with the GAT, the loss uses dot products and the ranking
 * cosines: a leaf is short, and by dot product would seldom be shown. */
#include "examples.h"
#include "ranker.h"
#include "recommenders.h"

#include "coevo/lightgcn.h"
#include "coevo/loss.h"

#include <math.h>
#include <string.h>

enum { PURPOSE_WEIGHTS = COEVO_PURPOSES_RECOMMEND + 0x10, PURPOSE_BATCH };

typedef struct {
    coevo_task *task;
    const coevo_recommender_settings *settings;
    size_t stride;
    coevo_ranker *ranker;

    /* From the last cycle. */
    coevo_ids items;            /* those of its window, ascending */
    COEVO_ARRAY(float) weights; /* [user, then those items][stride] */
    float *leaves;              /* [user][stride]: the embedding of their next item */
} lightgcn;

static void normalise(const lightgcn *self, float *rows, size_t count)
{
    for (float *row = rows; row < rows + count * self->stride; row += self->stride) {
        float square;
        coevo_pair_scores(row, self->stride, &(coevo_edge){0, 0}, 1, &square);
        float factor = square > 0 ? 1 / sqrtf(square) : 0;
        for (size_t i = 0; i < self->stride; i++)
            row[i] *= factor;
    }
}

static void embed_items(void *state, const coevo_view *view, const int32_t *items, int32_t count,
                        float *embeddings)
{
    const lightgcn *self = state;
    for (int32_t i = 0; i < count; i++)
        memcpy(embeddings + i * self->stride,
               self->leaves + view->items[items[i]].author * self->stride,
               self->stride * sizeof(float));
}

static void *create(coevo_task *task, const coevo_recommender_settings *settings,
                    const coevo_view *view)
{
    lightgcn *self = COEVO_NEW(task, lightgcn, 1);
    int stride = coevo_lightgcn_stride(settings->lightgcn_width);
    *self = (lightgcn){.task = task,
                       .settings = settings,
                       .stride = stride,
                       .ranker = coevo_ranker_create(task, view, stride, embed_items, self),
                       .leaves = COEVO_NEW(task, float, (size_t)view->user_count *stride)};
    return self;
}

static coevo_lightgcn build_model(const lightgcn *self, const coevo_view *view,
                                  const coevo_examples *examples)
{
    const coevo_recommender_settings *settings = self->settings;
    coevo_lightgcn_options options = {settings->lightgcn_width, settings->lightgcn_layers,
                                      settings->lightgcn_learning_rate, 0};
    return coevo_lightgcn_start(self->task, &options, examples->node_count,
                                coevo_examples_links(self->task, examples, view),
                                examples->link_count);
}

/* Users draw their weights once. An item new to the window starts at zero, like the leaf it was. */
static void restore_weights(const lightgcn *self, const coevo_view *view,
                            const coevo_examples *examples, coevo_lightgcn *model)
{
    for (int32_t user = 0; user < view->user_count; user++) {
        coevo_random random = coevo_examples_stream(examples, view, PURPOSE_WEIGHTS, user);
        if (self->weights.count == 0)
            coevo_lightgcn_draw_weights(model, user, 0, &random);
        else
            coevo_lightgcn_set_weights(model, user, self->weights.at + user * self->stride);
    }
    for (size_t i = 0; i < self->items.count; i++) {
        int32_t item = self->items.at[i];
        int32_t node = item < examples->oldest_item ? -1 : coevo_examples_node(examples, item);
        if (node >= 0)
            coevo_lightgcn_set_weights(model, node,
                                       self->weights.at + (view->user_count + i) * self->stride);
    }
    coevo_lightgcn_embed(model);
}

static void keep_weights(lightgcn *self, const coevo_examples *examples,
                         const coevo_lightgcn *model)
{
    size_t count = examples->node_count * self->stride;
    self->items.count = self->weights.count = 0;
    for (int32_t i = 0; i < examples->item_count; i++)
        COEVO_PUSH(self->task, self->items, examples->items[i]);
    COEVO_RESERVE(self->task, self->weights, count);
    self->weights.count = count;
    for (int32_t node = 0; node < examples->node_count; node++)
        coevo_lightgcn_get_weights(model, node, self->weights.at + node * self->stride);
}

static void publish_embeddings(lightgcn *self, const coevo_view *view,
                               const coevo_examples *examples, const coevo_lightgcn *model)
{
    float *users = coevo_ranker_reset(self->ranker),
          *items = coevo_ranker_meet_active(self->ranker, view);
    for (int32_t user = 0; user < view->user_count; user++)
        coevo_lightgcn_get_embedding(model, user, users + user * self->stride);
    for (int32_t i = 0; i < view->active_count; i++)
        coevo_lightgcn_get_embedding(model, coevo_examples_node(examples, view->active[i]),
                                     items + i * self->stride);
    coevo_lightgcn_embed_leaves(model, view->user_count, self->leaves);
    normalise(self, users, view->user_count);
    normalise(self, items, view->active_count);
    normalise(self, self->leaves, view->user_count);
}

static double validation_auc(const coevo_lightgcn *model, coevo_batch held_out)
{
    const float *scores = coevo_lightgcn_score(model, held_out.pairs, held_out.count);
    return coevo_auc(model->task, scores, held_out.positives, scores + held_out.positives,
                     held_out.count - held_out.positives);
}

static void train(void *state, const coevo_view *view, coevo_training *report)
{
    lightgcn *self = state;
    coevo_task *task = self->task;
    coevo_mark mark = coevo_scratch_mark(task);
    coevo_examples examples = coevo_examples_collect(task, self->settings, view);
    coevo_lightgcn model = build_model(self, view, &examples);
    restore_weights(self, view, &examples, &model);
    size_t batch_size = ceil(self->settings->lightgcn_batch_share * examples.training_count);
    for (int update = 0; update < self->settings->lightgcn_updates; update++) {
        coevo_mark before_batch = coevo_scratch_mark(task);
        coevo_random random = coevo_random_at(view->seed, PURPOSE_BATCH, view->step, update, 0);
        coevo_batch batch = coevo_examples_draw(task, &examples, batch_size, &random);
        if (batch.count > batch.positives)
            coevo_lightgcn_update(&model, batch.pairs, batch.pairs + batch.positives,
                                  batch.count - batch.positives);
        coevo_scratch_release(task, before_batch);
    }

    keep_weights(self, &examples, &model);
    publish_embeddings(self, view, &examples, &model);
    *report = (coevo_training){.validation_auc = validation_auc(&model, examples.validation),
                               .epochs = model.panels[0].adam.steps,
                               .nodes = examples.node_count,
                               .edges = coevo_graph_edge_count(&model.graph)};
    coevo_scratch_release(task, mark);
}

static void rank(void *state, const coevo_view *view, coevo_ranking *ranking)
{
    coevo_ranker_rank(((lightgcn *)state)->ranker, view, ranking);
}

static float score(void *state, const coevo_view *view, int32_t user, int32_t item)
{
    (void)view;
    return coevo_ranker_score(((lightgcn *)state)->ranker, user, item);
}

static coevo_cost estimate(const coevo_recommender_settings *settings, const coevo_workload *load)
{
    int stride = coevo_lightgcn_stride(settings->lightgcn_width);
    double interactions = load->interactions * load->history;
    double nodes = load->users + load->active_items + load->posts * load->history;
    double update =
        stride * (2.6 * nodes + 0.023 * settings->lightgcn_layers * (nodes + interactions)) +
        200 * interactions * settings->lightgcn_batch_share;
    coevo_cost cost = coevo_ranker_estimate(load, stride, load->cycles);
    cost.seconds +=
        coevo_seconds_at_scale(load, load->cycles * settings->lightgcn_updates * update);
    cost.bytes += nodes * (26 * stride + 200) + 85 * interactions;
    return cost;
}

const coevo_recommender coevo_lightgcn_recommender = {.name = "lightgcn",
                                                      .create = create,
                                                      .train = train,
                                                      .rank = rank,
                                                      .score = score,
                                                      .estimate = estimate};
