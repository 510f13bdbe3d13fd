#include "design.h"
#include "json.h"
#include "table.h"
#include "wording.h"

#include "coevo/lock.h"

#include <stdio.h>
#include <string.h>

enum { STANDINGS = COEVO_RUN_FAILED + 1, MOST_LISTED = 50 };

typedef struct {
    const char *name;
    size_t counts[STANDINGS];
} tally;

typedef struct {
    const char *name;
    size_t runs;
} gap;

typedef struct {
    const char *path;
    const coevo_ledger *ledger;
    tally all;
    struct {
        tally *at;
        size_t count;
    } experiments;
    COEVO_ARRAY(gap) gaps; /* outputs that some finished runs lack */
    bool running, verified;
    char holder[160];
    size_t damaged;
} account;

static void count_runs(coevo_task *task, account *it)
{
    const coevo_ledger *ledger = it->ledger;
    size_t count;
    const uint32_t *experiment_of = coevo_ledger_number_experiments(task, ledger, &count);
    it->experiments.at = COEVO_NEW(task, tally, count);
    it->experiments.count = count;
    for (size_t i = 0; i < ledger->row_count; i++) {
        const coevo_row *row = &ledger->rows[i];
        tally *experiment = &it->experiments.at[experiment_of[row->config]];
        experiment->name = ledger->configs[row->config].experiment;
        experiment->counts[row->status]++;
        it->all.counts[row->status]++;
    }
}

static void find_gaps(coevo_task *task, account *it, const coevo_output *outputs, size_t count,
                      const int8_t *has)
{
    size_t *lacking = COEVO_NEW(task, size_t, count);
    for (size_t row = 0; row < it->ledger->row_count; row++)
        for (size_t i = 0; it->ledger->rows[row].status == COEVO_RUN_DONE && i < count; i++)
            lacking[i] += !has[row * count + i];
    for (size_t i = 0; i < count; i++)
        if (lacking[i] > 0)
            COEVO_PUSH(task, it->gaps, (gap){outputs[i].name, lacking[i]});
}

static size_t total_of(const tally *of)
{
    return of->counts[COEVO_RUN_PENDING] + of->counts[COEVO_RUN_DONE] +
           of->counts[COEVO_RUN_FAILED];
}

static void write_tally(coevo_json *json, const tally *of)
{
    coevo_json_number(json, "runs", (double)total_of(of));
    coevo_json_number(json, "done", (double)of->counts[COEVO_RUN_DONE]);
    coevo_json_number(json, "pending", (double)of->counts[COEVO_RUN_PENDING]);
    coevo_json_number(json, "failed", (double)of->counts[COEVO_RUN_FAILED]);
}

/* A failed row has a cause, and so has a pending one that was found damaged. */
static void write_troubles(coevo_json *json, const char *key, const coevo_ledger *ledger,
                           coevo_standing status)
{
    coevo_json_array(json, key);
    for (const coevo_row *row = ledger->rows; row < ledger->rows + ledger->row_count; row++) {
        if (row->status != status || !row->cause)
            continue;
        coevo_json_object(json, NULL);
        coevo_json_number(json, "run", (double)row->number);
        coevo_json_string(json, "experiment", ledger->configs[row->config].experiment);
        coevo_json_number(json, "seed", row->seed);
        coevo_json_string(json, "cause", row->cause);
        coevo_json_end(json);
    }
    coevo_json_end(json);
}

static void print_json(const account *it)
{
    coevo_json json = {0};
    coevo_json_object(&json, NULL);
    coevo_json_string(&json, "sweep", it->ledger->sweep_name);
    coevo_json_string(&json, "model", it->ledger->model_name);
    write_tally(&json, &it->all);
    coevo_json_boolean(&json, "running", it->running);
    coevo_json_string(&json, "holder", it->running ? it->holder : NULL);
    coevo_json_array(&json, "experiments");
    for (size_t i = 0; i < it->experiments.count; i++) {
        coevo_json_object(&json, NULL);
        coevo_json_string(&json, "name", it->experiments.at[i].name);
        write_tally(&json, &it->experiments.at[i]);
        coevo_json_end(&json);
    }
    coevo_json_end(&json);
    write_troubles(&json, "failures", it->ledger, COEVO_RUN_FAILED);
    coevo_json_object(&json, "missing");
    for (size_t i = 0; i < it->gaps.count; i++)
        coevo_json_number(&json, it->gaps.at[i].name, (double)it->gaps.at[i].runs);
    coevo_json_end(&json);
    if (it->verified)
        write_troubles(&json, "damaged", it->ledger, COEVO_RUN_PENDING);
    coevo_json_end(&json);
}

static void print_tally(const tally *of, int width)
{
    printf("%-*s %9zu %9zu %9zu\n", width, of->name, of->counts[COEVO_RUN_DONE],
           of->counts[COEVO_RUN_PENDING], of->counts[COEVO_RUN_FAILED]);
}

static void print_troubles(const coevo_ledger *ledger)
{
    size_t count = 0;
    for (const coevo_row *row = ledger->rows; row < ledger->rows + ledger->row_count; row++)
        if (row->cause && count++ < MOST_LISTED)
            printf("%sRun %lld (%s, seed %u) %s: %s\n", count == 1 ? "\n" : "",
                   (long long)row->number, ledger->configs[row->config].experiment, row->seed,
                   row->status == COEVO_RUN_FAILED ? "failed" : "is damaged", row->cause);
    if (count > MOST_LISTED)
        printf("... and %zu more, which --json lists\n", count - MOST_LISTED);
}

static void print_text(const account *it)
{
    printf("%s: sweep %s, on the %s model; ", it->path, it->ledger->sweep_name,
           it->ledger->model_name);
    if (it->running)
        printf("running now (%s)\n\n", it->holder);
    else
        printf("%s\n\n",
               it->all.counts[COEVO_RUN_DONE] == total_of(&it->all) ? "complete" : "not running");

    int width = (int)strlen("Experiment");
    for (size_t i = 0; i < it->experiments.count; i++)
        if ((int)strlen(it->experiments.at[i].name) > width)
            width = (int)strlen(it->experiments.at[i].name);
    printf("%-*s %9s %9s %9s\n", width, "Experiment", "Done", "Pending", "Failed");
    for (size_t i = 0; i < it->experiments.count; i++)
        print_tally(&it->experiments.at[i], width);
    if (it->experiments.count > 1)
        print_tally(&it->all, width);

    print_troubles(it->ledger);
    for (size_t i = 0; i < it->gaps.count; i++)
        printf("%s%s is missing from %s, whose build did not have it; see run --recompute\n",
               i == 0 ? "\n" : "", it->gaps.at[i].name,
               coevo_count_format(it->gaps.at[i].runs, "finished run").text);
    if (it->verified && it->damaged == 0)
        printf("\nEvery finished run matches its checksum.\n");
}

static void inspect(coevo_task *task, void *argument)
{
    const coevo_call *call = argument;
    coevo_results *results = coevo_results_open(task, call->operands[0]);
    const coevo_shape *shape = &results->ledger.shape;
    account it = {.path = call->operands[0], .ledger = &results->ledger, .all.name = "All"};
    it.verified = coevo_call_option(call, "verify");
    it.damaged = it.verified ? coevo_results_verify(results, NULL) : 0;

    coevo_holder holder;
    it.running = coevo_lock_is_held(task, it.path, &holder);
    if (it.running)
        coevo_holder_describe(&holder, it.holder, sizeof it.holder);
    count_runs(task, &it);
    find_gaps(task, &it, shape->metrics, shape->metric_count, results->has_metric);
    find_gaps(task, &it, shape->quantities, shape->quantity_count, results->has_quantity);

    const char *columns = coevo_call_option(call, "table");
    if (columns && coevo_call_option(call, "json"))
        coevo_task_fail(task, COEVO_BAD_INPUT, "--table and --json cannot be combined");
    if (columns)
        coevo_table_print(task, results, coevo_results_model(task, call, results), columns);
    else
        (coevo_call_option(call, "json") ? print_json : print_text)(&it);
    if (it.damaged > 0)
        coevo_task_fail(task, COEVO_FAILED, "%s has %s, which the next `coevo run` computes again",
                        it.path, coevo_count_format(it.damaged, "damaged run").text);
}

static coevo_status show_status(const coevo_call *call, coevo_error *error)
{
    return coevo_task_run(inspect, (void *)call, NULL, error);
}

const coevo_command coevo_status_command = {
    .name = "status",
    .summary = "Show how many of a file's runs are done, pending and failed, and why",
    .description = "It is safe while a sweep is running. Its exit status is 0 whatever the runs' "
                   "state, unless --verify finds damage.",
    .operands = "RESULTS.h5",
    .least_operands = 1,
    .most_operands = 1,
    .options =
        (const coevo_option[]){
            {"verify", 0, NULL, "Check every finished run against its checksum"},
            {"json", 0, NULL, "Print a JSON object"},
            {"table", 0, "NAME,...",
             "Print instead each configuration's mean of these outputs, at the last step"},
            {0},
        },
    .run = show_status,
};
