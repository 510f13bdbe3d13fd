#include "hdf.h"

#include "coevo/format.h"

#include <errno.h>
#include <string.h>

hid_t coevo_hdf_string_type(void)
{
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5T_CSET_UTF8);
    return type;
}

bool coevo_hdf_has(const coevo_hdf *file, const char *name)
{
    return H5Lexists(file->id, name, H5P_DEFAULT) > 0;
}

static bool is_dataset(const coevo_hdf *file, hid_t group, const char *name)
{
    H5L_info_t link;
    coevo_hdf_check(file, H5Lget_info(group, name, &link, H5P_DEFAULT));
    if (link.type != H5L_TYPE_HARD)
        return false;
    hid_t object = coevo_hdf_check(file, H5Oopen(group, name, H5P_DEFAULT));
    bool dataset = H5Iget_type(object) == H5I_DATASET;
    H5Oclose(object);
    return dataset;
}

const char **coevo_hdf_list(const coevo_hdf *file, hid_t group)
{
    H5G_info_t facts;
    coevo_hdf_check(file, H5Gget_info(group, &facts));
    const char **names = COEVO_NEW(file->task, const char *, facts.nlinks + 1);
    for (size_t i = 0, count = 0; i < facts.nlinks; i++) {
        enum { LONGEST_NAME = 256 };
        char *name = COEVO_NEW(file->task, char, LONGEST_NAME);
        coevo_hdf_check(file, H5Lget_name_by_idx(group, ".", H5_INDEX_NAME, H5_ITER_INC, i, name,
                                                 LONGEST_NAME, H5P_DEFAULT));
        if (is_dataset(file, group, name))
            names[count++] = name;
    }
    return names;
}

int coevo_hdf_shape(const coevo_hdf *file, hid_t dataset, hsize_t lengths[H5S_MAX_RANK])
{
    for (int axis = 0; axis < H5S_MAX_RANK; axis++)
        lengths[axis] = 1;
    hid_t space = coevo_hdf_check(file, H5Dget_space(dataset));
    int rank = H5Sget_simple_extent_dims(space, lengths, NULL);
    H5Sclose(space);
    return rank;
}

static hid_t open_dataset(const coevo_hdf *file, const char *name, hsize_t lengths[H5S_MAX_RANK])
{
    if (!coevo_hdf_has(file, name))
        coevo_hdf_refuse(file, name);
    hid_t dataset = coevo_hdf_check(file, H5Dopen2(file->id, name, H5P_DEFAULT));
    int rank = coevo_hdf_shape(file, dataset, lengths);
    if (rank < 1 || rank > 3)
        coevo_hdf_refuse(file, name);
    return dataset;
}

hid_t coevo_hdf_dataset(const coevo_hdf *file, const char *name, size_t rows, size_t row_size)
{
    hsize_t lengths[H5S_MAX_RANK];
    hid_t dataset = open_dataset(file, name, lengths);
    if (lengths[0] != rows || lengths[1] * lengths[2] != row_size)
        coevo_hdf_refuse(file, name);
    return dataset;
}

size_t coevo_hdf_length(const coevo_hdf *file, const char *name)
{
    hsize_t lengths[H5S_MAX_RANK];
    H5Dclose(open_dataset(file, name, lengths));
    return lengths[0];
}

/* Reads into `into` or, if that is NULL, writes from `from`. */
static void transfer(const coevo_hdf *file, hid_t dataset, hid_t type, size_t first, size_t count,
                     void *into, const void *from)
{
    hsize_t start[H5S_MAX_RANK] = {first}, lengths[H5S_MAX_RANK];
    int rank = coevo_hdf_shape(file, dataset, lengths);
    lengths[0] = count;
    if (lengths[0] * lengths[1] * lengths[2] == 0)
        return;
    hid_t stored = H5Dget_space(dataset), held = H5Screate_simple(rank, lengths, NULL);
    coevo_hdf_check(file, H5Sselect_hyperslab(stored, H5S_SELECT_SET, start, NULL, lengths, NULL));
    errno = 0;
    coevo_hdf_check(file, into ? H5Dread(dataset, type, held, stored, H5P_DEFAULT, into)
                               : H5Dwrite(dataset, type, held, stored, H5P_DEFAULT, from));
    H5Sclose(held);
    H5Sclose(stored);
}

void coevo_hdf_read(const coevo_hdf *file, hid_t dataset, hid_t type, size_t first, size_t count,
                    void *values)
{
    transfer(file, dataset, type, first, count, values, NULL);
}

void coevo_hdf_write(const coevo_hdf *file, hid_t dataset, hid_t type, size_t first, size_t count,
                     const void *values)
{
    transfer(file, dataset, type, first, count, NULL, values);
}

const char **coevo_hdf_read_strings(const coevo_hdf *file, hid_t dataset, const hsize_t *rows,
                                    size_t count)
{
    char **read = COEVO_NEW(file->task, char *, count);
    const char **strings = (const char **)read;
    hid_t type = coevo_hdf_string_type();
    if (rows && count > 0) {
        hid_t stored = H5Dget_space(dataset), held = H5Screate_simple(1, &(hsize_t){count}, NULL);
        coevo_hdf_check(file, H5Sselect_elements(stored, H5S_SELECT_SET, count, rows));
        coevo_hdf_check(file, H5Dread(dataset, type, held, stored, H5P_DEFAULT, read));
        H5Sclose(held);
        H5Sclose(stored);
    } else {
        coevo_hdf_read(file, dataset, type, 0, count, read);
    }
    H5Tclose(type);
    for (size_t i = 0; i < count; i++) {
        char *allocated = read[i];
        const char *text = allocated ? allocated : "";
        bool repeated = i > 0 && strcmp(text, strings[i - 1]) == 0;
        strings[i] = repeated ? strings[i - 1] : coevo_format(file->task, "%s", text);
        H5free_memory(allocated);
    }
    return strings;
}
