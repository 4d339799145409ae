/* reports/gnuplot.h: running gnuplot, without a shell and without the user's start-up file. */
#ifndef REPORTS_GNUPLOT_H
#define REPORTS_GNUPLOT_H
#include "base/text.h"

/* In `folder`. The script may be `file`, a name within that folder, instead of a text; the other one is NULL. A file
 * holds a film, which takes as long as it has frames, so only a text has a time limit. */
mb_status gnuplot_run(arena *a, const text_buffer *script, const char *folder, const char *file, diag *d);
#endif
