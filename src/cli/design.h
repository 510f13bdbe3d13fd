/* From a command line to a plan: what `run`, `plan` and `submit` share. Each function fails its
 * task with a message for the user. */
#ifndef COEVO_DESIGN_H
#define COEVO_DESIGN_H

#include "command.h"

#include "coevo/plan.h"

/* The options by which a user agrees to a change in a results file. */
#define COEVO_CHANGE_OPTIONS                                                                       \
    {"retry-failed", 0, NULL, "Try the runs that failed again"},                                   \
        {"recompute", 0, NULL,                                                                     \
         "Compute again what another build computed, or what lacks an output"},                    \
        {"accept-build", 0, NULL, "Go on even if this build gives other results than the file's"}, \
    {                                                                                              \
        "drop-stale", 0, NULL, "Drop finished runs that the sweep no longer has, keeping a backup" \
    }

typedef struct {
    const coevo_sweep *sweep;
    coevo_ledger wanted; /* every run that it asks for, with the inputs loaded */
} coevo_design;

/* Loads the call's sweep, and puts every configuration to the model's own check. */
coevo_design coevo_design_load(coevo_task *task, const coevo_call *call);

/* The results file as it is, or NULL if there is none yet. */
coevo_results *coevo_design_open(coevo_task *task, const char *path);

/* Finds the model that made a file among the call's, and reads the file's values for it. */
const coevo_model *coevo_results_model(coevo_task *task, const coevo_call *call,
                                       coevo_results *results);

/* Refuses a plan that would lose finished runs, or mix versions of a model's rules, unless one of
 * the call's COEVO_CHANGE_OPTIONS agrees to it. `old` may be NULL. */
coevo_plan coevo_design_plan(coevo_task *task, const coevo_call *call, const coevo_design *design,
                             coevo_results *old);

/* Refuses a plan whose file would not fit on the disk. */
void coevo_design_check_disk(coevo_task *task, const coevo_plan *plan, const char *path);

/* What to ask of Slurm, with a margin for error. */
typedef struct {
    long tasks, megabytes_per_task;
    double seconds;
} coevo_request;

coevo_request coevo_request_for(const coevo_forecast *forecast);

#endif
