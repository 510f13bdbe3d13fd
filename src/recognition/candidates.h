/* Whom an author might plausibly write with: the members of the population within two steps of
 * co-authorship, those seen in any of some infospheres, and the co-authors of those seen.
 *
 * Pairs from the whole population would be told from real ones by any sign of nearness, and a
 * recommender's lists are such a sign. */
#ifndef RECOGNITION_CANDIDATES_H
#define RECOGNITION_CANDIDATES_H

#include "study.h"

typedef struct {
    int32_t author, count;
    int32_t *at;     /* the author's candidates, which the caller may reorder */
    int32_t *finder; /* by author: 1 + the last author whose candidate it was */
    const coevo_population *population;
    coevo_graph leads;     /* author to co-authors and those seen */
    coevo_graph coauthors; /* author to co-authors in the population */
} coevo_candidates;

/* From the study's hypotheses, and `other` unless it is NULL. On the scratch stack. */
coevo_candidates coevo_candidates_start(const coevo_study *study, const coevo_infosphere *other);

/* Replaces the candidates by those of another author. Each author may be asked about once. */
void coevo_candidates_find(coevo_candidates *candidates, int32_t author);

static inline bool coevo_candidates_include(const coevo_candidates *candidates, int32_t other)
{
    return candidates->finder[other] == candidates->author + 1;
}

#endif
