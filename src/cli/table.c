#include "table.h"

#include "wording.h"

#include "coevo/format.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { NUMBER_WIDTH = 9 };

typedef struct {
    const char *name;
    int metric, quantity;  /* one of them is -1 */
    double *sums, *counts; /* [config], over the values that are not NaN */
} column;

typedef struct {
    const coevo_ledger *ledger;
    const coevo_model *model;
    COEVO_ARRAY(column) columns;
    size_t *seeds; /* [config]: how many are done */
} table;

static void add_column(coevo_task *task, table *it, const char *name)
{
    const coevo_shape *shape = &it->ledger->shape;
    column added = {name, coevo_output_find(shape->metrics, shape->metric_count, name),
                    coevo_output_find(shape->quantities, shape->quantity_count, name),
                    COEVO_NEW(task, double, it->ledger->config_count),
                    COEVO_NEW(task, double, it->ledger->config_count)};
    if (added.metric < 0 && added.quantity < 0) {
        coevo_spelling spelling = {.typed = name};
        for (size_t i = 0; i < shape->metric_count; i++)
            coevo_spelling_offer(&spelling, shape->metrics[i].name);
        for (size_t i = 0; i < shape->quantity_count; i++)
            coevo_spelling_offer(&spelling, shape->quantities[i].name);
        coevo_error error;
        coevo_status status = coevo_spelling_refuse(&spelling, "output", &error);
        coevo_task_fail(task, status, "%s", error.message);
    }
    COEVO_PUSH(task, it->columns, added);
}

static void add_row(table *it, uint32_t config, const coevo_block *block, size_t at)
{
    const coevo_shape *shape = block->shape;
    size_t steps = it->ledger->configs[config].estimate.step_count;
    it->seeds[config]++;
    for (column *of = it->columns.at; of < it->columns.at + it->columns.count; of++) {
        double value = NAN;
        if (of->metric < 0)
            value = block->summary[at * shape->quantity_count + (size_t)of->quantity];
        else if (steps > 0)
            value =
                block->series[(at * shape->metric_count + (size_t)of->metric) * shape->step_count +
                              steps - 1];
        of->sums[config] += isnan(value) ? 0 : value;
        of->counts[config] += !isnan(value);
    }
}

/* Each configuration's label: its experiment, and the values that vary within that. */
static const char **label_configs(coevo_task *task, const table *it, const uint32_t *experiment_of,
                                  size_t experiment_count)
{
    const coevo_config *configs = it->ledger->configs;
    size_t width = it->model->parameter_count;
    const double **first = COEVO_NEW(task, const double *, experiment_count);
    bool *varies = COEVO_NEW(task, bool, experiment_count *width);
    for (size_t i = 0; i < it->ledger->config_count; i++) {
        size_t experiment = experiment_of[i];
        first[experiment] = first[experiment] ? first[experiment] : configs[i].values;
        for (size_t j = 0; j < width; j++)
            varies[experiment * width + j] |= configs[i].values[j] != first[experiment][j];
    }
    const char **labels = COEVO_NEW(task, const char *, it->ledger->config_count);
    for (size_t i = 0; i < it->ledger->config_count; i++) {
        coevo_error label;
        coevo_error_set(&label, "%s", configs[i].experiment);
        for (size_t j = 0; j < width; j++) {
            const coevo_parameter *parameter = &it->model->parameters[j];
            if (varies[experiment_of[i] * width + j])
                coevo_error_set(
                    &label, "%s %s=%s", label.message, parameter->name,
                    coevo_value_format(it->ledger, parameter, configs[i].values[j]).text);
        }
        labels[i] = coevo_format(task, "%s%s", label.message,
                                 configs[i].misfit ? " (of another build)" : "");
    }
    return labels;
}

static int column_width(const column *of)
{
    return strlen(of->name) > NUMBER_WIDTH ? (int)strlen(of->name) : NUMBER_WIDTH;
}

static void print_rows(coevo_task *task, const table *it)
{
    size_t experiment_count, config_count = it->ledger->config_count;
    const uint32_t *experiment_of =
        coevo_ledger_number_experiments(task, it->ledger, &experiment_count);
    const char **labels = label_configs(task, it, experiment_of, experiment_count);
    const column *end = it->columns.at + it->columns.count;
    int width = (int)strlen("Configuration");
    for (size_t i = 0; i < config_count; i++)
        width = (int)strlen(labels[i]) > width ? (int)strlen(labels[i]) : width;

    printf("%-*s  Seeds", width, "Configuration");
    for (const column *of = it->columns.at; of < end; of++)
        printf("  %*s", column_width(of), of->name);
    putchar('\n');
    for (size_t i = 0; i < config_count; i++) {
        printf("%-*s  %5zu", width, labels[i], it->seeds[i]);
        for (const column *of = it->columns.at; of < end; of++)
            if (of->counts[i] > 0)
                printf("  %#*.4g", column_width(of), of->sums[i] / of->counts[i]);
            else
                printf("  %*s", column_width(of), "-");
        putchar('\n');
    }
}

void coevo_table_print(coevo_task *task, const coevo_results *results, const coevo_model *model,
                       const char *columns)
{
    const coevo_ledger *ledger = &results->ledger;
    table it = {ledger, model, .seeds = COEVO_NEW(task, size_t, ledger->config_count)};
    char *rest = coevo_format(task, "%s", columns);
    for (const char *name; (name = strtok_r(NULL, ", ", &rest));)
        add_column(task, &it, name);

    coevo_block block = coevo_block_new(task, &ledger->shape, ledger->row_count);
    for (size_t first = 0, count; first < ledger->row_count; first += count) {
        count = coevo_results_read(results, first, ledger->row_count, &block);
        for (size_t i = 0; i < count; i++)
            if (ledger->rows[first + i].status == COEVO_RUN_DONE)
                add_row(&it, ledger->rows[first + i].config, &block, i);
    }
    print_rows(task, &it);
}
