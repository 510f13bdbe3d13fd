#include "node_kernels.h"

#include "coevo/simd_math.h"

static const coevo_floats zero;

static inline void logits_of_rows(int rows, coevo_lanes lanes, const float *values,
                                  const float *query, float *result)
{
    for (int head = 0; head < lanes.pitch; head += COEVO_LANES) {
        coevo_floats sums[4] = {0};
        for (int column = head; column < lanes.width; column += lanes.pitch)
            for (int row = 0; row < rows; row++)
                sums[row] +=
                    coevo_load(values + row * lanes.width + column) * coevo_load(query + column);
        for (int row = 0; row < rows; row++)
            coevo_store(result + row * lanes.pitch + head, coevo_fold(sums[row], lanes.heads));
    }
}

static void logits(coevo_lanes lanes, int32_t count, const float *values, const float *query,
                   float *result)
{
    size_t row = 0;
    for (; row + 4 <= (size_t)count; row += 4)
        logits_of_rows(4, lanes, values + row * lanes.width, query, result + row * lanes.pitch);
    for (; row < (size_t)count; row++)
        logits_of_rows(1, lanes, values + row * lanes.width, query, result + row * lanes.pitch);
}

static void logits_backward(coevo_lanes lanes, int32_t count, const float *values,
                            const float *query, const float *logit_gradient, float *value_gradient,
                            float *query_gradient)
{
    for (int32_t row = 0; row < count; row++) {
        for (int head = 0; head < lanes.pitch; head += COEVO_LANES) {
            coevo_floats by_logit = coevo_fold(coevo_load(logit_gradient + head), lanes.heads);
            for (int column = head; column < lanes.width; column += lanes.pitch) {
                coevo_add_to(value_gradient + column, by_logit * coevo_load(query + column));
                coevo_add_to(query_gradient + column, by_logit * coevo_load(values + column));
            }
        }
        values += lanes.width, value_gradient += lanes.width, logit_gradient += lanes.pitch;
    }
}

static void gather(const float *from, size_t width, const int32_t *rows, int32_t count,
                   int32_t listed, float *to)
{
    for (int32_t i = 0; i < count; i++, to += width) {
        const float *row = from + rows[i] * width,
                    *later = from + rows[i + 32 < listed ? i + 32 : i] * width;
        for (size_t column = 0; column < width; column += COEVO_LANES) {
            __builtin_prefetch(later + column);
            coevo_store(to + column, coevo_load(row + column));
        }
    }
}

static void add_rows(const float *rows, int32_t count, int width, float *total)
{
    for (int column = 0; column < width; column += COEVO_LANES) {
        coevo_floats sum = zero;
        for (size_t row = 0; row < (size_t)count; row++)
            sum += coevo_load(rows + row * width + column);
        coevo_add_to(total + column, sum);
    }
}

static void elu(float *values, size_t count)
{
    for (size_t i = 0; i < count; i += COEVO_LANES) {
        coevo_floats x = coevo_load(values + i);
        coevo_store(values + i, coevo_select(x > 0, x, coevo_exp(x) - 1));
    }
}

/* Below 0, ELU's slope is its value plus 1. */
static void elu_backward(const float *outputs, float scale, float *gradient, size_t count)
{
    for (size_t i = 0; i < count; i += COEVO_LANES) {
        coevo_floats slope = coevo_min(zero, coevo_load(outputs + i)) * (1 / scale) + 1;
        coevo_store(gradient + i, coevo_load(gradient + i) * slope);
    }
}

const coevo_node_kernels COEVO_ISA_NAME(coevo_node_table) = {
    logits, logits_backward, gather, add_rows, elu, elu_backward};
