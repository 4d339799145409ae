#include "verify/calibration.h"

#include <string.h>

#include "results/cursor.h"
#include "solver/linear/vector.h"
#include "verify/admit.h"
#include "verify/inspection.h"
#include "verify/walk.h"

#define ALIASING_TURN 3.1 /* rad between two rows */

mb_status calibration_measure_rows(inspection *in, track *rows, evidence seen, track **completed, diag *d)
{
    *completed = NULL;
    seen.from_file = true;
    seen.given_velocities = track_layout(rows)->width[FRAME_VELOCITY] > 0;
    const mb_status status = seen.given_velocities ? MB_OK : admit_add_velocities(in->rig, rows, completed, d);
    seen.frames = seen.given_velocities ? rows : *completed;
    return status == MB_OK ? inspection_measure(in, &seen, d) : status;
}

mb_status calibration_angles_at(model_rig *rig, const tight_run *tight, double t, arena *a, const double **angles,
                                diag *d)
{
    frame row = {0};
    sample at[2];
    if (!frame_allocate(a, track_layout(tight->steps), &row) || !sample_allocate(rig, a, &at[0]) ||
        !sample_allocate(rig, a, &at[1]))
        return diag_no_memory(d);
    for (size_t n = 0; n < track_count(tight->steps) && row.t < t; n++) {
        const mb_status status = track_read(tight->steps, n, &row, d);
        if (status != MB_OK) return status;
        walk_load(rig, &row, &at[n % 2]);
        rig_count_turns(rig, n > 0 ? &at[(n + 1) % 2] : NULL, &at[n % 2]);
        *angles = at[n % 2].angles;
    }
    return MB_OK;
}

/* The tight run as a file like the given one would show it. It starts as {0}. */
typedef struct {
    track *rows, *completed;
    double widest; /* between two rows of a balance */
    finding_list texts;
    inspection measured;
} reduction;

static void reduction_free(reduction *r)
{
    inspection_close(&r->measured);
    finding_list_free(&r->texts);
    track_free(r->rows);
    track_free(r->completed);
}

static double rounded(double value, int digits)
{
    if (digits <= 0 || digits > 15 || !(fabs(value) > 1e-200)) return value;
    const double scale = pow(10, digits - 1 - floor(log10(fabs(value))));
    return rint(value * scale) / scale;
}

static mb_status append_rounded(const inspection *file, const frame *from, frame *row, reduction *out, diag *d)
{
    const frame_layout *layout = track_layout(out->rows);
    for (int part = 0; part < FRAME_PARTS; part++)
        for (size_t i = 0; i < layout->width[part]; i++)
            row->part[part][i] = rounded(from->part[part][i], file->seen.digits);
    return track_append(out->rows, row, d);
}

/* No two runs have their impacts at the same times. So if the file shows both sides of its own, the reduced run shows
 * those of the tight run in their place. */
typedef struct {
    track *steps; /* NULL if none are wanted */
    size_t next;
    frame sides[2];
    double slack; /* a row so near an impact gives way to it */
    double last;  /* the time of the last one shown */
} event_source;

/* A mere jump of the forces is in no file. */
static bool is_impact(const frame_layout *layout, const frame sides[2])
{
    const double *before = sides[0].part[FRAME_VELOCITY], *after = sides[1].part[FRAME_VELOCITY];
    const double least = 1e-8 * vector_largest(before, layout->width[FRAME_VELOCITY]);
    for (size_t i = 0; i < layout->width[FRAME_VELOCITY]; i++)
        if (fabs(after[i] - before[i]) > least) return true;
    return false;
}

static mb_status append_events(const inspection *file, event_source *events, frame *row, reduction *out, diag *d)
{
    mb_status status = MB_OK;
    frame *sides = events->sides;
    for (; status == MB_OK && events->steps && events->next + 1 < track_count(events->steps); events->next++) {
        status = track_read(events->steps, events->next, &sides[0], d);
        if (status != MB_OK || sides[0].t > row->t + events->slack) break;
        if (!(sides[0].flags & FRAME_BEFORE_EVENT)) continue;
        status = track_read(events->steps, events->next + 1, &sides[1], d);
        if (status != MB_OK || !is_impact(track_layout(events->steps), sides)) continue;
        frame side = *row;
        events->last = side.t = sides[0].t;
        for (size_t k = 0; status == MB_OK && k < 2; k++) {
            side.flags = sides[k].flags;
            status = append_rounded(file, &sides[k], &side, out, d);
        }
    }
    return status;
}

/* At the file's own times, or if `step` is positive at its multiples. */
static mb_status sample_run(const inspection *file, track *rows, track_cursor *cursor, event_source *events,
                            double step, frame *row, reduction *out, diag *d)
{
    const size_t count = step > 0 ? (size_t)(track_end_time(rows) / step) + 1 : track_count(rows);
    mb_status status = MB_OK;
    double last = 0;
    for (size_t n = 0; status == MB_OK && n < count; n++) {
        cursor_sample found = {0};
        if (step > 0)
            row->t = (double)n * step;
        else
            status = track_read(rows, n, row, d);
        if (status == MB_OK) status = append_events(file, events, row, out, d);
        if (status != MB_OK) break;
        if (row->t - events->last <= events->slack || row->flags & (FRAME_BEFORE_EVENT | FRAME_AFTER_EVENT)) continue;
        status = cursor_at(cursor, row->t, false, &found, d);
        if (!found.frame) continue;
        if (n > 0 && !(row->flags & FRAME_AFTER_GAP)) out->widest = fmax(out->widest, row->t - last);
        last = row->t;
        status = append_rounded(file, found.frame, row, out, d);
    }
    return status;
}

static mb_status reduce(const inspection *file, track *rows, const tight_run *tight, double step, reduction *out,
                        diag *d)
{
    arena scratch = {0};
    frame row = {0};
    track_cursor *cursor = NULL;
    frame_layout layout = *track_layout(rows);
    for (int part = 0; part < FRAME_PARTS; part++)
        if (track_layout(tight->steps)->width[part] == 0) layout.width[part] = 0;
    mb_status status = frame_allocate(&scratch, track_layout(rows), &row) ? MB_OK : diag_no_memory(d);
    if (status == MB_OK) status = track_create(&layout, &out->rows, d);
    if (status == MB_OK) status = cursor_create(tight->steps, &cursor, d);
    event_source events = {file->event_count > 0 ? tight->steps : NULL, .slack = 1e-9 * track_end_time(rows),
                           .last = NAN};
    for (size_t k = 0; status == MB_OK && k < 2; k++)
        if (!frame_allocate(&scratch, track_layout(tight->steps), &events.sides[k])) status = diag_no_memory(d);
    if (status == MB_OK) status = sample_run(file, rows, cursor, &events, step, &row, out, d);
    cursor_free(cursor);
    arena_free(&scratch);
    out->measured = inspection_open(file->rig, file->limits, &out->texts, SUBJECT_FILE);
    const evidence like = {.digits = file->seen.digits, .angles_after_gap = file->seen.angles_after_gap};
    return status == MB_OK ? calibration_measure_rows(&out->measured, out->rows, like, &out->completed, d) : status;
}

static double value_of(const inspection *in, const figure *like)
{
    const figure *found = inspection_find(in, like);
    return found && !found->obstacle ? found->value : 0;
}

/* An error of the tight run could hide as much of the spacing's. A figure that holds at any spacing still needs the
 * turns counted, and the reduced run shows whether they can be. */
static double spacing_error(const figure *found, const tight_run *tight, const reduction *reduced)
{
    const double limit = reduced->measured.limits->of[found->limit];
    const double fine = value_of(&tight->measured, found), coarse = value_of(&reduced->measured, found);
    if (found->any_spacing) return found->limit == LIMIT_POSITION && coarse > 1 ? 2 * coarse : 0;
    const double error = 2 * fabs(coarse - fine) + (fine > limit / 10 ? fine : 0);
    return isnan(error) ? INFINITY : error;
}

/* Without velocities, a body that turns too far between rows seems to turn slowly and smoothly. */
static bool aliases(const inspection *file, const tight_run *tight, const reduction *reduced)
{
    for (size_t i = 0; !file->seen.given_velocities && i < file->rig->island_count; i++)
        if (tight->measured.scales[i].size.spin * reduced->widest > ALIASING_TURN) return true;
    return false;
}

/* 1, 2 or 5 times a power of ten, at most half of `step`. */
static double next_round_step(double step)
{
    const double most = step / 2 * (1 + 1e-6), decade = pow(10, floor(log10(most)));
    return decade * (most >= 5 * decade ? 5 : most >= 2 * decade ? 2 : 1);
}

static bool would_do(const inspection *file, const tight_run *tight, const reduction *reduced)
{
    for (size_t i = 0; i < file->figures.count; i++) {
        const figure *found = &file->figures.items[i];
        if (judge_figure(file, found) == VERDICT_UNPROVEN &&
            !(spacing_error(found, tight, reduced) <= file->limits->of[found->limit] / 4))
            return false;
    }
    return !aliases(file, tight, reduced);
}

static mb_status find_output_step(inspection *file, track *rows, const tight_run *tight, double step,
                                  const char **remedy, diag *d)
{
    const double finest = track_end_time(rows) / (double)track_count(tight->steps);
    const char *also = file->seen.given_velocities ? "" : ", and with velocities (FreeDyn's .vrf)";
    for (bool found = false; !found;) {
        step = next_round_step(step);
        if (!(step > finest)) break;
        reduction reduced = {0};
        const mb_status status = reduce(file, rows, tight, step, &reduced, d);
        found = status == MB_OK && would_do(file, tight, &reduced);
        reduction_free(&reduced);
        if (status != MB_OK) return status;
    }
    *remedy = finding_text(file->list, "write the results with an output step of %g s or less%s", step, also);
    return MB_OK;
}

mb_status calibration_apply(inspection *file, track *rows, const tight_run *tight, const char **remedy, diag *d)
{
    reduction reduced = {0};
    const mb_status status = reduce(file, rows, tight, 0, &reduced, d);
    const bool aliased = status == MB_OK && aliases(file, tight, &reduced);
    const double dropped = relative(file->dropped_time, file->judged_time);
    for (size_t i = 0; status == MB_OK && i < file->figures.count; i++) {
        figure *found = &file->figures.items[i];
        found->uncertainty += spacing_error(found, tight, &reduced);
        if (found->any_spacing || found->obstacle) continue;
        found->uncertainty += dropped * found->value;
        if (!aliased) continue;
        found->obstacle = "The results hold no velocities, and a body turns by about half a revolution or more between "
                          "two frames, so its speed cannot be told from its positions.";
        found->remedy = NULL;
    }
    const double widest = reduced.widest;
    reduction_free(&reduced);
    for (size_t i = 0; status == MB_OK && i < file->figures.count; i++) {
        const figure *found = &file->figures.items[i];
        if (judge_figure(file, found) == VERDICT_UNPROVEN && !(found->obstacle && found->remedy) &&
            judge_check(file, found->check) == VERDICT_UNPROVEN)
            return find_output_step(file, rows, tight, widest, remedy, d);
    }
    return status;
}

void calibration_lacking(inspection *file, const char *why, const char *remedy)
{
    for (size_t i = 0; i < file->figures.count; i++) {
        figure *found = &file->figures.items[i];
        if (found->any_spacing || found->obstacle) continue;
        found->obstacle = finding_text(file->list,
                                       "The rows show an error of %s (%s), but how much of that is due to "
                                       "their spacing is unknown: %s.",
                                       inspection_percent(file, found->value, found->limit), found->part, why);
        found->remedy = remedy;
    }
}
