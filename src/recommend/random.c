/* A uniformly random ranking for each user, drawn anew at each step.
 *
 * Items fall at random into a ring of bins. A user goes round the ring from a random bin, and takes
 * each bin's items in a random order of their own. A user's scores are thus independent and
 * uniform, yet the best are found in the first bin or two. The ring's size depends on the number of
 * users alone, so no draw depends on which other items exist. */
#include "barred.h"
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

/* The active items in their bins, each known by its place among the active. */
typedef struct {
    coevo_graph bins;
    uint32_t *salts; /* [place] */
} ring;

static ring fill_ring(coevo_task *task, const coevo_view *view)
{
    uint32_t *salts = COEVO_SCRATCH(task, uint32_t, view->active_count);
    coevo_edge *members = COEVO_SCRATCH(task, coevo_edge, view->active_count);
    for (int32_t place = 0; place < view->active_count; place++) {
        draw drawn = draw_item(view, view->active[place]);
        members[place] = (coevo_edge){drawn.bin, place};
        salts[place] = drawn.salt;
    }
    return (ring){coevo_graph_from_edges(task, bin_count(view), view->active_count, members,
                                         view->active_count),
                  salts};
}

static void rank(void *task, const coevo_view *view, coevo_ranking *ranking)
{
    coevo_mark mark = coevo_scratch_mark(task);
    ring items = fill_ring(task, view);
    coevo_bars bars = coevo_bars_start(task, view);
    coevo_shortlist best = coevo_shortlist_start(task, ranking->length);
    const coevo_key *last = &best.keys[ranking->length - 1];
    for (int32_t i = 0, count = bin_count(view); i < view->audience_count; i++) {
        int32_t user = view->audience[i];
        draw drawn = draw_at(view, PURPOSE_USER, user, 0);
        coevo_bars_turn_to(&bars, view, user);
        coevo_shortlist_clear(best, COEVO_NO_KEY);
        for (int32_t distance = 0; distance < count && coevo_key_score(*last) <= -distance;
             distance++) {
            int32_t bin = (drawn.bin + distance) % count;
            COEVO_FOR_EACH_NEIGHBOUR (place, &items.bins, bin)
                if (coevo_bars_allow(&bars, view->active[*place]))
                    coevo_shortlist_offer(best, score_at(distance, drawn.salt, items.salts[*place]),
                                          view->active[*place]);
        }
        coevo_shortlist_read(best, ranking->length, coevo_ranking_of(ranking, user));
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
    double each = 20 * load->users * load->length + 30 * load->active_items;
    return (coevo_cost){coevo_seconds_at_scale(load, load->rankings * each),
                        32 * load->active_items};
}

const coevo_recommender coevo_random_recommender = {
    .name = "random", .create = create, .rank = rank, .score = score, .estimate = estimate};
