/* A sweep file, checked and expanded into experiments. docs/sweeps.md defines the format.
 *
 * An experiment's runs are each of its configurations with each of its seeds. Loading checks every
 * value against the model's table of parameters, but opens no input file and so does not call the
 * model's `check`. */
#ifndef COEVO_SWEEP_H
#define COEVO_SWEEP_H

#include "coevo/error.h"
#include "coevo/model.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Past any of these limits a sweep is refused. */
enum {
    COEVO_SWEEP_MAX_BYTES = 128 << 20,
    COEVO_SWEEP_MAX_DEPTH = 32,
    COEVO_SWEEP_MAX_NODES = 10000000, /* keys and values, with aliases expanded */
    COEVO_SWEEP_MAX_RUNS = 2000000,   /* before `exclude` */
    COEVO_SWEEP_MAX_EXPERIMENTS = 10000,
    COEVO_SWEEP_MAX_NAME = 200,        /* bytes in an experiment's name */
    COEVO_SWEEP_MAX_EXCLUSIONS = 1000, /* in one experiment */
    COEVO_SWEEP_MAX_INPUTS = 1000,
};

/* The format's own vocabulary, for describing it. */
#define COEVO_EXPERIMENT_KEYS "seeds", "base", "points", "sample", "grid", "exclude"
extern const coevo_parameter coevo_sweep_seeds, coevo_sweep_save, coevo_sample_method;

/* Counted from 1. Line 0 stands for the file as a whole. */
typedef struct {
    uint32_t line, column;
} coevo_place;

/* Has at least one configuration and one seed, and none of either twice. */
typedef struct {
    char *name; /* "main" if the file has no `experiments` */
    size_t configuration_count, seed_count;
    uint32_t *seeds;

    /* Only what varies is stored for each configuration: read them through the functions below. */
    double *fixed;       /* [parameter] */
    size_t varied_count; /* how many parameters a grid, a point or a sample sets */
    size_t *varied;      /* their indices in the model's table */
    double *levels;      /* [configuration][varied] */
    coevo_place *places; /* [configuration] */
} coevo_experiment;

/* Owns all that it points to, but the model. */
typedef struct {
    const coevo_model *model;
    char *path; /* as it was given */
    char *name; /* the file's name without its folder and extension */
    char *text; /* the file as UTF-8, without a byte-order mark */
    coevo_experiment *experiments;
    size_t experiment_count, run_count;
    /* The distinct paths that file parameters name, usable from the working directory. Such a
     * parameter's value is 0 for none, or else 1 + its index here. */
    char **input_paths;
    size_t input_count;
    bool save_network;
} coevo_sweep;

/* What the command line changes in every experiment. A zeroed struct changes nothing. */
typedef struct {
    const char *const *settings; /* each "KEY=VALUE"; a later one wins */
    size_t setting_count;
    const char *seeds;    /* how many, as typed */
    const char *snapshot; /* a copy of the sweep file, to be read in its stead */
} coevo_overrides;

/* `models` ends with NULL, and its first is the default. `overrides` may be NULL. Every failure is
 * COEVO_BAD_INPUT but for lack of memory, and leaves the sweep zeroed. */
coevo_status coevo_sweep_load(coevo_sweep *sweep, const char *path,
                              const coevo_model *const *models, const coevo_overrides *overrides,
                              coevo_error *error);

/* The same for a file whose bytes are already in memory, such as another sweep's `text`. */
coevo_status coevo_sweep_parse(coevo_sweep *sweep, const char *path, const char *bytes, size_t size,
                               const coevo_model *const *models, const coevo_overrides *overrides,
                               coevo_error *error);

void coevo_sweep_free(coevo_sweep *sweep);

/* Points to the name that a sweep at this path has, and returns its length. */
size_t coevo_sweep_name(const char *path, const char **name);

/* Writes one value for each of the model's parameters, in the form that coevo_model_fill takes.
 * None is NaN or a negative zero, so equal values have equal bits. */
void coevo_sweep_configuration(const coevo_sweep *sweep, const coevo_experiment *experiment,
                               size_t configuration, double *values);

/* Puts a configuration's origin before a message about it, such as one from the model's `check`:
 * "s.yaml:9:7: in experiment 'large', with n_users=5000, tau=0.4: MESSAGE". */
void coevo_sweep_blame(const coevo_sweep *sweep, const coevo_experiment *experiment,
                       size_t configuration, coevo_error *error);

#endif
