#include "cli/help.h"

#include <string.h>

#include "cli/arguments.h"

enum { WIDTH = 100, COMMAND_COLUMN = 12, OPTION_COLUMN = 32 };

/* The line stands at `indent` already. A line end in the text is kept. */
static void print_wrapped(FILE *out, const char *text, int indent)
{
    for (int column = indent; *text;) {
        const int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > WIDTH) column = fprintf(out, "\n%*s", indent, "") - 1;
        column += fprintf(out, "%s%.*s", column > indent ? " " : "", length, text);
        text += length;
        if (*text == '\n') column = fprintf(out, "\n%*s", indent, "") - 1;
        if (*text) text++;
    }
    fputc('\n', out);
}

/* After a term of `used` columns, on its line if there is room. */
static void print_explanation(FILE *out, int used, const char *text, int column)
{
    if (used + 2 > column) {
        fputc('\n', out);
        used = 0;
    }
    fprintf(out, "%*s", column - used, "");
    print_wrapped(out, text, column);
}

void cli_print_overview(FILE *out)
{
    fputs("usage: plumbline COMMAND [ARGUMENTS]\n\n"
          "Moves FreeDyn multibody models to YAML, runs them, and checks their results.\n\ncommands:\n",
          out);
    for (const cli_command *const *command = cli_commands; *command; command++)
        print_explanation(out, fprintf(out, "  %s", (*command)->name), (*command)->summary, COMMAND_COLUMN);
    fputs("\n`plumbline COMMAND --help` explains a command, and `plumbline --version` gives the version.\n"
          "Exit codes: 0 pass, 1 fail, 2 error or wrong usage, 3 unproven.\n",
          out);
}

static void print_option(FILE *out, const cli_option *option)
{
    int used = option->letter ? fprintf(out, "  -%c, ", option->letter) : fprintf(out, "      ");
    used += fprintf(out, "--%s", option->name);
    if (option->argument) used += fprintf(out, " %s", option->argument);
    print_explanation(out, used, option->help, OPTION_COLUMN);
}

void cli_print_help(FILE *out, arena *a, const cli_command *command)
{
    fprintf(out, "usage: plumbline %s %s\n\n", command->name, command->usage);
    print_wrapped(out, command->description, 0);
    fputs("\noptions:\n", out);
    const cli_options options = cli_options_of(a, command);
    for (size_t i = 0; i < options.count; i++) {
        if (i > 0 && options.items[i].kind == CLI_OVERRIDE && options.items[i - 1].kind != CLI_OVERRIDE)
            fputs("\nchanges to the model, which never change a check's limit:\n", out);
        print_option(out, &options.items[i]);
    }
}
