/* scheduling RANKS SECONDS_PER_BATCH SECONDS_PER_RUN < times
 *
 * Drives the real policy with simulated workers. The input is native doubles: a count, then each
 * run's expected seconds, then its actual seconds. Prints the sweep's time and the
 * least possible. */
#include "../unit/cluster.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double WORKER_DELAY = 5e-3;

static double *read_doubles(coevo_task *task, size_t count)
{
    double *values = COEVO_NEW(task, double, count);
    if (fread(values, sizeof *values, count, stdin) != count)
        coevo_task_fail(task, COEVO_BAD_INPUT, "the input is too short");
    return values;
}

static void simulate(coevo_task *task, void *machine)
{
    size_t count = (size_t)*read_doubles(task, 1);
    const double *expected = read_doubles(task, count), *actual = read_doubles(task, count);
    printf("%g %g\n", cluster_simulate(task, machine, expected, actual, count).seconds,
           cluster_bound(machine, actual, count));
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return COEVO_BAD_INPUT;
    cluster machine = {strtoul(argv[1], NULL, 10), strtod(argv[2], NULL), strtod(argv[3], NULL),
                       WORKER_DELAY, INFINITY};
    coevo_error error;
    coevo_status status = coevo_task_run(simulate, &machine, NULL, &error);
    if (status != COEVO_OK)
        fprintf(stderr, "%s\n", error.message);
    return (int)status;
}
