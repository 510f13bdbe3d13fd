/* Creates a results file's datasets, and fills those of the design. */
#include "layout.h"

#include "coevo/format.h"
#include "coevo/parameter.h"
#include "coevo/version.h"
#include "netcdf.h"

#include <stdio.h>
#include <string.h>

static const coevo_output resources[COEVO_RESOURCE_COUNT] = {
    [COEVO_SECONDS] = {"seconds", "Wall-clock time of the whole run"},
    [COEVO_TRAIN_SECONDS] = {"train_seconds", "The part of that time spent learning"},
};

typedef struct {
    const coevo_hdf *file;
    const coevo_model *model;
    const coevo_ledger *ledger;
    hid_t run, axes[COEVO_AXIS_COUNT];
} layout;

static void write_strings(const coevo_hdf *file, hid_t dataset, const char **strings, size_t count)
{
    hid_t type = coevo_hdf_string_type();
    coevo_hdf_write(file, dataset, type, 0, count, strings);
    H5Tclose(type);
}

static hid_t create_labels(const coevo_hdf *file, const char *name, const coevo_output *outputs,
                           size_t count)
{
    const char **strings = COEVO_SCRATCH(file->task, const char *, count);
    hid_t axis = coevo_netcdf_axis(file, name, COEVO_STORED_STRING, count);
    for (size_t i = 0; i < count; i++)
        strings[i] = outputs[i].name;
    write_strings(file, axis, strings, count);

    const char *described = coevo_format(file->task, "%s_description", name);
    hid_t descriptions = coevo_netcdf_variable(file, described, "What it means",
                                               COEVO_STORED_STRING, (hid_t[]){axis, 0});
    for (size_t i = 0; i < count; i++)
        strings[i] = outputs[i].description;
    write_strings(file, descriptions, strings, count);
    return axis;
}

static void create_axes(layout *it, int64_t *numbers)
{
    const coevo_hdf *file = it->file;
    const coevo_shape *shape = &it->ledger->shape;
    for (size_t i = 0; i < it->ledger->row_count; i++)
        numbers[i] = it->ledger->rows[i].number;
    it->run = coevo_netcdf_axis(file, "run", COEVO_STORED_INT64, it->ledger->row_count);
    coevo_hdf_write(file, it->run, H5T_NATIVE_INT64, 0, it->ledger->row_count, numbers);

    hid_t *axes = it->axes;
    int32_t *steps = COEVO_SCRATCH(file->task, int32_t, shape->step_count);
    for (size_t i = 0; i < shape->step_count; i++)
        steps[i] = (int32_t)i;
    axes[COEVO_AXIS_STEP] = coevo_netcdf_axis(file, "step", COEVO_STORED_INT32, shape->step_count);
    coevo_hdf_write(file, axes[COEVO_AXIS_STEP], H5T_NATIVE_INT32, 0, shape->step_count, steps);

    axes[COEVO_AXIS_METRIC] = create_labels(file, "metric", shape->metrics, shape->metric_count);
    axes[COEVO_AXIS_QUANTITY] =
        create_labels(file, "quantity", shape->quantities, shape->quantity_count);
    axes[COEVO_AXIS_RESOURCE] = create_labels(file, "resource", resources, COEVO_RESOURCE_COUNT);
    axes[COEVO_AXIS_ARITHMETIC] =
        coevo_netcdf_bare_axis(file, "arithmetic_width", COEVO_ARITHMETIC_WIDTH);
    axes[COEVO_AXIS_CAUSE] = coevo_netcdf_bare_axis(file, "cause_width", COEVO_CAUSE_WIDTH);
}

static hid_t create_column(const layout *it, const char *name, const char *description,
                           coevo_stored stored, const void *values)
{
    hid_t dataset =
        coevo_netcdf_variable(it->file, name, description, stored, (hid_t[]){it->run, 0});
    size_t count = it->ledger->row_count;
    if (stored == COEVO_STORED_STRING)
        write_strings(it->file, dataset, (const char **)values, count);
    else
        coevo_hdf_write(it->file, dataset, H5T_NATIVE_DOUBLE, 0, count, values);
    return dataset;
}

static void create_design(const layout *it, double *numbers, const char **strings)
{
    const coevo_row *rows = it->ledger->rows;
    const coevo_config *configs = it->ledger->configs;
    size_t count = it->ledger->row_count;
    for (size_t i = 0; i < count; i++)
        strings[i] = configs[rows[i].config].experiment;
    create_column(it, "experiment", "The experiment's name", COEVO_STORED_STRING, strings);
    for (size_t i = 0; i < count; i++)
        numbers[i] = rows[i].config;
    create_column(it, "config", "Numbers each experiment's values", COEVO_STORED_INT32, numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = rows[i].seed;
    create_column(it, "seed", "The random seed", COEVO_STORED_INT64, numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = (double)rows[rows[i].first].number;
    create_column(it, "same_as", "The first row that is this run", COEVO_STORED_INT64, numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = (double)configs[rows[i].config].estimate.step_count - 1;
    create_column(it, "last_step", "The run's own last step", COEVO_STORED_INT32, numbers);
}

/* Its name without the folder, unless that would not tell it from another input. */
static const char *input_name(const coevo_ledger *ledger, size_t input)
{
    const char *path = ledger->inputs[input].path;
    for (size_t i = 0; i < ledger->input_count; i++)
        if (i != input && strcmp(basename(ledger->inputs[i].path), basename(path)) == 0)
            return path;
    return basename(path);
}

/* `inputs` holds the name of each value of a file parameter. */
static void create_parameter(const layout *it, size_t index, const char **inputs, double *numbers,
                             const char **strings)
{
    const coevo_parameter *parameter = &it->model->parameters[index];
    coevo_stored stored = coevo_stored_as(parameter);
    bool named = stored == COEVO_STORED_STRING;
    for (size_t i = 0; i < it->ledger->row_count; i++) {
        numbers[i] = it->ledger->configs[it->ledger->rows[i].config].values[index];
        if (named)
            strings[i] =
                parameter->choice ? parameter->choice((int)numbers[i]) : inputs[(int)numbers[i]];
    }
    hid_t dataset = create_column(it, parameter->name, parameter->description, stored,
                                  named ? (const void *)strings : numbers);
    coevo_hdf_set_text(it->file, dataset, "parameter_type", coevo_type_name(parameter->type));
    if (named)
        coevo_hdf_set_text(it->file, dataset, "default",
                           parameter->choice ? parameter->choice((int)parameter->preset) : "");
    else
        coevo_hdf_set_number(it->file, dataset, "default", H5T_IEEE_F64LE, parameter->preset);
}

static void create_field(const layout *it, const coevo_field *field)
{
    hid_t axes[] = {it->run, it->axes[field->axes[0]], it->axes[field->axes[1]], 0};
    coevo_netcdf_variable(it->file, field->name, field->description, field->stored, axes);
}

static void create_networks(const layout *it)
{
    const coevo_slot *last = &it->ledger->slots[it->ledger->row_count - 1];
    coevo_netcdf_group(it->file, COEVO_NETWORKS);
    for (int i = 0; i < COEVO_SLOT_FIELD_COUNT; i++)
        create_field(it, &coevo_slot_fields[i]);
    hid_t edge = coevo_netcdf_bare_axis(it->file, COEVO_NETWORKS "/edge",
                                        (hsize_t)last->edge_start + (hsize_t)last->edge_room);
    hid_t end = coevo_netcdf_bare_axis(it->file, COEVO_NETWORKS "/end", 2);
    coevo_netcdf_variable(it->file, COEVO_EDGES, "Source and target", COEVO_STORED_INT32,
                          (hid_t[]){edge, end, 0});
}

/* The inputs share their axes, which lie a level above them and so are not among their contents. */
static hid_t input_axis(const coevo_hdf *file, size_t length, const char *role)
{
    const char *name = coevo_format(file->task, COEVO_INPUTS "/%s_%zu", role, length);
    return coevo_hdf_has(file, name) ? coevo_hdf_dataset(file, name, length, 1)
                                     : coevo_netcdf_bare_axis(file, name, length);
}

static void copy_input(const coevo_hdf *file, const coevo_input *input, size_t index,
                       const char *label)
{
    const char *group = coevo_format(file->task, COEVO_INPUTS "/%zu", index);
    coevo_hdf_set_text(file, coevo_netcdf_group(file, group), "name", label);
    for (size_t i = 0; i < input->array_count; i++) {
        const coevo_array *array = &input->arrays[i];
        coevo_stored stored = array->integers ? COEVO_STORED_INT32 : COEVO_STORED_FLOAT64;
        hid_t axes[] = {input_axis(file, array->rows, "rows"),
                        input_axis(file, array->columns, "columns"), 0};
        const char *name = coevo_format(file->task, "%s/%s", group, array->name);
        coevo_hdf_write(file, coevo_netcdf_variable(file, name, array->name, stored, axes),
                        coevo_stored_type(stored), 0, array->rows,
                        array->integers ? (const void *)array->integers : array->reals);
    }
}

static void set_attributes(const coevo_hdf *file, const coevo_ledger *ledger)
{
    char mpi[MPI_MAX_LIBRARY_VERSION_STRING], libraries[128];
    unsigned major, minor, release;
    MPI_Get_library_version(mpi, &(int){0});
    H5get_libversion(&major, &minor, &release);
    snprintf(libraries, sizeof libraries, "%.*s; HDF5 %u.%u.%u", (int)strcspn(mpi, ",\n"), mpi,
             major, minor, release);

    coevo_hdf_set_text(file, file->id, "model", ledger->model_name);
    coevo_hdf_set_number(file, file->id, "model_version", H5T_STD_I32LE, ledger->model_version);
    coevo_hdf_set_text(file, file->id, "sweep_name", ledger->sweep_name);
    coevo_hdf_set_text(file, file->id, "sweep", ledger->sweep_text);
    coevo_hdf_set_text(file, file->id, "program_version", coevo_version);
    coevo_hdf_set_text(file, file->id, "build", ledger->build);
    coevo_hdf_set_text(file, file->id, "libraries", libraries);
}

void coevo_layout_create(const coevo_hdf *file, const coevo_model *model,
                         const coevo_ledger *ledger)
{
    coevo_task *task = file->task;
    coevo_mark mark = coevo_scratch_mark(task);
    double *numbers = COEVO_SCRATCH(task, double, ledger->row_count);
    const char **strings = COEVO_SCRATCH(task, const char *, ledger->row_count);
    const char **inputs = COEVO_SCRATCH(task, const char *, ledger->input_count + 1);
    inputs[0] = "";
    for (size_t i = 0; i < ledger->input_count; i++)
        inputs[i + 1] = input_name(ledger, i);

    layout it = {.file = file, .model = model, .ledger = ledger};
    set_attributes(file, ledger);
    create_axes(&it, COEVO_SCRATCH(task, int64_t, ledger->row_count));
    create_design(&it, numbers, strings);
    for (size_t i = 0; i < model->parameter_count; i++) {
        coevo_task_poll(task);
        create_parameter(&it, i, inputs, numbers, strings);
    }
    for (int i = 0; i < COEVO_FIELD_COUNT; i++)
        create_field(&it, &coevo_fields[i]);
    if (ledger->input_count > 0)
        coevo_netcdf_group(file, COEVO_INPUTS);
    for (size_t i = 0; i < ledger->input_count; i++)
        copy_input(file, &ledger->inputs[i], i, inputs[i + 1]);
    if (ledger->slots)
        create_networks(&it);
    coevo_scratch_release(task, mark);
}
