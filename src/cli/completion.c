#include "command.h"

#include <stdio.h>
#include <string.h>

/* Bash splits KEY=VALUE at the equals sign, so a key is completed only straight after --set. */
static const char script_end[] = "    esac\n"
                                 "    if ((COMP_CWORD == 1)); then\n"
                                 "        words=\"$commands --help --version\"\n"
                                 "    elif [[ $previous == --set ]]; then\n"
                                 "        words=$parameters\n"
                                 "        compopt -o nospace 2>/dev/null\n"
                                 "    elif [[ $word != -* ]]; then\n"
                                 "        words=$operands\n"
                                 "    fi\n"
                                 "    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n"
                                 "}\n"
                                 "complete -o default -F _coevo coevo\n";

static void print_case(const coevo_command *command, const coevo_model *const *models)
{
    printf("    %s) words='", command->name);
    const coevo_option *option;
    for (size_t i = 0; (option = coevo_command_option(command, i)); i++)
        printf(" --%s", option->name);
    printf("' operands='");
    for (; command->operands && strcmp(command->operands, "[MODEL]") == 0 && *models; models++)
        printf(" %s", (*models)->name);
    printf("' ;;\n");
}

static coevo_status print_script(const coevo_call *call, __attribute__((unused)) coevo_error *error)
{
    printf("_coevo() {\n"
           "    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]}\n"
           "    local words= operands= commands='");
    for (const coevo_command *const *command = coevo_commands; *command; command++)
        printf(" %s", (*command)->name);
    printf("'\n    local parameters='");
    for (const coevo_model *const *model = call->models; *model; model++)
        for (size_t i = 0; i < (*model)->parameter_count; i++)
            printf(" %s=", (*model)->parameters[i].name);
    printf("'\n    case ${COMP_WORDS[1]} in\n");
    for (const coevo_command *const *command = coevo_commands; *command; command++)
        print_case(*command, call->models);
    printf("%s", script_end);
    return COEVO_OK;
}

const coevo_command coevo_completion_command = {
    .name = "completion",
    .summary = "Print a script that completes commands, options and parameters in Bash",
    .description = "Load it with `source <(coevo completion)`; in Zsh, after `autoload -U compinit "
                   "bashcompinit; compinit; bashcompinit`.",
    .run = print_script,
};
