/* packaging/completion.c: prints the completion for bash, from the tables of the commands. It runs at build time. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/arguments.h"

static void print_choices(const cli_command *command, const cli_option *option)
{
    printf("        '%s --%s') words='", command->name, option->name);
    for (const char *c = option->argument; *c; c++)
        putchar(*c == '|' ? ' ' : *c);
    puts("' ;;");
}

static void print_command(arena *a, const cli_command *command)
{
    const cli_options options = cli_options_of(a, command);
    for (size_t i = 0; i < options.count; i++)
        if (options.items[i].argument && strchr(options.items[i].argument, '|'))
            print_choices(command, &options.items[i]);
    printf("        '%s '*) options='", command->name);
    for (size_t i = 0; i < options.count; i++)
        printf(" --%s", options.items[i].name);
    puts("' ;;");
}

int main(void)
{
    arena a = {0};
    puts("# Completion of plumbline's commands and options. Anything else is a file.\n"
         "_plumbline() {\n"
         "    local current=${COMP_WORDS[COMP_CWORD]} words='' options=''\n"
         "    case \"${COMP_WORDS[1]} ${COMP_WORDS[COMP_CWORD - 1]}\" in");
    for (const cli_command *const *command = cli_commands; *command; command++)
        print_command(&a, *command);
    fputs("    esac\n"
          "    [[ $current != -* ]] || words=$options\n"
          "    ((COMP_CWORD > 1)) || words='--help --version",
          stdout);
    for (const cli_command *const *command = cli_commands; *command; command++)
        printf(" %s", (*command)->name);
    puts("'\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
         "}\n"
         "complete -o default -F _plumbline plumbline");
    const bool failed = a.failed || fflush(stdout) != 0;
    arena_free(&a);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
