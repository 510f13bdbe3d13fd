/* The vectorised loops of shortlist.c and topk.c. */
#ifndef COEVO_TOPK_KERNELS_H
#define COEVO_TOPK_KERNELS_H

#include "coevo/isa.h"
#include "coevo/topk.h"

enum { COEVO_TILE = 64 }; /* queries searched together, one for each bit of a mask */

/* The two sides of a product: of vectors, or of their sketches. */
typedef struct {
    int width;
    float *columns;    /* [width][COEVO_TILE]: the tile's queries, transposed */
    const float *rows; /* [item row][width] */
} coevo_factors;

typedef struct {
    coevo_factors vectors, sketches;
    const int32_t *item_ids;
    uint64_t *admitted; /* [item id - first_id]: a bit for each query that may get it */
    int32_t first_id;

    int count;
    coevo_shortlist *lists;   /* [count] */
    float floors[COEVO_TILE]; /* the lists' floors' scores, then infinities */
} coevo_tile;

typedef struct {
    void (*insert)(coevo_shortlist list, coevo_key key);
    float (*score)(const float *query, const float *item, int width);

    /* Keeps those of the rows whose sketch reaches some query's floor, and returns how many. */
    int (*sift)(const coevo_tile *tile, int32_t *rows, int count);

    /* Offers the rows' items to the tile's lists. */
    void (*scan)(coevo_tile *tile, const int32_t *rows, int count);
} coevo_topk_kernels;

COEVO_ISA_DECLARE(coevo_topk_kernels, coevo_topk)

static inline int32_t coevo_id_at(const int32_t *ids, int32_t index)
{
    return ids ? ids[index] : index;
}

#endif
