#include "tests/support/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TIME_LIMIT = 300 }; /* seconds; it only ends a hang */

process_result program_run_list(arena *a, const char *folder, const char *const *arguments)
{
    size_t count = 0;
    while (arguments[count])
        count++;
    const char **argv = ARENA_NEW(a, const char *, count + 2);
    assert_non_null(argv);
    const char *program = getenv("PLUMBLINE");
    argv[0] = program ? program : "build/plumbline";
    memcpy(argv + 1, arguments, count * sizeof *argv);

    process_result result;
    diag d = {0};
    const mb_status status =
        process_run(a, &(process_request){.argv = argv, .folder = folder, .time_limit = TIME_LIMIT}, &result, &d);
    /* A sanitizer exits with 1, which a test could take for the verdict that it expects. */
    if (result.ending != PROCESS_EXITED || strstr(result.errors, "Sanitizer") ||
        strstr(result.errors, ": runtime error: ")) {
        fputs(result.errors, stderr);
        assert_ok(status, &d);
        fail_msg("%s", "a sanitizer reported a fault");
    }
    diag_free(&d);
    return result;
}

void program_expect_exit(process_result result, int code, const char *file, int line)
{
    if (result.exit_code == code) return;
    fprintf(stderr, "the exit code is %d, not %d\n%s%s", result.exit_code, code, result.output, result.errors);
    _fail(file, line);
}
