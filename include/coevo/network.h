/* A real follow graph, as `coevo import network` writes it. */
#ifndef COEVO_NETWORK_H
#define COEVO_NETWORK_H

#include "coevo/graph.h"
#include "coevo/model.h"

#define COEVO_NETWORK_KIND "network"

/* The arrays are borrowed from the input. */
typedef struct {
    int32_t user_count;
    const int32_t *remote; /* [user]: 1 for an account on another instance */
    const coevo_edge *ties;
    size_t tie_count;
    const double *post_rates;  /* [user], NaN where not given; or NULL */
    const double *preferences; /* [user][topic_count], a row of NaN where not given; or NULL */
    int topic_count;
} coevo_network;

coevo_status coevo_network_check(const coevo_input *input, coevo_error *error);

/* For an input that passed the check. */
coevo_network coevo_network_of(const coevo_input *input);

/* On the scratch stack. */
coevo_graph coevo_network_follows(coevo_task *task, const coevo_network *network);

/* The ties among the accounts that are not remote, which are numbered from 0 in their old order.
 * On the scratch stack. */
coevo_graph coevo_network_local(coevo_task *task, const coevo_graph *follows,
                                const int32_t *remote);

#endif
