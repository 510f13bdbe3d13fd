/* What a results file must become to hold a sweep, and what the rest of the work will cost.
 *
 * A run is known by its values and seed, never by its position. Rows keep their order and their
 * numbers, and new ones follow them. Finished rows stay even if their seed is no longer asked for;
 * other rows that are not asked for go. Planning writes nothing, and is O(rows + values). */
#ifndef COEVO_PLAN_H
#define COEVO_PLAN_H

#include "coevo/results.h"

typedef struct {
    bool save_network;
    bool retry_failed;
    bool recompute; /* what another build computed, or what lacks an output */
} coevo_wishes;

typedef struct {
    const coevo_model *model;
    coevo_wishes wishes;
    coevo_results *old;  /* NULL if there is no file yet */
    coevo_ledger ledger; /* the file as it must be before any run starts */
    bool needs_build;

    size_t stale_count;      /* finished rows whose values the sweep no longer has, */
    uint32_t stale_config;   /* and the old ledger's configuration of the first of them */
    size_t recomputed_count; /* finished rows that `recompute` makes pending again */
    size_t lacking_count;    /* finished rows that lack a metric, a quantity or their network */

    double *seconds;       /* [config]: expected of one run, corrected by the runs in the file */
    size_t measured_count; /* how many runs that correction rests on */
} coevo_plan;

/* Of `wanted` it takes the sweep's name and text, the inputs, the configurations, and each row's
 * configuration and seed. Equal inputs must be one and the same there. `old` may be NULL. */
coevo_plan coevo_plan_make(coevo_task *task, const coevo_model *model, const coevo_ledger *wanted,
                           coevo_results *old, coevo_wishes wishes);

/* Gives the finished rows' networks slots of their own size, and pending rows room for theirs.
 * `old` has the rows' sources. Returns NULL if there is no network to hold. */
coevo_slot *coevo_plan_slots(coevo_task *task, const coevo_ledger *ledger, const coevo_ledger *old,
                             bool save_network);

/* The pending runs, each counted once however many rows it fills. */
typedef struct {
    size_t runs;
    double seconds, longest_seconds; /* on one core */
    double rank_bytes;               /* the peak memory of a rank, the engine's own included */
    double file_bytes;               /* without the pending runs' networks, */
    double network_bytes;            /* which take at most this */
} coevo_forecast;

coevo_forecast coevo_plan_forecast(const coevo_plan *plan);

static inline bool coevo_plan_computes(const coevo_plan *plan, size_t row)
{
    const coevo_row *it = &plan->ledger.rows[row];
    return it->status == COEVO_RUN_PENDING && it->first == row;
}

#endif
