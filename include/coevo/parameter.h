/* Models, parameters and their values as users name and type them. */
#ifndef COEVO_PARAMETER_H
#define COEVO_PARAMETER_H

#include "coevo/model.h"
#include "coevo/text.h"

/* These two refuse an unknown name with the nearest valid one. `models` ends with NULL. */
coevo_status coevo_model_find(const coevo_model *const *models, const char *name,
                              const coevo_model **model, coevo_error *error);
coevo_status coevo_parameter_find(const coevo_model *model, const char *name, size_t *index,
                                  coevo_error *error);

/* "integer", "real", "boolean", "choice" or "file". */
const char *coevo_type_name(coevo_type type);

/* Reads a value of any type but a file, and checks its range. */
coevo_status coevo_parameter_parse(const coevo_parameter *parameter, const char *text,
                                   double *value, coevo_error *error);

/* The reverse. A file's path is the sweep's to know, so that gives "". */
coevo_word coevo_parameter_format(const coevo_parameter *parameter, double value);

/* What the parameter may be, in words: "0 to 1", "gat, similarity or random". */
coevo_word coevo_parameter_range(const coevo_parameter *parameter);

#endif
