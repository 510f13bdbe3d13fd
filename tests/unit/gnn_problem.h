/* A problem for the recognition model's gnn, at the start of a fixture: the counts of authors,
 * papers and topics; their features; the links writes, shown, cites and about; the population; the
 * training and then the validation pairs' places and extras; and the first weights. */
#ifndef GNN_PROBLEM_H
#define GNN_PROBLEM_H

#include "fixture.h"

#include "recognition/gnn_network.h"

coevo_gnn_trainer *gnn_problem_read(coevo_task *task, fixture *file);

#endif
