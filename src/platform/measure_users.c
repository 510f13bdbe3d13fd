/* Metrics of users: all of them, each type, and each arm of a roll-out. */
#include "measure.h"

/* Sums over a set of users. */
typedef struct {
    double users, staying, viewers;
    double followers, clustering, satisfaction, views, likes, diversity;
} cohort;

static cohort join(cohort a, cohort b)
{
    return (cohort){
        a.users + b.users,         a.staying + b.staying,       a.viewers + b.viewers,
        a.followers + b.followers, a.clustering + b.clustering, a.satisfaction + b.satisfaction,
        a.views + b.views,         a.likes + b.likes,           a.diversity + b.diversity};
}

static cohort cohort_of_one(coevo_platform *platform, const coevo_structure *structure, int32_t id,
                            int32_t node)
{
    const platform_user *user = &platform->users[id];
    const int32_t *topic_views = platform->topic_views + (size_t)id * platform->topic_count;
    size_t views = user->history.count;
    return (cohort){
        .users = 1,
        .staying = !has_left(platform, id),
        .viewers = views > 0,
        .followers = coevo_graph_degree(&structure->followers, node),
        .clustering = structure->local_clustering[node],
        .satisfaction = user->satisfaction,
        .views = (double)views,
        .likes = user->likes,
        .diversity = views > 0 ? coevo_platform_topic_entropy(platform, topic_views, views) : 0,
    };
}

static double satisfaction_sd(const coevo_platform *platform, double mean)
{
    double squares = 0;
    for (int32_t user = 0; user < platform->user_count; user++) {
        double gap = platform->remote[user] ? 0 : platform->users[user].satisfaction - mean;
        squares += gap * gap;
    }
    return sqrt(squares / platform->local_count);
}

#define RECORD_TYPE(platform, type)                                            \
    RECORD(platform, type##_followers, per((type).followers, (type).users));   \
    RECORD(platform, type##_clustering, per((type).clustering, (type).users)); \
    RECORD(platform, type##_retention, per((type).staying, (type).users))

#define RECORD_ARM(platform, arm)                                               \
    RECORD_TYPE(platform, arm);                                                 \
    RECORD(platform, arm##_satisfaction, per((arm).satisfaction, (arm).users)); \
    RECORD(platform, arm##_views, per((arm).views, (arm).users));               \
    RECORD(platform, arm##_engagement_rate, per((arm).likes, (arm).views));     \
    RECORD(platform, arm##_content_diversity, per((arm).diversity, (arm).viewers))

void coevo_platform_measure_users(coevo_platform *platform, const coevo_structure *structure)
{
    cohort types[2] = {0}, arms[2] = {0};
    for (int32_t id = 0, node = 0; id < platform->user_count; id++) {
        if (platform->remote[id])
            continue;
        const platform_user *user = &platform->users[id];
        cohort one = cohort_of_one(platform, structure, id, node++);
        types[user->enthusiast] = join(types[user->enthusiast], one);
        arms[is_treated(user)] = join(arms[is_treated(user)], one);
    }
    cohort casual = types[0], enthusiast = types[1], control = arms[0], treated = arms[1];
    RECORD_TYPE(platform, casual);
    RECORD_TYPE(platform, enthusiast);
    RECORD_ARM(platform, treated);
    RECORD_ARM(platform, control);

    cohort all = join(casual, enthusiast);
    RECORD(platform, active_users, all.staying);
    RECORD(platform, retention, all.staying / all.users);
    RECORD(platform, satisfaction, all.satisfaction / all.users);
    RECORD(platform, satisfaction_sd, satisfaction_sd(platform, all.satisfaction / all.users));
    RECORD(platform, engagement_rate, per(all.likes, all.views));
    RECORD(platform, content_diversity, per(all.diversity, all.viewers));
    RECORD(platform, content_spread, per(all.views, (double)platform->items.count));
}
