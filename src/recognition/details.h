/* The tables that `coevo replay` writes, from which anyone can redo a run's statistics. Each
 * function does nothing unless its table is wanted. Authors and papers have the corpus's numbers.
 *
 *   lists     what each hypothesis shows to each member of the population
 *   authors   the population's features, with real and expected partners; for synthetic pairs only
 *   examples  step 3's examples: features, and for each hypothesis exposure, ranks and loss */
#ifndef RECOGNITION_DETAILS_H
#define RECOGNITION_DETAILS_H

#include "audit.h"

enum { DETAIL_TABLES = 3 };
extern const coevo_table *const coevo_recognition_tables[DETAIL_TABLES];

void coevo_emit_lists(const coevo_study *study);
void coevo_emit_partner_counts(const coevo_study *study, const double *real,
                               const double *expected);
void coevo_emit_examples(const coevo_study *study, const coevo_audit *audit);

#endif
