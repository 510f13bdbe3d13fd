/* Reading and building results files. Each function fails its task if it cannot do its job.
 *
 * A file changes in two ways. A build lays it out, whole, under another name, and renames it into
 * place. A writer (writer.h) fills in pending rows and changes nothing else. So a kill at any
 * moment leaves a sound file, and a reader needs no lock. */
#ifndef COEVO_RESULTS_H
#define COEVO_RESULTS_H

#include "coevo/ledger.h"

/* The results of some consecutive rows, in the file's own layout. */
typedef struct {
    const coevo_shape *shape;
    size_t capacity;
    float *series;
    double *summary;
    int8_t *has_metric, *has_quantity;
    double (*cost)[COEVO_RESOURCE_COUNT];
    uint64_t *checksum;
    char (*arithmetic)[COEVO_ARITHMETIC_WIDTH];
    char (*cause)[COEVO_CAUSE_WIDTH];
    int8_t *status;
} coevo_block;

/* Scratch memory for as many of `rows` as fit in a few megabytes, and for at least one. */
coevo_block coevo_block_new(coevo_task *task, const coevo_shape *shape, size_t rows);

/* A file that is open for reading, as it stood when it was opened. */
typedef struct {
    coevo_ledger ledger;
    const int8_t *has_metric, *has_quantity; /* [row][label] */
    bool amended; /* the ledger knows of a crash or of damage that the file does not yet record */
    struct coevo_reader *reader;
} coevo_results;

/* Needs no model, and so leaves the configurations' values and the inputs unread. */
coevo_results *coevo_results_open(coevo_task *task, const char *path);
void coevo_results_close(coevo_results *results);

/* Reads the inputs, and each configuration's values or misfit. A parameter that the file lacks
 * takes its default. Returns whether the file has exactly the model's parameters. */
bool coevo_results_read_values(coevo_results *results, const coevo_model *model);

/* Reads as many of the rows from `first` up to `end` as the block holds, and returns how many. */
size_t coevo_results_read(const coevo_results *results, size_t first, size_t end,
                          coevo_block *block);

/* Checks the finished rows against their checksums: all, or those that are pending in `earlier`,
 * a ledger of the same rows. Damaged ones become pending in the ledger, with a cause. Returns how
 * many there are. */
size_t coevo_results_verify(coevo_results *results, const coevo_ledger *earlier);

/* About the bytes that a file takes, without the networks of the runs that are yet to be done. */
double coevo_results_size(const coevo_ledger *ledger, const coevo_model *model);

/* Refuses a model whose parameters and outputs are not all named differently from each other and
 * from the file's own datasets: a reader makes a variable of each. */
void coevo_results_check_names(coevo_task *task, const coevo_model *model);

/* Builds the file that a ledger describes, taking each row's results from its source in `old`,
 * which may be NULL. If `backup` is not NULL, the file that is replaced stays under that name.
 * The caller holds the lock. */
void coevo_results_build(coevo_task *task, const char *path, const coevo_model *model,
                         const coevo_ledger *ledger, const coevo_results *old, const char *backup);

#endif
