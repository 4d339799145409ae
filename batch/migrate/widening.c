/* batch/migrate/widening.c: no program can match FreeDyn more closely than FreeDyn matches itself.
 *
 * Its step control can amplify round-off until one step is accepted instead of rejected, and from there two runs differ
 * by the error of the integration. Round-off in accelerations and reactions grows as 1/h^2. Twins of our own run, with
 * the masses changed in their last bits, measure both.
 *
 * The force of a mesh contact jumps, and the sixth decimal of a mesh's axes can move a jump into the next step. There
 * the twins differ by that much.
 *
 * With contact or stiff modes FreeDyn may take other steps than we. Its run and ours then each have an error of their
 * own, of the size that a refined run shows in ours: the error band. Where it made as many corrections as we, the steps
 * were the same, and in the motion the band would only hide a change of the model.
 *
 * The difference under test has no say in the new limits. */
#include <float.h>
#include <math.h>

#include "base/number.h"
#include "batch/migrate/migration.h"
#include "model/balance.h"
#include "model/elements/types.h"

enum { TWINS = 3, REFINEMENT = 4, SPARE_ATTEMPTS = 100000 };
static const double uneven_refinements[] = {1.1, 1.25, 1.45};
#define MARGIN 3.0
#define WIDEST_LIMIT 1e-2
#define FILE_ROUNDING 1e-6
#define MOTION_KINDS (COMPARE_MOTION | COMPARE_HAS(COMPARE_MODE) | COMPARE_HAS(COMPARE_MODAL_RATE))

static bool has_mesh_contact(const mb_model *model)
{
    for (size_t i = 0; i < model->elements.count; i++)
        if (model->elements.items[i].type == &mb_mesh_contact) return true;
    return false;
}

/* What keeps FreeDyn's steps from being copied, or NULL. Stiff modes make its linear solver so inaccurate, unless that
 * scales the equations, that it rejects steps at random. */
static const char *uncopied_part(const migration *m)
{
    if (m->archive->corrections == (long)m->legacy_run.statistics.corrections) return NULL;
    if (mb_model_has_modes(m->legacy) && !m->solved.source->scales_equations)
        return "flexible bodies unless UsePardisoScalingAndMatching is on";
    return has_mesh_contact(m->legacy) ? "mesh contact" : NULL;
}

static bool may_be_round_off(const migration *m, const comparison *compared)
{
    if (m->legacy_run.statistics.rejections > 0 || has_mesh_contact(m->legacy)) return true;
    for (size_t kind = 0; kind < COMPARE_KINDS; kind++)
        if (COMPARE_HAS(kind) & MOTION_KINDS && compared->kinds[kind].value > compared->kinds[kind].limit) return false;
    return true;
}

/* By up to three units, and each body otherwise, since a common factor may cancel. A rotor feels only its inertia. */
static void change_last_digits(mb_body *bodies, const mb_model *model, size_t twin)
{
    const double unit = !has_mesh_contact(model) ? DBL_EPSILON : twin % 2 ? -FILE_ROUNDING : FILE_ROUNDING;
    for (size_t i = 0; i < model->bodies.count; i++) {
        bodies[i] = model->bodies.items[i];
        bodies[i].mass *= 1 + unit * (double)(1 + (twin + i) % TWINS);
        bodies[i].inertia = mb_scale(1 - unit * (double)(1 + (twin + 2 * i) % TWINS), bodies[i].inertia);
    }
}

/* Raises `spreads`, by kind, to the differences of this model's run. One that does not finish shows nothing. */
static mb_status measure_spreads(migration *m, const mb_model *other, const compare_options *options, double *spreads)
{
    const mb_statistics *own = &m->legacy_run.statistics;
    const size_t attempts = (own->steps + own->rejections) * 10 * REFINEMENT + SPARE_ATTEMPTS;
    mb_recording run = {0};
    comparison *compared = NULL;
    mb_status status = MB_OK;
    if (physics_bounded_run(other, attempts, frame_layout_parts(track_layout(m->legacy_run.steps)), &run, NULL) ==
        MB_OK)
        status =
            compare_results((compare_side){"our legacy run", m->legacy_run.rows, NULL},
                            (compare_side){"its equal", run.steps, NULL}, options, &compared, &m->job->diagnostics);
    for (size_t kind = 0; compared && kind < COMPARE_KINDS; kind++)
        spreads[kind] = fmax(spreads[kind], compared->kinds[kind].value);
    comparison_free(compared);
    mb_recording_free(&run);
    return status;
}

static mb_status measure_twins(migration *m, const compare_options *options, double *spreads)
{
    mb_model twin = *m->legacy;
    twin.bodies.items = ARENA_NEW(m->job->arena, mb_body, twin.bodies.count);
    mb_status status = twin.bodies.items ? MB_OK : diag_no_memory(&m->job->diagnostics);
    for (size_t i = 0; twin.bodies.items && status == MB_OK && i < TWINS; i++) {
        change_last_digits(twin.bodies.items, m->legacy, i);
        status = measure_spreads(m, &twin, options, spreads);
    }
    return status;
}

/* The refined run keeps the legacy profile, and so solves the same equations as FreeDyn, faults included. */
static mb_status measure_refined(migration *m, double ratio, const compare_options *options, double *spreads)
{
    mb_model refined = *m->legacy;
    migration_divide_steps(&refined.settings, &m->legacy_run.statistics, ratio);
    refined.settings.end_time = fmax(refined.settings.end_time, track_end_time(m->legacy_run.steps));
    refined.settings.h_min = fmin(refined.settings.h_min, 1e-14 * refined.settings.end_time);
    return measure_spreads(m, &refined, options, spreads);
}

/* Every change of step sets the multipliers ringing, and with them stiff modes. FreeDyn's rejections leave short steps
 * between full ones. Equal steps would not show that error, so further runs have slightly shorter steps, which leave
 * remainders of different lengths before the output times. */
static mb_status measure_error_band(migration *m, const compare_options *options, double *spreads)
{
    mb_status status = measure_refined(m, REFINEMENT, options, spreads);
    for (size_t i = 0; status == MB_OK && mb_model_has_modes(m->legacy) && i < COUNT_OF(uneven_refinements); i++)
        status = measure_refined(m, uneven_refinements[i], options, spreads);
    return status;
}

/* With the short steps of a contact, FreeDyn's accelerations and forces hold more round-off than those of our twins.
 * They get the error band, which the motion does not need. */
static mb_status measure_same_steps(migration *m, const compare_options *options, double *spreads)
{
    double band[COMPARE_KINDS] = {0};
    mb_status status = measure_twins(m, options, spreads);
    if (status == MB_OK && has_mesh_contact(m->legacy)) status = measure_refined(m, REFINEMENT, options, band);
    for (size_t kind = 0; kind < COMPARE_KINDS; kind++)
        if (!(COMPARE_HAS(kind) & MOTION_KINDS)) spreads[kind] = fmax(spreads[kind], band[kind]);
    return status;
}

mb_status migration_widen(migration *m, const comparison *compared, compare_options *options, widening *out)
{
    *out = (widening){.uncopied = uncopied_part(m)};
    if (!m->legacy_finished || m->archive->ours || isnan(compared->largest)) return MB_OK;
    if (!out->uncopied && !may_be_round_off(m, compared)) return MB_OK;
    const mb_status status =
        out->uncopied ? measure_error_band(m, options, out->spreads) : measure_same_steps(m, options, out->spreads);
    for (size_t kind = 0; status == MB_OK && kind < COMPARE_KINDS; kind++) {
        const double limit = fmin(MARGIN * out->spreads[kind], WIDEST_LIMIT);
        if (!compared->kinds[kind].channel || limit <= options->limit) continue;
        options->limits[kind] = limit;
        out->spread = fmax(out->spread, out->spreads[kind]);
    }
    return status;
}

/* Every difference that is beyond its limit lies within a band that is wider than a limit may be. */
static bool is_too_coarse_to_tell(const comparison *compared, const widening *widened)
{
    if (!widened->uncopied || compared->verdict != VERDICT_FAIL || compared->obstacle) return false;
    for (size_t kind = 0; kind < COMPARE_KINDS; kind++) {
        const compare_peak *peak = &compared->kinds[kind];
        if (peak->channel && !(peak->value <= fmax(peak->limit, MARGIN * widened->spreads[kind]))) return false;
    }
    return true;
}

static const char *word_reason(finding_list *list, const mb_model *model, const widening *widened)
{
    const number_text spread = number_rounded(widened->spread, 3);
    if (!widened->uncopied && has_mesh_contact(model))
        return finding_text(list,
                            "with mesh contact, changing the masses in the sixth digit, or for accelerations and "
                            "forces refining the steps, moves this run by %s",
                            spread.text);
    if (!widened->uncopied)
        return finding_text(list,
                            "changing the masses in their last bits moves this run by %s, so FreeDyn would not match "
                            "itself more closely",
                            spread.text);
    return finding_text(list,
                        "FreeDyn's steps cannot be copied with %s, so the limit is the error band of a refined run, "
                        "which differs from this one by up to %s",
                        widened->uncopied, spread.text);
}

void migration_report_widening(migration *m, const comparison *compared, const compare_options *options,
                               const widening *widened)
{
    finding_list *list = m->job->findings;
    finding *f = m->match;
    double widest = options->limit;
    for (size_t kind = 0; kind < COMPARE_KINDS; kind++) {
        if (options->limits[kind] <= options->limit) continue;
        widest = fmax(widest, options->limits[kind]);
        finding_detail(list, f, "The limit for %s was widened from %s to %s.", compare_kind_name((compare_kind)kind),
                       number_rounded(options->limit, 3).text, number_rounded(options->limits[kind], 3).text);
    }
    f->message = finding_text(list, "%s The limit was widened to at most %s: %s.", f->message,
                              number_rounded(widest, 3).text, word_reason(list, m->legacy, widened));
    if (f->verdict == VERDICT_FAIL && is_too_coarse_to_tell(compared, widened)) {
        f->verdict = VERDICT_UNPROVEN;
        f->message = finding_text(list, "%s With steps so coarse, a changed model would look the same.", f->message);
        f->remedy = "In the .fds, divide SolverMaxTimeStep and GlobalErrorTolerance by 10, and run FreeDyn again.";
        f->cause = "have results from FreeDyn whose steps are too coarse to match";
    }
    if (f->verdict != VERDICT_PASS) return;
    /* A pass must show the most that was allowed, whichever kind came nearest to its own limit. */
    f->value = compared->largest;
    f->limit = widest;
}
