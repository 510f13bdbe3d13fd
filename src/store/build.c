#include "layout.h"

#include "coevo/disk.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Moves rows from an old file's shape to a new one's. */
typedef struct {
    const coevo_results *old;
    coevo_block from, to;
    size_t first, end;         /* the old rows that `from` holds */
    int *metrics, *quantities; /* each new label's place among the old ones, or -1 */
} copier;

static int *match_labels(coevo_task *task, const coevo_output *new, size_t new_count,
                         const coevo_output *old, size_t old_count)
{
    int *places = COEVO_SCRATCH(task, int, new_count);
    for (size_t i = 0; i < new_count; i++)
        places[i] = coevo_output_find(old, old_count, new[i].name);
    return places;
}

static copier new_copier(coevo_task *task, const coevo_ledger *ledger, const coevo_results *old)
{
    const coevo_shape *to = &ledger->shape;
    copier it = {.old = old, .to = coevo_block_new(task, to, ledger->row_count)};
    if (old) {
        const coevo_shape *from = &old->ledger.shape;
        it.from = coevo_block_new(task, from, old->ledger.row_count);
        it.metrics =
            match_labels(task, to->metrics, to->metric_count, from->metrics, from->metric_count);
        it.quantities = match_labels(task, to->quantities, to->quantity_count, from->quantities,
                                     from->quantity_count);
    }
    return it;
}

static void clear_row(coevo_block *block, size_t at, const coevo_row *row)
{
    const coevo_shape *shape = block->shape;
    size_t cells = shape->metric_count * shape->step_count;
    for (size_t i = 0; i < cells; i++)
        block->series[at * cells + i] = NAN;
    for (size_t i = 0; i < shape->quantity_count; i++)
        block->summary[at * shape->quantity_count + i] = NAN;
    for (size_t i = 0; i < COEVO_RESOURCE_COUNT; i++)
        block->cost[at][i] = NAN;
    memset(block->has_metric + at * shape->metric_count, 0, shape->metric_count);
    memset(block->has_quantity + at * shape->quantity_count, 0, shape->quantity_count);
    memset(block->arithmetic[at], 0, COEVO_ARITHMETIC_WIDTH);
    memset(block->cause[at], 0, COEVO_CAUSE_WIDTH);
    if (row->status == COEVO_RUN_FAILED)
        memcpy(block->cause[at], row->cause, strnlen(row->cause, COEVO_CAUSE_WIDTH));
    block->checksum[at] = 0;
    block->status[at] = (int8_t)row->status;
}

static void copy_row(copier *it, size_t source, size_t target)
{
    const coevo_block *from = &it->from, *to = &it->to;
    const coevo_shape *old = from->shape, *new = to->shape;
    size_t steps = old->step_count < new->step_count ? old->step_count : new->step_count;
    for (size_t i = 0; i < new->metric_count; i++) {
        if (it->metrics[i] < 0)
            continue;
        size_t was = source * old->metric_count + (size_t)it->metrics[i];
        size_t is = target * new->metric_count + i;
        memcpy(to->series + is * new->step_count, from->series + was * old->step_count,
               steps * sizeof *to->series);
        to->has_metric[is] = from->has_metric[was];
    }
    for (size_t i = 0; i < new->quantity_count; i++) {
        if (it->quantities[i] < 0)
            continue;
        size_t was = source * old->quantity_count + (size_t)it->quantities[i];
        size_t is = target * new->quantity_count + i;
        to->summary[is] = from->summary[was];
        to->has_quantity[is] = from->has_quantity[was];
    }
    memcpy(to->cost[target], from->cost[source], sizeof *to->cost);
    memcpy(to->arithmetic[target], from->arithmetic[source], sizeof *to->arithmetic);
    to->checksum[target] = from->checksum[source];
}

/* Reads the row's source, and with it those of the following rows as far as they
 * are consecutive. */
static size_t fetch_source(copier *it, const coevo_ledger *ledger, size_t row)
{
    const coevo_row *rows = ledger->rows + row;
    size_t source = rows->source;
    if (source < it->first || source >= it->end) {
        size_t count = 1;
        while (count < it->from.capacity && row + count < ledger->row_count &&
               (rows[count].source == source + count || rows[count].source == COEVO_NO_ROW) &&
               source + count < it->old->ledger.row_count)
            count++;
        it->first = source;
        it->end = source + coevo_results_read(it->old, source, source + count, &it->from);
    }
    return source - it->first;
}

/* Pending rows are written too, so that a disk that is too small shows now and not in mid-sweep. */
static void write_rows(const coevo_hdf *file, const coevo_ledger *ledger, const coevo_results *old)
{
    hid_t datasets[COEVO_FIELD_COUNT];
    for (int i = 0; i < COEVO_FIELD_COUNT; i++)
        datasets[i] = coevo_field_open(file, &coevo_fields[i], ledger);
    copier it = new_copier(file->task, ledger, old);
    for (size_t first = 0, count; first < ledger->row_count; first += count) {
        coevo_task_poll(file->task);
        count = ledger->row_count - first;
        count = count < it.to.capacity ? count : it.to.capacity;
        for (size_t i = 0; i < count; i++) {
            clear_row(&it.to, i, &ledger->rows[first + i]);
            if (old && ledger->rows[first + i].status == COEVO_RUN_DONE)
                copy_row(&it, fetch_source(&it, ledger, first + i), i);
        }
        for (int i = 0; i < COEVO_FIELD_COUNT; i++)
            coevo_field_write(file, datasets[i], &coevo_fields[i], first, count, &it.to);
    }
}

static void write_networks(const coevo_hdf *file, const coevo_ledger *ledger,
                           const coevo_results *old)
{
    for (int i = 0; i < COEVO_SLOT_FIELD_COUNT; i++)
        coevo_slots_write(file, coevo_field_open(file, &coevo_slot_fields[i], ledger),
                          &coevo_slot_fields[i], 0, ledger->row_count, ledger->slots);
    hid_t edges = coevo_hdf_dataset(file, COEVO_EDGES, coevo_hdf_length(file, COEVO_EDGES), 2);
    for (size_t i = 0; old && i < ledger->row_count; i++) {
        const coevo_slot *slot = &ledger->slots[i];
        if (slot->edge_count == 0)
            continue;
        coevo_task_poll(file->task);
        coevo_mark mark = coevo_scratch_mark(file->task);
        coevo_hdf_write(file, edges, H5T_NATIVE_INT32, (size_t)slot->edge_start,
                        (size_t)slot->edge_count,
                        coevo_results_read_edges(old, ledger->rows[i].source));
        coevo_scratch_release(file->task, mark);
    }
}

static void remove_draft(void *resource)
{
    const char *const *draft = resource;
    if (*draft)
        unlink(*draft);
}

void coevo_results_build(coevo_task *task, const char *path, const coevo_model *model,
                         const coevo_ledger *ledger, const coevo_results *old, const char *backup)
{
    const char **draft = coevo_task_defer(task, sizeof *draft, remove_draft);
    *draft = coevo_disk_beside(task, path, COEVO_DRAFT_SUFFIX);
    coevo_hdf *file = coevo_hdf_create(task, *draft, "results");
    coevo_layout_create(file, model, ledger);
    coevo_mark mark = coevo_scratch_mark(task);
    write_rows(file, ledger, old);
    coevo_scratch_release(task, mark);
    if (ledger->slots)
        write_networks(file, ledger, old);
    coevo_hdf_close(file);

    struct stat facts;
    if (stat(path, &facts) == 0)
        chmod(*draft, facts.st_mode & 0777);
    coevo_disk_sync(task, *draft);
    if (backup && link(path, backup) != 0)
        coevo_task_fail(task, COEVO_FAILED, "cannot keep %s as %s: %s", path, backup,
                        strerror(errno));
    /* From here on a record of a crash might name another run. Losing one only repeats a crash. */
    coevo_crashes_forget(task, path);
    if (rename(*draft, path) != 0)
        coevo_task_fail(task, COEVO_FAILED, "cannot replace %s: %s", path, strerror(errno));
    *draft = NULL;
    coevo_disk_sync(task, coevo_disk_folder_of(task, path));
}

double coevo_results_size(const coevo_ledger *ledger, const coevo_model *model)
{
    enum { STRING_BYTES = 48, DESIGN_BYTES = 32 + STRING_BYTES, DATASET_BYTES = 1500 };
    coevo_hdf_start();
    double row = (double)coevo_row_bytes(&ledger->shape) + DESIGN_BYTES;
    double fixed = DATASET_BYTES * (double)(model->parameter_count + 30);
    for (size_t i = 0; i < model->parameter_count; i++) {
        coevo_stored stored = coevo_stored_as(&model->parameters[i]);
        row += stored == COEVO_STORED_STRING ? STRING_BYTES
                                             : (double)H5Tget_size(coevo_stored_type(stored));
    }
    for (size_t i = 0; i < ledger->input_count; i++)
        for (size_t j = 0; j < ledger->inputs[i].array_count; j++) {
            const coevo_array *array = &ledger->inputs[i].arrays[j];
            fixed += (double)(array->rows * array->columns) * (array->integers ? 4 : 8);
        }
    for (size_t i = 0; ledger->slots && i < ledger->row_count; i++)
        fixed +=
            (double)sizeof(coevo_slot) + (double)ledger->slots[i].edge_count * sizeof(coevo_edge);
    return fixed + (double)strlen(ledger->sweep_text) + row * (double)ledger->row_count;
}
