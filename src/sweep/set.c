#include "set.h"

#include "coevo/hash.h"

#include <string.h>

/* The slot that holds the member, or the free one where it belongs. */
static uint32_t *find_slot(const coevo_set *set, coevo_member wanted)
{
    for (size_t at = wanted.hash;; at++) {
        uint32_t *slot = &set->slots.at[at & (set->slots.count - 1)];
        if (*slot == 0)
            return slot;
        coevo_member member = set->members.at[*slot - 1];
        if (member.hash == wanted.hash && member.size == wanted.size &&
            memcmp(member.bytes, wanted.bytes, wanted.size) == 0)
            return slot;
    }
}

static void grow(coevo_task *task, coevo_set *set)
{
    size_t count = set->slots.count ? 2 * set->slots.count : 32;
    COEVO_RESERVE(task, set->slots, count);
    memset(set->slots.at, 0, count * sizeof *set->slots.at);
    set->slots.count = count;
    for (size_t i = 0; i < set->members.count; i++)
        *find_slot(set, set->members.at[i]) = i + 1;
}

size_t coevo_set_add(coevo_task *task, coevo_set *set, const void *bytes, size_t size)
{
    if (2 * set->members.count >= set->slots.count)
        grow(task, set);
    coevo_member member = {bytes, size, coevo_hash_bytes(0, bytes, size)};
    uint32_t *slot = find_slot(set, member);
    if (*slot == 0) {
        COEVO_PUSH(task, set->members, member);
        *slot = set->members.count;
    }
    return *slot - 1;
}
