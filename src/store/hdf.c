#include "hdf.h"

#include "coevo/disk.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PAGE = 4096, NEARLY_FULL = 1 << 20 };

void coevo_hdf_start(void)
{
    static bool started;
    if (started)
        return;
    started = true;
    /* Locks would keep readers out. The variable, unlike the property, works in every HDF5. */
    setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1);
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
