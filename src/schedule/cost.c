#include "cost.h"

#include <math.h>

enum { BATCH_BYTES = 4 << 20, BATCH_RUNS = 2048 };

/* Measured on x86-64 Linux with Open MPI: a process before its first run, what the first rank
 * keeps of each row, and the time that a row takes outside the model. */
static const double PROCESS_BYTES = 31e6, ROW_BYTES = 400, ROW_SECONDS = 5e-6, BYTE_SECONDS = 3e-9;

static size_t series_bytes(const coevo_shape *shape)
{
    return shape->metric_count * shape->step_count * sizeof(float);
}

size_t coevo_cost_largest_batch(const coevo_shape *shape)
{
    size_t fitting = BATCH_BYTES / (series_bytes(shape) + 1) + 1;
    return fitting < BATCH_RUNS ? fitting : BATCH_RUNS;
}

void coevo_cost_correct(coevo_task *task, coevo_plan *plan)
{
    const coevo_ledger *ledger = &plan->ledger;
    double *seconds = plan->seconds = COEVO_NEW(task, double, ledger->config_count);
    coevo_mark mark = coevo_scratch_mark(task);
    size_t *counts = COEVO_SCRATCH_ZEROED(task, size_t, ledger->config_count);
    double measured = 0, expected = 0;
    for (size_t i = 0; i < ledger->row_count; i++) {
        const coevo_row *row = &ledger->rows[i];
        if (row->status != COEVO_RUN_DONE)
            continue;
        seconds[row->config] += row->seconds;
        counts[row->config]++;
        if (row->first == i) {
            measured += row->seconds;
            expected += ledger->configs[row->config].estimate.seconds;
            plan->measured_count++;
        }
    }
    double scale = expected > 0 ? measured / expected : 1;
    for (size_t i = 0; i < ledger->config_count; i++)
        seconds[i] = counts[i] > 0 ? seconds[i] / (double)counts[i]
                                   : scale * ledger->configs[i].estimate.seconds;
    coevo_scratch_release(task, mark);
}

coevo_forecast coevo_plan_forecast(const coevo_plan *plan)
{
    const coevo_ledger *ledger = &plan->ledger;
    coevo_forecast forecast = {.file_bytes = coevo_results_size(ledger, plan->model)};
    double series = (double)series_bytes(&ledger->shape), model_bytes = 0;
    for (size_t i = 0; i < ledger->row_count; i++) {
        const coevo_row *row = &ledger->rows[i];
        if (row->status != COEVO_RUN_PENDING)
            continue;
        forecast.seconds += ROW_SECONDS + BYTE_SECONDS * series;
        if (ledger->slots)
            forecast.network_bytes += (double)ledger->slots[i].edge_room * sizeof(coevo_edge);
        if (coevo_plan_computes(plan, i)) {
            forecast.runs++;
            forecast.seconds += plan->seconds[row->config];
            forecast.longest_seconds = fmax(forecast.longest_seconds, plan->seconds[row->config]);
            model_bytes = fmax(model_bytes, ledger->configs[row->config].estimate.bytes);
        }
    }
    double batch = fmin((double)coevo_cost_largest_batch(&ledger->shape), (double)forecast.runs);
    double values = (double)(ledger->config_count * plan->model->parameter_count) * sizeof(double);
    forecast.rank_bytes = PROCESS_BYTES + model_bytes + (batch + 1) * series +
                          ROW_BYTES * (double)ledger->row_count + values * (plan->old ? 2 : 1);
    return forecast;
}
