#include "cli/batches.h"

#include <string.h>

#include "base/lookup.h"
#include "base/process.h"
#include "base/text.h"
#include "batch/batch.h"
#include "cli/arguments.h"
#include "cli/messages.h"
#include "reports/terminal.h"
#include "reports/text/wording.h"

enum { MOST_SHARDS = 10000 };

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
                           .previous = arguments->previous,
                           .failed = arguments->failed,
                           .baseline = arguments->baseline,
                           .command = typed(a, "plumbline", arguments->words, CLI_MANY),
                           .repeated_options = typed(a, "", arguments->repeated.items, arguments->repeated.count),
                           .force = arguments->force,
                           .legacy_solver = arguments->legacy_solver,
                           .results = arguments->results,
                           .model_path = arguments->model};
}

/* Notes are left to the reports, since a batch has many. What concerns several models is said once. */
static void print_warnings_and_errors(const batch_record *batch)
{
    arena a = {0};
    lookup said = {0};
    for (size_t m = 0; m < batch->models.count; m++)
        for (size_t i = 0; i < batch->models.items[m]->diagnostics.count; i++) {
            const record_diagnostic *entry = &batch->models.items[m]->diagnostics.items[i];
            const size_t count = said.count;
            if (entry->level != DIAG_NOTE && lookup_add_name(&said, &a, wording_diagnostic(&a, entry), count) >= count)
                terminal_print_diagnostic(stderr, entry);
        }
    arena_free(&a);
}

static void print_outcome(const job_kind *kind, const batch_record *batch, const char *output, bool quiet)
{
    for (size_t i = 0; i < batch->diagnostics.count; i++)
        if (!quiet || batch->diagnostics.items[i].level != DIAG_NOTE)
            terminal_print_diagnostic(stderr, &batch->diagnostics.items[i]);
    print_warnings_and_errors(batch);
    const bool is_one_model = batch->models.count == 1 && batch->models_found == 1 && batch->passed_over.count == 0 &&
                              !batch->diagnostics.count && !batch->previous;
    if (!is_one_model || !kind || kind->migration || batch->partial || quiet) {
        terminal_print_batch(stdout, batch, output, quiet);
        return;
    }
    const model_record *record = batch->models.items[0];
    terminal_print_model(stdout, record, kind == &job_compare || kind == &job_converge);
    if (record->note) printf("\nThe note is %s/%s\n", output, record->note);
}

int cli_conclude_batch(const job_kind *kind, mb_status status, batch_record *batch, const cli_arguments *arguments,
                       diag *d)
{
    if (status == MB_OK) print_outcome(kind, batch, arguments->output, arguments->quiet);
    const int code = verdict_exit_code(batch_record_verdict(batch));
    batch_record_free(batch);
    return cli_conclude(status, d, arguments->quiet) ? CLI_EXIT_ERROR : code;
}

static mb_status read_shard(const char *text, batch_request *request, diag *d)
{
    arena a = {0};
    const size_t length = strcspn(text, "/");
    const char *first = arena_slice(&a, text, length);
    long index = 0, count = 0;
    const bool sound = first && text[length] && number_parse_integer(first, &index) &&
                       number_parse_integer(text + length + 1, &count) && index >= 1 && index <= count &&
                       count <= MOST_SHARDS;
    arena_free(&a);
    request->shard_index = (size_t)index;
    request->shard_count = (size_t)count;
    if (sound) return MB_OK;
    diag_error(d, DIAG_NOWHERE, "--shard needs I/N, such as 2/8, not \"%s\"", text);
    diag_remedy(d, "I counts from 1 to N, and N is at most %d", MOST_SHARDS);
    return MB_BAD_INPUT;
}

int cli_run_batch(const job_kind *kind, const batch_request *request, const cli_arguments *arguments)
{
    diag d = {0};
    batch_record batch = {0};
    batch_request own = *request;
    mb_status status = arguments->arena.failed ? diag_no_memory(&d) : MB_OK;
    if (status == MB_OK && arguments->shard) status = read_shard(arguments->shard, &own, &d);
    if (status == MB_OK) status = batch_run(kind, &own, arguments->quiet ? NULL : stderr, &batch, &d);
    return cli_conclude_batch(kind, status, &batch, arguments, &d);
}
