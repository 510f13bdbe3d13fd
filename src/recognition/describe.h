/* What the history says about an author, and about a pair of authors. */
#ifndef RECOGNITION_DESCRIBE_H
#define RECOGNITION_DESCRIBE_H

#include "history.h"

/* The logarithm of 1 + a count, but for the last. Each is standardised over the authors who have
 * a paper. */
enum { OWN_PAPERS, OWN_COAUTHORS, OWN_CITATIONS, IDLE_YEARS, AUTHOR_FEATURES };

/* All are symmetric in the two authors. */
enum {
    ANY_JOINT_PAPER,
    JOINT_PAPERS, /* log(1 + count) */
    ANY_COMMON_COAUTHOR,
    COMMON_COAUTHORS, /* log(1 + count) */
    TOPIC_COSINE,     /* between their counts of papers by topic */
    ANY_CITATION,     /* from either to the other */
    LESSER_FEATURES,  /* the lesser of each author feature, then the greater */
    GREATER_FEATURES = LESSER_FEATURES + AUTHOR_FEATURES,
    PAIR_FEATURES = GREATER_FEATURES + AUTHOR_FEATURES
};

typedef struct {
    const coevo_history *history;
    float (*authors)[AUTHOR_FEATURES];
    float *interest_norms;
    struct coevo_closeness *closeness; /* working space, by author */
    int32_t *topic_uses;               /* working space, by topic */
} coevo_describer;

/* Pairs of authors, with their features. */
typedef struct {
    size_t count;
    const coevo_edge *at;
    float (*features)[PAIR_FEATURES];
} coevo_author_pairs;

/* Both are on the scratch stack. Describing costs a walk of two steps from `from` whenever that
 * changes, so pairs are best grouped by it. */
coevo_describer coevo_describer_start(coevo_task *task, const coevo_history *history);
coevo_author_pairs coevo_describe_pairs(coevo_task *task, const coevo_describer *describer,
                                        const coevo_edge *pairs, size_t count);

/* Gives a column of `values` mean 0 and variance 1 over the rows in which `counted` has an edge,
 * or over all rows if it is NULL. A constant column becomes 0. */
void coevo_standardise(float *values, int32_t rows, int stride, const coevo_graph *counted);

#endif
