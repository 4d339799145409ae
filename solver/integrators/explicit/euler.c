/* solver/integrators/explicit/euler.c: the two methods of first order. The explicit one is y += h f. The symplectic one
 * changes the velocities first, and moves the positions with the new ones. Both interpolate linearly. */
#include "solver/integrators/march.h"
#include "solver/linear/vector.h"

static void *create(mb_march *m)
{
    return m; /* they need no workspace */
}

static void arrive(mb_march *m, double end, mb_attempt *attempt)
{
    if (!mb_march_rates(m, end, m->y_new, m->f_new)) return;
    mb_march_project(m, end, m->y_new);
    attempt->result = MB_ACCEPTED;
}

static void attempt_explicit(mb_march *m, double end, mb_attempt *attempt)
{
    vector_copy(m->y_new, m->y, m->size);
    vector_add(m->y_new, attempt->h, m->f, m->size);
    arrive(m, end, attempt);
}

static void attempt_symplectic(mb_march *m, double end, mb_attempt *attempt)
{
    const size_t positions = m->ode->positions;
    vector_copy(m->y_new, m->y, m->size);
    vector_add(m->y_new + positions, attempt->h, m->f + positions, m->size - positions);
    m->ode->op->drift(m->ode, attempt->h, m->y_new);
    arrive(m, end, attempt);
}

static void interpolate(mb_march *m, double t, double *y)
{
    const double x = (t - m->t_old) / (m->t - m->t_old);
    for (size_t i = 0; i < m->size; i++)
        y[i] = m->y_old[i] + x * (m->y[i] - m->y_old[i]);
}

const mb_stepper mb_euler_stepper = {
    .order = 1, .stability = 2, .create = create, .attempt = attempt_explicit, .interpolate = interpolate};
const mb_stepper mb_symplectic_euler_stepper = {
    .order = 1, .stability = 2, .create = create, .attempt = attempt_symplectic, .interpolate = interpolate};
