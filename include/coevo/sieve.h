/* Spares a top-k search (topk.h) most of its products, without changing its results, where the
 * vectors are no longer than 1 and lie near a subspace, as learnt embeddings tend to.
 *
 * A vector's sketch is its coordinates in that subspace, then the length of what is left. By
 * Cauchy-Schwarz, the product of two sketches is at least that of their vectors. Similar queries
 * are searched together, so that most items fall short for all of them at once. */
#ifndef COEVO_SIEVE_H
#define COEVO_SIEVE_H

#include "coevo/task.h"

#include <stdint.h>

typedef struct {
    int width;
    int32_t query_count;

    /* Set by fitting. */
    int depth;                   /* floats in a sketch; 0 if sketches would save no time */
    float *basis;                /* [depth - 1][width], orthonormal */
    COEVO_ARRAY(float) sketches; /* [query][depth] */
    int32_t *order;              /* [query_count]: the queries, with similar ones together */
} coevo_sieve;

/* Not yet fitted. Its memory lasts as long as the task. */
coevo_sieve coevo_sieve_create(coevo_task *task, int width, int32_t query_count);

/* To queries[query_count][width], and again whenever they change. */
void coevo_sieve_fit(coevo_task *task, coevo_sieve *sieve, const float *queries);

/* From vectors[count][width], fills sketches[count][depth]. */
void coevo_sieve_sketch(const coevo_sieve *sieve, const float *vectors, int32_t count,
                        float *sketches);

#endif
