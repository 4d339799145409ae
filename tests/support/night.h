/* tests/support/night.h: a scratch folder with small models, in which the commands of a nightly job are run. */
#ifndef TESTS_SUPPORT_NIGHT_H
#define TESTS_SUPPORT_NIGHT_H
#include <sys/resource.h>

#include "findings/summary.h"
#include "tests/support/program.h"

/* Writes models/NAME.yaml: a mass on a spring, which passes in 50 steps. `more` joins the solver's keys, or is "". */
void night_model(scratch_folder *s, const char *name, double stiffness, const char *more);
#define NIGHT_LOSSY                                                                                                    \
    "alpha: -0.3, step: 0.05, end_time: 200" /* as `more`: it loses energy, and fails on nothing else                  \
                                              */
#define NIGHT_ENDLESS "step: 1e-3, end_time: 1e5"

/* In the scratch folder, and without gnuplot, which would take most of the time. */
#define night_run(s, ...) night_run_list(s, (const char *const[]){__VA_ARGS__, NULL})
process_result night_run_list(scratch_folder *s, const char *const *arguments);
const char *night_first_line(scratch_folder *s, const char *text);
bool night_has(scratch_folder *s, const char *name); /* a file */
void night_remove(scratch_folder *s, const char *name);

/* Harsher circumstances for a run that is not waited for. Its standard output goes to the file "output". */
typedef struct {
    rlim_t largest_file; /* 0: no limit */
    bool closed_pipes;   /* nobody reads its output and its errors */
    bool unprivileged;   /* so that permissions hold even if the tests are run as root */
} night_hardship;
#define night_start(s, hardship, ...)                                                                                  \
    night_start_list(s, hardship, (const char *const[]){"plumbline", __VA_ARGS__, NULL})
pid_t night_start_list(scratch_folder *s, night_hardship hardship, const char *const *words);
int night_wait(pid_t process);        /* its exit code; -1 if it was killed */
pid_t night_worker_of(pid_t process); /* waits until it has a child */
#endif
