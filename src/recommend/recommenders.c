#include "recommenders.h"

static const coevo_recommender none = {.name = "none"};

static const coevo_recommender *const recommenders[] = {
    &coevo_gat_recommender, /* the first is the default */
    &coevo_similarity_recommender,
    &coevo_random_recommender,
    &none,
    &coevo_popularity_recommender,
    &coevo_pagerank_recommender,
    &coevo_lightgcn_recommender,
    NULL,
};

const char *coevo_recommender_name(int index)
{
    return recommenders[index] ? recommenders[index]->name : NULL;
}

const coevo_recommender *coevo_recommender_named(const coevo_recommender_settings *settings)
{
    return recommenders[settings->recommender];
}

const coevo_recommender *coevo_recommender_choose(const coevo_recommender_settings *settings)
{
    const coevo_recommender *named = coevo_recommender_named(settings);
    return named->rank && settings->rerank_diversity > 0 ? &coevo_diversity_reranker : named;
}

coevo_status coevo_recommender_check(const coevo_recommender_settings *settings, coevo_error *error)
{
    if (settings->gat_hidden % settings->gat_heads != 0)
        return COEVO_FAIL(error, COEVO_BAD_INPUT,
                          "gat_hidden (%d) must be a multiple of gat_heads (%d)",
                          settings->gat_hidden, settings->gat_heads);
    return COEVO_OK;
}
