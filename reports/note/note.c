/* reports/note/note.c: the order of a note, its checks with their plots, and its files. */
#include "reports/note/note.h"

#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "reports/drawing/picture.h"
#include "reports/drawing/plot.h"
#include "reports/note/parts.h"
#include "reports/text/html.h"
#include "reports/text/outcome.h"
#include "reports/text/wording.h"

#define MOST_FAILURE_PLOTS 2
#define PICTURE_FILE "mechanism.svg"

typedef struct {
    arena arena;
    document page;
    const model_record *record;
    ARENA_LIST(plot_image) images; /* of all findings, in their order */
    const char *without_plots;     /* why, or NULL */
    picture mechanism;
} note;

static const char *plot_file(arena *a, size_t index)
{
    return wording_format(a, "plot-%zu.svg", index + 1);
}

static const char *anchor(note *n, size_t index)
{
    return wording_format(&n->arena, "check-%zu", index + 1);
}

static void draw_plots(note *n)
{
    const finding_list *findings = &n->record->findings;
    for (size_t i = 0; i < findings->all.count; i++) {
        for (size_t j = 0; j < findings->all.items[i]->plots.count; j++) {
            plot_image *image = ARENA_PUSH(&n->arena, n->images);
            const finding_plot *plot = findings->all.items[i]->plots.items[j];
            if (image) *image = (plot_image){.plot = plot};
        }
    }
    diag d = {0};
    if (plot_draw_for_page(&n->arena, n->images.items, n->images.count, &d) != MB_OK) {
        const diag_entry *error = diag_first_error(&d);
        const record_diagnostic why = {DIAG_ERROR, .message = error ? error->message : "gnuplot did not finish",
                                       .remedy = error ? error->remedy : NULL};
        n->without_plots = wording_format(&n->arena, "The plots are missing: %s. The verdicts do not depend on them.",
                                          wording_diagnostic(&n->arena, &why));
    }
    diag_free(&d);
}

static void add_plot(note *n, const finding_plot *plot)
{
    for (size_t i = 0; i < n->images.count; i++)
        if (n->images.items[i].plot == plot && n->images.items[i].svg)
            document_figure(&n->page, n->images.items[i].svg, plot_file(&n->arena, i), plot->title);
}

static void add_plots(note *n, const finding *f, size_t most)
{
    document_open(&n->page, "plots", NULL);
    for (size_t j = 0; j < most && j < f->plots.count; j++)
        add_plot(n, f->plots.items[j]);
    document_close(&n->page);
}

/* Of each check that failed, the first plot in which the limit is crossed. */
static void add_failure_plots(note *n)
{
    size_t shown = 0;
    for (size_t i = 0; shown < MOST_FAILURE_PLOTS && i < n->record->findings.all.count; i++) {
        const finding *f = n->record->findings.all.items[i];
        for (size_t j = 0; f->counts && f->verdict == VERDICT_FAIL && j < f->plots.count; j++) {
            if (!plot_exceeds_limit(f->plots.items[j])) continue;
            if (shown++ == 0) {
                document_heading(&n->page, 3, "Where a limit is crossed");
                document_open(&n->page, "plots", NULL);
            }
            add_plot(n, f->plots.items[j]);
            break;
        }
    }
    if (shown) document_close(&n->page);
}

static void add_head(note *n)
{
    arena *a = &n->arena;
    const model_record *record = n->record;
    const verdict overall = model_record_verdict(record);
    const char *kind = record->migration ? "Migration note" : "Validation note";
    const char *outcome = outcome_of_model(a, record);
    text_buffer *html = &n->page.html;
    html_begin(html, wording_format(a, "%s: %s (%s)", wording_verdict(overall), record->name, kind), "note");
    text_add(html, "<header>");
    html_element(html, "span", NULL, wording_format(a, "%s · %s", kind, wording_date(a, record->date)));
    html_link(html, path_relative(a, "index.html", path_folder(a, record->note)), "All models");
    text_add(html, "</header>\n");
    document_heading(&n->page, 1, record->name);
    html_banner(html, overall, outcome);
    text_format(&n->page.markdown, "%s. **%s.** %s\n\n", kind, wording_verdict(overall), outcome);
}

/* What FreeDyn got wrong comes first, since the verdict does not show it. */
static void add_freedyn_fault(note *n)
{
    const finding *fault = model_record_freedyn_fault(n->record), *shift = model_record_shift(n->record);
    if (!fault && !(shift && shift->verdict == VERDICT_FAIL)) {
        if (shift) document_paragraph(&n->page, NULL, NULL, shift->message);
        return;
    }
    document_open(&n->page, "callout", NULL);
    document_heading(&n->page, 2, fault ? "FreeDyn's own result is wrong" : "FreeDyn's own result is inaccurate");
    if (shift) document_paragraph(&n->page, NULL, NULL, shift->message);
    if (fault) document_paragraph(&n->page, NULL, NULL, fault->message);
    document_paragraph(&n->page, NULL, "What helps:", wording_sentence(&n->arena, (fault ? fault : shift)->remedy));
    if (shift) add_plots(n, shift, 2);
    document_paragraph(&n->page, "small", NULL,
                       "This does not count against the migration. Review any decision that rests on FreeDyn's result; "
                       "the figures are under \"For information\".");
    document_close(&n->page);
}

static const char *time_of(note *n, const finding *f)
{
    const char *unit = n->record->units.time;
    if (isnan(f->time)) return "";
    return wording_format(&n->arena, "%s%s%s", number_rounded(f->time, 5).text, unit ? " " : "", unit ? unit : "");
}

static void add_overview(note *n, bool counting)
{
    static const char *const heading[] = {"Check", "Verdict", "Value", "Limit", "At time", "Where"};
    const finding_list *findings = &n->record->findings;
    document *page = &n->page;
    bool begun = false;
    for (size_t i = 0; i < findings->all.count; i++) {
        const finding *f = findings->all.items[i];
        if (f->counts != counting || f->verdict == VERDICT_SKIPPED) continue;
        if (!begun) document_table_begin(page, "checks", COUNT_OF(heading));
        for (size_t k = 0; !begun && k < COUNT_OF(heading); k++)
            document_cell(page, k >= 2 && k <= 4 ? "number" : NULL, heading[k]);
        begun = true;
        document_link_cell(page, anchor(n, i), wording_title(&n->arena, n->record, f));
        document_verdict_cell(page, f->verdict, verdict_name(f->verdict));
        document_cell(page, "number", wording_value(f).text);
        document_cell(page, "number", wording_figure(f->limit).text);
        document_cell(page, "number", time_of(n, f));
        document_cell(page, NULL, f->element);
    }
    if (begun) document_table_end(page);
}

static const char *figures_of(note *n, const finding *f)
{
    arena *a = &n->arena;
    if (isnan(f->value)) return NULL;
    const char *text = wording_format(a, "Value %s", wording_value(f).text), *share = wording_share(a, f);
    if (f->uncertainty > 0) text = wording_format(a, "%s ± %s", text, wording_figure(f->uncertainty).text);
    if (f->part) text = wording_format(a, "%s (%s)", text, f->part);
    if (*share) text = wording_format(a, "%s · %s of %s", text, share, wording_figure(f->limit).text);
    if (!isnan(f->time)) text = wording_format(a, "%s · at t = %s", text, time_of(n, f));
    return f->element ? wording_format(a, "%s · %s", text, f->element) : text;
}

static void add_trend(note *n, const finding *f)
{
    if (f->trend.count == 0) return;
    const char *values = "";
    for (size_t i = 0; i < f->trend.count; i++)
        values = wording_format(&n->arena, "%s%s, ", values, wording_figure(f->trend.items[i].value).text);
    document_open(&n->page, "history", NULL);
    html_trend(&n->page.html, f);
    document_paragraph(&n->page, "small", NULL,
                       wording_format(&n->arena, "Since %s: %snow %s.", wording_date(&n->arena, f->trend.items[0].date),
                                      values, wording_value(f).text));
    document_close(&n->page);
}

static void add_check(note *n, size_t index)
{
    const finding *f = n->record->findings.all.items[index];
    document *page = &n->page;
    document_open(page, "check", anchor(n, index));
    document_judged_heading(page, 3, wording_title(&n->arena, n->record, f), f->verdict);
    document_paragraph(page, "small figures", NULL, figures_of(n, f));
    document_paragraph(page, NULL, NULL, f->message);
    for (size_t i = 0; i < f->details.count; i++)
        document_paragraph(page, NULL, NULL, f->details.items[i]);
    document_paragraph(page, NULL, "What to do:", wording_sentence(&n->arena, f->remedy));
    if (f->waiver.reason) document_paragraph(page, NULL, NULL, wording_waiver(&n->arena, f));
    add_trend(n, f);
    add_plots(n, f, f->plots.count);
    for (size_t i = 0; i < f->tables.count; i++)
        document_table(page, f->tables.items[i]);
    document_close(page);
}

static bool has_checks(const model_record *record, bool counting)
{
    for (size_t i = 0; i < record->findings.all.count; i++)
        if (record->findings.all.items[i]->counts == counting &&
            record->findings.all.items[i]->verdict != VERDICT_SKIPPED)
            return true;
    return false;
}

static void add_checks(note *n, bool counting)
{
    const finding_list *findings = &n->record->findings;
    if (!has_checks(n->record, counting)) return;
    document_heading(&n->page, 2, counting ? "The checks in detail" : "For information");
    if (!counting) {
        document_paragraph(&n->page, NULL, NULL, "These do not count towards the verdict.");
        add_overview(n, false);
    }
    for (size_t i = 0; i < findings->all.count; i++)
        if (findings->all.items[i]->counts == counting && findings->all.items[i]->verdict != VERDICT_SKIPPED)
            add_check(n, i);
}

/* First all that a reviewer needs to decide and sign; then the evidence, which starts a new sheet in print. */
static void compose(note *n)
{
    document *page = &n->page;
    add_head(n);
    if (n->record->migration) note_answers(page, &n->arena, n->record);
    add_freedyn_fault(n);
    note_in_short(page, &n->arena, n->record);
    if (!n->without_plots) add_failure_plots(n);
    note_diagnostics(page, &n->arena, n->record, true);
    if (has_checks(n->record, true)) document_heading(page, 2, "Checks");
    add_overview(n, true);
    document_paragraph(page, "callout", NULL, n->without_plots);
    document_open(page, "scope", NULL);
    if (n->mechanism.svg) {
        document_open(page, "mechanism", NULL);
        document_heading(page, 2, "The mechanism");
        document_figure(page, n->mechanism.svg, PICTURE_FILE, n->mechanism.caption);
        document_close(page);
    }
    document_open(page, "unchecked", NULL);
    note_not_checked(page, &n->arena, n->record);
    document_close(page);
    document_close(page);
    note_provenance(page, &n->arena, n->record);
    note_signature(page, wording_format(&n->arena, "%s, with the verdict %s of %s.", n->record->name,
                                        wording_verdict(model_record_verdict(n->record)),
                                        wording_date(&n->arena, n->record->date)));
    document_open(page, "evidence", NULL);
    add_checks(n, true);
    add_checks(n, false);
    note_diagnostics(page, &n->arena, n->record, false);
    document_close(page);
    html_end(&page->html, NULL);
}

/* A picture of an earlier run must not pass for one of this run. */
static mb_status write_or_remove(const char *path, const char *svg, diag *d)
{
    if (svg) return file_write(path, svg, strlen(svg), d);
    remove(path);
    return MB_OK;
}

static mb_status write_files(note *n, const char *path, diag *d)
{
    arena *a = &n->arena;
    const char *folder = path_folder(a, path), *markdown = path_with_extension(a, path, ".md");
    if (a->failed || n->page.html.failed || n->page.markdown.failed) return diag_no_memory(d);
    mb_status status = write_or_remove(wording_format(a, "%s/%s", folder, PICTURE_FILE), n->mechanism.svg, d);
    for (size_t i = 0; status == MB_OK; i++) {
        const char *file = wording_format(a, "%s/%s", folder, plot_file(a, i));
        if (i >= n->images.count && !file_exists(file)) break;
        status = write_or_remove(file, i < n->images.count ? n->images.items[i].svg : NULL, d);
    }
    if (status == MB_OK) status = file_write(markdown, n->page.markdown.data, n->page.markdown.length, d);
    if (status == MB_OK) status = file_write(path, n->page.html.data, n->page.html.length, d);
    if (status != MB_OK) remove(markdown); /* the model is then in error, whatever this says */
    return status;
}

mb_status note_write(const char *output_folder, const model_record *record, const mb_model *model, diag *d)
{
    note n = {.record = record};
    draw_plots(&n);
    if (model) n.mechanism = picture_draw(&n.arena, model);
    compose(&n);
    const mb_status status = write_files(&n, path_join(&n.arena, output_folder, record->note), d);
    document_free(&n.page);
    arena_free(&n.arena);
    return status;
}
