/* A set of byte strings, which it borrows. A zeroed set is empty. */
#ifndef COEVO_SWEEP_SET_H
#define COEVO_SWEEP_SET_H

#include "coevo/task.h"

#include <stdint.h>

typedef struct {
    const void *bytes;
    uint32_t size, hash;
} coevo_member;

typedef struct {
    COEVO_ARRAY(coevo_member) members; /* in the order in which they came */
    COEVO_ARRAY(uint32_t) slots;       /* 1 + a member's position, or 0 */
} coevo_set;

/* Adds the bytes unless they are there, and returns their position among the members. */
size_t coevo_set_add(coevo_task *task, coevo_set *set, const void *bytes, size_t size);

/* Keeps the memory for the next use. */
static inline void coevo_set_clear(coevo_set *set)
{
    set->members.count = set->slots.count = 0;
}

#endif
