#include "reports/progress.h"

#include <math.h>

#include "base/clock.h"
#include "reports/terminal.h"

enum { BAR_WIDTH = 24, VERDICT_WIDTH = 9 };
#define WIPE "\r\033[K"

static void draw_bar(const progress *p)
{
    fputs(WIPE "[", p->to);
    for (size_t i = 0; i < BAR_WIDTH; i++)
        fputc(i * p->total < p->done * BAR_WIDTH ? '#' : '.', p->to);
    fprintf(p->to, "] %zu/%zu", p->done, p->total);
    if (p->troubled) fprintf(p->to, ", %zu not passed", p->troubled);
    if (p->done > 0 && p->done < p->total)
        fprintf(p->to, ", about %.0f s left",
                ceil((clock_seconds() - p->started) * (double)(p->total - p->done) / (double)p->done));
    fflush(p->to);
}

progress progress_start(FILE *to, size_t total)
{
    const progress p = {.to = to, .total = total, .started = clock_seconds(), .bar = to && terminal_is_interactive(to)};
    if (p.bar) draw_bar(&p);
    return p;
}

void progress_model_done(progress *p, const model_record *record)
{
    const verdict v = model_record_verdict(record);
    p->done++;
    p->troubled += v != VERDICT_PASS;
    if (p->bar) draw_bar(p);
    if (p->bar || !p->to) return;
    fprintf(p->to, "[%zu/%zu] %-*s", p->done, p->total, VERDICT_WIDTH, verdict_name(v));
    terminal_print_text(p->to, record->name);
    fprintf(p->to, " (%.1f s)\n", record->seconds);
    fflush(p->to);
}

void progress_end(progress *p)
{
    if (!p->bar) return;
    fputs(WIPE, p->to);
    fflush(p->to);
}
