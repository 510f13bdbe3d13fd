/* A run of the platform model, and the model as the engine sees it. */
#include "coevo/platform.h"

#include "metrics.h"
#include "state.h"
#include "tables.h"

static void begin(coevo_platform *platform)
{
    coevo_platform_populate(platform);
    if (!platform->settings->network)
        coevo_platform_form_first_ties(platform);
    coevo_platform_report_first_ties(platform);
    coevo_platform_publish_first_items(platform);
}

static void advance(coevo_platform *platform)
{
    coevo_platform_publish_posts(platform);
    coevo_platform_recommend(platform);
    coevo_platform_serve_feeds(platform);
    coevo_platform_react(platform);
    coevo_platform_report_views(platform);
    coevo_platform_measure_recommender(platform); /* while what it ranked is still there */
    coevo_platform_apply_tie_changes(platform);
    coevo_platform_retire(platform);
}

void coevo_platform_simulate_with(coevo_run *run, const coevo_recommender *recommender)
{
    const coevo_platform_settings *settings = run->settings;
    coevo_platform platform = {
        .run = run, .task = run->task, .settings = settings, .recommender = recommender};
    coevo_mark empty = coevo_scratch_mark(run->task);
    for (; platform.step <= settings->steps; platform.step++) {
        if (platform.step == 0)
            begin(&platform);
        else
            advance(&platform);
        coevo_scratch_release(run->task, empty);
        coevo_platform_measure(&platform);
        coevo_scratch_release(run->task, empty);
    }
    coevo_platform_report_final_state(&platform);
}

static void simulate(coevo_run *run)
{
    const coevo_platform_settings *settings = run->settings;
    coevo_platform_simulate_with(run, coevo_recommender_choose(&settings->recommending));
}

#define OWN_ROW(type, name, ...) \
    COEVO_PARAMETER(offsetof(coevo_platform_settings, name), type, name, __VA_ARGS__)
#define RECOMMENDER_ROW(type, name, ...) \
    COEVO_PARAMETER(offsetof(coevo_platform_settings, recommending.name), type, name, __VA_ARGS__)
static const coevo_parameter parameters[] = {PLATFORM_PARAMETERS(OWN_ROW)
                                                 COEVO_RECOMMENDER_PARAMETERS(RECOMMENDER_ROW)};

#define METRIC_ROW(name, description) {#name, description},
static const coevo_output metrics[] = {PLATFORM_METRICS(METRIC_ROW)};

const coevo_model coevo_platform_model = {
    .name = "platform",
    .description = "A social platform whose network and recommender shape each other",
    .version = 1,
    .parameters = parameters,
    .parameter_count = COEVO_COUNT(parameters),
    .settings_size = sizeof(coevo_platform_settings),
    .metrics = metrics,
    .metric_count = METRIC_COUNT,
    .tables = coevo_platform_tables,
    .table_count = PLATFORM_TABLE_COUNT,
    .nodes = &coevo_platform_users,
    .edges = &coevo_platform_ties,
    .check = coevo_platform_check,
    .estimate = coevo_platform_estimate,
    .simulate = simulate,
};
