#include "attention_kernels.h"

#include "coevo/simd_math.h"

#include <math.h>

#define INLINE static inline __attribute__((always_inline))

/* LeakyReLU's. The factoring below relies on its being a fifth. */
#define SLOPE 0.2F

static const coevo_floats zero;

INLINE float *row_of(coevo_rows rows, int32_t row)
{
    return rows.at + (size_t)row * rows.stride;
}

/* ---- Dropout ---- */

typedef uint32_t hashes __attribute__((vector_size(sizeof(coevo_floats))));

/* The golden ratio, which spaces a row's places evenly over the hash's inputs. */
#define PLACE 0x9E3779B9U

INLINE hashes first_hashes(const coevo_dropout *dropout, int32_t row, coevo_ints places)
{
    return (hashes)places * PLACE + (dropout->names[row] + dropout->key);
}

INLINE int32_t threshold_of(const coevo_dropout *dropout)
{
    return (int32_t)((dropout->rate - 0.5) * 0x1p32);
}

/* The mixer is Wellons's lowbias32, less a last step that changes only the low bits. */
INLINE coevo_floats keep_or_drop(coevo_floats values, hashes input, int32_t threshold)
{
    input = (input ^ input >> 16) * 0x7FEB352DU;
    input = (input ^ input >> 15) * 0x846CA68BU;
    return coevo_select((coevo_ints)input >= threshold, values, zero);
}

static void drop(const coevo_dropout *dropout, float *rows, int32_t count, int width)
{
    float scale = 1 / (1 - dropout->rate);
    int32_t threshold = threshold_of(dropout);
    for (int32_t row = 0; row < count; row++) {
        hashes input = first_hashes(dropout, row, coevo_lane_numbers());
        for (int column = 0; column < width; column += COEVO_LANES, rows += COEVO_LANES) {
            coevo_store(rows, keep_or_drop(coevo_load(rows) * scale, input, threshold));
            input += COEVO_LANES * PLACE;
        }
    }
}

/* ---- Attention ----
 *
 * The work is cut into strips: up to 8 vectors of each row, `pitch` apart, which share their heads
 * and fit in registers. Everything is linear in the values, so strips are independent. */

enum { STRIP = 8, AHEAD = 16 /* edges, for prefetching */ };

/* A softmax ignores a factor that its terms share. With source logit s and target logit t,
 *
 *     exp(LeakyReLU(s + t)) / exp(t) = S max(S^4, T),   where S = exp(s / 5), T = exp(-4 t / 5),
 *
 * so each node takes one exponential, and each edge none. While |s| is at most 40, no term can
 * overflow or vanish, and a T beyond exp(40) beats every S^4, so that its size does not matter. */
static bool source_powers(float *logits, size_t count)
{
    coevo_floats greatest = zero;
    for (size_t i = 0; i < count; i += COEVO_LANES) {
        coevo_floats logit = coevo_load(logits + i);
        greatest = coevo_max(logit * logit, greatest);
        coevo_store(logits + i, coevo_exp(SLOPE * logit));
    }
    return coevo_max_lanes(greatest) <= 40 * 40;
}

static void target_powers(float *logits, size_t count)
{
    for (size_t i = 0; i < count; i += COEVO_LANES)
        coevo_store(logits + i,
                    coevo_exp(coevo_min(coevo_splat(40), (SLOPE - 1) * coevo_load(logits + i))));
}

/* One target's softmax, whose terms are not yet divided by their total. */
typedef struct {
    const int32_t *first, *end;
    coevo_rows sources;
    coevo_floats target, greatest, total;
    bool powers;
} softmax;

INLINE coevo_floats logit_of(const softmax *row, int32_t source)
{
    coevo_floats sum = coevo_load(row_of(row->sources, source)) + row->target;
    return coevo_max(sum, SLOPE * sum);
}

INLINE softmax softmax_of(const coevo_attention *attention, int32_t target, int first_head)
{
    const coevo_messages *messages = &attention->messages;
    softmax row = {.first = attention->graph.targets + attention->graph.offsets[target],
                   .end = attention->graph.targets + attention->graph.offsets[target + 1],
                   .sources = {messages->source_logits.at + first_head, attention->lanes.pitch},
                   .target = coevo_load(row_of(messages->target_logits, target) + first_head),
                   .greatest = coevo_splat(-INFINITY),
                   .total = coevo_splat(1e-30F), /* so that an empty row does not divide by 0 */
                   .powers = attention->powers};
    for (const int32_t *source = row.first; !row.powers && source < row.end; source++)
        row.greatest = coevo_max(row.greatest, logit_of(&row, *source));
    return row;
}

typedef struct {
    coevo_floats weight, slope; /* the last is LeakyReLU's */
} term;

INLINE term add_term(softmax *row, int32_t source)
{
    coevo_floats weight, one = coevo_splat(1), leak = coevo_splat(SLOPE), slope;
    if (__builtin_expect(row->powers, true)) {
        coevo_floats power = coevo_load(row_of(row->sources, source));
        coevo_floats fourth = (power * power) * (power * power);
        weight = power * coevo_max(fourth, row->target);
        slope = coevo_select(fourth > row->target, one, leak);
    } else {
        coevo_floats logit = logit_of(row, source);
        weight = coevo_exp(logit - row->greatest);
        slope = coevo_select(logit > 0, one, leak);
    }
    row->total += weight;
    return (term){weight, slope};
}

INLINE hashes edge_hashes(const coevo_attention *attention, int32_t row, int first_head)
{
    coevo_ints heads = (coevo_lane_numbers() + first_head) & (attention->lanes.heads - 1);
    return first_hashes(&attention->dropout, row, heads);
}

/* Asks for the strip and the logits of a source whose edge is soon to come. */
INLINE void prefetch(int vectors, int column, const coevo_attention *attention, const int32_t *edge,
                     const coevo_messages *messages)
{
    const int32_t *last = attention->graph.targets + coevo_graph_edge_count(&attention->graph) - 1;
    size_t source = last - edge > AHEAD ? edge[AHEAD] : *last, pitch = attention->lanes.pitch;
    __builtin_prefetch(messages->source_logits.at + source * pitch);
    for (int k = 0; k < vectors; k += 16 / COEVO_LANES)
        __builtin_prefetch(row_of(messages->values, source) + column + k * pitch);
}

/* output[i] = base[i] + sum over j of keep_ij weight_ij value[j] / sum over j of weight_ij */
INLINE void attend_strip(int vectors, bool dropping, int column, coevo_attention attention,
                         coevo_rows base, coevo_rows output)
{
    const int pitch = attention.lanes.pitch, first_head = column % pitch;
    const int32_t threshold = threshold_of(&attention.dropout);
    const float scale = 1 / (1 - attention.dropout.rate);
    for (int32_t target = 0; target < attention.graph.node_count; target++) {
        softmax row = softmax_of(&attention, target, first_head);
        hashes input = dropping ? edge_hashes(&attention, target, first_head) : (hashes){0};
        coevo_floats sums[STRIP];
        for (int k = 0; k < vectors; k++)
            sums[k] = zero;
        for (const int32_t *source = row.first; source < row.end; source++) {
            if (attention.distant)
                prefetch(vectors, column, &attention, source, &attention.messages);
            coevo_floats weight = add_term(&row, *source).weight;
            if (dropping)
                weight = keep_or_drop(weight, input, threshold);
            input += attention.lanes.heads * PLACE;
            const float *values = row_of(attention.messages.values, *source) + column;
            for (int k = 0; k < vectors; k++)
                sums[k] += weight * coevo_load(values + k * pitch);
        }
        coevo_floats share = scale / row.total;
        for (int k = 0; k < vectors; k++)
            coevo_store(row_of(output, target) + column + k * pitch,
                        coevo_load(row_of(base, target) + column + k * pitch) + share * sums[k]);
    }
}

/* What the backward pass keeps of an edge until its row's total is known. */
typedef struct {
    coevo_floats kept, sloped_weight, sloped_gain;
} edge_terms;

/* With g = the output's gradient, a = the softmax and gain_ij = keep_ij (g[i] . value[j]):
 *     d value[j]  += keep_ij a_ij g[i]
 *     d logit_ij   = slope_ij a_ij (gain_ij - sum over k of a_ik gain_ik)
 * The last is linear in the gains, so the dot products are left unsummed across lanes. */
INLINE void attend_strip_backward(int vectors, bool dropping, int column, coevo_attention attention,
                                  coevo_rows output_gradient, coevo_messages gradient,
                                  edge_terms *terms)
{
    const int pitch = attention.lanes.pitch, first_head = column % pitch;
    const int32_t threshold = threshold_of(&attention.dropout);
    const float scale = 1 / (1 - attention.dropout.rate);
    for (int32_t target = 0; target < attention.graph.node_count; target++) {
        softmax row = softmax_of(&attention, target, first_head);
        hashes input = dropping ? edge_hashes(&attention, target, first_head) : (hashes){0};
        coevo_floats upstream[STRIP], total_gain = zero;
        for (int k = 0; k < vectors; k++)
            upstream[k] = coevo_load(row_of(output_gradient, target) + column + k * pitch);
        edge_terms *saved = terms;
        for (const int32_t *source = row.first; source < row.end; source++) {
            if (attention.distant) {
                prefetch(vectors, column, &attention, source, &attention.messages);
                prefetch(vectors, column, &attention, source, &gradient);
            }
            term edge = add_term(&row, *source);
            coevo_floats kept =
                dropping ? keep_or_drop(edge.weight, input, threshold) : edge.weight;
            input += attention.lanes.heads * PLACE;
            const float *values = row_of(attention.messages.values, *source) + column;
            coevo_floats gain = upstream[0] * coevo_load(values);
            for (int k = 1; k < vectors; k++)
                gain += upstream[k] * coevo_load(values + k * pitch);
            gain *= kept;
            total_gain += gain;
            *saved++ = (edge_terms){kept, edge.slope * edge.weight, edge.slope * gain};
        }

        coevo_floats inverse = 1 / row.total, share = scale * inverse;
        coevo_floats mean_gain = total_gain * inverse, target_gradient = zero;
        saved = terms;
        for (const int32_t *edge = row.first; edge < row.end; edge++, saved++) {
            int32_t source = *edge;
            coevo_floats coefficient = share * saved->kept;
            coevo_floats by_logit = share * (saved->sloped_gain - mean_gain * saved->sloped_weight);
            float *by_values = row_of(gradient.values, source) + column;
            for (int k = 0; k < vectors; k++)
                coevo_add_to(by_values + k * pitch, coefficient * upstream[k]);
            coevo_add_to(row_of(gradient.source_logits, source) + first_head, by_logit);
            target_gradient += by_logit;
        }
        coevo_add_to(row_of(gradient.target_logits, target) + first_head, target_gradient);
    }
}

/* Calls `strip` on every strip, with its size and the use of dropout as constants. */
#define STRIPS_OF(size, strip, ...)                                                  \
    for (; left >= (size); left -= (size), column += (size)*attention->lanes.pitch)  \
    attention->dropout.rate > 0 ? strip(size, true, column, *attention, __VA_ARGS__) \
                                : strip(size, false, column, *attention, __VA_ARGS__)
#define FOR_EACH_STRIP(...)                                                        \
    for (int head = 0; head < attention->lanes.pitch; head += COEVO_LANES) {       \
        int column = head, left = attention->lanes.width / attention->lanes.pitch; \
        STRIPS_OF(STRIP, __VA_ARGS__);                                             \
        STRIPS_OF(4, __VA_ARGS__);                                                 \
        STRIPS_OF(2, __VA_ARGS__);                                                 \
        STRIPS_OF(1, __VA_ARGS__);                                                 \
    }

static void attend(const coevo_attention *attention, coevo_rows base, coevo_rows output)
{
    FOR_EACH_STRIP(attend_strip, base, output)
}

static void attend_backward(const coevo_attention *attention, coevo_rows output_gradient,
                            const coevo_messages *gradient, float *workspace)
{
    FOR_EACH_STRIP(attend_strip_backward, output_gradient, *gradient, (edge_terms *)workspace)
}

const coevo_attention_kernels COEVO_ISA_NAME(coevo_attention_table) = {
    COEVO_LANES, attend, attend_backward, source_powers, target_powers, drop};
