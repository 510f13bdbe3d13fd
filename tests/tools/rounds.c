/* A model whose runs cannot end before a given round of a Slurm job, however fast the machine. */
#include "coevo/cli.h"
#include "coevo/random.h"

#include <stdlib.h>
#include <unistd.h>

#define PARAMETERS(X) X(INTEGER, round, 0, 0, 9, "How often the job must have been requeued")

typedef struct {
    PARAMETERS(COEVO_FIELD)
} settings;

#define ROW(type, name, ...) COEVO_PARAMETER(offsetof(settings, name), type, name, __VA_ARGS__)
static const coevo_parameter parameters[] = {PARAMETERS(ROW)};
static const coevo_output quantities[] = {{"draw", "A random number"}};

/* The longest runs start first, so those of earlier rounds claim to be longer. */
static coevo_estimate estimate(const void *values)
{
    return (coevo_estimate){.seconds = 10 - ((const settings *)values)->round};
}

static void simulate(coevo_run *run)
{
    const settings *values = run->settings;
    const char *restarts = getenv("SLURM_RESTART_COUNT");
    usleep(300000); /* too long to share a batch with a run that waits */
    while (getenv("SLURM_JOB_ID") && values->round > (restarts ? strtol(restarts, NULL, 10) : 0)) {
        coevo_task_poll(run->task);
        usleep(20000);
    }
    coevo_random random = coevo_random_at(run->seed, 0, values->round, 0, 0);
    run->summary[0] = coevo_random_uniform(&random);
}

int main(int argc, char **argv)
{
    static const coevo_model model = {.name = "rounds",
                                      .description = "Waits for a round of its job",
                                      .version = 1,
                                      .parameters = parameters,
                                      .parameter_count = COEVO_COUNT(parameters),
                                      .settings_size = sizeof(settings),
                                      .quantities = quantities,
                                      .quantity_count = COEVO_COUNT(quantities),
                                      .estimate = estimate,
                                      .simulate = simulate};
    return coevo_main(argc, argv, (const coevo_model *[]){&model, NULL});
}
