/* A results file's table of contents: which runs it has rows for, and how each stands.
 * docs/results.md defines the file. A ledger describes one that exists or one to be built. */
#ifndef COEVO_LEDGER_H
#define COEVO_LEDGER_H

#include "coevo/graph.h"
#include "coevo/model.h"

#include <stdint.h>

enum { COEVO_CAUSE_WIDTH = 160, COEVO_ARITHMETIC_WIDTH = 96 };
enum { COEVO_SECONDS, COEVO_TRAIN_SECONDS, COEVO_RESOURCE_COUNT };
typedef enum { COEVO_RUN_PENDING, COEVO_RUN_DONE, COEVO_RUN_FAILED } coevo_standing;

#define COEVO_NO_ROW UINT32_MAX

/* The axes of a row's results. */
typedef struct {
    const coevo_output *metrics, *quantities;
    size_t metric_count, quantity_count, step_count;
} coevo_shape;

/* A set of parameter values within an experiment. */
typedef struct {
    const char *experiment;
    const double *values;    /* as coevo_model_fill takes them, with the ledger's inputs */
    coevo_estimate estimate; /* one read from a file has only its step_count */
    const char *misfit;      /* if not NULL, why this build cannot express the file's values */
} coevo_config;

typedef struct {
    int64_t number;
    uint32_t config, seed;
    uint32_t first;  /* the position of the first row that is this same run */
    uint32_t source; /* for a build: the old file's row that holds its results, or COEVO_NO_ROW */
    coevo_standing status;
    float seconds;     /* if it is done */
    const char *cause; /* if it failed */
} coevo_row;

/* Where a row's saved network lies. */
typedef struct {
    int64_t node_count; /* -1 if there is none */
    int64_t edge_start, edge_count, edge_room;
    uint64_t checksum;
} coevo_slot;

typedef struct {
    const char *model_name, *sweep_name, *sweep_text, *build;
    int model_version;
    coevo_shape shape;
    coevo_config *configs;
    coevo_row *rows;
    coevo_slot *slots; /* [row]; NULL if the file has no room for networks */
    coevo_input *inputs;
    size_t config_count, row_count, input_count;
} coevo_ledger;

/* The hashes of a shape's names, which are the same for every row. They last as long as
 * the task. */
const uint64_t *coevo_checksum_keys(coevo_task *task, const coevo_shape *shape);

/* Over one row's `series` and `summary`. NaN counts for nothing, nor does the order of names. */
uint64_t coevo_checksum(const coevo_shape *shape, const uint64_t *keys, const float *series,
                        const double *summary);
uint64_t coevo_checksum_network(int64_t node_count, const coevo_edge *edges, size_t edge_count);

/* The position of a name among some outputs, or -1. */
int coevo_output_find(const coevo_output *outputs, size_t count, const char *name);

/* The position of the row with this run number, or COEVO_NO_ROW. O(log rows). */
uint32_t coevo_ledger_find(const coevo_ledger *ledger, int64_t number);

/* Numbers the experiments in order of first row, and returns each configuration's. */
const uint32_t *coevo_ledger_number_experiments(coevo_task *task, const coevo_ledger *ledger,
                                                size_t *count);

/* How many rows have this status. */
size_t coevo_ledger_count(const coevo_ledger *ledger, coevo_standing status);

#endif
