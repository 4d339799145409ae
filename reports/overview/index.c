/* reports/overview/index.c: index.html. Every row is in the file, so it reads and prints without its script, which only
 * filters and sorts. */
#include <math.h>

#include "base/file.h"
#include "reports/overview/attention.h"
#include "reports/overview/overview.h"
#include "reports/text/escape.h"
#include "reports/text/html.h"
#include "reports/text/outcome.h"
#include "reports/text/prose.h"
#include "reports/text/wording.h"

static const verdict worst_first[] = {VERDICT_ERROR,  VERDICT_FAIL, VERDICT_UNPROVEN,
                                      VERDICT_WAIVED, VERDICT_PASS, VERDICT_SKIPPED};
static const char *const questions[] = {"Converted whole?", "Gives FreeDyn's numbers?", "Obeys physics?",
                                        "FreeDyn's own result"};

static size_t rank(verdict v)
{
    size_t i = 0;
    while (i + 1 < COUNT_OF(worst_first) && worst_first[i] != v)
        i++;
    return i;
}

static void write_filters(text_buffer *out, const batch_record *batch)
{
    text_format(
        out,
        "<div id=\"filters\" hidden><input type=\"search\" id=\"search\" placeholder=\"Filter by name or message\" "
        "aria-label=\"Filter\">\n<button data-verdict=\"\" aria-pressed=\"true\">all %zu</button>\n",
        batch->models.count);
    for (size_t k = 0; k < COUNT_OF(worst_first); k++) {
        const char *name = verdict_name(worst_first[k]);
        size_t count = 0;
        for (size_t i = 0; i < batch->models.count; i++)
            count += model_record_verdict(batch->models.items[i]) == worst_first[k];
        if (count)
            text_format(out, "<button data-verdict=\"%s\" aria-pressed=\"false\">%s %zu</button>\n", name, name, count);
    }
    text_add(out, "<span id=\"shown\" class=\"small\" aria-live=\"polite\"></span></div>\n");
}

static void write_answers(text_buffer *out, const model_record *record)
{
    const record_answers of = model_record_answers(record);
    verdict colour;
    const char *own = outcome_of_freedyn(record, &colour);
    const verdict answers[] = {of.converted, of.matches, of.physics, colour};
    for (size_t i = 0; i < COUNT_OF(answers); i++)
        text_format(out, "<td data-key=\"%zu\" data-label=\"%s\" class=\"word %s\">%s</td>", rank(answers[i]),
                    questions[i], verdict_name(answers[i]),
                    i + 1 == COUNT_OF(answers) ? own : wording_answer(answers[i]));
}

static void write_worst_check(text_buffer *out, arena *a, const model_record *record)
{
    const finding *f = model_record_decisive(record);
    const double share = f ? finding_share_of_limit(f) : NAN;
    text_format(out, "<td data-label=\"Worst check\">%s</td>", f ? wording_check(f->check) : "");
    text_format(out, "<td class=\"number\" data-key=\"%.4g\" data-label=\"Value / limit\">%s</td>",
                isfinite(share) ? -share : 1,
                f && isfinite(share)
                    ? wording_format(a, "%s / %s", wording_value(f).text, wording_figure(f->limit).text)
                    : "–");
}

static void write_row(text_buffer *out, arena *a, const model_record *record, bool migration)
{
    static const char *const news[] = {
        [NEWS_NEW] = "New.", [NEWS_FIXED] = "Fixed.", [NEWS_STILL_FAILING] = "As before."};
    const verdict v = model_record_verdict(record);
    const finding *decisive = model_record_decisive(record);
    text_format(out, "<tr data-verdict=\"%s\"><td class=\"name\">", verdict_name(v));
    html_link(out, record->note, record->name);
    text_format(out, "</td><td data-key=\"%zu\">", rank(v));
    html_badge(out, v, verdict_name(v));
    text_add(out, "</td>");
    if (migration)
        write_answers(out, record);
    else
        write_worst_check(out, a, record);
    text_add(out, "<td class=\"reason\">");
    if (decisive) html_trend(out, decisive);
    const finding_news latest = model_record_news(record);
    if (latest == NEWS_NEW && decisive && decisive->news == NEWS_STILL_FAILING) /* the remark tells of the old one */
        text_add(out, "<b>New trouble, besides this:</b> ");
    else if (latest != NEWS_NONE)
        text_format(out, "<b>%s</b> ", news[latest]);
    if (migration || v != VERDICT_PASS || model_record_has_waived(record)) prose_html(out, outcome_reason(a, record));
    if (record->changed_limits.count) text_add(out, " Limits were changed.");

    text_format(out, "</td><td class=\"number seconds\" data-key=\"%.3f\">%.1f</td></tr>\n", -record->seconds,
                record->seconds);
}

static void write_column(text_buffer *out, const char *style, const char *heading)
{
    text_format(out, "<th class=\"%s\"><button>%s</button></th>", style, heading);
}

static void write_models(text_buffer *out, arena *a, const batch_record *batch)
{
    if (batch->models.count == 0) return;
    text_add(out, "<h2>All models</h2>\n");
    write_filters(out, batch);
    text_add(out, "<table id=\"models\"><thead><tr>");
    write_column(out, "name", "Model");
    write_column(out, "verdict", "Verdict");
    for (size_t i = 0; batch->migration && i < COUNT_OF(questions); i++)
        write_column(out, "word", questions[i]);
    if (!batch->migration) {
        write_column(out, "worst", "Worst check");
        write_column(out, "number worst", "Value / limit");
    }
    write_column(out, "reason", "Remark");
    write_column(out, "number seconds", "Seconds");
    text_add(out, "</tr></thead><tbody>\n");
    for (size_t k = 0; k < COUNT_OF(worst_first); k++)
        for (size_t i = 0; i < batch->models.count; i++)
            if (model_record_verdict(batch->models.items[i]) == worst_first[k])
                write_row(out, a, batch->models.items[i], batch->migration);
    text_add(out, "</tbody></table>\n");
    if (batch->previous)
        html_paragraph(out, "small", "A curve shows a check's figure from run to run; its dashed line is the limit.");
}

static void write_footer(text_buffer *out, arena *a, const batch_record *batch)
{
    if (batch->passed_over.count) {
        text_add(out, "<details class=\"group skipped\">");
        html_element(out, "summary", NULL,
                     wording_format(a, "%s passed over", wording_count(a, batch->passed_over.count, "file")));
        text_add(out, "<ul>\n");
        for (size_t i = 0; i < batch->passed_over.count; i++) {
            text_add(out, "<li>");
            html_element(out, "span", NULL, batch->passed_over.items[i].path);
            html_element(out, "span", NULL, batch->passed_over.items[i].reason);
            text_add(out, "</li>\n");
        }
        text_add(out, "</ul></details>\n");
    }
    text_add(out, "<footer>");
    if (batch->command) html_element(out, "code", NULL, batch->command);
    text_add(out, "<p>plumbline ");
    escape_html(out, batch->version);
    text_format(out,
                " · %.1f s · <a href=\"summary.json\">summary.json</a> · <a href=\"summary.csv\">summary.csv</a> · "
                "<a href=\"junit.xml\">junit.xml</a></p></footer>\n",
                batch->seconds);
}

mb_status overview_write_index(const char *path, const batch_record *batch, diag *d)
{
    arena a = {0};
    text_buffer out = {0};
    const verdict v = batch_record_verdict(batch);
    const char *title = batch->migration ? "Migration from FreeDyn" : "Verification";
    const char *shard =
        batch->shard_count ? wording_format(&a, " · shard %zu of %zu", batch->shard_index, batch->shard_count) : "";
    html_begin(&out, wording_format(&a, "%s: %s", wording_verdict(v), title), "index");
    html_element(&out, "header", NULL, wording_format(&a, "plumbline · %s%s", wording_date(&a, batch->date), shard));
    html_element(&out, "h1", NULL, title);
    html_banner(&out, v, outcome_of_batch(&a, batch));
    for (size_t i = 0; i < batch->diagnostics.count; i++)
        html_paragraph(&out, "callout", wording_diagnostic(&a, &batch->diagnostics.items[i]));
    attention_write(&out, &a, batch);
    write_models(&out, &a, batch);
    write_footer(&out, &a, batch);
    html_end(&out, "index.js");
    const mb_status status = out.failed || a.failed ? diag_no_memory(d) : file_write(path, out.data, out.length, d);
    text_free(&out);
    arena_free(&a);
    return status;
}
