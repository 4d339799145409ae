#include "reports/qualification.h"

#include <gsl/gsl_version.h>
#include <math.h>
#include <sys/utsname.h>

#include "base/file.h"
#include "reports/note/parts.h"
#include "reports/overview/overview.h"
#include "reports/terminal.h"
#include "reports/text/html.h"
#include "reports/text/wording.h"

#if defined(__GNUC__) && !defined(__clang__)
#define COMPILER "GCC " __VERSION__
#else
#define COMPILER __VERSION__
#endif

static const char *const case_heading[] = {"case", "verdict", "what", "expected", "obtained", "figure", "limit"};
static const char *const demand_heading[] = {"what", "expected", "obtained", "figure", "limit", "met", "finding"};

static const char *outcome(arena *a, const batch_record *batch)
{
    size_t passed = 0;
    for (size_t i = 0; i < batch->models.count; i++)
        passed += model_record_verdict(batch->models.items[i]) == VERDICT_PASS;
    const char *cases = wording_count(a, batch->models.count, "case");
    const char *text = passed < batch->models.count
                           ? wording_format(a, "%zu of %s did not pass. Do not rely on this build of the program.",
                                            batch->models.count - passed, cases)
                           : wording_format(a, "%s%s of the self-test passed.", batch->partial ? "" : "All ", cases);
    return batch->partial ? wording_format(a, "The run is incomplete: %s. %s", batch->partial_reason, text) : text;
}

static finding_table describe_program(finding_list *list, const batch_record *batch)
{
    struct utsname system;
    const char *machine = uname(&system) < 0
                              ? "unknown"
                              : finding_text(list, "%s, %s %s", system.machine, system.sysname, system.release);
    const char *const rows[][2] = {{"program", finding_text(list, "plumbline %s", batch->version)},
                                   {"compiler", COMPILER},
                                   {"closed forms", finding_text(list, "GSL %s", gsl_version)},
                                   {"machine", machine},
                                   {"date", finding_text(list, "%s, in %.1f s", batch->date, batch->seconds)},
                                   {"command", batch->command ? batch->command : ""}};
    finding_table table = {.column_count = 2};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        finding_row(list, &table, rows[i]);
    return table;
}

/* The first that is not met; else the first objection that was demanded; else the one nearest to its limit. */
static const finding *telling_demand(const model_record *record)
{
    static const finding nothing = {.part = "nothing", .expected = "", .obtained = "", .value = NAN, .limit = NAN};
    const finding *objection = NULL, *nearest = &nothing;
    for (size_t i = 0; i < record->findings.all.count; i++) {
        const finding *f = record->findings.all.items[i];
        if (f->verdict != VERDICT_PASS) return f;
        for (verdict v = VERDICT_FAIL; !objection && v <= VERDICT_UNPROVEN; v++)
            if (text_starts_with(f->expected, verdict_name(v))) objection = f;
        if (isnan(nearest->value) || finding_share_of_limit(f) > finding_share_of_limit(nearest)) nearest = f;
    }
    return objection ? objection : nearest;
}

static void print_cases(FILE *to, finding_list *list, const batch_record *batch)
{
    finding_table table = {.column_count = COUNT_OF(case_heading)};
    finding_row(list, &table, case_heading);
    for (size_t i = 0; i < batch->models.count; i++) {
        const model_record *record = batch->models.items[i];
        const finding *f = telling_demand(record);
        finding_row(list, &table,
                    (const char *const[]){record->name, verdict_name(model_record_verdict(record)), f->part,
                                          f->expected, f->obtained, wording_figure(f->value).text,
                                          wording_figure(f->limit).text});
    }
    terminal_print_table(to, &table);
}

static void print_unmet_demands(FILE *to, const model_record *record)
{
    for (size_t i = 0; i < record->findings.all.count; i++) {
        const finding *f = record->findings.all.items[i];
        if (f->verdict != VERDICT_PASS)
            fprintf(to, "\n%s, %s: expected %s, obtained %s.\n    %s\n", record->name, f->part, f->expected,
                    f->obtained, f->message);
    }
}

void qualification_print(FILE *to, const batch_record *batch, const char *output_folder, bool quiet)
{
    finding_list list = {0};
    fprintf(to, "%s: %s\n", wording_verdict(batch_record_verdict(batch)), outcome(&list.arena, batch));
    if (!quiet) {
        const finding_table program = describe_program(&list, batch);
        fputc('\n', to);
        terminal_print_table(to, &program);
        fputc('\n', to);
        print_cases(to, &list, batch);
        for (size_t i = 0; i < batch->models.count; i++)
            print_unmet_demands(to, batch->models.items[i]);
        if (output_folder) fprintf(to, "\nThe report to sign is %s/index.html\n", output_folder);
    }
    finding_list_free(&list);
}

static void begin_table(document *page, const char *const *heading, size_t count)
{
    document_table_begin(page, NULL, count);
    for (size_t i = 0; i < count; i++)
        document_cell(page, NULL, heading[i]);
}

static void write_demand(document *page, const finding *f)
{
    document_cell(page, NULL, f->part);
    document_cell(page, NULL, f->expected);
    document_cell(page, NULL, f->obtained);
    document_cell(page, "number", wording_figure(f->value).text);
    document_cell(page, "number", wording_figure(f->limit).text);
}

static void write_case(document *page, arena *a, const model_record *record)
{
    document_open(page, "check", record->name);
    document_judged_heading(page, 3, record->name, model_record_verdict(record));
    document_paragraph(page, NULL, NULL, record->description);
    if (record->settings) document_paragraph(page, "small", NULL, wording_format(a, "Solved by %s.", record->settings));
    begin_table(page, demand_heading, COUNT_OF(demand_heading));
    for (size_t i = 0; i < record->findings.all.count; i++) {
        const finding *f = record->findings.all.items[i];
        write_demand(page, f);
        document_verdict_cell(page, f->verdict, f->verdict == VERDICT_PASS ? "yes" : "no");
        document_cell(page, "small", f->message);
    }
    document_table_end(page);
    document_close(page);
}

static void write_scope(document *page)
{
    document_heading(page, 2, "What this shows");
    document_list_begin(page);
    document_item(page, "reference/",
                  "Problems with exact or published answers are solved to those answers, and pass "
                  "every check of physics that applies.");
    document_item(page, "exact/", "The results follow closed forms over the whole run, and converge to them.");
    document_item(page, "fault/",
                  "A fault is planted in a run that passes without it. The case passes when the named "
                  "checks object, so there \"fail\" is what is expected.");
    document_item(page, "harmless/", "A change that leaves the physics alone leaves the verdicts alone.");
    document_list_end(page);
    document_paragraph(page, NULL, NULL,
                       "The figure is what a check measured, or the difference between expected and obtained; the "
                       "limit is the most that passes. This record holds for this build on this kind of machine. It "
                       "says nothing about any other model: that is what a model's validation note is for.");
}

static void write_overview(document *page, const batch_record *batch)
{
    begin_table(page, case_heading, COUNT_OF(case_heading));
    for (size_t i = 0; i < batch->models.count; i++) {
        const model_record *record = batch->models.items[i];
        const finding *f = telling_demand(record);
        document_link_cell(page, record->name, record->name);
        document_verdict_cell(page, model_record_verdict(record), verdict_name(model_record_verdict(record)));
        write_demand(page, f);
    }
    document_table_end(page);
}

static mb_status write_page(const char *path, const batch_record *batch, diag *d)
{
    static const char title[] = "Qualification of plumbline";
    finding_list list = {0};
    document page = {0};
    html_begin(&page.html, title, "note");
    document_heading(&page, 1, title);
    html_banner(&page.html, batch_record_verdict(batch), outcome(&list.arena, batch));
    const finding_table program = describe_program(&list, batch);
    document_list_begin(&page);
    for (size_t i = 0; i + 1 < program.cells.count; i += 2)
        document_item(&page, finding_text(&list, "%s:", program.cells.items[i]), program.cells.items[i + 1]);
    document_list_end(&page);
    write_scope(&page);
    document_heading(&page, 2, "The cases, each with its most telling demand");
    write_overview(&page, batch);
    document_heading(&page, 2, "Every demand");
    for (size_t i = 0; i < batch->models.count; i++)
        write_case(&page, &list.arena, batch->models.items[i]);
    note_signature(&page, NULL);
    html_end(&page.html, NULL);
    const mb_status status = page.html.failed || list.arena.failed
                                 ? diag_no_memory(d)
                                 : file_write(path, page.html.data, page.html.length, d);
    document_free(&page);
    finding_list_free(&list);
    return status;
}

mb_status qualification_write(const char *output_folder, const batch_record *batch, diag *d)
{
    return overview_write_with(output_folder, batch, write_page, d);
}
