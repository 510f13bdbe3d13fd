#include "descent.h"

#include "coevo/simd_math.h"

#include <math.h>

static void adam_step(const coevo_adam *adam, float *restrict weights,
                      const float *restrict gradient)
{
    float rate = adam->learning_rate / (1 - pow(0.9, adam->steps));
    float unbias = 1 / sqrt(1 - pow(0.999, adam->steps)), decay = adam->weight_decay;
    float *restrict mean = adam->mean, *restrict mean_square = adam->mean_square;
    for (size_t i = 0; i < adam->count; i++) {
        float slope = gradient[i] + decay * weights[i];
        mean[i] += 0.1F * (slope - mean[i]);
        mean_square[i] += 0.001F * (slope * slope - mean_square[i]);
        weights[i] -= rate * mean[i] / (sqrtf(mean_square[i]) * unbias + 1e-8F);
    }
}

/* For x from 0 to 1, by the series of 2 artanh(x / (2 + x)). */
static coevo_floats log_one_plus(coevo_floats x)
{
    coevo_floats ratio = x / (2 + x), series = {0};
    for (int power = 13; power > 0; power -= 2)
        series = series * (ratio * ratio) + 2.0F / power;
    return series * ratio;
}

/* With margin m, the loss is log(1 + exp(-|m|)) - min(m, 0), and its slope -1 / (1 + exp(m)). */
static double logistic_loss(const float *logits, size_t count, float sign, float scale,
                            float *gradient)
{
    const coevo_floats zero = {0};
    double total = 0;
    for (size_t i = 0; i < count; i += COEVO_LANES) {
        size_t left = count - i < COEVO_LANES ? count - i : COEVO_LANES;
        coevo_floats margin = sign * coevo_load_up_to(logits + i, left);
        coevo_floats odds = coevo_exp(coevo_min(-margin, margin));
        /* The last term is 0, or NaN for an infinite logit on the right side. */
        coevo_floats loss = log_one_plus(odds) - coevo_min(zero, margin) + 0 * margin;
        total += coevo_sum_lanes(coevo_select(coevo_lane_numbers() < (int)left, loss, zero));
        if (gradient) {
            coevo_floats miss = coevo_select(margin > 0, odds, coevo_splat(1)) / (1 + odds);
            coevo_store_up_to(gradient + i, left, -sign * scale * miss);
        }
    }
    return total;
}

static void pair_scores(const float *rows, int width, const coevo_edge *pairs, size_t count,
                        float *scores)
{
    for (size_t i = 0; i < count; i++) {
        size_t from = (size_t)pairs[i].from * width, to = (size_t)pairs[i].to * width;
        const float *later = rows + (size_t)pairs[i + 16 < count ? i + 16 : i].to * width;
        coevo_floats sum = {0};
        for (int column = 0; column < width; column += COEVO_LANES) {
            __builtin_prefetch(later + column);
            sum += coevo_load(rows + from + column) * coevo_load(rows + to + column);
        }
        scores[i] = coevo_sum_lanes(sum);
    }
}

static void pair_scores_backward(const float *rows, int width, const coevo_edge *pairs,
                                 size_t count, const float *score_gradient, float *gradient)
{
    for (size_t i = 0; i < count; i++) {
        size_t from = (size_t)pairs[i].from * width, to = (size_t)pairs[i].to * width;
        float by_score = score_gradient[i];
        for (int column = 0; column < width; column += COEVO_LANES) {
            coevo_add_to(gradient + from + column, by_score * coevo_load(rows + to + column));
            coevo_add_to(gradient + to + column, by_score * coevo_load(rows + from + column));
        }
    }
}

const coevo_descent_kernels COEVO_ISA_NAME(coevo_descent) = {adam_step, logistic_loss, pair_scores,
                                                             pair_scores_backward};
