/* One GATConv layer, forward and backward. */
#ifndef COEVO_GAT_LAYER_H
#define COEVO_GAT_LAYER_H

#include "coevo/gat.h"

/* A layer at work on some nodes, of which the first are the targets. */
typedef struct {
    const coevo_gat_layer *layer;
    const float *weights; /* of the whole network */
    coevo_graph heard;    /* a row for each target */
    int32_t node_count;
    const float *inputs;       /* [row][input_stride] */
    const int32_t *input_rows; /* [node], or NULL if each node has the row of its number */
    coevo_dropout dropout;
    bool elu;
} coevo_gat_job;

/* Sets outputs[target][width], which may be the inputs. The projection is on the scratch stack. */
coevo_gat_projection coevo_gat_layer_forward(coevo_task *task, const coevo_gat_job *job,
                                             float *outputs);

/* Given the gradient by the outputs before ELU, adds to the weights' gradient. Unless it is NULL,
 * sets input_gradient[node][input_stride]. */
void coevo_gat_layer_backward(coevo_task *task, const coevo_gat_job *job,
                              const coevo_gat_projection *projection, const float *output_gradient,
                              float *gradient, float *input_gradient);

#endif
