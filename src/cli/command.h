/* What a command is: a description, from which the frame parses options and writes help, the
 * manual and shell completion, and a function that does the work. commands.c lists them all. */
#ifndef COEVO_COMMAND_H
#define COEVO_COMMAND_H

#include "coevo/error.h"
#include "coevo/model.h"
#include "coevo/sweep.h"
#include "coevo/text.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *name;     /* without dashes */
    char letter;          /* its short form, or 0 */
    const char *argument; /* what help calls its value; NULL for a flag */
    const char *help;
} coevo_option;

typedef struct coevo_call coevo_call;

typedef struct {
    const char *name;
    const char *summary;     /* one line with no full stop, for the list of commands */
    const char *description; /* optional: a paragraph, unwrapped */
    const char *operands;    /* as the usage line shows them; NULL if there are none */
    int least_operands, most_operands;
    const coevo_option *options; /* optional; ends with a zeroed row. --help is implied */
    bool takes_sweep;            /* its first operand is a sweep, so it has -o, --set and --seeds */
    bool unparsed;               /* it reads `argv` itself, --help included */

    /* Unless the status is COEVO_OK, the frame prints "coevo: MESSAGE" to standard error. The
     * message starts empty, and a process that has nothing to say leaves it so. */
    coevo_status (*run)(const coevo_call *call, coevo_error *error);
} coevo_command;

/* Ends with NULL. */
extern const coevo_command *const coevo_commands[];

/* One use of a command. */
struct coevo_call {
    const coevo_command *command;
    const coevo_model *const *models; /* ends with NULL; the first is the default */
    char *const *argv;                /* as typed, from the program's name on; ends with NULL */
    const char *program;              /* the absolute path of this program */
    const char *const *operands;      /* ends with NULL */
    int operand_count;
    const char *const *values; /* [option]: read them through coevo_call_option */

    /* For a command that takes a sweep. */
    coevo_overrides overrides;
    const char *output; /* -o, or else results/NAME.h5 */
};

/* The option's last value, "" for a flag that was given, or NULL. */
const char *coevo_call_option(const coevo_call *call, const char *name);

/* Reads a whole number between the bounds, and leaves `*value` alone if the option is absent. */
coevo_status coevo_call_integer(const coevo_call *call, const char *name, long least, long greatest,
                                long *value, coevo_error *error);

/* The model that the first operand names, or without one the default. */
coevo_status coevo_call_model(const coevo_call *call, const coevo_model **model,
                              coevo_error *error);

/* A command's options, the shared ones and --help included, from 0 until NULL. */
const coevo_option *coevo_command_option(const coevo_command *command, size_t index);

/* Parses `argv` into a call whose first four fields are set. Free it whatever the status. */
coevo_status coevo_call_parse(coevo_call *call, coevo_error *error);
void coevo_call_free(coevo_call *call);

#define COEVO_SUMMARY "Parallel parameter sweeps of recommenders and social networks"
#define COEVO_EXIT_STATUSES \
    "0 complete, 1 a run or the system failed, 2 bad input, 75 stopped early and resumable."

/* "coevo run [OPTIONS] SWEEP.yaml" and "-o, --output RESULTS.h5". */
coevo_word coevo_command_usage(const coevo_command *command);
coevo_word coevo_option_usage(const coevo_option *option);

/* Prints the help of a command, or with NULL the program's. */
void coevo_help_print(const coevo_command *command);

#endif
