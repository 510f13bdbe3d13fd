#include "hdf.h"

#include "coevo/disk.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PAGE = 4096, NEARLY_FULL = 1 << 20 };

void coevo_hdf_start(void)
{
    /* HDF5's exit handler crashes on a file whose closing failed, as it does on a full disk. */
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

static herr_t keep_innermost(unsigned depth, const H5E_error2_t *entry, void *cause)
{
    if (depth == 0)
        coevo_error_set(cause, "%s", entry->desc);
    return 0;
}

hid_t coevo_hdf_check(const coevo_hdf *file, hid_t result)
{
    if (result >= 0)
        return result;
    int system_error = errno;
    coevo_error cause = {"unknown error"};
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &cause);
    if (!file->writing)
        coevo_task_fail(file->task, COEVO_BAD_INPUT, "%s is truncated or damaged (HDF5: %s)",
                        file->path, cause.message);
    /* MPI-IO loses errno, so the file system is asked. */
    if (coevo_disk_free(file->path) < NEARLY_FULL)
        system_error = ENOSPC;
    bool no_room = system_error == ENOSPC || system_error == EDQUOT || system_error == EFBIG;
    coevo_task_fail(file->task, COEVO_FAILED, "cannot write %s: %s", file->path,
                    no_room ? strerror(system_error) : cause.message);
}

void coevo_hdf_refuse(const coevo_hdf *file, const char *dataset)
{
    coevo_task_fail(file->task, COEVO_BAD_INPUT,
                    "%s was altered or damaged: its `%s` is missing or not as coevo wrote it",
                    file->path, dataset);
}

static void release(void *resource)
{
    const coevo_hdf *file = resource;
    if (file->id > 0)
        H5Fclose(file->id);
}

static coevo_hdf *new_file(coevo_task *task, const char *path, bool writing)
{
    coevo_hdf_start();
    coevo_hdf *file = coevo_task_defer(task, sizeof *file, release);
    *file = (coevo_hdf){.task = task, .path = path, .writing = writing};
    return file;
}

static hid_t serial_access(void)
{
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fclose_degree(access, H5F_CLOSE_STRONG);
    H5Pset_file_locking(access, false, true);
    return access;
}

static void check_readable(coevo_task *task, const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0 || access(path, R_OK) != 0)
        coevo_task_fail(task, COEVO_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(facts.st_mode))
        coevo_task_fail(task, COEVO_BAD_INPUT, "%s is not a file", path);
    if (facts.st_size == 0)
        coevo_task_fail(task, COEVO_BAD_INPUT, "%s is empty", path);
}

static void check_kind(const coevo_hdf *file, const char *wanted)
{
    const char *kind = coevo_hdf_get_text(file, file->id, "coevo_kind");
    double version = coevo_hdf_get_number(file, file->id, "format_version");
    if (!kind || !(version >= 1))
        coevo_task_fail(file->task, COEVO_BAD_INPUT,
                        "%s is an HDF5 file, but not a %s file written by coevo", file->path,
                        wanted);
    if (strcmp(kind, wanted) != 0)
        coevo_task_fail(file->task, COEVO_BAD_INPUT, "%s is a %s file, not a %s file", file->path,
                        kind, wanted);
    if (version > COEVO_FORMAT_VERSION)
        coevo_task_fail(file->task, COEVO_BAD_INPUT,
                        "%s is in format %g, and this coevo reads up to format %d: upgrade coevo",
                        file->path, version, COEVO_FORMAT_VERSION);
}

coevo_hdf *coevo_hdf_open(coevo_task *task, const char *path, const char *kind)
{
    coevo_hdf *file = new_file(task, path, false);
    check_readable(task, path);
    hid_t access = serial_access();
    file->id = H5Fopen(path, H5F_ACC_RDONLY, access);
    if (file->id < 0) {
        hid_t errors = H5Eget_current_stack();
        if (H5Fis_hdf5(path) <= 0)
            coevo_task_fail(task, COEVO_BAD_INPUT, "%s is not an HDF5 file, so not a %s file", path,
                            kind);
        H5Eset_current_stack(errors);
        coevo_hdf_check(file, file->id);
    }
    H5Pclose(access);
    check_kind(file, kind);
    return file;
}

coevo_hdf *coevo_hdf_create(coevo_task *task, const char *path, const char *kind)
{
    coevo_hdf *file = new_file(task, path, true);
    hid_t creation = H5Pcreate(H5P_FILE_CREATE), access = serial_access();
    H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    H5Pset_attr_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    H5Pset_obj_track_times(creation, false);
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    H5Pset_alignment(access, PAGE / 2, PAGE);
    file->id = coevo_hdf_check(file, H5Fcreate(path, H5F_ACC_TRUNC, creation, access));
    H5Pclose(creation);
    H5Pclose(access);
    coevo_hdf_set_text(file, file->id, "coevo_kind", kind);
    coevo_hdf_set_number(file, file->id, "format_version", H5T_STD_I32LE, COEVO_FORMAT_VERSION);
    return file;
}

void coevo_hdf_close(coevo_hdf *file)
{
    hid_t id = file->id;
    file->id = 0;
    coevo_hdf_check(file, H5Fclose(id));
}

hid_t coevo_hdf_string_type(void)
{
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5T_CSET_UTF8);
    return type;
}

/* Moves a string that HDF5 allocated into the task. */
static const char *adopt(coevo_task *task, char *text)
{
    if (!text)
        return "";
    size_t size = strlen(text) + 1;
    const char *copy = memcpy(COEVO_NEW(task, char, size), text, size);
    H5free_memory(text);
    return copy;
}

/* Opens an attribute that holds one value, or returns 0. */
static hid_t open_single(const coevo_hdf *file, hid_t object, const char *name)
{
    if (!coevo_hdf_check(file, H5Aexists(object, name)))
        return 0;
    hid_t attribute = coevo_hdf_check(file, H5Aopen(object, name, H5P_DEFAULT));
    hid_t space = H5Aget_space(attribute);
    bool single = H5Sget_simple_extent_npoints(space) == 1;
    H5Sclose(space);
    if (!single)
        H5Aclose(attribute);
    return single ? attribute : 0;
}

const char *coevo_hdf_get_text(const coevo_hdf *file, hid_t object, const char *name)
{
    hid_t attribute = open_single(file, object, name);
    if (!attribute)
        return NULL;
    hid_t type = H5Aget_type(attribute);
    const char *text = NULL;
    if (H5Tis_variable_str(type) > 0) {
        char *variable = NULL;
        coevo_hdf_check(file, H5Aread(attribute, type, &variable));
        text = adopt(file->task, variable);
    } else if (H5Tget_class(type) == H5T_STRING) {
        char *fixed = COEVO_NEW(file->task, char, H5Tget_size(type) + 1);
        coevo_hdf_check(file, H5Aread(attribute, type, fixed));
        text = fixed;
    }
    H5Tclose(type);
    H5Aclose(attribute);
    return text;
}

double coevo_hdf_get_number(const coevo_hdf *file, hid_t object, const char *name)
{
    hid_t attribute = open_single(file, object, name);
    if (!attribute)
        return NAN;
    double value;
    if (H5Aread(attribute, H5T_NATIVE_DOUBLE, &value) < 0)
        value = NAN;
    H5Aclose(attribute);
    return value;
}

static void set_attribute(const coevo_hdf *file, hid_t object, const char *name, hid_t stored,
                          hid_t native, const void *value)
{
    hid_t space = H5Screate(H5S_SCALAR);
    hid_t attribute =
        coevo_hdf_check(file, H5Acreate2(object, name, stored, space, H5P_DEFAULT, H5P_DEFAULT));
    coevo_hdf_check(file, H5Awrite(attribute, native, value));
    coevo_hdf_check(file, H5Aclose(attribute));
    H5Sclose(space);
}

void coevo_hdf_set_text(const coevo_hdf *file, hid_t object, const char *name, const char *text)
{
    hid_t type = coevo_hdf_string_type();
    set_attribute(file, object, name, type, type, &text);
    H5Tclose(type);
}

void coevo_hdf_set_number(const coevo_hdf *file, hid_t object, const char *name, hid_t type,
                          double value)
{
    set_attribute(file, object, name, type, H5T_NATIVE_DOUBLE, &value);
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
        bool repeated = i > 0 && read[i] && strcmp(read[i], strings[i - 1]) == 0;
        if (repeated)
            H5free_memory(read[i]);
        strings[i] = repeated ? strings[i - 1] : adopt(file->task, read[i]);
    }
    return strings;
}
