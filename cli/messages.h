/* cli/messages.h: diagnostics on standard error. */
#ifndef CLI_MESSAGES_H
#define CLI_MESSAGES_H
#include "base/diag.h"

/* Prints and frees the diagnostics, without the notes if `quiet`, and gives the exit code of that status. */
int cli_conclude(mb_status status, diag *d, bool quiet);
/* Prints a fault of the command line, and gives its exit code. */
int cli_wrong_usage(const char *command, const char *format, ...) PRINTF_LIKE(2, 3);
#endif
