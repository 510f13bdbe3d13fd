#include "ranker.h"

#include "barred.h"
#include "coevo/topk.h"

/* With room for what some five steps consume or let expire. */
static int list_size_for(int length)
{
    return coevo_shortlist_size(length * 3 / 2 + 16);
}

struct coevo_ranker {
    coevo_task *task;
    int width;
    coevo_embed_items *embed;
    void *context;
    float *users; /* [user][width] */
    coevo_sieve sieve;

    bool scored;                   /* whether there has been a ranking since the reset */
    coevo_ids active;              /* the items that have an embedding */
    COEVO_ARRAY(float) embeddings; /* [row][width], a row for each of those */
    coevo_ids rows;                /* [item] */

    /* A user's shortlist holds every item that they may be shown and that beats its floor. */
    int list_size;
    coevo_key *lists; /* [user][list_size] */
};

coevo_ranker *coevo_ranker_create(coevo_task *task, const coevo_view *view, int width,
                                  coevo_embed_items *embed, void *context)
{
    coevo_ranker *ranker = COEVO_NEW(task, coevo_ranker, 1);
    *ranker = (coevo_ranker){.task = task,
                             .width = width,
                             .embed = embed,
                             .context = context,
                             .users = COEVO_NEW(task, float, (size_t)view->user_count *width),
                             .sieve = coevo_sieve_create(task, width, view->user_count)};
    return ranker;
}

float *coevo_ranker_reset(coevo_ranker *ranker)
{
    ranker->scored = false;
    ranker->active.count = 0;
    return ranker->users;
}

static coevo_shortlist list_of(const coevo_ranker *ranker, int32_t user)
{
    return (coevo_shortlist){ranker->list_size, ranker->lists + (size_t)user * ranker->list_size};
}

static float *embedding_at(const coevo_ranker *ranker, size_t row)
{
    return ranker->embeddings.at + row * ranker->width;
}

/* Gives the view's active items a row each, keeping the first `old` rows' embeddings. */
static void assign_rows(coevo_ranker *ranker, const coevo_view *view, int32_t old)
{
    ranker->embeddings.count = (size_t)old * ranker->width;
    COEVO_RESERVE(ranker->task, ranker->embeddings,
                  ((size_t)view->active_count + 1) * ranker->width);
    COEVO_RESERVE(ranker->task, ranker->rows, view->item_count);
    ranker->active.count = 0;
    for (int32_t row = 0; row < view->active_count; row++) {
        COEVO_PUSH(ranker->task, ranker->active, view->active[row]);
        ranker->rows.at[view->active[row]] = row;
    }
}

float *coevo_ranker_meet_active(coevo_ranker *ranker, const coevo_view *view)
{
    assign_rows(ranker, view, 0);
    return ranker->embeddings.at;
}

/* Drops expired items and embeds new ones. Returns the first new row. */
static int32_t follow_items(coevo_ranker *ranker, const coevo_view *view)
{
    int32_t old = 0;
    for (size_t row = 0; row < ranker->active.count; row++)
        if (view->item_active[ranker->active.at[row]])
            memmove(embedding_at(ranker, old++), embedding_at(ranker, row),
                    ranker->width * sizeof(float));
    assign_rows(ranker, view, old);
    if (old < view->active_count)
        ranker->embed(ranker->context, view, view->active + old, view->active_count - old,
                      embedding_at(ranker, old));
    return old;
}

/* Drops from the lists the items that have expired, or that their users have seen since. */
static void weed(coevo_ranker *ranker, const coevo_view *view)
{
    coevo_bars bars = coevo_bars_start(ranker->task, view);
    for (int32_t i = 0; i < view->audience_count; i++) {
        coevo_shortlist list = list_of(ranker, view->audience[i]);
        coevo_key floor = coevo_shortlist_floor(list), *kept = list.keys;
        coevo_bars_turn_to(&bars, view, view->audience[i]);
        for (const coevo_key *key = list.keys; *key > floor; key++) {
            int32_t item = coevo_key_id(*key);
            *kept = *key;
            kept += view->item_active[item] && coevo_bars_allow(&bars, item);
        }
        while (kept < list.keys + list.size)
            *kept++ = floor;
    }
}

static const int32_t *barred_items(const void *view, int32_t user, size_t *count)
{
    const coevo_ids *barred = &((const coevo_view *)view)->barred[user];
    *count = barred->count;
    return barred->at;
}

static void offer_rows(coevo_ranker *ranker, const coevo_view *view, int32_t first_row,
                       const int32_t *users, int32_t user_count)
{
    if (first_row == view->active_count)
        return;
    coevo_search search = {.width = ranker->width,
                           .queries = ranker->users,
                           .query_ids = users,
                           .query_count = user_count,
                           .items = embedding_at(ranker, first_row),
                           .item_ids = view->active + first_row,
                           .item_count = view->active_count - first_row,
                           .excluded = barred_items,
                           .context = view,
                           .sieve = &ranker->sieve};
    coevo_top_k_offer(ranker->task, &search, ranker->list_size, ranker->lists);
}

/* Starts afresh each list that is too short and may have left something out. */
static void refill(coevo_ranker *ranker, const coevo_view *view, int length)
{
    int32_t *users = COEVO_SCRATCH(ranker->task, int32_t, view->audience_count), count = 0;
    for (int32_t i = 0; i < view->audience_count; i++) {
        coevo_shortlist list = list_of(ranker, view->audience[i]);
        coevo_key floor = coevo_shortlist_floor(list);
        if (!ranker->scored || (floor != COEVO_NO_KEY && list.keys[length - 1] == floor)) {
            coevo_shortlist_clear(list, COEVO_NO_KEY);
            users[count++] = view->audience[i];
        }
    }
    offer_rows(ranker, view, 0, users, count);
    ranker->scored = true;
}

void coevo_ranker_rank(coevo_ranker *ranker, const coevo_view *view, coevo_ranking *ranking)
{
    coevo_task *task = ranker->task;
    if (!ranker->lists) {
        ranker->list_size = list_size_for(ranking->length);
        ranker->lists = COEVO_NEW(task, coevo_key, (size_t)view->user_count * ranker->list_size);
    }
    coevo_mark mark = coevo_scratch_mark(task);
    int32_t first_new = follow_items(ranker, view);
    if (ranker->scored) {
        weed(ranker, view);
        offer_rows(ranker, view, first_new, view->audience, view->audience_count);
    } else {
        coevo_sieve_fit(task, &ranker->sieve, ranker->users);
    }
    refill(ranker, view, ranking->length);
    coevo_scratch_release(task, mark);
    for (int32_t i = 0; i < view->audience_count; i++)
        coevo_shortlist_read(list_of(ranker, view->audience[i]), ranking->length,
                             coevo_ranking_of(ranking, view->audience[i]));
}

float coevo_ranker_score(const coevo_ranker *ranker, int32_t user, int32_t item)
{
    return coevo_top_k_score(ranker->users + (size_t)user * ranker->width,
                             embedding_at(ranker, ranker->rows.at[item]), ranker->width);
}

coevo_cost coevo_ranker_estimate(const coevo_workload *load, int width, double resets)
{
    double size = list_size_for((int)load->length), scans = fmax(resets, load->rankings / 12);
    double products = scans * load->active_items + (load->rankings - resets) * load->posts;
    double each_user = products * (0.0052 * width + 0.12) + 8 * load->rankings * load->length +
                       1.5 * scans * coevo_shortlist_nanoseconds(size, load->active_items);
    return (coevo_cost){1e-9 * load->users * each_user, load->users * (6 * width + 8 * size) +
                                                            load->active_items * (8 * width + 50)};
}
