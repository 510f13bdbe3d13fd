/* Metrics of the network, the step's activity and the content. */
#include "measure.h"

double coevo_platform_topic_entropy(coevo_platform *platform, const int32_t *counts, size_t total)
{
    size_t needed = total > (size_t)platform->topic_count ? total : (size_t)platform->topic_count;
    for (size_t count = platform->count_log_count.count; count <= needed; count++)
        COEVO_PUSH(platform->task, platform->count_log_count,
                   count > 0 ? (double)count * log((double)count) : 0);

    const double *table = platform->count_log_count.at;
    double sum = 0;
    for (int topic = 0; topic < platform->topic_count; topic++)
        sum += table[counts[topic]];
    return (table[total] - sum) * platform->topic_count /
           ((double)total * table[platform->topic_count]);
}

static coevo_structure_effort effort_due(const coevo_platform *platform)
{
    const coevo_platform_settings *settings = platform->settings;
    if (platform->step % settings->measure_every != 0 && platform->step != settings->steps)
        return COEVO_STRUCTURE_QUICK;
    return platform->local_count > MOST_USERS_FOR_EXACT_PATHS ? COEVO_STRUCTURE_SAMPLED
                                                              : COEVO_STRUCTURE_EXACT;
}

static void measure_links(const coevo_platform *platform, const coevo_graph *links)
{
    int32_t *user_of = COEVO_SCRATCH(platform->task, int32_t, platform->user_count);
    for (int32_t user = 0, node = 0; user < platform->user_count; user++)
        if (!platform->remote[user])
            user_of[node++] = user;

    double bridges = 0, similarity = 0;
    for (int32_t node = 0; node < links->node_count; node++)
        COEVO_FOR_EACH_NEIGHBOUR (other, links, node) {
            if (*other > node)
                break;
            int32_t a = user_of[node], b = user_of[*other];
            bridges += platform->users[a].group != platform->users[b].group;
            similarity += similarity_to(platform, a, preference_of(platform, b));
        }
    double count = coevo_graph_edge_count(links) / 2.0;
    RECORD(platform, bridge_share, per(bridges, count));
    RECORD(platform, tie_similarity, per(similarity, count));
}

static coevo_structure measure_network(coevo_platform *platform)
{
    coevo_graph follows = platform->follows;
    if (platform->local_count < platform->user_count)
        follows = coevo_network_local(platform->task, &platform->follows, platform->remote);
    coevo_structure structure =
        coevo_structure_measure(platform->task, &follows, effort_due(platform));
#define RECORD_STRUCTURE(name, description) RECORD(platform, name, structure.name);
    COEVO_STRUCTURE_METRICS(RECORD_STRUCTURE)
    measure_links(platform, &structure.links);
    platform->clustering = structure.clustering;
    return structure;
}

static void measure_activity(const coevo_platform *platform)
{
    int32_t posts = 0, likes = 0, shares = 0, niche = 0;
    for (int32_t user = 0; user < platform->user_count; user++)
        posts += platform->post_of[user] != NOTHING && !platform->remote[user];
    double views = (double)platform->impressions.count, similarity = 0;
    for (size_t i = 0; i < platform->impressions.count; i++) {
        const impression *view = &platform->impressions.at[i];
        likes += view->liked;
        shares += view->shared;
        niche += !platform->popular[platform->items.at[view->item].top_topic];
        similarity += view->similarity;
    }
    RECORD(platform, posts, posts);
    RECORD(platform, views, views);
    RECORD(platform, likes, likes);
    RECORD(platform, shares, shares);
    RECORD(platform, follows, platform->follow_count);
    RECORD(platform, unfollows, platform->unfollow_count);
    RECORD(platform, exposure_similarity, per(similarity, views));
    RECORD(platform, niche_share, per(niche, views));
    RECORD(platform, effective_r_explore, platform->step > 0 ? platform->r_explore : NAN);
}

static void measure_content(const coevo_platform *platform)
{
    content_sums sums = platform->retired;
    for (size_t i = 0; i < platform->active.count; i++)
        add_content(&sums, platform, platform->active.at[i]);
    RECORD(platform, active_items, (double)platform->active.count);
    RECORD(platform, viral_coefficient, per(sums.shares_per_view, sums.viewed)); /* Eq. 10 */
    RECORD(platform, content_lifespan, per(sums.lifespan, sums.interacted_with));
    RECORD(platform, attention_gini, coevo_gini(platform->view_frequency, platform->most_views));
}

void coevo_platform_measure(coevo_platform *platform)
{
    coevo_structure structure = measure_network(platform);
    coevo_platform_measure_users(platform, &structure);
    measure_activity(platform);
    measure_content(platform);
}
