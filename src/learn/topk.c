#include "coevo/topk.h"

#include "topk_kernels.h"

enum { ITEMS_PER_POLL = 6 * 2048 };

/* A bit for each of the tile's queries that excludes an item, by the item's id less `first_id`. */
typedef struct {
    uint64_t *masks;
    uint32_t first_id, span;
} exclusions;

static exclusions start_exclusions(coevo_task *task, const coevo_search *search)
{
    int32_t first_id = coevo_id_at(search->item_ids, 0);
    int32_t span = coevo_id_at(search->item_ids, search->item_count - 1) - first_id + 1;
    return (exclusions){COEVO_SCRATCH_ZEROED(task, uint64_t, span), first_id, span};
}

/* With `bit` 0, clears the masks that the query had touched. */
static void exclude(const coevo_search *search, exclusions *table, int32_t query_id, uint64_t bit)
{
    size_t count = 0;
    const int32_t *ids =
        search->excluded ? search->excluded(search->context, query_id, &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        uint32_t at = (uint32_t)ids[i] - table->first_id;
        if (at < table->span)
            table->masks[at] = bit ? table->masks[at] | bit : 0;
    }
}

/* Answers the tile's queries, which start at the search's `first`. */
static void search_tile(coevo_task *task, const coevo_search *search, exclusions *table,
                        coevo_tile *tile, int32_t first)
{
    if (tile->count < COEVO_TILE)
        memset(tile->columns, 0, sizeof(float) * COEVO_TILE * search->width);
    for (int query = 0; query < tile->count; query++) {
        int32_t id = coevo_id_at(search->query_ids, first + query);
        for (int i = 0; i < search->width; i++)
            tile->columns[i * COEVO_TILE + query] = search->queries[(size_t)id * search->width + i];
        exclude(search, table, id, 1ULL << query);
    }
    for (int32_t item = 0, end; item < search->item_count; item = end) {
        end =
            search->item_count - item < ITEMS_PER_POLL ? search->item_count : item + ITEMS_PER_POLL;
        COEVO_ISA_SELECT(coevo_topk)->scan(search, tile, item, end);
        coevo_task_poll(task);
    }
    for (int query = 0; query < tile->count; query++)
        exclude(search, table, coevo_id_at(search->query_ids, first + query), 0);
}

void coevo_top_k_offer(coevo_task *task, const coevo_search *search, int list_size,
                       coevo_key *lists)
{
    if (search->item_count == 0)
        return;
    coevo_mark mark = coevo_scratch_mark(task);
    exclusions table = start_exclusions(task, search);
    coevo_tile tile = {.columns = COEVO_SCRATCH(task, float, COEVO_TILE * search->width),
                       .excluded = table.masks};
    for (int32_t first = 0; first < search->query_count; first += COEVO_TILE) {
        int32_t left = search->query_count - first;
        tile.count = left < COEVO_TILE ? left : COEVO_TILE;
        for (int query = 0; query < tile.count; query++) {
            size_t id = coevo_id_at(search->query_ids, first + query);
            tile.lists[query] = (coevo_shortlist){list_size, lists + id * list_size};
        }
        search_tile(task, search, &table, &tile, first);
    }
    coevo_scratch_release(task, mark);
}

void coevo_top_k(coevo_task *task, const coevo_search *search, int k, int32_t *best)
{
    if (search->query_count == 0)
        return;
    coevo_mark mark = coevo_scratch_mark(task);
    int size = coevo_shortlist_size(k);
    int32_t id_count = 0;
    for (int32_t query = 0; query < search->query_count; query++)
        if (coevo_id_at(search->query_ids, query) >= id_count)
            id_count = coevo_id_at(search->query_ids, query) + 1;
    coevo_key *lists = COEVO_SCRATCH(task, coevo_key, (size_t)id_count * size);
    for (int32_t query = 0; query < search->query_count; query++)
        coevo_shortlist_clear(
            (coevo_shortlist){size, lists + (size_t)coevo_id_at(search->query_ids, query) * size},
            COEVO_NO_KEY);
    coevo_top_k_offer(task, search, size, lists);
    for (int32_t query = 0; query < search->query_count; query++)
        coevo_shortlist_read(
            (coevo_shortlist){size, lists + (size_t)coevo_id_at(search->query_ids, query) * size},
            k, best + (size_t)query * k);
    coevo_scratch_release(task, mark);
}

float coevo_top_k_score(const float *query, const float *item, int width)
{
    return COEVO_ISA_SELECT(coevo_topk)->score(query, item, width);
}
