#include "design.h"
#include "json.h"
#include "wording.h"

#include "coevo/arithmetic.h"

#include <stdio.h>
#include <string.h>

/* The share of `series` that lies past its runs' last steps. */
static double padding_share(const coevo_ledger *ledger)
{
    double used = 0, all = (double)ledger->row_count * (double)ledger->shape.step_count;
    for (size_t i = 0; i < ledger->row_count; i++)
        used += (double)ledger->configs[ledger->rows[i].config].estimate.step_count;
    return all > 0 ? 1 - used / all : 0;
}

static void print_json(const coevo_call *call, const coevo_plan *plan,
                       const coevo_forecast *forecast)
{
    const coevo_ledger *ledger = &plan->ledger;
    coevo_request request = coevo_request_for(forecast);
    coevo_json json = {0};
    coevo_json_object(&json, NULL);
    coevo_json_string(&json, "sweep", ledger->sweep_name);
    coevo_json_string(&json, "model", ledger->model_name);
    coevo_json_string(&json, "output", call->output);
    coevo_json_number(&json, "configurations", (double)ledger->config_count);
    coevo_json_number(&json, "runs", (double)ledger->row_count);
    coevo_json_number(&json, "done", (double)coevo_ledger_count(ledger, COEVO_RUN_DONE));
    coevo_json_number(&json, "failed", (double)coevo_ledger_count(ledger, COEVO_RUN_FAILED));
    coevo_json_number(&json, "pending", (double)coevo_ledger_count(ledger, COEVO_RUN_PENDING));
    coevo_json_number(&json, "to_compute", (double)forecast->runs);
    coevo_json_number(&json, "to_drop", (double)plan->stale_count);
    coevo_json_number(&json, "core_hours", forecast->seconds / 3600);
    coevo_json_number(&json, "longest_run_seconds", forecast->longest_seconds);
    coevo_json_number(&json, "measured_runs", (double)plan->measured_count);
    coevo_json_number(&json, "memory_bytes", forecast->rank_bytes);
    coevo_json_number(&json, "file_bytes", forecast->file_bytes);
    coevo_json_number(&json, "network_bytes", forecast->network_bytes);
    coevo_json_number(&json, "padding_share", padding_share(ledger));
    coevo_json_object(&json, "slurm");
    coevo_json_number(&json, "ntasks", (double)request.tasks);
    coevo_json_string(&json, "time", coevo_duration_format(request.seconds).text);
    coevo_json_number(&json, "mem_per_cpu_mb", (double)request.megabytes_per_task);
    coevo_json_end(&json);
    coevo_json_end(&json);
}

static void print_cost(const coevo_plan *plan, const coevo_forecast *forecast)
{
    coevo_request request = coevo_request_for(forecast);
    printf("Time            %.3g core-hours (%s on one core); the longest run takes %s\n",
           forecast->seconds / 3600, coevo_seconds_format(forecast->seconds).text,
           coevo_seconds_format(forecast->longest_seconds).text);
    if (plan->measured_count > 0)
        printf("                corrected by the %s in the file\n",
               coevo_count_format(plan->measured_count, "finished run").text);
    printf("Memory          %s a rank\n", coevo_bytes_format(forecast->rank_bytes).text);
    printf("Slurm request   --ntasks=%ld --time=%s --mem-per-cpu=%ldM\n", request.tasks,
           coevo_duration_format(request.seconds).text, request.megabytes_per_task);
}

static void print_notes(const coevo_plan *plan, const coevo_forecast *forecast)
{
    double padding = padding_share(&plan->ledger);
    if (padding > 0.5 && forecast->file_bytes > 1e7)
        printf("\n%.0f%% of the series is padding, since the longest run (%zu steps) sets the "
               "length of all.\nA sweep of its own for the long runs would save that space.\n",
               100 * padding, plan->ledger.shape.step_count - 1);
    if (plan->stale_count > 0)
        printf("\n--drop-stale would drop %s.\n",
               coevo_count_format(plan->stale_count, "finished run").text);
    if (plan->lacking_count > 0)
        printf("\nA newer output is missing from %s; --recompute would add it.\n",
               coevo_count_format(plan->lacking_count, "finished run").text);
    if (plan->measured_count > 0 && strcmp(plan->old->ledger.build, coevo_build()) != 0)
        printf("\nAnother build made the file, so `run` will first repeat a few of its runs.\n");
}

static void print_text(const coevo_call *call, const coevo_plan *plan,
                       const coevo_forecast *forecast)
{
    const coevo_ledger *ledger = &plan->ledger;
    size_t pending = coevo_ledger_count(ledger, COEVO_RUN_PENDING);
    printf("Sweep           %s, on the %s model\n", ledger->sweep_name, ledger->model_name);
    printf("Configurations  %zu\n", ledger->config_count);
    printf("Runs            %zu: %zu done, %zu failed, %zu to do", ledger->row_count,
           coevo_ledger_count(ledger, COEVO_RUN_DONE), coevo_ledger_count(ledger, COEVO_RUN_FAILED),
           pending);
    if (forecast->runs < pending)
        printf(" (%zu distinct)", forecast->runs);
    printf("\nFile            %s, %s", call->output, coevo_bytes_format(forecast->file_bytes).text);
    if (forecast->network_bytes > 0)
        printf(", and at most %s of networks", coevo_bytes_format(forecast->network_bytes).text);
    putchar('\n');
    if (forecast->runs > 0)
        print_cost(plan, forecast);
    print_notes(plan, forecast);
}

static void survey(coevo_task *task, void *argument)
{
    const coevo_call *call = argument;
    coevo_design design = coevo_design_load(task, call);
    coevo_plan plan = coevo_design_plan(task, call, &design, coevo_design_open(task, call->output));
    coevo_forecast forecast = coevo_plan_forecast(&plan);
    (coevo_call_option(call, "json") ? print_json : print_text)(call, &plan, &forecast);
    coevo_design_check_disk(task, &plan, call->output);
}

static coevo_status plan_sweep(const coevo_call *call, coevo_error *error)
{
    return coevo_task_run(survey, (void *)call, NULL, error);
}

const coevo_command coevo_plan_command = {
    .name = "plan",
    .summary = "Check a sweep, and say what is left to do and what that will take",
    .description = "It writes nothing. Times come from the model's estimates, corrected by the "
                   "runs that the results file already holds.",
    .operands = "SWEEP.yaml",
    .least_operands = 1,
    .most_operands = 1,
    .options =
        (const coevo_option[]){{"json", 0, NULL, "Print a JSON object"}, COEVO_CHANGE_OPTIONS, {0}},
    .takes_sweep = true,
    .run = plan_sweep,
};
