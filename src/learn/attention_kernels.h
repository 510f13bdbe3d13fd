/* The vectorised loops of attention.
 *
 * Rows are head-minor: column c belongs to head c % heads, and `heads` is a power of 2. One vector
 * of attention weights then serves a whole row. A node's logits are spread in the same pattern
 * over `pitch` floats, the greater of `heads` and the vector's lanes. Their gradient is spread
 * too: a head's is the sum of its columns. */
#ifndef COEVO_ATTENTION_KERNELS_H
#define COEVO_ATTENTION_KERNELS_H

#include "coevo/attention.h"
#include "coevo/isa.h"

typedef struct {
    int heads, pitch;
    int width; /* a multiple of 16 and of `heads` */
} coevo_lanes;

typedef struct {
    coevo_lanes lanes;
    coevo_graph graph; /* may be a run of another graph's rows, with offsets[0] above 0 */
    coevo_messages messages;
    bool powers;           /* whether the logits have been turned into powers, which is faster */
    coevo_dropout dropout; /* on the attention weights; an edge's place is heads * its position */
    bool distant;          /* whether to prefetch the sources */
} coevo_attention;

typedef struct {
    int lanes;

    /* output = base + attention. The base may be the output, or with stride 0 a bias. */
    void (*attend)(const coevo_attention *attention, coevo_rows base, coevo_rows output);

    /* Adds to `gradient`, which is by logits, never by powers. The workspace holds 3 aligned
     * vectors for each edge of the longest row. */
    void (*attend_backward)(const coevo_attention *attention, coevo_rows output_gradient,
                            const coevo_messages *gradient, float *workspace);

    /* Turn a multiple of `lanes` logits into powers, in place. If any source's logit is too large
     * for that, the first returns false, and `attend` must be given all the logits instead. */
    bool (*source_powers)(float *logits, size_t count);
    void (*target_powers)(float *logits, size_t count);

    void (*drop)(const coevo_dropout *dropout, float *rows, int32_t count, int width);
} coevo_attention_kernels;

COEVO_ISA_DECLARE(coevo_attention_kernels, coevo_attention_table)
#define COEVO_ATTENTION COEVO_ISA_SELECT(coevo_attention_table)

coevo_lanes coevo_lanes_for(int heads, int width);

/* Prefetching costs a tenth while the sources are in a near cache, and saves more once they are
 * not. */
static inline bool coevo_is_distant(size_t source_count, int width)
{
    return source_count * width * sizeof(float) > 4 << 20;
}

/* For attend_backward, on the scratch stack. */
float *coevo_attention_workspace(coevo_task *task, const coevo_graph *graph);

#endif
