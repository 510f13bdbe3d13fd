/* A short table of results: for each configuration, the values that vary within its experiment and
 * the means of some outputs over its finished seeds. */
#ifndef COEVO_TABLE_H
#define COEVO_TABLE_H

#include "coevo/results.h"

/* The file's values must have been read. `columns` holds names of outputs, separated by commas. */
void coevo_table_print(coevo_task *task, const coevo_results *results, const coevo_model *model,
                       const char *columns);

#endif
