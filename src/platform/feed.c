/* What each user is shown: every slot takes from the recommender, exploration or the timeline. */
#include "state.h"

typedef struct {
    int32_t item, via;
} timeline_entry;

/* The feed being served. */
typedef struct {
    coevo_platform *platform;
    coevo_graph last_shares; /* from each user to what they shared in the last step */
    int32_t user;
    timeline_entry *timeline;
    int32_t timeline_count;
    const int32_t *ranked, *ranked_end;
    double least_appeal;     /* at similarity 0; a draw below it need not look at the item */
    double *running_weights; /* [active item] */
} feed;

static bool is_barred(const feed *current, int32_t item)
{
    return current->platform->marks.at[item].barred_for == current->user;
}

/* Marks the user's barred items, and forgets those that have retired. */
static void mark_barred(feed *current)
{
    coevo_platform *platform = current->platform;
    coevo_ids *barred = &platform->barred[current->user];
    size_t kept = 0;
    for (size_t i = 0, count = barred->count; i < count; i++) {
        int32_t item = barred->at[kept] = barred->at[i];
        platform->marks.at[item].barred_for = current->user;
        kept += platform->item_active.at[item];
    }
    barred->count = kept;
}

/* Followees come in ascending order, so a repeat stays with the lowest-numbered sharer unless the
 * user follows its author. */
static void bring(feed *current, int32_t item, int32_t via)
{
    coevo_platform *platform = current->platform;
    if (is_barred(current, item))
        return;
    int32_t *place = &platform->marks.at[item].timeline_place;
    if (*place < current->timeline_count && current->timeline[*place].item == item) {
        int32_t author = platform->items.at[item].author;
        if (coevo_graph_has_edge(&platform->follows, current->user, author))
            current->timeline[*place].via = author;
    } else {
        *place = current->timeline_count++;
        current->timeline[*place] = (timeline_entry){item, via};
    }
}

static void fetch_ahead(const feed *current, int32_t user)
{
    const coevo_ids *barred = &current->platform->barred[user];
    for (size_t i = 0; i < barred->count; i += 16)
        __builtin_prefetch(barred->at + i);
}

static void open_feed(feed *current, int32_t user)
{
    const coevo_platform *platform = current->platform;
    current->user = user;
    mark_barred(current);

    current->timeline_count = 0;
    COEVO_FOR_EACH_NEIGHBOUR (followee, &platform->follows, user) {
        if (platform->post_of[*followee] != NOTHING)
            bring(current, platform->post_of[*followee], *followee);
        COEVO_FOR_EACH_NEIGHBOUR (item, &current->last_shares, *followee)
            bring(current, *item, *followee);
    }

    current->ranked = current->ranked_end = NULL;
    if (is_recommended_to(platform, user)) {
        current->ranked = platform->ranking.items + (size_t)user * platform->ranking.length;
        current->ranked_end = current->ranked + platform->ranking.length;
    }
}

static int32_t take_recommended(feed *current)
{
    for (; current->ranked < current->ranked_end; current->ranked++)
        if (*current->ranked == NOTHING || !is_barred(current, *current->ranked))
            return *current->ranked;
    return NOTHING;
}

static timeline_entry take_from_timeline(feed *current, coevo_random *random)
{
    while (current->timeline_count > 0) {
        uint32_t place = coevo_random_below(random, current->timeline_count);
        timeline_entry entry = current->timeline[place];
        current->timeline[place] = current->timeline[--current->timeline_count];
        if (!is_barred(current, entry.item))
            return entry;
    }
    return (timeline_entry){NOTHING, NOBODY};
}

/* The logarithm of Eq. 8's weight, less that of a perfect match. */
static double log_appeal(const feed *current, int32_t item)
{
    const coevo_platform *platform = current->platform;
    return platform->r_explore *
           (similarity_to(platform, current->user, topics_of(platform, item)) - 1.0);
}

static int32_t explore_by_weighing_all(feed *current, coevo_random *random)
{
    const coevo_ids *active = &current->platform->active;
    double *weights = current->running_weights, best = -INFINITY, total = 0;
    coevo_task_poll(current->platform->task);
    for (size_t i = 0; i < active->count; i++) {
        weights[i] =
            is_barred(current, active->at[i]) ? -INFINITY : log_appeal(current, active->at[i]);
        best = weights[i] > best ? weights[i] : best;
    }
    if (best == -INFINITY)
        return NOTHING;
    for (size_t i = 0; i < active->count; i++)
        weights[i] = total += exp(weights[i] - best);
    return active->at[coevo_random_weighted(random, weights, (int)active->count)];
}

/* Eq. 8, by rejection until that has cost about as much as weighing every item would. */
static int32_t explore(feed *current, coevo_random *random)
{
    const coevo_ids *active = &current->platform->active;
    if (active->count == 0)
        return NOTHING;
    for (size_t attempt = 0; attempt < 64 + active->count / 4; attempt++) {
        int32_t item = active->at[coevo_random_below(random, active->count)];
        double luck = coevo_random_uniform(random);
        if (!is_barred(current, item) &&
            (luck < current->least_appeal || luck < exp(log_appeal(current, item))))
            return item;
    }
    return explore_by_weighing_all(current, random);
}

/* Both choices are drawn whether or not they count, so that runs with and without a recommender
 * agree on every slot that it does not take. */
static impression fill_slot(feed *current, int slot)
{
    const coevo_platform_settings *settings = current->platform->settings;
    coevo_random random = draw(current->platform, DRAW_SLOT, current->user, slot);
    bool recommends = coevo_random_uniform(&random) < settings->recommended_share;
    bool explores = coevo_random_uniform(&random) < settings->explore_share;

    impression view = {.user = current->user, .via = NOBODY, .slot = (int16_t)slot};
    if (recommends && current->ranked) {
        view.source = SOURCE_RECOMMENDER;
        view.item = take_recommended(current);
    } else if (explores) {
        view.source = SOURCE_EXPLORATION;
        view.item = explore(current, &random);
    } else {
        timeline_entry entry = take_from_timeline(current, &random);
        view.source = SOURCE_TIMELINE;
        view.item = entry.item;
        view.via = entry.via;
    }
    return view;
}

/* From the last step's impressions, which are in order of user. Its rows are in order
 * of viewing. */
static coevo_graph gather_last_shares(const coevo_platform *platform)
{
    const impression *views = platform->impressions.at;
    size_t count = platform->impressions.count, next = 0;
    coevo_graph shares = {platform->user_count,
                          COEVO_SCRATCH_ZEROED(platform->task, int32_t, platform->user_count + 1),
                          COEVO_SCRATCH(platform->task, int32_t, count)};
    for (int32_t user = 0, shared = 0; user < platform->user_count; user++) {
        for (; next < count && views[next].user == user; next++) {
            shares.targets[shared] = views[next].item;
            shared += views[next].shared;
        }
        shares.offsets[user + 1] = shared;
    }
    return shares;
}

void coevo_platform_serve_feeds(coevo_platform *platform)
{
    const coevo_platform_settings *settings = platform->settings;
    bool adapts = platform->clustering > settings->adaptive_threshold;
    platform->r_explore = settings->r_explore + (adapts ? settings->adaptive_boost : 0);

    feed current = {
        .platform = platform,
        .last_shares = gather_last_shares(platform),
        .timeline = COEVO_SCRATCH(platform->task, timeline_entry, platform->active.count),
        .least_appeal = exp(-platform->r_explore),
        .running_weights = COEVO_SCRATCH(platform->task, double, platform->active.count),
    };
    platform->impressions.count = 0;
    for (int32_t user = 0; user < platform->user_count; user++) {
        if (!reads_feed(platform, user))
            continue;
        coevo_task_poll(platform->task);
        if (user + FETCH_AHEAD < platform->user_count)
            fetch_ahead(&current, user + FETCH_AHEAD);
        open_feed(&current, user);
        for (int slot = 0; slot < settings->feed_size; slot++) {
            impression view = fill_slot(&current, slot);
            if (view.item == NOTHING)
                continue;
            platform->marks.at[view.item].barred_for = user;
            COEVO_PUSH(platform->task, platform->barred[user], view.item);
            COEVO_PUSH(platform->task, platform->impressions, view);
        }
    }
}
