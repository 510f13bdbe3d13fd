/* Filling in pending rows from many processes at once, through MPI-IO.
 *
 * The process that computed a run puts its series and its edges, syncs, and reports the outcome.
 * One process commits outcomes: it writes their small columns, syncs, writes their statuses and
 * syncs again. A status of "done" thus never reaches the disk before the results that it vouches
 * for. No metadata changes, so there is nothing for a kill to corrupt.
 *
 * Each function fails the task that it is given, which need not be the one that opened the file. */
#ifndef COEVO_WRITER_H
#define COEVO_WRITER_H

#include "coevo/ledger.h"

typedef struct coevo_writer coevo_writer;

/* How one row's run ended. In an array, each is followed by its summary. */
typedef struct {
    uint32_t row;
    coevo_standing status;
    uint64_t checksum;
    double cost[COEVO_RESOURCE_COUNT];
    coevo_slot slot;
    char arithmetic[COEVO_ARITHMETIC_WIDTH], cause[COEVO_CAUSE_WIDTH];
    double summary[]; /* [the model's quantities] */
} coevo_outcome;

static inline size_t coevo_outcome_size(const coevo_model *model)
{
    return sizeof(coevo_outcome) + model->quantity_count * sizeof(double);
}

/* Sets up the libraries. It must precede MPI_Init. */
void coevo_writer_prepare(void);

/* Removes what a sweep left beside the file. The caller holds the lock. */
void coevo_writer_tidy(coevo_task *task, const char *path);

/* Both are collective over MPI_COMM_WORLD. The model's outputs must be the first of the file's. */
coevo_writer *coevo_writer_open(coevo_task *task, const char *path, const coevo_model *model);
void coevo_writer_close(coevo_task *task, coevo_writer *writer);

/* The lengths of the file's axes, without their labels. */
const coevo_shape *coevo_writer_shape(const coevo_writer *writer);

/* The file's copies of the inputs, so that all processes compute from the very same numbers. */
const coevo_input *coevo_writer_inputs(const coevo_writer *writer);

void coevo_writer_put_series(coevo_task *task, coevo_writer *writer, size_t first_row, size_t count,
                             const float *series);
void coevo_writer_put_edges(coevo_task *task, coevo_writer *writer, const coevo_slot *slot,
                            const coevo_edge *edges);
void coevo_writer_sync(coevo_task *task, coevo_writer *writer);

/* Sorts the outcomes by row, and commits them. */
void coevo_writer_commit(coevo_task *task, coevo_writer *writer, void *outcomes, size_t count);

#endif
