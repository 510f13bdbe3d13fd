/* Times epochs of the recognition model's gnn on the fixture that GNN_PROBLEM names, and prints the
 * least seconds for one and the training loss of the fifth. It is written as a test because reading
 * a fixture makes assertions. */
#include "../unit/gnn_problem.h"
#include "../unit/harness.h"
#include "../unit/observe.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

TASK_TEST(time_epochs)
{
    fixture file = fixture_open(task, getenv("GNN_PROBLEM"));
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

void add_tests(TCase *tests)
{
    tcase_add_test(tests, time_epochs);
}
