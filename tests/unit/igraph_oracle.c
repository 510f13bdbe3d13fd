#include "igraph_oracle.h"

#include <math.h>

igraph_t oracle_graph(const coevo_graph *graph)
{
    igraph_vector_int_t ends;
    igraph_vector_int_init(&ends, 0);
    for (int32_t node = 0; node < graph->node_count; node++)
        COEVO_FOR_EACH_NEIGHBOUR (target, graph, node) {
            igraph_vector_int_push_back(&ends, node);
            igraph_vector_int_push_back(&ends, *target);
        }
    igraph_t made;
    igraph_create(&made, &ends, graph->node_count, IGRAPH_DIRECTED);
    igraph_vector_int_destroy(&ends);
    return made;
}

igraph_t oracle_links(const igraph_t *follows)
{
    igraph_t links;
    igraph_copy(&links, follows);
    igraph_to_undirected(&links, IGRAPH_TO_UNDIRECTED_COLLAPSE, NULL);
    return links;
}

coevo_communities oracle_louvain(const igraph_t *links)
{
    igraph_vector_int_t membership;
    igraph_vector_t by_level;
    igraph_vector_int_init(&membership, 0);
    igraph_vector_init(&by_level, 0);
    igraph_community_multilevel(links, NULL, 1, &membership, NULL, &by_level);
    coevo_communities found = {igraph_vector_tail(&by_level),
                               (int32_t)igraph_vector_int_max(&membership) + 1};
    igraph_vector_destroy(&by_level);
    igraph_vector_int_destroy(&membership);
    return found;
}

void oracle_pagerank(const igraph_t *follows, int32_t user, double damping, igraph_vector_t *scores)
{
#if IGRAPH_VERSION_MAJOR >= 1
    igraph_personalized_pagerank_vs(follows, NULL, scores, NULL, igraph_vss_1(user), damping, true,
                                    igraph_vss_all(), IGRAPH_PAGERANK_ALGO_PRPACK, NULL);
#else
    igraph_personalized_pagerank_vs(follows, IGRAPH_PAGERANK_ALGO_PRPACK, scores, NULL,
                                    igraph_vss_all(), true, damping, igraph_vss_1(user), NULL,
                                    NULL);
#endif
}

static void measure_paths(const igraph_t *links, coevo_structure *metrics)
{
    igraph_vector_t pairs_at;
    igraph_vector_init(&pairs_at, 0);
    igraph_path_length_hist(links, &pairs_at, NULL, IGRAPH_UNDIRECTED);
    igraph_integer_t longest = igraph_vector_size(&pairs_at);
    double total = 0;
    for (igraph_integer_t length = 1; length <= longest; length++)
        total += (double)length * VECTOR(pairs_at)[length - 1];
    metrics->path_length = longest > 0 ? total / igraph_vector_sum(&pairs_at) : NAN;
    metrics->diameter = longest > 0 ? (double)longest : NAN;
    igraph_vector_destroy(&pairs_at);
}

/* igraph has no Gini coefficient, so this is the textbook formula on its sorted degrees. */
static double follower_gini(const igraph_t *follows, igraph_vector_int_t *degrees)
{
    igraph_degree(follows, degrees, igraph_vss_all(), IGRAPH_IN, IGRAPH_LOOPS);
    igraph_vector_int_sort(degrees);
    double count = (double)igraph_vcount(follows), weighted = 0;
    for (igraph_integer_t rank = 1; rank <= igraph_vcount(follows); rank++)
        weighted += (2.0 * (double)rank - count - 1) * (double)VECTOR(*degrees)[rank - 1];
    return weighted / (count * (double)igraph_ecount(follows));
}

coevo_structure oracle_structure(const igraph_t *follows)
{
    igraph_t links = oracle_links(follows);
    double nodes = (double)igraph_vcount(follows);
    coevo_communities communities = oracle_louvain(&links);
    coevo_structure metrics = {.ties = (double)igraph_ecount(follows),
                               .mean_degree = 2 * (double)igraph_ecount(&links) / nodes,
                               .modularity = communities.modularity,
                               .communities = communities.count};
#if IGRAPH_VERSION_MAJOR >= 1
    igraph_density(&links, NULL, &metrics.density, false);
#else
    igraph_density(&links, &metrics.density, false);
#endif
    igraph_transitivity_avglocal_undirected(&links, &metrics.clustering, IGRAPH_TRANSITIVITY_ZERO);
    igraph_transitivity_undirected(&links, &metrics.transitivity, IGRAPH_TRANSITIVITY_NAN);
    igraph_reciprocity(follows, &metrics.reciprocity, true, IGRAPH_RECIPROCITY_DEFAULT);
    igraph_assortativity_degree(&links, &metrics.assortativity, IGRAPH_UNDIRECTED);
    measure_paths(&links, &metrics);

    igraph_vector_int_t counts;
    igraph_vector_int_init(&counts, 0);
    igraph_connected_components(&links, NULL, &counts, NULL, IGRAPH_WEAK);
    metrics.largest_component = (double)igraph_vector_int_max(&counts) / nodes;
    metrics.follower_gini = follower_gini(follows, &counts);
    igraph_vector_int_destroy(&counts);
    igraph_destroy(&links);
    return metrics;
}
