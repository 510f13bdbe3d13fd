/* Personalised PageRank on the follow graph, for many users at once.
 *
 * A walk starts at a user. At each move it goes, with probability `damping`, to an account that the
 * present one follows, and otherwise back to the start, as it also does from an account that
 * follows nobody. An account's score is the share of time that the walk spends there: igraph's
 * definition. A user's circle is the other accounts with the highest positive scores.
 *
 * Gauss-Seidel sweeps solve for 16 users at a time, one in each lane, until the last change times
 * damping / (1 - damping) is within `tolerance` for every score. O(users x ties x sweeps). */
#ifndef COEVO_CIRCLES_H
#define COEVO_CIRCLES_H

#include "coevo/graph.h"
#include "coevo/isa.h"
#include "coevo/shortlist.h"

typedef struct {
    double damping, tolerance;
    int size;        /* of a shortlist */
    coevo_key *keys; /* [user][size] */
} coevo_circles;

static inline coevo_shortlist coevo_circle_of(const coevo_circles *circles, int32_t user)
{
    return (coevo_shortlist){circles->size, circles->keys + (size_t)user * circles->size};
}

/* Fills the given users' shortlists. */
void coevo_circles_find(coevo_task *task, const coevo_circles *circles, const coevo_graph *follows,
                        const int32_t *users, int32_t user_count);

/* ---- Between circles.c and its kernels ---- */

enum { COEVO_WALKS = 16 };

/* Accounts are renumbered as rows, by rising number of followers, so that the length of the
 * innermost loop is predictable and the best candidates are met first from the far end. */
typedef struct {
    coevo_graph followers;
    int32_t *accounts; /* [row] */
    float *passed_on;  /* [row]: the part of its score that goes to each followee */
    float *flows;      /* [row][COEVO_WALKS]: scores times that part */

    int count;
    int32_t starts[COEVO_WALKS + 1]; /* ascending rows, then -1 */
    float restarts[COEVO_WALKS];     /* the score that returns to each */
    coevo_shortlist circles[COEVO_WALKS];
} coevo_walks;

typedef struct {
    /* Returns the greatest change of a score. */
    float (*sweep)(const coevo_walks *walks);
    void (*collect)(const coevo_walks *walks);
} coevo_walk_kernels;

COEVO_ISA_DECLARE(coevo_walk_kernels, coevo_walk)

#endif
