/* Personalised PageRank against igraph's. */
#include "harness.h"
#include "igraph_oracle.h"

#include "coevo/random.h"
#include "recommend/circles.h"

typedef struct {
    int32_t users, ties;
    bool ring; /* in place of random ties: the slowest to converge */
    float damping, tolerance;
    int size;
} example;

static const example examples[] = {
    {150, 600, false, 0.85, 1e-4, 160},
    {150, 600, false, 0.85, 1e-6, 16},
    {150, 170, false, 0.85, 1e-4, 160}, /* many follow nobody */
    {60, 3000, false, 0.5, 1e-4, 64},
    {60, 120, false, 0.99, 1e-4, 64},
    {37, 37, true, 0.85, 1e-4, 40},
    {2, 2, true, 0.85, 1e-4, 8},
    {20, 0, false, 0.85, 1e-4, 8},
    {12, 30, false, 0.99, 1e-6, 16}, /* as tight as floats allow */
};

static coevo_graph graph_of(coevo_task *task, const example *given)
{
    coevo_edge *ties = COEVO_NEW(task, coevo_edge, given->ties);
    coevo_random random = coevo_random_at(1, 0, 0, 0, 0);
    for (int32_t i = 0; i < given->ties; i++) {
        int32_t from = given->ring ? i : (int32_t)coevo_random_below(&random, given->users);
        int32_t back = given->ring ? 1 : 1 + coevo_random_below(&random, given->users - 1);
        ties[i] = (coevo_edge){from, (from + given->users - back) % given->users};
    }
    return coevo_graph_from_edges(task, given->users, given->users, ties, given->ties);
}

/* A listed account has igraph's score, and no other beats the floor. Listed ones are
 * then zeroed. */
static void check_circle(coevo_shortlist circle, int32_t user, igraph_vector_t *scores,
                         double tolerance)
{
    coevo_key floor = coevo_shortlist_floor(circle);
    VECTOR(*scores)[user] = -1;
    for (const coevo_key *key = circle.keys; *key > floor; key++) {
        igraph_real_t *score = &VECTOR(*scores)[coevo_key_id(*key)];
        if (!(fabs(coevo_key_score(*key) - *score) <= tolerance && coevo_key_score(*key) > 0))
            ck_abort_msg("user %d: %g is not %g", user, coevo_key_score(*key), *score);
        *score = 0;
    }
    ck_assert_double_le(igraph_vector_max(scores), fmax(0, coevo_key_score(floor)) + tolerance);
}

TASK_TEST(circles_agree_with_igraph)
{
    const example *given = &examples[_i];
    coevo_graph follows = graph_of(task, given);
    igraph_t oracle = oracle_graph(&follows);
    int32_t *users = COEVO_NEW(task, int32_t, given->users), count = 0;
    for (int32_t user = 0; user < given->users; user++)
        if (user % 3 != 2)
            users[count++] = user;

    igraph_vector_t scores;
    igraph_vector_init(&scores, 0);
    coevo_circles circles = {given->damping, given->tolerance, given->size,
                             COEVO_NEW(task, coevo_key, given->users * given->size)};
    for (int isa = 0; isa < coevo_isa_count(); isa++) {
        coevo_isa_use(isa);
        coevo_circles_find(task, &circles, &follows, users, count);
        for (int32_t i = 0; i < count; i++) {
            oracle_pagerank(&oracle, users[i], given->damping, &scores);
            check_circle(coevo_circle_of(&circles, users[i]), users[i], &scores, given->tolerance);
        }
    }
    igraph_vector_destroy(&scores);
    igraph_destroy(&oracle);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, circles_agree_with_igraph, 0, COEVO_COUNT(examples));
}
