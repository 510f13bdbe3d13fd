/* Against PyTorch Geometric's GATConv, as recorded by tests/fixtures/gat/make.py. */
#include "fixture.h"
#include "harness.h"

#include "coevo/adam.h"
#include "coevo/gat.h"
#include "coevo/isa.h"
#include "coevo/loss.h"

#include <math.h>
#include <string.h>

static const char *const networks[] = {
    "gat/platform",   "gat/platform_dropout", "gat/cora",         "gat/odd",
    "gat/many_heads", "gat/one_wide_head",    "gat/huge_sources", "gat/huge_targets"};

/* Keeps the order of each row, on which dropout depends. */
static coevo_graph read_graph(coevo_task *task, fixture *file, int32_t nodes, bool self_loops)
{
    const int32_t *targets = fixture_next(file), *sources = fixture_next(file);
    coevo_graph graph = {nodes, COEVO_NEW(task, int32_t, nodes + 1),
                         COEVO_NEW(task, int32_t, file->count + nodes)};
    for (int32_t node = 0, edge = 0, end = 0; node < nodes; node++) {
        if (self_loops)
            graph.targets[end++] = node;
        while (edge < file->count && targets[edge] == node)
            graph.targets[end++] = sources[edge++];
        graph.offsets[node + 1] = end;
    }
    return graph;
}

static float *read_rows(coevo_task *task, fixture *file, size_t width, size_t stride)
{
    const float *packed = fixture_next(file);
    float *rows = COEVO_NEW(task, float, file->count / width * stride);
    for (size_t i = 0; i < (size_t)file->count; i++)
        rows[i / width * stride + i % width] = packed[i];
    return rows;
}

static int outputs_of(const coevo_gat_layer *layer)
{
    return layer->shape.heads * layer->shape.head_width;
}

/* Where the flat layout holds each number of one of PyTorch's eight tensors. */
typedef COEVO_ARRAY(size_t) places;
enum { TENSORS = 8 };

static places places_of(coevo_task *task, const coevo_gat *gat, int tensor)
{
    const coevo_gat_layer *layer = tensor < 4 ? &gat->first : &gat->second;
    size_t starts[] = {layer->matrix, layer->source_query, layer->target_query, layer->bias};
    int inputs = tensor == 0 ? layer->inputs : tensor == 4 ? outputs_of(&gat->first) : 1;
    places result = {0};
    for (int output = 0; output < outputs_of(layer); output++)
        for (int input = 0; input < inputs; input++) {
            size_t row = tensor == 4 ? coevo_gat_column(&gat->first, input) : input;
            COEVO_PUSH(task, result,
                       starts[tensor % 4] + row * layer->width + coevo_gat_column(layer, output));
        }
    return result;
}

static void read_weights(coevo_task *task, fixture *file, coevo_gat *gat)
{
    gat->weights = COEVO_NEW(task, float, gat->weight_count);
    for (int tensor = 0; tensor < TENSORS; tensor++) {
        places where = places_of(task, gat, tensor);
        const float *values = fixture_next(file);
        for (size_t i = 0; i < where.count; i++)
            gat->weights[where.at[i]] = values[i];
    }
}

static void expect_tensors(coevo_task *task, fixture *file, const char *what, const coevo_gat *gat,
                           const float *flat)
{
    size_t stray = 0;
    for (size_t i = 0; i < gat->weight_count; i++)
        stray += flat[i] != 0;
    for (int tensor = 0; tensor < TENSORS; tensor++) {
        places where = places_of(task, gat, tensor);
        float *values = COEVO_NEW(task, float, where.count);
        for (size_t i = 0; i < where.count; i++) {
            values[i] = flat[where.at[i]];
            stray -= values[i] != 0;
        }
        fixture_expect(file, what, values, where.count);
    }
    ck_assert_msg(stray == 0, "the padding of the %s is not zero", what);
}

static void expect_outputs(coevo_task *task, fixture *file, const coevo_gat *gat,
                           const float *outputs, const int32_t *rows, size_t count)
{
    size_t size = outputs_of(&gat->second);
    float *values = COEVO_NEW(task, float, (count * size));
    for (size_t i = 0; i < count * size; i++)
        values[i] =
            outputs[rows[i / size] * gat->second.width + coevo_gat_column(&gat->second, i % size)];
    fixture_expect(file, "outputs", values, count * size);
}

TASK_TEST(outputs_gradients_and_five_adam_steps_match)
{
    enum { NODES = 230 };
    coevo_isa_use(_i / COEVO_COUNT(networks));
    fixture file = fixture_open(task, networks[_i % COEVO_COUNT(networks)]);
    const int32_t *shape = fixture_next(&file);
    const float *rates = fixture_next(&file);
    coevo_gat gat = coevo_gat_layout(shape[0], (coevo_heads){shape[1], shape[2]},
                                     (coevo_heads){shape[3], shape[4]});
    coevo_gat_graph graph = {.heard = read_graph(task, &file, NODES, true)};
    graph.features = read_rows(task, &file, shape[0], gat.first.input_stride);
    graph.names = fixture_next(&file);
    read_weights(task, &file, &gat);

    coevo_adam adam = coevo_adam_start(task, gat.weight_count, rates[2], rates[1]);
    float *gradient = COEVO_NEW(task, float, gat.weight_count);
    coevo_gat_reach reaches[5];
    int32_t *rows[5];
    size_t counts[5], width = gat.second.width;
    for (int step = 0; step < 5; step++) {
        const coevo_edge *pairs = (coevo_edge *)(rows[step] = fixture_next(&file));
        size_t count = counts[step] = file.count / 2;
        reaches[step] = coevo_gat_reach_of(task, &graph, rows[step], 2 * count);
        coevo_random keys = {.left = 4}; /* a stream that starts with the fixture's keys */
        memcpy(keys.block, fixture_next(&file), 3 * sizeof(uint32_t));
        coevo_gat_pass pass = coevo_gat_forward(task, &gat, &reaches[step], rates[0], &keys);

        float *scores = COEVO_NEW(task, float, count);
        coevo_pair_scores(pass.outputs, width, pairs, count, scores);
        float loss = coevo_logistic_loss(scores, count, count / 3, scores);
        fixture_expect(&file, "loss", &loss, 1);
        float *by_outputs = COEVO_NEW(task, float, reaches[step].output_count *width);
        coevo_pair_scores_backward(pass.outputs, width, pairs, count, scores, by_outputs);
        coevo_gat_backward(task, &gat, &pass, by_outputs, gradient);
        if (step == 0) {
            expect_outputs(task, &file, &gat, pass.outputs, rows[0], 2 * count);
            expect_tensors(task, &file, "gradient", &gat, gradient);
        }
        coevo_adam_step(&adam, gat.weights, gradient);
    }
    expect_tensors(task, &file, "weights", &gat, gat.weights);
    float *hidden = coevo_gat_hidden(task, &gat, &reaches[0]);
    expect_outputs(task, &file, &gat, coevo_gat_output(task, &gat, &reaches[0], hidden), rows[0],
                   2 * counts[0]);
    ck_assert_int_lt(reaches[0].hidden_count, reaches[0].node_count);
}

static coevo_rows ones(coevo_task *task, size_t count, size_t stride)
{
    coevo_rows rows = {COEVO_NEW(task, float, (count * stride)), stride};
    for (size_t i = 0; i < count * stride; i++)
        rows.at[i] = 1;
    return rows;
}

static void expect_added_to_ones(coevo_task *task, fixture *file, const char *what, coevo_rows rows,
                                 size_t count, size_t width)
{
    float *values = COEVO_NEW(task, float, (count * width));
    for (size_t i = 0; i < count * width; i++)
        values[i] = rows.at[i / width * rows.stride + i % width] - 1;
    fixture_expect(file, what, values, count * width);
}

TASK_TEST(a_relation_adds_its_outputs_and_gradients)
{
    coevo_isa_use(_i / 2);
    fixture file = fixture_open(task, _i % 2 ? "gat/huge_relation" : "gat/relation");
    const int32_t *shape = fixture_next(&file);
    int32_t sources = shape[0], targets = shape[1], width = shape[2];
    coevo_graph graph = read_graph(task, &file, targets, false);
    coevo_relation relation = {.graph = &graph, .source_count = sources, .width = width};
    relation.messages.values = (coevo_rows){read_rows(task, &file, width, 35), 35};
    relation.messages.source_logits = (coevo_rows){read_rows(task, &file, 1, 3), 3};
    relation.messages.target_logits = (coevo_rows){read_rows(task, &file, 1, 1), 1};
    coevo_rows upstream = {read_rows(task, &file, width, 40), 40}, output = ones(task, targets, 33);
    coevo_messages by = {ones(task, sources, 48), ones(task, sources, 1), ones(task, targets, 2)};

    coevo_relation_forward(task, &relation, output);
    coevo_relation_backward(task, &relation, upstream, &by);
    expect_added_to_ones(task, &file, "outputs", output, targets, width);
    expect_added_to_ones(task, &file, "by values", by.values, sources, width);
    expect_added_to_ones(task, &file, "by source logits", by.source_logits, sources, 1);
    expect_added_to_ones(task, &file, "by target logits", by.target_logits, targets, 1);
}

/* The fixtures take dropout's choices as given, so this checks that they are fair. */
TASK_TEST(dropout_has_its_rate_and_no_pattern)
{
    enum { ROWS = 4000, WIDTH = 64, SIZE = ROWS * WIDTH };
    const double rate = 0.3;
    coevo_random random = coevo_random_at(0, 0, 0, 0, 0);
    uint32_t *names = COEVO_NEW(task, uint32_t, ROWS);
    for (int row = 0; row < ROWS; row++)
        names[row] = coevo_random_bits(&random);
    float *kept = ones(task, 2 * ROWS, WIDTH).at;
    for (int pass = 0; pass < 2; pass++)
        coevo_dropout_apply(&(coevo_dropout){rate, coevo_random_bits(&random), names},
                            kept + pass * SIZE, ROWS, WIDTH);

    const int lags[] = {0, 1, 2, 3, 8, 16, WIDTH, SIZE};
    for (size_t l = 0; l < COEVO_COUNT(lags); l++) {
        double both = 0, expected = lags[l] == 0 ? rate : rate * rate;
        for (int i = 0; i < SIZE; i++)
            both += kept[i] == 0 && kept[i + lags[l]] == 0;
        ck_assert_double_eq_tol(both / SIZE, expected, 5 * sqrt(expected / SIZE));
    }
}

TASK_TEST(first_weights_fill_glorots_range)
{
    coevo_random random = coevo_random_at(0, 0, 0, 0, 0);
    coevo_gat gat = coevo_gat_create(task, 30, (coevo_heads){7, 20}, (coevo_heads){3, 50}, &random);
    const double sides[TENSORS] = {30 + 140, 27, 27, INFINITY, 140 + 150, 53, 53, INFINITY};
    for (int tensor = 0; tensor < TENSORS; tensor++) {
        places where = places_of(task, &gat, tensor);
        double bound = sqrt(6 / sides[tensor]), squares = 0;
        for (size_t i = 0; i < where.count; i++) {
            double weight = gat.weights[where.at[i]];
            ck_assert(fabs(weight) <= bound && (weight != 0) == (bound != 0));
            squares += weight * weight;
        }
        ck_assert_double_eq_tol(squares / where.count, bound * bound / 3,
                                bound * bound / sqrt(where.count) + 1e-30);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, outputs_gradients_and_five_adam_steps_match, 0,
                        coevo_isa_count() * COEVO_COUNT(networks));
    tcase_add_loop_test(tests, a_relation_adds_its_outputs_and_gradients, 0, 2 * coevo_isa_count());
    tcase_add_test(tests, dropout_has_its_rate_and_no_pattern);
    tcase_add_test(tests, first_weights_fill_glorots_range);
}
