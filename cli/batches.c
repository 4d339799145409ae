#include "cli/batches.h"

#include "base/process.h"
#include "base/text.h"
#include "batch/batch.h"
#include "cli/arguments.h"
#include "cli/messages.h"
#include "reports/terminal.h"

/* `start`, then each word after a blank, as one would type it. */
static const char *typed(arena *a, const char *start, const char *const *words, size_t count)
{
    text_buffer line = {0};
    text_add(&line, start);
    for (size_t i = 0; i < count && words[i]; i++) {
        const char *quoted = process_quote(a, words[i]);
        if (quoted) text_format(&line, " %s", quoted);
    }
    const char *result = arena_text(a, text_view(&line));
    a->failed = a->failed || line.failed;
    text_free(&line);
    return result;
}

batch_request cli_batch_request(cli_arguments *arguments)
{
    arena *a = &arguments->arena;
    return (batch_request){.paths = arguments->operands.items,
                           .path_count = arguments->operands.count,
                           .output = arguments->output,
                           .model = cli_model_options(arguments),
                           .at_once = (size_t)arguments->jobs,
                           .timeout = arguments->timeout,
                           .limits = limits_default(),
                           .command = typed(a, "plumbline", arguments->words, CLI_MANY),
                           .repeated_options = typed(a, "", arguments->repeated.items, arguments->repeated.count),
                           .force = arguments->force,
                           .legacy_solver = arguments->legacy_solver,
                           .results = arguments->results,
                           .model_path = arguments->model};
}

/* Notes are left to the reports, since a batch has many. */
static void print_warnings_and_errors(const model_record *record)
{
    for (size_t i = 0; i < record->diagnostics.count; i++) {
        const record_diagnostics one = {.items = &record->diagnostics.items[i], .count = 1};
        if (one.items->level != DIAG_NOTE) terminal_print_recorded_diagnostics(stderr, &one);
    }
}

static void print_outcome(const job_kind *kind, const batch_record *batch, const char *output, bool quiet)
{
    terminal_print_recorded_diagnostics(stderr, &batch->diagnostics);
    for (size_t i = 0; i < batch->models.count; i++)
        print_warnings_and_errors(batch->models.items[i]);
    const bool is_one_model = batch->models.count == 1 && batch->passed_over.count == 0 && !batch->diagnostics.count;
    if (!is_one_model || kind->migration || batch->partial || quiet) {
        terminal_print_batch(stdout, batch, output, quiet);
        return;
    }
    const model_record *record = batch->models.items[0];
    terminal_print_model(stdout, record, kind == &job_compare || kind == &job_converge);
    if (record->note) printf("\nThe note is %s/%s\n", output, record->note);
}

int cli_run_batch(const job_kind *kind, const batch_request *request, const cli_arguments *arguments)
{
    diag d = {0};
    batch_record batch = {0};
    const mb_status status = arguments->arena.failed
                                 ? diag_no_memory(&d)
                                 : batch_run(kind, request, arguments->quiet ? NULL : stderr, &batch, &d);
    if (status == MB_OK) print_outcome(kind, &batch, request->output, arguments->quiet);
    const int code = verdict_exit_code(batch_record_verdict(&batch));
    batch_record_free(&batch);
    return cli_conclude(status, &d, arguments->quiet) ? CLI_EXIT_ERROR : code;
}
