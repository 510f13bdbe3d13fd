#include "gat_cost.h"

#include "ranker.h"

coevo_cost coevo_gat_estimate(const coevo_recommender_settings *settings,
                              const coevo_workload *load)
{
    double nodes = load->users + load->active_items + load->posts * load->history;
    coevo_cost cost = coevo_ranker_estimate(load, settings->gat_hidden, load->cycles);
    cost.seconds += 4e-9 * load->cycles * settings->gat_epochs * nodes * settings->gat_hidden;
    cost.bytes += 24 * nodes * settings->gat_hidden;
    return cost;
}
