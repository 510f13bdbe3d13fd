/* The structure metrics against igraph's. */
#include "harness.h"
#include "igraph_oracle.h"
#include "platform_runs.h"

#include "coevo/isa.h"
#include "coevo/random.h"

#include <math.h>
#include <string.h>

typedef COEVO_ARRAY(coevo_edge) edge_list;

static void assert_close(const char *name, double ours, double theirs)
{
    if (strcmp(name, "modularity") == 0 || strcmp(name, "communities") == 0)
        return; /* Louvain is a heuristic, and has its own tests */
    ck_assert_msg(isnan(theirs) ? isnan(ours) : fabs(ours - theirs) < 1e-9,
                  "%s is %.12g, and igraph's is %.12g", name, ours, theirs);
}

static void assert_equals_igraph(coevo_task *task, const coevo_graph *follows)
{
    igraph_t graph = oracle_graph(follows);
    coevo_structure theirs = oracle_structure(&graph);
    igraph_destroy(&graph);
    for (int isa = 0; isa < coevo_isa_count(); isa++) {
        coevo_isa_use(isa);
        coevo_structure ours = coevo_structure_measure(task, follows, COEVO_STRUCTURE_EXACT);
#define COMPARE(name, description) assert_close(#name, ours.name, theirs.name);
        COEVO_STRUCTURE_METRICS(COMPARE)
        ck_assert_int_eq(!isnan(ours.modularity), !isnan(theirs.modularity));
    }
}

static coevo_graph random_graph(coevo_task *task, int32_t nodes, double follows_each, uint32_t seed)
{
    coevo_random random = coevo_random_at(seed, 0, 0, 0, 0);
    edge_list edges = {0};
    for (int i = 0; i < follows_each * nodes; i++) {
        int32_t from = (int32_t)coevo_random_below(&random, nodes);
        int32_t ahead = 1 + (int32_t)coevo_random_below(&random, nodes - 1);
        COEVO_PUSH(task, edges, (coevo_edge){from, (from + ahead) % nodes});
    }
    return coevo_graph_from_edges(task, nodes, nodes, edges.at, edges.count);
}

/* Sizes straddle the 512 sources of a search, and densities the birth of a giant component. */
TASK_TEST(random_graphs_equal_igraph)
{
    int32_t nodes = (int32_t[]){2, 5, 64, 511, 512, 513, 1100}[_i / 4];
    coevo_graph graph = random_graph(task, nodes, (double[]){0.3, 0.7, 2, 12}[_i % 4], _i);
    assert_equals_igraph(task, &graph);
}

enum { LONER, NO_TIES, PAIRS, STAR, CHAIN, RING, CLIQUE, BIPARTITE, LOLLIPOP, LATTICE, SHAPES };

static bool shape_has_tie(int shape, int32_t a, int32_t b, int32_t nodes)
{
    bool chain = b == a + 1;
    return a != b && (bool[SHAPES]){[PAIRS] = a / 2 == b / 2,
                                    [STAR] = b == 0,
                                    [CHAIN] = chain,
                                    [RING] = b == (a + 1) % nodes,
                                    [CLIQUE] = true,
                                    [BIPARTITE] = a < 7 && b >= 7,
                                    [LOLLIPOP] = chain || (a < 40 && b < 40),
                                    [LATTICE] = (chain && b % 25 != 0) || b == a + 25}[shape];
}

TASK_TEST(degenerate_graphs_equal_igraph)
{
    int32_t nodes = _i == LONER ? 1 : _i == CLIQUE ? 30 : 600;
    edge_list edges = {0};
    for (int32_t a = 0; a < nodes; a++)
        for (int32_t b = 0; b < nodes; b++)
            if (shape_has_tie(_i, a, b, nodes))
                COEVO_PUSH(task, edges, (coevo_edge){a, b});
    coevo_graph graph = coevo_graph_from_edges(task, nodes, nodes, edges.at, edges.count);
    assert_equals_igraph(task, &graph);
}

static coevo_graph platform_graph(coevo_task *task, int users, uint32_t seed)
{
    coevo_platform_settings settings = platform_settings(task, "recommender=none measure_every=50");
    settings.n_users = users;
    return platform_run(task, &settings, seed).follows;
}

TASK_TEST(a_simulated_network_equals_igraph)
{
    coevo_graph graph = platform_graph(task, 700, 0);
    assert_equals_igraph(task, &graph);
}

/* igraph's Louvain is random, so ours is held to its mean. */
TASK_TEST(louvain_is_as_good_as_igraphs)
{
    enum { GRAPHS = 4, TRIES = 5 };
    double shortfall = 0;
    igraph_rng_seed(igraph_rng_default(), 0);
    for (int seed = 0; seed < GRAPHS; seed++) {
        coevo_graph follows = _i < 3 ? platform_graph(task, (int[]){50, 100, 600}[_i], seed)
                                     : random_graph(task, 800, (double[]){1, 3, 8}[_i - 3], seed);
        igraph_t graph = oracle_graph(&follows), links = oracle_links(&graph);
        for (int i = 0; i < TRIES; i++)
            shortfall += oracle_louvain(&links).modularity / TRIES / GRAPHS;
        shortfall -=
            coevo_structure_measure(task, &follows, COEVO_STRUCTURE_EXACT).modularity / GRAPHS;
        igraph_destroy(&links);
        igraph_destroy(&graph);
    }
    ck_assert_double_eq_tol(shortfall, 0, 0.01);
}

TASK_TEST(louvain_reports_the_modularity_of_its_own_communities)
{
    coevo_graph follows = random_graph(task, 400, 0.5 + _i, _i);
    coevo_graph ours = coevo_structure_measure(task, &follows, COEVO_STRUCTURE_QUICK).links;
    int32_t membership[400];
    coevo_communities found = coevo_louvain(task, &ours, membership);

    igraph_integer_t wide[400];
    for (int node = 0; node < 400; node++)
        wide[node] = membership[node];
    igraph_vector_int_t theirs;
    igraph_vector_int_init_array(&theirs, wide, 400);
    igraph_t graph = oracle_graph(&follows), links = oracle_links(&graph);
    double modularity;
    igraph_modularity(&links, &theirs, NULL, 1, IGRAPH_UNDIRECTED, &modularity);
    ck_assert_double_eq_tol(found.modularity, modularity, 1e-12);
    ck_assert_int_eq(found.count, igraph_vector_int_max(&theirs) + 1);
    igraph_vector_int_destroy(&theirs);
    igraph_destroy(&links);
    igraph_destroy(&graph);
}

TASK_TEST(sampled_paths_are_near_the_exact_ones)
{
    coevo_graph graph = random_graph(task, 2 * COEVO_PATH_SAMPLE, 2, 0);
    coevo_structure exact = coevo_structure_measure(task, &graph, COEVO_STRUCTURE_EXACT);
    coevo_structure sampled = coevo_structure_measure(task, &graph, COEVO_STRUCTURE_SAMPLED);
    ck_assert(sampled.path_length != exact.path_length);
    ck_assert_double_eq_tol(sampled.path_length / exact.path_length, 1, 0.005);
    ck_assert_double_le(sampled.diameter, exact.diameter);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, random_graphs_equal_igraph, 0, 7 * 4);
    tcase_add_loop_test(tests, degenerate_graphs_equal_igraph, 0, SHAPES);
    tcase_add_test(tests, a_simulated_network_equals_igraph);
    tcase_add_loop_test(tests, louvain_is_as_good_as_igraphs, 0, 6);
    tcase_add_loop_test(tests, louvain_reports_the_modularity_of_its_own_communities, 0, 4);
    tcase_add_test(tests, sampled_paths_are_near_the_exact_ones);
}
