#include "every_type.h"
#include "harness.h"

#include "coevo/sweep.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static coevo_error error;

static coevo_status parse(coevo_sweep *sweep, const char *text, const coevo_overrides *overrides)
{
    return coevo_sweep_parse(sweep, "in/s.yaml", text, strlen(text), every_type_models, overrides,
                             &error);
}

static coevo_sweep load(const char *text, const coevo_overrides *overrides)
{
    coevo_sweep sweep;
    ck_assert_msg(parse(&sweep, text, overrides) == COEVO_OK, "%s", error.message);
    return sweep;
}

static double value(const coevo_sweep *sweep, size_t experiment, size_t index, size_t parameter)
{
    double values[EVERY_TYPE_COUNT];
    coevo_sweep_configuration(sweep, &sweep->experiments[experiment], index, values);
    return values[parameter];
}

static void assert_refused(const char *text, const coevo_overrides *overrides, const char *message)
{
    coevo_sweep sweep;
    ck_assert_msg(parse(&sweep, text, overrides) == COEVO_BAD_INPUT, "accepted: %.200s", text);
    ck_assert_msg(strstr(error.message, message), "wanted \"%s\" in: %s", message, error.message);
    ck_assert_ptr_null(sweep.experiments);
}

START_TEST(an_empty_file_is_one_run_of_the_defaults)
{
    coevo_sweep sweep = load("# nothing\n", NULL);
    ck_assert_str_eq(sweep.name, "s");
    ck_assert_str_eq(sweep.experiments[0].name, "main");
    ck_assert_uint_eq(sweep.run_count, 1);
    ck_assert_uint_eq(sweep.experiments[0].seeds[0], 0);
    ck_assert_double_eq(value(&sweep, 0, 0, TAU), 0.5);
    ck_assert(!sweep.save_network);
    coevo_sweep_free(&sweep);
}
END_TEST

START_TEST(ranges_give_the_decimals_that_people_type)
{
    coevo_sweep sweep = load("grid: {rate: {from: 0.3, to: -0.35, step: -1e-1}}\n"
                             "seeds: {from: 4294967294, to: 4294967295}\nsave: [network]",
                             NULL);
    const double typed[] = {0.3, 0.2, 0.1, 0, -0.1, -0.2, -0.3};
    ck_assert_uint_eq(sweep.run_count, 2 * COEVO_COUNT(typed));
    ck_assert_mem_eq(sweep.experiments[0].levels, typed, sizeof typed);
    ck_assert_uint_eq(sweep.experiments[0].seeds[1], UINT32_MAX);
    ck_assert(sweep.save_network);
    coevo_sweep_free(&sweep);
}
END_TEST

START_TEST(own_keys_win_over_merged_ones_and_earlier_over_later)
{
    coevo_sweep sweep =
        load("points:\n- &a {tau: 0.1, steps: 1}\n- &b {tau: 0.2, n_users: 10_000}\n"
             "- {steps: 3, <<: [*a, *b], noisy: Yes}\n",
             NULL);
    const double expected[] = {10000, 3, 0.1, 1, 1, 0, 0};
    for (size_t i = 0; i < EVERY_TYPE_COUNT; i++)
        ck_assert_double_eq(value(&sweep, 0, 2, i), expected[i]);
    ck_assert_double_eq(value(&sweep, 0, 1, STEPS), 50);
    coevo_sweep_free(&sweep);
}
END_TEST

START_TEST(paths_start_from_the_file_and_only_used_ones_are_listed)
{
    const char *text = "base: {network: unused.h5}\n"
                       "grid: {network: [gone.h5, a.h5, null, /b.h5]}\n"
                       "exclude: [{network: gone.h5}]\n";
    coevo_sweep sweep = load(text, NULL);
    ck_assert_uint_eq(sweep.input_count, 2);
    ck_assert_str_eq(sweep.input_paths[(size_t)value(&sweep, 0, 0, NETWORK) - 1], "in/a.h5");
    ck_assert_double_eq(value(&sweep, 0, 1, NETWORK), 0);
    ck_assert_str_eq(sweep.input_paths[(size_t)value(&sweep, 0, 2, NETWORK) - 1], "/b.h5");
    coevo_sweep_free(&sweep);

    sweep = load(text, &(coevo_overrides){(const char *[]){"network=c=d.h5"}, 1, NULL, NULL});
    ck_assert_uint_eq(sweep.run_count, 1);
    ck_assert_uint_eq(sweep.input_count, 1);
    ck_assert_str_eq(sweep.input_paths[0], "c=d.h5");
    coevo_sweep_free(&sweep);
}
END_TEST

START_TEST(a_configuration_is_blamed_with_its_place_and_values)
{
    coevo_sweep sweep = load("experiments:\n  large:\n    points:\n      - {rule: none}\n"
                             "      - {network: a.h5}\n    grid: {tau: [0.1, 0.3]}\n",
                             NULL);
    coevo_error_set(&error, "unfit");
    coevo_sweep_blame(&sweep, &sweep.experiments[0], 3, &error);
    ck_assert_str_eq(error.message, "in/s.yaml:5:9: in experiment 'large', with rule=gat, "
                                    "network=in/a.h5, tau=0.3: unfit");
    coevo_sweep_free(&sweep);
}
END_TEST

static const char *const refusals[][2] = {
    {"seeds: 2\ngird: {}", "in/s.yaml:2:1: unknown key 'gird'; did you mean 'grid'?"},
    {"base:\n  nusers: 3", ":2:3: unknown parameter 'nusers'; did you mean 'n_users'?"},
    {"base: {n_users:100}", "with a colon and a space"},
    {"base: {tau: 0,5}", "a number has no commas"},
    {"tau: 0.5", ":1:1: the parameter tau cannot stand directly in a sweep file"},
    {"model: bar", ":1:8: unknown model 'bar'; did you mean 'bare'?"},
    {"base: {tau: 1}\nmodel: bare", "unknown parameter 'tau'"},
    {"base: {tau: 1}\nseeds: 1\nbase: {}", ":3:1: 'base' is given twice, first on line 1"},
    {"base: {n_users: many}", ":1:17: n_users must be a whole number, not 'many'"},
    {"base: {n_users: 2.5}", "must be a whole number"},
    {"base: {n_users: 10.000}", "'10.000' is ambiguous"},
    {"grid: {steps: [1,000]}", "'000' is ambiguous"},
    {"base: {tau: .nan}", "tau must be a number"},
    {"base: {rate: 1e999}", "rate must be a number"},
    {"base: {tau: 1.5}", ":1:13: tau must be in the range 0 to 1, not 1.5"},
    {"base: {tau: [0, 1]}", "tau must be a single value, not a list"},
    {"base: {tau: }", "tau has no value"},
    {"base: {noisy: 2}", "noisy must be true or false"},
    {"base: {rule: GAT}", "rule must be gat, similarity or none, not 'GAT'; did you mean 'gat'?"},
    {"grid: {tau: []}", ":1:13: tau has no levels"},
    {"grid:\n  tau:\n", "tau has no levels"},
    {"grid: {tau: [0.1, 1e-1]}", ":1:19: tau has the level '1e-1' twice"},
    {"grid: {tau: {from: 1, to: 0, step: 0.1}}", "tau has no levels"},
    {"grid: {tau: {from: 0, to: 1, step: 0}}", "tau has no levels"},
    {"grid: {tau: {from: 0, to: 1}}", "needs `from`, `to` and `step`"},
    {"grid: {tau: {from: 0, to: 1, step: 1e-300}}", "more than 15 digits"},
    {"grid: {rule: {from: gat, to: none}}", "rule is not a number"},
    {"grid: {tau: [1]}\npoints: [{tau: 0}]", "tau is in both `points` and `grid`"},
    {"points: []", "`points` has no points"},
    {"points:\n- tau: 1\n-\n", "this point is empty"},
    {"exclude: [{tau: 0.5}]", "`exclude` leaves no configuration"},
    {"exclude: {tau: 0.5}", "`exclude` must be a list"},
    {"seeds: 0", "seeds must be in the range 1 to"},
    {"seeds: [1, -1]", "seeds must be in the range 0 to 4294967295"},
    {"save: [networks]", "did you mean 'network'?"},
    {"model: bare\nsave: network", "has no network to save"},
    {"experiments: {}", "must have 1 to"},
    {"experiments:\n  a:\n  grid: {}", ":2:3: experiment 'a' is empty"},
    {"experiments: {\"a\\nb\": {}}", "name must be one line"},
    {"experiments: {a: {}}\ngrid: {}", ":2:1: `grid` cannot stand beside `experiments`"},
    {"sample: {count: 3}", "needs a `count` and some `ranges`"},
    {"sample: {count: 3, ranges: {tau: [1, 0]}}", "must go from low to high"},
    {"sample: {count: 3, ranges: {tau: [0, 0.5, 1]}}", "must be [low, high]"},
    {"sample: {count: 3, ranges: {rule: [gat, none]}}", "put it in `grid`"},
    {"sample: {count: 3, method: log-uniform, ranges: {tau: [0, 1]}}", "must start above 0"},
    {"- 1", "a sweep file must be a mapping"},
    {"base: {[a]: 1}", "a key must be a name"},
    {"base: {<<: 1}", "<< takes a mapping"},
    {"base: &a {<<: *a}", "needs a complete &a"},
    {"base: {network: \"a\\0b\"}", "zero byte"},
    {"seeds: 1\n---\nseeds: 2", ":3:1: a second document"},
    {"# größer\r\nbase:\r\n\ttau: 1", ":3:1: YAML allows no tab"},
    {"```yaml\nseeds: 1", ":1:1: YAML allows no backtick"},
    {"seeds:\u00A01\nbase: {}", ":1:7: this is a no-break space"},
    {"base: {tau: 1\nseeds: 2", "that starts on line 1"},
    {"seeds: 1\n# caf\xE9 au lait", ":2:7: invalid trailing UTF-8 octet; save the file as"},
    {"%TAG ! a\n---\n", "%TAG is not supported"},
    {"grid: {tau: {from: 0, to: 1, step: 1e-12}}", "1000000000001 runs, past the limit"},
    {"seeds: 2001\ngrid: {steps: {from: 1, to: 1000}}", "2001000 runs, past the limit"},
};

START_TEST(mistakes_are_refused_with_their_place_and_cause)
{
    assert_refused(refusals[_i][0], NULL, refusals[_i][1]);
}
END_TEST

START_TEST(mistakes_in_overrides_name_the_option)
{
    const char *settings[] = {"tau", "tua=1", "tau=2"};
    const char *messages[] = {"--set: write KEY=VALUE",
                              "--set: unknown parameter 'tua'; did you mean 'tau'?",
                              "--set: tau must be in the range"};
    for (size_t i = 0; i < COEVO_COUNT(settings); i++)
        assert_refused("", &(coevo_overrides){.settings = &settings[i], .setting_count = 1},
                       messages[i]);
    assert_refused("", &(coevo_overrides){.seeds = "ten"}, "--seeds: seeds must be a whole number");
}
END_TEST

static coevo_sweep load_sample(const char *keys, size_t count, const char *ranges)
{
    char text[200];
    snprintf(text, sizeof text, "sample: {%s count: %zu, ranges: {%s}}", keys, count, ranges);
    return load(text, NULL);
}

static void assert_alone_in_strata(const coevo_sweep *sweep, size_t strata)
{
    bool taken[2][1000] = {0};
    for (size_t i = 0; i < sweep->run_count; i++) {
        double shares[] = {value(sweep, 0, i, TAU), log10(value(sweep, 0, i, RATE)) / 3};
        for (int axis = 0; axis < 2; axis++) {
            ck_assert(!taken[axis][(size_t)(shares[axis] * strata)]);
            taken[axis][(size_t)(shares[axis] * strata)] = true;
        }
    }
}

START_TEST(a_latin_hypercube_is_latin_and_keeps_its_points_as_it_grows)
{
    const struct {
        const char *keys;
        size_t count, strata;
    } designs[] = {{"", 1, 1},     {"", 5, 5},     {"", 50, 50},        {"", 200, 200},
                   {"", 300, 500}, {"", 500, 500}, {"block: 7,", 7, 7}, {"block: 7,", 28, 28}};
    size_t count = designs[_i].count;
    coevo_sweep sweep =
        load_sample(designs[_i].keys, count, "tau: [0, 1], rate: {from: 1, to: 1000, log: true}");
    coevo_sweep larger = load_sample(designs[_i].keys, count + 13, "steps: [1, 9], tau: [0, 1]");
    ck_assert_uint_eq(sweep.run_count, count);
    assert_alone_in_strata(&sweep, designs[_i].strata);
    for (size_t i = 0; i < count; i++)
        ck_assert_double_eq(value(&sweep, 0, i, TAU), value(&larger, 0, i, TAU));
    coevo_sweep_free(&sweep);
    coevo_sweep_free(&larger);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_empty_file_is_one_run_of_the_defaults);
    tcase_add_test(tests, ranges_give_the_decimals_that_people_type);
    tcase_add_test(tests, own_keys_win_over_merged_ones_and_earlier_over_later);
    tcase_add_test(tests, paths_start_from_the_file_and_only_used_ones_are_listed);
    tcase_add_test(tests, a_configuration_is_blamed_with_its_place_and_values);
    tcase_add_loop_test(tests, mistakes_are_refused_with_their_place_and_cause, 0,
                        COEVO_COUNT(refusals));
    tcase_add_test(tests, mistakes_in_overrides_name_the_option);
    tcase_add_loop_test(tests, a_latin_hypercube_is_latin_and_keeps_its_points_as_it_grows, 0, 8);
}
