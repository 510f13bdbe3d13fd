/* The tables in which a run shows its inside. Each function writes only what the run wants. */
#ifndef COEVO_PLATFORM_TABLES_H
#define COEVO_PLATFORM_TABLES_H

#include "state.h"

enum { PLATFORM_TABLE_COUNT = 5 };
extern const coevo_table *const coevo_platform_tables[PLATFORM_TABLE_COUNT];
extern const coevo_table coevo_platform_users, coevo_platform_ties;

/* Events: the ties of step 0 as follows, a step's views, and one change to a tie. */
void coevo_platform_report_first_ties(const coevo_platform *platform);
void coevo_platform_report_views(const coevo_platform *platform);
void coevo_platform_report_tie(const coevo_platform *platform, const char *event, coevo_edge tie);

/* The users, their preferences, the items and the ties, as the run leaves them. */
void coevo_platform_report_final_state(const coevo_platform *platform);

#endif
