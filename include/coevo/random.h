/* Random numbers with an address instead of a hidden state.
 *
 * A stream is a pure function of (seed, purpose, step, agent, slot), through Philox4x32-10
 * (Salmon et al. 2011). What one agent draws thus never depends on who drew before it, and two
 * runs that share a seed share every draw that they both make. */
#ifndef COEVO_RANDOM_H
#define COEVO_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/* Each module numbers its purposes from its own base, so that no two share a stream.
 * A purpose's number is part of the results: add new ones at the end of their list. */
enum {
    COEVO_PURPOSES_MODEL = 0,
    COEVO_PURPOSES_SWEEP = 0x100,
    COEVO_PURPOSES_GRAPH = 0x200,
    COEVO_PURPOSES_ATTENTION = 0x300,
    COEVO_PURPOSES_LIGHTGCN = 0x400,
    COEVO_PURPOSES_RECOMMEND = 0x500,
    COEVO_PURPOSES_RECOMMEND_GAT = 0x600,
};

typedef struct {
    uint32_t key[2], counter[4], block[4];
    int left;
} coevo_random;

static inline void coevo_philox(const uint32_t counter[4], const uint32_t key[2], uint32_t out[4])
{
    uint32_t a = counter[0], b = counter[1], c = counter[2], d = counter[3];
#pragma GCC unroll 10
    for (uint32_t round = 0; round < 10; round++) {
        uint64_t first = 0xD2511F53ULL * a, second = 0xCD9E8D57ULL * c;
        a = (uint32_t)(second >> 32) ^ b ^ (key[0] + round * 0x9E3779B9U);
        c = (uint32_t)(first >> 32) ^ d ^ (key[1] + round * 0xBB67AE85U);
        b = (uint32_t)second;
        d = (uint32_t)first;
    }
    out[0] = a, out[1] = b, out[2] = c, out[3] = d;
}

static inline coevo_random coevo_random_at(uint32_t seed, uint32_t purpose, uint32_t step,
                                           uint32_t agent, uint32_t slot)
{
    return (coevo_random){.key = {seed, purpose}, .counter = {0, step, agent, slot}};
}

static inline uint32_t coevo_random_bits(coevo_random *random)
{
    if (random->left == 0) {
        coevo_philox(random->counter, random->key, random->block);
        random->counter[0]++;
        random->left = 4;
    }
    return random->block[4 - random->left--];
}

/* Strictly between 0 and 1, so `uniform < p` is never true at p = 0 and always at p = 1. */
static inline double coevo_random_uniform(coevo_random *random)
{
    return (coevo_random_bits(random) + 0.5) * 0x1p-32;
}

/* From 0 to bound - 1. No value is favoured by more than one part in 2^32 / bound. */
static inline uint32_t coevo_random_below(coevo_random *random, uint32_t bound)
{
    return (uint32_t)((uint64_t)coevo_random_bits(random) * bound >> 32);
}

double coevo_random_normal(coevo_random *random);

/* The logarithm of a Gamma(shape, 1) draw, which for a small shape would itself underflow. */
double coevo_random_log_gamma(coevo_random *random, double shape);

/* A symmetric Dirichlet draw: `count` shares that sum to 1. */
void coevo_random_dirichlet(coevo_random *random, double concentration, int count, double *shares);

/* An index drawn in proportion to its weight, given the weights' running totals, the last of
 * which is positive. O(log count). */
int coevo_random_weighted(coevo_random *random, const double *running_totals, int count);

/* Moves a uniform sample of `wanted` values, in random order, to the front. */
void coevo_random_shuffle(coevo_random *random, int32_t *values, size_t count, size_t wanted);

#endif
