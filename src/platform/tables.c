#include "tables.h"

#define INTEGER(name)             \
    {                             \
#name, COEVO_CELL_INTEGER \
    }
#define REAL(name)             \
    {                          \
#name, COEVO_CELL_REAL \
    }
#define TEXT(name)             \
    {                          \
#name, COEVO_CELL_TEXT \
    }
#define TABLE(name, columns)                \
    {                                       \
        name, columns, COEVO_COUNT(columns) \
    }

static const coevo_column user_columns[] = {
    INTEGER(user),    INTEGER(group),  INTEGER(enthusiast), INTEGER(remote),
    INTEGER(treated), REAL(post_rate), REAL(satisfaction),  INTEGER(left_at)};
const coevo_table coevo_platform_users = TABLE("users", user_columns);

static const coevo_column preference_columns[] = {INTEGER(user), INTEGER(topic), REAL(weight)};
static const coevo_table preferences = TABLE("preferences", preference_columns);

static const coevo_column item_columns[] = {
    INTEGER(item),  INTEGER(birth), INTEGER(author), INTEGER(top_topic),       INTEGER(popular),
    INTEGER(views), INTEGER(likes), INTEGER(shares), INTEGER(last_interaction)};
static const coevo_table items = TABLE("items", item_columns);

static const coevo_column event_columns[] = {
    INTEGER(step),  TEXT(event),      INTEGER(user),
    INTEGER(other), INTEGER(item),    TEXT(source),
    INTEGER(via),   REAL(similarity), REAL(satisfaction_change),
    INTEGER(liked), INTEGER(shared)};
static const coevo_table events = TABLE("events", event_columns);

static const coevo_column tie_columns[] = {INTEGER(follower), INTEGER(followee)};
const coevo_table coevo_platform_ties = TABLE("ties", tie_columns);

const coevo_table *const coevo_platform_tables[] = {&coevo_platform_users, &preferences, &items,
                                                    &events, &coevo_platform_ties};

#define EMIT(platform, table, ...) \
    coevo_run_emit((platform)->run, &(table), (coevo_cell[]){__VA_ARGS__})

void coevo_platform_report_tie(const coevo_platform *platform, const char *event, coevo_edge tie)
{
    if (coevo_run_wants(platform->run, &events))
        EMIT(platform, events, {platform->step}, {.text = event}, {tie.from}, {tie.to}, {NOTHING},
             {.text = ""}, {NOBODY},
             {.real = similarity_to(platform, tie.from, preference_of(platform, tie.to))},
             {.real = 0}, {false}, {false});
}

void coevo_platform_report_first_ties(const coevo_platform *platform)
{
    for (int32_t user = 0; user < platform->user_count; user++)
        COEVO_FOR_EACH_NEIGHBOUR (followee, &platform->follows, user)
            coevo_platform_report_tie(platform, "follow", (coevo_edge){user, *followee});
}

void coevo_platform_report_views(const coevo_platform *platform)
{
    static const char *const sources[] = {[SOURCE_TIMELINE] = "timeline",
                                          [SOURCE_EXPLORATION] = "exploration",
                                          [SOURCE_RECOMMENDER] = "recommender"};
    if (!coevo_run_wants(platform->run, &events))
        return;
    for (size_t i = 0; i < platform->impressions.count; i++) {
        const impression *view = &platform->impressions.at[i];
        EMIT(platform, events, {platform->step}, {.text = "view"}, {view->user},
             {platform->items.at[view->item].author}, {view->item}, {.text = sources[view->source]},
             {view->via}, {.real = view->similarity}, {.real = view->satisfaction_change},
             {view->liked}, {view->shared});
    }
}

static void report_users(const coevo_platform *platform)
{
    for (int32_t id = 0; id < platform->user_count; id++) {
        const platform_user *user = &platform->users[id];
        EMIT(platform, coevo_platform_users, {id}, {user->group}, {user->enthusiast},
             {platform->remote[id]}, {is_treated(user)}, {.real = user->post_rate},
             {.real = user->satisfaction}, {has_left(platform, id) ? user->left_at : -1});
    }
}

static void report_preferences(const coevo_platform *platform)
{
    for (int32_t user = 0; user < platform->user_count; user++)
        for (int topic = 0; topic < platform->topic_count; topic++)
            EMIT(platform, preferences, {user}, {topic},
                 {.real = preference_of(platform, user)[topic]});
}

static void report_items(const coevo_platform *platform)
{
    for (int32_t id = 0; id < (int32_t)platform->items.count; id++) {
        coevo_item item = platform->items.at[id];
        item_record record = platform->records.at[id];
        EMIT(platform, items, {id}, {item.birth}, {item.author}, {item.top_topic},
             {platform->popular[item.top_topic]}, {record.views}, {record.likes}, {record.shares},
             {record.last_interaction > 0 ? record.last_interaction : -1});
    }
}

static void report_ties(const coevo_platform *platform)
{
    for (int32_t user = 0; user < platform->user_count; user++)
        COEVO_FOR_EACH_NEIGHBOUR (followee, &platform->follows, user)
            EMIT(platform, coevo_platform_ties, {user}, {*followee});
}

void coevo_platform_report_final_state(const coevo_platform *platform)
{
    if (coevo_run_wants(platform->run, &coevo_platform_users))
        report_users(platform);
    if (coevo_run_wants(platform->run, &preferences))
        report_preferences(platform);
    if (coevo_run_wants(platform->run, &items))
        report_items(platform);
    if (coevo_run_wants(platform->run, &coevo_platform_ties))
        report_ties(platform);
}
