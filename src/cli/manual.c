/* The reference manual, from the same tables as the program: a man page, or docs/reference.md. */
#include "command.h"

#include "coevo/parameter.h"
#include "coevo/version.h"

#include <stdio.h>
#include <string.h>

/* Each piece of markup is what comes before some text and what comes after it. */
typedef const char *const markup[2];

typedef struct {
    const char *opening;
    markup section, subsection, paragraph, usage, table, term, detail, meaning;
    const char *special; /* the characters that a backslash turns into plain text */
} format;

static const format man_page = {
    .opening = ".TH COEVO 1 \"\" \"coevo " COEVO_VERSION
               "\"\n.nh\n.ad l\n.SH NAME\ncoevo \\- " COEVO_SUMMARY
               "\n.SH SYNOPSIS\n.B coevo\nCOMMAND [OPTIONS]\n",
    .section = {".SH ", "\n"},
    .subsection = {".SS ", "\n"},
    .paragraph = {".PP\n\\&", "\n"},
    .usage = {".PP\n\\fB", "\\fR\n"},
    .table = {".PP\n\\fI", ":\\fR\n"},
    .term = {".TP\n\\fB", "\\fR"},
    .detail = {" (", ")"},
    .meaning = {"\n\\&", "\n"},
    .special = "\\-",
};

static const format markdown = {
    .opening = "# Reference\n\n`make reference` writes this page from the program's own tables.\n",
    .section = {"\n## ", "\n"},
    .subsection = {"\n### ", "\n"},
    .paragraph = {"\n", "\n"},
    .usage = {"\n`", "`\n"},
    .table = {"\n| ", " | Meaning |\n|---|---|\n"},
    .term = {"| `", "`"},
    .detail = {" (", ")"},
    .meaning = {" | ", " |\n"},
    .special = "|",
};

static void print(const format *style, markup around, const char *text)
{
    printf("%s", around[0]);
    for (; *text; text++)
        printf("%s%c", strchr(style->special, *text) ? "\\" : "", *text);
    printf("%s", around[1]);
}

static void print_entry(const format *style, const char *term, const char *detail,
                        const char *meaning)
{
    print(style, style->term, term);
    if (detail)
        print(style, style->detail, detail);
    print(style, style->meaning, meaning);
}

static void print_command(const format *style, const coevo_command *command)
{
    char summary[256];
    snprintf(summary, sizeof summary, "%s.%s", command->summary,
             command->unparsed ? " It needs the Python package, and --help lists its options."
                               : "");
    print(style, style->subsection, command->name);
    print(style, style->usage, coevo_command_usage(command).text);
    print(style, style->paragraph, summary);
    if (command->description)
        print(style, style->paragraph, command->description);
    /* The last option is always --help, which goes without saying. */
    for (size_t i = 0; coevo_command_option(command, i + 1); i++) {
        const coevo_option *option = coevo_command_option(command, i);
        if (i == 0)
            print(style, style->table, "Options");
        print_entry(style, coevo_option_usage(option).text, NULL, option->help);
    }
}

static void print_outputs(const format *style, const char *title, const coevo_output *outputs,
                          size_t count)
{
    if (count > 0)
        print(style, style->table, title);
    for (size_t i = 0; i < count; i++)
        print_entry(style, outputs[i].name, NULL, outputs[i].description);
}

static void print_model(const format *style, const coevo_model *model)
{
    print(style, style->subsection, model->name);
    if (model->description)
        print(style, style->paragraph, model->description);
    print(style, style->table, "Parameters (default; range)");
    for (size_t i = 0; i < model->parameter_count; i++) {
        const coevo_parameter *parameter = &model->parameters[i];
        coevo_word preset = coevo_parameter_format(parameter, parameter->preset);
        char detail[3 * sizeof preset];
        snprintf(detail, sizeof detail, "%s; %s", *preset.text ? preset.text : "none",
                 coevo_parameter_range(parameter).text);
        print_entry(style, parameter->name, detail, parameter->description);
    }
    print_outputs(style, "Metrics, at each step", model->metrics, model->metric_count);
    print_outputs(style, "Quantities, one a run", model->quantities, model->quantity_count);
}

static coevo_status print_manual(const coevo_call *call, __attribute__((unused)) coevo_error *error)
{
    const format *style = coevo_call_option(call, "markdown") ? &markdown : &man_page;
    printf("%s", style->opening);
    print(style, style->section, "Commands");
    for (const coevo_command *const *command = coevo_commands; *command; command++)
        print_command(style, *command);
    print(style, style->section, "Exit status");
    print(style, style->paragraph, COEVO_EXIT_STATUSES);
    print(style, style->section, "Models");
    for (const coevo_model *const *model = call->models; *model; model++)
        print_model(style, *model);
    return COEVO_OK;
}

const coevo_command coevo_manual_command = {
    .name = "manual",
    .summary = "Print the man page: every command, parameter and metric",
    .options = (const coevo_option[]){{"markdown", 0, NULL, "Print it as Markdown"}, {0}},
    .run = print_manual,
};
