/* The structure metrics and PageRank as igraph 0.10 or 1 computes them. */
#ifndef IGRAPH_ORACLE_H
#define IGRAPH_ORACLE_H

#include "coevo/structure.h"

#include <igraph.h>

/* The caller destroys the result. */
igraph_t oracle_graph(const coevo_graph *graph);
igraph_t oracle_links(const igraph_t *follows);

coevo_communities oracle_louvain(const igraph_t *links);
void oracle_pagerank(const igraph_t *follows, int32_t user, double damping,
                     igraph_vector_t *scores);

/* Fills the metrics alone, with one pass for paths. */
coevo_structure oracle_structure(const igraph_t *follows);

#endif
