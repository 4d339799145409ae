/* batch/migrate/widening.c: no program can match FreeDyn more closely than FreeDyn matches itself.
 *
 * Its step control can amplify round-off until one step is accepted instead of rejected, and from there two runs differ
 * by the error of the integration. Round-off in accelerations and reactions grows as 1/h^2. Twins of our own run, with
 * the masses changed in their last bits, measure both. The difference under test has no say in the new limits. */
#include <float.h>
#include <math.h>

#include "batch/migrate/migration.h"

enum { TWINS = 3 };
#define MARGIN 3.0
#define WIDEST_LIMIT 1e-2

static bool may_be_round_off(const migration *m, const comparison *compared)
{
    if (!m->legacy_finished || m->archive->ours || isnan(compared->largest)) return false;
    if (m->legacy_run.statistics.rejections > 0) return true;
    for (size_t kind = 0; kind < COMPARE_KINDS; kind++)
        if (COMPARE_HAS(kind) & COMPARE_MOTION && compared->kinds[kind].value > compared->kinds[kind].limit)
            return false;
    return true;
}

/* By up to four bits, and each body otherwise, since a common factor may cancel. A rotor feels only its inertia. */
static void change_last_bits(mb_body *bodies, const mb_model *model, size_t twin)
{
    for (size_t i = 0; i < model->bodies.count; i++) {
        bodies[i] = model->bodies.items[i];
        bodies[i].mass *= 1 + DBL_EPSILON * (double)(1 + (twin + i) % TWINS);
        bodies[i].inertia = mb_scale(1 - DBL_EPSILON * (double)(1 + (twin + 2 * i) % TWINS), bodies[i].inertia);
    }
}

/* Raises `spreads`, by kind, to this twin's differences. One that does not finish shows nothing. */
static mb_status measure_twin(migration *m, const mb_model *twin, const compare_options *options, double *spreads)
{
    mb_recording run = {0};
    comparison *compared = NULL;
    mb_status status = MB_OK;
    if (mb_record(twin, NULL, frame_layout_parts(track_layout(m->legacy_run.steps)), 0, &run, NULL) == MB_OK)
        status = compare_results((compare_side){"our legacy run", m->legacy_run.rows, NULL},
                                 (compare_side){"its twin", run.steps, NULL}, options, &compared, &m->job->diagnostics);
    for (size_t kind = 0; compared && kind < COMPARE_KINDS; kind++)
        spreads[kind] = fmax(spreads[kind], compared->kinds[kind].value);
    comparison_free(compared);
    mb_recording_free(&run);
    return status;
}

mb_status migration_widen(migration *m, const comparison *compared, compare_options *options, double *spread)
{
    *spread = 0;
    if (!may_be_round_off(m, compared)) return MB_OK;
    mb_model twin = *m->legacy;
    twin.bodies.items = ARENA_NEW(m->job->arena, mb_body, twin.bodies.count);
    if (!twin.bodies.items) return diag_no_memory(&m->job->diagnostics);
    double spreads[COMPARE_KINDS] = {0};
    for (size_t i = 0; i < TWINS; i++) {
        change_last_bits(twin.bodies.items, m->legacy, i);
        const mb_status status = measure_twin(m, &twin, options, spreads);
        if (status != MB_OK) return status;
    }
    for (size_t kind = 0; kind < COMPARE_KINDS; kind++) {
        const double limit = fmin(MARGIN * spreads[kind], WIDEST_LIMIT);
        if (!compared->kinds[kind].channel || limit <= options->limit) continue;
        options->limits[kind] = limit;
        *spread = fmax(*spread, spreads[kind]);
    }
    return MB_OK;
}
