/* The platform model's parameters, each declared once. Those of the recommenders are in
 * recommend.h. Equation numbers are those of Koley and Digrajkar, arXiv 2512.10106. */
#ifndef COEVO_PLATFORM_PARAMETERS_H
#define COEVO_PLATFORM_PARAMETERS_H

#include "coevo/network.h"
#include "coevo/recommend.h"

/* clang-format off */
#define PLATFORM_PARAMETERS(X) \
    X(INTEGER, steps, 50, 0, 100000, "Steps to simulate") \
    X(INTEGER, measure_every, 1, 1, 100000, "Steps between measurements of communities and paths") \
    /* Population */ \
    X(FILE, network, COEVO_NETWORK_KIND, "An imported network, which gives the users and their first ties") \
    X(INTEGER, n_users, 100, 2, 5000000, "Users, unless a network gives them") \
    X(INTEGER, n_topics, 30, 2, 4096, "Topics, unless a network gives preferences") \
    X(REAL, initial_satisfaction, 0.5, 0, 1, "Every user's satisfaction at step 0") \
    X(REAL, enthusiast_ratio, 0.5, 0, 1, "Share of users who are enthusiasts") \
    X(REAL, casual_post_rate, 0.05, 0, 1, "A casual user's chance of posting in a step") \
    X(REAL, enthusiast_post_rate, 0.2, 0, 1, "An enthusiast's chance of posting in a step") \
    X(REAL, post_rate_spread, 0, 0, 10, "Sigma of a mean-preserving log-normal factor on posting rates") \
    X(INTEGER, group_size, 15, 1, 5000000, "Users in an interest group, roughly") \
    X(REAL, group_concentration, 0.55, 0.001, 1000, "Dirichlet concentration of a group's centre") \
    X(REAL, user_concentration, 0.25, 0.001, 1000, "Dirichlet concentration of a user's own taste") \
    X(REAL, group_weight, 0.8, 0, 1, "Weight of the group's centre in a user's preference") \
    X(REAL, initial_follows, 2.6, 0, 10000, "Mean number of users that each sets out to follow") \
    X(REAL, group_bias, 0.8, 0, 1, "Chance that a first followee is sought in the user's own group") \
    X(REAL, prominence_spread, 1.45, 0, 10, "Sigma of the log-normal prominence that attracts first followers") \
    X(REAL, content_ratio, 5, 0, 1000, "Items per user at step 0") \
    /* Content and feeds */ \
    X(REAL, topic_noise, 0.3, 0, 100, "Standard deviation of the noise on each topic of a post") \
    X(INTEGER, content_idle_steps, 5, 1, 100000, "Steps without an interaction after which an item retires") \
    X(INTEGER, feed_size, 5, 0, 1000, "Slots in a user's feed at each step") \
    X(REAL, explore_share, 0.27, 0, 1, "Chance that a slot that is not recommended explores") \
    X(REAL, r_explore, 0.2, 0, 1000, "Inverse temperature of exploration; higher favours similar items") \
    X(REAL, adaptive_threshold, 1, 0, 1, "Clustering above which r_explore is raised; 1 is never") \
    X(REAL, adaptive_boost, 0.1, 0, 1000, "What is then added to r_explore") \
    /* Reactions */ \
    X(REAL, tau, 0.5, 0, 1, "Similarity at which a view leaves satisfaction unchanged") \
    X(REAL, beta_minus, 1.2, 0, 100, "Sensitivity to items less similar than tau") \
    X(REAL, beta_plus, 1, 0, 100, "Sensitivity to items more similar than tau") \
    X(REAL, enthusiast_beta_minus, 1, 0, 100, "An enthusiast's multiplier on beta_minus") \
    X(REAL, enthusiast_beta_plus, 1, 0, 100, "An enthusiast's multiplier on beta_plus") \
    X(REAL, share_steepness, 50, 0, 1000000, "Steepness of the chance of sharing") \
    X(REAL, share_threshold, 0.01, -1, 1, "Gain in satisfaction at which sharing has even odds") \
    X(REAL, like_scale, 0.24, 0, 1, "Chance of a like, as a share of the chance of sharing") \
    X(REAL, churn_threshold, 0.2, 0, 1, "Satisfaction below which a user leaves") \
    /* Ties */ \
    X(BOOLEAN, homophily, true, "Whether similar users are likelier to follow each other") \
    X(REAL, gamma0, -1, -100, 100, "Log-odds of following: the constant") \
    X(REAL, gamma1, 2, -100, 100, "Log-odds of following: the weight of similarity") \
    X(REAL, gamma2, 1, -100, 100, "Log-odds of following: the weight of past engagement") \
    X(REAL, discovery_rate, 0.025, 0, 1, "Chance of considering a follow after an interaction") \
    X(REAL, follow_back_rate, 0.5, 0, 1, "Chance of considering a follow back") \
    X(REAL, unfollow_rate, 0.01, 0, 1, "Chance of considering an unfollow after a disliked timeline item") \
    /* Deploying the recommender */ \
    X(INTEGER, t_activate, 25, 1, 1000000, "First step with recommendations") \
    X(INTEGER, t_deactivate, 0, 0, 1000000, "First step without them again; 0 is never") \
    X(INTEGER, retrain_every, 5, 0, 100000, "Steps between training cycles; 0 trains only once") \
    X(REAL, recommended_share, 0.35, 0, 1, "Chance that a slot takes a recommendation") \
    X(REAL, rollout_share, 1, 0, 1, "Share of users in the arm that gets recommendations") \
    X(INTEGER, rollout_steps, 1, 1, 100000, "Steps over which that arm is switched on")
/* clang-format on */

typedef struct {
    PLATFORM_PARAMETERS(COEVO_FIELD)
    coevo_recommender_settings recommending;
} coevo_platform_settings;

#endif
