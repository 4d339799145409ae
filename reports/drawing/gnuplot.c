#include "reports/drawing/gnuplot.h"

#include "base/process.h"

#define GNUPLOT_SECONDS 120

static mb_status run(arena *a, process_request request, const char *file, process_result *out, diag *d)
{
    const char *const argv[] = {"gnuplot", "-d", file, NULL};
    request.argv = argv;
    const mb_status status = process_run(a, &request, out, d);
    if (out->ending == PROCESS_NOT_INSTALLED) diag_remedy(d, "install it (on Debian: apt install gnuplot-nox)");
    return status;
}

mb_status gnuplot_run(arena *a, const text_buffer *script, process_result *out, diag *d)
{
    if (script->failed) return diag_no_memory(d);
    const process_request request = {
        .input = script->data, .input_length = script->length, .time_limit = GNUPLOT_SECONDS};
    return run(a, request, NULL, out, d);
}

mb_status gnuplot_run_file(arena *a, const char *file, const char *folder, const volatile sig_atomic_t *stop, diag *d)
{
    process_result result;
    return run(a, (process_request){.folder = folder, .discard_output = true, .stop = stop}, file, &result, d);
}
