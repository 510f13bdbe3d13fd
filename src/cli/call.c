#include "command.h"

#include "coevo/parameter.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 32, FIRST_CODE = 256, OPERAND_CODE = 1 };

static const coevo_option sweep_options[] = {
    {"output", 'o', "RESULTS.h5", "The results file (default: results/NAME.h5 for NAME.yaml)"},
    {"set", 0, "KEY=VALUE", "Fix a parameter in every experiment; may be repeated"},
    {"seeds", 0, "N", "Use the seeds 0 to N-1 in every experiment"},
    {"snapshot", 0, "FILE", "Read this copy of the sweep file instead, as a submitted job does"},
    {0},
};

const coevo_option *coevo_command_option(const coevo_command *command, size_t index)
{
    static const coevo_option help[] = {{"help", 'h', NULL, "Show this help"}, {0}};
    enum { LISTS = 3 };
    const coevo_option *lists[LISTS] = {command->takes_sweep ? sweep_options : NULL,
                                        command->options, help};
    for (size_t i = 0; i < LISTS; i++)
        for (const coevo_option *option = lists[i]; option && option->name; option++)
            if (index-- == 0)
                return option;
    return NULL;
}

const char *coevo_call_option(const coevo_call *call, const char *name)
{
    const coevo_option *option;
    for (size_t i = 0; (option = coevo_command_option(call->command, i)); i++)
        if (strcmp(option->name, name) == 0)
            return call->values[i];
    abort(); /* the command asked for an option that it does not declare */
}

coevo_status coevo_call_integer(const coevo_call *call, const char *name, long least, long greatest,
                                long *value, coevo_error *error)
{
    const char *text = coevo_call_option(call, name);
    if (!text)
        return COEVO_OK;
    coevo_parameter option = {
        .name = name, .type = COEVO_INTEGER, .least = (double)least, .greatest = (double)greatest};
    double number;
    if (coevo_parameter_parse(&option, text, &number, error) != COEVO_OK)
        return COEVO_FAIL(error, COEVO_BAD_INPUT, "--%s", error->message);
    *value = number < (double)greatest ? (long)number : greatest;
    return COEVO_OK;
}

coevo_status coevo_call_model(const coevo_call *call, const coevo_model **model, coevo_error *error)
{
    const char *name = call->operand_count > 0 ? call->operands[0] : call->models[0]->name;
    return coevo_model_find(call->models, name, model, error);
}

/* A command's options in getopt_long's form. */
typedef struct {
    struct option words[MOST_OPTIONS + 1];
    char letters[2 * MOST_OPTIONS + 3];
} getopt_table;

static void describe_options(const coevo_command *command, getopt_table *table)
{
    /* These ask for operands in their order, and for a missing value to be told apart. */
    *table = (getopt_table){.letters = "-:"};
    char *letter = strchr(table->letters, '\0');
    const coevo_option *option;
    for (int i = 0; i < MOST_OPTIONS && (option = coevo_command_option(command, i)); i++) {
        table->words[i] = (struct option){option->name, option->argument != NULL, NULL,
                                          option->letter ? option->letter : FIRST_CODE + i};
        if (option->letter)
            letter += sprintf(letter, "%c%s", option->letter, option->argument ? ":" : "");
    }
}

/* The table's end if no option has the code. */
static const struct option *find_code(const getopt_table *table, int code)
{
    const struct option *word = table->words;
    while (word->name && word->val != code)
        word++;
    return word;
}

static coevo_status refuse_option(const getopt_table *table, const char *typed, coevo_error *error)
{
    const struct option *known = find_code(table, optopt);
    if (known->name)
        return COEVO_FAIL(error, COEVO_BAD_INPUT, "--%s %s", known->name,
                          known->has_arg ? "needs a value" : "takes no value");
    if (optopt)
        return COEVO_FAIL(error, COEVO_BAD_INPUT, "unknown option '-%c'; see --help", optopt);
    coevo_word name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(typed + 2, "="), typed + 2);
    coevo_spelling spelling = {.typed = name.text};
    for (const struct option *word = table->words; word->name; word++)
        coevo_spelling_offer(&spelling, word->name);
    return COEVO_FAIL(error, COEVO_BAD_INPUT, "unknown option '--%s'; did you mean '--%s'?",
                      name.text, spelling.nearest);
}

static coevo_status check_operands(const coevo_call *call, coevo_error *error)
{
    const coevo_command *command = call->command;
    if (call->operand_count < command->least_operands)
        return COEVO_FAIL(error, COEVO_BAD_INPUT, "too few arguments; usage: coevo %s %s",
                          command->name, command->operands);
    if (call->operand_count > command->most_operands)
        return COEVO_FAIL(error, COEVO_BAD_INPUT, "unexpected argument '%s'; see coevo %s --help",
                          call->operands[command->most_operands], command->name);
    return COEVO_OK;
}

static coevo_status take_sweep_options(coevo_call *call, coevo_error *error)
{
    call->overrides.seeds = coevo_call_option(call, "seeds");
    call->overrides.snapshot = coevo_call_option(call, "snapshot");
    const char *given = coevo_call_option(call, "output"), *name;
    if (given && !*given)
        return COEVO_FAIL(error, COEVO_BAD_INPUT, "--output needs a file's name");
    int length = (int)coevo_sweep_name(call->operands[0], &name);
    char *output;
    if ((given ? asprintf(&output, "%s", given)
               : asprintf(&output, "results/%.*s.h5", length, name)) < 0)
        return COEVO_FAIL(error, COEVO_FAILED, "out of memory");
    call->output = output;
    return COEVO_OK;
}

coevo_status coevo_call_parse(coevo_call *call, coevo_error *error)
{
    char *const *words = call->argv + 1;
    int count = 0;
    while (words[count])
        count++;
    const char **values = calloc(MOST_OPTIONS + 2 * (size_t)count, sizeof *values);
    if (!values)
        return COEVO_FAIL(error, COEVO_FAILED, "out of memory");
    const char **operands = values + MOST_OPTIONS, **settings = operands + count;
    call->values = values, call->operands = operands, call->overrides.settings = settings;

    getopt_table table;
    describe_options(call->command, &table);
    optind = 0;
    for (int code; (code = getopt_long(count, words, table.letters, table.words, NULL)) != -1;) {
        const struct option *word = find_code(&table, code);
        if (code == OPERAND_CODE)
            operands[call->operand_count++] = optarg;
        else if (!word->name)
            return refuse_option(&table, words[optind - 1], error);
        else if (strcmp(word->name, "set") == 0)
            settings[call->overrides.setting_count++] = optarg;
        else
            values[word - table.words] = word->has_arg ? optarg : "";
    }
    while (optind < count)
        operands[call->operand_count++] = words[optind++];

    if (coevo_call_option(call, "help"))
        return COEVO_OK;
    coevo_status status = check_operands(call, error);
    return status == COEVO_OK && call->command->takes_sweep ? take_sweep_options(call, error)
                                                            : status;
}

void coevo_call_free(coevo_call *call)
{
    free((void *)call->values);
    free((void *)call->output);
}
