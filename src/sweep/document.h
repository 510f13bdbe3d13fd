/* A YAML document as a tree, with aliases and merge keys resolved and no key given twice. */
#ifndef COEVO_SWEEP_DOCUMENT_H
#define COEVO_SWEEP_DOCUMENT_H

#include "coevo/sweep.h"
#include "coevo/task.h"

#include <yaml.h>

typedef enum { COEVO_NOTHING, COEVO_SCALAR, COEVO_LIST, COEVO_MAPPING } coevo_node_kind;

typedef struct coevo_node {
    coevo_node_kind kind;
    uint32_t count; /* of a list's items or a mapping's pairs; 0 for the others */
    coevo_place place;
    union {
        const char *text;               /* as it was typed, for a scalar and for nothing */
        const struct coevo_node *items; /* in a mapping, keys and their values alternate */
    };
} coevo_node;

/* Keys are scalars, and each is followed by its value. */
#define COEVO_FOR_EACH_KEY(key, mapping)             \
    for (const coevo_node *(key) = (mapping)->items; \
         (key) < (mapping)->items + 2 * (size_t)(mapping)->count; (key) += 2)

/* What is being read, for messages. */
typedef struct {
    coevo_task *task;
    const char *name;
} coevo_source;

/* Puts "NAME:LINE:COLUMN: " before the message. */
void coevo_place_prefix(const char *name, coevo_place place, coevo_error *error);

/* Ends the task with COEVO_BAD_INPUT and a message about a place in the source. */
_Noreturn void coevo_refuse(const coevo_source *source, coevo_place place, const char *format, ...)
    COEVO_PRINTF(3, 4);

/* What libyaml allocates. It outlives the task, so that it can be freed after a refusal. */
typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
} coevo_yaml;

/* Reads UTF-8 text into the task's memory. `yaml` starts zeroed, and the caller frees it. */
coevo_node coevo_document_read(const coevo_source *source, coevo_yaml *yaml, const char *text,
                               size_t size);
void coevo_yaml_free(coevo_yaml *yaml);

/* A scalar as if it stood unquoted in a file, where "null" and "~" are nothing. */
coevo_node coevo_node_plain(const char *text);

#endif
