/* New items. */
#include "state.h"

/* Eq. 3, with noise on each topic. `weights` is working space. */
static int32_t publish(coevo_platform *platform, int32_t author, int32_t name, double *weights)
{
    coevo_task *task = platform->task;
    coevo_task_poll(task);
    coevo_random random = draw(platform, DRAW_TOPICS, name, 0);
    const float *preference = preference_of(platform, author);
    int top = 0;
    for (int topic = 0; topic < platform->topic_count; topic++) {
        double factor = 1 + platform->settings->topic_noise * coevo_random_normal(&random);
        weights[topic] = factor > 0 ? preference[topic] * factor : 0;
        top = weights[topic] > weights[top] ? topic : top;
    }
    COEVO_RESERVE(task, platform->topics, platform->topics.count + platform->stride);
    coevo_platform_normalise(platform, weights, platform->topics.at + platform->topics.count);
    platform->topics.count += platform->stride;

    int32_t item = (int32_t)platform->items.count;
    COEVO_PUSH(task, platform->items, (coevo_item){platform->step, author, name, top});
    COEVO_PUSH(task, platform->records, (item_record){0});
    COEVO_PUSH(task, platform->marks, (item_marks){.barred_for = author});
    COEVO_PUSH(task, platform->item_active, true);
    COEVO_PUSH(task, platform->active, item);
    COEVO_PUSH(task, platform->barred[author], item);
    platform->view_frequency[0]++;
    return item;
}

/* Authors are drawn in proportion to their posting rate, or evenly if nobody ever posts. */
static int32_t *count_first_items(const coevo_platform *platform)
{
    int32_t users = platform->user_count;
    double *running_rate = COEVO_SCRATCH(platform->task, double, users), total = 0;
    for (int32_t user = 0; user < users; user++)
        running_rate[user] = total += platform->users[user].post_rate;

    int32_t *written = COEVO_SCRATCH_ZEROED(platform->task, int32_t, users);
    int32_t items = (int32_t)lround(platform->settings->content_ratio * users);
    for (int32_t i = 0; i < items; i++) {
        coevo_task_poll(platform->task);
        coevo_random random = draw(platform, DRAW_FIRST_AUTHOR, i, 0);
        written[total > 0 ? coevo_random_weighted(&random, running_rate, users)
                          : (int)coevo_random_below(&random, users)]++;
    }
    return written;
}

void coevo_platform_publish_first_items(coevo_platform *platform)
{
    const int32_t *written = count_first_items(platform);
    double *weights = COEVO_SCRATCH(platform->task, double, platform->topic_count);
    for (int32_t user = 0; user < platform->user_count; user++)
        for (int32_t i = 0; i < written[user]; i++)
            publish(platform, user, (int32_t)platform->items.count, weights);
}

void coevo_platform_publish_posts(coevo_platform *platform)
{
    double *weights = COEVO_SCRATCH(platform->task, double, platform->topic_count);
    for (int32_t user = 0; user < platform->user_count; user++) {
        coevo_random random = draw(platform, DRAW_POST, user, 0);
        bool posts = coevo_random_uniform(&random) < platform->users[user].post_rate &&
                     !has_left(platform, user);
        platform->post_of[user] = posts ? publish(platform, user, user, weights) : NOTHING;
    }
}
