#include "circles.h"

#include "coevo/simd_math.h"

enum { VECTORS = COEVO_WALKS / COEVO_LANES };

static float sweep(const coevo_walks *walks)
{
    const int32_t *offsets = walks->followers.offsets, *follower = walks->followers.targets;
    const float *passed_on = walks->passed_on;
    coevo_floats *flows = (coevo_floats *)walks->flows, change = {0};
    int32_t row_count = walks->followers.node_count, walk = 0, start = walks->starts[0];
    for (int32_t row = 0; row < row_count; row++) {
        coevo_floats sums[VECTORS] = {0}, others[VECTORS] = {0};
        if (__builtin_expect(row == start, 0)) {
            for (int v = 0; v < VECTORS; v++)
                sums[v] = coevo_select(coevo_lane_numbers() + v * COEVO_LANES == walk,
                                       coevo_splat(walks->restarts[walk]), sums[v]);
            start = walks->starts[++walk];
        }
        const int32_t *end = walks->followers.targets + offsets[row + 1];
        for (; follower + 1 < end; follower += 2)
            for (int v = 0; v < VECTORS; v++) {
                sums[v] += flows[(size_t)follower[0] * VECTORS + v];
                others[v] += flows[(size_t)follower[1] * VECTORS + v];
            }
        for (; follower < end; follower++)
            for (int v = 0; v < VECTORS; v++)
                sums[v] += flows[(size_t)*follower * VECTORS + v];
        /* Rounding is monotonic, so flows only rise and in the end do not change at all. */
        for (int v = 0; v < VECTORS; v++) {
            coevo_floats *flow = flows + (size_t)row * VECTORS + v,
                         next = (sums[v] + others[v]) * passed_on[row];
            change = coevo_max(change, (next - *flow) * (1 / passed_on[row]));
            *flow = next;
        }
    }
    return coevo_max_lanes(change);
}

static void collect(const coevo_walks *walks)
{
    float floors[COEVO_WALKS] = {0};
    for (int32_t row = walks->followers.node_count - 1; row >= 0; row--)
        for (int first = 0; first < walks->count; first += COEVO_LANES) {
            coevo_floats scores = coevo_load(walks->flows + (size_t)row * COEVO_WALKS + first) /
                                  walks->passed_on[row];
            for (unsigned hits =
                     coevo_mask_bits((scores >= coevo_load(floors + first)) & (scores > 0));
                 hits; hits &= hits - 1) {
                int lane = __builtin_ctz(hits), walk = first + lane;
                if (row != walks->starts[walk])
                    coevo_shortlist_offer(walks->circles[walk], scores[lane], walks->accounts[row]);
                floors[walk] = coevo_key_score(coevo_shortlist_floor(walks->circles[walk]));
            }
        }
}

const coevo_walk_kernels COEVO_ISA_NAME(coevo_walk) = {sweep, collect};
