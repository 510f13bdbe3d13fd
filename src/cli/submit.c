#include "design.h"
#include "wording.h"

#include "coevo/disk.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The script that users may edit is also the template: lines are replaced by how they begin. */
extern const char coevo_job_template[];
__asm__(".pushsection .rodata\n"
        "coevo_job_template: .incbin \"slurm/sweep.sbatch\"\n"
        ".byte 0\n"
        ".popsection");

static const coevo_option change_options[] = {COEVO_CHANGE_OPTIONS};

typedef struct {
    const coevo_call *call;
    const char *name;
    coevo_request request;
    char folder[PATH_MAX];
    char snapshot[PATH_MAX]; /* empty if there is none */
} job;

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* A long option matches with or without its value, but --mem does not match --mem-bind. */
static bool user_passes(const job *it, const char *option)
{
    for (const char *const *word = it->call->operands + 1; *word; word++)
        if (starts_with(*word, option) && !(option[1] == '-' && (*word)[strlen(option)] == '-'))
            return true;
    return false;
}

/* Inside single quotes the shell gives no character a meaning but the quote itself. Line ends
 * are spelt out, since sbatch reads the script too. */
static void write_quoted(FILE *out, const char *before, const char *text, const char *after)
{
    fprintf(out, "%s'", before);
    for (; *text; text++)
        fprintf(out,
                *text == '\''   ? "'\\''"
                : *text == '\n' ? "'$'\\n''"
                : *text == '\r' ? "'$'\\r''"
                                : "%c",
                *text);
    fprintf(out, "'%s", after);
}

static void write_options(FILE *out, const coevo_overrides *overrides)
{
    fprintf(out, "options=(");
    for (size_t i = 0; i < overrides->setting_count; i++)
        write_quoted(out, " --set=", overrides->settings[i], "");
    if (overrides->seeds)
        write_quoted(out, " --seeds=", overrides->seeds, "");
    fprintf(out, " )\n");
}

static void write_first_options(FILE *out, const coevo_call *call)
{
    fprintf(out, "first_options=(");
    for (size_t i = 0; i < COEVO_COUNT(change_options); i++)
        if (coevo_call_option(call, change_options[i].name))
            fprintf(out, " --%s", change_options[i].name);
    fprintf(out, " )\n");
}

/* sbatch's own options win over these lines, but some of them clash with one instead. */
static bool write_request(FILE *out, const job *it, const char *line)
{
    if (starts_with(line, "#SBATCH --job-name=")) {
        fprintf(out, "#SBATCH --job-name=");
        for (const char *at = it->name; *at; at++)
            fputc(isalnum((unsigned char)*at) || strchr(".-", *at) ? *at : '_', out);
        fputc('\n', out);
    } else if (starts_with(line, "#SBATCH --ntasks=")) {
        if (!user_passes(it, "--ntasks-per-node"))
            fprintf(out, "#SBATCH --ntasks=%ld\n", it->request.tasks);
    } else if (starts_with(line, "#SBATCH --time=")) {
        fprintf(out, "#SBATCH --time=%s\n", coevo_duration_format(it->request.seconds).text);
    } else if (starts_with(line, "#SBATCH --mem-per-cpu=")) {
        if (!user_passes(it, "--mem"))
            fprintf(out, "#SBATCH --mem-per-cpu=%ldM\n", it->request.megabytes_per_task);
    } else {
        return false;
    }
    return true;
}

static bool write_setting(FILE *out, const job *it, const char *line)
{
    const coevo_call *call = it->call;
    const char *const settings[][2] = {
        {"folder=", it->folder},
        {"coevo=", call->program},
        {"sweep=", call->operands[0]},
        {"results=", call->output},
        {"launcher=", coevo_call_option(call, "launcher")},
        {"snapshot=", *it->snapshot ? it->snapshot : NULL},
    };
    for (size_t i = 0; i < COEVO_COUNT(settings); i++)
        if (starts_with(line, settings[i][0]) && settings[i][1]) {
            write_quoted(out, settings[i][0], settings[i][1], "\n");
            return true;
        }
    if (starts_with(line, "options="))
        write_options(out, &call->overrides);
    else if (starts_with(line, "first_options="))
        write_first_options(out, call);
    else
        return false;
    return true;
}

static void write_script(FILE *out, const job *it)
{
    for (const char *line = coevo_job_template, *end; (end = strchr(line, '\n')); line = end + 1) {
        if (!write_request(out, it, line) && !write_setting(out, it, line))
            fwrite(line, 1, end + 1 - line, out);
    }
}

/* The job may start days later, when the sweep file has been edited. */
static void take_snapshot(coevo_task *task, job *it, const char *text)
{
    const char *output = it->call->output;
    coevo_disk_make_folder(task, coevo_disk_folder_of(task, output));
    char *path = coevo_disk_beside(task, output, ".XXXXXX.yaml");
    int descriptor = mkstemps(path, strlen(".yaml"));
    bool written = descriptor >= 0;
    if (written) {
        snprintf(it->snapshot, sizeof it->snapshot, "%s", path);
        written = dprintf(descriptor, "%s", text) >= 0;
        written = close(descriptor) == 0 && written;
    }
    if (!written)
        coevo_task_fail(task, COEVO_BAD_INPUT, "cannot write beside %s: %s", output,
                        strerror(errno));
}

static void call_sbatch(coevo_task *task, const job *it)
{
    char **words = COEVO_NEW(task, char *, it->call->operand_count + 1);
    memcpy(words, it->call->operands, it->call->operand_count * sizeof *words);
    words[0] = "sbatch";
    FILE *script = tmpfile();
    if (!script)
        coevo_task_fail(task, COEVO_FAILED, "cannot write the script: %s", strerror(errno));
    write_script(script, it);
    int cause =
        fseek(script, 0, SEEK_SET) != 0 || dup2(fileno(script), STDIN_FILENO) < 0 ? errno : 0;
    fclose(script);

    pid_t child;
    int status;
    if (cause || (cause = posix_spawnp(&child, words[0], NULL, NULL, words, environ)))
        coevo_task_fail(task, COEVO_FAILED,
                        "cannot run sbatch: %s. Without Slurm, use `coevo run -j N`",
                        strerror(cause));
    if (waitpid(child, &status, 0) != child || status != 0)
        coevo_task_fail(task, COEVO_FAILED, "sbatch did not take the job");
}

static void check_sbatch_options(coevo_task *task, const job *it)
{
    const char *first = it->call->operands[1];
    if (first && *first != '-')
        coevo_task_fail(task, COEVO_BAD_INPUT,
                        "unexpected argument '%s': a job runs one sweep, and options for sbatch "
                        "follow --",
                        first);
    if (user_passes(it, "--array") || user_passes(it, "-a"))
        coevo_task_fail(task, COEVO_BAD_INPUT,
                        "a sweep is one MPI job, not a job array: ask for more tasks instead");
}

static void submit(coevo_task *task, void *argument)
{
    job *it = argument;
    const coevo_call *call = it->call;
    check_sbatch_options(task, it);
    coevo_design design = coevo_design_load(task, call);
    coevo_plan plan = coevo_design_plan(task, call, &design, coevo_design_open(task, call->output));
    coevo_design_check_disk(task, &plan, call->output);
    coevo_forecast forecast = coevo_plan_forecast(&plan);
    it->name = design.sweep->name;
    it->request = coevo_request_for(&forecast);
    if (!getcwd(it->folder, sizeof it->folder))
        coevo_task_fail(task, COEVO_FAILED, "cannot name the working folder: %s", strerror(errno));

    if (coevo_call_option(call, "print")) {
        write_script(stdout, it);
    } else if (forecast.runs == 0 && !plan.needs_build) {
        fprintf(stderr, "No run is pending in %s, so no job was submitted\n", call->output);
    } else {
        take_snapshot(task, it, design.sweep->text);
        call_sbatch(task, it);
        fprintf(stderr, "%s to do, about %s on one core. Follow it with: coevo status %s\n",
                coevo_count_format(forecast.runs, "run").text,
                coevo_seconds_format(forecast.seconds).text, call->output);
    }
}

static coevo_status submit_sweep(const coevo_call *call, coevo_error *error)
{
    job it = {.call = call};
    coevo_status status = coevo_task_run(submit, &it, NULL, error);
    if (status != COEVO_OK && *it.snapshot)
        unlink(it.snapshot);
    return status;
}

const coevo_command coevo_submit_command = {
    .name = "submit",
    .summary = "Submit a Slurm job that requeues itself until the sweep is complete",
    .description =
        "It checks the sweep and asks for what `coevo plan` suggests. Options after -- go "
        "to sbatch and win, as in `-- --account=lab --ntasks=256 --time=4:00:00`. The job "
        "runs the sweep file as it is now, whatever is edited later.",
    .operands = "SWEEP.yaml [-- SBATCH_OPTIONS]",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .options =
        (const coevo_option[]){
            {"print", 0, NULL, "Print the job script instead of submitting it"},
            {"launcher", 0, "COMMAND", "What starts the ranks (default: 'srun --mpi=pmix')"},
            COEVO_CHANGE_OPTIONS,
            {0},
        },
    .takes_sweep = true,
    .run = submit_sweep,
};
