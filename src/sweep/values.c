#include "loader.h"

#include "coevo/parameter.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void *coevo_loader_allocate(coevo_loader *loader, size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        coevo_task_fail(loader->task, COEVO_FAILED, "out of memory");
    return memory;
}

char *coevo_loader_copy(coevo_loader *loader, const char *text, size_t length)
{
    return memcpy(coevo_loader_allocate(loader, length + 1, 1), text, length);
}

/* The usual slips that make one word of a key and its value, or two values of one number. */
static const char *hint_for(const char *text)
{
    double number;
    if (strstr(text, "\u00A0"))
        return " (it holds a no-break space)";
    if (strpbrk(text, ":="))
        return " (write `key: value`, with a colon and a space)";
    return coevo_number_parse(text, &number) ? " (a number has no commas, and a list needs [ ])"
                                             : "";
}

void coevo_expect(coevo_loader *loader, const coevo_node *node, coevo_node_kind kind,
                  const char *what)
{
    static const char *const kinds[] = {[COEVO_NOTHING] = "nothing",
                                        [COEVO_SCALAR] = "a single value",
                                        [COEVO_LIST] = "a list",
                                        [COEVO_MAPPING] = "a mapping of `key: value` pairs"};
    if (node->kind == kind || (node->kind == COEVO_NOTHING && kind == COEVO_MAPPING))
        return;
    if (node->kind == COEVO_SCALAR)
        coevo_refuse(&loader->source, node->place, "%s must be %s, not '%.80s'", what, kinds[kind],
                     node->text);
    coevo_refuse(&loader->source, node->place, "%s must be %s, not %s", what, kinds[kind],
                 kinds[node->kind]);
}

static _Noreturn void refuse_key(coevo_loader *loader, const coevo_node *key,
                                 const coevo_spelling *spelling, const char *what)
{
    coevo_error error;
    size_t unused;
    if (loader->model &&
        coevo_parameter_find(loader->model, key->text, &unused, &error) == COEVO_OK)
        coevo_refuse(&loader->source, key->place,
                     "the parameter %s cannot stand directly in %s; indent it under `base`, "
                     "`grid` or a sample's `ranges`",
                     key->text, what);
    coevo_spelling_refuse(spelling, "key", &error);
    coevo_refuse(&loader->source, key->place, "%s%s", error.message, hint_for(key->text));
}

void coevo_read_keys(coevo_loader *loader, const coevo_node *mapping, const char *what,
                     const char *const *names, const coevo_node **values)
{
    coevo_expect(loader, mapping, COEVO_MAPPING, what);
    for (size_t i = 0; names[i]; i++)
        values[i] = NULL;
    COEVO_FOR_EACH_KEY (key, mapping) {
        coevo_spelling spelling = {.typed = key->text};
        size_t i = 0;
        while (names[i] && !coevo_spelling_offer(&spelling, names[i]))
            i++;
        if (!names[i])
            refuse_key(loader, key, &spelling, what);
        values[i] = key + 1;
    }
}

size_t coevo_read_parameter(coevo_loader *loader, const coevo_node *key)
{
    size_t index;
    coevo_error error;
    if (coevo_parameter_find(loader->model, key->text, &index, &error) != COEVO_OK)
        coevo_refuse(&loader->source, key->place, "%s%s", error.message, hint_for(key->text));
    return index;
}

double coevo_read_value(coevo_loader *loader, const coevo_parameter *parameter,
                        const coevo_node *node)
{
    if (node->kind == COEVO_NOTHING && parameter->type == COEVO_FILE)
        return 0;
    if (node->kind == COEVO_NOTHING)
        coevo_refuse(&loader->source, node->place, "%s has no value", parameter->name);
    coevo_expect(loader, node, COEVO_SCALAR, parameter->name);
    if (parameter->type == COEVO_FILE)
        return coevo_read_path(loader, node);
    double value;
    coevo_error error;
    if (coevo_parameter_parse(parameter, node->text, &value, &error) != COEVO_OK)
        coevo_refuse(&loader->source, node->place, "%s", error.message);
    return value;
}

double coevo_read_integer(coevo_loader *loader, const char *name, double least, double greatest,
                          const coevo_node *node)
{
    coevo_parameter integer = {
        .name = name, .type = COEVO_INTEGER, .least = least, .greatest = greatest};
    return coevo_read_value(loader, &integer, node);
}

void coevo_read_settings(coevo_loader *loader, const coevo_node *mapping, const char *what,
                         double *values)
{
    coevo_expect(loader, mapping, COEVO_MAPPING, what);
    COEVO_FOR_EACH_KEY (key, mapping) {
        size_t index = coevo_read_parameter(loader, key);
        double value = coevo_read_value(loader, &loader->model->parameters[index], key + 1);
        if (!loader->overridden[index])
            values[index] = value;
    }
}

void coevo_check_runs(coevo_loader *loader, double count, coevo_place place)
{
    double total = (double)loader->runs_asked + count;
    if (total > COEVO_SWEEP_MAX_RUNS)
        coevo_refuse(&loader->source, place,
                     "this makes at least %.15g runs, past the limit of %d in one sweep", total,
                     COEVO_SWEEP_MAX_RUNS);
}

/* The least power of ten that makes whole numbers of all three, or 0 if a double cannot. */
static double decimal_scale(const double numbers[3])
{
    double scale = 1;
    for (int places = 0; places <= 22; places++, scale *= 10) {
        bool whole = true;
        for (int i = 0; i < 3; i++)
            whole = whole && round(numbers[i] * scale) / scale == numbers[i] &&
                    fabs(numbers[i] * scale) < 0x1p51;
        if (whole)
            return scale;
    }
    return 0;
}

/* Counts in whole numbers and divides once, which gives the very double that typing would. */
static coevo_axis read_range(coevo_loader *loader, const coevo_parameter *parameter,
                             const coevo_node *node)
{
    enum { FROM, TO, STEP };
    const coevo_node *keys[3];
    coevo_read_keys(loader, node, "a range", (const char *[]){"from", "to", "step", NULL}, keys);
    bool whole = parameter->type == COEVO_INTEGER;
    if (!whole && parameter->type != COEVO_REAL)
        coevo_refuse(&loader->source, node->place, "%s is not a number, so list its levels",
                     parameter->name);
    if (!keys[FROM] || !keys[TO] || !(keys[STEP] || whole))
        coevo_refuse(&loader->source, node->place, "the range of %s needs `from`, `to` and `step`",
                     parameter->name);
    coevo_parameter stride = {
        .name = "step", .type = parameter->type, .least = -INFINITY, .greatest = INFINITY};
    double numbers[] = {coevo_read_value(loader, parameter, keys[FROM]),
                        coevo_read_value(loader, parameter, keys[TO]),
                        keys[STEP] ? coevo_read_value(loader, &stride, keys[STEP]) : 1};
    double scale = decimal_scale(numbers);
    if (scale == 0)
        coevo_refuse(&loader->source, node->place,
                     "the range of %s has more than 15 digits, so list its levels",
                     parameter->name);
    double from = round(numbers[FROM] * scale), step = round(numbers[STEP] * scale);
    double span = round(numbers[TO] * scale) - from;
    if (step == 0 || span * step < 0)
        coevo_refuse(&loader->source, node->place,
                     "%s has no levels: steps of %.15g do not lead from %.15g to %.15g",
                     parameter->name, numbers[STEP], numbers[FROM], numbers[TO]);
    double count = floor(span / step) + 1;
    coevo_check_runs(loader, count, node->place);

    coevo_axis axis = {.count = count, .values = COEVO_SCRATCH(loader->task, double, count)};
    for (size_t i = 0; i < axis.count; i++)
        axis.values[i] = (from + (double)i * step) / scale + 0.0;
    return axis;
}

coevo_axis coevo_read_levels(coevo_loader *loader, const coevo_parameter *parameter,
                             const coevo_node *node)
{
    if (node->kind != COEVO_SCALAR && node->count == 0)
        coevo_refuse(&loader->source, node->place, "%s has no levels", parameter->name);
    if (node->kind == COEVO_MAPPING)
        return read_range(loader, parameter, node);
    const coevo_node *items = node->kind == COEVO_LIST ? node->items : node;
    coevo_axis axis = {.count = node->kind == COEVO_LIST ? node->count : 1};
    axis.values = COEVO_SCRATCH(loader->task, double, axis.count);
    coevo_set_clear(&loader->distinct);
    for (size_t i = 0; i < axis.count; i++) {
        axis.values[i] = coevo_read_value(loader, parameter, &items[i]);
        if (coevo_set_add(loader->task, &loader->distinct, &axis.values[i], sizeof(double)) != i)
            coevo_refuse(&loader->source, items[i].place, "%s has the level '%.80s' twice",
                         parameter->name, items[i].text);
    }
    return axis;
}
