/* What a model is to the engine: a table of parameters, tables of outputs, an estimate of cost,
 * and a pure function from parameters and a seed to results. A model knows no MPI, YAML or HDF5,
 * and the engine knows no model.
 *
 * One list declares each parameter once, and gives both the settings struct and the table:
 *
 *     #define PARAMETERS(X) \
 *         X(INTEGER, steps, 50, 0, 1000, "Steps to simulate")   // default, least, greatest
 *         X(REAL, rate, 0.1, 0, 1, "Chance per step")
 *         X(BOOLEAN, noisy, true, "Whether to add noise")
 *         X(CHOICE, rule, rule_name, "The update rule")         // the first choice is the default
 *         X(FILE, network, "network", "The starting graph")     // the kind of file
 *
 *     typedef struct { PARAMETERS(COEVO_FIELD) } settings;
 *     #define ROW(type, name, ...) \
 *         COEVO_PARAMETER(offsetof(settings, name), type, name, __VA_ARGS__)
 *     static const coevo_parameter parameters[] = {PARAMETERS(ROW)};
 */
#ifndef COEVO_MODEL_H
#define COEVO_MODEL_H

#include "coevo/error.h"
#include "coevo/task.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ---- Input files ---- */

/* One numeric dataset, row-major. Whole numbers fill `integers` and others `reals`; the other
 * pointer is NULL. A one-dimensional dataset has one column. */
typedef struct {
    const char *name;
    size_t rows, columns;
    const int32_t *integers;
    const double *reals;
} coevo_array;

/* The numeric datasets of an imported file. Nothing vouches for their contents, so a model checks
 * them before it trusts them. */
typedef struct {
    const char *path;
    const coevo_array *arrays;
    size_t array_count;
} coevo_input;

/* NULL if the file has no such dataset. */
const coevo_array *coevo_input_find(const coevo_input *input, const char *name);

/* ---- Parameters ---- */

typedef enum { COEVO_INTEGER, COEVO_REAL, COEVO_BOOLEAN, COEVO_CHOICE, COEVO_FILE } coevo_type;

typedef struct {
    const char *name, *description;
    coevo_type type;
    size_t offset;                    /* of its field in the settings struct */
    double preset, least, greatest;   /* the default, and the range with both ends */
    const char *(*choice)(int index); /* a choice's names, then NULL; runs are known by the name */
    const char *file_kind;            /* what the file's `coevo_kind` attribute must say */
} coevo_parameter;

typedef int coevo_field_INTEGER;
typedef double coevo_field_REAL;
typedef bool coevo_field_BOOLEAN;
typedef int coevo_field_CHOICE;
typedef const coevo_input *coevo_field_FILE; /* NULL if none was given */
#define COEVO_FIELD(type, name, ...) coevo_field_##type name;

#define COEVO_PARAMETER(field_offset, kind, field, ...) \
    {.name = #field, .type = COEVO_##kind, .offset = (field_offset), COEVO_ROW_##kind(__VA_ARGS__)},
#define COEVO_ROW_REAL(value, low, high, text) \
    .preset = (value), .least = (low), .greatest = (high), .description = (text)
#define COEVO_ROW_INTEGER COEVO_ROW_REAL
#define COEVO_ROW_BOOLEAN(value, text) COEVO_ROW_REAL(value, 0, 1, text)
#define COEVO_ROW_CHOICE(names, text) .choice = (names), .description = (text)
#define COEVO_ROW_FILE(kind, text) .file_kind = (kind), .description = (text)

/* ---- Outputs ---- */

/* A metric, which has a value at each step, or a quantity, which has one for the run. */
typedef struct {
    const char *name, *description;
} coevo_output;

/* A table of details, which a run writes only for someone who looks inside it. */
typedef enum { COEVO_CELL_INTEGER, COEVO_CELL_REAL, COEVO_CELL_TEXT } coevo_cell_type;

typedef struct {
    const char *name;
    coevo_cell_type type;
} coevo_column;

typedef struct {
    const char *name;
    const coevo_column *columns;
    size_t column_count;
} coevo_table;

typedef union {
    int64_t integer;
    double real;
    const char *text;
} coevo_cell;

typedef struct {
    bool (*wants)(void *context, const coevo_table *table);
    void (*take)(void *context, const coevo_table *table, const coevo_cell *row);
    void *context;
} coevo_sink;

/* ---- A run ---- */

typedef struct {
    coevo_task *task; /* memory, failure and the stop check */
    const void *settings;
    uint32_t seed;
    float *series;          /* [metric][step_count], NaN until recorded */
    size_t step_count;      /* as the model's estimate gave it */
    double *summary;        /* [quantity], NaN until set */
    double train_seconds;   /* the model adds the time that it spends learning */
    const coevo_sink *sink; /* may be NULL; results must not depend on it */
} coevo_run;

static inline void coevo_run_record(coevo_run *run, size_t metric, size_t step, double value)
{
    run->series[metric * run->step_count + step] = (float)value;
}

static inline bool coevo_run_wants(const coevo_run *run, const coevo_table *table)
{
    return run->sink && run->sink->wants(run->sink->context, table);
}

/* Only for a table that the run wants. */
static inline void coevo_run_emit(coevo_run *run, const coevo_table *table, const coevo_cell *row)
{
    run->sink->take(run->sink->context, table, row);
}

/* ---- A model ---- */

typedef struct {
    size_t step_count;   /* exact: the length of each series, step 0 included; 0 without series */
    double seconds;      /* expected, on one current core */
    double bytes;        /* expected peak of the task's memory */
    size_t nodes, edges; /* bounds on the final network, if the model has one */
} coevo_estimate;

typedef struct {
    const char *name, *description;
    int version; /* of the rules; raise it when equal settings no longer give equal results */

    const coevo_parameter *parameters;
    size_t parameter_count, settings_size;
    const coevo_output *metrics, *quantities;
    size_t metric_count, quantity_count;

    /* Optional. Two of the tables may be the final network: the nodes, whose first column numbers
     * them from 0, and the directed edges, whose first two columns are those numbers. */
    const coevo_table *const *tables;
    size_t table_count;
    const coevo_table *nodes, *edges;

    /* Optional. Refuses, before any work, settings that are each in range but wrong together, and
     * input files that are unfit. The other two functions only get settings that passed. */
    coevo_status (*check)(const void *settings, coevo_error *error);
    coevo_estimate (*estimate)(const void *settings);
    void (*simulate)(coevo_run *run);
} coevo_model;

/* The engine holds a configuration as one double per parameter: a boolean is 0 or 1, a choice its
 * index, and a file 0 for none or else 1 + its index in `inputs`. This fills the model's struct
 * from that form; with `values` NULL, from the defaults. */
void coevo_model_fill(const coevo_model *model, const double *values, const coevo_input *inputs,
                      void *settings);

/* Computes one run in a task of its own. The caller sets every field of `run` but `task` and
 * `train_seconds`; the output buffers need not be initialised. `stop` may be NULL. */
coevo_status coevo_model_simulate(const coevo_model *model, coevo_run *run, const coevo_stop *stop,
                                  coevo_error *error);

#endif
