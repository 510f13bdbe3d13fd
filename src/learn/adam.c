#include "coevo/adam.h"

#include "descent.h"

coevo_adam coevo_adam_start(coevo_task *task, size_t count, double learning_rate,
                            double weight_decay)
{
    return (coevo_adam){.count = count,
                        .learning_rate = learning_rate,
                        .weight_decay = weight_decay,
                        .mean = COEVO_SCRATCH_ZEROED(task, float, count),
                        .mean_square = COEVO_SCRATCH_ZEROED(task, float, count)};
}

void coevo_adam_step(coevo_adam *adam, float *weights, const float *gradient)
{
    adam->steps++;
    COEVO_ISA_SELECT(coevo_descent)->adam_step(adam, weights, gradient);
}
