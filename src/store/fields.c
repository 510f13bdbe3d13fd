#include "layout.h"

#include <string.h>

enum { BLOCK_BYTES = 4 << 20 };

#define FIELD(member_name, type, text, ...)                                                        \
    {                                                                                              \
        .name = #member_name, .description = (text), .member = offsetof(coevo_block, member_name), \
        .stored = COEVO_STORED_##type, .axes = {                                                   \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

const coevo_field coevo_fields[] = {
    FIELD(series, FLOAT32, "Each metric at each step", COEVO_AXIS_METRIC, COEVO_AXIS_STEP),
    FIELD(summary, FLOAT64, "Results that are not a time series", COEVO_AXIS_QUANTITY),
    FIELD(has_metric, BOOL, "Whether the run's build knew the metric", COEVO_AXIS_METRIC),
    FIELD(has_quantity, BOOL, "Whether the run's build knew the quantity", COEVO_AXIS_QUANTITY),
    FIELD(cost, FLOAT64, "What the run took", COEVO_AXIS_RESOURCE),
    FIELD(checksum, UINT64, "Over the run's series and summary", COEVO_AXIS_NONE),
    FIELD(arithmetic, CHAR, "Build; instruction set; BLAS kernel; libc", COEVO_AXIS_ARITHMETIC),
    FIELD(cause, CHAR, "Why the run failed", COEVO_AXIS_CAUSE),
    FIELD(status, INT8, "0 pending, 1 done, 2 failed", COEVO_AXIS_NONE),
};

#define SLOT_FIELD(member_name, type, text)                                        \
    {                                                                              \
        .name = COEVO_NETWORKS "/" #member_name, .description = (text),            \
        .member = offsetof(coevo_slot, member_name), .stored = COEVO_STORED_##type \
    }

const coevo_field coevo_slot_fields[] = {
    SLOT_FIELD(node_count, INT64, "The number of nodes, or -1 without a saved network"),
    SLOT_FIELD(edge_start, INT64, "Where the run's edges begin"),
    SLOT_FIELD(edge_count, INT64, "The number of edges"),
    SLOT_FIELD(edge_room, INT64, "How many edges the run's slot holds"),
    SLOT_FIELD(checksum, UINT64, "Over the run's network"),
};

coevo_stored coevo_stored_as(const coevo_parameter *parameter)
{
    static const coevo_stored forms[] = {
        [COEVO_INTEGER] = COEVO_STORED_INT32, [COEVO_REAL] = COEVO_STORED_FLOAT64,
        [COEVO_BOOLEAN] = COEVO_STORED_BOOL,  [COEVO_CHOICE] = COEVO_STORED_STRING,
        [COEVO_FILE] = COEVO_STORED_STRING,
    };
    return forms[parameter->type];
}

hid_t coevo_stored_type(coevo_stored stored)
{
    const hid_t types[] = {
        [COEVO_STORED_CHAR] = H5T_C_S1,
        [COEVO_STORED_BOOL] = H5T_NATIVE_INT8,
        [COEVO_STORED_INT8] = H5T_NATIVE_INT8,
        [COEVO_STORED_INT32] = H5T_NATIVE_INT32,
        [COEVO_STORED_INT64] = H5T_NATIVE_INT64,
        [COEVO_STORED_UINT64] = H5T_NATIVE_UINT64,
        [COEVO_STORED_FLOAT32] = H5T_NATIVE_FLOAT,
        [COEVO_STORED_FLOAT64] = H5T_NATIVE_DOUBLE,
    };
    return types[stored];
}

size_t coevo_axis_length(const coevo_shape *shape, coevo_axis axis)
{
    const size_t lengths[] = {
        [COEVO_AXIS_NONE] = 1,
        [COEVO_AXIS_METRIC] = shape->metric_count,
        [COEVO_AXIS_STEP] = shape->step_count,
        [COEVO_AXIS_QUANTITY] = shape->quantity_count,
        [COEVO_AXIS_RESOURCE] = COEVO_RESOURCE_COUNT,
        [COEVO_AXIS_ARITHMETIC] = COEVO_ARITHMETIC_WIDTH,
        [COEVO_AXIS_CAUSE] = COEVO_CAUSE_WIDTH,
    };
    return lengths[axis];
}

static size_t values_per_row(const coevo_shape *shape, const coevo_field *field)
{
    return coevo_axis_length(shape, field->axes[0]) * coevo_axis_length(shape, field->axes[1]);
}

static size_t bytes_per_row(const coevo_shape *shape, const coevo_field *field)
{
    return values_per_row(shape, field) * H5Tget_size(coevo_stored_type(field->stored));
}

size_t coevo_row_bytes(const coevo_shape *shape)
{
    size_t bytes = 0;
    for (int i = 0; i < COEVO_FIELD_COUNT; i++)
        bytes += bytes_per_row(shape, &coevo_fields[i]);
    return bytes;
}

coevo_block coevo_block_new(coevo_task *task, const coevo_shape *shape, size_t rows)
{
    size_t fitting = BLOCK_BYTES / coevo_row_bytes(shape) + 1;
    coevo_block block = {.shape = shape, .capacity = rows > 0 && rows < fitting ? rows : fitting};
    for (int i = 0; i < COEVO_FIELD_COUNT; i++) {
        const coevo_field *field = &coevo_fields[i];
        void *values = coevo_scratch_take(task, block.capacity, bytes_per_row(shape, field));
        memcpy((char *)&block + field->member, &values, sizeof values);
    }
    return block;
}

static void *values_of(const coevo_block *block, const coevo_field *field)
{
    void *values;
    memcpy(&values, (const char *)block + field->member, sizeof values);
    return values;
}

hid_t coevo_field_open(const coevo_hdf *file, const coevo_field *field, const coevo_ledger *ledger)
{
    return coevo_hdf_dataset(file, field->name, ledger->row_count,
                             values_per_row(&ledger->shape, field));
}

void coevo_field_read(const coevo_hdf *file, hid_t dataset, const coevo_field *field, size_t first,
                      size_t count, coevo_block *block)
{
    coevo_hdf_read(file, dataset, coevo_stored_type(field->stored), first, count,
                   values_of(block, field));
}

void coevo_field_write(const coevo_hdf *file, hid_t dataset, const coevo_field *field, size_t first,
                       size_t count, const coevo_block *block)
{
    coevo_hdf_write(file, dataset, coevo_stored_type(field->stored), first, count,
                    values_of(block, field));
}

void coevo_slots_write(const coevo_hdf *file, hid_t dataset, const coevo_field *field, size_t first,
                       size_t count, const coevo_slot *slots)
{
    coevo_mark mark = coevo_scratch_mark(file->task);
    int64_t *column = COEVO_SCRATCH(file->task, int64_t, count);
    for (size_t i = 0; i < count; i++)
        memcpy(&column[i], (const char *)&slots[i] + field->member, sizeof *column);
    coevo_hdf_write(file, dataset, coevo_stored_type(field->stored), first, count, column);
    coevo_scratch_release(file->task, mark);
}
