#include "harness.h"

#include "coevo/random.h"
#include "coevo/text.h"

#include <math.h>

START_TEST(durations_follow_slurm)
{
    const struct {
        const char *text;
        double seconds;
    } good[] = {{"90", 5400},    {"2:05", 125},     {"1:02:03", 3723},
                {"2-3", 183600}, {"1-0:30", 88200}, {"1-01:01:01", 90061},
                {"0:00", 0},     {"0", INFINITY},   {"UNLIMITED", INFINITY}};
    double seconds;
    coevo_error error;
    for (size_t i = 0; i < COEVO_COUNT(good); i++) {
        ck_assert_int_eq(coevo_duration_parse(good[i].text, &seconds, &error), COEVO_OK);
        ck_assert_double_eq(seconds, good[i].seconds);
    }
    const char *bad[] = {"",    "-1",      "1-",    "1:", "1h",
                         "1.5", "1:2:3:4", "1:2-3", " 1", "99999999999"};
    for (size_t i = 0; i < COEVO_COUNT(bad); i++)
        ck_assert_int_eq(coevo_duration_parse(bad[i], &seconds, &error), COEVO_BAD_INPUT);
    coevo_word word = coevo_duration_format(90060.5);
    ck_assert_str_eq(word.text, "1-01:01:01");
}
END_TEST

START_TEST(what_is_formatted_reads_back)
{
    coevo_random random = coevo_random_at(1, 0, 0, 0, 0);
    coevo_error error;
    for (int i = 0; i < 2000; i++) {
        double number = ldexp(coevo_random_normal(&random), i - 1000), back;
        ck_assert(coevo_number_parse(coevo_number_format(number).text, &back));
        ck_assert_double_eq(back, number);
        double seconds = coevo_random_bits(&random) >> i % 32;
        ck_assert_int_eq(coevo_duration_parse(coevo_duration_format(seconds).text, &back, &error),
                         COEVO_OK);
        ck_assert_double_eq(back, seconds);
    }
    coevo_word word = coevo_number_format(0.3);
    ck_assert_str_eq(word.text, "0.3");
}
END_TEST

START_TEST(only_decimals_are_numbers)
{
    double number;
    const char *bad[] = {"", "-", "1e", "0x10", "inf", "nan", "1 ", "_1", "1__0", "1,5", "1e400"};
    for (size_t i = 0; i < COEVO_COUNT(bad); i++)
        ck_assert_msg(!coevo_number_parse(bad[i], &number), "accepted '%s'", bad[i]);
    ck_assert(coevo_number_parse("-0.0", &number) && number == 0 && !signbit(number));
}
END_TEST

START_TEST(the_nearest_name_is_the_one_that_was_meant)
{
    const char *names[] = {"tau", "steps", "n_users", "t_activate", "content_ratio"};
    const char *typed[] = {"tua", "STEP", "users", "activate", "ratio"};
    coevo_spelling spelling = {.typed = typed[_i]};
    for (size_t i = 0; i < COEVO_COUNT(names); i++)
        ck_assert(!coevo_spelling_offer(&spelling, names[i]));
    ck_assert_str_eq(spelling.nearest, names[_i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, durations_follow_slurm);
    tcase_add_test(tests, what_is_formatted_reads_back);
    tcase_add_test(tests, only_decimals_are_numbers);
    tcase_add_loop_test(tests, the_nearest_name_is_the_one_that_was_meant, 0, 5);
}
