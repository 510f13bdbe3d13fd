#include "every_type.h"

static const char *rule_name(int index)
{
    return (const char *[]){"gat", "similarity", "none", NULL}[index];
}

#define PARAMETERS(X)                                \
    X(INTEGER, n_users, 100, 2, 1000000, "Users")    \
    X(INTEGER, steps, 50, 0, 1000000, "Steps")       \
    X(REAL, tau, 0.5, 0, 1, "A share")               \
    X(REAL, rate, 1, -1000, 1000, "A signed number") \
    X(BOOLEAN, noisy, false, "A switch")             \
    X(CHOICE, rule, rule_name, "A choice")           \
    X(FILE, network, "network", "A file")

#define ROW(type, name, ...) COEVO_PARAMETER(0, type, name, __VA_ARGS__)
static const coevo_parameter parameters[] = {PARAMETERS(ROW)};

static const coevo_table edges = {.name = "edges"};
static const coevo_model every_type = {.name = "every_type",
                                       .parameters = parameters,
                                       .parameter_count = EVERY_TYPE_COUNT,
                                       .edges = &edges};
static const coevo_model bare = {.name = "bare", .parameters = parameters, .parameter_count = 1};

const coevo_model *const every_type_models[] = {&every_type, &bare, NULL};
