/* HDF5 inside a task: a call that fails ends the task with a message, and the task's end closes
 * the file with all that is open in it. */
#ifndef COEVO_STORE_HDF_H
#define COEVO_STORE_HDF_H

#include "coevo/model.h"

#include <hdf5.h>

enum { COEVO_FORMAT_VERSION = 1 };

typedef struct coevo_hdf {
    coevo_task *task;
    const char *path;
    hid_t id;
    bool writing;
} coevo_hdf;

/* Silences the library. It must precede MPI_Init, lest MPI_Finalize close a file that failed. */
void coevo_hdf_start(void);

/* Opens, without a lock, a file of ours whose `coevo_kind` is `kind`, in a format that we read. */
coevo_hdf *coevo_hdf_open(coevo_task *task, const char *path, const char *kind);
coevo_hdf *coevo_hdf_create(coevo_task *task, const char *path, const char *kind);
void coevo_hdf_close(coevo_hdf *file);

/* Returns what an HDF5 function returned, unless that was a failure. */
hid_t coevo_hdf_check(const coevo_hdf *file, hid_t result);

/* Refuses a file that HDF5 reads but that is not laid out as it should be. */
_Noreturn void coevo_hdf_refuse(const coevo_hdf *file, const char *dataset);

/* ---- Attributes. A missing one reads as NULL or NaN. ---- */

const char *coevo_hdf_get_text(const coevo_hdf *file, hid_t object, const char *name);
double coevo_hdf_get_number(const coevo_hdf *file, hid_t object, const char *name);
void coevo_hdf_set_text(const coevo_hdf *file, hid_t object, const char *name, const char *text);
void coevo_hdf_set_number(const coevo_hdf *file, hid_t object, const char *name, hid_t type,
                          double value);

/* ---- Datasets. A row is one index along the first axis. ---- */

/* The type of a `const char *`, in memory and on disk. The caller closes it. */
hid_t coevo_hdf_string_type(void);

bool coevo_hdf_has(const coevo_hdf *file, const char *name);

/* The names of the datasets directly in a group, in alphabetical order and ending with NULL. */
const char **coevo_hdf_list(const coevo_hdf *file, hid_t group);

/* Returns the number of axes. Lengths past the last axis are 1. */
int coevo_hdf_shape(const coevo_hdf *file, hid_t dataset, hsize_t lengths[H5S_MAX_RANK]);

/* Opens a dataset, and refuses the file unless it has that many rows of that many values. */
hid_t coevo_hdf_dataset(const coevo_hdf *file, const char *name, size_t rows, size_t row_size);
size_t coevo_hdf_length(const coevo_hdf *file, const char *name);

void coevo_hdf_read(const coevo_hdf *file, hid_t dataset, hid_t type, size_t first, size_t count,
                    void *values);
void coevo_hdf_write(const coevo_hdf *file, hid_t dataset, hid_t type, size_t first, size_t count,
                     const void *values);

/* Reads the given rows of a dataset of strings; with `rows` NULL, the first `count`. */
const char **coevo_hdf_read_strings(const coevo_hdf *file, hid_t dataset, const hsize_t *rows,
                                    size_t count);

/* The contents of an input file, or of its copy in a results file. */
coevo_input coevo_hdf_read_input(const coevo_hdf *file, hid_t group, const char *path);

#endif
