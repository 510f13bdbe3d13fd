#include "coevo/loss.h"

#include "descent.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

double coevo_logistic_loss(const float *logits, size_t count, size_t positives, float *gradient)
{
    if (count == 0)
        return NAN;
    const coevo_descent_kernels *kernels = COEVO_ISA_SELECT(coevo_descent);
    float scale = 1.0 / count;
    double total = kernels->logistic_loss(logits, positives, 1, scale, gradient);
    total += kernels->logistic_loss(logits + positives, count - positives, -1, scale,
                                    gradient ? gradient + positives : NULL);
    return total / count;
}

void coevo_pair_scores(const float *rows, int width, const coevo_edge *pairs, size_t count,
                       float *scores)
{
    COEVO_ISA_SELECT(coevo_descent)->pair_scores(rows, width, pairs, count, scores);
}

void coevo_pair_scores_backward(const float *rows, int width, const coevo_edge *pairs, size_t count,
                                const float *score_gradient, float *gradient)
{
    COEVO_ISA_SELECT(coevo_descent)
        ->pair_scores_backward(rows, width, pairs, count, score_gradient, gradient);
}

double coevo_normalise(float *rows, int width, size_t count)
{
    double total = 0;
    for (float *row = rows; row < rows + count * width; row += width) {
        float square;
        coevo_pair_scores(row, width, &(coevo_edge){0, 0}, 1, &square);
        float factor = square > 0 ? 1 / sqrtf(square) : 0;
        for (int i = 0; i < width; i++)
            row[i] *= factor;
        total += square;
    }
    return total;
}

/* A whole number that orders as the score does. Adding 0 turns -0 into 0. */
static uint32_t key_of(float score)
{
    uint32_t bits;
    score += 0;
    memcpy(&bits, &score, sizeof bits);
    return bits ^ (-(bits >> 31) | 0x80000000U);
}

/* By radix sort, with a greater key after the last; NULL if a score is NaN. */
static const uint32_t *sorted_keys(coevo_task *task, const float *scores, size_t count)
{
    uint32_t *keys = COEVO_SCRATCH(task, uint32_t, count + 1);
    uint32_t *spare = COEVO_SCRATCH(task, uint32_t, count + 1);
    uint32_t starts[4][256] = {0};
    for (size_t i = 0; i < count; i++) {
        if (isnan(scores[i]))
            return NULL;
        uint32_t key = keys[i] = key_of(scores[i]);
        for (int byte = 0; byte < 4; byte++)
            starts[byte][key >> 8 * byte & 255]++;
    }
    for (int byte = 0; byte < 4; byte++) {
        uint32_t *start = starts[byte], *from = keys, total = 0;
        for (int digit = 0; digit < 256; digit++) {
            total += start[digit];
            start[digit] = total - start[digit];
        }
        for (size_t i = 0; i < count; i++)
            spare[start[from[i] >> 8 * byte & 255]++] = from[i];
        keys = spare;
        spare = from;
    }
    keys[count] = UINT32_MAX;
    return keys;
}

/* Over all positives, the negatives that lie below each and those that do not lie above it. */
static uint64_t twice_the_wins(const uint32_t *positives, size_t count, const uint32_t *negatives)
{
    uint64_t total = 0;
    for (size_t i = 0, below = 0, not_above = 0; i < count; i++) {
        while (negatives[below] < positives[i])
            below++;
        not_above = not_above > below ? not_above : below;
        while (negatives[not_above] == positives[i])
            not_above++;
        total += below + not_above;
    }
    return total;
}

double coevo_auc(coevo_task *task, const float *positives, size_t positive_count,
                 const float *negatives, size_t negative_count)
{
    if (positive_count == 0 || negative_count == 0)
        return NAN;
    coevo_mark mark = coevo_scratch_mark(task);
    const uint32_t *high = sorted_keys(task, positives, positive_count);
    const uint32_t *low = sorted_keys(task, negatives, negative_count);
    double wins = high && low ? twice_the_wins(high, positive_count, low) / 2.0 : NAN;
    coevo_scratch_release(task, mark);
    return wins / ((double)positive_count * negative_count);
}
