/* What a recommender may see of a platform: a read-only view, valid for one call. */
#ifndef COEVO_VIEW_H
#define COEVO_VIEW_H

#include "coevo/graph.h"
#include "coevo/task.h"

#include <stdbool.h>
#include <stdint.h>

/* Items are numbered by birth, then author, and keep their number. A lower number therefore wins
 * a tie. An item that has left the active set never returns. */
typedef struct {
    int32_t birth, author;
    /* With `birth`, its address for random draws: its author, or at step 0 its index. */
    int32_t name;
    int32_t top_topic;
} coevo_item;

/* A like, a share or both. A user interacts with an item at most once. */
typedef struct {
    int32_t step, user, item;
} coevo_interaction;

typedef COEVO_ARRAY(int32_t) coevo_ids;

typedef struct {
    uint32_t seed;
    int step; /* its posts are in the view; its interactions and ties are not yet */

    /* Topic vectors have unit length, or are all zero. Each takes `stride` floats, a multiple of
     * 16, of which those past `topic_count` are zero. */
    int topic_count, stride;

    int32_t user_count;
    const float *preferences;   /* [user][stride]; they never change */
    const coevo_graph *follows; /* follower to followee */

    int32_t item_count; /* all that were ever posted */
    const coevo_item *items;
    const float *topics;     /* [item][stride] */
    const bool *item_active; /* [item] */
    const int32_t *active;   /* the active items, ascending */
    int32_t active_count;

    const coevo_interaction *interactions; /* all so far, by step and then user */
    size_t interaction_count;

    /* The users who need a ranking, ascending. One who drops out never returns. */
    const int32_t *audience;
    int32_t audience_count;

    /* [user]: the items that they have seen or written, unordered, which they must not be shown.
     * Every such item that is active is listed, and some inactive ones may be. */
    const coevo_ids *barred;
} coevo_view;

#endif
