#include "command.h"
#include "json.h"

#include <stdio.h>

/* ---- The vocabulary of JSON Schema, draft 7, which editors know best ---- */

static void begin(coevo_json *json, const char *key, const char *type, const char *description)
{
    coevo_json_object(json, key);
    if (type)
        coevo_json_string(json, "type", type);
    if (description)
        coevo_json_string(json, "description", description);
}

static void end(coevo_json *json, int levels)
{
    while (levels-- > 0)
        coevo_json_end(json);
}

/* The list ends with NULL. */
static void words(coevo_json *json, const char *key, const char *const *list)
{
    coevo_json_array(json, key);
    while (*list)
        coevo_json_string(json, NULL, *list++);
    end(json, 1);
}

/* These two open two levels. */
static void begin_mapping(coevo_json *json, const char *key, const char *description)
{
    begin(json, key, "object", description);
    coevo_json_boolean(json, "additionalProperties", false);
    coevo_json_object(json, "properties");
}

static void begin_alternatives(coevo_json *json, const char *key, const char *description)
{
    begin(json, key, NULL, description);
    coevo_json_array(json, "anyOf");
}

/* To one key of a model's sweep, or with NULL to the whole. */
static void refer(coevo_json *json, const char *key, const coevo_model *model, const char *part)
{
    char path[256];
    snprintf(path, sizeof path, "#/definitions/%s%s%s", model->name, part ? "/properties/" : "",
             part ? part : "");
    coevo_json_object(json, key);
    coevo_json_string(json, "$ref", path);
    end(json, 1);
}

/* ---- Parameters ---- */

static bool is_number(const coevo_parameter *parameter)
{
    return parameter->type == COEVO_INTEGER || parameter->type == COEVO_REAL;
}

static void describe_type(coevo_json *json, const char *key, const coevo_parameter *parameter,
                          bool with_default)
{
    static const char *const types[] = {[COEVO_INTEGER] = "integer",
                                        [COEVO_REAL] = "number",
                                        [COEVO_BOOLEAN] = "boolean",
                                        [COEVO_CHOICE] = "string",
                                        [COEVO_FILE] = NULL};
    begin(json, key, types[parameter->type], parameter->description);
    if (parameter->type == COEVO_FILE)
        words(json, "type", (const char *[]){"string", "null", NULL});
    coevo_json_bounds(json, parameter, "enum");
    if (with_default)
        coevo_json_default(json, parameter);
    end(json, 1);
}

static void describe_value(coevo_json *json, const coevo_parameter *parameter)
{
    describe_type(json, parameter->name, parameter, true);
}

/* `third` is the key that may stand beside `from` and `to`. */
static void describe_bounds(coevo_json *json, const coevo_parameter *parameter, const char *third,
                            const char *type)
{
    begin_mapping(json, NULL, NULL);
    describe_type(json, "from", parameter, false);
    describe_type(json, "to", parameter, false);
    begin(json, third, type, NULL);
    end(json, 2);
    words(json, "required", (const char *[]){"from", "to", NULL});
    end(json, 1);
}

static void describe_list(coevo_json *json, const coevo_parameter *parameter, int least, int most)
{
    begin(json, NULL, "array", NULL);
    describe_type(json, "items", parameter, false);
    coevo_json_number(json, "minItems", least);
    coevo_json_number(json, "maxItems", most);
    coevo_json_boolean(json, "uniqueItems", true);
    end(json, 1);
}

static void describe_levels(coevo_json *json, const coevo_parameter *parameter)
{
    begin_alternatives(json, parameter->name, parameter->description);
    describe_list(json, parameter, 1, COEVO_SWEEP_MAX_RUNS);
    if (is_number(parameter))
        describe_bounds(json, parameter, "step", "number");
    describe_type(json, NULL, parameter, false);
    end(json, 2);
}

static void describe_interval(coevo_json *json, const coevo_parameter *parameter)
{
    if (!is_number(parameter))
        return;
    begin_alternatives(json, parameter->name, parameter->description);
    describe_list(json, parameter, 2, 2);
    describe_bounds(json, parameter, "log", "boolean");
    end(json, 2);
}

static void describe_each(coevo_json *json, const char *key, const char *description,
                          const coevo_model *model,
                          void (*describe)(coevo_json *, const coevo_parameter *))
{
    begin_mapping(json, key, description);
    for (size_t i = 0; i < model->parameter_count; i++)
        describe(json, &model->parameters[i]);
    end(json, 2);
}

/* ---- Sweeps ---- */

static const coevo_parameter count = {
    .type = COEVO_INTEGER, .least = 1, .greatest = COEVO_SWEEP_MAX_RUNS};

static void describe_sample(coevo_json *json, const coevo_model *model)
{
    begin_mapping(json, "sample", "Random configurations; a larger count adds to them");
    describe_value(json, &coevo_sample_method);
    describe_type(json, "count", &count, false);
    describe_type(json, "block", &count, false);
    begin(json, "seed", "integer", "The design's own seed");
    end(json, 1);
    describe_each(json, "ranges", "[low, high] for each parameter", model, describe_interval);
    end(json, 1);
    words(json, "required", (const char *[]){"count", "ranges", NULL});
    end(json, 1);
}

static void describe_experiment_keys(coevo_json *json, const coevo_model *model)
{
    describe_levels(json, &coevo_sweep_seeds);
    describe_each(json, "base", "Fixed values, over the defaults", model, describe_value);
    describe_each(json, "grid", "Levels, in every combination", model, describe_levels);
    describe_sample(json, model);
    begin(json, "points", "array", "Explicit combinations, crossed with grid and sample");
    refer(json, "items", model, "base");
    end(json, 1);
    begin(json, "exclude", "array",
          "Leaves out configurations that have all the values of an entry");
    refer(json, "items", model, "base");
    end(json, 1);
}

static void describe_sweep(coevo_json *json, const coevo_model *model)
{
    static const char *const keys[] = {COEVO_EXPERIMENT_KEYS};
    begin_mapping(json, model->name, model->description);
    describe_experiment_keys(json, model);
    begin(json, "model", "string", NULL);
    end(json, 1);
    describe_levels(json, &coevo_sweep_save);
    begin(json, "experiments", "object", "Named experiments, which share `base` and `seeds`");
    begin_mapping(json, "additionalProperties", NULL);
    for (size_t i = 0; i < COEVO_COUNT(keys); i++)
        refer(json, keys[i], model, keys[i]);
    end(json, 5);
}

/* A file without `model` meets every condition on it, so only the default model
 * omits `required`. */
static void describe_choice_of(coevo_json *json, const coevo_model *model, bool is_default)
{
    coevo_json_object(json, NULL);
    coevo_json_object(json, "if");
    if (!is_default)
        words(json, "required", (const char *[]){"model", NULL});
    coevo_json_object(json, "properties");
    coevo_json_object(json, "model");
    coevo_json_string(json, "const", model->name);
    end(json, 3);
    refer(json, "then", model, NULL);
    end(json, 1);
}

static coevo_status print_schema(const coevo_call *call, __attribute__((unused)) coevo_error *error)
{
    coevo_json json = {0};
    begin(&json, NULL, "object", "A coevo sweep");
    coevo_json_string(&json, "$schema", "http://json-schema.org/draft-07/schema#");
    coevo_json_object(&json, "properties");
    begin(&json, "model", "string", "The model to run");
    coevo_json_array(&json, "enum");
    for (const coevo_model *const *model = call->models; *model; model++)
        coevo_json_string(&json, NULL, (*model)->name);
    end(&json, 3);
    coevo_json_array(&json, "allOf");
    for (const coevo_model *const *model = call->models; *model; model++)
        describe_choice_of(&json, *model, model == call->models);
    end(&json, 1);
    coevo_json_object(&json, "definitions");
    for (const coevo_model *const *model = call->models; *model; model++)
        describe_sweep(&json, *model);
    end(&json, 2);
    return COEVO_OK;
}

const coevo_command coevo_schema_command = {
    .name = "schema",
    .summary = "Print a JSON Schema with which editors complete and check sweep files",
    .run = print_schema,
};
