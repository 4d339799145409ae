/* Keeps the Arnold-Bruls form at second order where its steps start or change in length.
 *
 * Along a smooth solution with step h the auxiliary acceleration is that of the time t + (alpha_m - alpha_f) h, and the
 * velocity misses the constraints by a multiple of h^2. A step that starts from other values sets the multipliers
 * ringing at O(h). Both are therefore fitted to each step's length; compare Arnold, Bruls and Cardona, Numer. Math.
 * 129, 2015. Below, Pi(y) is the smallest velocity, in the metric of the masses, that violates the constraints as y
 * does. */
#include "solver/integrators/hht/hht.h"
#include "solver/linear/vector.h"

#define SAME_STEP 1e-7
#define PROBE_SHARE 0.01 /* of the step */

/* Solves K0 (z, mu) = (0, y) at the system's state, with y in the rows of the saddle's vector. */
static bool solve_for_rows(hht *m, double *z)
{
    mb_saddle *saddle = m->course->saddle;
    double *x = mb_saddle_vector(saddle);
    if (mb_saddle_factor(saddle, NULL) != MB_OK) return false;
    m->course->statistics.factorisations++;
    vector_zero(x, m->layout->nv);
    mb_saddle_solve(saddle, x);
    vector_copy(z, x, m->layout->nv);
    return true;
}

/* For a step of sigma times the last: b <- a + sigma (b - a), v <- v + (sigma^2 - 1) Pi(v). */
static void adjust_to_change(hht *m, double sigma)
{
    const mb_motion *now = &m->course->now;
    const size_t nv = m->layout->nv;
    for (size_t i = 0; i < nv; i++)
        m->start_auxiliary[i] = now->a[i] + sigma * (m->auxiliary[i] - now->a[i]);
    if (m->layout->row_count == 0) return;
    if (!m->drift_known) {
        mb_system_set(m->course->system, now->t, now->q, now->v);
        mb_system_gap_rates(m->course->system, mb_saddle_vector(m->course->saddle) + nv);
        m->drift_known = solve_for_rows(m, m->drift);
    }
    if (m->drift_known) vector_add(m->start_v, sigma * sigma - 1, m->drift, nv);
}

/* Puts into `trial` the accelerations a time `ahead` along the Taylor series. */
static bool look_ahead(hht *m, double ahead)
{
    const mb_motion *now = &m->course->now;
    for (size_t i = 0; i < m->layout->nv; i++) {
        m->delta[i] = ahead * (now->v[i] + ahead / 2 * now->a[i]);
        m->trial.v[i] = now->v[i] + ahead * now->a[i];
    }
    m->trial.t = now->t + ahead;
    mb_system_move(m->course->system, now->q, m->delta, m->trial.q);
    return mb_accelerations(m->course->saddle, &m->trial, NULL) == MB_OK;
}

/* da/dt from two times after the start, since a law may jump there or be undefined before it. False also where the step
 * does not resolve that rate, as in a stiff model: the series then means nothing. */
static bool find_jerk(hht *m, double *jerk)
{
    const size_t nv = m->layout->nv;
    const double ahead = PROBE_SHARE * m->h, size = vector_largest(m->course->now.a, nv);
    if (!look_ahead(m, ahead)) return false;
    vector_copy(jerk, m->trial.a, nv);
    if (!look_ahead(m, 2 * ahead)) return false;
    for (size_t i = 0; i < nv; i++)
        jerk[i] = (m->trial.a[i] - jerk[i]) / ahead;
    return size == 0 || m->h * vector_largest(jerk, nv) <= size;
}

/* With j = da/dt and shift = alpha_m - alpha_f:
 *     b = a + shift h j,   v <- v + h^2 Pi((1 - 6 beta - 3 shift) / 6 j + (0, w x dw/dt) / 12). */
static void adjust_to_start(hht *m)
{
    const mb_layout *layout = m->layout;
    const mb_motion *now = &m->course->now;
    mb_system *system = m->course->system;
    const double shift = m->k.alpha_m - m->k.alpha_f;
    double *y = m->correction;
    if (!find_jerk(m, y)) return;
    vector_add(m->start_auxiliary, shift * m->h, y, layout->nv);
    if (layout->row_count == 0) return;
    vector_scale(y, (1 - 6 * m->k.beta - 3 * shift) / 6, layout->nv);
    for (size_t b = 0; layout->kind == MB_LIE_BODIES && b < layout->body_count; b++) {
        const size_t at = layout->bodies[b].v + 3;
        const mb_vec3 bracket = mb_cross(mb_vec3_load(now->v + at), mb_vec3_load(now->a + at));
        mb_vec3_store(y + at, mb_add_scaled(mb_vec3_load(y + at), 1.0 / 12, bracket));
    }
    mb_system_set(system, now->t, now->q, now->v);
    const mb_row *rows = mb_system_rows(system);
    double *violation = mb_saddle_vector(m->course->saddle) + layout->nv;
    for (size_t r = 0; r < layout->row_count; r++)
        violation[r] = mb_system_row_times(system, &rows[r], y);
    if (solve_for_rows(m, y)) vector_add(m->start_v, m->h * m->h, y, layout->nv);
}

void hht_adjust_start(hht *m)
{
    vector_copy(m->start_v, m->course->now.v, m->layout->nv);
    vector_copy(m->start_auxiliary, m->auxiliary, m->layout->nv);
    if (!m->keeps_order) return;
    if (m->last_h == 0)
        adjust_to_start(m);
    else if (fabs(m->h - m->last_h) > SAME_STEP * m->h)
        adjust_to_change(m, m->h / m->last_h);
}
