#include "reports/drawing/gnuplot.h"

#include "base/process.h"

#define GNUPLOT_SECONDS 120

static mb_status run(arena *a, process_request request, const char *file, diag *d)
{
    const char *const argv[] = {"gnuplot", "-d", file, NULL};
    request.argv = argv;
    request.discard_output = true;
    process_result result;
    const mb_status status = process_run(a, &request, &result, d);
    if (result.ending == PROCESS_NOT_INSTALLED) diag_remedy(d, "install it (on Debian: apt install gnuplot-nox)");
    return status;
}

mb_status gnuplot_run(arena *a, const text_buffer *script, const char *folder, diag *d)
{
    if (script->failed) return diag_no_memory(d);
    const process_request request = {
        .folder = folder, .input = script->data, .input_length = script->length, .time_limit = GNUPLOT_SECONDS};
    return run(a, request, NULL, d);
}

mb_status gnuplot_run_file(arena *a, const char *file, const char *folder, const volatile sig_atomic_t *stop, diag *d)
{
    return run(a, (process_request){.folder = folder, .stop = stop}, file, d);
}
