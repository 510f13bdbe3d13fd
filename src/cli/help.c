#include "command.h"

#include <stdio.h>
#include <string.h>

enum { WIDTH = 80, OPTION_WIDTH = 28 };

/* Fills lines with the words, starting in the column `used`, and indents the later lines. */
static void print_wrapped(const char *text, int used, int indent)
{
    if (used > indent - 2 && used > 0)
        used = 0, putchar('\n');
    used += printf("%*s", indent - used, "");
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (used > indent && used + 1 + length > WIDTH)
            used = printf("\n%*s", indent, "") - 1;
        used += printf("%s%.*s", used > indent ? " " : "", length, text);
        text += length + strspn(text + length, " ");
    }
    putchar('\n');
}

coevo_word coevo_command_usage(const coevo_command *command)
{
    coevo_word word;
    snprintf(word.text, sizeof word.text, "coevo %s [OPTIONS]%s%s", command->name,
             command->operands ? " " : "", command->operands ? command->operands : "");
    return word;
}

coevo_word coevo_option_usage(const coevo_option *option)
{
    coevo_word word;
    int used = option->letter ? sprintf(word.text, "-%c, ", option->letter) : 0;
    snprintf(word.text + used, sizeof word.text - used, "--%s%s%s", option->name,
             option->argument ? " " : "", option->argument ? option->argument : "");
    return word;
}

static void print_commands(void)
{
    printf("Usage: coevo COMMAND [OPTIONS]\n\n" COEVO_SUMMARY ".\n\nCommands:\n");
    for (const coevo_command *const *at = coevo_commands; *at; at++)
        print_wrapped((*at)->summary, printf("  %s", (*at)->name), 15);
    printf("\nSee also `coevo COMMAND --help` and `coevo --version`.\n");
    print_wrapped("Exit status: " COEVO_EXIT_STATUSES, 0, 0);
}

void coevo_help_print(const coevo_command *command)
{
    if (!command) {
        print_commands();
        return;
    }
    printf("Usage: %s\n\n%s.\n", coevo_command_usage(command).text, command->summary);
    if (command->description) {
        putchar('\n');
        print_wrapped(command->description, 0, 0);
    }
    printf("\nOptions:\n");
    const coevo_option *option;
    for (size_t i = 0; (option = coevo_command_option(command, i)); i++) {
        int used = printf("%*s%s", option->letter ? 2 : 6, "", coevo_option_usage(option).text);
        print_wrapped(option->help, used, OPTION_WIDTH);
    }
}
