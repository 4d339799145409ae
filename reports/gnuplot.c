#include "reports/gnuplot.h"

#include "base/process.h"

#define GNUPLOT_SECONDS 120

mb_status gnuplot_run(arena *a, const text_buffer *script, const char *folder, const char *file, diag *d)
{
    if (script && script->failed) return diag_no_memory(d);
    const process_request request = {.argv = (const char *const[]){"gnuplot", "-d", file, NULL},
                                     .folder = folder,
                                     .input = script ? script->data : NULL,
                                     .input_length = script ? script->length : 0,
                                     .discard_output = true,
                                     .time_limit = script ? GNUPLOT_SECONDS : 0};
    process_result result;
    const mb_status status = process_run(a, &request, &result, d);
    if (result.ending == PROCESS_NOT_INSTALLED) diag_remedy(d, "install it (on Debian: apt install gnuplot-nox)");
    return status;
}
