/* cli/run_bar.h: the progress of one run, on standard error. It appears on a terminal only, once a run proves long. */
#ifndef CLI_RUN_BAR_H
#define CLI_RUN_BAR_H
#include <stdbool.h>

typedef struct {
    double end_time;     /* of the model */
    double started, due; /* on the clock; `due` is that of the next drawing, and infinite if there is no bar */
    bool shown;
} run_bar;

run_bar run_bar_start(double end_time, bool wanted);
void run_bar_show(run_bar *bar, double t); /* cheap enough for every step */
void run_bar_wipe(const run_bar *bar);
#endif
