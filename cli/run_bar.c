#include "cli/run_bar.h"

#include <math.h>
#include <stdio.h>

#include "base/clock.h"
#include "reports/terminal.h"

#define FIRST_DELAY 0.5 /* s */
#define INTERVAL 0.1
#define WIPE "\r\033[K"

run_bar run_bar_start(double end_time, bool wanted)
{
    const double now = clock_seconds();
    const bool visible = wanted && terminal_is_interactive(stderr);
    return (run_bar){end_time, now, visible ? now + FIRST_DELAY : INFINITY, false};
}

void run_bar_show(run_bar *bar, double t)
{
    static const char full[] = "########################", empty[] = "........................";
    if (isinf(bar->due)) return;
    const double now = clock_seconds();
    if (now < bar->due) return;
    bar->due = now + INTERVAL;
    bar->shown = true;
    const double share = fmin(t / bar->end_time, 1);
    const int filled = (int)(share * (sizeof full - 1));
    fprintf(stderr, WIPE "[%.*s%s] t = %.4g of %g", filled, full, empty + filled, t, bar->end_time);
    if (share > 0) fprintf(stderr, ", about %.0f s left", ceil((now - bar->started) * (1 - share) / share));
}

void run_bar_wipe(const run_bar *bar)
{
    if (bar->shown) fputs(WIPE, stderr);
}
