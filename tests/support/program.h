/* tests/support/program.h: runs the built program, which `make test` names in PLUMBLINE. */
#ifndef TESTS_SUPPORT_PROGRAM_H
#define TESTS_SUPPORT_PROGRAM_H
#include "base/process.h"
#include "tests/support/testing.h"

/* program_run(&scratch->arena, "run", path, "-o", result) gives exit_code, output and errors. It runs in the project's
 * root, or in `folder`. A crash, a hang or a sanitizer's report fails the test. */
#define program_run(a, ...) program_run_in(a, NULL, __VA_ARGS__)
#define program_run_in(a, folder, ...) program_run_list(a, folder, (const char *const[]){__VA_ARGS__, NULL})
process_result program_run_list(arena *a, const char *folder, const char *const *arguments);

/* Prints what the program wrote if its exit code is another. */
#define assert_exit(result, code) program_expect_exit(result, code, __FILE__, __LINE__)
void program_expect_exit(process_result result, int code, const char *file, int line);
#endif
