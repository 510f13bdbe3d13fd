/* Reads a results file's ledger and rows, trusting none of its contents. */
#include "layout.h"

#include "coevo/format.h"

#include <math.h>
#include <string.h>

static const double MOST_ROWS = 1e8;

/* Into scratch memory. Every element type that is read here takes at most eight bytes. */
static void *read_column(const coevo_hdf *file, const char *name, hid_t type, size_t rows)
{
    void *values = COEVO_SCRATCH(file->task, int64_t, rows);
    hid_t dataset = coevo_hdf_dataset(file, name, rows, 1);
    coevo_hdf_read(file, dataset, type, 0, rows, values);
    H5Dclose(dataset);
    return values;
}

static const char *required_text(const coevo_hdf *file, const char *name)
{
    const char *text = coevo_hdf_get_text(file, file->id, name);
    if (!text)
        coevo_hdf_refuse(file, name);
    return text;
}

static const coevo_output *read_labels(const coevo_hdf *file, const char *name, size_t *count)
{
    const char *described = coevo_format(file->task, "%s_description", name);
    *count = coevo_hdf_length(file, name);
    const char **names =
        coevo_hdf_read_strings(file, coevo_hdf_dataset(file, name, *count, 1), NULL, *count);
    const char **descriptions =
        coevo_hdf_read_strings(file, coevo_hdf_dataset(file, described, *count, 1), NULL, *count);
    coevo_output *outputs = COEVO_NEW(file->task, coevo_output, *count);
    for (size_t i = 0; i < *count; i++)
        outputs[i] = (coevo_output){names[i], descriptions[i]};
    return outputs;
}

static void read_heading(const coevo_hdf *file, coevo_ledger *ledger)
{
    ledger->model_name = required_text(file, "model");
    ledger->sweep_name = required_text(file, "sweep_name");
    ledger->sweep_text = required_text(file, "sweep");
    ledger->build = required_text(file, "build");
    double version = coevo_hdf_get_number(file, file->id, "model_version");
    if (!(fabs(version) <= INT32_MAX))
        coevo_hdf_refuse(file, "model_version");
    ledger->model_version = (int)version;

    coevo_shape *shape = &ledger->shape;
    shape->metrics = read_labels(file, "metric", &shape->metric_count);
    shape->quantities = read_labels(file, "quantity", &shape->quantity_count);
    shape->step_count = coevo_hdf_length(file, "step");
    ledger->row_count = coevo_hdf_length(file, "run");
    if (ledger->row_count == 0 || (double)ledger->row_count > MOST_ROWS)
        coevo_hdf_refuse(file, "run");
}

static void read_rows(const coevo_hdf *file, coevo_ledger *ledger)
{
    size_t count = ledger->row_count;
    const int8_t *status = read_column(file, "status", H5T_NATIVE_INT8, count);
    const int64_t *numbers = read_column(file, "run", H5T_NATIVE_INT64, count);
    const int32_t *configs = read_column(file, "config", H5T_NATIVE_INT32, count);
    const int64_t *seeds = read_column(file, "seed", H5T_NATIVE_INT64, count);
    const int64_t *same_as = read_column(file, "same_as", H5T_NATIVE_INT64, count);
    coevo_row *rows = ledger->rows = COEVO_NEW(file->task, coevo_row, count);
    for (size_t i = 0; i < count; i++) {
        if (status[i] < COEVO_RUN_PENDING || status[i] > COEVO_RUN_FAILED)
            coevo_hdf_refuse(file, "status");
        if (numbers[i] <= (i > 0 ? numbers[i - 1] : -1) || numbers[i] > UINT32_MAX)
            coevo_hdf_refuse(file, "run");
        if (configs[i] < 0 || (size_t)configs[i] > ledger->config_count)
            coevo_hdf_refuse(file, "config");
        ledger->config_count += (size_t)configs[i] == ledger->config_count;
        rows[i] = (coevo_row){.number = numbers[i],
                              .config = (uint32_t)configs[i],
                              .seed = (uint32_t)seeds[i],
                              .source = status[i] == COEVO_RUN_DONE ? (uint32_t)i : COEVO_NO_ROW,
                              .status = (coevo_standing)status[i]};
    }
    for (size_t i = 0; i < count; i++) {
        rows[i].first = coevo_ledger_find(ledger, same_as[i]);
        if (rows[i].first > i)
            coevo_hdf_refuse(file, "same_as");
    }
}

static void read_configs(struct coevo_reader *reader, coevo_ledger *ledger)
{
    const coevo_hdf *file = reader->file;
    size_t count = ledger->config_count;
    reader->config_rows = COEVO_NEW(file->task, hsize_t, count);
    for (size_t i = ledger->row_count; i-- > 0;)
        reader->config_rows[ledger->rows[i].config] = i;

    const int32_t *last_steps = read_column(file, "last_step", H5T_NATIVE_INT32, ledger->row_count);
    const char **experiments =
        coevo_hdf_read_strings(file, coevo_hdf_dataset(file, "experiment", ledger->row_count, 1),
                               reader->config_rows, count);
    ledger->configs = COEVO_NEW(file->task, coevo_config, count);
    for (size_t i = 0; i < count; i++) {
        int64_t steps = (int64_t)last_steps[reader->config_rows[i]] + 1;
        if (steps < 0 || (size_t)steps > ledger->shape.step_count)
            coevo_hdf_refuse(file, "last_step");
        ledger->configs[i] =
            (coevo_config){.experiment = experiments[i], .estimate.step_count = (size_t)steps};
    }
}

static const int8_t *read_marks(const coevo_hdf *file, const char *name, size_t rows, size_t width)
{
    int8_t *marks = COEVO_NEW(file->task, int8_t, rows * width);
    coevo_hdf_read(file, coevo_hdf_dataset(file, name, rows, width), H5T_NATIVE_INT8, 0, rows,
                   marks);
    return marks;
}

static void read_costs_and_causes(const coevo_hdf *file, coevo_ledger *ledger)
{
    size_t count = ledger->row_count;
    double *costs = COEVO_SCRATCH(file->task, double, count *COEVO_RESOURCE_COUNT);
    coevo_hdf_read(file, coevo_hdf_dataset(file, "cost", count, COEVO_RESOURCE_COUNT),
                   H5T_NATIVE_DOUBLE, 0, count, costs);
    hid_t causes = coevo_hdf_dataset(file, "cause", count, COEVO_CAUSE_WIDTH);
    for (size_t i = 0; i < count; i++) {
        coevo_row *row = &ledger->rows[i];
        row->seconds = (float)fmax(costs[i * COEVO_RESOURCE_COUNT + COEVO_SECONDS], 0);
        if (row->status == COEVO_RUN_FAILED) {
            char *cause = COEVO_NEW(file->task, char, COEVO_CAUSE_WIDTH + 1);
            coevo_hdf_read(file, causes, H5T_C_S1, i, 1, cause);
            row->cause = cause;
        }
    }
}

static void read_slots(struct coevo_reader *reader, coevo_ledger *ledger)
{
    const coevo_hdf *file = reader->file;
    size_t count = ledger->row_count, edge_count = coevo_hdf_length(file, COEVO_EDGES);
    reader->edges = coevo_hdf_dataset(file, COEVO_EDGES, edge_count, 2);
    ledger->slots = COEVO_NEW(file->task, coevo_slot, count);
    for (int i = 0; i < COEVO_SLOT_FIELD_COUNT; i++) {
        const coevo_field *field = &coevo_slot_fields[i];
        int64_t *values = read_column(file, field->name, coevo_stored_type(field->stored), count);
        for (size_t row = 0; row < count; row++)
            memcpy((char *)&ledger->slots[row] + field->member, &values[row], sizeof *values);
    }
    for (size_t i = 0; i < count; i++) {
        coevo_slot *slot = &ledger->slots[i];
        if ((uint64_t)slot->edge_start > edge_count ||
            (uint64_t)slot->edge_room > edge_count - (uint64_t)slot->edge_start)
            coevo_hdf_refuse(file, COEVO_NETWORKS);
        if (ledger->rows[i].status != COEVO_RUN_DONE)
            *slot = (coevo_slot){-1, slot->edge_start, 0, slot->edge_room, 0};
        if ((uint64_t)slot->edge_count > (uint64_t)slot->edge_room)
            coevo_hdf_refuse(file, COEVO_NETWORKS);
    }
}

coevo_results *coevo_results_open(coevo_task *task, const char *path)
{
    coevo_results *results = COEVO_NEW(task, coevo_results, 1);
    struct coevo_reader *reader = results->reader = COEVO_NEW(task, struct coevo_reader, 1);
    coevo_ledger *ledger = &results->ledger;
    const coevo_hdf *file = reader->file = coevo_hdf_open(task, path, "results");
    coevo_mark mark = coevo_scratch_mark(task);

    /* The statuses are read before any result, so whatever they call done is there in full. */
    read_heading(file, ledger);
    read_rows(file, ledger);
    for (int i = 0; i < COEVO_FIELD_COUNT; i++)
        reader->fields[i] = coevo_field_open(file, &coevo_fields[i], ledger);
    read_configs(reader, ledger);
    read_costs_and_causes(file, ledger);
    size_t rows = ledger->row_count;
    results->has_metric = read_marks(file, "has_metric", rows, ledger->shape.metric_count);
    results->has_quantity = read_marks(file, "has_quantity", rows, ledger->shape.quantity_count);
    if (coevo_hdf_has(file, COEVO_NETWORKS))
        read_slots(reader, ledger);
    results->amended = coevo_crashes_apply(task, path, ledger);
    coevo_scratch_release(task, mark);
    return results;
}

void coevo_results_close(coevo_results *results)
{
    coevo_hdf_close(results->reader->file);
}

size_t coevo_results_read(const coevo_results *results, size_t first, size_t end,
                          coevo_block *block)
{
    const struct coevo_reader *reader = results->reader;
    size_t count = end - first < block->capacity ? end - first : block->capacity;
    coevo_task_poll(reader->file->task);
    for (int i = 0; i < COEVO_FIELD_COUNT; i++)
        coevo_field_read(reader->file, reader->fields[i], &coevo_fields[i], first, count, block);
    return count;
}

const coevo_edge *coevo_results_read_edges(const coevo_results *results, size_t row)
{
    const struct coevo_reader *reader = results->reader;
    const coevo_slot *slot = &results->ledger.slots[row];
    coevo_edge *edges = COEVO_SCRATCH(reader->file->task, coevo_edge, (size_t)slot->edge_count);
    coevo_hdf_read(reader->file, reader->edges, H5T_NATIVE_INT32, (size_t)slot->edge_start,
                   (size_t)slot->edge_count, edges);
    return edges;
}

static bool network_is_sound(const coevo_results *results, size_t row)
{
    const coevo_slot *slots = results->ledger.slots;
    if (!slots || slots[row].node_count < 0)
        return true;
    coevo_task *task = results->reader->file->task;
    coevo_mark mark = coevo_scratch_mark(task);
    uint64_t checksum =
        coevo_checksum_network(slots[row].node_count, coevo_results_read_edges(results, row),
                               (size_t)slots[row].edge_count);
    coevo_scratch_release(task, mark);
    return checksum == slots[row].checksum;
}

static bool is_due(const coevo_ledger *ledger, const coevo_ledger *earlier, size_t row)
{
    return ledger->rows[row].status == COEVO_RUN_DONE &&
           (!earlier || earlier->rows[row].status == COEVO_RUN_PENDING);
}

size_t coevo_results_verify(coevo_results *results, const coevo_ledger *earlier)
{
    coevo_ledger *ledger = &results->ledger;
    const coevo_shape *shape = &ledger->shape;
    coevo_task *task = results->reader->file->task;
    coevo_mark mark = coevo_scratch_mark(task);
    coevo_block block = coevo_block_new(task, shape, ledger->row_count);
    const uint64_t *keys = coevo_checksum_keys(task, shape);
    size_t damaged = 0, first = 0, end = 0;
    for (size_t row = 0; row < ledger->row_count; row++) {
        if (!is_due(ledger, earlier, row))
            continue;
        if (row >= end) {
            first = row;
            end = first + coevo_results_read(results, first, ledger->row_count, &block);
        }
        size_t at = row - first;
        uint64_t checksum =
            coevo_checksum(shape, keys, block.series + at * shape->metric_count * shape->step_count,
                           block.summary + at * shape->quantity_count);
        if (checksum != block.checksum[at] || !network_is_sound(results, row)) {
            ledger->rows[row].status = COEVO_RUN_PENDING;
            ledger->rows[row].cause = "its results do not match their checksum";
            results->amended = true;
            damaged++;
        }
    }
    coevo_scratch_release(task, mark);
    return damaged;
}
