#include "design.h"

#include "wording.h"

#include "coevo/disk.h"
#include "coevo/input.h"
#include "coevo/parameter.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

/* A run's series, and its network, each go to the disk in one write, which MPI counts in an int. */
static const double MOST_BYTES_A_RUN = 1e9;

typedef struct {
    coevo_task *task;
    const coevo_sweep *sweep;
    coevo_ledger *wanted;
    double *input_values; /* [sweep's input]: what the ledger calls it; 0 until it is loaded */
    const char **input_kinds;
    uint64_t *digests; /* [ledger's input] */
    void *settings;
} expansion;

static void free_sweep(void *sweep)
{
    coevo_sweep_free(sweep);
}

/* Files with equal contents become one input. */
static double load_input(expansion *it, size_t index, const char *kind)
{
    if (it->input_kinds[index] && strcmp(it->input_kinds[index], kind) == 0)
        return it->input_values[index];
    coevo_input input = coevo_input_load(it->task, it->sweep->input_paths[index], kind);
    uint64_t digest = coevo_input_digest(&input);
    size_t at = 0;
    while (at < it->wanted->input_count && it->digests[at] != digest)
        at++;
    if (at == it->wanted->input_count) {
        it->digests[at] = digest;
        it->wanted->inputs[it->wanted->input_count++] = input;
    }
    it->input_kinds[index] = kind;
    return it->input_values[index] = (double)at + 1;
}

static coevo_status check_config(const expansion *it, coevo_config *config, coevo_error *error)
{
    const coevo_model *model = it->sweep->model;
    coevo_model_fill(model, config->values, it->wanted->inputs, it->settings);
    coevo_status status = model->check ? model->check(it->settings, error) : COEVO_OK;
    if (status != COEVO_OK)
        return status;
    config->estimate = model->estimate(it->settings);
    double series =
        (double)config->estimate.step_count * (double)model->metric_count * sizeof(float);
    double network =
        it->sweep->save_network ? (double)config->estimate.edges * sizeof(coevo_edge) : 0;
    if (fmax(series, network) > MOST_BYTES_A_RUN)
        return COEVO_FAIL(error, COEVO_BAD_INPUT, "one run's %s would take %s, and the limit is %s",
                          series > network ? "series" : "saved network",
                          coevo_bytes_format(fmax(series, network)).text,
                          coevo_bytes_format(MOST_BYTES_A_RUN).text);
    return COEVO_OK;
}

static void add_experiment(expansion *it, const coevo_experiment *experiment)
{
    const coevo_model *model = it->sweep->model;
    coevo_ledger *wanted = it->wanted;
    size_t width = model->parameter_count;
    double *values = COEVO_NEW(it->task, double, experiment->configuration_count *width);
    for (size_t i = 0; i < experiment->configuration_count; i++, values += width) {
        coevo_task_poll(it->task);
        coevo_sweep_configuration(it->sweep, experiment, i, values);
        for (size_t j = 0; it->sweep->input_count > 0 && j < width; j++)
            if (model->parameters[j].type == COEVO_FILE && values[j] > 0)
                values[j] = load_input(it, (size_t)values[j] - 1, model->parameters[j].file_kind);

        uint32_t index = (uint32_t)wanted->config_count++;
        wanted->configs[index] = (coevo_config){.experiment = experiment->name, .values = values};
        coevo_error error;
        coevo_status status = check_config(it, &wanted->configs[index], &error);
        if (status != COEVO_OK) {
            coevo_sweep_blame(it->sweep, experiment, i, &error);
            coevo_task_fail(it->task, status, "%s", error.message);
        }
        for (size_t j = 0; j < experiment->seed_count; j++)
            wanted->rows[wanted->row_count++] =
                (coevo_row){.config = index, .seed = experiment->seeds[j]};
    }
}

coevo_design coevo_design_load(coevo_task *task, const coevo_call *call)
{
    coevo_sweep *sweep = coevo_task_defer(task, sizeof *sweep, free_sweep);
    coevo_error error;
    coevo_status status =
        coevo_sweep_load(sweep, call->operands[0], call->models, &call->overrides, &error);
    if (status != COEVO_OK)
        coevo_task_fail(task, status, "%s", error.message);
    coevo_results_check_names(task, sweep->model);

    size_t config_count = 0;
    for (size_t i = 0; i < sweep->experiment_count; i++)
        config_count += sweep->experiments[i].configuration_count;
    coevo_design design = {sweep,
                           {.sweep_name = sweep->name,
                            .sweep_text = sweep->text,
                            .configs = COEVO_NEW(task, coevo_config, config_count),
                            .rows = COEVO_NEW(task, coevo_row, sweep->run_count),
                            .inputs = COEVO_NEW(task, coevo_input, sweep->input_count)}};
    expansion it = {task,
                    sweep,
                    &design.wanted,
                    COEVO_NEW(task, double, sweep->input_count),
                    COEVO_NEW(task, const char *, sweep->input_count),
                    COEVO_NEW(task, uint64_t, sweep->input_count),
                    COEVO_NEW(task, char, sweep->model->settings_size)};
    for (size_t i = 0; i < sweep->experiment_count; i++)
        add_experiment(&it, &sweep->experiments[i]);
    return design;
}

coevo_results *coevo_design_open(coevo_task *task, const char *path)
{
    return access(path, F_OK) != 0 && errno == ENOENT ? NULL : coevo_results_open(task, path);
}

const coevo_model *coevo_results_model(coevo_task *task, const coevo_call *call,
                                       coevo_results *results)
{
    const coevo_model *model;
    coevo_error error;
    if (coevo_model_find(call->models, results->ledger.model_name, &model, &error) != COEVO_OK)
        coevo_task_fail(task, COEVO_BAD_INPUT,
                        "%s holds runs of model '%s', which this program does not have",
                        call->operands[0], results->ledger.model_name);
    coevo_results_read_values(results, model);
    return model;
}

static bool values_differ(const coevo_plan *plan, size_t parameter, double old, double new)
{
    if (plan->model->parameters[parameter].type != COEVO_FILE || old == 0 || new == 0)
        return old != new;
    return coevo_input_digest(&plan->old->ledger.inputs[(size_t)old - 1]) !=
           coevo_input_digest(&plan->ledger.inputs[(size_t) new - 1]);
}

/* The sweep's configuration that differs from these values in the fewest; NULL if the experiment
 * has none. Inputs are compared by position, which is near enough and much faster. */
static const coevo_config *find_nearest(const coevo_plan *plan, const coevo_config *stale)
{
    const coevo_config *nearest = NULL;
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < plan->ledger.config_count; i++) {
        const coevo_config *config = &plan->ledger.configs[i];
        if (strcmp(config->experiment, stale->experiment) != 0)
            continue;
        size_t differences = 0;
        for (size_t j = 0; j < plan->model->parameter_count; j++)
            differences += config->values[j] != stale->values[j];
        if (differences < fewest) {
            fewest = differences;
            nearest = config;
        }
    }
    return nearest;
}

static void explain_stale(const coevo_plan *plan, coevo_error *why)
{
    const coevo_ledger *old = &plan->old->ledger;
    const coevo_config *stale = &old->configs[plan->stale_config];
    const coevo_config *nearest = stale->misfit ? NULL : find_nearest(plan, stale);
    if (!nearest) {
        if (stale->misfit)
            coevo_error_set(why, "%s", stale->misfit);
        else
            coevo_error_set(why, "experiment '%s' is gone", stale->experiment);
        return;
    }
    coevo_error_set(why, "in experiment '%s'", stale->experiment);
    for (size_t i = 0, named = 0; i < plan->model->parameter_count && named < 5; i++) {
        if (!values_differ(plan, i, stale->values[i], nearest->values[i]))
            continue;
        const coevo_parameter *parameter = &plan->model->parameters[i];
        coevo_value_text was = coevo_value_format(old, parameter, stale->values[i]);
        coevo_value_text is = coevo_value_format(&plan->ledger, parameter, nearest->values[i]);
        if (strcmp(was.text, is.text) == 0)
            coevo_error_set(why, "%s, the contents of %s (%s) have changed", why->message, is.text,
                            parameter->name);
        else
            coevo_error_set(why, "%s, %s was %s and is now %s", why->message, parameter->name,
                            was.text, is.text);
        named++;
    }
}

coevo_plan coevo_design_plan(coevo_task *task, const coevo_call *call, const coevo_design *design,
                             coevo_results *old)
{
    const coevo_model *model = design->sweep->model;
    coevo_wishes wishes = {.save_network = design->sweep->save_network,
                           .retry_failed = coevo_call_option(call, "retry-failed"),
                           .recompute = coevo_call_option(call, "recompute")};
    coevo_plan plan = coevo_plan_make(task, model, &design->wanted, old, wishes);
    if (old && plan.stale_count > 0 && !coevo_call_option(call, "drop-stale")) {
        coevo_error why;
        explain_stale(&plan, &why);
        coevo_task_fail(task, COEVO_BAD_INPUT,
                        "%s holds %s that this sweep no longer has: %s. Pick another file with -o, "
                        "or pass --drop-stale, which keeps the old file as a backup",
                        call->output, coevo_count_format(plan.stale_count, "finished run").text,
                        why.message);
    }
    if (old && old->ledger.model_version != model->version &&
        coevo_ledger_count(&plan.ledger, COEVO_RUN_DONE) > 0)
        coevo_task_fail(task, COEVO_BAD_INPUT,
                        "the runs in %s follow version %d of the rules of model '%s', and this "
                        "build has version %d. Pick another file with -o, or pass --recompute, "
                        "which keeps the old file as a backup",
                        call->output, old->ledger.model_version, model->name, model->version);
    return plan;
}

void coevo_design_check_disk(coevo_task *task, const coevo_plan *plan, const char *path)
{
    double needed = coevo_results_size(&plan->ledger, plan->model), left = coevo_disk_free(path);
    if (plan->needs_build && needed > left)
        coevo_task_fail(task, COEVO_BAD_INPUT,
                        "%s would not fit on its disk: it needs %s%s, and %s are free", path,
                        coevo_bytes_format(needed).text, plan->old ? " beside the old file" : "",
                        coevo_bytes_format(left).text);
}

coevo_request coevo_request_for(const coevo_forecast *forecast)
{
    /* Half an hour is short enough to be scheduled soon, and long enough to be worth the wait. */
    static const double AIM_SECONDS = 1800, MOST_TASKS = 1024, MARGIN = 1.5, SLACK_SECONDS = 300;
    double tasks = ceil(forecast->seconds / fmax(AIM_SECONDS, forecast->longest_seconds));
    tasks = fmax(1, fmin(tasks, fmin((double)forecast->runs, MOST_TASKS)));
    double seconds = MARGIN * fmax(forecast->seconds / tasks, forecast->longest_seconds);
    return (coevo_request){.tasks = (long)tasks,
                           .megabytes_per_task =
                               100 * (long)ceil(1 + MARGIN * forecast->rank_bytes / 1e8),
                           .seconds = 60 * ceil((seconds + SLACK_SECONDS) / 60)};
}
