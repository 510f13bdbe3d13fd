#include "gat_layer.h"

#include "coevo/blas.h"
#include "node_kernels.h"

#include <string.h>

/* Nodes are taken a tile at a time, so that each step finds the last one's results in cache. At the
 * usual widths, a tile is also small enough for OpenBLAS to multiply without packing it. */
enum { TILE = 192 };

static int32_t tile_size(int32_t start, int32_t count)
{
    return count - start < TILE ? count - start : TILE;
}

static coevo_lanes lanes_of(const coevo_gat_job *job)
{
    return coevo_lanes_for(job->layer->padded_heads, job->layer->width);
}

static float *room_for_inputs(coevo_task *task, const coevo_gat_job *job)
{
    return COEVO_SCRATCH(task, float, job->input_rows ? TILE * job->layer->input_stride : 0);
}

/* The inputs of the tile of nodes from `start`, gathered in `room` if need be. */
static const float *inputs_at(const coevo_gat_job *job, size_t start, float *room)
{
    size_t stride = job->layer->input_stride;
    if (!job->input_rows)
        return job->inputs + start * stride;
    COEVO_NODES->gather(job->inputs, stride, job->input_rows + start,
                        tile_size(start, job->node_count), job->node_count - start, room);
    return room;
}

/* values = inputs matrix */
static coevo_gat_projection project(coevo_task *task, const coevo_gat_job *job)
{
    const coevo_gat_layer *layer = job->layer;
    const float *query = job->weights + layer->source_query;
    coevo_lanes lanes = lanes_of(job);
    size_t nodes = job->node_count;
    coevo_gat_projection projection = {COEVO_SCRATCH(task, float, (nodes * lanes.width)),
                                       COEVO_SCRATCH(task, float, (nodes * lanes.pitch)), true};
    float *room = room_for_inputs(task, job);
    for (size_t start = 0; start < nodes; start += TILE) {
        int32_t count = tile_size(start, nodes);
        float *values = projection.values + start * lanes.width;
        float *logits = projection.source_logits + start * lanes.pitch;
        coevo_sgemm(COEVO_AS_IS, COEVO_AS_IS, count, lanes.width, layer->inputs,
                    inputs_at(job, start, room), layer->input_stride, job->weights + layer->matrix,
                    lanes.width, 0, values, lanes.width);
        COEVO_NODES->logits(lanes, count, values, query, logits);
        projection.powers &= COEVO_ATTENTION->source_powers(logits, count * lanes.pitch);
        coevo_task_poll(task);
    }
    if (!projection.powers)
        COEVO_NODES->logits(lanes, nodes, projection.values, query, projection.source_logits);
    return projection;
}

/* The attention of the tile of targets from `start`. Fills target_logits[TILE][pitch]. */
static coevo_attention attention_at(const coevo_gat_job *job,
                                    const coevo_gat_projection *projection, size_t start,
                                    float *target_logits)
{
    coevo_lanes lanes = lanes_of(job);
    int32_t count = tile_size(start, job->heard.node_count);
    COEVO_NODES->logits(lanes, count, projection->values + start * lanes.width,
                        job->weights + job->layer->target_query, target_logits);
    if (projection->powers)
        COEVO_ATTENTION->target_powers(target_logits, count * lanes.pitch);
    coevo_dropout dropout = job->dropout;
    dropout.names = dropout.rate > 0 ? dropout.names + start : NULL;
    return (coevo_attention){.lanes = lanes,
                             .graph = {count, job->heard.offsets + start, job->heard.targets},
                             .messages = {{projection->values, lanes.width},
                                          {projection->source_logits, lanes.pitch},
                                          {target_logits, lanes.pitch}},
                             .powers = projection->powers,
                             .dropout = dropout,
                             .distant = coevo_is_distant(job->node_count, lanes.width)};
}

coevo_gat_projection coevo_gat_layer_forward(coevo_task *task, const coevo_gat_job *job,
                                             float *outputs)
{
    size_t width = job->layer->width;
    coevo_gat_projection projection = project(task, job);
    float *target_logits = COEVO_SCRATCH(task, float, (TILE * lanes_of(job).pitch));
    coevo_rows bias = {(float *)job->weights + job->layer->bias, 0};
    for (size_t start = 0; start < (size_t)job->heard.node_count; start += TILE) {
        coevo_attention attention = attention_at(job, &projection, start, target_logits);
        COEVO_ATTENTION->attend(&attention, bias, (coevo_rows){outputs + start * width, width});
        if (job->elu)
            COEVO_NODES->elu(outputs + start * width, attention.graph.node_count * width);
        coevo_task_poll(task);
    }
    return projection;
}

/* Returns the gradient by the projection, and adds to that by the bias and the target query. */
static coevo_messages attend_backward(coevo_task *task, const coevo_gat_job *job,
                                      const coevo_gat_projection *projection,
                                      const float *output_gradient, float *gradient)
{
    const coevo_gat_layer *layer = job->layer;
    size_t width = layer->width, pitch = lanes_of(job).pitch, nodes = job->node_count;
    coevo_messages by = {{COEVO_SCRATCH_ZEROED(task, float, (nodes * width)), width},
                         {COEVO_SCRATCH_ZEROED(task, float, (nodes * pitch)), pitch},
                         {COEVO_SCRATCH(task, float, (TILE * pitch)), pitch}};
    float *target_logits = COEVO_SCRATCH(task, float, (TILE * pitch));
    float *workspace = coevo_attention_workspace(task, &job->heard);
    for (size_t start = 0; start < (size_t)job->heard.node_count; start += TILE) {
        coevo_attention attention = attention_at(job, projection, start, target_logits);
        int32_t count = attention.graph.node_count;
        coevo_rows upstream = {(float *)output_gradient + start * width, width};
        memset(by.target_logits.at, 0, count * pitch * sizeof(float));
        COEVO_ATTENTION->attend_backward(&attention, upstream, &by, workspace);
        COEVO_NODES->logits_backward(attention.lanes, count, projection->values + start * width,
                                     job->weights + layer->target_query, by.target_logits.at,
                                     by.values.at + start * width, gradient + layer->target_query);
        COEVO_NODES->add_rows(upstream.at, count, width, gradient + layer->bias);
        coevo_task_poll(task);
    }
    return by;
}

/* d matrix += inputs' (d values), and d inputs = (d values) matrix' */
void coevo_gat_layer_backward(coevo_task *task, const coevo_gat_job *job,
                              const coevo_gat_projection *projection, const float *output_gradient,
                              float *gradient, float *input_gradient)
{
    const coevo_gat_layer *layer = job->layer;
    coevo_lanes lanes = lanes_of(job);
    coevo_mark mark = coevo_scratch_mark(task);
    coevo_messages by = attend_backward(task, job, projection, output_gradient, gradient);
    float *room = room_for_inputs(task, job);
    for (size_t start = 0; start < (size_t)job->node_count; start += TILE) {
        int32_t count = tile_size(start, job->node_count);
        float *by_values = by.values.at + start * lanes.width;
        COEVO_NODES->logits_backward(lanes, count, projection->values + start * lanes.width,
                                     job->weights + layer->source_query,
                                     by.source_logits.at + start * lanes.pitch, by_values,
                                     gradient + layer->source_query);
        coevo_sgemm(COEVO_TRANSPOSED, COEVO_AS_IS, layer->inputs, lanes.width, count,
                    inputs_at(job, start, room), layer->input_stride, by_values, lanes.width, 1,
                    gradient + layer->matrix, lanes.width);
        if (input_gradient)
            coevo_sgemm(COEVO_AS_IS, COEVO_TRANSPOSED, count, layer->inputs, lanes.width, by_values,
                        lanes.width, job->weights + layer->matrix, lanes.width, 0,
                        input_gradient + start * layer->input_stride, layer->input_stride);
        coevo_task_poll(task);
    }
    coevo_scratch_release(task, mark);
}
