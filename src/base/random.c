#include "coevo/random.h"

#include <math.h>

/* Marsaglia's polar method. */
double coevo_random_normal(coevo_random *random)
{
    for (;;) {
        double x = 2 * coevo_random_uniform(random) - 1, y = 2 * coevo_random_uniform(random) - 1;
        double radius = x * x + y * y;
        if (radius < 1)
            return x * sqrt(-2 * log(radius) / radius);
    }
}

/* Marsaglia and Tsang 2000. */
double coevo_random_log_gamma(coevo_random *random, double shape)
{
    double boost = shape < 1 ? log(coevo_random_uniform(random)) / shape : 0;
    double d = (shape < 1 ? shape + 1 : shape) - 1.0 / 3, c = 1 / sqrt(9 * d);
    for (;;) {
        double x = coevo_random_normal(random), root = 1 + c * x, v = root * root * root;
        if (v <= 0)
            continue;
        double u = coevo_random_uniform(random);
        if (u < 1 - 0.0331 * x * x * x * x || log(u) < x * x / 2 + d * (1 - v + log(v)))
            return log(d * v) + boost;
    }
}

void coevo_random_dirichlet(coevo_random *random, double concentration, int count, double *shares)
{
    double largest = -INFINITY, total = 0;
    for (int i = 0; i < count; i++) {
        shares[i] = coevo_random_log_gamma(random, concentration);
        largest = fmax(largest, shares[i]);
    }
    for (int i = 0; i < count; i++) {
        shares[i] = exp(shares[i] - largest);
        total += shares[i];
    }
    for (int i = 0; i < count; i++)
        shares[i] /= total;
}

int coevo_random_weighted(coevo_random *random, const double *running_totals, int count)
{
    double target = coevo_random_uniform(random) * running_totals[count - 1];
    int low = 0, high = count - 1;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (running_totals[middle] > target)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

void coevo_random_shuffle(coevo_random *random, int32_t *values, size_t count, size_t wanted)
{
    for (size_t i = 0; i < wanted && i < count; i++) {
        size_t other = i + coevo_random_below(random, (uint32_t)(count - i));
        int32_t chosen = values[other];
        values[other] = values[i];
        values[i] = chosen;
    }
}
