/* Writes indented JSON to standard output. Start from a zeroed struct. `key` is NULL inside an
 * array and for the outermost value. */
#ifndef COEVO_JSON_H
#define COEVO_JSON_H

#include "coevo/model.h"

#include <stdbool.h>

typedef struct {
    char closers[32];
    int depth;
    bool after_value;
} coevo_json;

void coevo_json_object(coevo_json *json, const char *key);
void coevo_json_array(coevo_json *json, const char *key);

/* Closes the innermost object or array. */
void coevo_json_end(coevo_json *json);

/* NULL text, NaN and the infinities are written as null. */
void coevo_json_string(coevo_json *json, const char *key, const char *text);
void coevo_json_number(coevo_json *json, const char *key, double number);
void coevo_json_boolean(coevo_json *json, const char *key, bool value);

/* A parameter's "default"; and its "minimum" and "maximum", or its choices under the key. */
void coevo_json_default(coevo_json *json, const coevo_parameter *parameter);
void coevo_json_bounds(coevo_json *json, const coevo_parameter *parameter, const char *choices_key);

#endif
