#include "attention_kernels.h"

#include <math.h>

coevo_lanes coevo_lanes_for(int heads, int width)
{
    return (coevo_lanes){heads, heads > COEVO_ATTENTION->lanes ? heads : COEVO_ATTENTION->lanes,
                         width};
}

float *coevo_attention_workspace(coevo_task *task, const coevo_graph *graph)
{
    int32_t longest = 0;
    for (int32_t node = 0; node < graph->node_count; node++) {
        int32_t degree = coevo_graph_degree(graph, node);
        longest = degree > longest ? degree : longest;
    }
    return COEVO_SCRATCH(task, float, (size_t)longest * 3 * COEVO_ATTENTION->lanes);
}

static coevo_rows spread(coevo_task *task, coevo_rows logits, size_t count, size_t pitch)
{
    float *copies = COEVO_SCRATCH(task, float, count *pitch);
    for (size_t row = 0; row < count; row++)
        for (size_t lane = 0; lane < pitch; lane += 4) {
            float logit = logits.at[row * logits.stride], *to = copies + row * pitch + lane;
            to[0] = to[1] = to[2] = to[3] = logit;
        }
    return (coevo_rows){copies, pitch};
}

static void add_sums(coevo_rows sums, coevo_rows parts, size_t count)
{
    for (size_t row = 0; row < count; row++) {
        float sum = 0;
        for (size_t lane = 0; lane < parts.stride; lane += 4) {
            const float *part = parts.at + row * parts.stride + lane;
            sum += (part[0] + part[1]) + (part[2] + part[3]);
        }
        sums.at[row * sums.stride] += sum;
    }
}

static coevo_attention attention_of(coevo_task *task, const coevo_relation *relation)
{
    coevo_lanes lanes = coevo_lanes_for(1, relation->width);
    const coevo_messages *given = &relation->messages;
    size_t sources = relation->source_count, targets = relation->graph->node_count;
    coevo_messages messages = {given->values,
                               spread(task, given->source_logits, sources, lanes.pitch),
                               spread(task, given->target_logits, targets, lanes.pitch)};
    bool powers = COEVO_ATTENTION->source_powers(messages.source_logits.at, sources * lanes.pitch);
    if (powers)
        COEVO_ATTENTION->target_powers(messages.target_logits.at, targets * lanes.pitch);
    else
        messages.source_logits = spread(task, given->source_logits, sources, lanes.pitch);
    return (coevo_attention){lanes, *relation->graph, messages, powers,
                             .distant = coevo_is_distant(sources, lanes.width)};
}

void coevo_relation_forward(coevo_task *task, const coevo_relation *relation, coevo_rows output)
{
    coevo_mark mark = coevo_scratch_mark(task);
    coevo_attention attention = attention_of(task, relation);
    COEVO_ATTENTION->attend(&attention, output, output);
    coevo_scratch_release(task, mark);
}

void coevo_relation_backward(coevo_task *task, const coevo_relation *relation,
                             coevo_rows output_gradient, const coevo_messages *gradient)
{
    coevo_mark mark = coevo_scratch_mark(task);
    coevo_attention attention = attention_of(task, relation);
    size_t pitch = attention.lanes.pitch;
    size_t sources = relation->source_count, targets = relation->graph->node_count;
    coevo_messages parts = {gradient->values,
                            {COEVO_SCRATCH_ZEROED(task, float, (sources * pitch)), pitch},
                            {COEVO_SCRATCH_ZEROED(task, float, (targets * pitch)), pitch}};
    COEVO_ATTENTION->attend_backward(&attention, output_gradient, &parts,
                                     coevo_attention_workspace(task, relation->graph));
    add_sums(gradient->source_logits, parts.source_logits, sources);
    add_sums(gradient->target_logits, parts.target_logits, targets);
    coevo_scratch_release(task, mark);
}

float coevo_glorot(coevo_random *random, int inputs, int outputs)
{
    return (2 * coevo_random_uniform(random) - 1) * sqrt(6.0 / (inputs + outputs));
}

void coevo_dropout_apply(const coevo_dropout *dropout, float *rows, int32_t count, int width)
{
    if (dropout->rate > 0)
        COEVO_ATTENTION->drop(dropout, rows, count, width);
}
