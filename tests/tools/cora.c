/* For test_cora.py: `cora SEEDS` trains the GAT paper's network on a citation graph, and prints
 * each seed's test accuracy. Standard input has the numbers of nodes, features, classes and edges;
 * for each node its label, its split, and the count and indices of its features; then the edges. */
#include "coevo/adam.h"
#include "coevo/gat.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TRAINING, VALIDATION, TEST, SPLITS };
enum { MOST_EPOCHS = 1000, PATIENCE = 100 };
#define DROPOUT 0.6

typedef struct {
    COEVO_ARRAY(int32_t) rows, labels;
    coevo_gat_reach reach;
} split;

typedef struct {
    int feature_count, classes, stride;
    coevo_gat_graph graph;
    split splits[SPLITS];
} citations;

static int next_number(coevo_task *task)
{
    char word[16];
    if (scanf("%15s", word) != 1)
        coevo_task_fail(task, COEVO_BAD_INPUT, "the input ends early");
    return (int)strtol(word, NULL, 10);
}

static citations read_citations(coevo_task *task)
{
    size_t nodes = next_number(task);
    citations data = {.feature_count = next_number(task)};
    data.classes = next_number(task);
    data.stride = (data.feature_count + 15) / 16 * 16;
    size_t edge_count = next_number(task);
    float *features = COEVO_NEW(task, float, (nodes * data.stride));
    uint32_t *names = COEVO_NEW(task, uint32_t, nodes);
    coevo_random random = coevo_random_at(0, 0, 0, 0, 0);
    COEVO_ARRAY(coevo_edge) edges = {0};
    for (size_t node = 0; node < nodes; node++) {
        int label = next_number(task), part = next_number(task), count = next_number(task);
        for (int i = 0; i < count; i++)
            features[node * data.stride + next_number(task)] = 1.0 / count;
        if (part < SPLITS) {
            COEVO_PUSH(task, data.splits[part].rows, node);
            COEVO_PUSH(task, data.splits[part].labels, label);
        }
        names[node] = coevo_random_bits(&random);
        COEVO_PUSH(task, edges, (coevo_edge){node, node});
    }
    for (size_t i = 0; i < edge_count; i++) {
        int32_t from = next_number(task), to = next_number(task);
        COEVO_PUSH(task, edges, (coevo_edge){from, to});
        COEVO_PUSH(task, edges, (coevo_edge){to, from});
    }
    data.graph = (coevo_gat_graph){
        coevo_graph_from_edges(task, nodes, nodes, edges.at, edges.count), features, names};
    for (split *part = data.splits; part < data.splits + SPLITS; part++)
        part->reach = coevo_gat_reach_of(task, &data.graph, part->rows.at, part->rows.count);
    return data;
}

typedef struct {
    double loss, accuracy;
} verdict;

/* By softmax cross-entropy, whose gradient takes the place of the outputs. */
static verdict judge(const coevo_gat *gat, const split *part, float *outputs)
{
    verdict mean = {0};
    size_t count = part->rows.count;
    int classes = gat->second.shape.head_width;
    for (size_t i = 0; i < count; i++) {
        float *logits = outputs + part->rows.at[i] * gat->second.width;
        int label = part->labels.at[i], guess = 0;
        double total = 0;
        for (int each = 0; each < classes; each++) {
            total += expf(logits[each]);
            guess = logits[each] > logits[guess] ? each : guess;
        }
        mean.loss += (log(total) - logits[label]) / count;
        mean.accuracy += (double)(guess == label) / count;
        for (int each = 0; each < classes; each++)
            logits[each] = (expf(logits[each]) / total - (each == label)) / count;
    }
    return mean;
}

static verdict evaluate(coevo_task *task, const coevo_gat *gat, const split *part)
{
    float *hidden = coevo_gat_hidden(task, gat, &part->reach);
    return judge(gat, part, coevo_gat_output(task, gat, &part->reach, hidden));
}

static void update(coevo_task *task, const citations *data, coevo_gat *gat, coevo_adam *adam,
                   coevo_random *random)
{
    size_t nodes = data->graph.heard.node_count, size = nodes * data->stride;
    float *features = memcpy(COEVO_SCRATCH(task, float, size), data->graph.features, size * 4);
    coevo_dropout_apply(&(coevo_dropout){DROPOUT, coevo_random_bits(random), data->graph.names},
                        features, nodes, data->stride);
    coevo_gat_reach reach = data->splits[TRAINING].reach;
    reach.features = features;
    coevo_gat_pass pass = coevo_gat_forward(task, gat, &reach, DROPOUT, random);
    judge(gat, &data->splits[TRAINING], pass.outputs);
    float *gradient = COEVO_SCRATCH(task, float, gat->weight_count);
    coevo_gat_backward(task, gat, &pass, pass.outputs, gradient);
    coevo_adam_step(adam, gat->weights, gradient);
}

/* As in the paper's code, patience restarts when the validation loss or accuracy is the best so
 * far, and the weights are kept when both are. */
static double test_accuracy(coevo_task *task, const citations *data, uint32_t seed)
{
    coevo_random random = coevo_random_at(seed, 1, 0, 0, 0);
    coevo_gat gat = coevo_gat_create(task, data->feature_count, (coevo_heads){8, 8},
                                     (coevo_heads){1, data->classes}, &random);
    coevo_gat kept = gat;
    kept.weights = COEVO_NEW(task, float, gat.weight_count);
    coevo_adam adam = coevo_adam_start(task, gat.weight_count, 0.005, 5e-4);
    coevo_mark mark = coevo_scratch_mark(task);
    verdict best = {INFINITY, 0};
    for (int epoch = 0, waited = 0; epoch < MOST_EPOCHS && waited < PATIENCE; epoch++) {
        update(task, data, &gat, &adam, &random);
        verdict now = evaluate(task, &gat, &data->splits[VALIDATION]);
        int records = (now.loss <= best.loss) + (now.accuracy >= best.accuracy);
        waited = records > 0 ? 0 : waited + 1;
        if (records == 2)
            memcpy(kept.weights, gat.weights, gat.weight_count * sizeof(float));
        best = (verdict){fmin(best.loss, now.loss), fmax(best.accuracy, now.accuracy)};
        coevo_scratch_release(task, mark);
    }
    return evaluate(task, &kept, &data->splits[TEST]).accuracy;
}

static void train_each_seed(coevo_task *task, void *seeds)
{
    citations data = read_citations(task);
    for (int seed = 0; seed < strtol(seeds, NULL, 10); seed++)
        printf("%.4f\n", test_accuracy(task, &data, seed));
}

int main(int count, char **words)
{
    coevo_error error;
    coevo_status status = coevo_task_run(train_each_seed, count > 1 ? words[1] : "1", NULL, &error);
    if (status != COEVO_OK)
        fprintf(stderr, "%s\n", error.message);
    return status;
}
