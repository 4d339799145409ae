/* base/process.h: running another program, without a shell. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H
#include <signal.h>

#include "base/arena.h"

#define PROCESS_CAPTURE_LIMIT ((size_t)256 << 20) /* of each stream */

typedef struct {
    const char *const *argv; /* ends with NULL. argv[0] is looked for in PATH, or is a path from our own folder */
    const char *folder;      /* where it runs; NULL: here */
    const char *input;       /* its standard input; NULL: empty */
    size_t input_length;
    bool discard_output;
    double time_limit;                 /* in seconds; 0: none */
    const volatile sig_atomic_t *stop; /* may be NULL; the child is killed once a signal handler has set it */
} process_request;

typedef enum {
    PROCESS_NOT_STARTED,
    PROCESS_NOT_INSTALLED,
    PROCESS_EXITED,
    PROCESS_KILLED, /* by a signal that we did not send */
    PROCESS_TIMED_OUT,
    PROCESS_STOPPED
} process_ending;

typedef struct {
    process_ending ending;
    int exit_code;               /* -1 unless it exited */
    int signal;                  /* if it was killed */
    const char *output, *errors; /* in the arena, with a NUL after them; never NULL */
    size_t output_length, errors_length;
} process_result;

/* Gives MB_OK only for an exit code of 0, and MB_INTERRUPTED for a stop. Otherwise d says what happened, with the
 * child's last line of errors; the caller may add a remedy. *out is filled in every case. The child has a process group
 * of its own, which is killed when the child ends or when we do, even by SIGKILL. */
mb_status process_run(arena *a, const process_request *request, process_result *out, diag *d);

/* Splits a command into words as a shell does, with '...', "..." and backslashes, but expands nothing. The list ends
 * with NULL. An empty command and an open quote are errors. */
mb_status process_split(arena *a, const char *command, const char ***words, size_t *count, diag *d);
/* The word as one would type it into a shell. NULL without memory. */
char *process_quote(arena *a, const char *word);
#endif
