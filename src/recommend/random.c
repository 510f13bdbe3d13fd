/* A uniformly random ranking for each user, drawn anew at each step.
 *
 * Items fall at random into a ring of bins. A user goes round the ring from a random bin, and takes
 * each bin's items in a random order of their own. A user's scores are thus independent and
 * uniform, yet the best are found in the first bin or two. The ring's size depends on the number of
 * users alone, so no draw depends on which other items exist. */
#include "recommenders.h"

#include "coevo/random.h"
#include "coevo/shortlist.h"

enum { PURPOSE_ITEM = COEVO_PURPOSES_RECOMMEND, PURPOSE_USER };
enum { USERS_PER_BIN = 16 };

typedef struct {
    int32_t bin;
    uint32_t salt;
} draw;

static int32_t bin_count(const coevo_view *view)
{
    return view->user_count / USERS_PER_BIN + 1;
}

static draw draw_at(const coevo_view *view, uint32_t purpose, uint32_t agent, uint32_t slot)
{
    coevo_random random = coevo_random_at(view->seed, purpose, view->step, agent, slot);
    int32_t bin = coevo_random_below(&random, bin_count(view));
    return (draw){bin, coevo_random_bits(&random)};
}

static draw draw_item(const coevo_view *view, int32_t item)
{
    return draw_at(view, PURPOSE_ITEM, view->items[item].name, view->items[item].birth);
}

/* From -distance - 1 to -distance. The mixing is SplitMix64's, far cheaper than a Philox block. */
static float score_at(int32_t distance, uint32_t user_salt, uint32_t item_salt)
{
    uint64_t bits = (uint64_t)user_salt << 32 | item_salt;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return (float)-distance - (float)(int32_t)(bits >> 40) * 0x1p-24F;
}

static void *create(coevo_task *task, const coevo_recommender_settings *settings,
                    const coevo_view *view)
{
    (void)settings, (void)view;
    return task;
}

static void rank(void *task, const coevo_view *view, coevo_ranking *ranking)
{
    coevo_mark mark = coevo_scratch_mark(task);
    int32_t count = bin_count(view);
    uint32_t *salts = COEVO_SCRATCH(task, uint32_t, view->item_count);
    int32_t *barred_for = COEVO_SCRATCH(task, int32_t, view->item_count);
    coevo_edge *members = COEVO_SCRATCH(task, coevo_edge, view->active_count);
    for (int32_t i = 0; i < view->active_count; i++) {
        int32_t item = view->active[i];
        draw drawn = draw_item(view, item);
        members[i] = (coevo_edge){drawn.bin, item};
        salts[item] = drawn.salt;
        barred_for[item] = -1;
    }
    coevo_graph bins =
        coevo_graph_from_edges(task, count, view->item_count, members, view->active_count);

    coevo_shortlist list = coevo_shortlist_start(task, ranking->length);
    for (int32_t i = 0; i < view->audience_count; i++) {
        int32_t user = view->audience[i];
        for (size_t j = 0; j < view->barred[user].count; j++)
            barred_for[view->barred[user].at[j]] = user;
        draw drawn = draw_at(view, PURPOSE_USER, user, 0);
        coevo_shortlist_clear(list, COEVO_NO_KEY);
        for (int32_t distance = 0;
             distance < count && coevo_key_score(list.keys[ranking->length - 1]) <= -distance;
             distance++)
            COEVO_FOR_EACH_NEIGHBOUR (item, &bins, (drawn.bin + distance) % count)
                if (barred_for[*item] != user)
                    coevo_shortlist_offer(list, score_at(distance, drawn.salt, salts[*item]),
                                          *item);
        coevo_shortlist_read(list, ranking->length,
                             ranking->items + (size_t)user * ranking->length);
        coevo_task_poll(task);
    }
    coevo_scratch_release(task, mark);
}

static float score(void *task, const coevo_view *view, int32_t user, int32_t item)
{
    (void)task;
    draw of_user = draw_at(view, PURPOSE_USER, user, 0), of_item = draw_item(view, item);
    int32_t distance = (of_item.bin - of_user.bin + bin_count(view)) % bin_count(view);
    return score_at(distance, of_user.salt, of_item.salt);
}

static coevo_cost estimate(const coevo_recommender_settings *settings, const coevo_workload *load)
{
    (void)settings;
    return (coevo_cost){.seconds =
                            load->rankings * (load->users * 2e-7 + load->active_items * 2e-7),
                        .bytes = 32 * load->active_items};
}

const coevo_recommender coevo_random_recommender = {
    .name = "random", .create = create, .rank = rank, .score = score, .estimate = estimate};
