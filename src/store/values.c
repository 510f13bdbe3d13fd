/* Reads a file's parameter values in the terms of today's model, which may have gained or lost
 * parameters and choices since the file was written. */
#include "layout.h"

#include "coevo/format.h"

#include <math.h>
#include <string.h>

/* One parameter's value in each configuration: `names` if it is stored as text, else `numbers`. */
typedef struct {
    const char **names;
    double *numbers;
} column;

static column read_column(const coevo_results *results, hid_t dataset, bool named)
{
    const coevo_hdf *file = results->reader->file;
    const hsize_t *rows = results->reader->config_rows;
    size_t count = results->ledger.config_count, reach = rows[count - 1] + 1;
    if (named)
        return (column){.names = coevo_hdf_read_strings(file, dataset, rows, count)};
    double *numbers = COEVO_SCRATCH(file->task, double, reach);
    coevo_hdf_read(file, dataset, H5T_NATIVE_DOUBLE, 0, reach, numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = numbers[rows[i]];
    return (column){.numbers = numbers};
}

/* NaN if the parameter has no value of that name. */
static double value_named(const coevo_ledger *ledger, const coevo_parameter *parameter,
                          const char *name)
{
    for (int i = 0; parameter->choice && parameter->choice(i); i++)
        if (strcmp(parameter->choice(i), name) == 0)
            return i;
    for (size_t i = 0; parameter->type == COEVO_FILE && i <= ledger->input_count; i++)
        if (strcmp(i > 0 ? ledger->inputs[i - 1].path : "", name) == 0)
            return (double)i;
    return NAN;
}

static double value_numbered(const coevo_parameter *parameter, double number)
{
    bool fits = coevo_stored_as(parameter) != COEVO_STORED_STRING && number >= parameter->least &&
                number <= parameter->greatest &&
                (parameter->type == COEVO_REAL || number == floor(number));
    return fits ? number : NAN;
}

/* `values` points at the parameter's value in the first configuration. They hold the default
 * already, and most are left alone, since each is on a cache line of its own. */
static void read_known(coevo_results *results, hid_t dataset, const coevo_parameter *parameter,
                       double *values, size_t stride)
{
    coevo_ledger *ledger = &results->ledger;
    const char *misfit =
        coevo_format(results->reader->file->task,
                     "%s has a value there that this build does not accept", parameter->name);
    bool named = coevo_hdf_get_text(results->reader->file, dataset, "default");
    column stored = read_column(results, dataset, named);
    for (size_t i = 0; i < ledger->config_count; i++) {
        double value = named ? value_named(ledger, parameter, stored.names[i])
                             : value_numbered(parameter, stored.numbers[i]);
        if (isnan(value))
            ledger->configs[i].misfit = misfit;
        else if (value != parameter->preset)
            values[i * stride] = value;
    }
}

/* A build without some parameter behaves as its default did, so only other values are a misfit. */
static void read_unknown(coevo_results *results, hid_t dataset, const char *name)
{
    const coevo_hdf *file = results->reader->file;
    const char *misfit =
        coevo_format(file->task, "%s is set there, and this build has no such parameter", name);
    const char *usual_name = coevo_hdf_get_text(file, dataset, "default");
    double usual_number = coevo_hdf_get_number(file, dataset, "default");
    column stored = read_column(results, dataset, usual_name);
    for (size_t i = 0; i < results->ledger.config_count; i++)
        if (usual_name ? strcmp(stored.names[i], usual_name) != 0
                       : stored.numbers[i] != usual_number)
            results->ledger.configs[i].misfit = misfit;
}

coevo_input *coevo_inputs_read(const coevo_hdf *file, size_t *count)
{
    COEVO_ARRAY(coevo_input) inputs = {0};
    for (;;) {
        const char *name = coevo_format(file->task, COEVO_INPUTS "/%zu", inputs.count);
        if (!coevo_hdf_has(file, name))
            break;
        hid_t group = coevo_hdf_check(file, H5Gopen2(file->id, name, H5P_DEFAULT));
        const char *label = coevo_hdf_get_text(file, group, "name");
        if (!label)
            coevo_hdf_refuse(file, name);
        COEVO_PUSH(file->task, inputs, coevo_hdf_read_input(file, group, label));
        H5Gclose(group);
    }
    *count = inputs.count;
    return inputs.at;
}

bool coevo_results_read_values(coevo_results *results, const coevo_model *model)
{
    const coevo_hdf *file = results->reader->file;
    coevo_ledger *ledger = &results->ledger;
    size_t width = model->parameter_count, known = 0, unknown = 0;
    ledger->inputs = coevo_inputs_read(file, &ledger->input_count);
    double *values = COEVO_NEW(file->task, double, ledger->config_count *width);
    for (size_t i = 0; i < ledger->config_count; i++) {
        ledger->configs[i].values = values + i * width;
        for (size_t j = 0; j < width; j++)
            values[i * width + j] = model->parameters[j].preset;
    }

    for (const char **name = coevo_hdf_list(file, file->id); *name; name++) {
        hid_t found = coevo_hdf_check(
            file, H5Aexists_by_name(file->id, *name, "parameter_type", H5P_DEFAULT));
        if (!found)
            continue;
        hid_t dataset = coevo_hdf_dataset(file, *name, ledger->row_count, 1);
        size_t index = 0;
        while (index < width && strcmp(model->parameters[index].name, *name) != 0)
            index++;
        coevo_mark mark = coevo_scratch_mark(file->task);
        if (index < width)
            read_known(results, dataset, &model->parameters[index], values + index, width);
        else
            read_unknown(results, dataset, *name);
        known += index < width;
        unknown += index == width;
        coevo_scratch_release(file->task, mark);
        H5Dclose(dataset);
    }
    return known == width && unknown == 0;
}
