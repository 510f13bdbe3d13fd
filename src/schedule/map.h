/* A hash table of fixed capacity from 64-bit keys to positions. */
#ifndef COEVO_SCHEDULE_MAP_H
#define COEVO_SCHEDULE_MAP_H

#include "coevo/hash.h"
#include "coevo/ledger.h"

typedef struct {
    uint64_t key;
    uint32_t value;
    bool used;
} coevo_map_entry;

typedef struct {
    coevo_map_entry *entries;
    size_t mask;
} coevo_map;

/* In scratch memory. */
static inline coevo_map coevo_map_new(coevo_task *task, size_t most_keys)
{
    size_t size = 2;
    while (size <= most_keys + most_keys / 3)
        size *= 2;
    return (coevo_map){COEVO_SCRATCH_ZEROED(task, coevo_map_entry, size), size - 1};
}

static inline coevo_map_entry *coevo_map_seek(coevo_map map, uint64_t key)
{
    size_t at = coevo_hash_mix(key) & map.mask;
    while (map.entries[at].used && map.entries[at].key != key)
        at = (at + 1) & map.mask;
    return &map.entries[at];
}

/* COEVO_NO_ROW if the key is absent. */
static inline uint32_t coevo_map_get(coevo_map map, uint64_t key)
{
    const coevo_map_entry *entry = coevo_map_seek(map, key);
    return entry->used ? entry->value : COEVO_NO_ROW;
}

/* Keeps the first value that a key is given, and returns it. */
static inline uint32_t coevo_map_add(coevo_map map, uint64_t key, uint32_t value)
{
    coevo_map_entry *entry = coevo_map_seek(map, key);
    if (!entry->used)
        *entry = (coevo_map_entry){key, value, true};
    return entry->value;
}

#endif
