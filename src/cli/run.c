#include "design.h"
#include "launch.h"
#include "progress.h"
#include "wording.h"

#include "coevo/arithmetic.h"
#include "coevo/clock.h"
#include "coevo/disk.h"
#include "coevo/format.h"
#include "coevo/lock.h"
#include "coevo/repeat.h"
#include "coevo/stop.h"
#include "coevo/writer.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_JOBS = 4096, LONGEST_NAME = 200 };

/* The sweep stops early by this share of its time limit, or so many seconds, to commit
 * and close. */
static const double WIND_UP_SHARE = 0.05, WIND_UP_SECONDS = 10;

typedef struct {
    const coevo_call *call;
    coevo_world world;
    coevo_meter meter;
    double started;
    const char *path; /* absolute, and past any symbolic link, which a rename would replace */
} sweeper;

static const char *prepare_path(coevo_task *task, const char *output)
{
    const char *folder = coevo_disk_folder_of(task, output), *name = basename(output);
    struct stat facts;
    bool exists = stat(output, &facts) == 0;
    if (exists ? !S_ISREG(facts.st_mode) : !*name)
        coevo_task_fail(task, COEVO_BAD_INPUT, "cannot write %s: it is not a file", output);
    if (strlen(name) > LONGEST_NAME)
        coevo_task_fail(task, COEVO_BAD_INPUT, "cannot write %s: its name is over %d bytes long",
                        output, LONGEST_NAME);
    coevo_disk_make_folder(task, folder);
    char *path = COEVO_NEW(task, char, PATH_MAX);
    if (!realpath(exists ? output : folder, path) || access(path, W_OK) != 0)
        coevo_task_fail(task, COEVO_BAD_INPUT, "cannot write %s: %s", output, strerror(errno));
    return exists ? path : coevo_format(task, "%s/%s", path, name);
}

static void check_build(coevo_task *task, sweeper *it, const coevo_plan *plan)
{
    if (!plan->old || strcmp(plan->old->ledger.build, coevo_build()) == 0 ||
        coevo_call_option(it->call, "accept-build"))
        return;
    coevo_repetition found = coevo_repeat_sample(task, plan);
    long long run = plan->old->ledger.rows[found.row].number;
    if (found.verdict == COEVO_NOT_COMPARABLE)
        fprintf(stderr,
                "coevo: warning: cannot tell whether this build follows the same rules as the runs "
                "in %s. Run %lld comes out otherwise, but it was computed with '%s' and this is "
                "'%s'\n",
                it->call->output, run, found.arithmetic, coevo_arithmetic());
    if (found.verdict != COEVO_DIFFER)
        return;
    if (found.status == COEVO_OK)
        coevo_error_set(&found.error, "its %s differs", found.output ? found.output : "length");
    coevo_task_fail(task, COEVO_BAD_INPUT,
                    "this build gives other results than the one that made %s: on repeating run "
                    "%lld, %s. Pick another file with -o, pass --recompute to compute the runs "
                    "again, keeping a backup, or pass --accept-build to mix old and new",
                    it->call->output, run, found.error.message);
}

/* FILE.bak, or else the first of FILE.bak2, FILE.bak3 and so on that is free. */
static const char *name_backup(coevo_task *task, const char *path)
{
    const char *backup = coevo_format(task, "%s.bak", path);
    for (int number = 2; access(backup, F_OK) == 0; number++)
        backup = coevo_format(task, "%s.bak%d", path, number);
    return backup;
}

static void build_file(coevo_task *task, sweeper *it, const coevo_plan *plan)
{
    size_t lost = plan->stale_count + plan->recomputed_count;
    const char *backup = lost > 0 ? name_backup(task, it->path) : NULL;
    coevo_results_build(task, it->path, plan->model, &plan->ledger, plan->old, backup);
    if (backup)
        coevo_meter_say(&it->meter, "Dropped %s; the old file is now %s",
                        coevo_count_format(lost, "finished run").text, backup);
}

static size_t count_too_long(const coevo_plan *plan, double seconds)
{
    size_t count = 0;
    for (size_t i = 0; i < plan->ledger.row_count; i++)
        count +=
            coevo_plan_computes(plan, i) && plan->seconds[plan->ledger.rows[i].config] > seconds;
    return count;
}

static void compute(coevo_task *task, sweeper *it, const coevo_plan *plan)
{
    coevo_forecast forecast = coevo_plan_forecast(plan);
    if (forecast.runs == 0)
        return;
    size_t pending = coevo_ledger_count(&plan->ledger, COEVO_RUN_PENDING);
    const char *distinct =
        forecast.runs < pending ? coevo_format(task, " (%zu distinct)", forecast.runs) : "";
    coevo_meter_say(&it->meter, "%s: %zu of %s to do%s, on %s", plan->ledger.sweep_name, pending,
                    coevo_count_format(plan->ledger.row_count, "run").text, distinct,
                    coevo_count_format((size_t)it->world.size, "rank").text);

    double whole_limit = coevo_stop_seconds_left() + coevo_clock_seconds() - it->started;
    size_t too_long = count_too_long(plan, whole_limit);
    if (too_long > 0)
        fprintf(stderr,
                "coevo: warning: %s can never fit in this time limit; the longest needs about %s\n",
                coevo_count_format(too_long, "run").text,
                coevo_seconds_format(forecast.longest_seconds).text);
    coevo_world_dispatch(task, &it->world, plan, it->path,
                         &(coevo_observer){coevo_meter_show, &it->meter});
    coevo_writer_tidy(task, it->path);
}

static _Noreturn void end_stopped(coevo_task *task, const sweeper *it, const coevo_ledger *ledger)
{
    int reason = coevo_stop_reason();
    const char *why = "the runs that are left would not end within the time limit";
    if (reason > 0)
        why = strsignal(reason);
    else if (reason == COEVO_STOP_DEADLINE)
        why = it->meter.latest.finished > 0 ? "time limit" : "no run ended within the time limit";
    coevo_task_fail(task, COEVO_STOPPED, "stopped (%s) with %zu of %s done in %s", why,
                    coevo_ledger_count(ledger, COEVO_RUN_DONE),
                    coevo_count_format(ledger->row_count, "run").text, it->call->output);
}

static void refuse_failures(coevo_task *task, const sweeper *it, const coevo_ledger *ledger)
{
    for (const coevo_row *row = ledger->rows; row < ledger->rows + ledger->row_count; row++)
        if (row->status == COEVO_RUN_FAILED)
            coevo_task_fail(task, COEVO_FAILED,
                            "%zu of %s failed, first run %lld: %s. `coevo status %s` lists them, "
                            "and --retry-failed tries them again",
                            coevo_ledger_count(ledger, COEVO_RUN_FAILED),
                            coevo_count_format(ledger->row_count, "run").text,
                            (long long)row->number, row->cause, it->call->output);
}

/* Rebuilds a finished file whose networks do not fill their slots. */
static void pack(coevo_task *task, const sweeper *it, const coevo_plan *plan,
                 const coevo_results *results)
{
    const coevo_ledger *now = &results->ledger;
    bool spare = false;
    for (size_t i = 0; now->slots && i < now->row_count; i++)
        spare |= now->slots[i].edge_room > now->slots[i].edge_count;
    if (!spare)
        return;
    coevo_ledger packed = plan->ledger;
    packed.rows = now->rows;
    packed.slots = coevo_plan_slots(task, &packed, now, false);
    coevo_results_build(task, it->path, plan->model, &packed, results, NULL);
}

/* Judges the sweep by what the file holds, and not by what was sent to it. */
static void conclude(coevo_task *task, sweeper *it, const coevo_plan *plan)
{
    coevo_results *results = coevo_results_open(task, it->path);
    const coevo_ledger *ledger = &results->ledger;
    if (coevo_ledger_count(ledger, COEVO_RUN_PENDING) > 0)
        end_stopped(task, it, ledger);
    size_t damaged = coevo_results_verify(results, &plan->ledger);
    if (damaged > 0)
        coevo_task_fail(task, COEVO_FAILED,
                        "%s did not reach %s intact, so its file system may not be safe for "
                        "several writers. Run the same command again to compute them anew",
                        coevo_count_format(damaged, "run").text, it->call->output);
    pack(task, it, plan, results);
    refuse_failures(task, it, ledger);
    coevo_meter_say(&it->meter, "%s is complete: %s, %zu computed now in %s", it->call->output,
                    coevo_count_format(ledger->row_count, "run").text, it->meter.latest.finished,
                    coevo_seconds_format(coevo_clock_seconds() - it->started).text);
}

static void lead(coevo_task *task, void *argument)
{
    sweeper *it = argument;
    coevo_design design = coevo_design_load(task, it->call);
    it->path = prepare_path(task, it->call->output);
    coevo_lock_take(task, it->path);
    coevo_results *old = coevo_design_open(task, it->path);
    coevo_writer_tidy(task, it->path);
    size_t damaged = old ? coevo_results_verify(old, NULL) : 0;
    coevo_plan plan = coevo_design_plan(task, it->call, &design, old);
    coevo_design_check_disk(task, &plan, it->call->output);
    check_build(task, it, &plan);

    if (damaged > 0)
        coevo_meter_say(&it->meter, "Found %s, to be computed again",
                        coevo_count_format(damaged, "damaged run").text);
    if (plan.lacking_count > 0)
        coevo_meter_say(&it->meter, "A newer output is missing from %s; --recompute would add it",
                        coevo_count_format(plan.lacking_count, "finished run").text);
    if (plan.needs_build)
        build_file(task, it, &plan);
    if (old)
        coevo_results_close(old);
    compute(task, it, &plan);
    conclude(task, it, &plan);
}

static coevo_status take_part(sweeper *it, coevo_error *error)
{
    coevo_status status = coevo_world_join(&it->world, error);
    if (status == COEVO_OK && it->world.rank > 0) {
        status = coevo_world_serve(&it->world, it->call->models, error);
    } else if (status == COEVO_OK) {
        status = coevo_task_run(lead, it, &coevo_stop_check, error);
        coevo_meter_clear(&it->meter);
        if (status == COEVO_STOPPED)
            coevo_error_set(error, "%s. Run the same command again to go on", error->message);
    }
    if (it->world.entangled)
        fprintf(stderr, "coevo: rank %d: %s\n", it->world.rank, error->message);
    coevo_world_leave(&it->world);
    /* A rank that leaves the talking to the first must succeed, or the launcher may kill that. */
    return error->message[0] ? coevo_launch_report(status, error) : COEVO_OK;
}

static coevo_status read_options(const coevo_call *call, long *jobs, double *limit,
                                 coevo_error *error)
{
    const char *typed = coevo_call_option(call, "time-limit");
    coevo_status status = typed ? coevo_duration_parse(typed, limit, error) : COEVO_OK;
    if (status != COEVO_OK || getenv(COEVO_RANKS_VARIABLE))
        return status;
    status = coevo_call_integer(call, "jobs", 1, MOST_JOBS, jobs, error);
    if (status == COEVO_OK && *jobs > 1 && coevo_world_launched_count() > 1)
        return COEVO_FAIL(error, COEVO_BAD_INPUT,
                          "-j starts ranks of its own: leave it out under mpirun or srun");
    return status;
}

static coevo_status run_sweep(const coevo_call *call, coevo_error *error)
{
    sweeper it = {.call = call,
                  .meter = coevo_meter_start(coevo_call_option(call, "quiet")),
                  .started = coevo_clock_seconds()};
    long jobs = 1;
    double limit = INFINITY;
    coevo_status status = read_options(call, &jobs, &limit, error);
    if (status != COEVO_OK)
        return coevo_world_launched_rank() > 0 ? COEVO_OK : status;
    if (jobs > 1)
        return coevo_launch(call, jobs, error);
    coevo_stop_on_signals();
    coevo_stop_at(it.started + limit - fmin(WIND_UP_SHARE * limit, WIND_UP_SECONDS));
    return take_part(&it, error);
}

const coevo_command coevo_run_command = {
    .name = "run",
    .summary = "Run whatever of a sweep is not yet in its results file",
    .description = "The same command starts, resumes and extends a sweep. It works alone, with -j, "
                   "and under mpirun or srun. SIGINT, SIGTERM, SIGUSR1 and the time limit stop it "
                   "cleanly, with status 75.",
    .operands = "SWEEP.yaml",
    .least_operands = 1,
    .most_operands = 1,
    .options =
        (const coevo_option[]){
            {"jobs", 'j', "N", "Start N ranks on this machine"},
            {"time-limit", 0, "TIME",
             "Stop within this time, in Slurm's notation: 30, 2:00:00, 1-12"},
            {"quiet", 'q', NULL, "Print only warnings and errors"},
            COEVO_CHANGE_OPTIONS,
            {0},
        },
    .takes_sweep = true,
    .run = run_sweep,
};
