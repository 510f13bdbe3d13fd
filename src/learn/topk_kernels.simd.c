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

/* Spelt out, since compilers fuse some loops and not others, and a score must equal the scan's. */
static inline coevo_floats multiply_add(coevo_floats a, float b, coevo_floats sum)
{
#ifdef __FMA__
    return COEVO_X86(fmadd_ps)(a, coevo_splat(b), sum);
#elif defined(__aarch64__)
    return vfmaq_n_f32(sum, a, b);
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

/* The products of up to ROWS of the `count` rows with the SPAN queries from `first` on. */
static inline __attribute__((always_inline)) void multiply(coevo_factors factors, int first,
                                                           const int32_t *rows, int count,
                                                           coevo_floats sums[ROWS][VECTORS])
{
    const float *items[ROWS], *column = factors.columns + first;
#pragma GCC unroll 8
    for (int row = 0; row < ROWS; row++) {
        items[row] = factors.rows + (size_t)rows[row < count ? row : 0] * factors.width;
#pragma GCC unroll 8
        for (int v = 0; v < VECTORS; v++)
            sums[row][v] = (coevo_floats){0};
    }
    for (int i = 0; i < factors.width; i++, column += COEVO_TILE)
#pragma GCC unroll 8
        for (int row = 0; row < ROWS; row++)
#pragma GCC unroll 8
            for (int v = 0; v < VECTORS; v++)
                sums[row][v] =
                    multiply_add(coevo_load(column + v * COEVO_LANES), items[row][i], sums[row][v]);
}

/* A bit for each of the SPAN sums that is not below its floor. */
static inline uint64_t reach(const coevo_floats sums[VECTORS], const float *floors)
{
    uint64_t below = 0;
#pragma GCC unroll 8
    for (int v = 0; v < VECTORS; v++)
        below |= (uint64_t)coevo_mask_bits(sums[v] < coevo_load(floors + v * COEVO_LANES))
                 << v * COEVO_LANES;
    return ~below & ~0ULL >> (64 - SPAN);
}

static int sift(const coevo_tile *tile, int32_t *rows, int count)
{
    int kept = 0;
    for (int at = 0; at < count; at += ROWS) {
        uint64_t hits[ROWS] = {0};
        for (int first = 0; first < tile->count; first += SPAN) {
            coevo_floats sums[ROWS][VECTORS];
            multiply(tile->sketches, first, rows + at, count - at, sums);
#pragma GCC unroll 8
            for (int row = 0; row < ROWS; row++)
                hits[row] |= reach(sums[row], tile->floors + first);
        }
        for (int row = 0; row < ROWS && at + row < count; row++) {
            rows[kept] = rows[at + row];
            kept += hits[row] != 0;
        }
    }
    return kept;
}

/* `hits` and `scores` are for the queries from `first` on. */
static void offer(coevo_tile *tile, int first, int32_t row, uint64_t hits, const float *scores)
{
    int32_t id = coevo_id_at(tile->item_ids, row);
    for (hits &= tile->admitted[id - tile->first_id] >> first; hits; hits &= hits - 1) {
        int lane = __builtin_ctzll(hits);
        coevo_shortlist list = tile->lists[first + lane];
        insert(list, coevo_key_of(scores[lane], id));
        tile->floors[first + lane] = coevo_key_score(coevo_shortlist_floor(list));
    }
}

static void scan(coevo_tile *tile, const int32_t *rows, int count)
{
    for (int at = 0; at < count; at += ROWS)
        for (int first = 0; first < tile->count; first += SPAN) {
            coevo_floats sums[ROWS][VECTORS];
            float scores[ROWS][SPAN];
            uint64_t hits[ROWS];
            unsigned hit_rows = 0;
            multiply(tile->vectors, first, rows + at, count - at, sums);
#pragma GCC unroll 8
            for (int row = 0; row < ROWS; row++) {
                hits[row] = reach(sums[row], tile->floors + first);
                hit_rows |= (hits[row] != 0 && at + row < count) << row;
#pragma GCC unroll 8
                for (int v = 0; v < VECTORS; v++)
                    coevo_store(scores[row] + v * COEVO_LANES, sums[row][v]);
            }
            for (; hit_rows; hit_rows &= hit_rows - 1) {
                int row = __builtin_ctz(hit_rows);
                offer(tile, first, rows[at + row], hits[row], scores[row]);
            }
        }
}

const coevo_topk_kernels COEVO_ISA_NAME(coevo_topk) = {insert, score, sift, scan};
