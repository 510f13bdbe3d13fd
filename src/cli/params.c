#include "command.h"
#include "json.h"

#include "coevo/parameter.h"

#include <stdio.h>
#include <string.h>

static void print_json(const coevo_model *model)
{
    coevo_json json = {0};
    coevo_json_array(&json, NULL);
    for (size_t i = 0; i < model->parameter_count; i++) {
        const coevo_parameter *parameter = &model->parameters[i];
        coevo_json_object(&json, NULL);
        coevo_json_string(&json, "name", parameter->name);
        coevo_json_string(&json, "type", coevo_type_name(parameter->type));
        coevo_json_default(&json, parameter);
        if (parameter->type == COEVO_FILE)
            coevo_json_string(&json, "kind", parameter->file_kind);
        coevo_json_bounds(&json, parameter, "choices");
        coevo_json_string(&json, "description", parameter->description);
        coevo_json_end(&json);
    }
    coevo_json_end(&json);
}

static void print_table(const coevo_model *model)
{
    int width = (int)strlen("Parameter");
    for (size_t i = 0; i < model->parameter_count; i++)
        if ((int)strlen(model->parameters[i].name) > width)
            width = (int)strlen(model->parameters[i].name);
    static const char row[] = "%-*s  %-8s  %-8s  %-14s  %s\n";
    printf(row, width, "Parameter", "Type", "Default", "Range", "Meaning");
    for (size_t i = 0; i < model->parameter_count; i++) {
        const coevo_parameter *parameter = &model->parameters[i];
        printf(row, width, parameter->name, coevo_type_name(parameter->type),
               coevo_parameter_format(parameter, parameter->preset).text,
               coevo_parameter_range(parameter).text, parameter->description);
    }
}

static coevo_status list_parameters(const coevo_call *call, coevo_error *error)
{
    const coevo_model *model;
    coevo_status status = coevo_call_model(call, &model, error);
    if (status == COEVO_OK)
        (coevo_call_option(call, "json") ? print_json : print_table)(model);
    return status;
}

const coevo_command coevo_params_command = {
    .name = "params",
    .summary = "List a model's parameters, with their defaults and ranges",
    .operands = "[MODEL]",
    .most_operands = 1,
    .options = (const coevo_option[]){{"json", 0, NULL, "Print a JSON array"}, {0}},
    .run = list_parameters,
};
