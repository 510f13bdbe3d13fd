/* What the parts of the sweep loader share. All of them run in one task, and refuse by
 * ending it. */
#ifndef COEVO_SWEEP_LOADER_H
#define COEVO_SWEEP_LOADER_H

#include "document.h"
#include "set.h"

#include "coevo/sweep.h"

typedef struct {
    coevo_source source;
    coevo_task *task;
    coevo_sweep *sweep;
    const coevo_model *model;
    const char *folder; /* what relative paths start from: empty, or ending in a slash */
    bool *overridden;   /* [parameter]: whether --set fixed it */
    size_t runs_asked;  /* so far, before `exclude` */
    coevo_set paths;
    coevo_set distinct; /* for whoever needs one next */
} coevo_loader;

/* ---- values.c: the parts of a sweep file ---- */

/* Zeroed memory that outlives the task. The caller stores it in the sweep at once. */
void *coevo_loader_allocate(coevo_loader *loader, size_t count, size_t size);
char *coevo_loader_copy(coevo_loader *loader, const char *text, size_t length);

/* Nothing passes for an empty mapping. `what` names the node in the refusal. */
void coevo_expect(coevo_loader *loader, const coevo_node *node, coevo_node_kind kind,
                  const char *what);

/* Looks up a mapping's keys in `names`, which ends with NULL, and refuses any other. A key that is
 * absent gives NULL. */
void coevo_read_keys(coevo_loader *loader, const coevo_node *mapping, const char *what,
                     const char *const *names, const coevo_node **values);

/* The index of the parameter that a key names. */
size_t coevo_read_parameter(coevo_loader *loader, const coevo_node *key);

double coevo_read_value(coevo_loader *loader, const coevo_parameter *parameter,
                        const coevo_node *node);
double coevo_read_integer(coevo_loader *loader, const char *name, double least, double greatest,
                          const coevo_node *node);

/* Reads a mapping of parameters into `values`, leaving alone those that --set fixed. */
void coevo_read_settings(coevo_loader *loader, const coevo_node *mapping, const char *what,
                         double *values);

/* Refuses this many runs more if they would pass the limit. */
void coevo_check_runs(coevo_loader *loader, double count, coevo_place place);

/* The values that one parameter takes in turn. */
typedef struct {
    size_t parameter, count;
    double *values; /* scratch */
} coevo_axis;

/* A list, a range or a single value: at least one level, and none twice. */
coevo_axis coevo_read_levels(coevo_loader *loader, const coevo_parameter *parameter,
                             const coevo_node *node);

/* ---- paths.c ---- */

/* 0 for none, or else 1 + the path's position in `paths`. */
double coevo_read_path(coevo_loader *loader, const coevo_node *node);

/* The last step. Lists only the paths that some configuration uses, since one that was overridden
 * or excluded need not exist, and renumbers the values to match. */
void coevo_list_inputs(coevo_loader *loader);

/* ---- sample.c ---- */

/* Axes whose values go together, the first of each with the first of the others. */
typedef struct {
    size_t count, axis_count;
    coevo_axis *axes; /* scratch */
    const coevo_node *ranges;
} coevo_sample;

coevo_sample coevo_read_sample(coevo_loader *loader, const coevo_node *node);

/* ---- experiment.c ---- */

/* In the order of COEVO_EXPERIMENT_KEYS. */
enum {
    COEVO_KEY_SEEDS,
    COEVO_KEY_BASE,
    COEVO_KEY_POINTS,
    COEVO_KEY_SAMPLE,
    COEVO_KEY_GRID,
    COEVO_KEY_EXCLUDE,
    COEVO_EXPERIMENT_KEY_COUNT
};

/* Adds the configurations to an experiment that has its name, seeds and fixed values. */
void coevo_expand(coevo_loader *loader, const coevo_node *const *keys, coevo_place place,
                  coevo_experiment *experiment);

#endif
