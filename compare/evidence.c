#include "compare/evidence.h"

#include <string.h>

#include "base/number.h"
#include "results/cursor.h"

/* FreeDyn's last frame may lie beyond the other side's. It may go uncompared if this share of the span does not. */
#define LEAST_COVERAGE 0.9
#define WIDEST_HOLE 0.3 /* of the span, between two frames of the run */

static void remark(comparison *out, const char *sentence)
{
    const char **slot = ARENA_PUSH(&out->store.arena, out->remarks);
    if (slot) *slot = sentence;
}

/* The gravest reason against the figures becomes the obstacle; a difference that already fails outranks any doubt. */
static void raise_obstacle(comparison *out, verdict v, const char *sentence, const char *remedy, const char *cause)
{
    out->incomplete = true;
    const bool first = !out->obstacle && v == out->verdict;
    if (!first && verdict_worst(v, out->verdict) == out->verdict) {
        remark(out, sentence);
        return;
    }
    if (out->obstacle) remark(out, out->obstacle);
    out->verdict = v;
    out->obstacle = sentence;
    out->remedy = remedy;
    out->cause = cause;
}

/* A file's reader has tested all its numbers, those that its frames do not keep too, and knows the line. */
static mb_status test_finite(const compare_side *side, comparison *out, diag *d)
{
    const char *sentence = NULL;
    for (size_t i = 0; side->file && i < side->file->flaws.count; i++)
        if (side->file->flaws.items[i].kind == FLAW_NOT_FINITE) sentence = side->file->flaws.items[i].message;
    const frame_layout *layout = track_layout(side->frames);
    frame row;
    mb_status status = frame_allocate(&out->store.arena, layout, &row) ? MB_OK : diag_no_memory(d);
    for (size_t i = 0; status == MB_OK && !sentence && i < track_count(side->frames); i++) {
        frame_part part;
        size_t index;
        status = track_read(side->frames, i, &row, d);
        if (frame_find_not_finite(layout, &row, &part, &index))
            sentence = finding_text(&out->store, "In %s, %s is not a finite number at t = %.10g.", side->label,
                                    frame_number_name(&out->store.arena, layout, part, index), row.t);
    }
    if (!sentence) return status;
    out->largest = NAN;
    raise_obstacle(out, VERDICT_FAIL, sentence,
                   "Look for a law that divides by zero or leaves its domain at that time.",
                   "have results with NaN or infinity");
    return status;
}

/* Without a model both must reach the later end, unless that is FreeDyn's last step going past a round end time. */
static mb_status required_end(const result_pairing *p, double *end, diag *d)
{
    const double ends[SIDES] = {track_end_time(p->sides[0].frames), track_end_time(p->sides[1].frames)};
    *end = p->options->until > 0 ? p->options->until
           : p->options->model   ? p->options->model->settings.end_time
                                 : fmax(ends[0], ends[1]);
    const compare_side *longer = &p->sides[ends[1] > ends[0]];
    const double shorter = ends[ends[1] <= ends[0]];
    if (p->options->until > 0 || p->options->model || !longer->file || longer->file->is_csv ||
        track_count(longer->frames) < 2)
        return MB_OK;
    frame before = {0};
    const mb_status status = track_read(longer->frames, track_count(longer->frames) - 2, &before, d);
    const bool rounder = strlen(number_rounded(shorter, 9).text) < strlen(number_rounded(*end, 9).text);
    if (rounder && before.t < (1 - CURSOR_SAME_TIME) * shorter) *end = shorter;
    return status;
}

static void report_too_short(comparison *out, const compare_side *side, const char *sentence)
{
    if (side->file)
        raise_obstacle(out, VERDICT_UNPROVEN, sentence, "Make these results again, over the whole time.",
                       "have results that are too short");
    else
        raise_obstacle(out, VERDICT_ERROR, sentence, "See why the run stopped.", "have a run that stopped early");
}

static void test_coverage(const result_pairing *p, const pairing_progress *progress, double end, comparison *out)
{
    const double earliest = fmin(track_start_time(p->sides[0].frames), track_start_time(p->sides[1].frames));
    const double start = p->options->model || p->options->from > 0 ? p->options->from : earliest;
    const double slack = CURSOR_SAME_TIME * fmax(end - start, end);
    bool is_short = false;
    for (int s = 0; s < SIDES; s++) {
        const compare_side *side = &p->sides[s];
        const char *sentence = NULL;
        if (track_count(side->frames) == 0)
            sentence = finding_text(&out->store, "There is no frame in %s.", side->label);
        else if (track_end_time(side->frames) < end - slack)
            sentence = finding_text(&out->store, "Only %.9g of %.9g s are in %s.", track_end_time(side->frames), end,
                                    side->label);
        else if (track_start_time(side->frames) > start + slack)
            sentence = finding_text(&out->store, "The time before t = %.9g is missing from %s.",
                                    track_start_time(side->frames), side->label);
        if (sentence) report_too_short(out, side, sentence);
        is_short |= sentence != NULL;
    }
    if (is_short) return;
    const compare_side *followed = &p->sides[pairing_followed_side(p)], *leading = &p->sides[!pairing_followed_side(p)];
    const char *sentence = NULL;
    if (progress->in_gap > 0)
        sentence = finding_text(&out->store, "The output of %s begins late, so %zu frames of %s could not be compared.",
                                followed->label, progress->in_gap, leading->label);
    else if (progress->visited < 2)
        sentence = "Only one time could be compared, which says nothing about the motion.";
    else if (progress->beyond > 1 || (progress->beyond && progress->last_time - start < LEAST_COVERAGE * (end - start)))
        sentence = finding_text(&out->store, "Only %.9g of %.9g s in %s could be compared: the rest is not in %s.",
                                progress->last_time, track_end_time(leading->frames), leading->label, followed->label);
    else if (progress->beyond)
        remark(out, finding_text(&out->store, "The last frame of %s lies past the end time, and was not compared.",
                                 leading->label));
    if (sentence)
        raise_obstacle(out, VERDICT_UNPROVEN, sentence, "Make both results over the same time.",
                       "have results that cover other times");
}

/* Where the run has the fewer frames, only its times are compared. That must not leave a stretch of the reference out.
 */
static mb_status test_holes(const result_pairing *p, comparison *out, diag *d)
{
    const compare_side *run = &p->sides[SIDE_RUN];
    if (!p->sides[SIDE_REFERENCE].file || !run->file || pairing_followed_side(p) != SIDE_REFERENCE) return MB_OK;
    track *reference = p->sides[SIDE_REFERENCE].frames;
    const double span = track_end_time(reference) - track_start_time(reference);
    const double spacing = span / (double)track_count(reference), usual = span / (double)track_count(run->frames);
    frame before = {0}, now = {0};
    for (size_t i = 0; i < track_count(run->frames); i++, before = now) {
        const mb_status status = track_read(run->frames, i, &now, d);
        if (status != MB_OK) return status;
        const double hole = now.t - before.t;
        if (i == 0 || hole < 2 * spacing || hole < fmin(WIDEST_HOLE * span, fmax(10 * usual, 0.01 * span))) continue;
        raise_obstacle(out, VERDICT_UNPROVEN,
                       finding_text(&out->store,
                                    "%s has no frames between t = %.6g and %.6g, so that stretch was not compared.",
                                    run->label, before.t, now.t),
                       "Write both results with the same output step.", "have results with a hole in them");
        break;
    }
    return MB_OK;
}

static bool shows_only_still_measures(const result_pairing *p)
{
    for (const quantity *q = p->quantities.items; q < p->quantities.items + p->quantities.count; q++)
        if (q->kind != COMPARE_MEASURE || q->size >= 1e-3 * q->scale) return false;
    return true;
}

static void test_contents(const result_pairing *p, comparison *out)
{
    size_t resting = 0;
    for (size_t k = 0; k < p->quantities.count; k++)
        resting += p->quantities.items[k].scale == 0;
    out->quantities = p->quantities.count - resting;
    if (resting) remark(out, "Rates were left out where nothing moves in either result.");
    if (p->impacts.count)
        remark(out, finding_text(&out->store,
                                 "%zu of the impacts come at slightly different times in the two results. "
                                 "Between the two times of each, only positions were compared.",
                                 p->impacts.count));
    if (p->missing)
        raise_obstacle(out, VERDICT_UNPROVEN, p->missing, "Compare results of the same model, with all their columns.",
                       "have results that lack a body or a column");
    if (out->quantities == 0)
        raise_obstacle(out, VERDICT_UNPROVEN,
                       finding_text(&out->store, "There is nothing to compare: %s and %s have no quantity in common.",
                                    out->reference.label, out->run.label),
                       "Write both results with positions or measures.", "have results with nothing to compare");
    else if (shows_only_still_measures(p))
        raise_obstacle(
            out, VERDICT_UNPROVEN,
            finding_text(
                &out->store,
                "Only measures could be compared, and none of them changes in %s. That says nothing about the motion.",
                out->reference.label),
            "Write both results with positions (FreeDyn's .srf).", "have results with nothing to compare");
    for (size_t i = 0; i < p->left_out.count; i++)
        remark(out, p->left_out.items[i]);
}

mb_status evidence_weigh(const result_pairing *pairing, const pairing_progress *progress, comparison *out, diag *d)
{
    mb_status status = MB_OK;
    double end = 0;
    for (int side = 0; status == MB_OK && side < SIDES; side++)
        status = test_finite(&pairing->sides[side], out, d);
    if (status == MB_OK) status = required_end(pairing, &end, d);
    test_coverage(pairing, progress, end, out);
    if (status == MB_OK) status = test_holes(pairing, out, d);
    test_contents(pairing, out);
    return status;
}
