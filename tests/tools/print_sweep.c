/* Prints a sweep of the platform model as the loader expands it, a configuration a line:
 * experiment, seeds and then every parameter. Usage: print_sweep FILE [SEEDS [KEY=VALUE]...] */
#include "coevo/parameter.h"
#include "coevo/platform.h"
#include "coevo/sweep.h"

#include <stdio.h>
#include <stdlib.h>

static void print_experiment(const coevo_sweep *sweep, const coevo_experiment *experiment,
                             double *values)
{
    for (size_t row = 0; row < experiment->configuration_count; row++) {
        printf("%s\t", experiment->name);
        for (size_t i = 0; i < experiment->seed_count; i++)
            printf("%u ", experiment->seeds[i]);
        coevo_sweep_configuration(sweep, experiment, row, values);
        for (size_t i = 0; i < sweep->model->parameter_count; i++)
            printf("\t%s", coevo_parameter_format(&sweep->model->parameters[i], values[i]).text);
        putchar('\n');
    }
}

int main(int argc, char **argv)
{
    coevo_overrides overrides = {0};
    if (argc > 2)
        overrides = (coevo_overrides){(const char **)argv + 3, argc - 3, argv[2], NULL};
    coevo_sweep sweep;
    coevo_error error;
    const coevo_model *models[] = {&coevo_platform_model, NULL};
    coevo_status status = coevo_sweep_load(&sweep, argv[1], models, &overrides, &error);
    if (status != COEVO_OK) {
        fprintf(stderr, "%s\n", error.message);
        return status;
    }
    double *values = calloc(sweep.model->parameter_count, sizeof *values);
    for (size_t i = 0; values && i < sweep.experiment_count; i++)
        print_experiment(&sweep, &sweep.experiments[i], values);
    free(values);
    coevo_sweep_free(&sweep);
    return 0;
}
