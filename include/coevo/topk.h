/* For each of many queries, the items with the greatest dot product: exact, in O(queries x items x
 * width) time and without ever storing the products. Ties go to the lower id.
 *
 * A product's bits depend on its two vectors and the instruction set alone, never on where they
 * stand in a matrix. That is why BLAS is not used: equal items must tie, whenever they are scored.
 * Both searches poll the task, and leave the scratch stack as they found it. */
#ifndef COEVO_TOPK_H
#define COEVO_TOPK_H

#include "coevo/shortlist.h"
#include "coevo/sieve.h"

typedef struct {
    int width; /* floats in a vector */

    const float *queries;     /* [query id][width] */
    const int32_t *query_ids; /* [query_count], those to answer; NULL for 0, 1, 2 and so on */
    int32_t query_count;

    const float *items;      /* [item_count][width] */
    const int32_t *item_ids; /* [item_count], ascending; NULL for 0, 1, 2 and so on */
    int32_t item_count;

    /* Optional. The ids that a query must not get, in any order; unknown ones are ignored. */
    const int32_t *(*excluded)(const void *context, int32_t query_id, size_t *count);
    const void *context;

    const coevo_sieve *sieve; /* optional; fitted to `queries` */
} coevo_search;

/* Fills best[query_count][k] with ids, best first, then -1s if the items run out. */
void coevo_top_k(coevo_task *task, const coevo_search *search, int k, int32_t *best);

/* Offers the items to shortlists that may already hold others. Their keys are
 * lists[query id][list_size]. */
void coevo_top_k_offer(coevo_task *task, const coevo_search *search, int list_size,
                       coevo_key *lists);

/* The very product that the searches order by. */
float coevo_top_k_score(const float *query, const float *item, int width);

#endif
