/* For libFuzzer: any bytes give a sweep that keeps the header's promises, or a message. */
#include "../unit/every_type.h"

#include "coevo/sweep.h"

#include <assert.h>
#include <math.h>
#include <string.h>

static void check_configuration(const coevo_sweep *sweep, const coevo_experiment *experiment,
                                size_t index)
{
    double values[EVERY_TYPE_COUNT];
    coevo_sweep_configuration(sweep, experiment, index, values);
    for (size_t i = 0; i < sweep->model->parameter_count; i++) {
        const coevo_parameter *parameter = &sweep->model->parameters[i];
        double greatest = parameter->type == COEVO_FILE     ? (double)sweep->input_count
                          : parameter->type == COEVO_CHOICE ? 2
                                                            : parameter->greatest;
        assert(values[i] >= parameter->least && values[i] <= greatest);
        assert(parameter->type == COEVO_REAL || values[i] == floor(values[i]));
        assert(values[i] != 0 || !signbit(values[i]));
    }
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t size);
int LLVMFuzzerTestOneInput(const char *bytes, size_t size)
{
    coevo_sweep sweep;
    coevo_error error = {""};
    if (coevo_sweep_parse(&sweep, "a/s.yaml", bytes, size, every_type_models, NULL, &error)) {
        assert(strncmp(error.message, "a/s.yaml:", 9) == 0);
        return 0;
    }
    assert(sweep.run_count > 0 && sweep.run_count <= COEVO_SWEEP_MAX_RUNS);
    for (size_t i = 0; i < sweep.experiment_count; i++) {
        const coevo_experiment *experiment = &sweep.experiments[i];
        assert(experiment->seed_count > 0 && experiment->configuration_count > 0);
        for (size_t j = 0; j < experiment->configuration_count; j++)
            check_configuration(&sweep, experiment, j);
        coevo_sweep_blame(&sweep, experiment, experiment->configuration_count - 1, &error);
    }
    coevo_sweep_free(&sweep);
    return 0;
}
