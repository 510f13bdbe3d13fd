/* Tests in O(1) whether an item is barred, for one user after another. */
#ifndef COEVO_BARRED_H
#define COEVO_BARRED_H

#include "coevo/view.h"

typedef struct {
    int32_t *marks; /* [item - oldest]: 1 + the last user found to be barred from it */
    int32_t oldest, user;
} coevo_bars;

/* On the scratch stack. */
static inline coevo_bars coevo_bars_start(coevo_task *task, const coevo_view *view)
{
    int32_t oldest = view->active_count > 0 ? view->active[0] : view->item_count;
    return (coevo_bars){COEVO_SCRATCH_ZEROED(task, int32_t, view->item_count - oldest), oldest, 0};
}

static inline void coevo_bars_turn_to(coevo_bars *bars, const coevo_view *view, int32_t user)
{
    const coevo_ids *barred = &view->barred[user];
    bars->user = user;
    for (size_t i = 0; i < barred->count; i++)
        if (barred->at[i] >= bars->oldest)
            bars->marks[barred->at[i] - bars->oldest] = user + 1;
}

/* For an active item. */
static inline bool coevo_bars_allow(const coevo_bars *bars, int32_t item)
{
    return bars->marks[item - bars->oldest] != bars->user + 1;
}

#endif
