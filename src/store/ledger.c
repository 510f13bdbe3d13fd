#include "coevo/ledger.h"

#include "coevo/hash.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const uint64_t *coevo_checksum_keys(coevo_task *task, const coevo_shape *shape)
{
    uint64_t *keys = COEVO_NEW(task, uint64_t, shape->metric_count + shape->quantity_count);
    for (size_t i = 0; i < shape->metric_count; i++)
        keys[i] = coevo_hash_text(shape->metrics[i].name);
    for (size_t i = 0; i < shape->quantity_count; i++)
        keys[shape->metric_count + i] = coevo_hash_text(shape->quantities[i].name);
    return keys;
}

uint64_t coevo_checksum(const coevo_shape *shape, const uint64_t *keys, const float *series,
                        const double *summary)
{
    uint64_t sum = 0;
    for (size_t metric = 0; metric < shape->metric_count; metric++) {
        uint64_t key = *keys++;
        for (uint64_t step = 0; step < shape->step_count; step++, series++) {
            uint32_t bits;
            memcpy(&bits, series, sizeof bits);
            sum += isnan(*series) ? 0 : coevo_hash_mix(key + (step << 32) + bits);
        }
    }
    for (size_t quantity = 0; quantity < shape->quantity_count; quantity++, summary++) {
        uint64_t key = *keys++, bits;
        memcpy(&bits, summary, sizeof bits);
        sum += isnan(*summary) ? 0 : coevo_hash_mix(~key + bits);
    }
    return sum;
}

uint64_t coevo_checksum_network(int64_t node_count, const coevo_edge *edges, size_t edge_count)
{
    uint64_t sum = (uint64_t)node_count;
    for (size_t i = 0; i < edge_count; i++)
        sum += coevo_hash_mix(((uint64_t)edges[i].from << 32) + (uint64_t)edges[i].to);
    return sum;
}

int coevo_output_find(const coevo_output *outputs, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(outputs[i].name, name) == 0)
            return (int)i;
    return -1;
}

static int compare_number(const void *number, const void *row)
{
    int64_t wanted = *(const int64_t *)number, found = ((const coevo_row *)row)->number;
    return (wanted > found) - (wanted < found);
}

uint32_t coevo_ledger_find(const coevo_ledger *ledger, int64_t number)
{
    if (number >= 0 && (size_t)number < ledger->row_count && ledger->rows[number].number == number)
        return (uint32_t)number;
    const coevo_row *row =
        bsearch(&number, ledger->rows, ledger->row_count, sizeof *row, compare_number);
    return row ? (uint32_t)(row - ledger->rows) : COEVO_NO_ROW;
}

const uint32_t *coevo_ledger_number_experiments(coevo_task *task, const coevo_ledger *ledger,
                                                size_t *count)
{
    uint32_t *numbers = COEVO_NEW(task, uint32_t, ledger->config_count);
    COEVO_ARRAY(const char *) names = {0};
    /* The search starts at the last one found, since an experiment's rows mostly lie together. */
    size_t at = 0;
    for (size_t i = 0; i < ledger->config_count; i++) {
        const char *name = ledger->configs[i].experiment;
        size_t tried = 0;
        for (; tried < names.count && strcmp(names.at[at], name) != 0; tried++)
            at = (at + 1) % names.count;
        if (tried == names.count) {
            at = names.count;
            COEVO_PUSH(task, names, name);
        }
        numbers[i] = (uint32_t)at;
    }
    *count = names.count;
    return numbers;
}

size_t coevo_ledger_count(const coevo_ledger *ledger, coevo_standing status)
{
    size_t count = 0;
    for (size_t i = 0; i < ledger->row_count; i++)
        count += ledger->rows[i].status == status;
    return count;
}
