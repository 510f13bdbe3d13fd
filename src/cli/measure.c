#include "command.h"
#include "json.h"

#include "coevo/input.h"
#include "coevo/network.h"
#include "coevo/structure.h"

#include <math.h>
#include <stdio.h>

/* One measurement can afford more than a run, which measures at every step. */
enum { MOST_USERS_FOR_EXACT_PATHS = 200000 };

static void print_metric(coevo_json *json, const char *name, double value, const char *description)
{
    if (json)
        coevo_json_number(json, name, value);
    else if (isnan(value))
        printf("%-18s %11s  %s\n", name, "undefined", description);
    else
        printf("%-18s %11.*g  %s\n", name, value == floor(value) ? 11 : 5, value, description);
}

static void print_structure(const coevo_call *call, const coevo_structure *structure)
{
    coevo_json *json = coevo_call_option(call, "json") ? &(coevo_json){0} : NULL;
    if (json)
        coevo_json_object(json, NULL);
#define PRINT(name, description) print_metric(json, #name, structure->name, description);
    COEVO_STRUCTURE_METRICS(PRINT)
    if (json)
        coevo_json_end(json);
}

static void measure_file(coevo_task *task, void *argument)
{
    const coevo_call *call = argument;
    coevo_input input = coevo_input_load(task, call->operands[0], COEVO_NETWORK_KIND);
    coevo_error error;
    if (coevo_network_check(&input, &error) != COEVO_OK)
        coevo_task_fail(task, COEVO_BAD_INPUT, "%s", error.message);

    coevo_network network = coevo_network_of(&input);
    coevo_graph follows = coevo_network_follows(task, &network);
    coevo_graph local = coevo_network_local(task, &follows, network.remote);
    bool exact = local.node_count <= MOST_USERS_FOR_EXACT_PATHS;
    if (!exact)
        fprintf(stderr, "coevo: path_length and diameter are from a sample of %d of the %d users\n",
                COEVO_PATH_SAMPLE, local.node_count);
    coevo_structure structure = coevo_structure_measure(
        task, &local, exact ? COEVO_STRUCTURE_EXACT : COEVO_STRUCTURE_SAMPLED);
    print_structure(call, &structure);
}

static coevo_status measure(const coevo_call *call, coevo_error *error)
{
    return coevo_task_run(measure_file, (void *)call, NULL, error);
}

const coevo_command coevo_measure_command = {
    .name = "measure",
    .summary = "Measure the structure of a real network",
    .description = "Measures a file from `coevo import network` with the code that measures "
                   "simulated networks. Accounts on other instances are left out.",
    .operands = "GRAPH.h5",
    .least_operands = 1,
    .most_operands = 1,
    .options = (const coevo_option[]){{"json", 0, NULL, "Print a JSON object"}, {0}},
    .run = measure,
};
