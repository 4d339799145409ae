/* compare/compare.c: the figures of a comparison. */
#include "compare/compare.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "compare/evidence.h"
#include "compare/pairing.h"

typedef struct {
    const result_pairing *pairing;
    comparison *out; /* NULL for the pass over a thinned track */
    compare_peak kinds[COMPARE_KINDS];
} tally;

const char *compare_kind_name(compare_kind kind)
{
    static const char *const names[COMPARE_KINDS] = {"positions",
                                                     "orientations",
                                                     "velocities",
                                                     "angular velocities",
                                                     "measures",
                                                     "accelerations",
                                                     "angular accelerations",
                                                     "loads",
                                                     "reactions",
                                                     "other columns",
                                                     "modal coordinates",
                                                     "modal rates",
                                                     "modal accelerations"};
    return names[kind];
}

static double limit_of(const compare_options *options, compare_kind kind)
{
    return options->limits[kind] != 0 ? options->limits[kind] : options->limit;
}

static compare_kind judged_kind(const quantity *q)
{
    if (!q->modal) return q->kind;
    return q->kind == COMPARE_POSITION   ? COMPARE_MODE
           : q->kind == COMPARE_VELOCITY ? COMPARE_MODAL_RATE
                                         : COMPARE_MODAL_ACCELERATION;
}

static void take_time(void *context, const frame *const rows[SIDES])
{
    tally *sums = context;
    const result_pairing *p = sums->pairing;
    const double t = rows[!pairing_followed_side(p)]->t;
    const bool between_impacts = impacts_enclose(&p->impacts, t);
    compare_peak leader = {0};
    double worst = 0;
    for (size_t k = 0; k < p->quantities.count; k++) {
        const quantity *q = &p->quantities.items[k];
        if (q->scale == 0 || (between_impacts && !quantity_is_continuous(q))) continue;
        const double distance = quantity_distance(q, quantity_read(q, rows[0], 0), quantity_read(q, rows[1], 1));
        const compare_kind kind = judged_kind(q);
        const compare_peak here = {q->name,  kind,    quantity_scaled(q, distance), 0, limit_of(p->options, kind), t,
                                   distance, q->scale};
        compare_peak *peak = &sums->kinds[kind];
        if (!peak->channel || (!isnan(peak->value) && !(here.value <= peak->value))) *peak = here;
        if (!(here.value <= here.limit) && (!leader.channel || here.value / here.limit > leader.value / leader.limit))
            leader = here;
        worst = number_worst(worst, here.value);
    }
    if (!sums->out) return;
    if (leader.channel && !sums->out->divergence.channel) sums->out->divergence = leader;
    sums->out->largest = number_worst(sums->out->largest, worst);
    if (isfinite(worst)) finding_series_add(sums->out->series, t, worst);
    if (p->options->observe) p->options->observe(p->options->context, t, worst);
}

/* Leaving out every second frame makes the error of a cubic 16 times as large; a quarter of the change is safe. */
static mb_status estimate_uncertainty(const result_pairing *p, comparison *out, diag *d)
{
    track *thinned = NULL;
    tally sums = {.pairing = p};
    pairing_progress progress;
    mb_status status = track_thin(p->sides[pairing_followed_side(p)].frames, &thinned, d);
    if (status == MB_OK) status = pairing_walk(p, thinned, take_time, &sums, &progress, d);
    for (compare_kind kind = 0; status == MB_OK && kind < COMPARE_KINDS; kind++)
        out->kinds[kind].uncertainty = fabs(sums.kinds[kind].value - out->kinds[kind].value) / 4;
    track_free(thinned);
    return status;
}

static void judge_figures(comparison *out)
{
    out->verdict = VERDICT_PASS;
    for (compare_kind kind = 0; kind < COMPARE_KINDS; kind++) {
        const compare_peak *peak = &out->kinds[kind];
        if (!peak->channel) continue;
        const verdict own = verdict_judge(peak->value, peak->uncertainty, peak->limit);
        const bool larger = peak->value / peak->limit > out->worst.value / out->worst.limit;
        if (!out->worst.channel || verdict_worst(own, out->verdict) != out->verdict || (own == out->verdict && larger))
            out->worst = *peak;
        out->verdict = verdict_worst(own, out->verdict);
    }
}

static mb_status run_comparison(const compare_options *options, comparison *out, diag *d)
{
    result_pairing pairing;
    pairing_progress progress;
    tally sums = {&pairing, out};
    finding *holder = finding_add(&out->store, CHECK_MATCH, SUBJECT_FILE);
    out->series = finding_add_series(&out->store, finding_add_plot(&out->store, holder, "", "", ""), "difference");
    mb_status status = pairing_build(&out->store.arena, out->reference, out->run, options, &pairing, d);
    if (status == MB_OK) status = pairing_scale(&pairing, d);
    if (status != MB_OK) return status;
    const compare_side *followed = &pairing.sides[pairing_followed_side(&pairing)];
    status = pairing_walk(&pairing, followed->frames, take_time, &sums, &progress, d);
    if (status != MB_OK) return status;
    memcpy(out->kinds, sums.kinds, sizeof out->kinds);
    out->times = progress.visited;
    out->first_time = progress.first_time;
    out->last_time = progress.last_time;
    if (followed->file && progress.interpolated) status = estimate_uncertainty(&pairing, out, d);
    judge_figures(out);
    if (status == MB_OK) status = evidence_weigh(&pairing, &progress, out, d);
    return status == MB_OK && out->store.arena.failed ? diag_no_memory(d) : status;
}

mb_status compare_results(compare_side reference, compare_side run, const compare_options *options, comparison **out,
                          diag *d)
{
    *out = NULL;
    for (compare_kind kind = 0; kind < COMPARE_KINDS; kind++) {
        if (limit_of(options, kind) > 0 && isfinite(limit_of(options, kind))) continue;
        diag_error(d, DIAG_NOWHERE, "the limit of a comparison must be positive and finite, not %g",
                   limit_of(options, kind));
        return MB_BAD_INPUT;
    }
    comparison *compared = malloc(sizeof *compared);
    if (!compared) return diag_no_memory(d);
    *compared = (comparison){.reference = reference, .run = run};
    compared->worst = (compare_peak){.value = NAN, .uncertainty = NAN, .limit = options->limit, .time = NAN};
    const mb_status status = run_comparison(options, compared, d);
    if (status == MB_OK)
        *out = compared;
    else
        comparison_free(compared);
    return status;
}

void comparison_free(comparison *compared)
{
    if (!compared) return;
    finding_list_free(&compared->store);
    free(compared);
}
