#include "command.h"
#include "json.h"

#include <stdio.h>
#include <string.h>

static void print_json(coevo_json *json, const char *key, const coevo_output *outputs, size_t count)
{
    coevo_json_array(json, key);
    for (size_t i = 0; i < count; i++) {
        coevo_json_object(json, NULL);
        coevo_json_string(json, "name", outputs[i].name);
        coevo_json_string(json, "description", outputs[i].description);
        coevo_json_end(json);
    }
    coevo_json_end(json);
}

static void print_table(const char *heading, const coevo_output *outputs, size_t count)
{
    int width = 0;
    for (size_t i = 0; i < count; i++)
        if ((int)strlen(outputs[i].name) > width)
            width = (int)strlen(outputs[i].name);
    if (count > 0)
        printf("%s\n", heading);
    for (size_t i = 0; i < count; i++)
        printf("  %-*s  %s\n", width, outputs[i].name, outputs[i].description);
}

static coevo_status list_outputs(const coevo_call *call, coevo_error *error)
{
    const coevo_model *model;
    coevo_status status = coevo_call_model(call, &model, error);
    if (status != COEVO_OK)
        return status;
    if (coevo_call_option(call, "json")) {
        coevo_json json = {0};
        coevo_json_object(&json, NULL);
        print_json(&json, "metrics", model->metrics, model->metric_count);
        print_json(&json, "quantities", model->quantities, model->quantity_count);
        coevo_json_end(&json);
    } else {
        print_table("Metrics, with a value at each step:", model->metrics, model->metric_count);
        print_table("Quantities, with one value a run:", model->quantities, model->quantity_count);
    }
    return COEVO_OK;
}

const coevo_command coevo_metrics_command = {
    .name = "metrics",
    .summary = "List what a model measures",
    .operands = "[MODEL]",
    .most_operands = 1,
    .options = (const coevo_option[]){{"json", 0, NULL, "Print a JSON object"}, {0}},
    .run = list_outputs,
};
