/* compare/report.c: a comparison in words, as a finding. */
#include "base/text.h"
#include "compare/compare.h"

#define PLOT_FLOOR 1e-16 /* a logarithmic axis cannot show 0 */

/* "positions, orientations and measures" */
static const char *list_kinds(const comparison *c, finding_list *list)
{
    const char *text = NULL, *last = NULL;
    for (compare_kind kind = 0; kind < COMPARE_KINDS; kind++) {
        if (!c->kinds[kind].channel) continue;
        if (last) text = text ? finding_text(list, "%s, %s", text, last) : last;
        last = compare_kind_name(kind);
    }
    return text ? finding_text(list, "%s and %s", text, last) : last;
}

static const char *word_figures(const comparison *c, finding_list *list)
{
    const compare_peak *worst = &c->worst, *first = c->divergence.channel ? &c->divergence : worst;
    const verdict own = verdict_judge(worst->value, worst->uncertainty, worst->limit);
    if (own == VERDICT_PASS && worst->value == 0)
        return finding_text(list, "The %s in %s and %s are identical at all %zu times up to t = %.6g.",
                            list_kinds(c, list), c->run.label, c->reference.label, c->times, c->last_time);
    if (own == VERDICT_PASS)
        return finding_text(
            list,
            "The %s in %s agree with %s at all %zu times up to t = %.6g. Nearest to its limit of %.2g is %s, "
            "which differs by %.2g of its scale.",
            list_kinds(c, list), c->run.label, c->reference.label, c->times, c->last_time, worst->limit, worst->channel,
            worst->value);
    if (own == VERDICT_UNPROVEN)
        return finding_text(
            list,
            "The frames of %s and %s lie at different times, and too far apart to tell whether they agree: "
            "%s differs by %.2g of its scale, give or take %.2g, and the limit is %.2g.",
            c->run.label, c->reference.label, worst->channel, worst->value, worst->uncertainty, worst->limit);
    return finding_text(
        list,
        "From t = %.6g on, %s and %s differ, first in %s. The worst is %s at t = %.6g: it is off by %.3g%s, "
        "which is %.2g of its scale, against a limit of %.2g.",
        first->time, c->run.label, c->reference.label, first->channel, worst->channel, worst->time, worst->difference,
        worst->kind == COMPARE_ORIENTATION ? " rad" : "", worst->value, worst->limit);
}

void compare_advise(const comparison *c, finding *f)
{
    if (c->verdict == VERDICT_UNPROVEN) {
        f->remedy = "Write both results at the same times, or one of them with a much smaller output step.";
        f->cause = "have results too coarse to compare";
    } else if (f->check == CHECK_BASELINE) {
        f->remedy = "Find what has changed in the model or its data. If the change is meant, accept the new results.";
        f->cause = "have drifted from their baseline";
    } else if (f->subject == SUBJECT_LEGACY) {
        f->remedy = "If the model or its data changed after FreeDyn ran, run FreeDyn again. If not, do not use the "
                    "converted model until the difference is explained.";
        f->cause = "do not give FreeDyn's results";
    } else {
        f->remedy = "Look at what acts on the quantity that differs first, shortly before that time.";
        f->cause = "differ from their reference";
    }
}

static void add_table(const comparison *c, const char *how, finding_list *list, finding *f)
{
    static const char *const headings[] = {
        "Quantities", "Largest scaled difference", "Limit", "In", "At t", "Difference", "Scale"};
    finding_table *table =
        finding_add_table(list, f, finding_text(list, "Differences%s by kind of quantity", how), COUNT_OF(headings));
    finding_row(list, table, headings);
    for (compare_kind kind = 0; kind < COMPARE_KINDS; kind++) {
        const compare_peak *peak = &c->kinds[kind];
        if (!peak->channel) continue;
        finding_cell(list, table, "%s", compare_kind_name(kind));
        finding_cell(list, table, "%.2g", peak->value);
        finding_cell(list, table, "%.2g", peak->limit);
        finding_cell(list, table, "%s", peak->channel);
        finding_cell(list, table, "%.6g", peak->time);
        finding_cell(list, table, "%.3g", peak->difference);
        finding_cell(list, table, "%.3g", peak->scale);
    }
}

static void add_plot(const comparison *c, const char *how, finding_list *list, finding *f)
{
    finding_plot *plot = finding_add_plot(list, f, finding_text(list, "Difference from %s%s", c->reference.label, how),
                                          "time", "largest scaled difference");
    plot->logarithmic_y = true;
    plot->limit = c->worst.limit;
    finding_series *series = finding_add_series(list, plot, finding_text(list, "%s", c->run.label));
    for (size_t i = 0; i < c->series->count; i++)
        finding_series_add(series, c->series->x[i], fmax(c->series->y[i], PLOT_FLOOR));
}

void compare_add_figures(const comparison *c, const char *how, finding_list *list, finding *f)
{
    add_table(c, how, list, f);
    add_plot(c, how, list, f);
}

void compare_take_figures(const comparison *c, finding_list *list, finding *f)
{
    f->limit = c->worst.limit;
    f->value = c->worst.value;
    f->uncertainty = c->worst.uncertainty;
    f->time = c->worst.time;
    f->part = compare_kind_name(c->worst.kind);
    f->element = finding_text(list, "%s", c->worst.channel);
}

static void refuse_our_own(const result_file *reference, finding_list *list, finding *f)
{
    if (f->verdict == VERDICT_ERROR) return;
    finding_detail(list, f, "%s", f->message);
    f->verdict = VERDICT_UNPROVEN;
    f->message = finding_text(
        list, "%s was written by plumbline, not by FreeDyn, so it cannot show what FreeDyn gives.", reference->path);
    f->remedy = "Move these files away, and put FreeDyn's own results beside the model.";
    f->cause = "have results that FreeDyn did not write";
}

static void drop_repeats(finding *f)
{
    size_t kept = 0;
    for (size_t i = 0; i < f->details.count; i++)
        if (!text_equal(f->details.items[i], f->message)) f->details.items[kept++] = f->details.items[i];
    f->details.count = kept;
}

static bool is_flawed(const compare_side *side)
{
    return side->file && result_worst_flaw(side->file);
}

static void add_troubles(const comparison *c, finding_list *list, finding *f)
{
    for (compare_kind kind = 0; kind < COMPARE_KINDS; kind++) {
        const compare_peak *peak = &c->kinds[kind];
        if (peak->channel && kind != c->worst.kind)
            finding_add_trouble(list, f,
                                (finding_trouble){verdict_judge(peak->value, peak->uncertainty, peak->limit),
                                                  compare_kind_name(kind), peak->channel,
                                                  peak->value + peak->uncertainty});
    }
    if (c->incomplete || is_flawed(&c->run) || is_flawed(&c->reference))
        finding_add_trouble(list, f, (finding_trouble){VERDICT_UNPROVEN, "what could not be compared", NULL, NAN});
}

finding *compare_report(const comparison *c, check_id check, finding_subject subject, finding_list *list)
{
    finding *f = finding_add(list, check, subject);
    f->verdict = c->verdict;
    f->limit = c->worst.limit;
    const bool has_figures = c->worst.channel && isfinite(c->largest);
    if (has_figures) {
        compare_take_figures(c, list, f);
        compare_add_figures(c, "", list, f);
    }
    if (c->obstacle) {
        f->message = finding_text(list, "%s", c->obstacle);
        f->remedy = c->remedy;
        f->cause = c->cause;
        if (has_figures) finding_detail(list, f, "%s", word_figures(c, list));
    } else {
        f->message = word_figures(c, list);
        if (c->verdict != VERDICT_PASS) compare_advise(c, f);
    }
    for (size_t i = 0; i < c->remarks.count; i++)
        finding_detail(list, f, "%s", c->remarks.items[i]);
    if (c->run.file) result_qualify(c->run.file, list, f);
    if (c->reference.file) result_qualify(c->reference.file, list, f);
    if (subject == SUBJECT_LEGACY && c->reference.file && c->reference.file->ours)
        refuse_our_own(c->reference.file, list, f);
    add_troubles(c, list, f);
    drop_repeats(f);
    return f;
}
