/* The state of a simulated platform, and the phases that change it. */
#ifndef COEVO_PLATFORM_STATE_H
#define COEVO_PLATFORM_STATE_H

#include "coevo/random.h"
#include "parameters.h"

#include <math.h>

enum {
    DRAW_TYPE = COEVO_PURPOSES_MODEL,
    DRAW_POST_RATE,
    DRAW_GROUP_CENTRE,
    DRAW_TASTE,
    DRAW_PROMINENCE,
    DRAW_FIRST_TIES,
    DRAW_FIRST_AUTHOR,
    DRAW_POST,
    DRAW_TOPICS,
    DRAW_SLOT,
    DRAW_REACTION,
    DRAW_FOLLOW_BACK,
    DRAW_ARM,
};

enum { NEVER = INT32_MAX, NOBODY = -1, NOTHING = -1 };

/* Large platforms do not fit the cache, so loops ask for what they will need this many turns on. */
enum { FETCH_AHEAD = 8 };

/* The length of list that `precision_at_10` and `recommendation_diversity` look at. */
enum { TOP_LIST = 10 };

/* Beyond this many users, paths start from a sample of them. */
enum { MOST_USERS_FOR_EXACT_PATHS = 20000 };

typedef struct {
    double post_rate, satisfaction;
    int32_t group;
    int32_t left_at;          /* the step at whose end they left, or NEVER */
    int32_t recommended_from; /* their first step with recommendations; NEVER in the control arm */
    int32_t likes;
    bool enthusiast;
    coevo_ids history; /* a history_entry for each of their views */
} platform_user;

typedef struct {
    int32_t views, likes, shares;
    int32_t last_interaction; /* 0 if there was none */
} item_record;

/* Working marks of the feed phase. Neither needs clearing: an item stays barred for a user for
 * good, and a place is believed only if the timeline has the item there. */
typedef struct {
    int32_t barred_for, timeline_place;
} item_marks;

typedef enum { SOURCE_TIMELINE, SOURCE_EXPLORATION, SOURCE_RECOMMENDER } feed_source;

/* One view, and what came of it. */
typedef struct {
    int32_t user, item;
    int32_t via; /* the followee who brought a timeline item, else NOBODY */
    feed_source source;
    int16_t slot;
    /* The rest is the reaction. */
    bool liked, shared;
    float similarity, satisfaction_change;
} impression;

typedef COEVO_ARRAY(coevo_edge) edge_list;

/* Sums over items, kept for the retired ones so that a step costs the same however late it is. */
typedef struct {
    double viewed, shares_per_view, interacted_with, lifespan;
} content_sums;

typedef struct {
    coevo_run *run;
    coevo_task *task;
    const coevo_platform_settings *settings;
    int step;

    int topic_count, stride; /* as in coevo_view */
    bool *popular;           /* [topic] */

    int32_t user_count, local_count, group_count;
    platform_user *users;
    const int32_t *remote; /* [user]: accounts elsewhere, which only post and are not measured */
    float *preferences;    /* [user][stride] */
    double mean_similarity;
    int32_t *topic_views; /* [user][topic], by the viewed items' top topics */
    coevo_ids *barred;    /* [user], as in coevo_view */

    coevo_graph follows; /* its targets are in `follow_storage` */
    coevo_ids follow_storage;

    COEVO_ARRAY(coevo_item) items;
    COEVO_ARRAY(float) topics; /* [item][stride] */
    COEVO_ARRAY(item_record) records;
    COEVO_ARRAY(item_marks) marks;
    COEVO_ARRAY(bool) item_active;
    coevo_ids active;
    COEVO_ARRAY(coevo_interaction) interactions;

    /* What the step has brought so far. Between steps, `impressions` holds the last one's. */
    int32_t *post_of; /* [user], or NOTHING */
    COEVO_ARRAY(impression) impressions;
    edge_list followed, dropped;
    int32_t follow_count, unfollow_count;
    double r_explore;

    const coevo_recommender *recommender;
    bool recommending; /* in this step */
    void *recommender_state;
    coevo_ids audience;
    coevo_ranking ranking;
    coevo_training training;

    /* For the metrics. */
    double clustering;
    content_sums retired;
    int32_t *view_frequency, most_views; /* how many items have each number of views */
    COEVO_ARRAY(double) count_log_count;
} coevo_platform;

/* ---- Step 0 ---- */
void coevo_platform_populate(coevo_platform *platform);
void coevo_platform_form_first_ties(coevo_platform *platform);
void coevo_platform_publish_first_items(coevo_platform *platform);

/* ---- The phases of a step ---- */
void coevo_platform_publish_posts(coevo_platform *platform);
void coevo_platform_recommend(coevo_platform *platform);
void coevo_platform_serve_feeds(coevo_platform *platform);
void coevo_platform_react(coevo_platform *platform);
void coevo_platform_measure_recommender(coevo_platform *platform);
void coevo_platform_apply_tie_changes(coevo_platform *platform);
void coevo_platform_retire(coevo_platform *platform);
void coevo_platform_measure(coevo_platform *platform);

/* ---- What the phases ask of each other ---- */

/* Eq. 7, from the follower's views so far. */
double coevo_platform_follow_chance(const coevo_platform *platform, int32_t follower,
                                    int32_t followee);

/* Copies the graph into the platform's own storage. */
void coevo_platform_set_follows(coevo_platform *platform, const coevo_graph *follows);

/* Writes non-negative weights as a topic vector. */
void coevo_platform_normalise(const coevo_platform *platform, const double *weights, float *vector);

coevo_view coevo_platform_view(const coevo_platform *platform);

/* The first step past the last one with recommendations. */
int coevo_platform_recommends_until(const coevo_platform_settings *settings);

coevo_status coevo_platform_check(const void *given, coevo_error *error);
coevo_estimate coevo_platform_estimate(const void *given);

static inline coevo_random draw(const coevo_platform *platform, int purpose, int32_t agent,
                                int32_t slot)
{
    return coevo_random_at(platform->run->seed, purpose, platform->step, agent, slot);
}

static inline bool has_left(const coevo_platform *platform, int32_t user)
{
    return platform->users[user].left_at != NEVER;
}

static inline bool reads_feed(const coevo_platform *platform, int32_t user)
{
    return !platform->remote[user] && !has_left(platform, user);
}

static inline bool is_treated(const platform_user *user)
{
    return user->recommended_from != NEVER;
}

static inline bool is_recommended_to(const coevo_platform *platform, int32_t user)
{
    return platform->recommending && platform->step >= platform->users[user].recommended_from;
}

static inline bool is_interaction(const impression *view)
{
    return view->liked || view->shared;
}

static inline int32_t history_entry(int32_t author, bool interacted)
{
    return 2 * author + interacted;
}

static inline double sigmoid(double x)
{
    return 1 / (1 + exp(-x));
}

static inline const float *preference_of(const coevo_platform *platform, int32_t user)
{
    return platform->preferences + (size_t)user * platform->stride;
}

static inline const float *topics_of(const coevo_platform *platform, int32_t item)
{
    return platform->topics.at + (size_t)item * platform->stride;
}

/* Eq. 4, between a user's preference and any topic vector. Eight running sums let the compiler
 * vectorise it without reordering, so that every CPU gets the same bits. */
static inline float similarity_to(const coevo_platform *platform, int32_t user, const float *vector)
{
    const float *preference = preference_of(platform, user);
    float sums[8] = {0};
    for (int topic = 0; topic < platform->stride; topic += 8)
        for (int lane = 0; lane < 8; lane++)
            sums[lane] += preference[topic + lane] * vector[topic + lane];
    return ((sums[0] + sums[4]) + (sums[2] + sums[6])) +
           ((sums[1] + sums[5]) + (sums[3] + sums[7]));
}

static inline void add_content(content_sums *sums, const coevo_platform *platform, int32_t item)
{
    item_record record = platform->records.at[item];
    if (record.views > 0) {
        sums->viewed++;
        sums->shares_per_view += (double)record.shares / record.views;
    }
    if (record.last_interaction > 0) {
        sums->interacted_with++;
        sums->lifespan += record.last_interaction - platform->items.at[item].birth;
    }
}

/* Without an imported network, groups are runs of users, equal in size to within one. */
static inline int32_t first_of_group(const coevo_platform *platform, int32_t group)
{
    return (int32_t)((int64_t)group * platform->user_count / platform->group_count);
}

#endif
