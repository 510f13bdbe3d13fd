/* The vectorised loops of shortlist.c and topk.c. */
#ifndef COEVO_TOPK_KERNELS_H
#define COEVO_TOPK_KERNELS_H

#include "coevo/isa.h"
#include "coevo/topk.h"

enum { COEVO_TILE = 64 }; /* queries searched together, one for each bit of a mask */

typedef struct {
    int count;
    float *columns;           /* [width][COEVO_TILE]: the queries, transposed, then zeros */
    const uint64_t *excluded; /* [item id - first item's id]: a bit for each query */
    coevo_shortlist lists[COEVO_TILE];
} coevo_tile;

typedef struct {
    void (*insert)(coevo_shortlist list, coevo_key key);
    float (*score)(const float *query, const float *item, int width);

    /* Offers the search's items from `first` up to `end` to the tile's lists. */
    void (*scan)(const coevo_search *search, const coevo_tile *tile, int32_t first, int32_t end);
} coevo_topk_kernels;

COEVO_ISA_DECLARE(coevo_topk_kernels, coevo_topk)

static inline int32_t coevo_id_at(const int32_t *ids, int32_t index)
{
    return ids ? ids[index] : index;
}

#endif
