/* What a run will cost. The coefficients were fitted on one core of an AMD Zen 5. */
#include "state.h"

#include "coevo/structure.h"

/* What the defaults give: the share of slots that are filled, and of views that
 * are interactions. */
#define FILLED 0.78
#define ENGAGED 0.5

/* No more ties than this form, short of a ten-sigma run of luck. */
static double most_ties(const coevo_platform_settings *settings, double users, double first_ties)
{
    double views = users * settings->steps * settings->feed_size;
    double ties =
        (first_ties + views * settings->discovery_rate) * (1 + settings->follow_back_rate);
    return fmin(users * (users - 1), ties + 20 * sqrt(ties) + 100);
}

static coevo_workload workload_of(const coevo_platform_settings *settings, double users,
                                  double topics, double first_ties)
{
    double rate = settings->enthusiast_ratio * settings->enthusiast_post_rate +
                  (1 - settings->enthusiast_ratio) * settings->casual_post_rate;
    double interactions = users * settings->feed_size * FILLED * ENGAGED;
    double rankings = fmax(0, coevo_platform_recommends_until(settings) - settings->t_activate);
    double new_ties = interactions * settings->steps * settings->discovery_rate * 0.7;
    double cycles =
        settings->retrain_every ? ceil(rankings / settings->retrain_every) : rankings > 0;
    return (coevo_workload){
        .users = users,
        .topics = topics,
        .ties = fmin(first_ties + new_ties / 2, users * (users - 1)),
        .active_items = users * rate * 2.7 * settings->content_idle_steps,
        .posts = users * rate,
        .interactions = interactions,
        .history = fmin(settings->recommending.train_history, settings->t_activate + rankings / 2),
        .cycles = cycles,
        .rankings = rankings,
        .length = fmax(TOP_LIST, settings->feed_size),
    };
}

static coevo_cost own_cost(const coevo_platform_settings *settings, const coevo_workload *load)
{
    double users = load->users, steps = settings->steps;
    double items = users * settings->content_ratio + load->posts * steps;
    double views = users * settings->feed_size * FILLED * steps;
    double measurements = 1 + ceil(steps / settings->measure_every);
    double sources = users > MOST_USERS_FOR_EXACT_PATHS ? COEVO_PATH_SAMPLE : users;
    double searches = ceil(sources / 512),
           proposals = fmin(exp(settings->r_explore / 2), load->active_items);
    double nanoseconds = 3000 + users * load->topics * 70 + items * load->topics * 17 +
                         views * (70 + settings->explore_share * proposals * 30) +
                         (steps + 1) * (users * 90 + load->ties * 30) +
                         measurements * load->ties * (45 + searches * 13);
    double bytes = users * (900 + load->topics * 8) + items * (50 + load->topics * 4.3) * 1.3 +
                   views * (6 + 12 * ENGAGED) + load->ties * 60;
    double cache_misses = 1 + 0.7 * users / (users + 20000);
    return (coevo_cost){nanoseconds * cache_misses * 1e-9, bytes};
}

coevo_estimate coevo_platform_estimate(const void *given)
{
    const coevo_platform_settings *settings = given;
    coevo_network network =
        settings->network ? coevo_network_of(settings->network) : (coevo_network){0};
    double users = settings->network ? network.user_count : settings->n_users;
    double topics = network.preferences ? network.topic_count : settings->n_topics;
    double first_ties =
        settings->network ? (double)network.tie_count : users * settings->initial_follows;

    coevo_workload load = workload_of(settings, users, topics, first_ties);
    coevo_cost cost = own_cost(settings, &load), recommending = {0};
    const coevo_recommender *recommender = coevo_recommender_choose(&settings->recommending);
    if (recommender->estimate && load.rankings > 0)
        recommending = recommender->estimate(&settings->recommending, &load);
    return (coevo_estimate){.step_count = (size_t)settings->steps + 1,
                            .seconds = cost.seconds + recommending.seconds,
                            .bytes = cost.bytes + recommending.bytes,
                            .nodes = (size_t)users,
                            .edges = (size_t)most_ties(settings, users, first_ties)};
}
