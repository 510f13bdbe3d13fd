#include "harness.h"

#include "coevo/random.h"

#include <Random123/philox.h>
#include <math.h>

enum { DRAWS = 200000 };

/* Random123's published known answers: counter, key, output. */
static const uint32_t known_answers[][10] = {
    {0, 0, 0, 0, 0, 0, 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8},
    {~0U, ~0U, ~0U, ~0U, ~0U, ~0U, 0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd},
    {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0, 0xd16cfe09, 0x94fdcceb,
     0x5001e420, 0x24126ea1},
};

START_TEST(philox_gives_the_published_vectors)
{
    uint32_t out[4];
    coevo_philox(known_answers[_i], known_answers[_i] + 4, out);
    ck_assert_mem_eq(out, known_answers[_i] + 6, sizeof out);
}
END_TEST

START_TEST(a_stream_is_random123_at_its_address)
{
    coevo_random random = coevo_random_at(7, 11, 13, 17, 19);
    for (uint32_t block = 0; block < 100; block++) {
        philox4x32_ctr_t expected =
            philox4x32_R(10, (philox4x32_ctr_t){{block, 13, 17, 19}}, (philox4x32_key_t){{7, 11}});
        for (int word = 0; word < 4; word++)
            ck_assert_uint_eq(coevo_random_bits(&random), expected.v[word]);
    }
}
END_TEST

/* The share of draws on one side of a cut is within five standard errors of its chance. */
static void assert_share(int hits, double chance)
{
    ck_assert_double_eq_tol((double)hits / DRAWS, chance,
                            5 * sqrt(chance * (1 - chance) / DRAWS) + 1e-12);
}

START_TEST(normal_draws_follow_the_error_function)
{
    double cut = -2.5 + _i;
    coevo_random random = coevo_random_at(_i, 0, 0, 0, 0);
    int below = 0;
    for (int i = 0; i < DRAWS; i++)
        below += coevo_random_normal(&random) < cut;
    assert_share(below, erfc(-cut / sqrt(2)) / 2);
}
END_TEST

/* The shapes whose distribution functions have a closed form. */
START_TEST(gamma_draws_follow_their_distributions)
{
    double cut = 0.1 + _i;
    coevo_random random = coevo_random_at(_i, 0, 0, 0, 0);
    int half = 0, one = 0, two = 0;
    for (int i = 0; i < DRAWS; i++) {
        half += coevo_random_log_gamma(&random, 0.5) < log(cut);
        one += coevo_random_log_gamma(&random, 1) < log(cut);
        two += coevo_random_log_gamma(&random, 2) < log(cut);
    }
    assert_share(half, erf(sqrt(cut)));
    assert_share(one, 1 - exp(-cut));
    assert_share(two, 1 - (1 + cut) * exp(-cut));
}
END_TEST

START_TEST(dirichlet_shares_have_the_right_spread)
{
    double concentration = (double[]){0.001, 0.25, 5}[_i], shares[4], squares = 0;
    coevo_random random = coevo_random_at(_i, 0, 0, 0, 0);
    for (int i = 0; i < DRAWS / 10; i++) {
        coevo_random_dirichlet(&random, concentration, 4, shares);
        for (int share = 0; share < 4; share++)
            squares += shares[share] * shares[share];
    }
    ck_assert_double_eq_tol(10 * squares / DRAWS, (concentration + 1) / (4 * concentration + 1),
                            0.005);
}
END_TEST

START_TEST(weighted_draws_skip_what_has_no_weight)
{
    const double totals[] = {0, 1, 1, 4, 4}, chances[] = {0, 0.25, 0, 0.75, 0};
    int drawn[5] = {0};
    coevo_random random = coevo_random_at(0, 0, 0, 0, 0);
    for (int i = 0; i < DRAWS; i++)
        drawn[coevo_random_weighted(&random, totals, 5)]++;
    for (int index = 0; index < 5; index++)
        assert_share(drawn[index], chances[index]);
}
END_TEST

START_TEST(a_shuffle_gives_every_ordered_sample_alike)
{
    int drawn[4][4] = {0};
    coevo_random random = coevo_random_at(0, 0, 0, 0, 0);
    for (int i = 0; i < DRAWS; i++) {
        int32_t values[] = {0, 1, 2, 3};
        coevo_random_shuffle(&random, values, 4, 2);
        drawn[values[0]][values[1]]++;
    }
    for (int first = 0; first < 4; first++)
        for (int second = 0; second < 4; second++)
            assert_share(drawn[first][second], first == second ? 0 : 1.0 / 12);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, philox_gives_the_published_vectors, 0, COEVO_COUNT(known_answers));
    tcase_add_test(tests, a_stream_is_random123_at_its_address);
    tcase_add_loop_test(tests, normal_draws_follow_the_error_function, 0, 6);
    tcase_add_loop_test(tests, gamma_draws_follow_their_distributions, 0, 4);
    tcase_add_loop_test(tests, dirichlet_shares_have_the_right_spread, 0, 3);
    tcase_add_test(tests, weighted_draws_skip_what_has_no_weight);
    tcase_add_test(tests, a_shuffle_gives_every_ordered_sample_alike);
}
