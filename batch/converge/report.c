/* batch/converge/report.c: the verdict of a step refinement, in words and tables. */
#include "batch/converge/study.h"

enum { MOST_VALUES = 48, MOST_HALVINGS = 12 };
#define AIMED_SHARE 0.5 /* of the limit, by the settings that a remedy names */

static void add_figure(finding_list *list, finding_table *table, double value, int digits)
{
    if (isnan(value))
        finding_cell(list, table, "-");
    else
        finding_cell(list, table, "%.*g", digits, value);
}

static void add_runs(const convergence_study *s, finding_list *list, finding *f)
{
    static const char *const headings[] = {"Run", "Steps", "Scaled change", "Settings"};
    static const char *const names[RUNS] = {"finest", "finer", "own"};
    const double changes[RUNS] = {s->changes.changes.fine, s->changes.changes.coarse, NAN};
    finding_table *table = finding_add_table(list, f, "The three runs", COUNT_OF(headings));
    finding_row(list, table, headings);
    for (int run = RUN_COARSE; run >= RUN_FINE; run--) {
        const char *settings = mb_settings_describe(&list->arena, &s->runs[run].settings);
        finding_cell(list, table, "%s", names[run]);
        finding_cell(list, table, "%zu", s->runs[run].statistics.steps);
        add_figure(list, table, changes[run], 3);
        finding_cell(list, table, "%s", settings ? settings : "");
    }
}

static void add_values(const convergence_study *s, finding_list *list, finding *f)
{
    static const char *const headings[] = {"Quantity", "Own run",      "Finer",         "Finest",
                                           "Order",    "Extrapolated", "Band of finest"};
    static const char *const orders[] = {
        [RICHARDSON_EXACT] = "exact", [RICHARDSON_DIVERGING] = "none", [RICHARDSON_OSCILLATING] = "oscillates"};
    const size_t count = s->changes.values.count;
    if (count == 0) return;
    finding_table *table =
        finding_add_table(list, f, finding_text(list, "Values at t = %.6g", s->changes.last_time), COUNT_OF(headings));
    finding_row(list, table, headings);
    for (size_t i = 0; i < count && i < MOST_VALUES; i++) {
        const histories_value *value = &s->changes.values.items[i];
        const double *of = value->of;
        const richardson_estimate e = richardson_estimate_of(
            richardson_changes_of(of[RUN_FINE], of[RUN_MIDDLE], of[RUN_COARSE], value->scale), s->steps);
        finding_cell(list, table, "%s", value->name);
        for (int run = RUN_COARSE; run >= RUN_FINE; run--)
            add_figure(list, table, of[run], 8);
        if (e.kind < COUNT_OF(orders))
            finding_cell(list, table, "%s", orders[e.kind]);
        else
            finding_cell(list, table, "%.2f", e.order);
        add_figure(list, table, of[RUN_FINE] - e.factor * (of[RUN_MIDDLE] - of[RUN_FINE]), 8);
        add_figure(list, table, e.band * value->scale, 2);
    }
    if (count > MOST_VALUES)
        finding_detail(list, f, "The table shows the first %d of %zu values. The verdict rests on all.", MOST_VALUES,
                       count);
}

static const char *word_order(const convergence_study *s, finding_list *list)
{
    const richardson_estimate *e = &s->estimate;
    if (e->kind == RICHARDSON_OSCILLATING)
        return "The results oscillate as the steps shrink, so nothing is extrapolated, and the band is 1.5 times their "
               "range.";
    if (e->kind == RICHARDSON_ORDER_REACHED)
        return finding_text(list, "The observed order is %.2f, and the method's is %g.", e->order,
                            s->steps.formal_order);
    if (e->order > s->steps.formal_order)
        return finding_text(list, "The observed order is %.2f, above the method's %g, so the band is a cautious one.",
                            e->order, s->steps.formal_order);
    return finding_text(
        list, "The observed order is %.2f: the method's order of %g was not reached, so the band is a cautious one.",
        e->order, s->steps.formal_order);
}

static const char *word_estimate(const convergence_study *s, finding_list *list, const finding *f)
{
    const richardson_changes *changes = &s->changes.changes;
    if (s->estimate.kind == RICHARDSON_EXACT)
        return "Shorter steps change nothing beyond round-off: the method is exact for this motion, so there is no "
               "order to observe.";
    if (s->estimate.kind == RICHARDSON_DIVERGING)
        return finding_text(list,
                            "The results do not converge: halving the steps changes them by %.2g of their scale, and "
                            "halving them again by %.2g. No error band can be given.",
                            changes->coarse, changes->fine);
    return finding_text(list,
                        "The error of this run is estimated at %.2g of the scale, against a limit of %.2g. It is "
                        "largest in %s, at t = %.6g. %s",
                        f->value, f->limit, f->element, f->time, word_order(s, list));
}

static const char *word_remedy(const convergence_study *s, finding_list *list, const finding *f)
{
    const richardson_estimate *e = &s->estimate;
    if (e->kind == RICHARDSON_DIVERGING && f->verdict != VERDICT_FAIL)
        return "Noise may govern so small an error. Tighten the Newton tolerance, or try longer steps.";
    if (e->kind != RICHARDSON_ORDER_REACHED && e->kind != RICHARDSON_OTHER_ORDER)
        return "Try much shorter steps, and look for a jump in a force or a vibration that they do not resolve.";
    const double order = fmin(fmax(e->order, 1), s->steps.formal_order);
    const double halvings = ceil(log2(f->value / (AIMED_SHARE * f->limit)) / order);
    mb_settings settings = s->model->settings;
    for (int i = 0; i < MOST_HALVINGS && i < halvings; i++)
        settings = study_halve_steps(s->integrator, settings, s->runs[RUN_COARSE].statistics.largest_step);
    const char *described = mb_settings_describe(&list->arena, &settings);
    return finding_text(list, "Run it again with shorter steps: %s.", described ? described : "");
}

static void judge_band(const convergence_study *s, finding_list *list, finding *f)
{
    f->verdict = richardson_verdict(&s->estimate, f->limit);
    f->value = s->estimate.error;
    f->time = s->changes.worst.time;
    f->element = s->changes.worst.channel;
    f->message = word_estimate(s, list, f);
    if (f->verdict == VERDICT_PASS) return;
    f->remedy = word_remedy(s, list, f);
    f->cause = s->estimate.kind == RICHARDSON_DIVERGING ? "do not converge" : "need shorter steps";
}

static void judge_beyond_horizon(const convergence_study *s, finding_list *list, finding *f)
{
    const comparison *segments = s->beyond.segments;
    f->message = finding_text(list,
                              "The motion is chaotic, so no step predicts it far beyond t = %.4g, and the figures "
                              "hold up to there. %s",
                              s->horizon, f->message);
    if (segments) compare_add_figures(segments, " in segments", list, f);
    if (f->verdict != VERDICT_PASS) return;
    if (segments && s->beyond.verdict == VERDICT_PASS) {
        f->message = finding_text(list, "%s After that it follows the finest run in %zu restarted segments, to %.2g.",
                                  f->message, s->beyond.segment_count, segments->largest);
        return;
    }
    f->verdict = s->beyond.verdict == VERDICT_FAIL ? VERDICT_FAIL : VERDICT_UNPROVEN;
    f->message =
        finding_text(list, "%s But restarted in segments after that, it does not follow the finest run.%s%s",
                     f->message, s->beyond.hindrance ? " " : "", s->beyond.hindrance ? s->beyond.hindrance : "");
    if (segments) compare_take_figures(segments, list, f);
    f->remedy = "Run it again with shorter steps.";
    f->cause = "need shorter steps";
}

static void doubt(finding_list *list, finding *f, const char *message, const char *remedy)
{
    finding_detail(list, f, "%s", f->message);
    f->verdict = VERDICT_UNPROVEN;
    f->message = message;
    f->remedy = remedy;
    f->cause = "could not be refined";
}

void study_report(const convergence_study *s, finding *f)
{
    finding_list *list = s->job->findings;
    add_runs(s, list, f);
    add_values(s, list, f);
    if (s->changes.times < 2 || !s->changes.worst.channel) {
        doubt(list, f, "The three runs have too few times in common to be compared.",
              "Use a shorter step or output step.");
        return;
    }
    judge_band(s, list, f);
    if (!isnan(s->horizon)) judge_beyond_horizon(s, list, f);
    if (!study_was_refined(s))
        doubt(list, f,
              finding_text(list, "Nothing was refined: the three runs took %zu, %zu and %zu steps.",
                           s->runs[RUN_COARSE].statistics.steps, s->runs[RUN_MIDDLE].statistics.steps,
                           s->runs[RUN_FINE].statistics.steps),
              "Something other than the tolerance sets the steps. Try --fixed-step, with a shorter --step.");
    finding_detail(list, f,
                   "The figure is the largest difference from the finest run plus that run's error band, over "
                   "all positions, velocities and outputs, each divided by how much it moves. It bounds the "
                   "error of the integration, not that of the model.");
}
