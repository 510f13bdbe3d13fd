/* What a recommender learns from in one training cycle.
 *
 * The window is the last `train_history` steps. Its nodes are the users, under their own numbers,
 * and then the items that are active or were interacted with in the window. Items go by author,
 * which keeps a community's nodes close in memory. A fixed hash of (seed, user, item) holds out
 * `gat_validation` of the interactions, so that one held out stays so in every cycle and never
 * leaks through a warm start. */
#ifndef COEVO_EXAMPLES_H
#define COEVO_EXAMPLES_H

#include "coevo/random.h"
#include "coevo/recommend.h"

/* Pairs from a user to an item's node: interactions first, then non-interactions. Negative i has
 * the user of positive i and an item of the window that they never interacted with, drawn
 * uniformly. Positives whose user has no such item come last, and have no negative. */
typedef struct {
    coevo_edge *pairs;
    size_t count, positives;
} coevo_batch;

typedef struct {
    int32_t user_count, item_count, node_count;
    int32_t *items; /* [node - user_count]: the item's number in the view */

    coevo_edge *training; /* the interactions that are not held out, in changing order */
    size_t training_count, link_count;
    coevo_batch validation; /* those that are, with negatives drawn for this cycle */

    /* For the functions below. */
    int32_t oldest_item, *nodes;
    coevo_graph interacted;
} coevo_examples;

/* On the scratch stack. */
coevo_examples coevo_examples_collect(coevo_task *task, const coevo_recommender_settings *settings,
                                      const coevo_view *view);

/* For an item of the window. */
static inline int32_t coevo_examples_node(const coevo_examples *examples, int32_t item)
{
    return examples->nodes[item - examples->oldest_item];
}

/* The `link_count` edges from users to the items that they wrote or have in training. On the
 * scratch stack. */
coevo_edge *coevo_examples_links(coevo_task *task, const coevo_examples *examples,
                                 const coevo_view *view);

/* `size` different training interactions, or all if there are fewer, with their negatives. On the
 * scratch stack. */
coevo_batch coevo_examples_draw(coevo_task *task, coevo_examples *examples, size_t size,
                                coevo_random *random);

/* The node's stream for one purpose in this step. Its address is the user, or the item's birth and
 * name, so it does not depend on which other items exist. */
coevo_random coevo_examples_stream(const coevo_examples *examples, const coevo_view *view,
                                   uint32_t purpose, int32_t node);

#endif
