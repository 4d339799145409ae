/* packaging/manual.c: prints the manual page, from the tables that also drive the help. It runs at build time. */
#include <stdio.h>
#include <stdlib.h>

#include "cli/arguments.h"

/* As roff text, on lines of its own. An empty line starts a paragraph. */
static void print_text(const char *text)
{
    fputs("\\&", stdout);
    for (; *text; text++) {
        if (text[0] == '\n' && text[1] == '\n') {
            fputs("\n.PP\n\\&", stdout);
            text++;
        } else if (*text == '\n') {
            fputs("\n.br\n\\&", stdout);
        } else if (*text == '\\') {
            fputs("\\e", stdout);
        } else if (*text == '-') {
            fputs("\\-", stdout);
        } else {
            putchar(*text);
        }
    }
    putchar('\n');
}

static void print_option(arena *a, const cli_option *option)
{
    const char *letter = option->letter ? arena_format(a, "-%c, ", option->letter) : "";
    const char *term = arena_format(a, "%s--%s %s", letter, option->name, option->argument ? option->argument : "");
    puts(".TP\n.B");
    print_text(term ? term : "");
    print_text(option->help);
}

/* The overrides are the same for all commands, so they have a section of their own. */
static void print_options(arena *a, const cli_command *command, bool overrides)
{
    const cli_options options = cli_options_of(a, command);
    for (size_t i = 0; i < options.count; i++)
        if ((options.items[i].kind == CLI_OVERRIDE) == overrides) print_option(a, &options.items[i]);
}

static void print_command(arena *a, const cli_command *command)
{
    printf(".SS %s\n.B plumbline %s\n", command->name, command->name);
    print_text(command->usage);
    puts(".PP");
    print_text(command->description);
    print_options(a, command, false);
    if (command->overrides) puts(".PP\nIt also takes the options under CHANGES TO THE MODEL.");
}

int main(void)
{
    arena a = {0};
    puts(".TH PLUMBLINE 1 \"\" \"plumbline " PLUMBLINE_VERSION "\" \"User Commands\"\n"
         ".nh\n.ad l\n"
         ".SH NAME\n"
         "plumbline \\- migrate FreeDyn multibody models, run them, and check their physics\n"
         ".SH SYNOPSIS\n"
         ".B plumbline\n.I COMMAND\n.RI [ ARGUMENTS ]\n"
         ".SH DESCRIPTION\n"
         "plumbline moves FreeDyn models to YAML, shows that they still give FreeDyn's results, checks that results\n"
         "obey physics, and writes validation notes.\n"
         ".PP\n"
         "A MODEL is a .yaml or .fds file. A PATH is one model, or a folder that is searched recursively. A RESULT is\n"
         "a .csv, or a set of FreeDyn's files that is named by any one of them. Inputs are never changed.\n"
         ".SH COMMANDS");
    for (const cli_command *const *command = cli_commands; *command; command++)
        print_command(&a, *command);
    puts(".SH CHANGES TO THE MODEL\nThese never change a check's limit.");
    print_options(&a, &(cli_command){.name = "", .overrides = true}, true);
    puts(".SH EXIT STATUS\n"
         ".TP\n0\npass: measured, and within its limit.\n"
         ".TP\n1\nfail: measured, and outside it.\n"
         ".TP\n2\nerror: something could not be read, run or written, or the command line is wrong.\n"
         ".TP\n3\nunproven: the evidence is missing or too coarse, or no model was found.\n"
         ".SH ENVIRONMENT\n"
         ".TP\n.B NO_COLOR\nSwitches colour off.\n"
         ".TP\n.B TMPDIR\nThe folder for the frames of a run.\n"
         ".SH SEE ALSO\n"
         "The full manual is in @PREFIX@/share/doc/plumbline, and the examples and schemas are in\n"
         "@PREFIX@/share/plumbline.");
    const bool failed = a.failed || fflush(stdout) != 0;
    arena_free(&a);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
