#include "coevo/writer.h"

#include "coevo/disk.h"
#include "coevo/format.h"
#include "layout.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct coevo_writer {
    coevo_hdf file;
    const coevo_model *model;
    coevo_ledger ledger; /* only its lengths and inputs */
    hid_t fields[COEVO_FIELD_COUNT], slot_fields[COEVO_SLOT_FIELD_COUNT], edges;
    int descriptor; /* for syncing alone: H5Fflush and MPI_File_sync are collective */
};

void coevo_writer_prepare(void)
{
    coevo_hdf_start();
    /* Open MPI's first choice for the shared file pointer, which HDF5 never uses, leaves a
     * semaphore behind at a kill, and that hangs the next sweep. */
    setenv("OMPI_MCA_sharedfp", "^sm", 0);
}

/* Open MPI's second choice leaves FILE-JOB-PROCESS.lock and FILE.locktest.RANK. */
static bool is_litter(const char *suffix)
{
    static const char test[] = ".locktest.", digits[] = "0123456789-";
    if (strncmp(suffix, test, strlen(test)) == 0)
        return suffix[strlen(test) + strspn(suffix + strlen(test), digits)] == '\0';
    return suffix[0] == '-' && strchr(suffix + 1, '-') &&
           strcmp(suffix + strspn(suffix, digits), ".lock") == 0;
}

void coevo_writer_tidy(coevo_task *task, const char *path)
{
    const char *name = basename(path);
    DIR *folder = opendir(coevo_disk_folder_of(task, path));
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (strncmp(entry->d_name, name, strlen(name)) == 0 &&
            is_litter(entry->d_name + strlen(name)))
            unlinkat(dirfd(folder), entry->d_name, 0);
    if (folder)
        closedir(folder);
    unlink(coevo_disk_beside(task, path, COEVO_DRAFT_SUFFIX));
}

static const coevo_hdf *file_in(coevo_task *task, coevo_writer *writer)
{
    writer->file.task = task;
    return &writer->file;
}

/* From inside the file's folder, since Open MPI 4 overflows a buffer on a path of 250 bytes. */
static void open_shared(coevo_writer *writer)
{
    coevo_hdf *file = &writer->file;
    const char *folder = coevo_disk_folder_of(file->task, file->path);
    const char *name = basename(file->path);
#ifdef MPICH_VERSION
    /* MPICH takes what precedes a colon for a kind of file system. */
    if (strchr(name, ':'))
        name = coevo_format(file->task, "/proc/self/fd/%d", writer->descriptor);
#endif
    int home = open(".", O_PATH | O_CLOEXEC);
    if (chdir(folder) != 0)
        coevo_task_fail(file->task, COEVO_FAILED, "cannot enter %s: %s", folder, strerror(errno));
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    coevo_hdf_check(file, H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL));
    file->id = coevo_hdf_check(file, H5Fopen(name, H5F_ACC_RDWR, access));
    H5Pclose(access);
    if (home >= 0 && fchdir(home) == 0)
        close(home);
}

coevo_writer *coevo_writer_open(coevo_task *task, const char *path, const coevo_model *model)
{
    coevo_writer *writer = COEVO_NEW(task, coevo_writer, 1);
    coevo_hdf *file = &writer->file;
    *file = (coevo_hdf){.task = task, .path = path, .writing = true};
    writer->model = model;
    /* Opened first, so that its sync reports the failure of any write that follows. */
    writer->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (writer->descriptor < 0)
        coevo_task_fail(task, COEVO_FAILED, "cannot write %s: %s", path, strerror(errno));
    open_shared(writer);

    coevo_ledger *ledger = &writer->ledger;
    ledger->row_count = coevo_hdf_length(file, "run");
    ledger->shape = (coevo_shape){.metric_count = coevo_hdf_length(file, "metric"),
                                  .quantity_count = coevo_hdf_length(file, "quantity"),
                                  .step_count = coevo_hdf_length(file, "step")};
    ledger->inputs = coevo_inputs_read(file, &ledger->input_count);
    for (int i = 0; i < COEVO_FIELD_COUNT; i++)
        writer->fields[i] = coevo_field_open(file, &coevo_fields[i], ledger);
    if (coevo_hdf_has(file, COEVO_NETWORKS)) {
        for (int i = 0; i < COEVO_SLOT_FIELD_COUNT; i++)
            writer->slot_fields[i] = coevo_field_open(file, &coevo_slot_fields[i], ledger);
        writer->edges =
            coevo_hdf_dataset(file, COEVO_EDGES, coevo_hdf_length(file, COEVO_EDGES), 2);
    }
    return writer;
}

void coevo_writer_close(coevo_task *task, coevo_writer *writer)
{
    file_in(task, writer);
    for (int i = 0; i < COEVO_FIELD_COUNT; i++)
        H5Dclose(writer->fields[i]);
    for (int i = 0; writer->edges && i < COEVO_SLOT_FIELD_COUNT; i++)
        H5Dclose(writer->slot_fields[i]);
    if (writer->edges)
        H5Dclose(writer->edges);
    coevo_hdf_close(&writer->file);
    close(writer->descriptor);
}

const coevo_shape *coevo_writer_shape(const coevo_writer *writer)
{
    return &writer->ledger.shape;
}

const coevo_input *coevo_writer_inputs(const coevo_writer *writer)
{
    return writer->ledger.inputs;
}

void coevo_writer_put_series(coevo_task *task, coevo_writer *writer, size_t first_row, size_t count,
                             const float *series)
{
    coevo_hdf_write(file_in(task, writer), writer->fields[COEVO_FIELD_SERIES], H5T_NATIVE_FLOAT,
                    first_row, count, series);
}

void coevo_writer_put_edges(coevo_task *task, coevo_writer *writer, const coevo_slot *slot,
                            const coevo_edge *edges)
{
    const coevo_hdf *file = file_in(task, writer);
    coevo_hdf_write(file, writer->edges, H5T_NATIVE_INT32, (size_t)slot->edge_start,
                    (size_t)slot->edge_count, edges);
}

void coevo_writer_sync(coevo_task *task, coevo_writer *writer)
{
    if (fdatasync(writer->descriptor) != 0)
        coevo_task_fail(task, COEVO_FAILED, "cannot write %s: %s", writer->file.path,
                        strerror(errno));
}

static void unpack(const coevo_model *model, const coevo_outcome *outcome, coevo_block *block,
                   size_t at)
{
    const coevo_shape *shape = block->shape;
    bool done = outcome->status == COEVO_RUN_DONE;
    for (size_t i = 0; i < shape->metric_count; i++)
        block->has_metric[at * shape->metric_count + i] = (int8_t)(done && i < model->metric_count);
    for (size_t i = 0; i < shape->quantity_count; i++) {
        bool has = done && i < model->quantity_count;
        block->has_quantity[at * shape->quantity_count + i] = (int8_t)has;
        block->summary[at * shape->quantity_count + i] = has ? outcome->summary[i] : NAN;
    }
    memcpy(block->cost[at], outcome->cost, sizeof outcome->cost);
    memcpy(block->arithmetic[at], outcome->arithmetic, sizeof outcome->arithmetic);
    memcpy(block->cause[at], outcome->cause, sizeof outcome->cause);
    block->checksum[at] = outcome->checksum;
    block->status[at] = (int8_t)outcome->status;
}

/* Writes either the statuses or all else but the series, with one write a column for each stretch
 * of consecutive rows. */
static void write_columns(coevo_writer *writer, const char *outcomes, size_t count, bool statuses)
{
    const coevo_hdf *file = &writer->file;
    coevo_shape without_series = writer->ledger.shape;
    without_series.step_count = 0;
    coevo_mark mark = coevo_scratch_mark(file->task);
    coevo_block block = coevo_block_new(file->task, &without_series, count);
    coevo_slot *slots = COEVO_SCRATCH(file->task, coevo_slot, block.capacity);
    size_t size = coevo_outcome_size(writer->model);
    for (size_t start = 0, length; start < count; start += length) {
        size_t first = ((const coevo_outcome *)(outcomes + start * size))->row;
        for (length = 0; start + length < count && length < block.capacity; length++) {
            const coevo_outcome *next = (const coevo_outcome *)(outcomes + (start + length) * size);
            if (next->row != first + length)
                break;
            unpack(writer->model, next, &block, length);
            slots[length] = next->slot;
        }
        for (int i = COEVO_FIELD_SERIES + 1; i < COEVO_FIELD_COUNT; i++)
            if ((i == COEVO_FIELD_STATUS) == statuses)
                coevo_field_write(file, writer->fields[i], &coevo_fields[i], first, length, &block);
        for (int i = 0; writer->edges && !statuses && i < COEVO_SLOT_FIELD_COUNT; i++)
            coevo_slots_write(file, writer->slot_fields[i], &coevo_slot_fields[i], first, length,
                              slots);
    }
    coevo_scratch_release(file->task, mark);
}

static int compare_rows(const void *left, const void *right)
{
    uint32_t a = ((const coevo_outcome *)left)->row, b = ((const coevo_outcome *)right)->row;
    return (a > b) - (a < b);
}

void coevo_writer_commit(coevo_task *task, coevo_writer *writer, void *outcomes, size_t count)
{
    file_in(task, writer);
    qsort(outcomes, count, coevo_outcome_size(writer->model), compare_rows);
    write_columns(writer, outcomes, count, false);
    coevo_writer_sync(task, writer);
    write_columns(writer, outcomes, count, true);
    coevo_writer_sync(task, writer);
}
