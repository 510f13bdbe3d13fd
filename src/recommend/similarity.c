/* Ranks by the cosine of a user's preference and an item's topics (Eq. 4). */
#include "ranker.h"
#include "recommenders.h"

#include <string.h>

static void embed_items(void *context, const coevo_view *view, const int32_t *items, int32_t count,
                        float *embeddings)
{
    (void)context;
    for (size_t i = 0; i < (size_t)count; i++)
        memcpy(embeddings + i * view->topic_count, view->topics + (size_t)items[i] * view->stride,
               view->topic_count * sizeof(float));
}

static void *create(coevo_task *task, const coevo_recommender_settings *settings,
                    const coevo_view *view)
{
    (void)settings;
    coevo_ranker *ranker = coevo_ranker_create(task, view, view->topic_count, embed_items, NULL);
    float *users = coevo_ranker_reset(ranker);
    for (size_t user = 0; user < (size_t)view->user_count; user++)
        memcpy(users + user * view->topic_count, view->preferences + user * view->stride,
               view->topic_count * sizeof(float));
    return ranker;
}

static void rank(void *ranker, const coevo_view *view, coevo_ranking *ranking)
{
    coevo_ranker_rank(ranker, view, ranking);
}

static float score(void *ranker, const coevo_view *view, int32_t user, int32_t item)
{
    (void)view;
    return coevo_ranker_score(ranker, user, item);
}

static coevo_cost estimate(const coevo_recommender_settings *settings, const coevo_workload *load)
{
    (void)settings;
    return coevo_ranker_estimate(load, (int)load->topics, load->rankings > 0);
}

const coevo_recommender coevo_similarity_recommender = {
    .name = "similarity", .create = create, .rank = rank, .score = score, .estimate = estimate};
