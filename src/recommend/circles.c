#include "circles.h"

/* The accounts in rows, and each account's row. */
static coevo_walks lay_out(coevo_task *task, const coevo_graph *follows, double damping,
                           int32_t *rows)
{
    int32_t count = follows->node_count, tie_count = 0;
    coevo_graph followers = coevo_graph_reverse(task, follows, count);
    coevo_edge *pairs =
        COEVO_SCRATCH(task, coevo_edge, (size_t)count + coevo_graph_edge_count(follows));
    for (int32_t account = 0; account < count; account++)
        pairs[account] = (coevo_edge){coevo_graph_degree(&followers, account), account};
    coevo_walks walks = {.accounts =
                             coevo_graph_from_edges(task, count + 1, count, pairs, count).targets};
    walks.passed_on = COEVO_SCRATCH(task, float, count);
    for (int32_t row = 0; row < count; row++) {
        int32_t followees = coevo_graph_degree(follows, walks.accounts[row]);
        rows[walks.accounts[row]] = row;
        walks.passed_on[row] = followees > 0 ? damping / followees : 1;
    }
    for (int32_t account = 0; account < count; account++)
        COEVO_FOR_EACH_NEIGHBOUR (followee, follows, account)
            pairs[tie_count++] = (coevo_edge){rows[*followee], rows[account]};
    walks.followers = coevo_graph_from_edges(task, count, count, pairs, tie_count);
    walks.flows = COEVO_SCRATCH(task, float, (size_t)count *COEVO_WALKS);
    return walks;
}

/* For each account, the expected number of accounts that a walk from it visits before it is sent
 * back. The inverse is the share of time that it spends having just been sent back. */
static double *walk_lengths(coevo_task *task, const coevo_graph *follows, double damping)
{
    double *lengths = COEVO_SCRATCH(task, double, follows->node_count);
    for (int32_t account = 0; account < follows->node_count; account++)
        lengths[account] = 1 / (1 - damping);
    for (double change = 1; change > 1e-7 * (1 - damping); coevo_task_poll(task)) {
        change = 0;
        for (int32_t account = 0; account < follows->node_count; account++) {
            double sum = 0;
            COEVO_FOR_EACH_NEIGHBOUR (followee, follows, account)
                sum += lengths[*followee];
            double length = sum > 0 ? 1 + damping * sum / coevo_graph_degree(follows, account) : 1;
            change = lengths[account] - length > change ? lengths[account] - length : change;
            lengths[account] = length;
        }
    }
    return lengths;
}

static void solve(coevo_task *task, const coevo_circles *circles, coevo_walks *walks)
{
    const coevo_walk_kernels *kernels = COEVO_ISA_SELECT(coevo_walk);
    walks->starts[walks->count] = -1;
    memset(walks->flows, 0, sizeof(float) * COEVO_WALKS * walks->followers.node_count);
    while (kernels->sweep(walks) * circles->damping > circles->tolerance * (1 - circles->damping))
        coevo_task_poll(task);
    kernels->collect(walks);
    walks->count = 0;
}

void coevo_circles_find(coevo_task *task, const coevo_circles *circles, const coevo_graph *follows,
                        const int32_t *users, int32_t user_count)
{
    coevo_mark mark = coevo_scratch_mark(task);
    int32_t *rows = COEVO_SCRATCH(task, int32_t, follows->node_count);
    bool *wanted = COEVO_SCRATCH_ZEROED(task, bool, follows->node_count);
    coevo_walks walks = lay_out(task, follows, circles->damping, rows);
    const double *lengths = walk_lengths(task, follows, circles->damping);
    for (int32_t i = 0; i < user_count; i++) {
        coevo_shortlist_clear(coevo_circle_of(circles, users[i]), COEVO_NO_KEY);
        wanted[rows[users[i]]] = coevo_graph_degree(follows, users[i]) > 0;
    }
    for (int32_t row = 0; row < follows->node_count; row++) {
        if (!wanted[row])
            continue;
        walks.starts[walks.count] = row;
        walks.restarts[walks.count] = 1 / lengths[walks.accounts[row]];
        walks.circles[walks.count] = coevo_circle_of(circles, walks.accounts[row]);
        if (++walks.count == COEVO_WALKS)
            solve(task, circles, &walks);
    }
    if (walks.count > 0)
        solve(task, circles, &walks);
    coevo_scratch_release(task, mark);
}
