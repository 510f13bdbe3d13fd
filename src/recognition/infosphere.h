/* An infosphere is the papers shown to each author of an audience.
 *
 * A recommender's comes from the history alone, and what it shows one author does not depend on who
 * else is in the audience. Ties go to the earlier paper or topic.
 *
 *   none             nothing
 *   top_paper        the most cited papers
 *   top_paper_topic  the most cited paper of each of the author's 5 most used topics, then the
 *                    second of each, and so on. An author with fewer topics has gaps in the list.
 *   lightgcn         LightGCN's ranking, learnt from who wrote what, without the author's own
 *   recent_topic     as top_paper_topic, with the newest papers for the most cited
 *   coauthor_feed    the newest papers of the author's co-authors, without the author's own
 *
 * The last two are never hypotheses: they show what happens when the truth is not on the list. */
#ifndef RECOGNITION_INFOSPHERE_H
#define RECOGNITION_INFOSPHERE_H

#include "history.h"

/* Besides none, the recommenders that are hypotheses, and those that are not. Each also has a row
 * in recommenders.c. */
#define SUSPECTS(X) \
    X(TOP_PAPER, "top_paper") X(TOP_PAPER_TOPIC, "top_paper_topic") X(LIGHTGCN, "lightgcn")
#define OUTSIDERS(X) X(RECENT_TOPIC, "recent_topic") X(COAUTHOR_FEED, "coauthor_feed")

#define RECOMMENDER_ID(id, name) id,
typedef enum {
    NO_RECOMMENDER,
    SUSPECTS(RECOMMENDER_ID) OUTSIDERS(RECOMMENDER_ID) RECOMMENDERS
} coevo_paper_recommender;

enum { HYPOTHESES = RECENT_TOPIC };

/* How far each ranking goes. The papers shown are its head. */
enum { RANKING_DEPTH = 200 };

typedef struct {
    const coevo_history *history;
    const coevo_population *audience;
    int32_t (*ranking)[RANKING_DEPTH]; /* by place in the audience; -1 in gaps; not for hindsight */
    coevo_graph shown;                 /* author to papers */
    coevo_graph sees;                  /* author to the other authors of those papers */
} coevo_infosphere;

typedef struct {
    int list_size;
    uint32_t seed;
    uint32_t twin; /* each value trains LightGCN independently */
} coevo_list_options;

/* NULL past the last. */
const char *coevo_paper_recommender_name(int recommender);

/* Infospheres are on the scratch stack. */
coevo_infosphere coevo_infosphere_recommended(coevo_task *task, const coevo_history *history,
                                              const coevo_population *audience,
                                              coevo_paper_recommender recommender,
                                              coevo_list_options options);

/* What authors might have seen, given what they did next. The history is taken as one undirected
 * graph of authors, papers and topics. An author is shown the papers on one shortest path, of at
 * most 3 edges, to each next-year co-author, cited paper and topic, and on `branches` random walks
 * of 3 edges. It is made from the future, so it can never be a hypothesis. */
coevo_infosphere coevo_infosphere_in_hindsight(coevo_task *task, const coevo_history *history,
                                               const coevo_future *future, int branches,
                                               uint32_t seed);

/* Shows the given papers to their authors. */
coevo_infosphere coevo_infosphere_of(coevo_task *task, const coevo_history *history,
                                     const coevo_population *audience, coevo_links shown);

/* How many of the two were shown a paper by the other: 0, 1 or 2. */
static inline int coevo_exposure(const coevo_infosphere *infosphere, coevo_edge pair)
{
    return coevo_graph_has_edge(&infosphere->sees, pair.from, pair.to) +
           coevo_graph_has_edge(&infosphere->sees, pair.to, pair.from);
}

/* For each pair, the best rank from 1 of a paper by `to` in the ranking for `from`, then the
 * reverse; 0 if there is none. On the scratch stack. */
typedef struct {
    int forward, backward;
} coevo_pair_ranks;

coevo_pair_ranks *coevo_best_ranks(coevo_task *task, const coevo_infosphere *infosphere,
                                   const coevo_edge *pairs, size_t count);

#endif
