/* Ranks by the dot product of user and item embeddings, exactly, step after step.
 *
 * Until the next reset an old item's scores do not change. So the ranker embeds and scores each
 * item once, keeps some spare candidates for each user, and goes through all the items again only
 * for a user whose spares have run out. Each embedding must have unit length or be zero. Its memory
 * lasts as long as the task. */
#ifndef COEVO_RANKER_H
#define COEVO_RANKER_H

#include "coevo/recommend.h"

typedef struct coevo_ranker coevo_ranker;

/* Fills embeddings[count][width] for the active items that the ranker has not met, which are given
 * in ascending order. It may use the scratch stack. */
typedef void coevo_embed_items(void *context, const coevo_view *view, const int32_t *items,
                               int32_t count, float *embeddings);

coevo_ranker *coevo_ranker_create(coevo_task *task, const coevo_view *view, int width,
                                  coevo_embed_items *embed, void *context);

/* Forgets every score and item. Returns the users' embeddings, [user][width], for the caller to
 * fill before the next ranking. They stay readable, and must not change until the next reset. */
float *coevo_ranker_reset(coevo_ranker *ranker);

/* Optional, right after a reset. Returns embeddings[view's active_count][width] for the caller to
 * fill, so that `embed` is asked only for items posted later. */
float *coevo_ranker_meet_active(coevo_ranker *ranker, const coevo_view *view);

/* The ranking's length must be the same at every call. */
void coevo_ranker_rank(coevo_ranker *ranker, const coevo_view *view, coevo_ranking *ranking);

/* For an item that was active at the last ranking. */
float coevo_ranker_score(const coevo_ranker *ranker, int32_t user, int32_t item);

/* The cost of all rankings, with a reset before `resets` of them, but not of embedding. */
coevo_cost coevo_ranker_estimate(const coevo_workload *load, int width, double resets);

#endif
