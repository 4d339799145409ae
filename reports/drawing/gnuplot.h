/* reports/drawing/gnuplot.h: running gnuplot, without a shell and without the user's start-up file. */
#ifndef REPORTS_DRAWING_GNUPLOT_H
#define REPORTS_DRAWING_GNUPLOT_H
#include "base/process.h"
#include "base/text.h"
#include <signal.h>

/* With a time limit. What it draws is the output in *out. */
mb_status gnuplot_run(arena *a, const text_buffer *script, process_result *out, diag *d);
/* A script in a file of that folder holds a film, which takes as long as it has frames. `stop` is as for process_run.
 */
mb_status gnuplot_run_file(arena *a, const char *file, const char *folder, const volatile sig_atomic_t *stop, diag *d);
#endif
