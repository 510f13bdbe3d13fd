/* The datasets that hold results, described once for those who create, read and write them. */
#ifndef COEVO_STORE_LAYOUT_H
#define COEVO_STORE_LAYOUT_H

#include "coevo/results.h"
#include "hdf.h"

#define COEVO_DRAFT_SUFFIX ".tmp"
#define COEVO_NETWORKS "saved_networks"
#define COEVO_EDGES COEVO_NETWORKS "/edges"
#define COEVO_INPUTS "saved_inputs"

typedef enum {
    COEVO_STORED_STRING,
    COEVO_STORED_CHAR,
    COEVO_STORED_BOOL,
    COEVO_STORED_INT8,
    COEVO_STORED_INT32,
    COEVO_STORED_INT64,
    COEVO_STORED_UINT64,
    COEVO_STORED_FLOAT32,
    COEVO_STORED_FLOAT64,
} coevo_stored;

/* The type in memory. Not for strings. */
hid_t coevo_stored_type(coevo_stored stored);

coevo_stored coevo_stored_as(const coevo_parameter *parameter);

typedef enum {
    COEVO_AXIS_NONE,
    COEVO_AXIS_METRIC,
    COEVO_AXIS_STEP,
    COEVO_AXIS_QUANTITY,
    COEVO_AXIS_RESOURCE,
    COEVO_AXIS_ARITHMETIC,
    COEVO_AXIS_CAUSE,
    COEVO_AXIS_COUNT,
} coevo_axis;

size_t coevo_axis_length(const coevo_shape *shape, coevo_axis axis);

/* A dataset with a row for each run, and the member of a struct that holds its values. */
typedef struct {
    const char *name, *description;
    size_t member;
    coevo_stored stored;
    coevo_axis axes[2]; /* after `run` */
} coevo_field;

/* The members of a coevo_block, in the order in which a run is committed. */
enum { COEVO_FIELD_SERIES = 0, COEVO_FIELD_STATUS = 8, COEVO_FIELD_COUNT };
extern const coevo_field coevo_fields[COEVO_FIELD_COUNT];

/* The members of a coevo_slot. Each takes eight bytes. */
enum { COEVO_SLOT_FIELD_COUNT = 5 };
extern const coevo_field coevo_slot_fields[COEVO_SLOT_FIELD_COUNT];

/* The bytes of all of a row's fields. */
size_t coevo_row_bytes(const coevo_shape *shape);

/* Opens a field's dataset, and refuses the file unless it has the ledger's shape. */
hid_t coevo_field_open(const coevo_hdf *file, const coevo_field *field, const coevo_ledger *ledger);

void coevo_field_read(const coevo_hdf *file, hid_t dataset, const coevo_field *field, size_t first,
                      size_t count, coevo_block *block);
void coevo_field_write(const coevo_hdf *file, hid_t dataset, const coevo_field *field, size_t first,
                       size_t count, const coevo_block *block);
void coevo_slots_write(const coevo_hdf *file, hid_t dataset, const coevo_field *field, size_t first,
                       size_t count, const coevo_slot *slots);

/* A file that is open for reading. Without networks, `edges` is 0. */
struct coevo_reader {
    coevo_hdf *file;
    hid_t fields[COEVO_FIELD_COUNT], edges;
    hsize_t *config_rows; /* the first row of each configuration */
};

/* Reads a row's saved edges into scratch memory. */
const coevo_edge *coevo_results_read_edges(const coevo_results *results, size_t row);

/* The copies of the input files. Each has its name as its path. */
coevo_input *coevo_inputs_read(const coevo_hdf *file, size_t *count);

/* Creates every dataset and attribute, and fills those of the design. */
void coevo_layout_create(const coevo_hdf *file, const coevo_model *model,
                         const coevo_ledger *ledger);

/* Marks as failed the pending runs that crashed their process, and returns whether any did. */
bool coevo_crashes_apply(coevo_task *task, const char *path, coevo_ledger *ledger);
void coevo_crashes_forget(coevo_task *task, const char *path);

#endif
