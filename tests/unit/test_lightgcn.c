#include "fixture.h"
#include "harness.h"

#include "coevo/isa.h"
#include "coevo/lightgcn.h"
#include "coevo/topk.h"

static const char *const fixtures[] = {"lightgcn/usual", "lightgcn/narrow", "lightgcn/deep"};

enum { WIDEST = 112 };

/* After the first step, Adam's mean is a tenth of the gradient. */
static void get_gradient(const coevo_lightgcn *model, int32_t node, float *vector)
{
    for (int i = 0; i < model->width; i++)
        vector[i] = 10 * model->panels[i / COEVO_PANEL]
                             .adam.mean[model->rows[node] * COEVO_PANEL + i % COEVO_PANEL];
}

static void expect_rows(fixture *file, const char *what, const coevo_lightgcn *model,
                        void (*get)(const coevo_lightgcn *, int32_t, float *))
{
    size_t count = (size_t)model->graph.node_count * model->width;
    float *packed = COEVO_SCRATCH(model->task, float, count + WIDEST);
    for (int32_t node = 0; node < model->graph.node_count; node++)
        get(model, node, packed + node * model->width);
    fixture_expect(file, what, packed, count);
}

TASK_TEST(embeddings_gradients_and_five_steps_agree_with_pytorch_geometric)
{
    coevo_isa_use(_i / COEVO_COUNT(fixtures));
    fixture file = fixture_open(task, fixtures[_i % COEVO_COUNT(fixtures)]);
    const int32_t *sizes = fixture_next(&file);
    const float *rates = fixture_next(&file);
    const coevo_edge *edges = fixture_next(&file);
    coevo_lightgcn_options options = {sizes[1], sizes[2], rates[0], rates[1]};
    coevo_lightgcn model = coevo_lightgcn_start(task, &options, sizes[0], edges, file.count / 2);
    const float *weights = fixture_next(&file);
    for (int32_t node = 0; node < sizes[0]; node++)
        coevo_lightgcn_set_weights(
            &model, node,
            memcpy((float[WIDEST]){0}, weights + node * model.width, model.width * sizeof(float)));

    coevo_lightgcn_embed(&model);
    expect_rows(&file, "embeddings", &model, coevo_lightgcn_get_embedding);
    for (int step = 0; step < 5; step++) {
        const coevo_edge *positives = fixture_next(&file), *negatives = fixture_next(&file);
        float loss = coevo_lightgcn_update(&model, positives, negatives, file.count / 2);
        fixture_expect(&file, "loss", &loss, 1);
        if (step == 0)
            expect_rows(&file, "gradient", &model, get_gradient);
    }
    expect_rows(&file, "weights", &model, coevo_lightgcn_get_weights);
}

/* On one edge each layer swaps the two weights, so node 0's layers are 3, 5, 3 and so on. */
TASK_TEST(a_leaf_hears_all_but_its_neighbours_last_layer)
{
    coevo_lightgcn model = coevo_lightgcn_start(task, &(coevo_lightgcn_options){1, _i, 0, 0}, 2,
                                                &(coevo_edge){0, 1}, 1);
    coevo_lightgcn_set_weights(&model, 0, (float[COEVO_PANEL]){3});
    coevo_lightgcn_set_weights(&model, 1, (float[COEVO_PANEL]){5});
    float leaf[COEVO_PANEL], sums[] = {0, 3, 8, 11, 16};
    coevo_lightgcn_embed_leaves(&model, 1, leaf);
    ck_assert_float_eq_tol(leaf[0], sums[_i] / sqrtf(2) / (_i + 1), 1e-6);
}

/* Users and items belong to clubs by their remainder, and a user has half of their club's items. */
TASK_TEST(fitting_finds_the_clubs_and_twins_differ)
{
    enum { USERS = 80, ITEMS = 60, CLUBS = 5, WIDTH = 16, K = ITEMS / CLUBS };
    coevo_edge edges[USERS * K / 2];
    coevo_random random = coevo_random_at(0, 0, 0, 0, 0);
    for (int i = 0; i < USERS * K / 2; i++)
        edges[i] = (coevo_edge){i % USERS, coevo_random_below(&random, K) * CLUBS + i % CLUBS};
    coevo_graph graph = coevo_graph_from_edges(task, USERS, ITEMS, edges, COEVO_COUNT(edges));
    coevo_lightgcn_options options = {WIDTH, 2, 0.02, 0};
    float *fits[3];
    for (int i = 0; i < 3; i++)
        fits[i] = coevo_lightgcn_fit(task, &options, &graph, ITEMS, 40, 256, 1, i / 2);
    ck_assert_mem_eq(fits[0], fits[1], sizeof(float) * (USERS + ITEMS) * WIDTH);
    ck_assert_float_ne(fits[0][0], fits[2][0]);

    int32_t best[USERS * K], right = 0;
    coevo_search search = {.width = WIDTH,
                           .queries = fits[0],
                           .query_count = USERS,
                           .items = fits[0] + USERS * WIDTH,
                           .item_count = ITEMS};
    coevo_top_k(task, &search, K, best);
    for (int i = 0; i < USERS * K; i++)
        right += best[i] % CLUBS == i / K % CLUBS;
    ck_assert_int_gt(right, 0.95 * USERS * K);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, embeddings_gradients_and_five_steps_agree_with_pytorch_geometric, 0,
                        coevo_isa_count() * COEVO_COUNT(fixtures));
    tcase_add_loop_test(tests, a_leaf_hears_all_but_its_neighbours_last_layer, 1, 5);
    tcase_add_test(tests, fitting_finds_the_clubs_and_twins_differ);
}
