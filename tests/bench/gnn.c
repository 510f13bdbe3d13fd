/* Times epochs of the recognition model's gnn. Usage: gnn FIXTURE, which holds a problem.
 * Prints the least seconds for an epoch, and the training loss of the fifth. */
#include "../unit/gnn_problem.h"
#include "../unit/observe.h"

#include <math.h>
#include <stdio.h>

static void time_epochs(coevo_task *task, void *name)
{
    fixture file = fixture_open(task, name);
    coevo_gnn_trainer *trainer = gnn_problem_read(task, &file);
    double least = INFINITY, losses[50];
    for (size_t epoch = 0; epoch < COEVO_COUNT(losses); epoch++) {
        double start = cpu_seconds();
        coevo_gnn_validate(trainer);
        losses[epoch] = coevo_gnn_learn(trainer);
        least = fmin(least, cpu_seconds() - start);
    }
    printf("%g %g\n", least, losses[4]);
}

int main(int argc, char **argv)
{
    return argc == 2 ? (int)coevo_task_run(time_epochs, argv[1], NULL, &(coevo_error){0}) : 2;
}
