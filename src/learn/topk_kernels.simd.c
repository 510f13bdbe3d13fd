#include "topk_kernels.h"

#include "coevo/simd_math.h"

/* A block of products fills the registers: ROWS items by VECTORS vectors of queries. */
enum { ROWS = 6, VECTORS = COEVO_LANES == 16 ? 4 : 2, SPAN = VECTORS * COEVO_LANES };
enum { KEY_LANES = COEVO_LANES / 2 };

typedef coevo_key keys __attribute__((vector_size(sizeof(coevo_floats)), aligned(8), may_alias));

/* What a slot holds once `key` is inserted, given what it and the slot before it held. */
static inline keys settle(keys own, keys before, coevo_key key)
{
    keys stays = own > key, shifts = before < key;
    return (stays & own) | (~stays & ((shifts & before) | (~shifts & key)));
}

/* Rewrites every slot, since a branch on the key's place would usually be mispredicted. */
static inline void insert(coevo_shortlist list, coevo_key key)
{
    for (coevo_key *at = list.keys + list.size - KEY_LANES; at > list.keys; at -= KEY_LANES)
        *(keys *)at = settle(*(keys *)at, *(keys *)(at - 1), key);
    keys first = *(keys *)list.keys;
    keys before = (keys)coevo_permute((coevo_floats)first, coevo_lane_numbers() - 2);
    *(keys *)list.keys = settle(first, before, key);
    list.keys[0] = first[0] > key ? first[0] : key;
}

/* Spelt out on x86, where compilers fuse some loops and not others. */
static inline coevo_floats multiply_add(coevo_floats a, float b, coevo_floats sum)
{
#ifdef __FMA__
    return COEVO_X86(fmadd_ps)(a, coevo_splat(b), sum);
#else
    return a * b + sum;
#endif
}

static float score(const float *query, const float *item, int width)
{
    coevo_floats sum = {0};
    for (int i = 0; i < width; i++)
        sum = multiply_add(coevo_splat(query[i]), item[i], sum);
    return sum[0];
}

static inline void multiply(const float *columns, const float *const rows[ROWS], int width,
                            coevo_floats sums[ROWS][VECTORS])
{
    for (int i = 0; i < width; i++)
#pragma GCC unroll 8
        for (int row = 0; row < ROWS; row++)
#pragma GCC unroll 8
            for (int v = 0; v < VECTORS; v++)
                sums[row][v] = multiply_add(coevo_load(columns + i * COEVO_TILE + v * COEVO_LANES),
                                            rows[row][i], sums[row][v]);
}

static void scan(const coevo_search *search, const coevo_tile *tile, int32_t first, int32_t end)
{
    int32_t first_id = coevo_id_at(search->item_ids, 0);
    float floors[COEVO_TILE];
    for (int query = 0; query < COEVO_TILE; query++)
        floors[query] = query < tile->count
                            ? coevo_key_score(coevo_shortlist_floor(tile->lists[query]))
                            : INFINITY;
    uint64_t present = ~0ULL >> (COEVO_TILE - tile->count);

    for (int32_t item = first; item < end; item += ROWS)
        for (int base = 0; base < tile->count; base += SPAN) {
            const float *rows[ROWS];
            for (int row = 0; row < ROWS; row++)
                rows[row] =
                    search->items + (size_t)(item + row < end ? item + row : item) * search->width;
            coevo_floats sums[ROWS][VECTORS] = {0};
            multiply(tile->columns + base, rows, search->width, sums);
            for (int row = 0; row < ROWS && item + row < end; row++) {
                uint64_t hits = 0;
                for (int v = 0; v < VECTORS; v++) {
                    int at = base + v * COEVO_LANES;
                    hits |= (uint64_t)coevo_mask_bits(~(sums[row][v] < coevo_load(floors + at)))
                            << at;
                }
                int32_t id = coevo_id_at(search->item_ids, item + row);
                for (hits &= present & ~tile->excluded[id - first_id]; hits; hits &= hits - 1) {
                    int query = __builtin_ctzll(hits), lane = query - base;
                    coevo_shortlist list = tile->lists[query];
                    coevo_key key =
                        coevo_key_of(sums[row][lane / COEVO_LANES][lane % COEVO_LANES], id);
                    insert(list, key);
                    floors[query] = coevo_key_score(coevo_shortlist_floor(list));
                }
            }
        }
}

const coevo_topk_kernels COEVO_ISA_NAME(coevo_topk) = {insert, score, scan};
