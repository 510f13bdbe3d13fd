/* Times whole GAT runs less their ranking and their paths, the two parts that are quadratic.
 * Usage: scaling. Prints the seconds of a run at 1,000 and at 10,000 users. */
#include "../unit/observe.h"

#include "graph/paths.h"

#include <stdio.h>
#include <stdlib.h>

/* Takes the place of the library's, so that paths cost nothing. No rule depends on them. */
coevo_paths coevo_paths_measure(__attribute__((unused)) coevo_task *task,
                                __attribute__((unused)) const coevo_ordered *ordered,
                                __attribute__((unused)) int32_t most_sources)
{
    return (coevo_paths){0};
}

static double mean_seconds(coevo_task *task, const char *settings, int seeds)
{
    double total = 0;
    for (int seed = 0; seed < seeds; seed++) {
        observer watch = {0};
        double start = cpu_seconds();
        observe(task, &watch, settings, seed);
        total += cpu_seconds() - start - watch.rank_seconds;
    }
    return total / seeds;
}

static void compare(coevo_task *task, __attribute__((unused)) void *unused)
{
    printf("%g ", mean_seconds(task, "n_users=1000", 10));
    printf("%g\n", mean_seconds(task, "n_users=10000", 3));
}

int main(void)
{
    coevo_error error;
    if (coevo_task_run(compare, NULL, NULL, &error) == COEVO_OK)
        return EXIT_SUCCESS;
    fprintf(stderr, "%s\n", error.message);
    return EXIT_FAILURE;
}
