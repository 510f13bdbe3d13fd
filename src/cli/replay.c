#include "design.h"
#include "export.h"
#include "json.h"

#include "coevo/arithmetic.h"
#include "coevo/repeat.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static size_t find_row(coevo_task *task, const coevo_call *call, const coevo_ledger *ledger)
{
    long number = -1;
    coevo_error error;
    if (coevo_call_integer(call, "run", 0, UINT32_MAX, &number, &error) != COEVO_OK)
        coevo_task_fail(task, COEVO_BAD_INPUT, "%s", error.message);
    if (number < 0)
        coevo_task_fail(task, COEVO_BAD_INPUT, "say which run to repeat, with --run K");
    uint32_t row = coevo_ledger_find(ledger, number);
    if (row == COEVO_NO_ROW)
        coevo_task_fail(task, COEVO_BAD_INPUT, "%s has no run %ld; its last is %lld",
                        call->operands[0], number,
                        (long long)ledger->rows[ledger->row_count - 1].number);
    const char *misfit = ledger->configs[ledger->rows[row].config].misfit;
    if (misfit)
        coevo_task_fail(task, COEVO_BAD_INPUT, "cannot repeat run %ld of %s: %s", number,
                        call->operands[0], misfit);
    return row;
}

/* Equal bits are promised only for equal arithmetic, the build included. */
static coevo_verdict judge(const coevo_row *row, const coevo_repetition *found, coevo_error *why)
{
    const char *output = found->output ? found->output : "length";
    if (row->status != COEVO_RUN_DONE) {
        coevo_error_set(why, "is not comparable: the file has no results for it");
        return COEVO_NOT_COMPARABLE;
    }
    if (found->verdict == COEVO_MATCH) {
        coevo_error_set(why, "matches its stored checksum");
        return COEVO_MATCH;
    }
    if (strcmp(found->arithmetic, coevo_arithmetic()) != 0) {
        coevo_error_set(
            why,
            "is not comparable: its %s differs, but it was computed with '%s' and this is '%s'",
            output, found->arithmetic, coevo_arithmetic());
        return COEVO_NOT_COMPARABLE;
    }
    coevo_error_set(why, "differs from the stored run in its %s", output);
    return COEVO_DIFFER;
}

static void print_json(const coevo_row *row, coevo_verdict verdict, const coevo_repetition *found,
                       const char *why)
{
    static const char *const verdicts[] = {[COEVO_MATCH] = "match",
                                           [COEVO_DIFFER] = "differ",
                                           [COEVO_NOT_COMPARABLE] = "not comparable"};
    coevo_json json = {0};
    coevo_json_object(&json, NULL);
    coevo_json_number(&json, "run", (double)row->number);
    coevo_json_string(&json, "verdict", verdicts[verdict]);
    coevo_json_string(&json, "explanation", why);
    coevo_json_string(&json, "stored_arithmetic", found->arithmetic);
    coevo_json_string(&json, "arithmetic", coevo_arithmetic());
    coevo_json_end(&json);
}

static void replay(coevo_task *task, void *argument)
{
    const coevo_call *call = argument;
    const char *folder = coevo_call_option(call, "output");
    coevo_results *results = coevo_results_open(task, call->operands[0]);
    const coevo_model *model = coevo_results_model(task, call, results);
    size_t at = find_row(task, call, &results->ledger);
    const coevo_row *row = &results->ledger.rows[at];

    bool only_network = coevo_call_option(call, "only-network");
    if (only_network && !model->edges)
        coevo_task_fail(task, COEVO_BAD_INPUT, "the model of %s has no network", call->operands[0]);
    coevo_sink sink =
        folder ? coevo_export_open(task, model, folder, only_network) : (coevo_sink){0};
    coevo_repetition found = coevo_repeat(task, results, model, at, folder ? &sink : NULL);
    if (found.status != COEVO_OK)
        coevo_task_fail(task, COEVO_FAILED, "run %lld failed: %s", (long long)row->number,
                        found.error.message);
    if (folder)
        coevo_export_close(task, &sink);

    coevo_error why;
    coevo_verdict verdict = judge(row, &found, &why);
    coevo_error_set(&why, "Run %lld %s", (long long)row->number, why.message);
    if (coevo_call_option(call, "json"))
        print_json(row, verdict, &found, why.message);
    else
        printf("%s\n", why.message);
    if (verdict == COEVO_DIFFER)
        coevo_task_fail(task, COEVO_FAILED,
                        "the same build gave other results, so the model is not deterministic");
}

static coevo_status replay_run(const coevo_call *call, coevo_error *error)
{
    return coevo_task_run(replay, (void *)call, NULL, error);
}

const coevo_command coevo_replay_command = {
    .name = "replay",
    .summary = "Repeat one run, compare it with the stored one, and write out its details",
    .description = "The model's tables, such as users, items, events and ties, go to CSV files, "
                   "and the final network to network.graphml.",
    .operands = "RESULTS.h5",
    .least_operands = 1,
    .most_operands = 1,
    .options =
        (const coevo_option[]){
            {"run", 0, "K", "The run's number"},
            {"output", 'o', "DIR", "The folder for the details (default: write none)"},
            {"only-network", 0, NULL, "Write the final network, and none of the tables"},
            {"json", 0, NULL, "Print the verdict as a JSON object"},
            {0},
        },
    .run = replay_run,
};
