#include "harness.h"

#include "coevo/adam.h"
#include "coevo/blas.h"
#include "coevo/isa.h"
#include "coevo/loss.h"
#include "coevo/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

START_TEST(products_honour_orientation_strides_and_empty_sums)
{
    const float a[] = {1, 2, 3, -9, 4, 5, 6, -9}, b[] = {1, 0, 2, 0, 1, 1};
    float c[] = {10, 10, 10, 10};
    coevo_sgemm(COEVO_AS_IS, COEVO_TRANSPOSED, 2, 2, 3, a, 4, b, 3, 1, c, 2);
    ck_assert_mem_eq(c, ((float[]){17, 15, 26, 21}), sizeof c);
    coevo_sgemm(COEVO_TRANSPOSED, COEVO_AS_IS, 2, 2, 2, a, 4, b, 3, 0, c, 2);
    ck_assert_mem_eq(c, ((float[]){1, 4, 2, 5}), sizeof c);
    c[0] = NAN;
    coevo_sgemm(COEVO_AS_IS, COEVO_AS_IS, 2, 2, 0, a, 0, b, 2, 0, c, 2);
    ck_assert_mem_eq(c, ((float[]){0, 0, 0, 0}), sizeof c);

    double square = 0.5;
    const double column[] = {3, 1e-5};
    coevo_dgemm(COEVO_TRANSPOSED, COEVO_AS_IS, 1, 1, 2, column, 1, column, 1, 1, &square, 1);
    ck_assert_double_eq_tol(square, 9.5 + 1e-10, 1e-14);
}
END_TEST

START_TEST(openblas_uses_the_widest_vectors)
{
    char text[100];
    coevo_blas_describe(text, sizeof text);
    ck_assert_uint_gt(strlen(text), 0);
    if (strstr(text, "OpenBLAS") && !getenv("OPENBLAS_CORETYPE") && coevo_isa_count() == 3)
        ck_assert_msg(strstr(text, "SkylakeX") || strstr(text, "SKYLAKEX"), "%s", text);
}
END_TEST

TASK_TEST(adam_follows_its_definition)
{
    enum { COUNT = 37 };
    coevo_isa_use(_i);
    coevo_random random = coevo_random_at(1, 0, 0, 0, 0);
    coevo_adam adam = coevo_adam_start(task, COUNT, 0.01, 0.1);
    float weights[COUNT], gradient[COUNT];
    double exact[COUNT], mean[COUNT] = {0}, square[COUNT] = {0};
    for (int i = 0; i < COUNT; i++)
        exact[i] = weights[i] = coevo_random_normal(&random);
    for (int step = 1; step <= 20; step++) {
        for (int i = 0; i < COUNT; i++) {
            gradient[i] = coevo_random_normal(&random);
            double slope = gradient[i] + 0.1 * exact[i];
            mean[i] = 0.9 * mean[i] + 0.1 * slope;
            square[i] = 0.999 * square[i] + 0.001 * slope * slope;
            exact[i] -= 0.01 * mean[i] / (1 - pow(0.9, step)) /
                        (sqrt(square[i] / (1 - pow(0.999, step))) + 1e-8);
        }
        coevo_adam_step(&adam, weights, gradient);
    }
    for (int i = 0; i < COUNT; i++)
        ck_assert_double_eq_tol(weights[i], exact[i], 2e-6);
}

START_TEST(the_logistic_loss_is_exact_from_tiny_to_huge_logits)
{
    enum { COUNT = 83, POSITIVES = 35 };
    coevo_isa_use(_i);
    float logits[COUNT], gradient[COUNT];
    for (int i = 0; i < COUNT; i++)
        logits[i] = (i % 2 ? 1 : -1) * 1e-3 * pow(1.45, i % POSITIVES);
    double loss = coevo_logistic_loss(logits, COUNT, POSITIVES, gradient), exact = 0;
    for (int i = 0; i < COUNT; i++) {
        double sign = i < POSITIVES ? 1 : -1, margin = sign * logits[i];
        double own = log1p(exp(-margin)), slope = -sign / (1 + exp(margin));
        exact += own / COUNT;
        ck_assert_double_eq_tol(gradient[i] * COUNT, slope, 1e-6 * fabs(slope) + 1e-25);
        ck_assert_double_eq_tol(coevo_logistic_loss(logits + i, 1, i < POSITIVES, NULL), own,
                                1e-6 * own + 1e-25);
    }
    ck_assert_double_eq_tol(loss, exact, 1e-6 * exact);

    const float broken[] = {NAN, INFINITY, -INFINITY};
    for (int i = 0; i < 3; i++)
        ck_assert(!isfinite(coevo_logistic_loss(broken + i, 1, 1, NULL)));
    ck_assert_double_nan(coevo_logistic_loss(logits, 0, 0, NULL));
}
END_TEST

TASK_TEST(auc_equals_a_count_of_all_pairs)
{
    enum { POSITIVES = 300, COUNT = 1000 };
    const double levels[] = {0, 1, 10, 1e6}; /* from all tied to none */
    coevo_random random = coevo_random_at(2, 0, 0, 0, 0);
    float scores[COUNT];
    for (int i = 0; i < COUNT; i++)
        scores[i] = round(levels[_i] * (coevo_random_normal(&random) + (i < POSITIVES))) / 7;
    scores[0] = scores[COUNT - 1] = INFINITY;
    double wins = 0;
    for (int i = 0; i < POSITIVES; i++)
        for (int j = POSITIVES; j < COUNT; j++)
            wins += (scores[i] > scores[j]) + 0.5 * (scores[i] == scores[j]);
    ck_assert_double_eq(coevo_auc(task, scores, POSITIVES, scores + POSITIVES, COUNT - POSITIVES),
                        wins / (POSITIVES * (COUNT - POSITIVES)));
}

TASK_TEST(auc_is_undefined_without_both_kinds_of_number)
{
    const float scores[] = {1, NAN};
    ck_assert_double_nan(coevo_auc(task, scores, 1, scores, 0));
    ck_assert_double_nan(coevo_auc(task, scores, 0, scores, 1));
    ck_assert_double_nan(coevo_auc(task, scores, 1, scores, 2));
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, products_honour_orientation_strides_and_empty_sums);
    tcase_add_test(tests, openblas_uses_the_widest_vectors);
    tcase_add_loop_test(tests, adam_follows_its_definition, 0, coevo_isa_count());
    tcase_add_loop_test(tests, the_logistic_loss_is_exact_from_tiny_to_huge_logits, 0,
                        coevo_isa_count());
    tcase_add_loop_test(tests, auc_equals_a_count_of_all_pairs, 0, 4);
    tcase_add_test(tests, auc_is_undefined_without_both_kinds_of_number);
}
