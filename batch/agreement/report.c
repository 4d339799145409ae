/* batch/agreement/report.c: what the horizon and the segments add to the words of a comparison. */
#include "batch/agreement/agreement.h"

static void add_evidence(const agreement *judged, finding_list *list, finding *f)
{
    const comparison *c = judged->segments;
    finding_detail(list, f,
                   "The horizon comes from a twin of our run, whose initial velocities differ by 1e-8 of the largest "
                   "speed. From t = %.4g on, the model was restarted from the frames of %s in %zu segments of up to "
                   "%.3g s, and its states and outputs were compared in each.",
                   c->first_time, c->reference.label, judged->segment_count, judged->segment_length);
    compare_add_figures(c, " in segments", list, f);
}

static void report_segments(const agreement *judged, finding_list *list, finding *f)
{
    const comparison *c = judged->segments;
    const compare_peak *worst = &c->worst;
    if (c->verdict == VERDICT_PASS) {
        f->message =
            finding_text(list,
                         "The motion is chaotic. The results agree pointwise to t = %.4g, and in segments after: "
                         "by %.2g of the scale against a limit of %.2g, and by %.2g against %.2g.",
                         judged->horizon, f->value, f->limit, worst->value, worst->limit);
        return;
    }
    f->verdict = c->verdict;
    const char *trouble = c->obstacle;
    f->remedy = c->remedy;
    f->cause = c->cause;
    if (!trouble) {
        trouble = finding_text(list,
                               "Restarted from the frames of %s, the model does not follow them from t = %.6g on. The "
                               "worst is %s at t = %.6g, off by %.2g of its scale, against a limit of %.2g.",
                               c->reference.label, c->divergence.time, worst->channel, worst->time, worst->value,
                               worst->limit);
        compare_advise(c, f);
        compare_take_figures(c, list, f);
    }
    f->message = finding_text(list,
                              "The results agree up to t = %.4g. The motion is chaotic from there on, but that "
                              "does not explain the rest. %s",
                              judged->horizon, trouble);
}

finding *agreement_report(const agreement *judged, check_id check, finding_subject subject, finding_list *list)
{
    finding *f = compare_report(judged->pointwise, check, subject, list);
    if (judged->segments) add_evidence(judged, list, f);
    if (f->verdict == VERDICT_FAIL && judged->sought && judged->pointwise->verdict == VERDICT_FAIL) {
        f->message =
            isnan(judged->horizon)
                ? finding_text(list, "%s A twin run shows no chaos that would explain this.", f->message)
                : finding_text(list, "%s The motion turns chaotic only at t = %.4g, which does not explain this.",
                               f->message, judged->horizon);
    }
    if (!isnan(judged->horizon) && (!judged->segments || judged->hindrance))
        finding_add_trouble(list, f, (finding_trouble){VERDICT_UNPROVEN, "the time beyond the horizon", NULL, NAN});
    if (isnan(judged->horizon) || judged->pointwise->verdict != VERDICT_PASS) return f;
    if (f->verdict != VERDICT_PASS) return f; /* a flaw of a file has taken over */
    finding_detail(list, f, "%s", f->message);
    if (judged->segments) report_segments(judged, list, f);
    if (judged->hindrance && f->verdict != judged->verdict) {
        f->verdict = judged->verdict;
        f->message = finding_text(list,
                                  "The results agree up to t = %.4g, where the motion turns chaotic, so the rest "
                                  "must be compared in segments. %s",
                                  judged->horizon, judged->hindrance);
        f->remedy = finding_text(list, "%s", judged->remedy);
        f->cause = "cannot be compared beyond the horizon of their chaos";
    }
    return f;
}
