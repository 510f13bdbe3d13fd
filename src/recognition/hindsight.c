#include "infosphere.h"

#include "settings.h"

enum { LONGEST_PATH = 3 };

/* In `graph`, papers keep their numbers, and authors and then topics follow them. */
typedef struct {
    coevo_task *task;
    coevo_graph graph;
    int32_t first_author, first_topic;
    int32_t author;             /* whose paths are being sought */
    int32_t *visitor, *parent;  /* by node: 1 + the last author to reach it, and from where */
    COEVO_ARRAY(int32_t) outer; /* the nodes two edges from the author */
    COEVO_ARRAY(coevo_edge) shown;
} search;

static coevo_edge *append_both_ways(coevo_edge *edge, const coevo_graph *from_papers, int32_t shift)
{
    for (int32_t paper = 0; paper < from_papers->node_count; paper++)
        COEVO_FOR_EACH_NEIGHBOUR (other, from_papers, paper) {
            *edge++ = (coevo_edge){paper, *other + shift};
            *edge++ = (coevo_edge){*other + shift, paper};
        }
    return edge;
}

static search start_search(coevo_task *task, const coevo_history *history)
{
    search paths = {.task = task,
                    .first_author = history->paper_count,
                    .first_topic = history->paper_count + history->author_count};
    int32_t node_count = paths.first_topic + history->topic_count;
    size_t count =
        2 * ((size_t)coevo_graph_edge_count(&history->written_by) +
             coevo_graph_edge_count(&history->cites) + coevo_graph_edge_count(&history->about));
    coevo_edge *edges = COEVO_SCRATCH(task, coevo_edge, count);
    coevo_edge *next = append_both_ways(edges, &history->cites, 0);
    next = append_both_ways(next, &history->written_by, paths.first_author);
    append_both_ways(next, &history->about, paths.first_topic);
    paths.graph = coevo_graph_from_edges(task, node_count, node_count, edges, count);
    paths.visitor = COEVO_SCRATCH_ZEROED(task, int32_t, node_count);
    paths.parent = COEVO_SCRATCH(task, int32_t, node_count);
    return paths;
}

static bool is_reached(const search *paths, int32_t node)
{
    return paths->visitor[node] == paths->author + 1;
}

static void reach(search *paths, int32_t node, int32_t parent)
{
    paths->visitor[node] = paths->author + 1;
    paths->parent[node] = parent;
}

/* The third edge is never followed, because from a topic it leads to much of the corpus. */
static void search_two_edges(search *paths, int32_t author)
{
    int32_t start = paths->first_author + author;
    paths->author = author;
    paths->outer.count = 0;
    reach(paths, start, -1);
    COEVO_FOR_EACH_NEIGHBOUR (paper, &paths->graph, start)
        reach(paths, *paper, start);
    COEVO_FOR_EACH_NEIGHBOUR (paper, &paths->graph, start)
        COEVO_FOR_EACH_NEIGHBOUR (node, &paths->graph, *paper)
            if (!is_reached(paths, *node)) {
                reach(paths, *node, *paper);
                COEVO_PUSH(paths->task, paths->outer, *node);
            }
}

static void show_if_paper(search *paths, int32_t node)
{
    if (node < paths->first_author)
        COEVO_PUSH(paths->task, paths->shown, (coevo_edge){paths->author, node});
}

static void show_path_to(search *paths, int32_t target)
{
    int32_t node = is_reached(paths, target) ? paths->parent[target] : -1;
    for (size_t i = 0; node < 0 && i < paths->outer.count; i++)
        if (coevo_graph_has_edge(&paths->graph, target, paths->outer.at[i]))
            node = paths->outer.at[i];
    if (node >= 0)
        show_if_paper(paths, target);
    for (; node >= 0; node = paths->parent[node])
        show_if_paper(paths, node);
}

static void show_branch(search *paths, coevo_random *random)
{
    const coevo_graph *graph = &paths->graph;
    int32_t node = paths->first_author + paths->author;
    for (int edge = 0; edge < LONGEST_PATH; edge++) {
        uint32_t turn = coevo_random_below(random, coevo_graph_degree(graph, node));
        node = graph->targets[graph->offsets[node] + turn];
        show_if_paper(paths, node);
    }
}

coevo_infosphere coevo_infosphere_in_hindsight(coevo_task *task, const coevo_history *history,
                                               const coevo_future *future, int branches,
                                               uint32_t seed)
{
    coevo_mark mark = coevo_scratch_mark(task);
    search paths = start_search(task, history);
    for (int32_t place = 0; place < future->population.count; place++) {
        coevo_task_poll(task);
        int32_t author = future->population.authors[place];
        search_two_edges(&paths, author);
        COEVO_FOR_EACH_NEIGHBOUR (coauthor, &future->coauthors, author)
            show_path_to(&paths, paths.first_author + *coauthor);
        COEVO_FOR_EACH_NEIGHBOUR (paper, &future->cited, author)
            show_path_to(&paths, *paper);
        COEVO_FOR_EACH_NEIGHBOUR (topic, &future->topics, author)
            show_path_to(&paths, paths.first_topic + *topic);
        coevo_random random = coevo_random_at(seed, FOR_BRANCHES, 0, author, 0);
        for (int branch = 0; branch < branches; branch++)
            show_branch(&paths, &random);
    }
    coevo_scratch_release(task, mark);
    return coevo_infosphere_of(task, history, &future->population,
                               (coevo_links){paths.shown.at, paths.shown.count});
}
