#include "coevo/shortlist.h"

#include "topk_kernels.h"

coevo_shortlist coevo_shortlist_start(coevo_task *task, int wanted)
{
    int size = coevo_shortlist_size(wanted);
    coevo_shortlist list = {size, COEVO_SCRATCH(task, coevo_key, size)};
    coevo_shortlist_clear(list, COEVO_NO_KEY);
    return list;
}

void coevo_shortlist_clear(coevo_shortlist list, coevo_key floor)
{
    for (int i = 0; i < list.size; i++)
        list.keys[i] = floor;
}

void coevo_shortlist_insert(coevo_shortlist list, coevo_key key)
{
    COEVO_ISA_SELECT(coevo_topk)->insert(list, key);
}

int coevo_shortlist_read(coevo_shortlist list, int count, int32_t *ids)
{
    coevo_key floor = coevo_shortlist_floor(list);
    int found = 0;
    for (; found < count && list.keys[found] > floor; found++)
        ids[found] = coevo_key_id(list.keys[found]);
    for (int i = found; i < count; i++)
        ids[i] = -1;
    return found;
}
