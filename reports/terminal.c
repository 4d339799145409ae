#include "reports/terminal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/path.h"
#include "reports/overview/attention.h"
#include "reports/text/escape.h"
#include "reports/text/outcome.h"
#include "reports/text/wording.h"

enum { VERDICT_WIDTH = 10, WIDEST_NAME = 48, LONGEST_FULL_TABLE = 50 };

bool terminal_is_interactive(FILE *to)
{
    return isatty(fileno(to)) && !text_equal(getenv("TERM"), "dumb");
}

/* The columns of a terminal; 0 for a log, whose lines stay whole so that they can be searched. */
static size_t line_width(FILE *to)
{
    struct winsize size;
    return terminal_is_interactive(to) && ioctl(fileno(to), TIOCGWINSZ, &size) == 0 && size.ws_col >= 40 ? size.ws_col
                                                                                                         : 0;
}

static void pad(FILE *to, size_t used, size_t width)
{
    for (; used < width; used++)
        fputc(' ', to);
}

static void print_text(FILE *to, const char *text, size_t width)
{
    text_buffer safe = {0};
    escape_plain(&safe, text);
    fputs(text_view(&safe), to);
    pad(to, escape_width(text_view(&safe)), width);
    text_free(&safe);
}

void terminal_print_text(FILE *to, const char *text)
{
    print_text(to, text, 0);
}

static void print_coloured(FILE *to, verdict v, const char *text, size_t width)
{
    static const char *const colours[] = {[VERDICT_PASS] = "32",     [VERDICT_FAIL] = "1;31", [VERDICT_ERROR] = "1;35",
                                          [VERDICT_UNPROVEN] = "33", [VERDICT_SKIPPED] = "2", [VERDICT_WAIVED] = "36"};
    const char *no_colour = getenv("NO_COLOR");
    const bool coloured = terminal_is_interactive(to) && !(no_colour && *no_colour);
    if (coloured) fprintf(to, "\033[%sm", colours[v]);
    print_text(to, text, 0);
    if (coloured) fputs("\033[0m", to);
    pad(to, escape_width(text), width);
}

static void print_paragraph(FILE *to, size_t indent, const char *text)
{
    if (!text || !*text) return;
    text_buffer safe = {0};
    escape_plain(&safe, text);
    const size_t width = line_width(to);
    size_t column = 0;
    for (const char *word = text_view(&safe); *word;) {
        const size_t length = strcspn(word, " ");
        if (column > 0 && width > 0 && column + length + 1 >= width) {
            fputc('\n', to);
            column = 0;
        }
        const size_t gap = column == 0 ? indent : 1;
        pad(to, 0, gap);
        fwrite(word, 1, length, to);
        column += gap + length;
        word += length + (word[length] == ' ');
    }
    fputc('\n', to);
    text_free(&safe);
}

void terminal_print_outcome(FILE *to, verdict v, const char *outcome)
{
    print_coloured(to, v, wording_verdict(v), 0);
    fputs(": ", to);
    print_text(to, outcome, 0);
    fputc('\n', to);
}

void terminal_print_item(FILE *to, verdict v, const char *word, const char *name, const char *remark)
{
    fputs("  ", to);
    print_coloured(to, v, word, VERDICT_WIDTH);
    print_text(to, name, 0);
    fputc('\n', to);
    print_paragraph(to, 2 + VERDICT_WIDTH, remark);
}

void terminal_print_table(FILE *to, const finding_table *table)
{
    const size_t columns = table->column_count;
    size_t *widths = columns ? calloc(columns, sizeof *widths) : NULL;
    if (!widths) return;
    for (size_t i = 0; i < table->cells.count; i++) {
        const size_t width = escape_width(table->cells.items[i]);
        if (width > widths[i % columns]) widths[i % columns] = width;
    }
    print_paragraph(to, 2, table->title);
    for (size_t i = 0; i < table->cells.count; i++) {
        const bool last = i % columns == columns - 1 || i + 1 == table->cells.count;
        fputs(i % columns == 0 ? "    " : "  ", to);
        print_text(to, table->cells.items[i], last ? 0 : widths[i % columns]);
        if (last) fputc('\n', to);
    }
    free(widths);
}

static void print_finding(FILE *to, arena *a, const model_record *record, const finding *f)
{
    const size_t indent = 2 + VERDICT_WIDTH;
    fputs("  ", to);
    print_coloured(to, f->verdict, verdict_name(f->verdict), VERDICT_WIDTH);
    print_text(to, wording_title(a, record, f), 0);
    if (!isnan(f->value)) fprintf(to, ": %s", wording_value(f).text);
    if (!isnan(f->value) && !isnan(f->limit)) fprintf(to, " (limit %s)", wording_figure(f->limit).text);
    fputs(f->counts ? "\n" : ", does not count\n", to);
    print_paragraph(to, indent, f->message);
    if (f->remedy && f->verdict != VERDICT_PASS)
        print_paragraph(to, indent, wording_format(a, "What to do: %s", wording_sentence(a, f->remedy)));
    print_paragraph(to, indent, f->creeping);
    if (f->waiver.reason) print_paragraph(to, indent, wording_waiver(a, f));
}

void terminal_print_model(FILE *to, const model_record *record, bool with_tables)
{
    arena a = {0};
    terminal_print_outcome(to, model_record_verdict(record),
                           wording_format(&a, "%s: %s", record->name, outcome_of_model(&a, record)));
    for (size_t i = 0; i < record->findings.all.count; i++) {
        const finding *f = record->findings.all.items[i];
        print_finding(to, &a, record, f);
        for (size_t j = 0; with_tables && j < f->details.count; j++)
            print_paragraph(to, 2 + VERDICT_WIDTH, f->details.items[j]);
        for (size_t j = 0; with_tables && j < f->tables.count; j++) {
            fputc('\n', to);
            terminal_print_table(to, f->tables.items[j]);
        }
    }
    arena_free(&a);
}

static void print_row(FILE *to, arena *a, const model_record *record, size_t name_width)
{
    const verdict overall = model_record_verdict(record);
    print_text(to, record->name, name_width);
    fputs("  ", to);
    print_coloured(to, overall, verdict_name(overall), VERDICT_WIDTH);
    if (record->migration) {
        const record_answers of = model_record_answers(record);
        print_coloured(to, of.converted, wording_answer(of.converted), 11);
        print_coloured(to, of.matches, wording_answer(of.matches), 19);
        print_coloured(to, of.physics, wording_answer(of.physics), 15);
        verdict colour;
        const char *own = outcome_of_freedyn(record, &colour);
        print_coloured(to, colour, own, 0);
    } else {
        const finding *f = model_record_decisive(record);
        const char *share = f ? wording_share(a, f) : "";
        if (f) fprintf(to, "%s%s%s", wording_check(f->check), *share ? ", " : "", share);
        if (model_record_has_waived(record)) fputs(" (under a waiver)", to);
        if (record->changed_limits.count) fputs(" (changed limits)", to);
    }
    fputc('\n', to);
}

static bool is_remarkable(const model_record *record)
{
    return model_record_verdict(record) != VERDICT_PASS || model_record_freedyn_fault(record) ||
           model_record_news(record) != NEWS_NONE || model_record_has_waived(record);
}

static void print_rows(FILE *to, arena *a, const batch_record *batch)
{
    size_t name_width = strlen("model"), shown = 0;
    for (size_t i = 0; i < batch->models.count; i++) {
        const size_t width = escape_width(batch->models.items[i]->name);
        if (width > name_width && width <= WIDEST_NAME) name_width = width;
    }
    for (size_t i = 0; i < batch->models.count; i++) {
        if (batch->models.count > LONGEST_FULL_TABLE && !is_remarkable(batch->models.items[i])) continue;
        if (shown++ == 0)
            fprintf(to, "\n%-*s  verdict   %s\n", (int)name_width, "model",
                    batch->migration ? "converted  FreeDyn's numbers  obeys physics  FreeDyn's own result"
                                     : "worst check");
        print_row(to, a, batch->models.items[i], name_width);
    }
    if (shown > 0 && shown < batch->models.count)
        fprintf(to, "and %zu more that passed\n", batch->models.count - shown);
}

static void print_attention(FILE *to, arena *a, const model_record *record)
{
    const finding *fault = model_record_freedyn_fault(record);
    bool named = false;
    for (size_t i = 0; i < record->findings.all.count; i++) {
        const finding *f = record->findings.all.items[i];
        const bool moves = f == model_record_shift(record) && f->verdict == VERDICT_FAIL;
        const bool is_due = f->creeping || attention_waiver_is_ending(f, record->date);
        if (f != fault && !moves && !is_due && !(f->counts && verdict_needs_attention(f->verdict))) continue;
        if (!named) {
            fputc('\n', to);
            print_paragraph(to, 0, record->name);
        }
        named = true;
        print_finding(to, a, record, f);
    }
}

/* NULL if there is no news of this model. */
static const char *word_for_news(const model_record *record, const finding *told)
{
    if (told) return told->news == NEWS_FIXED ? "fixed" : verdict_name(told->verdict);
    if (record->changed.added) return "added";
    return record->changed.model || record->changed.data ? "edited" : NULL;
}

static void print_news(FILE *to, arena *a, const batch_record *batch)
{
    const char *heading = "Since the run before";
    for (size_t i = 0; i < batch->models.count; i++) {
        const model_record *record = batch->models.items[i];
        const finding *told = model_record_newsworthy(record);
        const char *word = word_for_news(record, told), *changes = wording_changes(a, record), *line = record->name;
        if (!word) continue;
        if (heading) fprintf(to, "\n%s\n", heading);
        heading = NULL;
        if (told) line = wording_format(a, "%s: %s", line, wording_check(told->check));
        if (changes) line = wording_format(a, "%s (%s)", line, changes);
        terminal_print_item(to, told ? told->verdict : model_record_verdict(record), word, line, NULL);
    }
    if (heading && batch->removed.count) fprintf(to, "\n%s\n", heading);
    for (size_t i = 0; i < batch->removed.count; i++)
        terminal_print_item(to, VERDICT_SKIPPED, "removed", batch->removed.items[i], NULL);
}

void terminal_print_batch(FILE *to, const batch_record *batch, const char *output_folder, bool quiet)
{
    arena a = {0};
    terminal_print_outcome(to, batch_record_verdict(batch), outcome_of_batch(&a, batch));
    if (!quiet) {
        print_news(to, &a, batch);
        print_rows(to, &a, batch);
        for (size_t i = 0; i < batch->models.count; i++)
            print_attention(to, &a, batch->models.items[i]);
    }
    if (!quiet && output_folder) {
        fputs("\nReport: ", to);
        print_text(to, path_join(&a, output_folder, "index.html"), 0);
        fputc('\n', to);
    }
    arena_free(&a);
}

void terminal_print_diagnostic(FILE *to, const record_diagnostic *entry)
{
    arena a = {0};
    const char *text = wording_diagnostic(&a, entry);
    print_text(to, a.failed ? entry->message : text, 0);
    fputc('\n', to);
    arena_free(&a);
}
