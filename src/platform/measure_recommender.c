/* Metrics of the recommender. */
#include "measure.h"

#include "coevo/loss.h"

static const int32_t *top_list(const coevo_platform *platform, int32_t user)
{
    return platform->ranking.items + (size_t)user * platform->ranking.length;
}

static void measure_hits(const coevo_platform *platform)
{
    double hits = 0, users = 0, recommended = 0, likes = 0;
    int32_t last_user = NOBODY;
    for (size_t i = 0; i < platform->impressions.count; i++) {
        const impression *view = &platform->impressions.at[i];
        recommended += view->source == SOURCE_RECOMMENDER;
        likes += view->source == SOURCE_RECOMMENDER && view->liked;
        if (!is_interaction(view) || !is_recommended_to(platform, view->user))
            continue;
        users += view->user != last_user;
        last_user = view->user;
        for (int place = 0; place < TOP_LIST; place++)
            hits += top_list(platform, view->user)[place] == view->item;
    }
    RECORD(platform, precision_at_10, per(hits, TOP_LIST * users));
    RECORD(platform, recommended_engagement, per(likes, recommended));
}

static void measure_list_diversity(coevo_platform *platform)
{
    int32_t *counts = COEVO_SCRATCH_ZEROED(platform->task, int32_t, platform->topic_count);
    double entropy = 0, lists = 0;
    for (size_t i = 0; i < platform->audience.count; i++) {
        const int32_t *list = top_list(platform, platform->audience.at[i]);
        if (list[0] == NOTHING || !is_recommended_to(platform, platform->audience.at[i]))
            continue;
        int length = 0;
        for (; length < TOP_LIST && list[length] != NOTHING; length++)
            counts[platform->items.at[list[length]].top_topic]++;
        entropy += coevo_platform_topic_entropy(platform, counts, length);
        lists++;
        for (int place = 0; place < length; place++)
            counts[platform->items.at[list[place]].top_topic] = 0;
    }
    RECORD(platform, recommendation_diversity, per(entropy, lists));
}

/* Exploration views are the only ones that neither the recommender nor a followee chose. */
static void measure_auc(const coevo_platform *platform, const coevo_view *shown)
{
    size_t most = platform->impressions.count, counts[2] = {0};
    float *scores[2] = {COEVO_SCRATCH(platform->task, float, most),
                        COEVO_SCRATCH(platform->task, float, most)};
    for (size_t i = 0; i < most; i++) {
        const impression *view = &platform->impressions.at[i];
        if (view->source != SOURCE_EXPLORATION || !is_recommended_to(platform, view->user))
            continue;
        bool engaged = is_interaction(view);
        scores[engaged][counts[engaged]++] = platform->recommender->score(
            platform->recommender_state, shown, view->user, view->item);
    }
    RECORD(platform, recommender_auc,
           coevo_auc(platform->task, scores[1], counts[1], scores[0], counts[0]));
}

void coevo_platform_measure_recommender(coevo_platform *platform)
{
    if (!platform->recommending)
        return;
    coevo_view shown = coevo_platform_view(platform);
    measure_auc(platform, &shown);
    measure_hits(platform);
    measure_list_diversity(platform);
    RECORD(platform, validation_auc, platform->training.validation_auc);
    RECORD(platform, train_epochs, platform->training.epochs);
    RECORD(platform, train_nodes, platform->training.nodes);
    RECORD(platform, train_edges, platform->training.edges);
}
