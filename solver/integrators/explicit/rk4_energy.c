/* solver/integrators/explicit/rk4_energy.c: the classical Runge-Kutta method, with steps that keep the balance
 * T + V - W within `energy_tol` of the largest kinetic energy T_ref. Two errors control them:
 *     E1 = 2 sqrt(T_hi / T_ref) / tol, where T_hi is the kinetic energy of the step's term of highest order;
 *     E2 = the step's change of the balance, over its share of what is left of the budget tol T_ref.
 * E1 alone lets the balance drift by hundreds of times the tolerance in a long run. */
#include <float.h>

#include "solver/integrators/explicit/runge_kutta.h"
#include "solver/linear/vector.h"
#include "solver/ode/energies.h"

#define SAFETY 0.8
#define LEAST_FACTOR 0.2
#define MOST_FACTOR 2.0
#define FIRST_STEP 1e-4    /* of the run */
#define LEAST_ENERGY 1e-10 /* of that of all masses when they cross the model in the time of the run */

typedef struct {
    mb_runge_kutta rk;
    mb_energy_meter *meter;
    mb_energies energies; /* at the accepted state */
    double power;         /* likewise */
    double reference;     /* T_ref */
    double spent;         /* of the budget */
    size_t steps;
} energy_control;

static void *create(mb_march *m)
{
    energy_control *c = ARENA_NEW(&m->course->arena, energy_control, 1);
    if (!c) return NULL;
    mb_runge_kutta_init(&c->rk, m);
    for (size_t i = 0; i < m->size; i++)
        m->weights[i] = 1 / m->ode->scales[i];
    const mb_model *model = m->course->layout->model;
    const double speed = mb_ode_model_size(model) / m->course->schedule.end;
    for (size_t b = 0; b < model->bodies.count; b++)
        c->reference += LEAST_ENERGY * model->bodies.items[b].mass * speed * speed;
    c->reference = fmax(c->reference, DBL_MIN / DBL_EPSILON);
    c->meter = mb_meter_create(m->course, m->ode);
    return c->meter ? c : NULL;
}

/* What an impact or a change of inputs does to the energy is no error of a step. */
static void start(mb_march *m)
{
    energy_control *c = m->method;
    c->power = mb_meter_power(c->meter, m->t, m->y);
    c->energies = mb_meter_energies(c->meter, m->t, m->y);
    c->reference = fmax(c->reference, c->energies.kinetic);
    if (m->h == 0) m->h = FIRST_STEP * m->course->schedule.end;
}

/* Gives the work of the step and the power at its end. False if f fails. */
static bool take_stages(energy_control *c, mb_march *m, double end, double *work, double *power)
{
    const int last = c->rk.table->stages - 1;
    const double *b = c->rk.table->a[last];
    *work = c->rk.h * b[0] * c->power;
    for (int stage = 1; stage <= last; stage++) {
        const double *y = mb_runge_kutta_stage(&c->rk, m, stage, end);
        if (!y) return false;
        *power = mb_meter_power(c->meter, m->t + c->rk.table->c[stage] * c->rk.h, y);
        *work += c->rk.h * b[stage] * *power;
    }
    return true;
}

/* A step's share of the budget is its share of the time that is left. The floor lets short steps pass a kink. */
static double allowance(const energy_control *c, const mb_march *m, double reference)
{
    const double left = m->course->settings.energy_tol * reference - c->spent;
    return 0.9 * left * fmax(c->rk.h / (m->course->schedule.end - m->t), 0.1 / ((double)c->steps + 100));
}

static void attempt_step(mb_march *m, double end, mb_attempt *attempt)
{
    energy_control *c = m->method;
    double work = 0, power = 0;
    m->h = LEAST_FACTOR * attempt->h;
    mb_runge_kutta_begin(&c->rk, m, attempt->h);
    if (!take_stages(c, m, end, &work, &power)) return;
    mb_march_project(m, end, m->y_new);
    mb_runge_kutta_error(&c->rk, m);
    const double highest = mb_meter_kinetic_of_change(c->meter, end, m->y_new, c->rk.error);
    const mb_energies after = mb_meter_energies(c->meter, end, m->y_new);
    const double reference = fmax(c->reference, after.kinetic);
    const double change = (after.kinetic - c->energies.kinetic) + (after.potential - c->energies.potential) - work;
    const double defect = fmax(0, fabs(change) - 10 * DBL_EPSILON * (after.magnitude + fabs(work)));
    attempt->error = number_worst(2 * sqrt(highest / reference) / m->course->settings.energy_tol,
                                  defect > 0 ? defect / fmax(allowance(c, m, reference), 0) : 0);
    const double most = m->rejected ? 1 : MOST_FACTOR;
    m->h = attempt->h * fmin(fmax(SAFETY * pow(attempt->error, -0.25), LEAST_FACTOR), most);
    if (m->controlled && !(attempt->error <= 1)) return;
    c->energies = after;
    c->power = power;
    c->reference = reference;
    c->spent += defect;
    c->steps++;
    attempt->result = MB_ACCEPTED;
}

const mb_stepper mb_rk4_energy_stepper = {.order = 4,
                                          .step_power = 4,
                                          .stability = 2.78,
                                          .pieces = 5,
                                          .table = &mb_rk4_tableau,
                                          .create = create,
                                          .start = start,
                                          .attempt = attempt_step,
                                          .interpolate = mb_runge_kutta_interpolate};
