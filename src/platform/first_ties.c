/* The follow graph at step 0, where no network was imported. */
#include "state.h"

/* Candidates that a user considers for each tie before settling for fewer ties. */
enum { PATIENCE = 64 };

typedef struct {
    double *among_all,
        *in_group; /* [user]: running totals, the second restarting with each group */
} prominence;

static prominence draw_prominence(const coevo_platform *platform)
{
    prominence totals = {COEVO_SCRATCH(platform->task, double, platform->user_count),
                         COEVO_SCRATCH(platform->task, double, platform->user_count)};
    double among_all = 0, in_group = 0;
    for (int32_t user = 0; user < platform->user_count; user++) {
        coevo_random random = draw(platform, DRAW_PROMINENCE, user, 0);
        double weight = exp(platform->settings->prominence_spread * coevo_random_normal(&random));
        if (user == first_of_group(platform, platform->users[user].group))
            in_group = 0;
        totals.among_all[user] = among_all += weight;
        totals.in_group[user] = in_group += weight;
    }
    return totals;
}

static int32_t draw_candidate(const coevo_platform *platform, prominence totals, int32_t user,
                              coevo_random *random)
{
    const coevo_platform_settings *settings = platform->settings;
    if (coevo_random_uniform(random) >= settings->group_bias || !settings->homophily)
        return coevo_random_weighted(random, totals.among_all, platform->user_count);
    int32_t group = platform->users[user].group, first = first_of_group(platform, group);
    int32_t size = first_of_group(platform, group + 1) - first;
    return first + coevo_random_weighted(random, totals.in_group + first, size);
}

void coevo_platform_form_first_ties(coevo_platform *platform)
{
    coevo_task *task = platform->task;
    int32_t users = platform->user_count;
    prominence totals = draw_prominence(platform);
    int32_t *taken_by = COEVO_SCRATCH(task, int32_t, users);
    for (int32_t user = 0; user < users; user++)
        taken_by[user] = NOBODY;

    edge_list *ties = &platform->followed;
    for (int32_t user = 0; user < users; user++) {
        coevo_task_poll(task);
        coevo_random random = draw(platform, DRAW_FIRST_TIES, user, 0);
        int wanted = (int)fmin(platform->settings->initial_follows + coevo_random_uniform(&random),
                               users - 1);
        taken_by[user] = user;
        for (int tries = PATIENCE * wanted; wanted > 0 && tries > 0; tries--) {
            coevo_edge tie = {user, draw_candidate(platform, totals, user, &random)};
            if (taken_by[tie.to] == user ||
                coevo_random_uniform(&random) >=
                    coevo_platform_follow_chance(platform, user, tie.to))
                continue;
            taken_by[tie.to] = user;
            wanted--;
            COEVO_PUSH(task, *ties, tie);
        }
    }
    coevo_graph follows = coevo_graph_from_edges(task, users, users, ties->at, ties->count);
    coevo_platform_set_follows(platform, &follows);
    ties->count = 0;
}
