/* cli/arguments.h: a command line, read by a command's tables. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H
#include "cli/command.h"

typedef ARENA_LIST(cli_option) cli_options;
/* Every option of the command: its groups, --help, and then the overrides. Test the arena's `failed`. */
cli_options cli_options_of(arena *a, const cli_command *command);

/* argv[0] is the command's name. The caller frees the arena of *out, on failure too. */
mb_status cli_parse(const cli_command *command, int argc, char **argv, cli_arguments *out, diag *d);

model_options cli_model_options(const cli_arguments *arguments); /* refers to the arguments */
#endif
