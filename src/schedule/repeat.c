#include "coevo/repeat.h"

#include "coevo/arithmetic.h"
#include "coevo/stop.h"
#include "map.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool same_value(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

/* Puts the new values over the stored ones, and returns the name of the first that changed. */
static const char *overwrite(coevo_block *stored, const coevo_model *model, const coevo_run *run)
{
    const coevo_shape *shape = stored->shape;
    const char *changed = NULL;
    for (size_t i = 0; i < model->metric_count; i++) {
        int at = coevo_output_find(shape->metrics, shape->metric_count, model->metrics[i].name);
        for (size_t step = 0; at >= 0 && stored->has_metric[at] && step < shape->step_count;
             step++) {
            float *old = &stored->series[(size_t)at * shape->step_count + step];
            float new = step < run->step_count ? run->series[i * run->step_count + step] : NAN;
            if (!changed && !same_value(*old, new))
                changed = model->metrics[i].name;
            *old = new;
        }
    }
    for (size_t i = 0; i < model->quantity_count; i++) {
        const char *name = model->quantities[i].name;
        int at = coevo_output_find(shape->quantities, shape->quantity_count, name);
        if (at < 0 || !stored->has_quantity[at])
            continue;
        if (!changed && !same_value(stored->summary[at], run->summary[i]))
            changed = name;
        stored->summary[at] = run->summary[i];
    }
    return changed;
}

coevo_repetition coevo_repeat(coevo_task *task, const coevo_results *results,
                              const coevo_model *model, size_t row, const coevo_sink *sink)
{
    const coevo_ledger *ledger = &results->ledger;
    const coevo_config *config = &ledger->configs[ledger->rows[row].config];
    coevo_repetition it = {.row = row};
    coevo_mark mark = coevo_scratch_mark(task);
    coevo_block stored = coevo_block_new(task, &ledger->shape, 1);
    coevo_results_read(results, row, row + 1, &stored);
    memcpy(it.arithmetic, stored.arithmetic[0], COEVO_ARITHMETIC_WIDTH);

    void *settings = COEVO_SCRATCH(task, char, model->settings_size);
    coevo_model_fill(model, config->values, ledger->inputs, settings);
    it.status = model->check ? model->check(settings, &it.error) : COEVO_OK;
    bool equal = false;
    if (it.status == COEVO_OK) {
        size_t steps = model->estimate(settings).step_count;
        coevo_run run = {.settings = settings,
                         .seed = ledger->rows[row].seed,
                         .series = COEVO_SCRATCH(task, float, model->metric_count *steps),
                         .step_count = steps,
                         .summary = COEVO_SCRATCH(task, double, model->quantity_count),
                         .sink = sink};
        it.status = coevo_model_simulate(model, &run, &coevo_stop_check, &it.error);
        coevo_task_poll(task);
        it.output = overwrite(&stored, model, &run);
        equal = it.status == COEVO_OK && steps == config->estimate.step_count &&
                coevo_checksum(&ledger->shape, coevo_checksum_keys(task, &ledger->shape),
                               stored.series, stored.summary) == stored.checksum[0];
    }
    it.verdict = equal                                          ? COEVO_MATCH
                 : coevo_arithmetic_has_this_cpu(it.arithmetic) ? COEVO_DIFFER
                                                                : COEVO_NOT_COMPARABLE;
    coevo_scratch_release(task, mark);
    return it;
}

typedef struct {
    double seconds;
    uint32_t row;
} candidate;

static int compare_candidates(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    return a->seconds != b->seconds ? (a->seconds > b->seconds) - (a->seconds < b->seconds)
                                    : (a->row > b->row) - (a->row < b->row);
}

/* One finished row of each configuration, the cheapest first. */
static size_t list_candidates(coevo_task *task, const coevo_plan *plan, candidate *candidates)
{
    const coevo_ledger *ledger = &plan->ledger;
    bool *listed = COEVO_SCRATCH_ZEROED(task, bool, ledger->config_count);
    size_t count = 0;
    for (uint32_t i = 0; i < ledger->row_count; i++) {
        const coevo_row *row = &ledger->rows[i];
        if (row->status == COEVO_RUN_DONE && !listed[row->config]) {
            listed[row->config] = true;
            candidates[count++] = (candidate){plan->seconds[row->config], i};
        }
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    return count;
}

/* Marks the configuration's levels as covered, and returns whether any was new. A file counts as
 * a switch: given or not. */
static bool cover(coevo_map covered, const coevo_model *model, const double *values, uint32_t row)
{
    bool fresh = false;
    for (uint64_t i = 0; i < model->parameter_count; i++) {
        coevo_type type = model->parameters[i].type;
        if (type == COEVO_INTEGER || type == COEVO_REAL)
            continue;
        uint64_t level = type == COEVO_CHOICE ? (uint64_t)values[i] : values[i] != 0;
        fresh |= coevo_map_add(covered, i << 32 | level, row) == row;
    }
    return fresh;
}

static size_t count_levels(const coevo_model *model)
{
    size_t count = 2 * model->parameter_count;
    for (size_t i = 0; i < model->parameter_count; i++)
        for (int j = 0; model->parameters[i].choice && model->parameters[i].choice(j); j++)
            count++;
    return count;
}

coevo_repetition coevo_repeat_sample(coevo_task *task, const coevo_plan *plan)
{
    /* The very cheapest runs may be too slight to show a change, so more are tried while
     * they last. */
    static const double SPARE_SECONDS = 1;
    enum { SPARE_RUNS = 32 };

    coevo_mark mark = coevo_scratch_mark(task);
    candidate *candidates = COEVO_SCRATCH(task, candidate, plan->ledger.config_count);
    size_t count = list_candidates(task, plan, candidates);
    coevo_map covered = coevo_map_new(task, count_levels(plan->model));
    coevo_repetition worst = {.verdict = COEVO_MATCH};
    double spent = 0;
    for (size_t i = 0; i < count && worst.verdict != COEVO_DIFFER; i++) {
        const coevo_row *row = &plan->ledger.rows[candidates[i].row];
        bool fresh = cover(covered, plan->model, plan->ledger.configs[row->config].values,
                           candidates[i].row);
        bool spare =
            i % (count / SPARE_RUNS + 1) == 0 && spent + candidates[i].seconds < SPARE_SECONDS;
        if (i > 0 && !fresh && !spare)
            continue;
        spent += candidates[i].seconds;
        coevo_repetition repetition = coevo_repeat(task, plan->old, plan->model, row->source, NULL);
        if (repetition.verdict != COEVO_MATCH)
            worst = repetition;
    }
    coevo_scratch_release(task, mark);
    return worst;
}
