/* What a view does to its viewer. */
#include "state.h"

/* Eq. 6. */
static double satisfaction_change(const coevo_platform_settings *settings, bool enthusiast,
                                  double similarity, double luck)
{
    double minus = settings->beta_minus * (enthusiast ? settings->enthusiast_beta_minus : 1);
    double plus = settings->beta_plus * (enthusiast ? settings->enthusiast_beta_plus : 1);
    double gap = similarity - settings->tau;
    return (0.1 + 0.2 * luck) * (gap < 0 ? minus : plus) * gap;
}

/* The rate is tried first because it nearly always settles the matter, and Eq. 7 reads the user's
 * whole history. */
static void reconsider_ties(coevo_platform *platform, const impression *view, double luck)
{
    const coevo_platform_settings *settings = platform->settings;
    if (luck < settings->discovery_rate && is_interaction(view)) {
        int32_t author = platform->items.at[view->item].author;
        double chance = coevo_platform_follow_chance(platform, view->user, author);
        if (luck < settings->discovery_rate * chance)
            COEVO_PUSH(platform->task, platform->followed, (coevo_edge){view->user, author});
    } else if (luck < settings->unfollow_rate && !is_interaction(view) &&
               view->source == SOURCE_TIMELINE && view->satisfaction_change < 0) {
        double chance = 1 - coevo_platform_follow_chance(platform, view->user, view->via);
        if (luck < settings->unfollow_rate * chance)
            COEVO_PUSH(platform->task, platform->dropped, (coevo_edge){view->user, view->via});
    }
}

static void remember(coevo_platform *platform, const impression *view)
{
    coevo_task *task = platform->task;
    const coevo_item *item = &platform->items.at[view->item];
    platform_user *user = &platform->users[view->user];
    user->likes += view->liked;
    COEVO_PUSH(task, user->history, history_entry(item->author, is_interaction(view)));
    platform->topic_views[(size_t)view->user * platform->topic_count + item->top_topic]++;

    item_record *record = &platform->records.at[view->item];
    platform->view_frequency[record->views]--;
    platform->view_frequency[++record->views]++;
    platform->most_views =
        record->views > platform->most_views ? record->views : platform->most_views;
    record->likes += view->liked;
    record->shares += view->shared;
    if (is_interaction(view)) {
        record->last_interaction = platform->step;
        COEVO_PUSH(task, platform->interactions,
                   (coevo_interaction){platform->step, view->user, view->item});
    }
}

static void react(coevo_platform *platform, impression *view)
{
    const coevo_platform_settings *settings = platform->settings;
    platform_user *user = &platform->users[view->user];
    coevo_random random = draw(platform, DRAW_REACTION, view->user, view->slot);

    view->similarity = similarity_to(platform, view->user, topics_of(platform, view->item));
    double change = satisfaction_change(settings, user->enthusiast, view->similarity,
                                        coevo_random_uniform(&random));
    double raised = user->satisfaction + change;
    user->satisfaction = raised < 0 ? 0 : raised > 1 ? 1 : raised; /* Eq. 5 */
    view->satisfaction_change = (float)change;

    double urge =
        sigmoid(settings->share_steepness * (change - settings->share_threshold)); /* Eq. 9 */
    view->shared = coevo_random_uniform(&random) < urge;
    view->liked = coevo_random_uniform(&random) < settings->like_scale * urge;

    reconsider_ties(platform, view, coevo_random_uniform(&random));
    remember(platform, view);
}

static void fetch_ahead(const coevo_platform *platform, const impression *view)
{
    const coevo_ids *history = &platform->users[view->user].history;
    if (history->count > 0)
        __builtin_prefetch(history->at + history->count);
    __builtin_prefetch(&platform->items.at[view->item]);
    __builtin_prefetch(&platform->records.at[view->item]);
    for (int topic = 0; topic < platform->stride; topic += 16)
        __builtin_prefetch(topics_of(platform, view->item) + topic);
}

void coevo_platform_react(coevo_platform *platform)
{
    for (size_t i = 0, count = platform->impressions.count; i < count; i++) {
        if (i % 256 == 0)
            coevo_task_poll(platform->task);
        if (i + FETCH_AHEAD < count)
            fetch_ahead(platform, &platform->impressions.at[i + FETCH_AHEAD]);
        react(platform, &platform->impressions.at[i]);
    }
}
