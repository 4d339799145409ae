#include "solver/ode/balance.h"

#include "solver/linear/vector.h"

struct mb_balance {
    mb_system *system;
    const mb_layout *layout;
    mb_ode *ode;
    double length;
    mb_probe *stored, *powers;
    size_t power_count;
    mb_motion motion;
    double *y, *values;
};

mb_balance *mb_balance_create(mb_course *course, mb_ode *ode)
{
    arena *a = &course->arena;
    const mb_layout *layout = course->layout;
    mb_scene *scene = layout->scene;
    const size_t most = scene->energies.count + scene->loads.count;
    mb_balance *b = ARENA_NEW(a, mb_balance, 1);
    expr *terms = ARENA_NEW(a, expr, most);
    if (a->failed) return NULL;
    *b = (mb_balance){course->system,
                      layout,
                      ode,
                      mb_ode_model_size(layout->model),
                      .y = ARENA_NEW(a, double, ode->size),
                      .values = ARENA_NEW(a, double, most + layout->nv + layout->row_count)};
    for (size_t i = 0; i < scene->energies.count; i++)
        terms[i] = scene->energies.items[i].stored;
    b->stored = mb_system_probe(b->system, terms, scene->energies.count);
    /* The power of a load that has a potential cancels against the rate of that. */
    for (size_t i = 0; i < scene->energies.count; i++)
        terms[b->power_count++] = mb_rate(scene, scene->energies.items[i].stored);
    for (size_t i = 0; i < scene->loads.count; i++)
        terms[b->power_count++] = expr_mul(scene->loads.items[i].effort, scene->loads.items[i].speed);
    b->powers = mb_system_probe(b->system, terms, b->power_count);
    const bool allocated = mb_motion_allocate(a, layout, &b->motion);
    return allocated && b->stored && b->powers ? b : NULL;
}

static void place(mb_balance *b, double t, const double *y)
{
    b->ode->op->pose(b->ode, t, y, &b->motion);
    mb_system_set(b->system, t, b->motion.q, b->motion.v);
}

static double kinetic_energy(mb_balance *b, const double *v)
{
    vector_zero(b->values, b->layout->nv);
    mb_system_add_inertia(b->system, 0.5, v, b->values);
    return vector_inner(v, b->values, b->layout->nv);
}

mb_energies mb_balance_energies(mb_balance *b, double t, const double *y)
{
    const mb_model *model = b->layout->model;
    place(b, t, y);
    const double kinetic = kinetic_energy(b, b->motion.v), gravity = mb_norm(model->gravity);
    mb_energies sum = {kinetic, 0, kinetic};
    for (size_t i = 0; i < b->layout->body_count; i++) {
        const mb_vec3 centre = mb_vec3_load(b->motion.q + b->layout->bodies[i].q);
        sum.potential -= model->bodies.items[i].mass * mb_inner(model->gravity, centre);
        sum.magnitude += model->bodies.items[i].mass * gravity * (mb_norm(centre) + b->length);
    }
    mb_probe_read(b->system, b->stored, NULL, NULL, b->values);
    for (size_t i = 0; i < b->layout->scene->energies.count; i++) {
        sum.potential += b->values[i];
        sum.magnitude += fabs(b->values[i]);
    }
    return sum;
}

static double multipliers_times_gap_rates(mb_balance *b)
{
    mb_system_gap_rates(b->system, b->values);
    return vector_inner(b->motion.lambda, b->values, b->layout->row_count);
}

/* The rows have the power -lambda B v = lambda (dPhi/dt at rest - dPhi/dt). Under projection the last term is an error
 * of the stage, and must not be booked as work. */
double mb_balance_power(mb_balance *b, double t, const double *y)
{
    b->ode->op->pose(b->ode, t, y, &b->motion);
    b->ode->op->forces(b->ode, &b->motion);
    mb_system_set(b->system, t, b->motion.q, NULL);
    double power = multipliers_times_gap_rates(b);
    mb_system_set(b->system, t, b->motion.q, b->motion.v);
    if (!b->ode->on_constraints) power -= multipliers_times_gap_rates(b);
    mb_probe_read(b->system, b->powers, b->motion.a, b->motion.lambda, b->values);
    for (size_t i = 0; i < b->power_count; i++)
        power += b->values[i];
    return power;
}

double mb_balance_kinetic_of_change(mb_balance *b, double t, const double *y, const double *change)
{
    const size_t positions = b->ode->positions;
    vector_copy(b->y, y, positions);
    vector_copy(b->y + positions, change + positions, b->ode->size - positions);
    place(b, t, b->y);
    return kinetic_energy(b, b->motion.v);
}
