/* Finds a file's configurations among a sweep's. */
#ifndef COEVO_SCHEDULE_MATCH_H
#define COEVO_SCHEDULE_MATCH_H

#include "coevo/ledger.h"

typedef struct {
    uint32_t *kinds; /* [wanted config]: the first wanted configuration with equal values */
    /* [old config]: the wanted configuration that takes over its rows, or COEVO_NO_ROW. It has
     * equal values and, if there is such a one, the same experiment. */
    uint32_t *heirs;
} coevo_match;

/* `old` has had its values read, or has no configurations. The result is in scratch memory. */
coevo_match coevo_match_configs(coevo_task *task, const coevo_model *model,
                                const coevo_ledger *wanted, const coevo_ledger *old);

#endif
