/* Times recommenders in real runs, and the plain way to rank. Prints "name value" lines.
 *   ranking                  the rates of a large sgemm and of the top-k search;
 *   ranking SETTINGS         a run's training and ranking;
 *   ranking SETTINGS WIDTH   also an sgemm and a top 10 over all pairs at each of its steps.
 * A recommender keeps its embeddings to itself, so the plain way multiplies preferences and topics,
 * padded with zeros to that width. Under `similarity` it must therefore find the same lists. */
#include "../unit/observe.h"

#include "coevo/blas.h"
#include "coevo/random.h"
#include "coevo/topk.h"

#include <stdio.h>
#include <stdlib.h>

/* The products are made in blocks that stay in cache, and scanned a strip at a time. */
enum { TOP = 10, USERS = 128, ITEMS = 1024, STRIP = 32 };

typedef struct {
    int width;
    double seconds, places, agreements;
} plain_way;

typedef struct {
    float scores[TOP];
    int32_t items[TOP];
} top_ten;

static float *padded(coevo_task *task, const coevo_view *view, int width, const float *vectors,
                     const int32_t *ids, size_t count)
{
    float *rows = COEVO_SCRATCH_ZEROED(task, float, (count + ITEMS) * width);
    for (size_t i = 0; i < count; i++)
        memcpy(rows + i * width, vectors + (size_t)ids[i] * view->stride,
               view->topic_count * sizeof *rows);
    return rows;
}

static void consider(top_ten *top, const coevo_ids *barred, float score, int32_t item)
{
    int is_barred = 0, place = TOP - 1;
    for (size_t i = 0; i < barred->count; i++)
        is_barred |= barred->at[i] == item;
    if (is_barred)
        return;
    for (; place > 0 && top->scores[place - 1] < score; place--)
        top->scores[place] = top->scores[place - 1], top->items[place] = top->items[place - 1];
    top->scores[place] = score, top->items[place] = item;
}

/* Products past the last item are 0, and so never beat a score. */
static void scan(top_ten *top, const coevo_ids *barred, const float *products, const int32_t *items)
{
    for (int first = 0; first < ITEMS; first += STRIP) {
        int any = 0;
#pragma GCC unroll 1
        for (int i = first; i < first + STRIP; i++)
            any |= -(products[i] > top->scores[TOP - 1]);
        for (int i = first; any && i < first + STRIP; i++)
            if (products[i] > top->scores[TOP - 1])
                consider(top, barred, products[i], items[i]);
    }
}

static void rank_plainly(observer *self, const coevo_view *view, const coevo_ranking *ranking)
{
    plain_way *plain = self->context;
    int width = plain->width;
    const float *users =
        padded(self->task, view, width, view->preferences, view->audience, view->audience_count);
    const float *items =
        padded(self->task, view, width, view->topics, view->active, view->active_count);
    float *products = COEVO_SCRATCH(self->task, float, USERS *ITEMS);
    top_ten *tops = COEVO_SCRATCH_ZEROED(self->task, top_ten, view->audience_count);
    plain->seconds -= cpu_seconds();
    for (int first = 0; first < view->audience_count; first += USERS)
        for (int item = 0; item < view->active_count; item += ITEMS) {
            coevo_sgemm(COEVO_AS_IS, COEVO_TRANSPOSED, USERS, ITEMS, width, users + first * width,
                        width, items + item * width, width, 0, products, ITEMS);
            for (int i = first; i < first + USERS && i < view->audience_count; i++)
                scan(&tops[i], &view->barred[view->audience[i]], products + (i - first) * ITEMS,
                     view->active + item);
        }
    plain->seconds += cpu_seconds();
    for (int i = 0; i < view->audience_count; i++)
        for (int place = 0; place < TOP; place++, plain->places++)
            plain->agreements +=
                tops[i].items[place] == coevo_ranking_of(ranking, view->audience[i])[place];
}

static void time_run(coevo_task *task, void *arguments)
{
    char **words = arguments;
    plain_way plain = {.width = words[1] ? atoi(words[1]) : 0};
    observer watch = {.inspect = plain.width ? rank_plainly : NULL, .context = &plain};
    observe(task, &watch, words[0], 0);
    printf("train %g\nrank %g\nplain %g\nagreement %g\n", watch.train_seconds, watch.rank_seconds,
           plain.seconds, plain.agreements / plain.places);
}

/* Random vectors, so that nothing could be pruned. */
static void time_kernels(coevo_task *task, void *unused)
{
    (void)unused;
    enum { SIDE = 1024, WIDTH = 64, COUNT = 16384, QUERIES = 4096 };
    float *a = COEVO_NEW(task, float, SIDE *SIDE), *c = COEVO_NEW(task, float, SIDE *SIDE);
    int32_t *best = COEVO_NEW(task, int32_t, QUERIES * TOP);
    coevo_random random = coevo_random_at(0, 0, 0, 0, 0);
    for (int i = 0; i < SIDE * SIDE; i++)
        a[i] = coevo_random_normal(&random);
    coevo_search search = {
        .width = WIDTH, .queries = a, .query_count = QUERIES, .items = a, .item_count = COUNT};
    double gemm = 0, top_k = 0;
    for (int round = 0; round < 10; round++) {
        double start = cpu_seconds();
        coevo_sgemm(COEVO_AS_IS, COEVO_AS_IS, SIDE, SIDE, SIDE, a, SIDE, a, SIDE, 0, c, SIDE);
        double middle = cpu_seconds();
        coevo_top_k(task, &search, TOP, best);
        gemm = fmax(gemm, 2 * pow(SIDE, 3) / (middle - start));
        top_k = fmax(top_k, 2.0 * QUERIES * COUNT * WIDTH / (cpu_seconds() - middle));
    }
    char library[100];
    coevo_blas_describe(library, sizeof library);
    printf("gemm %g\ntop_k %g\narithmetic %s\n", gemm, top_k, library);
}

int main(int count, char **words)
{
    return run_program(count > 1 ? time_run : time_kernels, words + 1);
}
