/* cli/main.c: picks the command. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/messages.h"

static int unknown_command(const char *word)
{
    const char *names[64] = {"--help", "--version"};
    size_t count = 2;
    for (const cli_command *const *command = cli_commands; *command && count < COUNT_OF(names); command++)
        names[count++] = (*command)->name;
    const char *closest = text_closest(word, names, count);
    if (closest) return cli_wrong_usage("", "there is no command \"%s\"; did you mean %s?", word, closest);
    return cli_wrong_usage("", "there is no command \"%s\"", word);
}

static int run_command(const cli_command *command, int argc, char **argv, bool help)
{
    cli_arguments arguments = {0};
    diag d = {0};
    int code = EXIT_SUCCESS;
    if (!help && cli_parse(command, argc, argv, &arguments, &d) != MB_OK) {
        code = cli_conclude(MB_BAD_INPUT, &d, false);
        fprintf(stderr, "See `plumbline %s --help`.\n", command->name);
    } else if (help || arguments.help) {
        cli_print_help(stdout, &arguments.arena, command);
    } else {
        code = command->run(&arguments);
    }
    arena_free(&arguments.arena);
    return code;
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        cli_print_overview(stderr);
        return CLI_EXIT_ERROR;
    }
    if (text_equal(argv[1], "--version")) {
        puts("plumbline " PLUMBLINE_VERSION);
        return EXIT_SUCCESS;
    }
    const bool help = text_equal(argv[1], "--help") || text_equal(argv[1], "-h") || text_equal(argv[1], "help");
    if (help && argc == 2) {
        cli_print_overview(stdout);
        return EXIT_SUCCESS;
    }
    const char *name = argv[help ? 2 : 1];
    for (const cli_command *const *command = cli_commands; *command; command++)
        if (text_equal((*command)->name, name)) return run_command(*command, argc - 1, argv + 1, help);
    return unknown_command(name);
}

int main(int argc, char **argv)
{
    /* A closed pipe or a limit on file sizes makes a write fail, which is reported like any other error. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ); /* whole lines, where several shards share a log */
    const int code = dispatch(argc, argv);
    const bool flushed = fflush(stdout) == 0;
    if (flushed && !ferror(stdout)) return code;
    fprintf(stderr, "plumbline: cannot write to standard output: %s\n", strerror(flushed ? EIO : errno));
    return CLI_EXIT_ERROR;
}
