/* An experiment's configurations: each point, with each sample, with each cell of the grid. */
#include "loader.h"

#include <string.h>

typedef struct {
    size_t parameter;
    double value;
} condition;

typedef struct {
    size_t count;
    condition *conditions;
} exclusion;

typedef struct {
    coevo_loader *loader;
    coevo_experiment *experiment;
    const char **varied_by; /* [parameter]: the key that varies it, or NULL */
    const coevo_node *points;
    coevo_sample sample;
    coevo_axis *grid;
    exclusion *exclusions;
    size_t point_count, grid_count, cell_count, exclusion_count;
    double *values; /* [parameter]: the configuration being put together */
} design;

static size_t vary(design *plan, const coevo_node *key, const char *by)
{
    size_t index = coevo_read_parameter(plan->loader, key);
    const char *earlier = plan->varied_by[index];
    if (earlier && earlier != by)
        coevo_refuse(&plan->loader->source, key->place, "%s is in both %s and %s; keep one",
                     key->text, earlier, by);
    if (!earlier && !plan->loader->overridden[index])
        plan->experiment->varied[plan->experiment->varied_count++] = index;
    plan->varied_by[index] = by;
    return index;
}

static void read_points(design *plan, const coevo_node *list)
{
    coevo_expect(plan->loader, list, COEVO_LIST, "`points`");
    if (list->count == 0)
        coevo_refuse(&plan->loader->source, list->place, "`points` has no points");
    plan->points = list->items, plan->point_count = list->count;
    for (size_t i = 0; i < list->count; i++) {
        /* A lone dash is a slip, where {} asks for the base values. */
        if (list->items[i].kind == COEVO_NOTHING)
            coevo_refuse(&plan->loader->source, list->items[i].place, "this point is empty");
        coevo_expect(plan->loader, &list->items[i], COEVO_MAPPING, "a point");
        COEVO_FOR_EACH_KEY (key, &list->items[i])
            vary(plan, key, "`points`");
    }
}

static void read_grid(design *plan, const coevo_node *grid)
{
    coevo_loader *loader = plan->loader;
    coevo_expect(loader, grid, COEVO_MAPPING, "`grid`");
    plan->grid = COEVO_SCRATCH(loader->task, coevo_axis, grid->count);
    COEVO_FOR_EACH_KEY (key, grid) {
        size_t index = vary(plan, key, "`grid`");
        coevo_axis axis = coevo_read_levels(loader, &loader->model->parameters[index], key + 1);
        axis.parameter = index;
        plan->grid[plan->grid_count++] = axis;
        plan->cell_count *= axis.count;
        coevo_check_runs(loader, plan->cell_count, key->place);
    }
}

static void read_exclusions(design *plan, const coevo_node *list)
{
    coevo_loader *loader = plan->loader;
    if (list->kind != COEVO_NOTHING)
        coevo_expect(loader, list, COEVO_LIST, "`exclude`");
    if (list->count > COEVO_SWEEP_MAX_EXCLUSIONS)
        coevo_refuse(&loader->source, list->place,
                     "past the limit of %d exclusions; list what you want under `points`",
                     COEVO_SWEEP_MAX_EXCLUSIONS);
    plan->exclusions = COEVO_SCRATCH(loader->task, exclusion, list->count);
    for (size_t i = 0; i < list->count; i++) {
        coevo_expect(loader, &list->items[i], COEVO_MAPPING, "an exclusion");
        exclusion rule = {.conditions =
                              COEVO_SCRATCH(loader->task, condition, list->items[i].count)};
        COEVO_FOR_EACH_KEY (key, &list->items[i]) {
            size_t index = coevo_read_parameter(loader, key);
            rule.conditions[rule.count++] = (condition){
                index, coevo_read_value(loader, &loader->model->parameters[index], key + 1)};
        }
        plan->exclusions[plan->exclusion_count++] = rule;
    }
}

static bool is_excluded(const design *plan)
{
    for (size_t i = 0; i < plan->exclusion_count; i++) {
        exclusion rule = plan->exclusions[i];
        while (rule.count > 0 && plan->values[rule.conditions->parameter] == rule.conditions->value)
            rule.count--, rule.conditions++;
        if (rule.count == 0)
            return true;
    }
    return false;
}

static void take_level(design *plan, const coevo_axis *axis, size_t level)
{
    if (!plan->loader->overridden[axis->parameter])
        plan->values[axis->parameter] = axis->values[level];
}

static void keep_if_new(design *plan, coevo_place place)
{
    coevo_experiment *experiment = plan->experiment;
    size_t count = experiment->configuration_count, width = experiment->varied_count;
    double *levels = experiment->levels + count * width;
    for (size_t i = 0; i < width; i++)
        levels[i] = plan->values[experiment->varied[i]];
    if (coevo_set_add(plan->loader->task, &plan->loader->distinct, levels,
                      width * sizeof *levels) == count)
        experiment->places[experiment->configuration_count++] = place;
}

/* Crosses the current point with the sample and the grid, whose last key changes fastest. */
static void cross(design *plan, coevo_place place)
{
    for (size_t draw = 0; draw < plan->sample.count; draw++) {
        for (size_t i = 0; i < plan->sample.axis_count; i++)
            take_level(plan, &plan->sample.axes[i], draw);
        for (size_t cell = 0; cell < plan->cell_count; cell++) {
            for (size_t i = plan->grid_count, rest = cell; i-- > 0; rest /= plan->grid[i].count)
                take_level(plan, &plan->grid[i], rest % plan->grid[i].count);
            if (!is_excluded(plan))
                keep_if_new(plan, place);
        }
    }
}

static void read_design(design *plan, const coevo_node *const *keys)
{
    if (keys[COEVO_KEY_POINTS])
        read_points(plan, keys[COEVO_KEY_POINTS]);
    if (keys[COEVO_KEY_SAMPLE]) {
        plan->sample = coevo_read_sample(plan->loader, keys[COEVO_KEY_SAMPLE]);
        COEVO_FOR_EACH_KEY (key, plan->sample.ranges)
            vary(plan, key, "`sample`");
    }
    if (keys[COEVO_KEY_GRID])
        read_grid(plan, keys[COEVO_KEY_GRID]);
    if (keys[COEVO_KEY_EXCLUDE])
        read_exclusions(plan, keys[COEVO_KEY_EXCLUDE]);
}

void coevo_expand(coevo_loader *loader, const coevo_node *const *keys, coevo_place place,
                  coevo_experiment *experiment)
{
    size_t parameter_count = loader->model->parameter_count;
    experiment->varied = coevo_loader_allocate(loader, parameter_count, sizeof(size_t));
    design plan = {
        .loader = loader,
        .experiment = experiment,
        .varied_by = COEVO_SCRATCH_ZEROED(loader->task, const char *, parameter_count),
        .values = COEVO_SCRATCH(loader->task, double, parameter_count),
        .points = &(coevo_node){.kind = COEVO_NOTHING, .place = place, .text = ""},
        .point_count = 1,
        .sample.count = 1,
        .cell_count = 1,
    };
    read_design(&plan, keys);

    double most = (double)plan.point_count * (double)plan.sample.count * (double)plan.cell_count;
    coevo_check_runs(loader, most * (double)experiment->seed_count, place);
    loader->runs_asked += (size_t)most * experiment->seed_count;
    experiment->levels =
        coevo_loader_allocate(loader, (size_t)most * experiment->varied_count, sizeof(double));
    experiment->places = coevo_loader_allocate(loader, most, sizeof(coevo_place));

    coevo_set_clear(&loader->distinct);
    for (size_t i = 0; i < plan.point_count; i++) {
        memcpy(plan.values, experiment->fixed, parameter_count * sizeof(double));
        coevo_read_settings(loader, &plan.points[i], "a point", plan.values);
        cross(&plan, plan.points[i].place);
    }
    if (experiment->configuration_count == 0)
        coevo_refuse(&loader->source, keys[COEVO_KEY_EXCLUDE]->place,
                     "`exclude` leaves no configuration in experiment '%s'", experiment->name);
}
