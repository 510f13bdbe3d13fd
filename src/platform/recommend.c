/* When the recommender trains and ranks, and what it is shown. */
#include "state.h"

#include "coevo/clock.h"

int coevo_platform_recommends_until(const coevo_platform_settings *settings)
{
    bool stops = settings->t_deactivate > 0 && settings->t_deactivate <= settings->steps;
    return stops ? settings->t_deactivate : settings->steps + 1;
}

static bool is_switched_on(const coevo_platform *platform)
{
    return platform->recommender->rank && platform->step >= platform->settings->t_activate &&
           platform->step < coevo_platform_recommends_until(platform->settings);
}

coevo_view coevo_platform_view(const coevo_platform *platform)
{
    return (coevo_view){
        .seed = platform->run->seed,
        .step = platform->step,
        .topic_count = platform->topic_count,
        .stride = platform->stride,
        .user_count = platform->user_count,
        .preferences = platform->preferences,
        .follows = &platform->follows,
        .item_count = (int32_t)platform->items.count,
        .items = platform->items.at,
        .topics = platform->topics.at,
        .item_active = platform->item_active.at,
        .active = platform->active.at,
        .active_count = (int32_t)platform->active.count,
        .interactions = platform->interactions.at,
        .interaction_count = platform->interactions.count,
        .audience = platform->audience.at,
        .audience_count = (int32_t)platform->audience.count,
        .barred = platform->barred,
    };
}

static void gather_audience(coevo_platform *platform)
{
    platform->audience.count = 0;
    for (int32_t user = 0; user < platform->user_count; user++)
        if (is_treated(&platform->users[user]) && reads_feed(platform, user))
            COEVO_PUSH(platform->task, platform->audience, user);
}

static void activate(coevo_platform *platform, const coevo_view *view)
{
    const coevo_platform_settings *settings = platform->settings;
    int length = settings->feed_size > TOP_LIST ? settings->feed_size : TOP_LIST;
    platform->ranking = (coevo_ranking){
        length, COEVO_NEW(platform->task, int32_t, (size_t)platform->user_count * length)};
    platform->recommender_state =
        platform->recommender->create(platform->task, &settings->recommending, view);
}

static void train_if_due(coevo_platform *platform, const coevo_view *view)
{
    int since = platform->step - platform->settings->t_activate;
    int every = platform->settings->retrain_every;
    if (!platform->recommender->train || (since > 0 && (every == 0 || since % every != 0)))
        return;
    double start = coevo_clock_seconds();
    platform->recommender->train(platform->recommender_state, view, &platform->training);
    platform->run->train_seconds += coevo_clock_seconds() - start;
}

void coevo_platform_recommend(coevo_platform *platform)
{
    platform->recommending = is_switched_on(platform);
    if (!platform->recommending)
        return;
    gather_audience(platform);
    coevo_view view = coevo_platform_view(platform);
    if (platform->step == platform->settings->t_activate)
        activate(platform, &view);
    platform->training = (coevo_training){NAN, NAN, NAN, NAN};
    train_if_due(platform, &view);
    platform->recommender->rank(platform->recommender_state, &view, &platform->ranking);
}
