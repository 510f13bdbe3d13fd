#include "coevo/plan.h"

#include "coevo/arithmetic.h"
#include "cost.h"
#include "map.h"
#include "match.h"

#include <string.h>

typedef struct {
    coevo_task *task;
    coevo_plan *plan;
    const coevo_ledger *wanted, *old;
    coevo_match match;
    coevo_standing *standings; /* [old row], after the wishes */
    bool *lacking;             /* [old row] */
    bool moved;                /* some old row is gone, or belongs to another experiment */
} planner;

static uint64_t pair(uint32_t config, uint32_t seed)
{
    return (uint64_t)config << 32 | seed;
}

/* The model's outputs, then those that only the file still has. */
static const coevo_output *join_outputs(coevo_task *task, const coevo_output *own, size_t own_count,
                                        const coevo_output *old, size_t old_count, size_t *count)
{
    coevo_output *all = COEVO_NEW(task, coevo_output, own_count + old_count);
    for (*count = 0; *count < own_count; ++*count)
        all[*count] = own[*count];
    for (size_t i = 0; i < old_count; i++)
        if (coevo_output_find(own, own_count, old[i].name) < 0)
            all[(*count)++] = old[i];
    return all;
}

static void mark_lacking(planner *it, const coevo_output *own, size_t own_count,
                         const coevo_output *old, size_t old_count, const int8_t *has)
{
    coevo_mark mark = coevo_scratch_mark(it->task);
    int *places = COEVO_SCRATCH(it->task, int, own_count);
    for (size_t i = 0; i < own_count; i++)
        places[i] = coevo_output_find(old, old_count, own[i].name);
    for (size_t row = 0; row < it->old->row_count; row++)
        for (size_t i = 0; i < own_count; i++)
            it->lacking[row] |= places[i] < 0 || !has[row * old_count + (size_t)places[i]];
    coevo_scratch_release(it->task, mark);
}

static void outdate_rows(planner *it)
{
    coevo_mark mark = coevo_scratch_mark(it->task);
    coevo_block block = coevo_block_new(it->task, &it->old->shape, it->old->row_count);
    for (size_t first = 0, count; first < it->old->row_count; first += count) {
        count = coevo_results_read(it->plan->old, first, it->old->row_count, &block);
        for (size_t i = 0; i < count; i++) {
            bool foreign = !coevo_arithmetic_has_this_build(block.arithmetic[i]);
            if (it->standings[first + i] == COEVO_RUN_DONE && (foreign || it->lacking[first + i]))
                it->standings[first + i] = COEVO_RUN_PENDING;
        }
    }
    coevo_scratch_release(it->task, mark);
}

static void judge_old_rows(planner *it)
{
    const coevo_model *model = it->plan->model;
    const coevo_results *old = it->plan->old;
    const coevo_shape *shape = &old->ledger.shape;
    coevo_wishes wishes = it->plan->wishes;
    bool retry =
        wishes.retry_failed || (wishes.recompute && strcmp(it->old->build, coevo_build()) != 0);
    for (size_t i = 0; i < it->old->row_count; i++) {
        coevo_standing status = it->old->rows[i].status;
        it->standings[i] = retry && status == COEVO_RUN_FAILED ? COEVO_RUN_PENDING : status;
        it->lacking[i] =
            wishes.save_network && (!it->old->slots || it->old->slots[i].node_count < 0);
    }
    mark_lacking(it, model->metrics, model->metric_count, shape->metrics, shape->metric_count,
                 old->has_metric);
    mark_lacking(it, model->quantities, model->quantity_count, shape->quantities,
                 shape->quantity_count, old->has_quantity);
    if (wishes.recompute)
        outdate_rows(it);
}

static bool keeps_experiment(const planner *it, uint32_t config)
{
    return strcmp(it->old->configs[config].experiment,
                  it->wanted->configs[it->match.heirs[config]].experiment) == 0;
}

/* Gives each pair of wanted configuration and seed to one old row: if it can, to one that was in
 * that experiment already. */
static coevo_map find_owners(const planner *it)
{
    coevo_map owners = coevo_map_new(it->task, it->old->row_count);
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < it->old->row_count; i++) {
            const coevo_row *row = &it->old->rows[i];
            uint32_t heir = it->match.heirs[row->config];
            if (heir != COEVO_NO_ROW && keeps_experiment(it, row->config) == (pass == 0))
                coevo_map_add(owners, pair(heir, row->seed), i);
        }
    return owners;
}

/* Until settle_rows, a row's configuration is a wanted one and its source is its own old row. */
static void list_rows(planner *it)
{
    coevo_plan *plan = it->plan;
    const coevo_ledger *old = it->old, *wanted = it->wanted;
    coevo_row *rows = COEVO_NEW(it->task, coevo_row, old->row_count + wanted->row_count);
    coevo_mark mark = coevo_scratch_mark(it->task);
    coevo_map owners = find_owners(it);
    bool *asked = COEVO_SCRATCH_ZEROED(it->task, bool, old->row_count);
    COEVO_ARRAY(uint32_t) fresh = {0};
    for (uint32_t i = 0; i < wanted->row_count; i++) {
        uint32_t owner = coevo_map_get(owners, pair(wanted->rows[i].config, wanted->rows[i].seed));
        if (owner == COEVO_NO_ROW)
            COEVO_PUSH(it->task, fresh, i);
        else
            asked[owner] = true;
    }

    size_t count = 0;
    for (uint32_t i = 0; i < old->row_count; i++) {
        const coevo_row *row = &old->rows[i];
        uint32_t heir = it->match.heirs[row->config];
        bool done = row->status == COEVO_RUN_DONE;
        if (heir == COEVO_NO_ROW && done && plan->stale_count++ == 0)
            plan->stale_config = row->config;
        bool stays = asked[i] || (done && coevo_map_get(owners, pair(heir, row->seed)) == i);
        it->moved |= !stays || !keeps_experiment(it, row->config);
        if (stays)
            rows[count++] = (coevo_row){row->number, heir, row->seed, .source = i};
    }
    int64_t number = count > 0 ? rows[count - 1].number + 1 : 0;
    for (size_t i = 0; i < fresh.count; i++) {
        const coevo_row *row = &wanted->rows[fresh.at[i]];
        rows[count++] = (coevo_row){number++, row->config, row->seed, .source = COEVO_NO_ROW};
    }
    coevo_scratch_release(it->task, mark);
    plan->ledger.rows = rows;
    plan->ledger.row_count = count;
}

/* For each run, an old row that has its results or else its failure. */
static coevo_map find_sources(const planner *it)
{
    coevo_map sources = coevo_map_new(it->task, it->old->row_count);
    for (coevo_standing status = COEVO_RUN_DONE; status <= COEVO_RUN_FAILED; status++)
        for (uint32_t i = 0; i < it->old->row_count; i++) {
            const coevo_row *row = &it->old->rows[i];
            uint32_t heir = it->match.heirs[row->config];
            if (heir != COEVO_NO_ROW && it->standings[i] == status)
                coevo_map_add(sources, pair(it->match.kinds[heir], row->seed), i);
        }
    return sources;
}

static void settle_rows(planner *it)
{
    coevo_plan *plan = it->plan;
    coevo_mark mark = coevo_scratch_mark(it->task);
    coevo_map sources = find_sources(it), firsts = coevo_map_new(it->task, plan->ledger.row_count);
    for (uint32_t i = 0; i < plan->ledger.row_count; i++) {
        coevo_row *row = &plan->ledger.rows[i];
        uint64_t run = pair(it->match.kinds[row->config], row->seed);
        uint32_t own = row->source;
        row->first = coevo_map_add(firsts, run, i);
        if (own == COEVO_NO_ROW || it->standings[own] != COEVO_RUN_DONE)
            row->source = coevo_map_get(sources, run);
        if (row->source != COEVO_NO_ROW) {
            const coevo_row *source = &it->old->rows[row->source];
            row->status = source->status;
            row->seconds = source->seconds;
            row->cause = source->cause;
            plan->lacking_count += row->status == COEVO_RUN_DONE && it->lacking[row->source];
        }
        coevo_standing was = own == COEVO_NO_ROW ? COEVO_RUN_PENDING : it->old->rows[own].status;
        plan->recomputed_count += was == COEVO_RUN_DONE && row->status != COEVO_RUN_DONE;
        plan->needs_build |= own == COEVO_NO_ROW || was != row->status ||
                             (was == COEVO_RUN_DONE && row->source != own);
    }
    coevo_scratch_release(it->task, mark);
}

/* In order of first row, so that growing or reordering a sweep changes no number. */
static void number_configs(const planner *it)
{
    coevo_ledger *ledger = &it->plan->ledger;
    uint32_t *after = COEVO_SCRATCH_ZEROED(it->task, uint32_t, it->wanted->config_count);
    ledger->configs = COEVO_NEW(it->task, coevo_config, it->wanted->config_count);
    for (size_t i = 0; i < ledger->row_count; i++) {
        uint32_t *config = &ledger->rows[i].config;
        if (after[*config] == 0) {
            const coevo_config *found = &it->wanted->configs[*config];
            ledger->configs[ledger->config_count++] = *found;
            after[*config] = (uint32_t)ledger->config_count;
            if (found->estimate.step_count > ledger->shape.step_count)
                ledger->shape.step_count = found->estimate.step_count;
        }
        *config = after[*config] - 1;
    }
}

coevo_slot *coevo_plan_slots(coevo_task *task, const coevo_ledger *ledger, const coevo_ledger *old,
                             bool save_network)
{
    if (!save_network && !old->slots)
        return NULL;
    coevo_slot *slots = COEVO_NEW(task, coevo_slot, ledger->row_count);
    int64_t start = 0;
    for (size_t i = 0; i < ledger->row_count; i++) {
        const coevo_row *row = &ledger->rows[i];
        bool kept = row->status == COEVO_RUN_DONE && old->slots;
        slots[i] = kept ? old->slots[row->source] : (coevo_slot){.node_count = -1};
        slots[i].edge_start = start;
        slots[i].edge_room = save_network && row->status == COEVO_RUN_PENDING
                                 ? (int64_t)ledger->configs[row->config].estimate.edges
                                 : slots[i].edge_count;
        start += slots[i].edge_room;
    }
    return slots;
}

static bool same_names(const coevo_output *a, size_t a_count, const coevo_output *b, size_t b_count)
{
    for (size_t i = 0; i < a_count && i < b_count; i++)
        if (strcmp(a[i].name, b[i].name) != 0)
            return false;
    return a_count == b_count;
}

/* Whether the old file, whose rows are the new one's, can take the pending runs as it is. */
static bool has_room(const coevo_ledger *new, const coevo_ledger *old)
{
    const coevo_shape *a = &new->shape, *b = &old->shape;
    for (size_t i = 0; new->slots &&i < new->row_count; i++)
        if (!old->slots || old->slots[i].edge_room < new->slots[i].edge_room)
            return false;
    return a->step_count == b->step_count &&
           same_names(a->metrics, a->metric_count, b->metrics, b->metric_count) &&
           same_names(a->quantities, a->quantity_count, b->quantities, b->quantity_count);
}

/* Returns whether the file has exactly the model's parameters. */
static bool read_old_values(coevo_results *old, const coevo_model *model)
{
    if (strcmp(old->ledger.model_name, model->name) == 0)
        return coevo_results_read_values(old, model);
    for (size_t i = 0; i < old->ledger.config_count; i++)
        old->ledger.configs[i].misfit = "they are of another model";
    return false;
}

static void join_shapes(const planner *it)
{
    const coevo_model *model = it->plan->model;
    coevo_shape *shape = &it->plan->ledger.shape, old = it->old->shape;
    if (coevo_ledger_count(&it->plan->ledger, COEVO_RUN_DONE) == 0)
        old = (coevo_shape){0};
    shape->metrics = join_outputs(it->task, model->metrics, model->metric_count, old.metrics,
                                  old.metric_count, &shape->metric_count);
    shape->quantities = join_outputs(it->task, model->quantities, model->quantity_count,
                                     old.quantities, old.quantity_count, &shape->quantity_count);
}

coevo_plan coevo_plan_make(coevo_task *task, const coevo_model *model, const coevo_ledger *wanted,
                           coevo_results *old, coevo_wishes wishes)
{
    coevo_plan plan = {.model = model, .wishes = wishes, .old = old};
    plan.ledger = (coevo_ledger){.model_name = model->name,
                                 .model_version = model->version,
                                 .sweep_name = wanted->sweep_name,
                                 .sweep_text = wanted->sweep_text,
                                 .build = coevo_build(),
                                 .inputs = wanted->inputs,
                                 .input_count = wanted->input_count};
    plan.needs_build = !old || !read_old_values(old, model) || old->amended ||
                       strcmp(old->ledger.build, coevo_build()) != 0;

    coevo_mark mark = coevo_scratch_mark(task);
    planner it = {task, &plan, wanted, .old = old ? &old->ledger : &(coevo_ledger){0}};
    it.match = coevo_match_configs(task, model, wanted, it.old);
    it.standings = COEVO_SCRATCH(task, coevo_standing, it.old->row_count);
    it.lacking = COEVO_SCRATCH(task, bool, it.old->row_count);
    if (old)
        judge_old_rows(&it);
    list_rows(&it);
    settle_rows(&it);
    number_configs(&it);
    join_shapes(&it);
    coevo_scratch_release(task, mark);

    plan.ledger.slots = coevo_plan_slots(task, &plan.ledger, it.old, wishes.save_network);
    plan.needs_build = plan.needs_build || it.moved || !has_room(&plan.ledger, it.old);
    if (!plan.needs_build)
        plan.ledger.slots = it.old->slots;
    coevo_cost_correct(task, &plan);
    return plan;
}
