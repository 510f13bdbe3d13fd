/* Times the structure metrics beside igraph's, on a network that the platform model grew.
 * Usage: structure USERS. Prints igraph's version, then ours and igraph's in turn for: seconds for
 * all metrics, seconds for Louvain, and modularity. */
#include "../unit/igraph_oracle.h"
#include "../unit/platform_runs.h"

#include "coevo/clock.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Small graphs take turns, or the processor would learn one's branches by heart. */
enum { MOST_GRAPHS = 32, ROUNDS = 3 };
enum { OUR_ALL, THEIR_ALL, OUR_LOUVAIN, THEIR_LOUVAIN, CONTENDERS };

typedef struct {
    coevo_graph follows, links;
    igraph_t their_follows, their_links;
} network;

static double modularity_by(coevo_task *task, int contender, const network *graph)
{
    switch (contender) {
    case OUR_ALL:
        return coevo_structure_measure(task, &graph->follows, COEVO_STRUCTURE_EXACT).modularity;
    case THEIR_ALL:
        return oracle_structure(&graph->their_follows).modularity;
    case OUR_LOUVAIN:
        return coevo_louvain(task, &graph->links, NULL).modularity;
    default:
        return oracle_louvain(&graph->their_links).modularity;
    }
}

static void compare(coevo_task *task, void *users)
{
    coevo_platform_settings settings = platform_settings(task, "recommender=none measure_every=50");
    settings.n_users = *(int *)users;
    int count = (int)fmin(MOST_GRAPHS, ceil(10000.0 / settings.n_users));
    network graphs[MOST_GRAPHS];
    for (int i = 0; i < count; i++) {
        graphs[i].follows = platform_run(task, &settings, i).follows;
        graphs[i].links =
            coevo_structure_measure(task, &graphs[i].follows, COEVO_STRUCTURE_QUICK).links;
        graphs[i].their_follows = oracle_graph(&graphs[i].follows);
        graphs[i].their_links = oracle_links(&graphs[i].their_follows);
    }

    coevo_mark mark = coevo_scratch_mark(task);
    double modularity[CONTENDERS] = {0};
    for (int contender = 0; contender < CONTENDERS; contender++) {
        double best = INFINITY;
        for (int round = 0; round < ROUNDS; round++) {
            double start = coevo_clock_seconds();
            for (int i = 0; i < count; i++) {
                modularity[contender] +=
                    modularity_by(task, contender, &graphs[i]) / count / ROUNDS;
                coevo_scratch_release(task, mark);
            }
            best = fmin(best, (coevo_clock_seconds() - start) / count);
        }
        printf("%g ", best);
    }
    printf("%g %g\n", modularity[OUR_ALL], modularity[THEIR_ALL]);
    for (int i = 0; i < count; i++) {
        igraph_destroy(&graphs[i].their_follows);
        igraph_destroy(&graphs[i].their_links);
    }
}

int main(int argc, char **argv)
{
    int users = argc == 2 ? (int)strtol(argv[1], NULL, 10) : 0;
    coevo_error error = {"usage: structure USERS"};
    printf("%s ", IGRAPH_VERSION);
    if (users > 1 && coevo_task_run(compare, &users, NULL, &error) == COEVO_OK)
        return EXIT_SUCCESS;
    fprintf(stderr, "%s\n", error.message);
    return EXIT_FAILURE;
}
