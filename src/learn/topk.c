#include "coevo/topk.h"

#include "topk_kernels.h"

/* Sifting goes by the floors as they stood before a batch of items. */
enum { BATCH = 384, FEWEST_TO_SIFT = 4 * COEVO_TILE };

static coevo_factors factors_of(coevo_task *task, int width, const float *rows)
{
    return (coevo_factors){width, COEVO_SCRATCH_ZEROED(task, float, COEVO_TILE *width), rows};
}

static bool is_sifted(const coevo_search *search)
{
    return search->sieve && search->sieve->depth > 0 && search->query_count >= FEWEST_TO_SIFT;
}

static uint32_t id_span(const coevo_search *search)
{
    return search->item_count == 0 ? 0
                                   : coevo_id_at(search->item_ids, search->item_count - 1) -
                                         coevo_id_at(search->item_ids, 0) + 1;
}

static coevo_tile start_tile(coevo_task *task, const coevo_search *search)
{
    coevo_tile tile = {.vectors = factors_of(task, search->width, search->items),
                       .item_ids = search->item_ids,
                       .lists = COEVO_SCRATCH(task, coevo_shortlist, COEVO_TILE),
                       .admitted = COEVO_SCRATCH(task, uint64_t, id_span(search)),
                       .first_id = search->item_count > 0 ? coevo_id_at(search->item_ids, 0) : 0};
    if (is_sifted(search)) {
        float *sketches =
            COEVO_SCRATCH(task, float, (size_t)search->item_count * search->sieve->depth);
        coevo_sieve_sketch(search->sieve, search->items, search->item_count, sketches);
        tile.sketches = factors_of(task, search->sieve->depth, sketches);
    }
    return tile;
}

static void set_column(coevo_factors factors, int column, const float *queries, size_t id)
{
    for (int i = 0; i < factors.width; i++)
        factors.columns[i * COEVO_TILE + column] = queries[id * factors.width + i];
}

static void exclude(const coevo_search *search, coevo_tile *tile, int query, int32_t id)
{
    size_t count;
    const int32_t *ids = search->excluded(search->context, id, &count);
    uint32_t span = id_span(search), first_id = tile->first_id;
    for (size_t i = 0; i < count; i++)
        if (ids[i] - first_id < span)
            tile->admitted[ids[i] - first_id] &= ~(1ULL << query);
}

static void load_queries(const coevo_search *search, coevo_tile *tile, const int32_t *ids)
{
    uint64_t everyone = ~0ULL >> (COEVO_TILE - tile->count);
    for (int32_t row = 0; row < search->item_count; row++)
        tile->admitted[coevo_id_at(search->item_ids, row) - tile->first_id] = everyone;
    for (int query = 0; query < tile->count; query++) {
        tile->floors[query] = coevo_key_score(coevo_shortlist_floor(tile->lists[query]));
        set_column(tile->vectors, query, search->queries, ids[query]);
        if (is_sifted(search))
            set_column(tile->sketches, query, search->sieve->sketches.at, ids[query]);
        if (search->excluded)
            exclude(search, tile, query, ids[query]);
    }
    for (int query = tile->count; query < COEVO_TILE; query++)
        tile->floors[query] = INFINITY;
}

/* Offers every item to the tile's lists, which are those of the queries with these ids. */
static void search_tile(coevo_task *task, const coevo_search *search, coevo_tile *tile,
                        const int32_t *ids)
{
    const coevo_topk_kernels *kernels = COEVO_ISA_SELECT(coevo_topk);
    load_queries(search, tile, ids);
    for (int32_t first = 0, rows[BATCH], count; first < search->item_count; first += count) {
        count = search->item_count - first < BATCH ? search->item_count - first : BATCH;
        for (int i = 0; i < count; i++)
            rows[i] = first + i;
        kernels->scan(tile, rows, is_sifted(search) ? kernels->sift(tile, rows, count) : count);

        coevo_task_poll(task);
    }
}

static int32_t *list_queries(coevo_task *task, const coevo_search *search)
{
    int32_t *ids = COEVO_SCRATCH(task, int32_t, search->query_count);
    for (int32_t i = 0; i < search->query_count; i++)
        ids[i] = coevo_id_at(search->query_ids, i);
    return ids;
}

static void put_in_order(coevo_task *task, const coevo_sieve *sieve, int32_t *ids, int32_t count)
{
    bool *wanted = COEVO_SCRATCH_ZEROED(task, bool, sieve->query_count);
    for (int32_t i = 0; i < count; i++)
        wanted[ids[i]] = true;
    for (int32_t i = 0; i < sieve->query_count; i++)
        if (wanted[sieve->order[i]])
            *ids++ = sieve->order[i];
}

static int tile_size(const coevo_search *search, int32_t first)
{
    return search->query_count - first < COEVO_TILE ? search->query_count - first : COEVO_TILE;
}

void coevo_top_k_offer(coevo_task *task, const coevo_search *search, int list_size,
                       coevo_key *lists)
{
    coevo_mark mark = coevo_scratch_mark(task);
    coevo_tile tile = start_tile(task, search);
    int32_t *ids = list_queries(task, search);
    if (is_sifted(search))
        put_in_order(task, search->sieve, ids, search->query_count);
    for (int32_t first = 0; first < search->query_count; first += tile.count) {
        tile.count = tile_size(search, first);
        for (int query = 0; query < tile.count; query++)
            tile.lists[query] =
                (coevo_shortlist){list_size, lists + (size_t)ids[first + query] * list_size};
        search_tile(task, search, &tile, ids + first);
    }
    coevo_scratch_release(task, mark);
}

void coevo_top_k(coevo_task *task, const coevo_search *search, int k, int32_t *best)
{
    coevo_mark mark = coevo_scratch_mark(task);
    coevo_tile tile = start_tile(task, search);
    const int32_t *ids = list_queries(task, search);
    for (int32_t first = 0; first < search->query_count; first += tile.count) {
        coevo_mark before_lists = coevo_scratch_mark(task);
        tile.count = tile_size(search, first);
        for (int query = 0; query < tile.count; query++)
            tile.lists[query] = coevo_shortlist_start(task, k);
        search_tile(task, search, &tile, ids + first);
        for (int query = 0; query < tile.count; query++)
            coevo_shortlist_read(tile.lists[query], k, best + (size_t)(first + query) * k);
        coevo_scratch_release(task, before_lists);
    }
    coevo_scratch_release(task, mark);
}

float coevo_top_k_score(const float *query, const float *item, int width)
{
    return COEVO_ISA_SELECT(coevo_topk)->score(query, item, width);
}
