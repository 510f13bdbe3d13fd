/* A corpus: papers, and who wrote them, what they cite and what they are about.
 *
 * Papers are numbered by year, and authors and topics by first appearance. So what exists by any
 * year is a prefix of each numbering, which later years cannot change. */
#ifndef RECOGNITION_CORPUS_H
#define RECOGNITION_CORPUS_H

#include "coevo/graph.h"
#include "coevo/model.h"

typedef struct {
    const coevo_edge *at;
    size_t count;
} coevo_links;

typedef struct {
    int32_t paper_count, author_count, topic_count;
    const int32_t *paper_year;
    coevo_links writes; /* author to paper */
    coevo_links cites;  /* citing paper to cited paper */
    coevo_links about;  /* paper to topic */
} coevo_corpus;

/* Borrows an imported file's arrays. Fails the task, as bad input, unless they are a corpus. */
coevo_corpus coevo_corpus_read(coevo_task *task, const coevo_input *input);

/* A made-up field of the years 2001 to 2012, in which nobody is shown anything. It is a function
 * of its size alone: like a real corpus, it is the same for every seed. */
coevo_corpus coevo_corpus_generate(coevo_task *task, int32_t paper_count);

/* How many papers appeared up to and in `year`. */
int32_t coevo_corpus_papers_until(const coevo_corpus *corpus, int year);

#endif
