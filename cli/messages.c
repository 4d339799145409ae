#include "cli/messages.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/format.h"
#include "cli/command.h"
#include "reports/terminal.h"

int cli_conclude(mb_status status, diag *d, bool quiet)
{
    for (size_t i = 0; i < d->count; i++) {
        const diag_entry *entry = &d->entries[i];
        if (quiet && status == MB_OK && entry->level == DIAG_NOTE) continue;
        const record_diagnostic shown = record_diagnostic_of(entry);
        if (!shown.file) fputs("plumbline: ", stderr);
        terminal_print_diagnostic(stderr, &shown);
    }
    if (d->lost) fputs("plumbline: out of memory\n", stderr);
    diag_free(d);
    return status == MB_OK ? EXIT_SUCCESS : CLI_EXIT_ERROR;
}

int cli_wrong_usage(const char *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_new_list(format, arguments);
    va_end(arguments);
    fprintf(stderr, "plumbline: %s\nSee `plumbline %s%s--help`.\n", text ? text : format, command, *command ? " " : "");
    free(text);
    return CLI_EXIT_ERROR;
}
