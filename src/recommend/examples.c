#include "examples.h"

#include <string.h>

/* From the top of the range, which gat_graph.h counts from the bottom. */
enum { HOLD_OUT = COEVO_PURPOSES_RECOMMEND_GAT + 0x80, VALIDATION_NEGATIVES };

/* The place of the first interaction at or after the step. */
static size_t first_since(const coevo_view *view, int step)
{
    size_t first = view->interaction_count;
    while (first > 0 && view->interactions[first - 1].step >= step)
        first--;
    return first;
}

static void number_items(coevo_task *task, coevo_examples *examples, const coevo_view *view,
                         size_t first)
{
    int32_t oldest = view->active_count > 0 ? view->active[0] : view->item_count;
    for (size_t i = first; i < view->interaction_count; i++)
        oldest = view->interactions[i].item < oldest ? view->interactions[i].item : oldest;
    int32_t span = view->item_count - oldest;
    int32_t *nodes = COEVO_SCRATCH_ZEROED(task, int32_t, span);
    for (size_t i = first; i < view->interaction_count; i++)
        nodes[view->interactions[i].item - oldest] = 1;

    coevo_edge *written = COEVO_SCRATCH(task, coevo_edge, span);
    for (int32_t i = 0; i < span; i++) {
        if (nodes[i] || view->item_active[oldest + i])
            written[examples->item_count++] = (coevo_edge){view->items[oldest + i].author, i};
        nodes[i] = -1;
    }
    examples->items =
        coevo_graph_from_edges(task, view->user_count, span, written, examples->item_count).targets;
    for (int32_t i = 0; i < examples->item_count; i++) {
        nodes[examples->items[i]] = view->user_count + i;
        examples->items[i] += oldest;
    }
    examples->oldest_item = oldest;
    examples->nodes = nodes;
    examples->node_count = view->user_count + examples->item_count;
}

/* Each user's items among the window's, even where the interaction came before the window. */
static coevo_graph all_interactions(coevo_task *task, const coevo_examples *examples,
                                    const coevo_view *view)
{
    int since = examples->item_count > 0 ? view->items[examples->oldest_item].birth : view->step;
    size_t first = first_since(view, since), count = 0;
    coevo_edge *pairs = COEVO_SCRATCH(task, coevo_edge, view->interaction_count - first);
    for (size_t i = first; i < view->interaction_count; i++) {
        coevo_interaction each = view->interactions[i];
        if (each.item >= examples->oldest_item && coevo_examples_node(examples, each.item) >= 0)
            pairs[count++] = (coevo_edge){each.user, coevo_examples_node(examples, each.item)};
    }
    return coevo_graph_from_edges(task, view->user_count, examples->node_count, pairs, count);
}

static int32_t untouched_count(const coevo_examples *examples, int32_t user)
{
    return examples->item_count - coevo_graph_degree(&examples->interacted, user);
}

/* Draws a rank among the user's untouched items, then finds how many touched ones precede it. */
static int32_t draw_untouched(const coevo_examples *examples, int32_t user, coevo_random *random)
{
    const int32_t *touched = examples->interacted.targets + examples->interacted.offsets[user];
    int32_t node =
        examples->user_count + coevo_random_below(random, untouched_count(examples, user));
    int32_t skipped = 0;
    for (int32_t left = coevo_graph_degree(&examples->interacted, user); left > 0; left /= 2) {
        int32_t middle = skipped + (left - 1) / 2;
        skipped = touched[middle] - middle <= node ? skipped + (left + 1) / 2 : skipped;
    }
    return node + skipped;
}

/* `pairs` has room for twice the positives. */
static coevo_batch add_negatives(const coevo_examples *examples, coevo_edge *pairs,
                                 size_t positives, coevo_random *random)
{
    size_t negatives = 0;
    for (size_t i = 0; i < positives; i++) {
        coevo_edge pair = pairs[i];
        if (untouched_count(examples, pair.from) == 0)
            continue;
        pairs[i] = pairs[negatives];
        pairs[negatives] = pair;
        pairs[positives + negatives++] =
            (coevo_edge){pair.from, draw_untouched(examples, pair.from, random)};
    }
    return (coevo_batch){pairs, positives + negatives, positives};
}

static bool is_held_out(const coevo_view *view, coevo_interaction interaction, double share)
{
    const coevo_item *item = &view->items[interaction.item];
    coevo_random random =
        coevo_random_at(view->seed, HOLD_OUT, item->birth, item->name, interaction.user);
    return coevo_random_uniform(&random) < share;
}

/* So that scoring the pairs reads memory in order. */
static void sort_by_user(coevo_task *task, const coevo_examples *examples, coevo_edge *pairs,
                         size_t count)
{
    coevo_mark mark = coevo_scratch_mark(task);
    coevo_graph sorted =
        coevo_graph_from_edges(task, examples->user_count, examples->node_count, pairs, count);
    for (int32_t user = 0; user < examples->user_count; user++)
        COEVO_FOR_EACH_NEIGHBOUR (node, &sorted, user)
            *pairs++ = (coevo_edge){user, *node};
    coevo_scratch_release(task, mark);
}

coevo_examples coevo_examples_collect(coevo_task *task, const coevo_recommender_settings *settings,
                                      const coevo_view *view)
{
    coevo_examples examples = {.user_count = view->user_count};
    size_t first = first_since(view, view->step - settings->train_history);
    size_t count = view->interaction_count - first, held_count = 0;
    number_items(task, &examples, view, first);
    coevo_task_poll(task);
    examples.interacted = all_interactions(task, &examples, view);
    coevo_task_poll(task);

    examples.training = COEVO_SCRATCH(task, coevo_edge, count);
    coevo_edge *held = COEVO_SCRATCH(task, coevo_edge, 2 * count);
    for (size_t i = first; i < view->interaction_count; i++) {
        coevo_interaction each = view->interactions[i];
        coevo_edge pair = {each.user, coevo_examples_node(&examples, each.item)};
        if (is_held_out(view, each, settings->gat_validation))
            held[held_count++] = pair;
        else
            examples.training[examples.training_count++] = pair;
    }
    examples.link_count = examples.training_count + examples.item_count;
    sort_by_user(task, &examples, held, held_count);
    coevo_random random = coevo_random_at(view->seed, VALIDATION_NEGATIVES, view->step, 0, 0);
    examples.validation = add_negatives(&examples, held, held_count, &random);
    return examples;
}

coevo_edge *coevo_examples_links(coevo_task *task, const coevo_examples *examples,
                                 const coevo_view *view)
{
    coevo_edge *links = COEVO_SCRATCH(task, coevo_edge, examples->link_count);
    memcpy(links, examples->training, examples->training_count * sizeof *links);
    for (int32_t i = 0; i < examples->item_count; i++)
        links[examples->training_count + i] =
            (coevo_edge){view->items[examples->items[i]].author, view->user_count + i};
    return links;
}

coevo_batch coevo_examples_draw(coevo_task *task, coevo_examples *examples, size_t size,
                                coevo_random *random)
{
    size = size < examples->training_count ? size : examples->training_count;
    coevo_edge *pairs = COEVO_SCRATCH(task, coevo_edge, 2 * size), *training = examples->training;
    for (size_t i = 0; i < size; i++) {
        size_t chosen = i + coevo_random_below(random, examples->training_count - i);
        pairs[i] = training[chosen];
        training[chosen] = training[i];
        training[i] = pairs[i];
    }
    return add_negatives(examples, pairs, size, random);
}

coevo_random coevo_examples_stream(const coevo_examples *examples, const coevo_view *view,
                                   uint32_t purpose, int32_t node)
{
    if (node < examples->user_count)
        return coevo_random_at(view->seed, purpose, view->step, node, 0);
    const coevo_item *item = &view->items[examples->items[node - examples->user_count]];
    return coevo_random_at(view->seed, purpose, view->step, item->name, item->birth + 1);
}
