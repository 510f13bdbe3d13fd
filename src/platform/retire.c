/* Users who leave, and items that fade. */
#include "state.h"

static void retire_users(coevo_platform *platform)
{
    for (int32_t user = 0; user < platform->user_count; user++)
        if (reads_feed(platform, user) &&
            platform->users[user].satisfaction < platform->settings->churn_threshold)
            platform->users[user].left_at = platform->step;
}

static void retire_items(coevo_platform *platform)
{
    int32_t cutoff = platform->step - platform->settings->content_idle_steps;
    size_t kept = 0;
    for (size_t i = 0; i < platform->active.count; i++) {
        int32_t item = platform->active.at[i];
        if (platform->items.at[item].birth > cutoff ||
            platform->records.at[item].last_interaction > cutoff) {
            platform->active.at[kept++] = item;
        } else {
            platform->item_active.at[item] = false;
            add_content(&platform->retired, platform, item);
        }
    }
    platform->active.count = kept;
}

void coevo_platform_retire(coevo_platform *platform)
{
    retire_users(platform);
    retire_items(platform);
}
