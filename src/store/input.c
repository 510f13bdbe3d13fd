#include "coevo/input.h"

#include "coevo/format.h"
#include "coevo/hash.h"
#include "hdf.h"

static const double MOST_VALUES = 1e9;

static const int32_t *read_integers(const coevo_hdf *file, hid_t dataset, const coevo_array *array)
{
    size_t count = array->rows * array->columns;
    int32_t *narrow = COEVO_NEW(file->task, int32_t, count);
    coevo_mark mark = coevo_scratch_mark(file->task);
    int64_t *wide = COEVO_SCRATCH(file->task, int64_t, count);
    coevo_hdf_read(file, dataset, H5T_NATIVE_INT64, 0, array->rows, wide);
    for (size_t i = 0; i < count; i++) {
        if (wide[i] < INT32_MIN || wide[i] > INT32_MAX)
            coevo_task_fail(file->task, COEVO_BAD_INPUT,
                            "%s: `%s` holds a whole number that does not fit in 32 bits",
                            file->path, array->name);
        narrow[i] = (int32_t)wide[i];
    }
    coevo_scratch_release(file->task, mark);
    return narrow;
}

/* False if the dataset is not one of the file's contents. */
static bool read_array(const coevo_hdf *file, hid_t dataset, coevo_array *array)
{
    hid_t type = coevo_hdf_check(file, H5Dget_type(dataset));
    H5T_class_t class = H5Tget_class(type);
    H5Tclose(type);
    hsize_t lengths[H5S_MAX_RANK];
    int rank = coevo_hdf_shape(file, dataset, lengths);
    bool whole = class == H5T_INTEGER || class == H5T_ENUM; /* h5py's booleans are enums */
    if (rank < 1 || rank > 2 || !(whole || class == H5T_FLOAT))
        return false;
    if ((double)lengths[0] * (double)lengths[1] > MOST_VALUES)
        coevo_task_fail(file->task, COEVO_BAD_INPUT, "%s: `%s` holds more than %.0f values",
                        file->path, array->name, MOST_VALUES);

    array->rows = lengths[0];
    array->columns = lengths[1];
    if (whole) {
        array->integers = read_integers(file, dataset, array);
    } else {
        double *reals = COEVO_NEW(file->task, double, array->rows * array->columns);
        coevo_hdf_read(file, dataset, H5T_NATIVE_DOUBLE, 0, array->rows, reals);
        array->reals = reals;
    }
    return true;
}

coevo_input coevo_hdf_read_input(const coevo_hdf *file, hid_t group, const char *path)
{
    COEVO_ARRAY(coevo_array) arrays = {0};
    for (const char **name = coevo_hdf_list(file, group); *name; name++) {
        coevo_array array = {.name = *name};
        hid_t dataset = coevo_hdf_check(file, H5Dopen2(group, *name, H5P_DEFAULT));
        if (read_array(file, dataset, &array))
            COEVO_PUSH(file->task, arrays, array);
        H5Dclose(dataset);
    }
    return (coevo_input){path, arrays.at, arrays.count};
}

coevo_input coevo_input_load(coevo_task *task, const char *path, const char *kind)
{
    const char *kept = coevo_format(task, "%s", path);
    coevo_hdf *file = coevo_hdf_open(task, kept, kind);
    coevo_input input = coevo_hdf_read_input(file, file->id, kept);
    coevo_hdf_close(file);
    return input;
}

uint64_t coevo_input_digest(const coevo_input *input)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < input->array_count; i++) {
        const coevo_array *array = &input->arrays[i];
        size_t count = array->rows * array->columns;
        digest = coevo_hash_mix(digest + coevo_hash_text(array->name)) + array->columns;
        digest = array->integers
                     ? coevo_hash_bytes(digest, array->integers, count * sizeof *array->integers)
                     : coevo_hash_bytes(digest, array->reals, count * sizeof *array->reals);
    }
    return digest;
}
