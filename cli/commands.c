/* cli/commands.c: the list of commands, in the order of the help, and the options that they share. */
#include "cli/command.h"

extern const cli_command cli_migrate, cli_verify, cli_accept, cli_merge, cli_convert, cli_run, cli_compare,
    cli_converge, cli_modes, cli_plot, cli_animate, cli_selftest;

const cli_command *const cli_commands[] = {&cli_migrate, &cli_verify,   &cli_accept,   &cli_merge, &cli_convert,
                                           &cli_run,     &cli_compare,  &cli_converge, &cli_modes, &cli_plot,
                                           &cli_animate, &cli_selftest, NULL};

const cli_option cli_profile_options[] = {
    {"profile", 0, "modern|legacy|v2", CLI_CHOICE, CLI_FIELD(profile),
     "For an .fds: our best method (the default), FreeDyn's own, or the default of freedyn2", true},
    {0},
};

const cli_option cli_import_options[] = {
    {"reading", 0, "freedyn|author", CLI_CHOICE, CLI_FIELD(reading),
     "Where FreeDyn solved another model than the .fds shows: keep what FreeDyn solved, or take what the author "
     "evidently meant",
     true},
    {"data-path", 0, "DIR", CLI_TEXTS, CLI_FIELD(data_paths),
     "A further folder in which to look for the data files of an .fds; may be repeated", true},
    {0},
};

const cli_option cli_batch_options[] = {
    {"jobs", 'j', "N", CLI_COUNT, CLI_FIELD(jobs), "Work on N models at once (default: one for each processor)"},
    {"timeout", 0, "S", CLI_POSITIVE, CLI_FIELD(timeout), "Give up on a model after S seconds (default: never)"},
    {"shard", 0, "I/N", CLI_TEXT, CLI_FIELD(shard),
     "Take only the Ith of N parts of the models, from 1; merge joins the parts"},
    {"previous", 0, "DIR", CLI_TEXT, CLI_FIELD(previous),
     "The output folder of the run before, which may be that of -o: say what is new, and carry the trends on"},
    {"failed", 0, "DIR", CLI_TEXT, CLI_FIELD(failed),
     "Run only the models that did not pass in that output folder, or are new or edited since"},
    {0},
};

const cli_option cli_quiet_options[] = {
    {"quiet", 'q', NULL, CLI_FLAG, CLI_FIELD(quiet), "Print no progress and no notes"},
    {0},
};
