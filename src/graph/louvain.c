#include "coevo/structure.h"

#include <math.h>
#include <string.h>

/* The graph whose nodes are the communities of the level below. Its rows are not sorted, and
 * links inside a node count only towards its strength. */
typedef struct {
    coevo_graph graph;
    int32_t *weights;  /* [edge]; NULL on the first level, where all are 1 */
    int32_t *strength; /* [node] */
} level;

typedef struct {
    coevo_task *task;
    int64_t total_strength;
    int32_t *community;          /* [node] */
    int32_t *community_strength; /* [community] */
    int32_t *pull;               /* [community]: weight from the nodes being looked at, else 0 */
    int32_t *pulling;            /* the communities whose pull is not 0 */
} louvain;

static inline int32_t add_pull(const louvain *state, const level *at, int32_t node, int32_t count)
{
    for (int32_t edge = at->graph.offsets[node], end = at->graph.offsets[node + 1]; edge < end;
         edge++) {
        int32_t community = state->community[at->graph.targets[edge]];
        state->pulling[count] = community;
        count += state->pull[community] == 0;
        state->pull[community] += at->weights ? at->weights[edge] : 1;
    }
    return count;
}

/* Gains are whole numbers, so a move always raises modularity and the moves must end. */
static inline bool move_to_best(const louvain *state, const level *at, int32_t node)
{
    int32_t count = add_pull(state, at, node, 0), home = state->community[node], best = home;
    int64_t strength = at->strength[node];
    state->community_strength[home] -= at->strength[node];
    int64_t best_gain =
        state->total_strength * state->pull[home] - strength * state->community_strength[home];
    for (int32_t i = 0; i < count; i++) {
        int32_t other = state->pulling[i];
        int64_t gain = state->total_strength * state->pull[other] -
                       strength * state->community_strength[other];
        state->pull[other] = 0;
        best = gain > best_gain ? other : best;
        best_gain = gain > best_gain ? gain : best_gain;
    }
    state->community_strength[best] += at->strength[node];
    state->community[node] = best;
    return best != home;
}

/* After the first round, only nodes that a neighbour has moved away from are looked at again
 * (Traag et al. 2019). Last nodes go first, which in a graph ordered by degree are the leaves. */
static void move_nodes(const louvain *state, const level *at)
{
    coevo_mark mark = coevo_scratch_mark(state->task);
    int32_t nodes = at->graph.node_count;
    int32_t *round = COEVO_SCRATCH(state->task, int32_t, nodes + 1);
    int32_t *next_round = COEVO_SCRATCH(state->task, int32_t, nodes + 1);
    bool *waiting = COEVO_SCRATCH(state->task, bool, nodes);
    for (int32_t node = 0; node < nodes; node++) {
        state->community[node] = round[nodes - 1 - node] = node;
        state->community_strength[node] = at->strength[node];
        waiting[node] = true;
    }
    for (int32_t count = nodes; count > 0;) {
        coevo_task_poll(state->task);
        int32_t next_count = 0;
        for (int32_t i = 0; i < count; i++) {
            int32_t node = round[i];
            waiting[node] = false;
            if (!move_to_best(state, at, node))
                continue;
            int32_t home = state->community[node];
            COEVO_FOR_EACH_NEIGHBOUR (other, &at->graph, node) {
                bool wake = !waiting[*other] & (state->community[*other] != home);
                next_round[next_count] = *other;
                next_count += wake;
                waiting[*other] |= wake;
            }
        }
        int32_t *done = round;
        round = next_round;
        next_round = done;
        count = next_count;
    }
    coevo_scratch_release(state->task, mark);
}

/* Numbers the communities from 0, and returns the graph from each to its nodes. */
static coevo_graph gather_members(const louvain *state, int32_t nodes)
{
    int32_t *number =
        memset(COEVO_SCRATCH(state->task, int32_t, nodes), -1, nodes * sizeof *number);
    int32_t *offsets = COEVO_SCRATCH(state->task, int32_t, nodes + 1), count = 0;
    for (int32_t node = 0; node < nodes; node++) {
        int32_t *known = &number[state->community[node]];
        int32_t fresh = *known < 0;
        state->community[node] = *known = fresh ? count : *known;
        count += fresh;
        offsets[node] = node;
    }
    offsets[nodes] = nodes;
    return coevo_graph_reverse(state->task, &(coevo_graph){nodes, offsets, state->community},
                               count);
}

static level merge_communities(const louvain *state, const level *at)
{
    coevo_graph members = gather_members(state, at->graph.node_count);
    int32_t count = members.node_count, most = coevo_graph_edge_count(&at->graph), edges = 0;
    level up = {{count, COEVO_SCRATCH_ZEROED(state->task, int32_t, count + 1),
                 COEVO_SCRATCH(state->task, int32_t, most + 1)},
                COEVO_SCRATCH(state->task, int32_t, most + 1),
                COEVO_SCRATCH_ZEROED(state->task, int32_t, count)};
    for (int32_t community = 0; community < count; community++) {
        int32_t pulled = 0;
        COEVO_FOR_EACH_NEIGHBOUR (node, &members, community) {
            pulled = add_pull(state, at, *node, pulled);
            up.strength[community] += at->strength[*node];
        }
        for (int32_t i = 0; i < pulled; i++) {
            int32_t other = state->pulling[i];
            up.graph.targets[edges] = other;
            up.weights[edges] = state->pull[other];
            edges += other != community;
            state->pull[other] = 0;
        }
        up.graph.offsets[community + 1] = edges;
    }
    return up;
}

/* With each node of the level as a community. */
static double modularity_of(const level *top, double total_strength)
{
    double across = 0, expected = 0;
    for (int32_t edge = 0; edge < coevo_graph_edge_count(&top->graph); edge++)
        across += top->weights[edge];
    for (int32_t node = 0; node < top->graph.node_count; node++)
        expected += (double)top->strength[node] * top->strength[node];
    return total_strength > 0 ? 1 - (across + expected / total_strength) / total_strength : NAN;
}

coevo_communities coevo_louvain(coevo_task *task, const coevo_graph *links, int32_t *membership)
{
    coevo_mark mark = coevo_scratch_mark(task);
    int32_t nodes = links->node_count;
    louvain state = {task,
                     coevo_graph_edge_count(links),
                     COEVO_SCRATCH(task, int32_t, nodes),
                     COEVO_SCRATCH(task, int32_t, nodes),
                     COEVO_SCRATCH_ZEROED(task, int32_t, nodes),
                     COEVO_SCRATCH(task, int32_t, nodes + 1)};
    level at = {*links, NULL, COEVO_SCRATCH(task, int32_t, nodes)};
    for (int32_t node = 0; node < nodes; node++) {
        at.strength[node] = coevo_graph_degree(links, node);
        if (membership)
            membership[node] = node;
    }
    int32_t before;
    do {
        before = at.graph.node_count;
        move_nodes(&state, &at);
        at = merge_communities(&state, &at);
        for (int32_t node = 0; membership && node < nodes; node++)
            membership[node] = state.community[membership[node]];
    } while (at.graph.node_count < before);
    coevo_communities found = {modularity_of(&at, (double)state.total_strength),
                               at.graph.node_count};
    coevo_scratch_release(task, mark);
    return found;
}
