/* The whole program with Ishigami's function as its model, whose Sobol indices are known. */
#include "coevo/cli.h"

#include <math.h>

#define PARAMETERS(X)                         \
    X(REAL, x1, 0, -4, 4, "The first input")  \
    X(REAL, x2, 0, -4, 4, "The second input") \
    X(REAL, x3, 0, -4, 4, "The third input")

typedef struct {
    PARAMETERS(COEVO_FIELD)
} settings;

#define ROW(type, name, ...) COEVO_PARAMETER(offsetof(settings, name), type, name, __VA_ARGS__)
static const coevo_parameter parameters[] = {PARAMETERS(ROW)};
static const coevo_output quantities[] = {{"ishigami", "Ishigami's function, a = 7 and b = 0.1"},
                                          {"plane", "2 x1 - 5 x2, plus the seed"},
                                          {"root", "The square root of x1"},
                                          {"one", "Always 1"}};

static coevo_estimate estimate(const void *given)
{
    (void)given;
    return (coevo_estimate){.seconds = 1e-6};
}

static void simulate(coevo_run *run)
{
    const settings *at = run->settings;
    run->summary[0] = sin(at->x1) * (1 + 0.1 * pow(at->x3, 4)) + 7 * pow(sin(at->x2), 2);
    run->summary[1] = 2 * at->x1 - 5 * at->x2 + run->seed;
    run->summary[2] = sqrt(at->x1);
    run->summary[3] = 1;
}

int main(int argc, char **argv)
{
    static const coevo_model model = {
        .name = "ishigami",
        .description = "A test function of sensitivity analysis",
        .version = 1,
        .parameters = parameters,
        .parameter_count = sizeof parameters / sizeof *parameters,
        .settings_size = sizeof(settings),
        .quantities = quantities,
        .quantity_count = sizeof quantities / sizeof *quantities,
        .estimate = estimate,
        .simulate = simulate,
    };
    return coevo_main(argc, argv, (const coevo_model *const[]){&model, NULL});
}
