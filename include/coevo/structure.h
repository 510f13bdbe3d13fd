/* The structure of a follow graph. All but `ties`, `reciprocity` and `follower_gini` are measured
 * on its undirected form, in which two users are linked if either follows the other. */
#ifndef COEVO_STRUCTURE_H
#define COEVO_STRUCTURE_H

#include "coevo/graph.h"

/* clang-format off */
#define COEVO_STRUCTURE_METRICS(X) \
    X(ties, "Follow ties, each direction counted") \
    X(density, "Share of user pairs that are linked") \
    X(mean_degree, "Mean number of linked users") \
    X(clustering, "Mean local clustering coefficient, 0 below degree 2") \
    X(transitivity, "Share of connected triples that are closed") \
    X(modularity, "Modularity of the Louvain communities") \
    X(communities, "Louvain communities, an isolated user being one") \
    X(path_length, "Mean shortest path between connected users") \
    X(diameter, "Longest shortest path") \
    X(largest_component, "Share of users in the largest component") \
    X(reciprocity, "Share of ties that are returned") \
    X(assortativity, "Correlation of degree across links") \
    X(follower_gini, "Gini coefficient of follower counts")
/* clang-format on */

#define COEVO_METRIC_FIELD(name, description) double name;

/* What is undefined, such as transitivity with no triples, is NaN. */
typedef struct {
    COEVO_STRUCTURE_METRICS(COEVO_METRIC_FIELD)

    /* These are on the scratch stack. */
    coevo_graph links, followers;
    double *local_clustering; /* [node] */
} coevo_structure;

typedef enum {
    COEVO_STRUCTURE_QUICK,   /* communities and paths are left NaN */
    COEVO_STRUCTURE_SAMPLED, /* paths start from COEVO_PATH_SAMPLE nodes, the same each time */
    COEVO_STRUCTURE_EXACT,
} coevo_structure_effort;

enum { COEVO_PATH_SAMPLE = 4096 };

/* The graph has at least one node and no self-loops. Exact paths cost O(nodes × edges / 512) on a
 * small world, triangles O(edges^1.5) at worst, and the rest about O(edges). */
coevo_structure coevo_structure_measure(coevo_task *task, const coevo_graph *follows,
                                        coevo_structure_effort effort);

typedef struct {
    double modularity; /* NaN with no links */
    int32_t count;
} coevo_communities;

/* Louvain communities (Blondel et al. 2008) of a symmetric graph with no self-loops; nothing is
 * random. Numbers each node's community from 0 in `membership`, unless that is NULL. */
coevo_communities coevo_louvain(coevo_task *task, const coevo_graph *links, int32_t *membership);

/* The Gini coefficient of whole numbers, of which frequency[v] equal v. NaN if they sum to 0. */
double coevo_gini(const int32_t *frequency, int32_t largest);

#endif
