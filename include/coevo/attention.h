/* Graph attention (Velickovic et al. 2018), with the maths of PyTorch Geometric's GATConv.
 *
 * Row i of a graph lists, in any order, the sources that target i hears. Self-loops are edges like
 * any other. For each head,
 *
 *     weight[i][j] = softmax over j of LeakyReLU_0.2(source_logit[j] + target_logit[i])
 *     output[i] = sum over j of weight[i][j] value[j]
 *
 * which is 0 for an empty row. This header has that operation for one head between two sets of
 * nodes, from which to build any network. gat.h has the standard network, with many heads. */
#ifndef COEVO_ATTENTION_H
#define COEVO_ATTENTION_H

#include "coevo/graph.h"
#include "coevo/random.h"

/* Row i starts at at[i * stride], so rows may be some columns of a wider matrix. */
typedef struct {
    float *at;
    size_t stride;
} coevo_rows;

/* What attention reads, or the gradient by it. A row of logits is one float. */
typedef struct {
    coevo_rows values, source_logits, target_logits;
} coevo_messages;

typedef struct {
    const coevo_graph *graph; /* a row for each target */
    int32_t source_count;
    int width; /* of a value, and a multiple of 16 */
    coevo_messages messages;
} coevo_relation;

/* Adds to `output`, so that relations can be summed. O(edges * width). */
void coevo_relation_forward(coevo_task *task, const coevo_relation *relation, coevo_rows output);

/* Adds to `gradient`. It needs nothing of the forward pass but the same messages. */
void coevo_relation_backward(coevo_task *task, const coevo_relation *relation,
                             coevo_rows output_gradient, const coevo_messages *gradient);

/* A first weight for a matrix with these sides: uniform, as in Glorot and Bengio 2010. */
float coevo_glorot(coevo_random *random, int inputs, int outputs);

/* Zeroes a share `rate` of some numbers, and divides the rest by 1 - rate. Which ones is a hash of
 * the key, the row's name and the place in the row, so that a node drops the same ones whichever
 * other nodes are computed with it. Keys and names should be random. A zeroed struct drops none. */
typedef struct {
    float rate;
    uint32_t key;
    const uint32_t *names; /* [row] */
} coevo_dropout;

/* In place, on [count][width], where the width is a multiple of 16. It is its own backward pass. */
void coevo_dropout_apply(const coevo_dropout *dropout, float *rows, int32_t count, int width);

#endif
