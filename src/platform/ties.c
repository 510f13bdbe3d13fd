/* Following and unfollowing. */
#include "state.h"
#include "tables.h"

#include <string.h>

/* The share of the author's items, among those that the user viewed, that they interacted with. */
static double engagement_with(const platform_user *user, int32_t author)
{
    int32_t passed = 0, engaged = 0;
    for (size_t i = 0; i < user->history.count; i++) {
        passed += user->history.at[i] == history_entry(author, false);
        engaged += user->history.at[i] == history_entry(author, true);
    }
    return engaged > 0 ? (double)engaged / (passed + engaged) : 0;
}

double coevo_platform_follow_chance(const coevo_platform *platform, int32_t follower,
                                    int32_t followee)
{
    const coevo_platform_settings *settings = platform->settings;
    double similarity = settings->homophily
                            ? similarity_to(platform, follower, preference_of(platform, followee))
                            : platform->mean_similarity;
    return sigmoid(settings->gamma0 + settings->gamma1 * similarity +
                   settings->gamma2 * engagement_with(&platform->users[follower], followee));
}

static bool follows_back(const coevo_platform *platform, coevo_edge new_tie)
{
    coevo_random random = draw(platform, DRAW_FOLLOW_BACK, new_tie.to, new_tie.from);
    return reads_feed(platform, new_tie.to) &&
           coevo_random_uniform(&random) <
               platform->settings->follow_back_rate *
                   coevo_platform_follow_chance(platform, new_tie.to, new_tie.from);
}

void coevo_platform_set_follows(coevo_platform *platform, const coevo_graph *follows)
{
    size_t ties = coevo_graph_edge_count(follows);
    COEVO_RESERVE(platform->task, platform->follow_storage, ties + 1);
    platform->follows.targets =
        memcpy(platform->follow_storage.at, follows->targets, ties * sizeof(int32_t));
    memcpy(platform->follows.offsets, follows->offsets,
           (follows->node_count + 1) * sizeof(int32_t));
}

static void add_follow_backs(coevo_platform *platform)
{
    for (size_t i = 0, count = platform->followed.count; i < count; i++) {
        coevo_edge tie = platform->followed.at[i];
        if (!coevo_graph_has_edge(&platform->follows, tie.from, tie.to) &&
            follows_back(platform, tie))
            COEVO_PUSH(platform->task, platform->followed, (coevo_edge){tie.to, tie.from});
    }
}

/* Empties the list. */
static coevo_graph graph_of(const coevo_platform *platform, edge_list *edges)
{
    size_t count = edges->count;
    edges->count = 0;
    return coevo_graph_from_edges(platform->task, platform->user_count, platform->user_count,
                                  edges->at, count);
}

static void count_new_ties(coevo_platform *platform, const coevo_graph *followed)
{
    platform->follow_count = 0;
    for (int32_t user = 0; user < platform->user_count; user++)
        COEVO_FOR_EACH_NEIGHBOUR (followee, followed, user)
            if (!coevo_graph_has_edge(&platform->follows, user, *followee)) {
                platform->follow_count++;
                coevo_platform_report_tie(platform, "follow", (coevo_edge){user, *followee});
            }
}

/* A follow beats an unfollow in the same step. */
static void drop_ties(coevo_platform *platform, coevo_graph *graph, const coevo_graph *dropped,
                      const coevo_graph *followed)
{
    int32_t edge = 0, kept = 0;
    for (int32_t user = 0; user < graph->node_count; user++) {
        bool drops = coevo_graph_degree(dropped, user) > 0;
        for (; edge < graph->offsets[user + 1]; edge++) {
            int32_t followee = graph->targets[edge];
            if (drops && coevo_graph_has_edge(dropped, user, followee) &&
                !coevo_graph_has_edge(followed, user, followee))
                coevo_platform_report_tie(platform, "unfollow", (coevo_edge){user, followee});
            else
                graph->targets[kept++] = followee;
        }
        graph->offsets[user + 1] = kept;
    }
    platform->unfollow_count = edge - kept;
}

void coevo_platform_apply_tie_changes(coevo_platform *platform)
{
    add_follow_backs(platform);
    coevo_graph followed = graph_of(platform, &platform->followed);
    coevo_graph dropped = graph_of(platform, &platform->dropped);
    count_new_ties(platform, &followed);
    coevo_graph follows = coevo_graph_union(platform->task, &platform->follows, &followed);
    drop_ties(platform, &follows, &dropped, &followed);
    coevo_platform_set_follows(platform, &follows);
}
