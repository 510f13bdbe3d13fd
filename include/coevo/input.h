/* Input files, as `coevo import` writes them.
 *
 * An input file is an HDF5 file with the root attributes `coevo_kind` and `format_version` = 1.
 * Its contents are its numeric root datasets of one or two dimensions; all else is ignored. */
#ifndef COEVO_INPUT_H
#define COEVO_INPUT_H

#include "coevo/model.h"

/* Reads a file into the task's memory, or fails the task with COEVO_BAD_INPUT. */
coevo_input coevo_input_load(coevo_task *task, const char *path, const char *kind);

/* A hash of the contents, which stands for the file in a run's identity. O(size). */
uint64_t coevo_input_digest(const coevo_input *input);

#endif
