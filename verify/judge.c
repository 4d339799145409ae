/* verify/judge.c: from figures to findings. */
#include "verify/inspection.h"

/* In a sensitive model, the file's run and ours may get unequal errors from equally coarse rows. So a file fails only
 * by three times the largest uncertainty among the parts of the check. */
static double margin_to_fail(const inspection *in, const figure *found)
{
    if (!in->seen.from_file || found->any_spacing) return found->uncertainty;
    double largest = 0;
    for (size_t i = 0; i < in->figures.count; i++)
        if (in->figures.items[i].check == found->check)
            largest = number_worst(largest, in->figures.items[i].uncertainty);
    return 3 * largest;
}

verdict judge_figure(const inspection *in, const figure *found)
{
    if (found->obstacle) return VERDICT_UNPROVEN;
    const double limit = in->limits->of[found->limit];
    const verdict plain = verdict_judge(found->value, found->uncertainty, limit);
    return plain == VERDICT_FAIL ? verdict_judge(found->value, margin_to_fail(in, found), limit) : plain;
}

static bool is_worse(const inspection *in, const figure *one, const figure *other)
{
    const verdict first = judge_figure(in, one), second = judge_figure(in, other);
    if (first != second) return verdict_worst(first, second) == first;
    return isnan(one->value) || one->value / in->limits->of[one->limit] > other->value / in->limits->of[other->limit];
}

static const figure *worst_part(const inspection *in, check_id check)
{
    const figure *worst = NULL;
    for (size_t i = 0; i < in->figures.count; i++) {
        const figure *found = &in->figures.items[i];
        if (found->check == check && (!worst || is_worse(in, found, worst))) worst = found;
    }
    return worst;
}

verdict judge_check(const inspection *in, check_id check)
{
    const figure *worst = worst_part(in, check);
    return worst ? judge_figure(in, worst) : VERDICT_SKIPPED;
}

static const char *amount(inspection *in, const figure *found, double value)
{
    return found->plain ? finding_text(in->list, "%.3g", value) : inspection_percent(in, value, found->limit);
}

/* The modern method is of second order, and its step control of third in the tolerance. */
static const char *advice_to_refine(inspection *in, const figure *found, finding_subject subject)
{
    if (subject == SUBJECT_FILE)
        return "do not rely on these results: make sure that they belong to this model, then compute them again with a "
               "smaller step, or with `plumbline run`";
    if (subject == SUBJECT_LEGACY)
        return "this is how FreeDyn's method behaves at this step size: use the modern profile, or a much smaller step";
    const mb_settings *settings = &in->rig->model->settings;
    const double factor = fmin(fmax(sqrt(2 * found->value / in->limits->of[found->limit]), 2), 10);
    const char *key = settings->rtol > 0 ? "rtol" : settings->energy_tol > 0 ? "energy_tol" : "eps";
    const double tolerance = fmax(settings->eps, fmax(settings->rtol, settings->energy_tol)); /* the others are 0 */
    const char *setting = settings->adaptive ? finding_text(in->list, "lower the solver's `%s` from %.3g to %.1g", key,
                                                            tolerance, tolerance / pow(factor, 3))
                                             : finding_text(in->list, "lower the solver's `step` from %.3g to %.1g",
                                                            settings->step, settings->step / factor);
    return finding_text(in->list, "%s; if the figure does not fall, look at what happens to \"%s\" near t = %.4g s",
                        setting, found->element, found->time);
}

static void word(inspection *in, const figure *found, const char *if_coarse, finding *out)
{
    const char *limit = amount(in, found, out->limit);
    if (found->obstacle) {
        out->message = found->obstacle;
        out->remedy = found->remedy ? found->remedy : if_coarse;
        out->cause = "have results on which a check cannot be made";
        out->value = out->uncertainty = out->time = NAN;
    } else if (out->verdict == VERDICT_PASS) {
        out->message = finding_text(in->list, "%s The limit is %s.", found->statement, limit);
    } else if (out->verdict == VERDICT_UNPROVEN) {
        out->message =
            finding_text(in->list,
                         "The frames are too far apart to tell. They show an error of %s (%s) against a "
                         "limit of %s, but their spacing alone can make a difference of %s.",
                         amount(in, found, found->value), found->part, limit,
                         amount(in, found, found->value > out->limit ? margin_to_fail(in, found) : found->uncertainty));
        out->remedy = if_coarse;
        out->cause = "have frames that are too far apart for a check";
    } else if (isnan(found->value)) {
        out->message = finding_text(in->list,
                                    "The balance of \"%s\" has no value at t = %.6g s: a law of the model gives "
                                    "no number there.",
                                    found->element, found->time);
        out->remedy = "look for a root or logarithm of a negative number, or a division by 0, in its loads and drivers";
        out->cause = "have a law without a value";
    } else {
        out->message = finding_text(in->list, "%s The limit is %s.", found->objection, limit);
        out->remedy = found->remedy ? found->remedy : advice_to_refine(in, found, out->subject);
        out->cause = found->cause;
    }
}

static void tabulate_parts(inspection *in, finding *out)
{
    static const char *const heading[] = {"part", "figure", "uncertainty", "limit", "verdict", "where", "when (s)"};
    finding_table *table = finding_add_table(in->list, out, "The parts of the check", COUNT_OF(heading));
    for (size_t i = 0; i < COUNT_OF(heading); i++)
        finding_cell(in->list, table, "%s", heading[i]);
    for (const figure *found = in->figures.items; found < in->figures.items + in->figures.count; found++) {
        if (found->check != out->check) continue;
        finding_cell(in->list, table, "%s", found->part);
        finding_cell(in->list, table, "%.4g", found->value);
        finding_cell(in->list, table, "%.2g", found->uncertainty);
        finding_cell(in->list, table, "%g", in->limits->of[found->limit]);
        finding_cell(in->list, table, "%s", verdict_name(judge_figure(in, found)));
        finding_cell(in->list, table, "%s", found->element);
        finding_cell(in->list, table, "%.6g", found->time);
    }
}

static void conclude(inspection *in, const char *if_coarse, finding *out)
{
    const figure *worst = worst_part(in, out->check);
    if (!worst) {
        out->verdict = VERDICT_SKIPPED;
        out->message = in->absent[out->check];
        return;
    }
    out->verdict = judge_figure(in, worst);
    out->value = worst->value;
    out->uncertainty = worst->uncertainty;
    out->limit = in->limits->of[worst->limit];
    out->time = worst->time;
    out->part = worst->part;
    out->element = finding_text(in->list, "%s", worst->element);
    word(in, worst, if_coarse, out);
    tabulate_parts(in, out);
    for (const figure *found = in->figures.items; found < in->figures.items + in->figures.count; found++) {
        if (found == worst || found->check != out->check) continue;
        const verdict own = judge_figure(in, found);
        if (own == VERDICT_FAIL && !isnan(found->value)) finding_detail(in->list, out, "%s", found->objection);
        finding_add_trouble(in->list, out,
                            (finding_trouble){own, found->part, found->element, found->value + found->uncertainty});
    }
}

void judge_figures(inspection *in, const char *if_coarse)
{
    if (!(in->judged_time > 0)) {
        judge_nothing(in, "No two frames in a row can be joined by a path.", if_coarse);
        return;
    }
    for (int check = 0; check < CHECK_COUNT; check++)
        if (in->findings[check]) conclude(in, if_coarse, in->findings[check]);
}

void judge_nothing(inspection *in, const char *reason, const char *remedy)
{
    for (int check = 0; check < CHECK_COUNT; check++) {
        finding *out = in->findings[check];
        if (!out) continue;
        out->verdict = VERDICT_UNPROVEN;
        out->message = finding_text(in->list, "Not checked. %s", reason);
        out->remedy = remedy;
        out->cause = "have results on which a check cannot be made";
    }
}
