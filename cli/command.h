/* cli/command.h: what a command is. Its tables drive the parsing of the command line and the help. A new command is one
 * file, and a line in cli/commands.c. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H
#include <stdint.h>

#include "batch/model_file.h"

#define CLI_EXIT_ERROR 2

typedef ARENA_LIST(const char *) cli_words;

/* What a command line says. An option that is not given leaves 0. */
typedef struct {
    arena arena;
    const char *const *words; /* all of them, from the command's name on, ending with NULL */
    cli_words operands;
    const char *output, *results, *model, *legacy_solver, *step_log, *timing_log, *integrators;
    const char *baseline, *previous, *failed, *shard, *reason, *by;
    int profile, reading; /* from 1, in the order of their choices */
    cli_words data_paths;
    ARENA_LIST(mb_override) overrides;
    long jobs, frames;
    double timeout, limit;
    bool force, settle, quiet, timing, help;
    cli_words repeated; /* the words of those options that bear on one model's result */
} cli_arguments;

typedef enum {
    CLI_FLAG,     /* bool */
    CLI_TEXT,     /* const char * */
    CLI_TEXTS,    /* cli_words; may be repeated */
    CLI_COUNT,    /* long, from 1 */
    CLI_POSITIVE, /* double */
    CLI_CHOICE,   /* int: the position, from 1, among the words of `argument`, which bars divide */
    CLI_OVERRIDE  /* an entry of `overrides` */
} cli_option_kind;

typedef struct {
    const char *name;     /* without the dashes */
    char letter;          /* may be 0 */
    const char *argument; /* for the help; NULL if it takes none */
    cli_option_kind kind;
    size_t offset; /* in cli_arguments */
    const char *help;
    bool repeated; /* it bears on one model's result, so the command that repeats a note has it too */
} cli_option;
#define CLI_FIELD(member) offsetof(cli_arguments, member)

#define CLI_GROUP_LIMIT 6
#define CLI_MANY SIZE_MAX

typedef struct {
    const char *name;
    const char *usage;       /* what follows the name: "MODEL [-o RESULT]" */
    const char *summary;     /* one line */
    const char *description; /* paragraphs, which the help wraps */
    size_t fewest_operands, most_operands;
    const cli_option *groups[CLI_GROUP_LIMIT]; /* each ends with {0} */
    bool overrides;                            /* it takes the options of model/overrides.h too */
    int (*run)(cli_arguments *arguments);      /* gives the exit code */
} cli_command;

extern const cli_command *const cli_commands[]; /* ends with NULL */

/* Groups that several commands share. */
extern const cli_option cli_profile_options[], cli_import_options[], cli_batch_options[], cli_quiet_options[];
#endif
