/* Shortlists, the top-k search and its sieve, against sorting. */
#include "harness.h"

#include "coevo/isa.h"
#include "coevo/random.h"
#include "coevo/topk.h"

#include <stdlib.h>

typedef struct {
    float score;
    int32_t id;
} scored;

static int best_first(const void *first, const void *second)
{
    const scored *a = first, *b = second;
    return a->score != b->score ? (a->score < b->score) - (a->score > b->score)
                                : (a->id > b->id) - (a->id < b->id);
}

static void expect_sorted(scored *all, int count, const int32_t *best, int k)
{
    qsort(all, count, sizeof *all, best_first);
    for (int place = 0; place < k; place++)
        if (best[place] != (place < count ? all[place].id : -1))
            ck_abort_msg("place %d of %d holds %d", place, k, best[place]);
}

TASK_TEST(a_shortlist_keeps_the_best_of_any_scores)
{
    static const float odd[] = {0, -0.0F, INFINITY, -INFINITY, NAN, 1e-45F, -1e-45F, 3e38F, 1, -1};
    enum { COUNT = 300 };
    coevo_isa_use(_i);
    coevo_random random = coevo_random_at(0, 0, 0, 0, 0);
    for (int k = 1; k < 2 * COUNT; k = k * 3 / 2 + 1) {
        scored all[COUNT];
        int32_t best[2 * COUNT];
        coevo_shortlist list = coevo_shortlist_start(task, k);
        for (int i = 0; i < COUNT; i++) {
            float score = i % 2 ? coevo_random_normal(&random)
                                : odd[coevo_random_below(&random, COEVO_COUNT(odd))];
            all[i] = (scored){isnan(score) ? -INFINITY : score, i ? i * 7 % COUNT : INT32_MAX};
            coevo_shortlist_offer(list, score, all[i].id);
            ck_assert(coevo_key_score(coevo_key_of(score, all[i].id)) == all[i].score);
        }
        ck_assert_int_eq(coevo_shortlist_read(list, k, best), k < COUNT ? k : COUNT);
        expect_sorted(all, COUNT, best, k);
    }
}

/* Unit vectors whose coordinates shrink by `decay` each, and of which every third repeats an
 * earlier one and every 50th is zero. */
static float *vectors(coevo_task *task, int count, int width, double decay, uint32_t seed)
{
    float *rows = COEVO_NEW(task, float, count *width);
    for (int row = 0; row < count; row++) {
        coevo_random random = coevo_random_at(seed, 0, 0, row % 3 ? row : row / 2, 0);
        double square = 0;
        for (int i = 0; i < width; i++)
            square += pow(
                rows[row * width + i] = (coevo_random_uniform(&random) - 0.5) * pow(decay, i), 2);
        for (int i = 0; i < width; i++)
            rows[row * width + i] *= row % 50 == 49 ? 0 : 1 / sqrt(square);
    }
    return rows;
}

static int32_t *multiples(coevo_task *task, int32_t first, int32_t step, int count)
{
    int32_t *ids = COEVO_NEW(task, int32_t, count);
    for (int i = 0; i < count; i++)
        ids[i] = first + i * step;
    return ids;
}

/* Query q excludes the ids from q to q + 39, which the context holds at those places. */
static const int32_t *forty_from(const void *numbers, int32_t query, size_t *count)
{
    *count = 40;
    return (const int32_t *)numbers + query;
}

static const struct {
    int queries, items, width, k;
} shapes[] = {{1, 1, 1, 1},     {3, 0, 5, 4},       {0, 9, 5, 4},   {65, 7, 30, 10},
              {70, 800, 17, 7}, {17, 400, 64, 200}, {64, 50, 1, 8}, {5, 390, 131, 1000}};

TASK_TEST(a_search_equals_sorting_every_product)
{
    int width = shapes[_i].width, k = shapes[_i].k, queries = shapes[_i].queries,
        items = shapes[_i].items;
    coevo_search search = {.width = width,
                           .queries = vectors(task, 2 * queries, width, 1, 1),
                           .query_count = queries,
                           .items = vectors(task, items, width, 1, 2),
                           .item_count = items};
    int32_t *best = COEVO_NEW(task, int32_t, queries * k);
    scored *all = COEVO_NEW(task, scored, items);
    for (int round = 0; round < 2 * coevo_isa_count(); round++) {
        bool named = round >= coevo_isa_count();
        coevo_isa_use(round % coevo_isa_count());
        if (named) {
            search.query_ids = multiples(task, 2 * queries - 1, -2, queries);
            search.item_ids = multiples(task, 20, 3, items);
            search.excluded = forty_from, search.context = multiples(task, 0, 1, 2 * queries + 40);
        }
        coevo_top_k(task, &search, k, best);
        for (int i = 0; i < queries; i++) {
            int query = named ? search.query_ids[i] : i, count = 0;
            for (int row = 0; row < items; row++) {
                int32_t id = named ? search.item_ids[row] : row;
                if (!named || id < query || id >= query + 40)
                    all[count++] = (scored){coevo_top_k_score(search.queries + query * width,
                                                              search.items + row * width, width),
                                            id};
            }
            expect_sorted(all, count, best + i * k, k);
        }
    }
}

static const struct {
    double query_decay, item_decay;
    bool pays;
} spreads[] = {{0.7, 0.7, true}, {0.7, 1, true}, {0, 0, true}, {1, 1, false}};

TASK_TEST(a_sieve_changes_no_result)
{
    enum { QUERIES = 4000, ASKED = 300, ITEMS = 1000, WIDTH = 24, SIZE = 8 };
    coevo_search search = {.width = WIDTH,
                           .queries = vectors(task, QUERIES, WIDTH, spreads[_i].query_decay, 1),
                           .query_ids = multiples(task, 0, 13, ASKED),
                           .query_count = ASKED,
                           .items = vectors(task, ITEMS, WIDTH, spreads[_i].item_decay, 1),
                           .item_count = ITEMS,
                           .excluded = forty_from,
                           .context = multiples(task, 0, 1, QUERIES + 40)};
    coevo_sieve sieve = coevo_sieve_create(task, WIDTH, QUERIES);
    coevo_sieve_fit(task, &sieve, search.queries);
    ck_assert_int_eq(sieve.depth > 0, spreads[_i].pays);
    for (int isa = 0; isa < coevo_isa_count(); isa++) {
        coevo_isa_use(isa);
        coevo_key *lists[2];
        for (int sifted = 0; sifted < 2; sifted++) {
            lists[sifted] = COEVO_NEW(task, coevo_key, QUERIES * SIZE);
            coevo_shortlist_clear((coevo_shortlist){QUERIES * SIZE, lists[sifted]}, COEVO_NO_KEY);
            search.sieve = sifted ? &sieve : NULL;
            coevo_top_k_offer(task, &search, SIZE, lists[sifted]);
        }
        ck_assert(memcmp(lists[0], lists[1], sizeof(coevo_key) * QUERIES * SIZE) == 0);
    }
}

static bool always(void *context)
{
    (void)context;
    return true;
}

static void search_once(coevo_task *task, void *unused)
{
    (void)unused;
    const float *one = vectors(task, 1, 1, 1, 0);
    coevo_top_k(task,
                &(coevo_search){
                    .width = 1, .queries = one, .query_count = 1, .items = one, .item_count = 1},
                1, &(int32_t){0});
}

START_TEST(a_search_can_be_stopped)
{
    ck_assert_int_eq(
        coevo_task_run(search_once, NULL, &(coevo_stop){always, NULL}, &(coevo_error){0}),
        COEVO_STOPPED);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_shortlist_keeps_the_best_of_any_scores, 0, coevo_isa_count());
    tcase_add_loop_test(tests, a_search_equals_sorting_every_product, 0, COEVO_COUNT(shapes));
    tcase_add_loop_test(tests, a_sieve_changes_no_result, 0, COEVO_COUNT(spreads));
    tcase_add_test(tests, a_search_can_be_stopped);
}
