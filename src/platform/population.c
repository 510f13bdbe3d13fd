/* Who is on the platform: groups, preferences, user types and the arms of a roll-out. */
#include "state.h"

#include "coevo/structure.h"

static void allocate_users(coevo_platform *platform, const coevo_network *network)
{
    coevo_task *task = platform->task;
    const coevo_platform_settings *settings = platform->settings;
    size_t users = platform->user_count =
        settings->network ? network->user_count : settings->n_users;
    platform->topic_count = network->preferences ? network->topic_count : settings->n_topics;
    platform->stride = (platform->topic_count + 15) / 16 * 16;

    platform->users = COEVO_NEW(task, platform_user, users);
    platform->remote = settings->network ? network->remote : COEVO_NEW(task, int32_t, users);
    platform->preferences = COEVO_NEW(task, float, users * platform->stride);
    platform->topic_views = COEVO_NEW(task, int32_t, users * platform->topic_count);
    platform->barred = COEVO_NEW(task, coevo_ids, users);
    platform->post_of = COEVO_NEW(task, int32_t, users);
    platform->view_frequency = COEVO_NEW(task, int32_t, users);
    platform->follows =
        (coevo_graph){platform->user_count, COEVO_NEW(task, int32_t, users + 1), NULL};
    for (size_t user = 0; user < users; user++) {
        platform->users[user] = (platform_user){.satisfaction = settings->initial_satisfaction,
                                                .left_at = NEVER,
                                                .recommended_from = NEVER};
        platform->post_of[user] = NOTHING;
        platform->local_count += !platform->remote[user];
    }
}

static void form_even_groups(coevo_platform *platform)
{
    double groups = round((double)platform->user_count / platform->settings->group_size);
    platform->group_count = (int32_t)fmax(1, groups);
    for (int32_t group = 0, user = 0; group < platform->group_count; group++)
        while (user < first_of_group(platform, group + 1))
            platform->users[user++].group = group;
}

static void adopt_network(coevo_platform *platform, const coevo_network *network)
{
    coevo_task *task = platform->task;
    int32_t users = platform->user_count;
    coevo_graph follows = coevo_network_follows(task, network);
    coevo_platform_set_follows(platform, &follows);

    coevo_graph followers = coevo_graph_reverse(task, &follows, users);
    coevo_graph links = coevo_graph_union(task, &follows, &followers);
    int32_t *membership = COEVO_SCRATCH(task, int32_t, users);
    platform->group_count = coevo_louvain(task, &links, membership).count;
    for (int32_t user = 0; user < users; user++)
        platform->users[user].group = membership[user];
}

void coevo_platform_normalise(const coevo_platform *platform, const double *weights, float *vector)
{
    double squares = 0;
    for (int topic = 0; topic < platform->topic_count; topic++)
        squares += weights[topic] * weights[topic];
    double scale = squares > 0 ? 1 / sqrt(squares) : 0;
    for (int topic = 0; topic < platform->stride; topic++) {
        /* Weights too small to matter would make subnormal products, which are slow. */
        double weight = topic < platform->topic_count ? weights[topic] * scale : 0;
        vector[topic] = weight > 1e-15 ? (float)weight : 0;
    }
}

static double *draw_group_centres(const coevo_platform *platform)
{
    size_t topics = platform->topic_count;
    double *centres = COEVO_SCRATCH(platform->task, double, platform->group_count *topics);
    for (int32_t group = 0; group < platform->group_count; group++) {
        coevo_task_poll(platform->task);
        coevo_random random = draw(platform, DRAW_GROUP_CENTRE, group, 0);
        coevo_random_dirichlet(&random, platform->settings->group_concentration,
                               platform->topic_count, centres + group * topics);
    }
    return centres;
}

/* A user's preference as shares that sum to 1. */
static void find_taste(const coevo_platform *platform, const coevo_network *network,
                       const double *centres, int32_t user, double *taste)
{
    size_t topics = platform->topic_count;
    if (network->preferences && !isnan(network->preferences[user * topics])) {
        const double *given = network->preferences + user * topics;
        double total = 0;
        for (size_t topic = 0; topic < topics; topic++)
            total += given[topic];
        for (size_t topic = 0; topic < topics; topic++)
            taste[topic] = given[topic] / total;
        return;
    }
    const double *centre = centres + platform->users[user].group * topics;
    double weight = platform->settings->group_weight;
    coevo_random random = draw(platform, DRAW_TASTE, user, 0);
    coevo_random_dirichlet(&random, platform->settings->user_concentration, (int)topics, taste);
    for (size_t topic = 0; topic < topics; topic++)
        taste[topic] = weight * centre[topic] + (1 - weight) * taste[topic];
}

static void mark_popular_topics(coevo_platform *platform, const double *demand)
{
    int topics = platform->topic_count;
    platform->popular = COEVO_NEW(platform->task, bool, topics);
    for (int topic = 0; topic < topics; topic++) {
        int ahead = 0;
        for (int other = 0; other < topics; other++)
            ahead +=
                demand[other] > demand[topic] || (demand[other] == demand[topic] && other < topic);
        platform->popular[topic] = ahead < lround(topics / 3.0);
    }
}

static void form_preferences(coevo_platform *platform, const coevo_network *network)
{
    int topics = platform->topic_count;
    const double *centres = draw_group_centres(platform);
    double *taste = COEVO_SCRATCH(platform->task, double, topics);
    double *demand = COEVO_SCRATCH_ZEROED(platform->task, double, topics);
    for (int32_t user = 0; user < platform->user_count; user++) {
        coevo_task_poll(platform->task);
        find_taste(platform, network, centres, user, taste);
        coevo_platform_normalise(platform, taste,
                                 platform->preferences + (size_t)user * platform->stride);
        for (int topic = 0; topic < topics; topic++)
            demand[topic] += taste[topic];
    }
    mark_popular_topics(platform, demand);
}

/* Over distinct pairs: the square of the sum of unit vectors counts each pair twice, and each
 * user with themselves. */
static double mean_similarity_of(const coevo_platform *platform)
{
    double *sum = COEVO_SCRATCH_ZEROED(platform->task, double, platform->topic_count);
    for (int32_t user = 0; user < platform->user_count; user++)
        for (int topic = 0; topic < platform->topic_count; topic++)
            sum[topic] += preference_of(platform, user)[topic];
    double users = platform->user_count, square = 0;
    for (int topic = 0; topic < platform->topic_count; topic++)
        square += sum[topic] * sum[topic];
    return (square - users) / (users * (users - 1));
}

/* Exactly that share of the users. With one seed, a larger share holds everyone in a smaller. */
static coevo_ids sample_users(const coevo_platform *platform, int purpose, double share,
                              bool remote_too)
{
    coevo_ids sample = {.at = COEVO_SCRATCH(platform->task, int32_t, platform->user_count)};
    size_t candidates = 0;
    for (int32_t user = 0; user < platform->user_count; user++)
        if (remote_too || !platform->remote[user])
            sample.at[candidates++] = user;
    sample.count = lround(share * (double)candidates);
    coevo_random random = draw(platform, purpose, 0, 0);
    coevo_random_shuffle(&random, sample.at, candidates, sample.count);
    return sample;
}

/* Eq. 2. */
static void assign_types(coevo_platform *platform, const double *given_rates)
{
    const coevo_platform_settings *settings = platform->settings;
    coevo_ids enthusiasts = sample_users(platform, DRAW_TYPE, settings->enthusiast_ratio, true);
    for (size_t i = 0; i < enthusiasts.count; i++)
        platform->users[enthusiasts.at[i]].enthusiast = true;

    double sigma = settings->post_rate_spread;
    for (int32_t id = 0; id < platform->user_count; id++) {
        platform_user *user = &platform->users[id];
        coevo_random random = draw(platform, DRAW_POST_RATE, id, 0);
        double usual =
            user->enthusiast ? settings->enthusiast_post_rate : settings->casual_post_rate;
        double rate = usual * exp(sigma * coevo_random_normal(&random) - sigma * sigma / 2);
        user->post_rate = given_rates && !isnan(given_rates[id]) ? given_rates[id] : fmin(rate, 1);
    }
}

static void assign_arms(coevo_platform *platform)
{
    const coevo_platform_settings *settings = platform->settings;
    coevo_ids treated = sample_users(platform, DRAW_ARM, settings->rollout_share, false);
    for (size_t i = 0; i < treated.count; i++)
        platform->users[treated.at[i]].recommended_from =
            settings->t_activate + (int32_t)(i * settings->rollout_steps / treated.count);
}

void coevo_platform_populate(coevo_platform *platform)
{
    const coevo_input *input = platform->settings->network;
    coevo_network network = input ? coevo_network_of(input) : (coevo_network){0};
    allocate_users(platform, &network);
    if (input)
        adopt_network(platform, &network);
    else
        form_even_groups(platform);
    form_preferences(platform, &network);
    platform->mean_similarity = mean_similarity_of(platform);
    assign_types(platform, network.post_rates);
    assign_arms(platform);
}
