#include "coevo/network.h"

#include <math.h>

enum { MOST_TOPICS = 4096 };

coevo_network coevo_network_of(const coevo_input *input)
{
    const coevo_array *remote = coevo_input_find(input, "remote");
    const coevo_array *ties = coevo_input_find(input, "ties");
    const coevo_array *rates = coevo_input_find(input, "post_rate");
    const coevo_array *preferences = coevo_input_find(input, "preferences");
    return (coevo_network){
        .user_count = (int32_t)remote->rows,
        .remote = remote->integers,
        .ties = (const coevo_edge *)ties->integers,
        .tie_count = ties->rows,
        .post_rates = rates ? rates->reals : NULL,
        .preferences = preferences ? preferences->reals : NULL,
        .topic_count = preferences ? (int)preferences->columns : 0,
    };
}

static const char *fault_in_shapes(const coevo_input *input)
{
    const coevo_array *remote = coevo_input_find(input, "remote");
    if (!remote || !remote->integers || remote->columns != 1 || remote->rows > INT32_MAX / 2)
        return "`remote` must hold a whole number for each user";
    const coevo_array *ties = coevo_input_find(input, "ties");
    if (!ties || (ties->rows > 0 && !ties->integers) || ties->columns != 2)
        return "`ties` must hold pairs of user numbers";
    const coevo_array *rates = coevo_input_find(input, "post_rate");
    if (rates && (!rates->reals || rates->columns != 1 || rates->rows != remote->rows))
        return "`post_rate` must hold a decimal for each user";
    const coevo_array *tastes = coevo_input_find(input, "preferences");
    if (tastes && (!tastes->reals || tastes->rows != remote->rows || tastes->columns < 2 ||
                   tastes->columns > MOST_TOPICS))
        return "`preferences` must hold 2 to 4,096 decimals for each user";
    return NULL;
}

static bool is_preference(const double *weights, int count)
{
    int absent = 0;
    double total = 0;
    for (int topic = 0; topic < count; topic++) {
        if (weights[topic] < 0)
            return false;
        absent += isnan(weights[topic]) != 0;
        total += weights[topic];
    }
    return absent == count || (total > 0 && isfinite(total));
}

static const char *fault_in_values(const coevo_network *network)
{
    int32_t local = 0;
    for (int32_t user = 0; user < network->user_count; user++) {
        local += !network->remote[user];
        if (network->post_rates && (network->post_rates[user] < 0 || network->post_rates[user] > 1))
            return "a posting rate is outside 0 to 1";
        if (network->preferences &&
            !is_preference(network->preferences + (size_t)user * network->topic_count,
                           network->topic_count))
            return "a user's preferences are negative, all zero or partly missing";
    }
    for (size_t i = 0; i < network->tie_count; i++) {
        coevo_edge tie = network->ties[i];
        if (tie.from < 0 || tie.from >= network->user_count || tie.to < 0 ||
            tie.to >= network->user_count)
            return "a tie names a user who is not in the file";
        if (tie.from == tie.to)
            return "a user follows themselves";
    }
    return local < 2 ? "it needs at least two users who are not remote" : NULL;
}

coevo_status coevo_network_check(const coevo_input *input, coevo_error *error)
{
    const char *fault = fault_in_shapes(input);
    if (!fault) {
        coevo_network network = coevo_network_of(input);
        fault = fault_in_values(&network);
    }
    return fault ? COEVO_FAIL(error, COEVO_BAD_INPUT, "%s is not a usable network: %s", input->path,
                              fault)
                 : COEVO_OK;
}

coevo_graph coevo_network_follows(coevo_task *task, const coevo_network *network)
{
    return coevo_graph_from_edges(task, network->user_count, network->user_count, network->ties,
                                  network->tie_count);
}

coevo_graph coevo_network_local(coevo_task *task, const coevo_graph *follows, const int32_t *remote)
{
    int32_t *number = COEVO_SCRATCH(task, int32_t, follows->node_count), count = 0, ties = 0;
    for (int32_t user = 0; user < follows->node_count; user++)
        number[user] = remote[user] ? -1 : count++;

    coevo_graph local = {count, COEVO_SCRATCH_ZEROED(task, int32_t, count + 1),
                         COEVO_SCRATCH(task, int32_t, coevo_graph_edge_count(follows))};
    for (int32_t user = 0; user < follows->node_count; user++) {
        if (remote[user])
            continue;
        COEVO_FOR_EACH_NEIGHBOUR (followee, follows, user)
            if (!remote[*followee])
                local.targets[ties++] = number[*followee];
        local.offsets[number[user] + 1] = ties;
    }
    return local;
}
