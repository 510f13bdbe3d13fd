/* The best few of many scored things, kept in order as they are offered.
 *
 * A higher score is better, and between equal scores the lower id. NaN counts as the worst score.
 * A shortlist has a floor, and holds exactly those offers that beat it. The floor starts below
 * everything, and rises to the best offer for which there was no room. */
#ifndef COEVO_SHORTLIST_H
#define COEVO_SHORTLIST_H

#include "coevo/task.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

/* A score and an id, which is not negative, as one integer: the greater key is the better. */
typedef int64_t coevo_key;

/* Below every other key. */
#define COEVO_NO_KEY (-((coevo_key)0x7F800000 << 32))

static inline coevo_key coevo_key_of(float score, int32_t id)
{
    int32_t bits;
    score = score > -INFINITY ? score : -INFINITY;
    memcpy(&bits, &score, sizeof bits);
    return (bits < 0 ? -(bits & INT32_MAX) : bits) * ((coevo_key)1 << 32) + (uint32_t)~id;
}

static inline int32_t coevo_key_id(coevo_key key)
{
    return (int32_t) ~(uint32_t)key;
}

static inline float coevo_key_score(coevo_key key)
{
    int32_t bits = (int32_t)(key >> 32);
    bits = bits < 0 ? -bits | INT32_MIN : bits;
    float score;
    memcpy(&score, &bits, sizeof score);
    return score;
}

typedef struct {
    int size;        /* a multiple of 8 */
    coevo_key *keys; /* [size], descending: the entries, then one or more copies of the floor */
} coevo_shortlist;

/* The size that has room for `wanted` entries. */
static inline int coevo_shortlist_size(int wanted)
{
    return (wanted + 8) / 8 * 8;
}

static inline coevo_key coevo_shortlist_floor(coevo_shortlist list)
{
    return list.keys[list.size - 1];
}

/* Roughly what the insertions cost when that many offers come in random order. */
static inline double coevo_shortlist_nanoseconds(double size, double offers)
{
    return fmin(size, offers) * (1 + log(fmax(1, offers / size))) * (4 + 0.055 * size);
}

/* An empty list on the scratch stack. */
coevo_shortlist coevo_shortlist_start(coevo_task *task, int wanted);

/* Empties the list, and sets its floor: COEVO_NO_KEY admits everything. */
void coevo_shortlist_clear(coevo_shortlist list, coevo_key floor);

/* For a key that beats the floor and is not in the list. O(size), vectorised. */
void coevo_shortlist_insert(coevo_shortlist list, coevo_key key);

/* An id may be offered once. */
static inline void coevo_shortlist_offer(coevo_shortlist list, float score, int32_t id)
{
    coevo_key key = coevo_key_of(score, id);
    if (key > coevo_shortlist_floor(list))
        coevo_shortlist_insert(list, key);
}

/* Writes the ids of the best `count` entries, best first, then -1s. Returns how many it found. */
int coevo_shortlist_read(coevo_shortlist list, int count, int32_t *ids);

#endif
