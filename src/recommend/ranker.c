#include "ranker.h"

#include "coevo/topk.h"

enum { SPARES = 16 };

struct coevo_ranker {
    coevo_task *task;
    int width;
    coevo_embed_items *embed;
    void *context;
    float *users; /* [user][width] */

    int32_t known;                 /* items numbered below this have been scored; 0 after a reset */
    coevo_ids active;              /* at the last ranking */
    COEVO_ARRAY(float) embeddings; /* [row][width], a row for each of those */
    coevo_ids rows;                /* [item] */
    coevo_ids barred_for;          /* [item]: the last user found to be barred from it */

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
                             .users = COEVO_NEW(task, float, (size_t)view->user_count *width)};
    return ranker;
}

float *coevo_ranker_reset(coevo_ranker *ranker)
{
    ranker->known = 0;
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

/* Brings the rows in line with the view's active items, and returns how many are old. */
static int32_t follow_items(coevo_ranker *ranker, const coevo_view *view)
{
    int32_t old = 0;
    for (size_t row = 0; row < ranker->active.count; row++)
        if (view->item_active[ranker->active.at[row]])
            memmove(embedding_at(ranker, old++), embedding_at(ranker, row),
                    ranker->width * sizeof(float));
    ranker->embeddings.count = (size_t)old * ranker->width;
    COEVO_RESERVE(ranker->task, ranker->embeddings, (size_t)view->active_count * ranker->width);
    if (old < view->active_count) {
        coevo_mark mark = coevo_scratch_mark(ranker->task);
        ranker->embed(ranker->context, view, view->active + old, view->active_count - old,
                      embedding_at(ranker, old));
        coevo_scratch_release(ranker->task, mark);
    }

    ranker->active.count = 0;
    COEVO_RESERVE(ranker->task, ranker->rows, view->item_count);
    for (int32_t row = 0; row < view->active_count; row++) {
        COEVO_PUSH(ranker->task, ranker->active, view->active[row]);
        ranker->rows.at[view->active[row]] = row;
    }
    while (ranker->barred_for.count < (size_t)view->item_count)
        COEVO_PUSH(ranker->task, ranker->barred_for, -1);
    return old;
}

/* Drops the items that have expired, or that the user has seen since. */
static void weed(coevo_ranker *ranker, const coevo_view *view, int32_t user)
{
    const coevo_ids *barred = &view->barred[user];
    for (size_t i = 0; i < barred->count; i++)
        ranker->barred_for.at[barred->at[i]] = user;
    coevo_shortlist list = list_of(ranker, user);
    coevo_key floor = coevo_shortlist_floor(list);
    int kept = 0;
    for (int i = 0; list.keys[i] > floor; i++) {
        int32_t item = coevo_key_id(list.keys[i]);
        list.keys[kept] = list.keys[i];
        kept += view->item_active[item] & (ranker->barred_for.at[item] != user);
    }
    while (kept < list.size)
        list.keys[kept++] = floor;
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
                           .context = view};
    coevo_top_k_offer(ranker->task, &search, ranker->list_size, ranker->lists);
}

void coevo_ranker_rank(coevo_ranker *ranker, const coevo_view *view, coevo_ranking *ranking)
{
    coevo_task *task = ranker->task;
    if (!ranker->lists) {
        ranker->list_size = coevo_shortlist_size(ranking->length * 3 / 2 + SPARES);
        ranker->lists = COEVO_NEW(task, coevo_key, (size_t)view->user_count * ranker->list_size);
    }
    int32_t old = follow_items(ranker, view);
    for (int32_t i = 0; i < view->audience_count; i++)
        if (ranker->known)
            weed(ranker, view, view->audience[i]);
        else
            coevo_shortlist_clear(list_of(ranker, view->audience[i]), COEVO_NO_KEY);
    offer_rows(ranker, view, old, view->audience, view->audience_count);
    ranker->known = view->item_count;

    coevo_mark mark = coevo_scratch_mark(task);
    int32_t *short_of_items = COEVO_SCRATCH(task, int32_t, view->audience_count), count = 0;
    for (int32_t i = 0; i < view->audience_count; i++) {
        coevo_shortlist list = list_of(ranker, view->audience[i]);
        coevo_key floor = coevo_shortlist_floor(list);
        if (floor != COEVO_NO_KEY && list.keys[ranking->length - 1] == floor) {
            coevo_shortlist_clear(list, COEVO_NO_KEY);
            short_of_items[count++] = view->audience[i];
        }
    }
    offer_rows(ranker, view, 0, short_of_items, count);
    coevo_scratch_release(task, mark);

    for (int32_t i = 0; i < view->audience_count; i++) {
        size_t user = view->audience[i];
        coevo_shortlist_read(list_of(ranker, user), ranking->length,
                             ranking->items + user * ranking->length);
    }
}

float coevo_ranker_score(const coevo_ranker *ranker, int32_t user, int32_t item)
{
    return coevo_top_k_score(ranker->users + (size_t)user * ranker->width,
                             embedding_at(ranker, ranker->rows.at[item]), ranker->width);
}

coevo_cost coevo_ranker_estimate(const coevo_workload *load, int width, double resets)
{
    double scored = resets * load->active_items + 2 * load->rankings * load->posts;
    return (coevo_cost){
        .seconds = load->users * (scored * (width + 16) * 1e-11 + load->rankings * 1e-6),
        .bytes = 4 * width * (load->users + 2 * load->active_items) + 256 * load->users};
}
