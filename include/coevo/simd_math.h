/* Arithmetic on the vectors of simd.h, for *.simd.c files. */
#ifndef COEVO_SIMD_MATH_H
#define COEVO_SIMD_MATH_H

#include "coevo/simd.h"

#include <stdbool.h>
#include <stddef.h>

#ifdef __SSE2__
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

/* The x86 instruction of that name at this width, where GCC would not find it unaided. */
#if COEVO_LANES == 16
#define COEVO_X86(name) _mm512_##name
#elif COEVO_LANES == 8
#define COEVO_X86(name) _mm256_##name
#elif defined(__SSE2__)
#define COEVO_X86(name) _mm_##name
#endif

static inline coevo_floats coevo_splat(float value)
{
    return value - (coevo_floats){0};
}

/* 0, 1, 2 and so on. */
static inline coevo_ints coevo_lane_numbers(void)
{
    coevo_ints numbers;
    for (int lane = 0; lane < COEVO_LANES; lane++)
        numbers[lane] = lane;
    return numbers;
}

/* The first `count` floats, which may be more than a vector holds, then zeros. */
static inline coevo_floats coevo_load_up_to(const float *from, size_t count)
{
    if (count >= COEVO_LANES)
        return coevo_load(from);
    coevo_floats vector = {0};
    memcpy(&vector, from, count * sizeof *from);
    return vector;
}

static inline void coevo_store_up_to(float *to, size_t count, coevo_floats vector)
{
    if (count >= COEVO_LANES)
        coevo_store(to, vector);
    else
        memcpy(to, &vector, count * sizeof *to);
}

static inline void coevo_add_to(float *to, coevo_floats vector)
{
    coevo_store(to, coevo_load(to) + vector);
}

/* A mask is what comparing two vectors gives. */
static inline coevo_floats coevo_select(coevo_ints mask, coevo_floats yes, coevo_floats no)
{
    return (coevo_floats)((mask & (coevo_ints)yes) | (~mask & (coevo_ints)no));
}

/* Gives b where either is NaN. */
static inline coevo_floats coevo_max(coevo_floats a, coevo_floats b)
{
#ifdef COEVO_X86
    return COEVO_X86(max_ps)(a, b);
#else
    return coevo_select(a > b, a, b);
#endif
}

/* Gives b where either is NaN. */
static inline coevo_floats coevo_min(coevo_floats a, coevo_floats b)
{
#ifdef COEVO_X86
    return COEVO_X86(min_ps)(a, b);
#else
    return coevo_select(a < b, a, b);
#endif
}

/* Bit i is set if the mask's lane i is. */
static inline unsigned coevo_mask_bits(coevo_ints mask)
{
#if COEVO_LANES == 16
    return _mm512_movepi32_mask((__m512i)mask);
#elif defined(COEVO_X86)
    return COEVO_X86(movemask_ps)((coevo_floats)mask);
#else
    unsigned bits = 0;
    for (int lane = 0; lane < COEVO_LANES; lane++)
        bits |= mask[lane] & 1U << lane;
    return bits;
#endif
}

/* Lane i gets lane from[i]. */
static inline coevo_floats coevo_permute(coevo_floats vector, coevo_ints from)
{
#ifdef __clang__
    coevo_floats result;
    for (int lane = 0; lane < COEVO_LANES; lane++)
        result[lane] = vector[from[lane] & (COEVO_LANES - 1)];
    return result;
#else
    return __builtin_shuffle(vector, from);
#endif
}

/* Each lane gets the sum of the lanes that are a multiple of `period`, a power of 2, from it. */
static inline coevo_floats coevo_fold(coevo_floats vector, int period)
{
#pragma GCC unroll 4
    for (int distance = COEVO_LANES / 2; distance > 0; distance /= 2)
        if (distance >= period)
            vector += coevo_permute(vector, coevo_lane_numbers() ^ distance);
    return vector;
}

static inline float coevo_sum_lanes(coevo_floats vector)
{
    return coevo_fold(vector, 1)[0];
}

static inline float coevo_max_lanes(coevo_floats vector)
{
#pragma GCC unroll 4
    for (int distance = COEVO_LANES / 2; distance > 0; distance /= 2)
        vector = coevo_max(vector, coevo_permute(vector, coevo_lane_numbers() ^ distance));
    return vector[0];
}

/* For x up to 88, within 3e-7 relative. Below -60 it stays at exp(-60), so that neither it nor its
 * products are subnormal, which is slow. NaN stays NaN. */
static inline coevo_floats coevo_exp(coevo_floats x)
{
    const float rounder = 0x1.8p23F + 127; /* adding it leaves a biased exponent in the low bits */
    x = coevo_max(coevo_splat(-60), x);
    coevo_floats shifted = x * 1.44269504F + rounder, twos = shifted - rounder;
    coevo_floats rest = x - twos * 0.693359375F + twos * 2.12194440e-4F;
    coevo_floats series = rest * 8.2976552e-3F + 4.1915070e-2F;
    series = series * rest + 1.6667575e-1F;
    series = series * rest + 4.9998895e-1F;
    series = series * rest + 9.9999969e-1F;
    series = series * rest + 1;
    typedef uint32_t bits __attribute__((vector_size(sizeof x)));
    return series * (coevo_floats)((bits)shifted << 23);
}

#endif
