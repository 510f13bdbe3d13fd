/* The platform model's metrics, each declared once. Those of structure are in structure.h. */
#ifndef COEVO_PLATFORM_METRICS_H
#define COEVO_PLATFORM_METRICS_H

#include "coevo/structure.h"

/* clang-format off */
#define TYPE_METRICS(X, type, who) \
    X(type##_followers, "Mean follower count of " who) \
    X(type##_clustering, "Mean local clustering of " who) \
    X(type##_retention, "Share of " who " who have not left")

#define ARM_METRICS(X, arm, who) \
    TYPE_METRICS(X, arm, who) \
    X(arm##_satisfaction, "Mean satisfaction of " who) \
    X(arm##_views, "Mean views so far of " who) \
    X(arm##_engagement_rate, "Likes per view so far of " who) \
    X(arm##_content_diversity, "Content diversity of " who)

#define PLATFORM_METRICS(X) \
    COEVO_STRUCTURE_METRICS(X) \
    X(bridge_share, "Share of links that cross interest groups") \
    X(tie_similarity, "Mean similarity of linked users") \
    /* Behaviour */ \
    X(active_users, "Users who have not left") \
    X(posts, "Posts in the step") \
    X(views, "Views in the step") \
    X(likes, "Likes in the step") \
    X(shares, "Shares in the step") \
    X(follows, "New ties in the step") \
    X(unfollows, "Dropped ties in the step") \
    X(engagement_rate, "Likes per view so far") \
    X(satisfaction, "Mean satisfaction, those who left included") \
    X(satisfaction_sd, "Standard deviation of satisfaction") \
    X(retention, "Share of users who have not left") \
    X(exposure_similarity, "Mean similarity of the step's views to their viewers") \
    X(effective_r_explore, "The step's r_explore, with any adaptive boost") \
    TYPE_METRICS(X, casual, "casual users") \
    TYPE_METRICS(X, enthusiast, "enthusiasts") \
    ARM_METRICS(X, treated, "treated users") \
    ARM_METRICS(X, control, "control users") \
    /* Content */ \
    X(active_items, "Items that have not retired") \
    X(content_spread, "Views per item so far") \
    X(viral_coefficient, "Mean shares per view of the viewed items") \
    X(content_lifespan, "Mean steps from an item's birth to its last interaction") \
    X(content_diversity, "Mean normalised entropy of the topics that a user has viewed") \
    X(attention_gini, "Gini coefficient of views across items") \
    X(niche_share, "Share of the step's views that are of niche items") \
    /* Recommender */ \
    X(precision_at_10, "Share of a top 10 that its user interacted with in the step") \
    X(recommender_auc, "Recommender's AUC on the step's exploration views") \
    X(recommendation_diversity, "Mean normalised entropy of the topics in a top 10") \
    X(recommended_engagement, "Likes per recommended view in the step") \
    X(validation_auc, "AUC on held-out interactions after the step's training") \
    X(train_epochs, "Epochs of the step's training") \
    X(train_nodes, "Nodes in the step's training graph") \
    X(train_edges, "Edges in the step's training graph, self-loops included")
/* clang-format on */

#define METRIC_INDEX(name, description) METRIC_##name,
typedef enum { PLATFORM_METRICS(METRIC_INDEX) METRIC_COUNT } platform_metric;

#endif
