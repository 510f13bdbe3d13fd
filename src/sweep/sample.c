/* Random designs. A point depends only on the seed, its position and the parameter's name, so a
 * larger count or another range leaves the points that there were. */
#include "loader.h"

#include "coevo/hash.h"
#include "coevo/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { PURPOSE_POSITION = COEVO_PURPOSES_SWEEP, PURPOSE_STRATUM };

typedef enum { LATIN, UNIFORM, LOG_UNIFORM } method;

static const char *method_name(int index)
{
    return (const char *[]){"lhs", "uniform", "log-uniform", NULL}[index];
}

const coevo_parameter coevo_sample_method = {.name = "method",
                                             .description =
                                                 "A Latin hypercube, or independent draws",
                                             .type = COEVO_CHOICE,
                                             .choice = method_name};

typedef struct {
    method method;
    uint32_t seed;
    size_t count, block;
} design;

static coevo_random stream(const design *plan, uint32_t purpose, const char *name)
{
    uint64_t hash = coevo_hash_text(name);
    return coevo_random_at(plan->seed, purpose, 0, hash >> 32, hash);
}

/* The next size at which the design is exactly Latin: 1, 2, 5, 10, 20, 50 and so on, or else the
 * block and its doubles. Each divides the next but one. */
static size_t next_size(const design *plan, size_t size)
{
    if (plan->block)
        return size ? 2 * size : plan->block;
    size_t leading = size;
    while (leading >= 10)
        leading /= 10;
    return size == 0 ? 1 : leading == 2 ? size / 2 * 5 : 2 * size;
}

static bool *taken_strata(coevo_task *task, const double *shares, size_t count, size_t strata)
{
    bool *taken = COEVO_SCRATCH_ZEROED(task, bool, strata);
    for (size_t i = 0; i < count; i++)
        taken[(size_t)(shares[i] * (double)strata)] = true;
    return taken;
}

/* Each block of points fills, in random order, the strata that the earlier points left empty. It
 * also keeps every point alone in its stratum of the next size, so that the design can grow. */
static void draw_latin(coevo_task *task, const design *plan, const char *name, double *shares)
{
    coevo_random positions = stream(plan, PURPOSE_POSITION, name);
    coevo_random order = stream(plan, PURPOSE_STRATUM, name);
    for (size_t drawn = 0; drawn < plan->count;) {
        coevo_mark mark = coevo_scratch_mark(task);
        size_t size = next_size(plan, drawn), finer = next_size(plan, size), empty_count = 0;
        const bool *taken = taken_strata(task, shares, drawn, size);
        bool *taken_finer = taken_strata(task, shares, drawn, finer);
        int32_t *empty = COEVO_SCRATCH(task, int32_t, size);
        for (size_t stratum = 0; stratum < size; stratum++)
            if (!taken[stratum])
                empty[empty_count++] = stratum;
        coevo_random_shuffle(&order, empty, empty_count, empty_count);
        for (; drawn < size && drawn < plan->count; drawn++, empty++) {
            do
                shares[drawn] = (*empty + coevo_random_uniform(&positions)) / (double)size;
            while ((size_t)(shares[drawn] * (double)size) != (size_t)*empty ||
                   taken_finer[(size_t)(shares[drawn] * (double)finer)]);
            taken_finer[(size_t)(shares[drawn] * (double)finer)] = true;
        }
        coevo_scratch_release(task, mark);
    }
}

/* Numbers strictly between 0 and 1. */
static double *draw_shares(coevo_task *task, const design *plan, const char *name)
{
    double *shares = COEVO_SCRATCH(task, double, plan->count);
    coevo_random positions = stream(plan, PURPOSE_POSITION, name);
    if (plan->method == LATIN)
        draw_latin(task, plan, name, shares);
    else
        for (size_t i = 0; i < plan->count; i++)
            shares[i] = coevo_random_uniform(&positions);
    return shares;
}

typedef struct {
    double low, high;
    bool logarithmic, whole;
} interval;

static interval read_interval(coevo_loader *loader, const design *plan,
                              const coevo_parameter *parameter, const coevo_node *node)
{
    interval range = {.logarithmic = plan->method == LOG_UNIFORM,
                      .whole = parameter->type == COEVO_INTEGER};
    if (!range.whole && parameter->type != COEVO_REAL)
        coevo_refuse(&loader->source, node->place, "%s is not a number, so put it in `grid`",
                     parameter->name);
    enum { FROM, TO, LOG };
    const coevo_node *keys[3] = {0};
    if (node->kind == COEVO_MAPPING)
        coevo_read_keys(loader, node, "a range", (const char *[]){"from", "to", "log", NULL}, keys);
    else if (node->kind == COEVO_LIST && node->count == 2)
        keys[FROM] = &node->items[0], keys[TO] = &node->items[1];
    if (!keys[FROM] || !keys[TO])
        coevo_refuse(&loader->source, node->place,
                     "the range of %s must be [low, high], or a mapping with `from` and `to`",
                     parameter->name);
    range.low = coevo_read_value(loader, parameter, keys[FROM]);
    range.high = coevo_read_value(loader, parameter, keys[TO]);
    if (keys[LOG])
        range.logarithmic =
            coevo_read_value(loader, &(coevo_parameter){.name = "log", .type = COEVO_BOOLEAN},
                             keys[LOG]) != 0;
    if (range.low >= range.high)
        coevo_refuse(&loader->source, node->place, "the range of %s must go from low to high",
                     parameter->name);
    if (range.logarithmic && range.low <= 0)
        coevo_refuse(&loader->source, node->place, "the logarithmic range of %s must start above 0",
                     parameter->name);
    return range;
}

static double value_at(interval range, double share)
{
    double end = range.high + range.whole, value = range.low * (1 - share) + end * share;
    if (range.logarithmic) {
        /* The last bits of exp and log depend on the CPU, and a run is known by its values. */
        char digits[32];
        snprintf(digits, sizeof digits, "%.9e",
                 exp(log(range.low) * (1 - share) + log(end) * share));
        value = strtod(digits, NULL);
    }
    return fmin(fmax(range.whole ? floor(value) : value, range.low), range.high) + 0.0;
}

coevo_sample coevo_read_sample(coevo_loader *loader, const coevo_node *node)
{
    enum { METHOD, COUNT, SEED, BLOCK, RANGES };
    const coevo_node *keys[5];
    coevo_read_keys(loader, node, "`sample`",
                    (const char *[]){"method", "count", "seed", "block", "ranges", NULL}, keys);
    if (keys[RANGES])
        coevo_expect(loader, keys[RANGES], COEVO_MAPPING, "`ranges`");
    if (!keys[COUNT] || !keys[RANGES] || keys[RANGES]->count == 0)
        coevo_refuse(&loader->source, node->place, "`sample` needs a `count` and some `ranges`");

    design plan = {.count =
                       coevo_read_integer(loader, "count", 1, COEVO_SWEEP_MAX_RUNS, keys[COUNT])};
    if (keys[METHOD])
        plan.method = (method)coevo_read_value(loader, &coevo_sample_method, keys[METHOD]);
    if (keys[SEED])
        plan.seed = coevo_read_integer(loader, "seed", 0, UINT32_MAX, keys[SEED]);
    if (keys[BLOCK])
        plan.block = coevo_read_integer(loader, "block", 1, plan.count, keys[BLOCK]);
    coevo_check_runs(loader, plan.count, keys[COUNT]->place);

    coevo_sample sample = {.count = plan.count, .ranges = keys[RANGES]};
    sample.axes = COEVO_SCRATCH(loader->task, coevo_axis, keys[RANGES]->count);
    COEVO_FOR_EACH_KEY (key, keys[RANGES]) {
        size_t index = coevo_read_parameter(loader, key);
        interval range = read_interval(loader, &plan, &loader->model->parameters[index], key + 1);
        double *values = draw_shares(loader->task, &plan, key->text);
        for (size_t i = 0; i < plan.count; i++)
            values[i] = value_at(range, values[i]);
        sample.axes[sample.axis_count++] = (coevo_axis){index, plan.count, values};
    }
    return sample;
}
