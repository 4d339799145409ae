#include "solver/assembly.h"

#include <float.h>

#include "solver/coordinates.h"
#include "solver/culprit.h"
#include "solver/linear/vector.h"

#define GAP_LIMIT 1e-10
#define FREEDYN_GAP_LIMIT 1e-3
#define REDUNDANT_RATE_LIMIT 1e-5
#define LARGEST_TURN 0.5 /* rad, of one correction */
#define MOST_POSITION_CORRECTIONS 100
#define MOST_VELOCITY_CORRECTIONS 10

bool mb_motion_allocate(arena *a, const mb_layout *layout, mb_motion *out)
{
    double *all = ARENA_NEW(a, double, layout->nq + 2 * layout->nv + layout->row_count);
    if (!all) return false;
    *out = (mb_motion){0, all, all + layout->nq, all + layout->nq + layout->nv, all + layout->nq + 2 * layout->nv};
    return true;
}

void mb_motion_copy(const mb_layout *layout, const mb_motion *from, mb_motion *to)
{
    to->t = from->t;
    vector_copy(to->q, from->q, layout->nq);
    vector_copy(to->v, from->v, layout->nv);
    vector_copy(to->a, from->a, layout->nv + layout->row_count);
}

static const mb_layout *layout_of(const mb_saddle *saddle)
{
    return mb_system_layout(mb_saddle_system(saddle));
}

/* The saddle's vector as (0, y), with y from `read` and 0 in the rows that are off. Returns y. */
static double *read_active_rows(mb_saddle *saddle, void (*read)(mb_system *, double *))
{
    const mb_layout *layout = layout_of(saddle);
    const bool *off = mb_saddle_rows_off(saddle);
    double *x = mb_saddle_vector(saddle), *y = x + layout->nv;
    vector_zero(x, layout->nv);
    read(mb_saddle_system(saddle), y);
    for (size_t r = 0; r < layout->row_count; r++)
        if (off[r]) y[r] = 0;
    return y;
}

static void switch_redundant_rows_off(mb_saddle *saddle)
{
    const mb_row *rows = mb_system_rows(mb_saddle_system(saddle));
    mb_saddle_find_redundant(saddle, rows, MB_RANK_TOLERANCE, mb_saddle_rows_off(saddle));
}

/* An error unless all `values`, one for each row, are within the limit. */
static mb_status demand_within(const mb_layout *layout, const double *values, double limit, const char *what, double t,
                               diag *d)
{
    if (vector_largest(values, layout->row_count) <= limit) return MB_OK;
    const size_t worst = vector_largest_at(values, layout->row_count);
    const mb_culprit culprit = mb_unknown_culprit(layout, layout->nv + worst);
    diag_error(d, culprit.where, "at t = %g the %s of %s is off by %.3g, and cannot be put right", t, what,
               culprit.text, fabs(values[worst]));
    diag_remedy(d, "start every driver from the model's pose, and remove joints or drivers that contradict each other");
    diag_cause(d, "cannot be assembled");
    return MB_FAILED;
}

static double gap_limit(const mb_layout *layout, const double *q)
{
    return GAP_LIMIT + 256 * DBL_EPSILON * vector_largest(q, layout->nq);
}

static double largest_turn(const mb_layout *layout, const double *delta)
{
    double turn = 0;
    for (size_t b = 0; b < layout->body_count; b++)
        turn = fmax(turn, mb_turn_of(layout, delta, b));
    return turn;
}

/* Newton's method, K0 (delta, mu) = (0, -Phi), down to round-off: a gap that is left costs gap / h^2 in the first
 * step's accelerations. At the start of a run the redundant rows and the counts of turns follow the bodies. */
static mb_status assemble(mb_saddle *saddle, double t, double *q, bool starting, diag *d)
{
    mb_system *system = mb_saddle_system(saddle);
    const mb_layout *layout = layout_of(saddle);
    double *x = mb_saddle_vector(saddle), before = INFINITY;
    const double round_off = 64 * DBL_EPSILON * fmax(1, vector_largest(q, layout->nq));
    for (int k = 0;; k++) {
        mb_system_set(system, t, q, NULL);
        if (starting) {
            mb_system_accept(system);
            mb_system_set(system, t, q, NULL);
            switch_redundant_rows_off(saddle);
        }
        const double *gaps = read_active_rows(saddle, mb_system_gaps);
        const double gap = vector_largest(gaps, layout->row_count);
        if (!(gap > round_off) || (k >= 3 && gap >= before) || k == MOST_POSITION_CORRECTIONS)
            return demand_within(layout, gaps, gap_limit(layout, q), "position", t, d);
        const mb_status status = mb_saddle_factor(saddle, d);
        if (status != MB_OK) return status;
        mb_saddle_solve(saddle, x);
        const double turn = largest_turn(layout, x);
        vector_scale(x, turn > LARGEST_TURN ? -LARGEST_TURN / turn : -1, layout->nv);
        mb_system_move(system, q, x, q);
        before = turn > LARGEST_TURN ? INFINITY : gap;
    }
}

mb_status mb_assemble(mb_saddle *saddle, double t, double *q, diag *d)
{
    return assemble(saddle, t, q, false, d);
}

mb_status mb_project_velocity(mb_saddle *saddle, double t, const double *q, double *v, double tolerance, diag *d)
{
    const mb_layout *layout = layout_of(saddle);
    double *x = mb_saddle_vector(saddle), before = INFINITY;
    for (int k = 0;; k++) {
        mb_system_set(mb_saddle_system(saddle), t, q, v);
        const double *rates = read_active_rows(saddle, mb_system_gap_rates);
        const double rate = vector_length(rates, layout->row_count);
        if (rate <= tolerance) return MB_OK;
        if (!(rate < before / 2) || k == MOST_VELOCITY_CORRECTIONS)
            return demand_within(layout, rates, 1e-9 * (1 + vector_largest(v, layout->nv)), "velocity", t, d);
        const mb_status status = k == 0 ? mb_saddle_factor(saddle, d) : MB_OK;
        if (status != MB_OK) return status;
        mb_saddle_solve(saddle, x);
        vector_add(v, -1, x, layout->nv);
        before = rate;
    }
}

/* K0 (a, lambda) = (Q - g, -(d^2 Phi / dt^2 at a = 0)) */
mb_status mb_accelerations(mb_saddle *saddle, mb_motion *motion, diag *d)
{
    mb_system *system = mb_saddle_system(saddle);
    const mb_layout *layout = layout_of(saddle);
    const size_t size = layout->nv + layout->row_count;
    double *x = mb_saddle_vector(saddle);
    mb_system_set(system, motion->t, motion->q, motion->v);
    mb_system_forces(system, NULL, x, NULL);
    mb_system_gap_accelerations(system, NULL, x + layout->nv);
    if (!isfinite(vector_largest(x, size))) {
        const mb_culprit culprit = mb_unknown_culprit(layout, vector_largest_at(x, size));
        diag_error(d, culprit.where, "at t = %g what acts on %s is not a finite number", motion->t, culprit.text);
        diag_remedy(d, "look in its laws for a division by zero, a negative root, or a spring of no length");
        diag_cause(d, "have a law that is not finite");
        return MB_FAILED;
    }
    const mb_status status = mb_saddle_factor(saddle, d);
    if (status != MB_OK) return status;
    mb_saddle_solve(saddle, x);
    for (size_t i = 0; i < size; i++)
        motion->a[i] = 0 - x[i];
    return MB_OK;
}

static mb_status start_positions(mb_saddle *saddle, bool legacy, mb_motion *motion, diag *d)
{
    mb_system *system = mb_saddle_system(saddle);
    const mb_layout *layout = layout_of(saddle);
    if (legacy) {
        mb_system_set(system, motion->t, motion->q, NULL);
        switch_redundant_rows_off(saddle);
    } else {
        const mb_status status = assemble(saddle, motion->t, motion->q, true, d);
        if (status != MB_OK) return status;
    }
    double *gaps = mb_saddle_vector(saddle);
    mb_system_gaps(system, gaps);
    const double limit = legacy ? FREEDYN_GAP_LIMIT : gap_limit(layout, motion->q);
    return demand_within(layout, gaps, limit, "position", motion->t, d);
}

mb_status mb_make_consistent(mb_saddle *saddle, const mb_settings *settings, mb_motion *motion, double *velocity_change,
                             diag *d)
{
    const mb_layout *layout = layout_of(saddle);
    const bool legacy = mb_settings_are_legacy(settings);
    double *given = motion->a; /* which is free until the end */
    vector_copy(given, motion->v, layout->nv);
    mb_status status = start_positions(saddle, legacy, motion, d);
    if (status == MB_OK) status = mb_project_velocity(saddle, motion->t, motion->q, motion->v, settings->vproj_tol, d);
    if (status != MB_OK) return status;
    if (velocity_change) {
        const double larger = fmax(fabs(mb_kinetic_energy(saddle, given)), fabs(mb_kinetic_energy(saddle, motion->v)));
        vector_add(given, -1, motion->v, layout->nv);
        *velocity_change = larger > 0 ? sqrt(fabs(mb_kinetic_energy(saddle, given)) / larger) : 0;
    }
    double *rates = mb_saddle_vector(saddle);
    mb_system_gap_rates(mb_saddle_system(saddle), rates);
    const double limit =
        fmax(REDUNDANT_RATE_LIMIT, settings->vproj_tol) * fmax(1, vector_largest(motion->v, layout->nv));
    if (!legacy) status = demand_within(layout, rates, limit, "velocity", motion->t, d);
    return status == MB_OK ? mb_accelerations(saddle, motion, d) : status;
}

mb_status mb_initial_motion(mb_saddle *saddle, const mb_settings *settings, mb_motion *motion, double *velocity_change,
                            diag *d)
{
    motion->t = 0;
    mb_system_initial(mb_saddle_system(saddle), motion->q, motion->v);
    return mb_make_consistent(saddle, settings, motion, velocity_change, d);
}
