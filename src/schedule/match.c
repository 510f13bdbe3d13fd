#include "match.h"

#include "coevo/input.h"
#include "map.h"

#include <string.h>

typedef struct {
    const coevo_ledger *wanted;
    size_t bytes; /* of a configuration's values */
    coevo_map by_values;
    uint32_t *next_alike; /* chains the wanted configurations that have equal values */
    bool *claimed;
} matcher;

/* The key under which these values are filed, or would be. */
static uint64_t key_of(const matcher *it, const double *values)
{
    for (uint64_t key = coevo_hash_bytes(0, values, it->bytes);; key++) {
        uint32_t config = coevo_map_get(it->by_values, key);
        if (config == COEVO_NO_ROW ||
            memcmp(it->wanted->configs[config].values, values, it->bytes) == 0)
            return key;
    }
}

static uint32_t *find_kinds(coevo_task *task, matcher *it)
{
    size_t count = it->wanted->config_count;
    uint32_t *kinds = COEVO_SCRATCH(task, uint32_t, count);
    uint32_t *last_alike = COEVO_SCRATCH(task, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        kinds[i] = coevo_map_add(it->by_values, key_of(it, it->wanted->configs[i].values), i);
        if (kinds[i] != i)
            it->next_alike[last_alike[kinds[i]]] = i;
        last_alike[kinds[i]] = i;
        it->next_alike[i] = COEVO_NO_ROW;
    }
    return kinds;
}

/* What each value of a file parameter in the old ledger is in the wanted one; -1 if it is gone. */
static double *translate_inputs(coevo_task *task, const coevo_ledger *wanted,
                                const coevo_ledger *old)
{
    coevo_map by_digest = coevo_map_new(task, wanted->input_count);
    for (uint32_t i = 0; old->input_count > 0 && i < wanted->input_count; i++)
        coevo_map_add(by_digest, coevo_input_digest(&wanted->inputs[i]), i);
    double *values = COEVO_SCRATCH_ZEROED(task, double, old->input_count + 1);
    for (size_t i = 0; i < old->input_count; i++) {
        uint32_t found = coevo_map_get(by_digest, coevo_input_digest(&old->inputs[i]));
        values[i + 1] = found == COEVO_NO_ROW ? -1 : found + 1.0;
    }
    return values;
}

/* The first unclaimed configuration of a kind: in the given experiment, or with NULL in any. */
static uint32_t claim(matcher *it, uint32_t kind, const char *experiment)
{
    for (uint32_t at = kind; at != COEVO_NO_ROW; at = it->next_alike[at])
        if (!it->claimed[at] &&
            (!experiment || strcmp(it->wanted->configs[at].experiment, experiment) == 0)) {
            it->claimed[at] = true;
            return at;
        }
    return COEVO_NO_ROW;
}

coevo_match coevo_match_configs(coevo_task *task, const coevo_model *model,
                                const coevo_ledger *wanted, const coevo_ledger *old)
{
    matcher it = {wanted, model->parameter_count * sizeof(double),
                  coevo_map_new(task, wanted->config_count),
                  COEVO_SCRATCH(task, uint32_t, wanted->config_count),
                  COEVO_SCRATCH_ZEROED(task, bool, wanted->config_count)};
    coevo_match match = {find_kinds(task, &it), COEVO_SCRATCH(task, uint32_t, old->config_count)};
    const double *inputs = translate_inputs(task, wanted, old);
    double *values = COEVO_SCRATCH(task, double, model->parameter_count);
    uint32_t *old_kinds = COEVO_SCRATCH(task, uint32_t, old->config_count);

    for (size_t i = 0; i < old->config_count; i++) {
        const coevo_config *config = &old->configs[i];
        old_kinds[i] = match.heirs[i] = COEVO_NO_ROW;
        if (config->misfit)
            continue;
        for (size_t j = 0; j < model->parameter_count; j++)
            values[j] = model->parameters[j].type == COEVO_FILE ? inputs[(size_t)config->values[j]]
                                                                : config->values[j];
        old_kinds[i] = coevo_map_get(it.by_values, key_of(&it, values));
        match.heirs[i] = claim(&it, old_kinds[i], config->experiment);
    }
    /* What is left was renamed, or else its experiment is gone and another has the same values. */
    for (size_t i = 0; i < old->config_count; i++) {
        if (match.heirs[i] == COEVO_NO_ROW)
            match.heirs[i] = claim(&it, old_kinds[i], NULL);
        if (match.heirs[i] == COEVO_NO_ROW)
            match.heirs[i] = old_kinds[i];
    }
    return match;
}
