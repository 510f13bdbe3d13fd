/* The GAT recommender's rules, each against a plain reading of them, on real platform runs. */
#include "harness.h"
#include "observe.h"

#include "coevo/loss.h"
#include "recommend/gat_cycle.h"

#include <math.h>
#include <string.h>

/* ---- Examples and the graph ---- */

enum { UNTOUCHED, BEFORE_THE_WINDOW, IN_THE_WINDOW, TRAINED_ON, HELD_OUT };
enum { USERS = 40, MOST_ITEMS = 1000 };

typedef struct {
    char earlier[USERS][MOST_ITEMS];
    double held_out, interactions, sampled_rows, sampled_places, negatives, negative_places;
} tally;

static void check_window(const observer *self, const coevo_view *view,
                         const coevo_examples *examples, char roles[USERS][MOST_ITEMS])
{
    bool wanted[MOST_ITEMS];
    ck_assert_int_le(view->item_count, MOST_ITEMS);
    memcpy(wanted, view->item_active, view->item_count);
    size_t recent = 0;
    for (size_t i = 0; i < view->interaction_count; i++) {
        coevo_interaction each = view->interactions[i];
        bool inside = view->step - each.step <= self->settings->train_history;
        roles[each.user][each.item] = inside ? IN_THE_WINDOW : BEFORE_THE_WINDOW;
        wanted[each.item] |= inside;
        recent += inside;
    }
    int32_t count = 0;
    for (int32_t item = 0; item < view->item_count; item++)
        if (wanted[item] && ++count)
            ck_assert_int_eq(examples->items[coevo_examples_node(examples, item) - USERS], item);
    ck_assert_int_eq(examples->node_count, USERS + count);
    ck_assert_uint_eq(examples->training_count + examples->validation.positives, recent);
}

static void check_split(tally *seen, const coevo_examples *examples, const coevo_edge *pairs,
                        size_t count, char role, char roles[USERS][MOST_ITEMS])
{
    for (size_t i = 0; i < count; i++) {
        int32_t user = pairs[i].from, item = examples->items[pairs[i].to - USERS];
        ck_assert(roles[user][item] == IN_THE_WINDOW);
        ck_assert(!seen->earlier[user][item] || seen->earlier[user][item] == role);
        seen->interactions += !seen->earlier[user][item];
        seen->held_out += !seen->earlier[user][item] && role == HELD_OUT;
        seen->earlier[user][item] = roles[user][item] = role;
    }
}

static void check_negatives(tally *seen, const coevo_examples *examples, coevo_batch batch,
                            char roles[USERS][MOST_ITEMS])
{
    ck_assert_uint_eq(batch.count, 2 * batch.positives);
    for (size_t i = 0; i < batch.positives; i++) {
        coevo_edge pair = batch.pairs[batch.positives + i];
        ck_assert(pair.from == batch.pairs[i].from &&
                  roles[pair.from][examples->items[pair.to - USERS]] == UNTOUCHED);
        double place = 0.5, untouched = 0;
        for (int32_t other = 0; other < examples->item_count; other++)
            if (roles[pair.from][examples->items[other]] == UNTOUCHED)
                untouched++, place += other < pair.to - USERS;
        seen->negatives++;
        seen->negative_places += place / untouched;
    }
}

static bool *who_may_hear_whom(coevo_task *task, const coevo_view *view,
                               const coevo_examples *examples, char roles[USERS][MOST_ITEMS])
{
    int32_t nodes = examples->node_count;
    bool *hears = COEVO_SCRATCH_ZEROED(task, bool, (size_t)nodes *nodes);
    for (int32_t user = 0; user < USERS; user++) {
        COEVO_FOR_EACH_NEIGHBOUR (followee, view->follows, user)
            hears[user * nodes + *followee] = true;
        for (int32_t node = USERS; node < nodes; node++) {
            int32_t item = examples->items[node - USERS];
            hears[user * nodes + node] = hears[node * nodes + user] =
                view->items[item].author == user || roles[user][item] == TRAINED_ON;
        }
    }
    return hears;
}

static void check_row(tally *seen, const coevo_graph *heard, int32_t node, bool *hears, int most)
{
    int32_t *row = heard->targets + heard->offsets[node], places[USERS + MOST_ITEMS], count = 0;
    for (int32_t other = 0; other < heard->node_count; other++)
        places[other] = hears[other] ? count++ : -1;
    int32_t degree = coevo_graph_degree(heard, node);
    ck_assert(row[0] == node && degree == 1 + (count < most ? count : most));
    for (int32_t i = 1; i < degree; i++) {
        if (!hears[row[i]])
            ck_abort_msg("%d hears %d twice, or should not at all", node, row[i]);
        hears[row[i]] = false;
        seen->sampled_places += count > most ? (places[row[i]] + 0.5) / count / most : 0;
    }
    seen->sampled_rows += count > most;
}

static void check_features(const coevo_view *view, const coevo_examples *examples,
                           const float *features)
{
    int topics = view->topic_count, stride = view->stride;
    double mean[64] = {0}, variance = 0, worst = 0;
    for (int i = 0; i < USERS * topics; i++)
        mean[i % topics] += view->preferences[i / topics * stride + i % topics] / USERS;
    for (int i = 0; i < USERS * topics; i++)
        variance += pow(view->preferences[i / topics * stride + i % topics] - mean[i % topics], 2);
    for (int i = 0; i < examples->node_count * stride; i++) {
        int node = i / stride, topic = i % stride;
        double raw = node < USERS ? view->preferences[i]
                                  : view->topics[examples->items[node - USERS] * stride + topic];
        worst =
            fmax(worst, fabs(features[i] - (raw - mean[topic]) / sqrt(variance / USERS / topics)));
    }
    ck_assert_double_lt(worst, 1e-5);
}

static void check_cycle(observer *self, const coevo_view *view,
                        __attribute__((unused)) const coevo_ranking *ranking)
{
    tally *seen = self->context;
    char roles[USERS][MOST_ITEMS] = {0};
    coevo_examples examples = coevo_examples_collect(self->task, self->settings, view);
    check_window(self, view, &examples, roles);
    check_split(seen, &examples, examples.training, examples.training_count, TRAINED_ON, roles);
    check_split(seen, &examples, examples.validation.pairs, examples.validation.positives, HELD_OUT,
                roles);
    check_negatives(seen, &examples, examples.validation, roles);

    coevo_gat_scaling scaling = coevo_gat_scaling_of(self->task, view);
    int most = self->settings->gat_neighbours;
    coevo_gat_graph graph = coevo_gat_graph_of(self->task, view, &examples, &scaling, most);
    bool *hears = who_may_hear_whom(self->task, view, &examples, roles);
    for (int32_t node = 0; node < examples.node_count; node++)
        check_row(seen, &graph.heard, node, hears + node * examples.node_count, most);
    check_features(view, &examples, graph.features);

    coevo_random random = coevo_random_at(0, 0, view->step, 0, 0);
    coevo_batch batch = coevo_examples_draw(self->task, &examples, 128, &random);
    ck_assert_uint_eq(batch.positives, fmin(128, examples.training_count));
    check_negatives(seen, &examples, batch, roles);
    for (size_t i = 0; i < batch.positives; i++) {
        char *role = &roles[batch.pairs[i].from][examples.items[batch.pairs[i].to - USERS]];
        ck_assert((*role)++ == TRAINED_ON);
    }
}

TASK_TEST(examples_and_graph_follow_the_rules_at_every_step)
{
    tally *seen = COEVO_NEW(task, tally, 1);
    observer watcher = {.inspect = check_cycle, .context = seen};
    observe(task, &watcher,
            "n_users=40 steps=30 t_activate=1 recommender=random train_history=6 gat_neighbours=8 "
            "gat_validation=0.2",
            0);
    ck_assert_double_gt(fmin(seen->interactions, fmin(seen->sampled_rows, seen->negatives)), 1500);
    ck_assert_double_eq_tol(seen->held_out / seen->interactions, 0.2, 0.03);
    ck_assert_double_eq_tol(seen->sampled_places / seen->sampled_rows, 0.5, 0.01);
    ck_assert_double_eq_tol(seen->negative_places / seen->negatives, 0.5, 0.02);
}

/* ---- Training and embedding ---- */

/* Repeats the recommender's work in the plainest way, on one graph that new items join. */
typedef struct {
    coevo_gat gat;
    coevo_gat_graph graph;
    int32_t nodes[MOST_ITEMS], known_items;
    int stopped_early, new_items;
} shadow;

static void train_shadow(observer *self, shadow *own, const coevo_view *view,
                         const coevo_gat_scaling *scaling)
{
    coevo_task *task = self->task;
    coevo_gat_cycle cycle = coevo_gat_cycle_start(task, self->settings, view, scaling, &own->gat);
    size_t size = own->gat.weight_count * sizeof(float);
    float *best = COEVO_NEW(task, float, own->gat.weight_count);
    double least = INFINITY;
    int waited = 0, patience = self->settings->gat_patience;
    for (int epoch = 0; epoch < self->settings->gat_epochs && waited < patience; epoch++) {
        double loss = coevo_gat_cycle_epoch(&cycle);
        waited = loss >= least ? waited + 1 : 0;
        if (waited == 0)
            least = loss, memcpy(best, own->gat.weights, size);
    }
    own->gat.weights = best;
    own->stopped_early += waited == patience;

    const coevo_graph *heard = &cycle.graph.heard;
    size_t nodes = heard->node_count, edges = coevo_graph_edge_count(heard), room = 2 * MOST_ITEMS;
#define ROOMY_COPY(from, count, extra) \
    memcpy(COEVO_NEW(task, int32_t, (count) + (extra)), from, (count) * sizeof(int32_t))
    own->graph = (coevo_gat_graph){
        {nodes, ROOMY_COPY(heard->offsets, nodes + 1, room),
         ROOMY_COPY(heard->targets, edges, room)},
        ROOMY_COPY(cycle.graph.features, nodes * view->stride, room * view->stride),
        ROOMY_COPY(cycle.graph.names, nodes, room)};
    for (int32_t i = 0; i < cycle.examples.item_count; i++)
        own->nodes[cycle.examples.items[i]] = USERS + i;
    own->known_items = view->item_count;
}

static void add_new_items(shadow *own, const coevo_view *view, const coevo_gat_scaling *scaling)
{
    coevo_graph *heard = &own->graph.heard;
    for (int32_t item = own->known_items; item < view->item_count; item++, own->new_items++) {
        int32_t node = own->nodes[item] = heard->node_count++, end = heard->offsets[node];
        heard->targets[end] = node;
        heard->targets[end + 1] = view->items[item].author;
        heard->offsets[node + 1] = end + 2;
        coevo_gat_scale(scaling, view, view->topics + item * view->stride,
                        (float *)own->graph.features + node * view->stride);
    }
    own->known_items = view->item_count;
}

static double cosine(const float *a, const float *b, int width)
{
    double ab = 0, aa = 0, bb = 0;
    for (int i = 0; i < width; i++)
        ab += a[i] * b[i], aa += a[i] * a[i], bb += b[i] * b[i];
    return ab / sqrt(aa * bb);
}

static void compare_scores(observer *self, const coevo_view *view,
                           __attribute__((unused)) const coevo_ranking *ranking)
{
    shadow *own = self->context;
    coevo_gat_scaling scaling = coevo_gat_scaling_of(self->task, view);
    if (self->rankings == 0) {
        int count = self->settings->gat_heads;
        coevo_heads heads = {count, self->settings->gat_hidden / count};
        coevo_random random = coevo_random_at(view->seed, COEVO_GAT_WEIGHTS, 0, 0, 0);
        own->gat = coevo_gat_create(self->task, view->topic_count, heads, heads, &random);
    }
    if (self->rankings % 5 == 0)
        train_shadow(self, own, view, &scaling);
    add_new_items(own, view, &scaling);

    int32_t count = own->graph.heard.node_count, width = own->gat.second.width;
    coevo_gat_reach all = {count, count, count, own->graph.heard, .features = own->graph.features};
    const float *rows = coevo_gat_output(self->task, &own->gat, &all,
                                         coevo_gat_hidden(self->task, &own->gat, &all));
    double error = 0;
    for (int32_t i = 0; i < view->active_count; i++) {
        int32_t user = view->audience[i % view->audience_count], item = view->active[i];
        error += fabs(self->recommender->score(self->state, view, user, item) -
                      cosine(rows + user * width, rows + own->nodes[item] * width, width));
    }
    ck_assert_double_lt(error / view->active_count, 1e-6);
}

TASK_TEST(scores_are_cosines_under_the_best_warm_started_weights)
{
#define SMALL "n_users=40 steps=22 t_activate=10 gat_epochs=20 gat_patience=2 "
    const char *const settings[] = {SMALL "gat_learning_rate=0.02",
                                    SMALL "gat_learning_rate=0.05 gat_heads=3 gat_hidden=21",
                                    SMALL "gat_validation=0 gat_batches=2"};
    shadow *own = COEVO_NEW(task, shadow, 1);
    observer watcher = {.inspect = compare_scores, .context = own};
    observe(task, &watcher, settings[_i], 1);
    ck_assert_int_gt(own->new_items, 20);
    ck_assert_int_eq(own->stopped_early > 0, _i < 2);
    ck_assert_int_eq(observed_mean(&watcher, "train_epochs") < 20, _i < 2);
    ck_assert_int_eq(isnan(observed_mean(&watcher, "validation_auc")) != 0, _i == 2);
}

static double mean_over_seeds(coevo_task *task, const char *settings, const char *metric)
{
    double sum = 0;
    for (uint32_t seed = 0; seed < 3; seed++) {
        observer watcher = {0};
        observe(task, &watcher, settings, seed);
        sum += observed_mean(&watcher, metric);
    }
    return sum / 3;
}

TASK_TEST(it_learns_and_beats_random)
{
    double trained = mean_over_seeds(task, "steps=25", "validation_auc");
    ck_assert_double_eq_tol(trained, 0.82, 0.03);
    ck_assert_double_gt(
        trained, 0.015 + mean_over_seeds(task, "steps=25 gat_learning_rate=0", "validation_auc"));
    ck_assert_double_gt(
        mean_over_seeds(task, "steps=34", "recommender_auc"),
        0.1 + mean_over_seeds(task, "steps=34 recommender=random", "recommender_auc"));
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, examples_and_graph_follow_the_rules_at_every_step);
    tcase_add_loop_test(tests, scores_are_cosines_under_the_best_warm_started_weights, 0, 3);
    tcase_add_test(tests, it_learns_and_beats_random);
}
