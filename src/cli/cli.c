#include "coevo/cli.h"

#include "command.h"

#include "coevo/text.h"
#include "coevo/version.h"
#include "coevo/world.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Every rank finds the same mistake in the command line. The later ones leave it to the first, and
 * succeed, or the launcher might kill the first before it had spoken. */
static coevo_status refuse_once(coevo_status status)
{
    return coevo_world_launched_rank() > 0 ? COEVO_OK : status;
}

static coevo_status find_command(const char *name, const coevo_command **command,
                                 coevo_error *error)
{
    coevo_spelling spelling = {.typed = name};
    for (const coevo_command *const *at = coevo_commands; (*command = *at); at++)
        if (coevo_spelling_offer(&spelling, (*at)->name))
            return COEVO_OK;
    coevo_spelling_offer(&spelling, "--help");
    coevo_spelling_offer(&spelling, "--version");
    return coevo_spelling_refuse(&spelling, *name == '-' ? "option" : "command", error);
}

static coevo_status run_command(coevo_call *call, coevo_error *error)
{
    if (call->command->unparsed)
        return call->command->run(call, error);
    coevo_status status = coevo_call_parse(call, error);
    if (status != COEVO_OK)
        status = refuse_once(status);
    else if (coevo_call_option(call, "help"))
        coevo_help_print(call->command);
    else
        status = call->command->run(call, error);
    coevo_call_free(call);
    return status;
}

static coevo_status dispatch(coevo_call *call, coevo_error *error)
{
    const char *first = call->argv[0] ? call->argv[1] : NULL;
    if (!first) {
        coevo_help_print(NULL);
        return COEVO_BAD_INPUT;
    }
    if (strcmp(first, "--version") == 0) {
        printf("coevo %s\n", coevo_version);
        return COEVO_OK;
    }
    if (strcmp(first, "help") == 0 || strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0) {
        if (!call->argv[2] || *call->argv[2] == '-') {
            coevo_help_print(NULL);
            return COEVO_OK;
        }
        coevo_call help = *call;
        help.argv = (char *[]){call->argv[0], call->argv[2], "--help", NULL};
        return dispatch(&help, error);
    }
    coevo_status status = find_command(first, &call->command, error);
    return status == COEVO_OK ? run_command(call, error) : refuse_once(status);
}

int coevo_main(__attribute__((unused)) int argc, char **argv, const coevo_model *const *models)
{
    char path[PATH_MAX];
    const char *program = realpath("/proc/self/exe", path) ? path : argv[0];
    coevo_call call = {.models = models, .argv = argv, .program = program};
    coevo_error error = {""};
    coevo_status status = dispatch(&call, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == COEVO_OK)
        status = COEVO_FAIL(&error, COEVO_FAILED, "cannot write the output: %s", strerror(errno));
    if (status != COEVO_OK && *error.message)
        fprintf(stderr, "coevo: %s\n", error.message);
    return (int)status;
}
