/* A corpus cut at a year: the history, from which all features and hypotheses are made, and the
 * future, which is the next year alone. A history is a function of the papers up to its year.
 *
 * A paper with more than `max_authors` authors is *crowded*, and counts as having none. Sharing it
 * says little about knowing each other, and its pairs would outnumber all the others. */
#ifndef RECOGNITION_HISTORY_H
#define RECOGNITION_HISTORY_H

#include "corpus.h"

typedef struct {
    int year;
    int32_t author_count, paper_count, topic_count, crowded_count;
    const int32_t *paper_year;
    coevo_graph writes, written_by; /* author to papers, and back */
    coevo_graph cites, cited_by;    /* paper to papers, and back */
    coevo_graph about, covers;      /* paper to topics, and back */
    coevo_graph coauthors;          /* author to other authors */
    coevo_graph interests;          /* author to topics */
    int32_t *interest_uses;         /* by edge of `interests`: the author's papers on the topic */
} coevo_history;

/* Authors, in ascending order. */
typedef struct {
    int32_t count;
    int32_t *authors;
    int32_t *place; /* by author of the history: the index in `authors`, or -1 */
} coevo_population;

/* Each graph has a row for every author of the history, and leads to things in the history. */
typedef struct {
    coevo_population population; /* those with a past paper who publish in the next year */
    coevo_graph coauthors;       /* within the population */
    coevo_graph cited, topics;   /* what the author's new papers cite and are about */
    int32_t crowded_count;
} coevo_future;

/* Both are on the scratch stack. */
coevo_history coevo_history_until(coevo_task *task, const coevo_corpus *corpus, int year,
                                  int max_authors);
coevo_future coevo_future_after(coevo_task *task, const coevo_corpus *corpus,
                                const coevo_history *history, int max_authors);

/* Where two steps lead: along `first`, then along `second`. With `loops` false, a node's way back
 * to itself is left out. */
coevo_graph coevo_two_steps(coevo_task *task, const coevo_graph *first, const coevo_graph *second,
                            int32_t target_count, bool loops);

#endif
