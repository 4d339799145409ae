#include "verify/lead_in.h"

#include "results/cursor.h"

/* A right run of another method differs too, so a larger difference proves no fault; it leaves the start unproven. */
#define AGREEMENT 0.05

/* Of the difference between two rows, in the metric of the masses: twice an energy, or that times a time squared. */
static double squared_difference(const model_rig *rig, size_t body, const frame *one, const frame *other, bool of_rates)
{
    if (of_rates)
        return rig_mass_square(rig, body, one->part[FRAME_POSITION], one->part[FRAME_VELOCITY],
                               other->part[FRAME_VELOCITY]);
    const mb_body *own = &rig->model->bodies.items[body];
    const sample from = sample_of(rig, one->part[FRAME_POSITION], NULL),
                 to = sample_of(rig, other->part[FRAME_POSITION], NULL);
    const mb_vec3 shift = mb_sub(sample_position(&to, body), sample_position(&from, body));
    const mb_vec3 turn = frame_turn_nearest(mb_quat_unit(sample_orientation(&from, body)),
                                            mb_quat_unit(sample_orientation(&to, body)), MB_ZERO);
    const double bent = rig_modal_distance(rig, body, sample_modes(&from, body), sample_modes(&to, body));
    return own->mass * (mb_inner(shift, shift) + bent * bent) + mb_inner(turn, mb_times(own->inertia, turn));
}

/* The body whose speed is furthest off, as a share of the typical speed of its island in our run. */
static peak worst_body(const inspection *file, const tight_run *tight, const frame *given, const frame *ours)
{
    const model_rig *rig = file->rig;
    const bool of_rates = given->flags & FRAME_AFTER_GAP && !(given->flags & FRAME_POSE_ONLY);
    peak worst = {0};
    for (size_t b = 0; b < rig->body_count; b++) {
        const size_t island = rig->island_of[b];
        const double energy = fmax(tight->measured.scales[island].energy, file->scales[island].least);
        const double square = squared_difference(rig, b, given, ours, of_rates) / (of_rates ? 1 : given->t * given->t);
        if (!island_is_idle(&file->scales[island]) || energy > 0)
            peak_note(&worst, sqrt(relative(square, 2 * energy)), given->t, b);
    }
    return worst;
}

static run_flaw word(inspection *file, peak worst, bool after_gap)
{
    const char *body = file->rig->model->bodies.items[worst.index].name;
    const char *share = inspection_percent(file, fmin(worst.value, 1e3), LIMIT_COUNT);
    return (run_flaw){
        VERDICT_UNPROVEN,
        "start",
        after_gap
            ? finding_text(file->list,
                           "The results have no frames before t = %.6g s but the first, and by then \"%s\" "
                           "differs from our own run by %s of the typical speed. Nothing shows how it got there.",
                           worst.time, body, share)
            : finding_text(file->list,
                           "The results hold no velocities, and in their first interval \"%s\" moves otherwise "
                           "than in our own run, by %s of the typical speed. They may start with other velocities.",
                           body, share),
        after_gap ? "write the results from t = 0 on"
                  : "make sure that the results belong to this model as it is now, and write them with velocities "
                    "(FreeDyn's .vrf)",
        "have results whose start cannot be followed",
        body,
        worst.time};
}

mb_status lead_in_judge(inspection *file, const tight_run *tight, run_flaw *flaw, diag *d)
{
    frame given;
    if (!frame_allocate(&file->arena, track_layout(file->seen.frames), &given)) return diag_no_memory(d);
    mb_status status = track_read(file->seen.frames, 1, &given, d);
    const bool after_gap = given.flags & FRAME_AFTER_GAP;
    if (status != MB_OK || !(given.t > 0) || (file->seen.given_velocities && !after_gap)) return status;
    track_cursor *cursor = NULL;
    cursor_sample ours = {0};
    status = cursor_create(tight->steps, &cursor, d);
    if (status == MB_OK) status = cursor_at(cursor, given.t, given.flags & FRAME_BEFORE_EVENT, &ours, d);
    const peak worst = ours.frame ? worst_body(file, tight, &given, ours.frame) : (peak){0};
    if (!(worst.value <= AGREEMENT)) *flaw = word(file, worst, after_gap);
    cursor_free(cursor);
    return status;
}
