/* For bench_gat.py: `gat SETTINGS [FOLDER]` runs the platform and prints "name value" lines.
 *
 * With no settings, it times the machine. Without a folder, it times whole runs. With a folder, it
 * exports each training cycle there for the peer, as a sequence of arrays that each start with an
 * int32 count, and times the last cycle's parts. */
#include "coevo/blas.h"
#include "coevo/platform.h"
#include "learn/attention_kernels.h"
#include "recommend/gat_cycle.h"
#include "recommend/recommenders.h"

#include "../unit/observe.h"
#include "../unit/platform_runs.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Prints the least time that the statement takes, repeating it for about `budget` seconds. */
#define TIME(name, budget, ...)                                                 \
    do {                                                                        \
        double least = INFINITY, start = cpu_seconds(), end = start + (budget); \
        do {                                                                    \
            __VA_ARGS__;                                                        \
            double now = cpu_seconds();                                         \
            least = fmin(least, now - start);                                   \
            start = now;                                                        \
        } while (start < end);                                                  \
        printf("%s %g\n", name, least);                                         \
    } while (0)

static const char *folder;
static coevo_platform_settings settings;
static coevo_task *run_task;

static void put(FILE *file, const void *array, size_t count)
{
    fwrite(&(int32_t){count}, 4, 1, file);
    fwrite(array, 4, count, file);
}

/* The validation loss lets the peer check that it computes the same thing. */
static void export_cycle(coevo_gat_cycle *cycle, double epochs)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%05d.bin", folder, cycle->view->step);
    coevo_examples examples = coevo_examples_collect(cycle->task, cycle->settings, cycle->view);
    float loss = coevo_gat_cycle_epoch(cycle);
    const coevo_graph *heard = &cycle->graph.heard;
    FILE *file = fopen(path, "wb");
    if (!file)
        coevo_task_fail(cycle->task, COEVO_FAILED, "cannot write %s", path);
    put(file, (int32_t[]){epochs, examples.user_count, examples.validation.positives}, 3);
    put(file, heard->offsets, heard->node_count + 1);
    put(file, heard->targets, coevo_graph_edge_count(heard));
    put(file, examples.training, 2 * examples.training_count);
    put(file, examples.validation.pairs, 2 * examples.validation.count);
    put(file, cycle->graph.features, (size_t)heard->node_count * cycle->view->stride);
    put(file, cycle->gat->weights, cycle->gat->weight_count);
    put(file, &loss, 1);
    fclose(file);
}

static float *filled(coevo_task *task, size_t count)
{
    float *values = COEVO_SCRATCH(task, float, count);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(i % 7 + 1) / 8;
    return values;
}

/* On the validation pass's nodes and edges. */
static void time_kernels(const coevo_gat_cycle *cycle)
{
    coevo_task *task = cycle->task;
    const coevo_gat_reach *reach = &cycle->validation_reach;
    coevo_lanes lanes = coevo_lanes_for(cycle->gat->first.padded_heads, cycle->gat->first.width);
    size_t nodes = reach->node_count, width = lanes.width, pitch = lanes.pitch;
    coevo_messages messages[2];
    for (int i = 0; i < 2; i++)
        messages[i] = (coevo_messages){{filled(task, nodes * width), width},
                                       {filled(task, nodes * pitch), pitch},
                                       {filled(task, nodes * pitch), pitch}};
    coevo_attention attention = {.lanes = lanes,
                                 .graph = reach->heard,
                                 .messages = messages[0],
                                 .distant = coevo_is_distant(nodes, width),
                                 .powers = true};
    coevo_rows rows = {filled(task, nodes * width), width}, bias = {filled(task, width), 0};
    float *workspace = coevo_attention_workspace(task, &reach->heard);
    TIME("attend", 0.1, COEVO_ATTENTION->attend(&attention, bias, rows));
    attention.dropout = (coevo_dropout){cycle->settings->gat_dropout, 0, reach->names};
    TIME("attend_backward", 0.1,
         COEVO_ATTENTION->attend_backward(&attention, rows, &messages[1], workspace));
    /* Going back, an edge reads its source, and reads and writes the source's gradient. */
    size_t bytes = coevo_graph_edge_count(&reach->heard) * (width + pitch) * sizeof(float);
    printf("attend_work %zu\nattend_backward_work %zu\n", bytes, 3 * bytes);

    coevo_gat_reach unheard = {
        .node_count = nodes, .features = reach->features, .feature_rows = reach->feature_rows};
    TIME("project", 0.1, coevo_gat_hidden(task, cycle->gat, &unheard));
    printf("project_work %zu\n", 2 * nodes * width * (cycle->gat->first.inputs + 1));
}

/* A cycle of its own, on the same graph, leaves the run's weights alone. */
static void train_and_export(void *state, const coevo_view *view, coevo_training *report)
{
    coevo_gat_recommender.train(state, view, report);
    const coevo_recommender_settings *own = &settings.recommending;
    coevo_mark mark = coevo_scratch_mark(run_task);
    coevo_heads heads = {own->gat_heads, own->gat_hidden / own->gat_heads};
    coevo_random random = coevo_random_at(0, 0, 0, 0, 0);
    coevo_gat gat = coevo_gat_create(run_task, view->topic_count, heads, heads, &random);
    coevo_gat_scaling scaling = coevo_gat_scaling_of(run_task, view);
    coevo_gat_cycle cycle = coevo_gat_cycle_start(run_task, own, view, &scaling, &gat);
    export_cycle(&cycle, report->epochs);
    if (view->step + settings.retrain_every > settings.steps) {
        TIME("epoch", 0.5, coevo_gat_cycle_epoch(&cycle));
        time_kernels(&cycle);
    }
    coevo_scratch_release(run_task, mark);
}

static double train_seconds, epochs;

static void train_and_count(void *state, const coevo_view *view, coevo_training *report)
{
    double start = cpu_seconds();
    coevo_gat_recommender.train(state, view, report);
    train_seconds += cpu_seconds() - start;
    epochs += report->epochs;
}

static void run(coevo_task *task, void *changes)
{
    coevo_recommender watched = coevo_gat_recommender;
    watched.train = folder ? train_and_export : train_and_count;
    run_task = task;
    settings = platform_settings(task, changes);
    size_t steps = settings.steps + 1;
    float *series = COEVO_NEW(task, float, (METRIC_COUNT * steps));
    coevo_platform_simulate_with(
        &(coevo_run){.task = task, .settings = &settings, .series = series, .step_count = steps},
        &watched);
}

static int time_runs(char *changes)
{
    int runs = 0, status = 0;
    TIME("run", 1, status |= run_program(run, changes), runs++);
    printf("train %g\nepochs %g\n", train_seconds / runs, epochs / runs);
    return status;
}

/* What the kernels are held against: one large product, and reading far more than any cache. */
static void time_machine(coevo_task *task, __attribute__((unused)) void *unused)
{
    enum { SIDE = 1024, FLOATS = 1 << 26 };
    float *a = filled(task, FLOATS), *c = filled(task, SIDE * SIDE);
    TIME("gemm", 0.2,
         coevo_sgemm(COEVO_AS_IS, COEVO_AS_IS, SIDE, SIDE, SIDE, a, SIDE, a, SIDE, 0, c, SIDE));
    const char *bytes = (char *)a; /* its halves are equal, as `filled` repeats every 28 bytes */
    TIME("read", 0.2, c[0] = memcmp(bytes, bytes + 28 * (FLOATS / 14), 2 * FLOATS) != 0);
    char library[100];
    coevo_blas_describe(library, sizeof library);
    printf("gemm_work %g\nread_work %g\n", 2 * pow(SIDE, 3), 4.0 * FLOATS);
    printf("arithmetic %s, %s\n", coevo_isa_name(coevo_isa_current()), library);
}

int main(int count, char **words)
{
    folder = count > 2 ? words[2] : NULL;
    if (folder)
        return run_program(run, words[1]);
    return count > 1 ? time_runs(words[1]) : run_program(time_machine, NULL);
}
