#include "coevo/sieve.h"

#include "coevo/blas.h"

#include <math.h>

#include <string.h>

enum { FEWEST_QUERIES = 4000, SAMPLE = 512, MOST_AXES = 47, POWER_ROUNDS = 6 };
enum { GROUP = 16, SPLIT_SAMPLE = 48, SPLIT_ROUNDS = 3 };

/* The mean square that the subspace may leave out. */
#define LEFT_OUT 0.08F

/* Added to the square of each remainder, which adds at least as much to a product of sketches: far
 * more than all rounding, in sketches and in the products that they bound, can take away. */
#define MARGIN 1e-3F

coevo_sieve coevo_sieve_create(coevo_task *task, int width, int32_t query_count)
{
    return (coevo_sieve){.width = width,
                         .query_count = query_count,
                         .basis = COEVO_NEW(task, float, MOST_AXES *width),
                         .order = COEVO_NEW(task, int32_t, query_count)};
}

static float dot(const float *a, const float *b, int width)
{
    float sum = 0;
    for (int i = 0; i < width; i++)
        sum += a[i] * b[i];
    return sum;
}

static void add_multiple(float *to, float factor, const float *vector, int width)
{
    for (int i = 0; i < width; i++)
        to[i] += factor * vector[i];
}

/* Makes an axis a unit vector at right angles to those before it. The second pass mends the
 * rounding of the first. */
static void orthonormalise(float *basis, int axis, int width)
{
    float *own = basis + axis * width;
    for (int pass = 0; pass < 2; pass++)
        for (const float *other = basis; other < own; other += width)
            add_multiple(own, -dot(own, other, width), other, width);
    float length = sqrtf(dot(own, own, width));
    for (int i = 0; i < width; i++)
        own[i] /= length;
}

/* Finds principal axes by power iteration, taking each out of the sample, until little is left.
 * Returns how many, or 0 if too many would be needed. */
static int find_axes(coevo_task *task, coevo_sieve *sieve, const float *queries)
{
    int width = sieve->width, most = width / 2 < MOST_AXES ? width / 2 : MOST_AXES;
    float *sample = COEVO_SCRATCH(task, float, SAMPLE *width), along[SAMPLE];
    for (size_t i = 0; i < SAMPLE; i++)
        memcpy(sample + i * width, queries + i * sieve->query_count / SAMPLE * width,
               width * sizeof(float));
    for (int count = 0;; count++) {
        float left = 0, greatest = 0;
        const float *longest = sample;
        for (const float *row = sample; row < sample + SAMPLE * width; row += width) {
            float square = dot(row, row, width);
            left += square / SAMPLE;
            if (square > greatest)
                greatest = square, longest = row;
        }
        if (left <= LEFT_OUT || count == most)
            return left <= LEFT_OUT ? count : 0;
        float *axis = memcpy(sieve->basis + count * width, longest, width * sizeof(float));
        for (int round = 0; round < POWER_ROUNDS; round++) {
            coevo_sgemm(COEVO_AS_IS, COEVO_TRANSPOSED, 1, SAMPLE, width, axis, width, sample, width,
                        0, along, SAMPLE);
            coevo_sgemm(COEVO_AS_IS, COEVO_AS_IS, 1, width, SAMPLE, along, SAMPLE, sample, width, 0,
                        axis, width);
        }
        orthonormalise(sieve->basis, count, width);
        for (float *row = sample; row < sample + SAMPLE * width; row += width)
            add_multiple(row, -dot(row, axis, width), axis, width);
    }
}

void coevo_sieve_sketch(const coevo_sieve *sieve, const float *vectors, int32_t count,
                        float *sketches)
{
    int width = sieve->width, axes = sieve->depth - 1;
    coevo_sgemm(COEVO_AS_IS, COEVO_TRANSPOSED, count, axes, width, vectors, width, sieve->basis,
                width, 0, sketches, sieve->depth);
    for (float *sketch = sketches; count-- > 0; sketch += sieve->depth)
        sketch[axes] = sqrtf(1 + MARGIN - dot(sketch, sketch, axes));
}

static const float *sketch_of(const coevo_sieve *sieve, int32_t query)
{
    return sieve->sketches.at + (size_t)query * sieve->depth;
}

/* Splits the queries in two, across the direction in which a sample of them spreads most, and each
 * half likewise. */
static void arrange(const coevo_sieve *sieve, int32_t *queries, int32_t count)
{
    if (count <= GROUP)
        return;
    int depth = sieve->depth, size = count < SPLIT_SAMPLE ? count : SPLIT_SAMPLE;
    float mean[MOST_AXES + 1] = {0}, across[MOST_AXES + 1];
    for (int64_t i = 0; i < size; i++)
        add_multiple(mean, 1.0F / size, sketch_of(sieve, queries[i * count / size]), depth);
    memcpy(across, sketch_of(sieve, queries[0]), depth * sizeof(float));
    for (int round = 0; round < SPLIT_ROUNDS; round++) {
        float next[MOST_AXES + 1] = {0}, middle = dot(mean, across, depth);
        for (int64_t i = 0; i < size; i++) {
            const float *sketch = sketch_of(sieve, queries[i * count / size]);
            add_multiple(next, dot(sketch, across, depth) - middle, sketch, depth);
        }
        memcpy(across, next, sizeof across);
    }

    int32_t below = 0;
    float middle = dot(mean, across, depth);
    for (int32_t i = 0; i < count; i++) {
        int32_t query = queries[i];
        queries[i] = queries[below];
        queries[below] = query;
        below += dot(sketch_of(sieve, query), across, depth) < middle;
    }
    /* Queries that hardly differ split badly, and are as well left together. */
    if (below > count / 32 && count - below > count / 32) {
        arrange(sieve, queries, below);
        arrange(sieve, queries + below, count - below);
    }
}

void coevo_sieve_fit(coevo_task *task, coevo_sieve *sieve, const float *queries)
{
    coevo_mark mark = coevo_scratch_mark(task);
    int axes = sieve->query_count < FEWEST_QUERIES ? 0 : find_axes(task, sieve, queries);
    coevo_scratch_release(task, mark);
    sieve->depth = axes > 0 ? axes + 1 : 0;
    if (axes == 0)
        return;
    COEVO_RESERVE(task, sieve->sketches, (size_t)sieve->query_count * sieve->depth);
    coevo_sieve_sketch(sieve, queries, sieve->query_count, sieve->sketches.at);
    for (int32_t query = 0; query < sieve->query_count; query++)
        sieve->order[query] = query;
    arrange(sieve, sieve->order, sieve->query_count);
}
