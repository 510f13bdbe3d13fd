#include "coevo/sweep.h"

#include "document.h"

#include "coevo/parameter.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Reads until the end, or until it is past the limit. The size of a pipe is not known ahead. */
static char *read_all(FILE *file, size_t *size)
{
    char *bytes = NULL;
    for (size_t room = 1 << 16; !feof(file) && *size <= COEVO_SWEEP_MAX_BYTES; room *= 2) {
        room = room > COEVO_SWEEP_MAX_BYTES ? COEVO_SWEEP_MAX_BYTES + 1 : room;
        char *larger = realloc(bytes, room);
        if (larger) {
            bytes = larger;
            *size += fread(bytes + *size, 1, room - *size, file);
        }
        if (!larger || ferror(file)) {
            free(bytes);
            return NULL;
        }
    }
    return bytes;
}

coevo_status coevo_sweep_load(coevo_sweep *sweep, const char *path,
                              const coevo_model *const *models, const coevo_overrides *overrides,
                              coevo_error *error)
{
    *sweep = (coevo_sweep){0};
    const char *source = overrides && overrides->snapshot ? overrides->snapshot : path;
    FILE *file = fopen(source, "rb");
    size_t size = 0;
    char *bytes = file ? read_all(file, &size) : NULL;
    coevo_status status;
    if (!bytes)
        status = COEVO_FAIL(error, errno == ENOMEM ? COEVO_FAILED : COEVO_BAD_INPUT,
                            "cannot read the sweep file %s: %s", source, strerror(errno));
    else if (size >= 4 && memcmp(bytes, "\x89HDF", 4) == 0)
        status = COEVO_FAIL(error, COEVO_BAD_INPUT, "%s is an HDF5 file, not a sweep file", source);
    else
        status = coevo_sweep_parse(sweep, path, bytes, size, models, overrides, error);
    free(bytes);
    if (file)
        fclose(file);
    return status;
}

void coevo_sweep_free(coevo_sweep *sweep)
{
    for (size_t i = 0; i < sweep->experiment_count; i++) {
        coevo_experiment *experiment = &sweep->experiments[i];
        free(experiment->name);
        free(experiment->seeds);
        free(experiment->fixed);
        free(experiment->varied);
        free(experiment->levels);
        free(experiment->places);
    }
    for (size_t i = 0; i < sweep->input_count; i++)
        free(sweep->input_paths[i]);
    free(sweep->input_paths);
    free(sweep->experiments);
    free(sweep->path);
    free(sweep->name);
    free(sweep->text);
    *sweep = (coevo_sweep){0};
}

size_t coevo_sweep_name(const char *path, const char **name)
{
    const char *slash = strrchr(path, '/');
    *name = slash ? slash + 1 : path;
    const char *dot = strrchr(*name, '.');
    return dot && dot > *name ? (size_t)(dot - *name) : strlen(*name);
}

void coevo_sweep_configuration(const coevo_sweep *sweep, const coevo_experiment *experiment,
                               size_t configuration, double *values)
{
    memcpy(values, experiment->fixed, sweep->model->parameter_count * sizeof *values);
    const double *levels = experiment->levels + configuration * experiment->varied_count;
    for (size_t i = 0; i < experiment->varied_count; i++)
        values[experiment->varied[i]] = levels[i];
}

void coevo_sweep_blame(const coevo_sweep *sweep, const coevo_experiment *experiment,
                       size_t configuration, coevo_error *error)
{
    coevo_error origin;
    coevo_error_set(&origin, "in experiment '%s'", experiment->name);
    for (size_t i = 0; i < experiment->varied_count; i++) {
        const coevo_parameter *parameter = &sweep->model->parameters[experiment->varied[i]];
        double value = experiment->levels[configuration * experiment->varied_count + i];
        bool named = parameter->type == COEVO_FILE && value != 0;
        coevo_error_set(&origin, "%s, %s%s=%s", origin.message, i == 0 ? "with " : "",
                        parameter->name,
                        named ? sweep->input_paths[(size_t)value - 1]
                              : coevo_parameter_format(parameter, value).text);
    }
    coevo_error_set(error, "%.1000s: %s", origin.message, error->message);
    coevo_place_prefix(sweep->path, experiment->places[configuration], error);
}
