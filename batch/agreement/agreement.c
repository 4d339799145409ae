#include "batch/agreement/agreement.h"

#include "batch/agreement/horizon.h"
#include "batch/agreement/segments.h"
#include "batch/physics.h"
#include "batch/trial.h"

#define SEGMENTS_PER_HORIZON 8 /* of two methods */
#define BASELINE_SEGMENT_LIMIT 1e-3
#define SEGMENT_LIMIT 1e-2

static bool has_states(track *frames)
{
    return track_layout(frames)->width[FRAME_POSITION] && track_layout(frames)->width[FRAME_VELOCITY];
}

static double end_of(const compare_options *options)
{
    return options->until > 0 ? options->until : options->model->settings.end_time;
}

static void hinder(agreement *out, verdict v, const char *hindrance, const char *remedy)
{
    if (out->hindrance && verdict_worst(v, out->verdict) == out->verdict) return;
    out->verdict = verdict_worst(out->verdict, v);
    out->hindrance = hindrance;
    out->remedy = remedy;
}

static mb_status compare_pieces(const agreement_request *request, compare_side guide, const segments *pieces,
                                comparison **out, diag *d)
{
    const double standard = request->kind == AGREEMENT_BASELINE ? BASELINE_SEGMENT_LIMIT : SEGMENT_LIMIT;
    /* Accelerations and reactions follow from the state, and ring for a few steps after each restart. */
    const compare_options options = {.model = request->options.model,
                                     .limit = standard,
                                     .kinds = COMPARE_MOTION & (request->options.kinds ? request->options.kinds : ~0u),
                                     .from = pieces->first_time,
                                     .until = end_of(&request->options),
                                     .pieced = true};
    return compare_results(guide, (compare_side){"the restarted run", pieces->frames, NULL}, &options, out, d);
}

static void keep_worse(agreement *out, comparison **compared, const segments *pieces)
{
    const comparison *kept = out->segments, *other = *compared;
    if (kept && (other->verdict == kept->verdict ? other->largest <= kept->largest
                                                 : verdict_worst(other->verdict, kept->verdict) == kept->verdict))
        return;
    comparison_free(out->segments);
    out->segments = *compared;
    *compared = NULL;
    out->segment_count = pieces->count;
    out->segment_length = pieces->longest;
    out->verdict = verdict_worst(out->verdict, out->segments->verdict);
}

static mb_status follow_in_segments(const agreement_request *request, compare_side guide, track *own, double length,
                                    agreement *out, diag *d)
{
    finding_list *texts = &out->pointwise->store;
    if (!has_states(guide.frames)) {
        hinder(out, VERDICT_UNPROVEN,
               finding_text(texts, "There are no positions and velocities in %s to restart from.", guide.label),
               "Make these results again, with positions and velocities.");
        return MB_OK;
    }
    const segments_request wanted = {request->options.model,    guide.frames, own, out->horizon,
                                     end_of(&request->options), length};
    segments pieces;
    comparison *compared = NULL;
    mb_status status = segments_run(&wanted, &pieces, d);
    if (status == MB_OK && isnan(pieces.failed_at)) status = compare_pieces(request, guide, &pieces, &compared, d);
    if (status == MB_OK && !compared) {
        hinder(out, VERDICT_FAIL,
               finding_text(texts, "The model cannot be run on from the frame of %s at t = %.6g.", guide.label,
                            pieces.failed_at),
               "See whether that frame satisfies the model's joints.");
    } else if (status == MB_OK && compared->verdict == VERDICT_FAIL &&
               pieces.longest > SEGMENTS_PER_HORIZON / 2.0 * length) {
        hinder(out, VERDICT_UNPROVEN,
               finding_text(texts, "The frames of %s are up to %.3g s apart, too far to follow such a motion.",
                            guide.label, pieces.longest),
               finding_text(texts, "Make these results over the whole time, with an output step below %.2g.", length));
    } else if (status == MB_OK) {
        keep_worse(out, &compared, &pieces);
    }
    comparison_free(compared);
    track_free(pieces.frames);
    return status;
}

static mb_status judge_by_horizon(const agreement_request *request, track *own, agreement *out, diag *d)
{
    horizons found;
    mb_status status = horizons_find(request->options.model, own, &found, d);
    out->sought = true;
    if (status != MB_OK || !(found.of[request->kind] < end_of(&request->options))) return status;
    out->horizon = found.of[request->kind];
    compare_options options = request->options;
    options.until = out->horizon;
    comparison *early = NULL;
    status = compare_results(request->reference, request->run, &options, &early, d);
    if (status != MB_OK) return status;
    comparison_free(out->pointwise);
    out->pointwise = early;
    out->verdict = early->verdict;
    if (early->verdict != VERDICT_PASS) return MB_OK;
    const double length = (found.of[AGREEMENT_TWO_METHODS] - track_start_time(own)) / SEGMENTS_PER_HORIZON;
    status = follow_in_segments(request, request->reference, own, length, out, d);
    if (status == MB_OK && request->run.file) status = follow_in_segments(request, request->run, own, length, out, d);
    return status == MB_OK && early->store.arena.failed ? diag_no_memory(d) : status;
}

/* Two files need a run of ours for the twin. If the model does not run, the plain comparison stands. */
static mb_status judge_files_by_horizon(const agreement_request *request, agreement *out, diag *d)
{
    const bool has_outputs = track_layout(request->reference.frames)->width[FRAME_CHANNEL] ||
                             track_layout(request->run.frames)->width[FRAME_CHANNEL];
    const unsigned parts = PHYSICS_MOTION_PARTS | (has_outputs ? FRAME_HAS(FRAME_CHANNEL) : 0);
    trial own;
    mb_status status = MB_OK;
    if (trial_run(request->options.model, (mb_run_options){0}, parts, (trial_bounds){0}, &own, NULL) == MB_OK)
        status = judge_by_horizon(request, own.frames, out, d);
    trial_free(&own);
    return status;
}

mb_status agreement_judge(const agreement_request *request, agreement *out, diag *d)
{
    *out = (agreement){.verdict = VERDICT_ERROR, .horizon = NAN};
    const mb_status status = compare_results(request->reference, request->run, &request->options, &out->pointwise, d);
    if (status != MB_OK) return status;
    out->verdict = out->pointwise->verdict;
    if ((out->verdict != VERDICT_FAIL && !request->doubted) || out->pointwise->obstacle || !request->options.model)
        return MB_OK;
    if (request->run.file) return judge_files_by_horizon(request, out, d);
    return has_states(request->run.frames) ? judge_by_horizon(request, request->run.frames, out, d) : MB_OK;
}

void agreement_free(agreement *judged)
{
    comparison_free(judged->pointwise);
    comparison_free(judged->segments);
    judged->pointwise = judged->segments = NULL;
}
