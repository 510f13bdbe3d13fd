/* Settings that are each in range but wrong together. */
#include "state.h"

#include "coevo/platform.h"

/* Items, ties and a step's views are each numbered in 32 bits. */
#define MOST_OF_ANYTHING 1e9

/* A network overrides some parameters. Varying one of those would quietly repeat the same run. */
static coevo_status check_network(const coevo_platform_settings *settings, coevo_error *error)
{
    coevo_status status = coevo_network_check(settings->network, error);
    if (status != COEVO_OK)
        return status;
    coevo_network network = coevo_network_of(settings->network);
    coevo_platform_settings usual;
    coevo_model_fill(&coevo_platform_model, NULL, NULL, &usual);

#define CHANGED(name) (settings->name != usual.name)
    const char *idle =
        CHANGED(n_users) && settings->n_users != network.user_count ? "n_users"
        : CHANGED(n_topics) && network.preferences && settings->n_topics != network.topic_count
            ? "n_topics"
        : CHANGED(group_size)        ? "group_size"
        : CHANGED(initial_follows)   ? "initial_follows"
        : CHANGED(group_bias)        ? "group_bias"
        : CHANGED(prominence_spread) ? "prominence_spread"
                                     : NULL;
    if (idle)
        return COEVO_FAIL(
            error, COEVO_BAD_INPUT,
            "%s would have no effect, because the network %s decides it; leave it out", idle,
            settings->network->path);
    return COEVO_OK;
}

static coevo_status check_size(const coevo_platform_settings *settings, coevo_error *error)
{
    double users =
        settings->network ? coevo_network_of(settings->network).user_count : settings->n_users;
    const char *excess = users * (settings->content_ratio + settings->steps) > MOST_OF_ANYTHING
                             ? "items: lower n_users, content_ratio or steps"
                         : users * settings->initial_follows * 2 > MOST_OF_ANYTHING
                             ? "ties: lower n_users or initial_follows"
                         : users * settings->feed_size > MOST_OF_ANYTHING
                             ? "views in a step: lower n_users or feed_size"
                             : NULL;
    return excess ? COEVO_FAIL(error, COEVO_BAD_INPUT, "a run could have over a billion %s", excess)
                  : COEVO_OK;
}

coevo_status coevo_platform_check(const void *given, coevo_error *error)
{
    const coevo_platform_settings *settings = given;
    if (settings->t_deactivate > 0 && settings->t_deactivate <= settings->t_activate)
        return COEVO_FAIL(error, COEVO_BAD_INPUT,
                          "t_deactivate (%d) must be after t_activate (%d), or 0 for never",
                          settings->t_deactivate, settings->t_activate);
    coevo_status status = settings->network ? check_network(settings, error) : COEVO_OK;
    if (status == COEVO_OK)
        status = check_size(settings, error);
    return status == COEVO_OK ? coevo_recommender_check(&settings->recommending, error) : status;
}
