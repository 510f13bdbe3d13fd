/* The input files that a sweep names. */
#include "loader.h"

#include <stdio.h>
#include <string.h>

double coevo_read_path(coevo_loader *loader, const coevo_node *node)
{
    if (!*node->text)
        return 0;
    const char *folder = *node->text == '/' ? "" : loader->folder;
    size_t size = strlen(folder) + strlen(node->text) + 1;
    coevo_mark mark = coevo_scratch_mark(loader->task);
    char *path = COEVO_SCRATCH(loader->task, char, size);
    snprintf(path, size, "%s%s", folder, node->text);

    size_t known = loader->paths.members.count;
    size_t index = coevo_set_add(loader->task, &loader->paths, path, size);
    if (index == COEVO_SWEEP_MAX_INPUTS)
        coevo_refuse(&loader->source, node->place, "past the limit of %d input files",
                     COEVO_SWEEP_MAX_INPUTS);
    if (index == known)
        loader->paths.members.at[index].bytes =
            memcpy(COEVO_NEW(loader->task, char, size), path, size);
    coevo_scratch_release(loader->task, mark);
    return (double)index + 1;
}

/* Turns a number among all the paths into one among the sweep's inputs. */
static void list_input(coevo_loader *loader, double *numbers, double *value)
{
    coevo_sweep *sweep = loader->sweep;
    size_t old = (size_t)*value;
    if (old > 0 && numbers[old] == 0) {
        const char *path = loader->paths.members.at[old - 1].bytes;
        sweep->input_paths[sweep->input_count] = coevo_loader_copy(loader, path, strlen(path));
        numbers[old] = (double)++sweep->input_count;
    }
    *value = numbers[old];
}

void coevo_list_inputs(coevo_loader *loader)
{
    coevo_sweep *sweep = loader->sweep;
    const coevo_parameter *parameters = loader->model->parameters;
    double *numbers = COEVO_NEW(loader->task, double, loader->paths.members.count + 1);
    sweep->input_paths = coevo_loader_allocate(loader, loader->paths.members.count, sizeof(char *));
    for (size_t e = 0; e < sweep->experiment_count; e++) {
        coevo_experiment *experiment = &sweep->experiments[e];
        size_t width = experiment->varied_count;
        for (size_t column = 0; column < width; column++) {
            if (parameters[experiment->varied[column]].type != COEVO_FILE)
                continue;
            experiment->fixed[experiment->varied[column]] = 0;
            for (size_t row = 0; row < experiment->configuration_count; row++)
                list_input(loader, numbers, &experiment->levels[row * width + column]);
        }
        for (size_t i = 0; i < loader->model->parameter_count; i++)
            if (parameters[i].type == COEVO_FILE)
                list_input(loader, numbers, &experiment->fixed[i]);
    }
}
