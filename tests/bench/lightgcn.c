/* Times LightGCN as recognition trains it, on a random graph of a corpus's size with a few prolific
 * users. Usage: lightgcn FILE. Writes the edges there, as pairs of int32, and prints the seconds
 * for an update, with a hundredth of the set-up. */
#include "../unit/observe.h"

#include "coevo/lightgcn.h"

#include <math.h>
#include <stdio.h>

enum { USERS = 28000, ITEMS = 20000, EDGES = 66000, UPDATES = 100, BATCH = 8192 };

static void time_fit(coevo_task *task, void *path)
{
    coevo_edge *edges = COEVO_NEW(task, coevo_edge, EDGES);
    coevo_random random = coevo_random_at(0, 0, 0, 0, 0);
    for (int i = 0; i < EDGES; i++)
        edges[i] = (coevo_edge){i < USERS ? i : USERS * pow(coevo_random_uniform(&random), 2),
                                coevo_random_below(&random, ITEMS)};
    FILE *file = fopen(path, "wb");
    if (!file || (fwrite(edges, sizeof *edges, EDGES, file) != EDGES) | fclose(file))
        coevo_task_fail(task, COEVO_FAILED, "cannot write %s", (char *)path);

    coevo_graph graph = coevo_graph_from_edges(task, USERS, ITEMS, edges, EDGES);
    double best = INFINITY;
    for (int round = 0; round < 3; round++) {
        double start = cpu_seconds();
        coevo_lightgcn_fit(task, &(coevo_lightgcn_options){64, 2, 0.02, 0}, &graph, ITEMS, UPDATES,
                           BATCH, 0, 0);
        best = fmin(best, (cpu_seconds() - start) / UPDATES);
    }
    printf("update %g\n", best);
}

int main(int count, char **words)
{
    if (count != 2)
        return 2;
    return run_program(time_fit, words[1]);
}
