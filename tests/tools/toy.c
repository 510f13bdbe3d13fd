/* The engine with a toy model, for tests. The toy's results never change: a fixture holds some, and
 * tests/toy.py computes them too. Its arithmetic is exact, so they are the same on every CPU.
 *
 * The program's file name picks an edition of the model, so that a copy stands for another build.
 * Each run appends a line to the file that TOY_LOG names, TOY_HEALED turns all trouble off,
 * and TOY_QUANTITY renames the quantity. */
#include "coevo/cli.h"
#include "coevo/clock.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_edition(const char *name)
{
    return strcmp(program_invocation_short_name, name) == 0;
}

static const char *rule_name(int index)
{
    static const char *const first[] = {"add", "double", "halve", NULL};
    static const char *const upgraded[] = {"add", "triple", "halve", "double", NULL};
    return (is_edition("upgraded") ? upgraded : first)[index];
}

typedef enum { NONE, FAIL, SEGFAULT, ABORT, RECURSE, HOARD, SWELL, SPILL, WOBBLE } trouble;

static const char *trouble_name(int index)
{
    static const char *const names[] = {"none",  "fail",  "segfault", "abort",  "recurse",
                                        "hoard", "swell", "spill",    "wobble", NULL};
    return names[index];
}

#define PARAMETERS(X)                                                      \
    X(INTEGER, steps, 3, 0, 2e9, "Steps")                                  \
    X(REAL, rate, 0.5, -1e6, 1e6, "What each step adds")                   \
    X(CHOICE, rule, rule_name, "What becomes of the rate")                 \
    X(BOOLEAN, negate, false, "Whether to negate the level")               \
    X(FILE, data, "network", "Its `edges` are summed into the level")      \
    X(INTEGER, nodes, 4, 0, 1e9, "Nodes of the ring")                      \
    X(REAL, nap, 0, 0, 1e6, "Seconds to sleep")                            \
    X(REAL, candour, 1, 0, 1e6, "The estimate of time, over the true one") \
    X(CHOICE, trouble, trouble_name, "What goes wrong")                    \
    X(INTEGER, troubled_seed, -1, -1, 1e9, "Whom it befalls; -1 for all")  \
    X(REAL, bonus, 0, 0, 1e6, "Added to the level. Only the upgraded edition has it")

typedef struct {
    PARAMETERS(COEVO_FIELD)
} settings;

#define ROW(type, name, ...) COEVO_PARAMETER(offsetof(settings, name), type, name, __VA_ARGS__)
static const coevo_parameter parameters[] = {PARAMETERS(ROW)};

/* Only the upgraded edition has the first of each, so that the others move. */
static const coevo_output metrics[] = {
    {"square", "The step, squared"}, {"level", "The level"}, {"odd", "The step if odd, else NaN"}};
static const coevo_output quantities[] = {{"first", "The first level"}, {"last", "The last level"}};

static const coevo_column node_columns[] = {
    {"node", COEVO_CELL_INTEGER}, {"label", COEVO_CELL_TEXT}, {"weight", COEVO_CELL_REAL}};
static const coevo_column edge_columns[] = {
    {"from", COEVO_CELL_INTEGER}, {"to", COEVO_CELL_INTEGER}, {"stride", COEVO_CELL_INTEGER}};
static const coevo_table nodes = {"nodes", node_columns, COEVO_COUNT(node_columns)};
static const coevo_table edges = {"edges", edge_columns, COEVO_COUNT(edge_columns)};
static const coevo_table *const tables[2] = {&nodes, &edges};

static coevo_status check(const void *untyped, coevo_error *error)
{
    const settings *it = untyped;
    if (it->data && !coevo_input_find(it->data, "edges"))
        return COEVO_FAIL(error, COEVO_BAD_INPUT, "%s has no edges", it->data->path);
    return COEVO_OK;
}

static coevo_estimate estimate(const void *untyped)
{
    const settings *it = untyped;
    return (coevo_estimate){.step_count = is_edition("timeless") ? 0 : (size_t)it->steps + 1,
                            .seconds = it->candour * (it->nap + 1e-6),
                            .bytes = 1000.0 * it->nodes,
                            .nodes = (size_t)it->nodes,
                            .edges = 3 * (size_t)it->nodes};
}

static void nap(coevo_task *task, double seconds)
{
    for (double end = coevo_clock_seconds() + seconds, left;
         (left = end - coevo_clock_seconds()) > 0; coevo_task_poll(task))
        usleep((useconds_t)(1e6 * fmin(left, 0.02)));
}

static int recurse(volatile const int *depth)
{
    volatile int deeper = *depth + 1;
    return deeper < 0 ? 0 : recurse(&deeper) + *depth;
}

static void cause_trouble(coevo_run *run, trouble kind)
{
    enum { GULP = 4 << 20, MOST_GULPS = 100 };
    static const char past_the_width[] = ": ééééééééééééééééééééééééééééééééééééééééééé"
                                         "éééééééééééééééééééééééééééééééééééééé";
    if (kind == FAIL)
        coevo_task_fail(run->task, COEVO_FAILED, "the loss is not finite%s",
                        run->seed % 2 ? "" : past_the_width);
    if (kind == SEGFAULT)
        *(volatile char *)past_the_width = 0;
    if (kind == ABORT)
        abort();
    if (kind == RECURSE)
        recurse(&(int){0});
    if (kind == HOARD)
        COEVO_NEW(run->task, char, SIZE_MAX / 2);
    for (int i = 0; kind == SWELL && i < MOST_GULPS; i++) {
        memset(COEVO_NEW(run->task, char, GULP), 1, GULP);
        nap(run->task, 0.01);
    }
}

static double first_level(const settings *it, uint32_t seed)
{
    double level = 100.0 * seed + it->bonus;
    const coevo_array *ties = it->data ? coevo_input_find(it->data, "edges") : NULL;
    for (size_t i = 0; ties && i < ties->rows * ties->columns; i++)
        level += ties->integers ? ties->integers[i] : ties->reals[i];
    return level;
}

static double step_size(const settings *it)
{
    const char *rule = rule_name(it->rule);
    if (strcmp(rule, "halve") == 0)
        return it->rate / (is_edition("edited") ? 4 : 2);
    return it->rate * (strcmp(rule, "double") == 0 ? 2 : strcmp(rule, "triple") == 0 ? 3 : 1);
}

/* Each node follows the next few. */
static void emit_ring(coevo_run *run, int count, int strides)
{
    for (int node = 0; coevo_run_wants(run, &nodes) && node < count; node++)
        coevo_run_emit(run, &nodes,
                       (coevo_cell[]){{node},
                                      {.text = node % 2 ? "plain" : "<a \"b\", & c>"},
                                      {.real = node > 0 ? 1.0 / node : NAN}});
    for (int node = 0; coevo_run_wants(run, &edges) && node < count; node++)
        for (int stride = 1; stride <= strides; stride++)
            coevo_run_emit(run, &edges,
                           (coevo_cell[]){{node}, {(node + stride) % count}, {stride}});
}

static void log_run(const settings *it, uint32_t seed)
{
    const char *path = getenv("TOY_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%u %g %s %g %d\n", seed, it->rate, rule_name(it->rule), it->nap, getpid());
        fclose(log);
    }
}

static void simulate(coevo_run *run)
{
    const settings *it = run->settings;
    bool befallen = it->troubled_seed < 0 || (uint32_t)it->troubled_seed == run->seed;
    trouble kind = befallen && !getenv("TOY_HEALED") ? (trouble)it->trouble : NONE;
    log_run(it, run->seed);
    nap(run->task, it->nap);
    cause_trouble(run, kind);

    size_t extra = is_edition("upgraded");
    double sign = it->negate ? -1 : 1, stride = step_size(it);
    double first = first_level(it, run->seed) + (kind == WOBBLE ? getpid() : 0);
    for (size_t step = 0; step < run->step_count; step++) {
        if (extra)
            coevo_run_record(run, 0, step, (double)(step * step));
        coevo_run_record(run, extra, step, sign * (first + (double)step * stride));
        if (step % 2)
            coevo_run_record(run, extra + 1, step, (double)step);
    }
    run->summary[0] = sign * first;
    run->summary[extra] = sign * (first + it->steps * stride);
    emit_ring(run, it->nodes, kind == SPILL ? 4 : 1 + (int)(run->seed % 2));
}

int main(int argc, char **argv)
{
    size_t lacking = !is_edition("upgraded");
    coevo_model toy = {.name = is_edition("renamed") ? "other" : "toy",
                       .description = "A toy for testing the engine",
                       .version = is_edition("revised") ? 2 : 1,
                       .parameters = parameters,
                       .parameter_count = COEVO_COUNT(parameters) - lacking,
                       .settings_size = sizeof(settings),
                       .metrics = metrics + lacking,
                       .metric_count = is_edition("timeless") ? 0 : COEVO_COUNT(metrics) - lacking,
                       .quantities = quantities + lacking,
                       .quantity_count = COEVO_COUNT(quantities) - lacking,
                       .tables = tables,
                       .table_count = 2,
                       .nodes = &nodes,
                       .edges = &edges,
                       .check = check,
                       .estimate = estimate,
                       .simulate = simulate};
    coevo_output renamed = {getenv("TOY_QUANTITY"), "Named by the test"};
    if (renamed.name)
        toy.quantities = &renamed;
    return coevo_main(argc, argv, (const coevo_model *[]){&toy, NULL});
}
