#include "solver/ode/energies.h"

#include "model/balance.h"
#include "solver/linear/vector.h"

struct mb_energy_meter {
    mb_system *system;
    const mb_layout *layout;
    mb_ode *ode;
    double length;
    mb_probe *stored, *powers;
    size_t power_count;
    mb_motion motion;
    double *y, *values;
};

mb_energy_meter *mb_meter_create(mb_course *course, mb_ode *ode)
{
    arena *a = &course->arena;
    const mb_layout *layout = course->layout;
    mb_scene *scene = layout->scene;
    const size_t most = scene->energies.count + scene->loads.count;
    mb_energy_meter *meter = ARENA_NEW(a, mb_energy_meter, 1);
    expr *terms = ARENA_NEW(a, expr, most);
    if (a->failed) return NULL;
    *meter = (mb_energy_meter){course->system,
                               layout,
                               ode,
                               mb_ode_model_size(layout->model),
                               .y = ARENA_NEW(a, double, ode->size),
                               .values = ARENA_NEW(a, double, most + layout->row_count)};
    for (size_t i = 0; i < scene->energies.count; i++)
        terms[i] = scene->energies.items[i].stored;
    meter->stored = mb_system_probe(meter->system, terms, scene->energies.count);
    /* The power of a load that has a potential cancels against the rate of that. */
    for (size_t i = 0; i < scene->energies.count; i++)
        terms[meter->power_count++] = mb_rate(scene, scene->energies.items[i].stored);
    for (size_t i = 0; i < scene->loads.count; i++)
        terms[meter->power_count++] = expr_mul(scene->loads.items[i].effort, scene->loads.items[i].speed);
    meter->powers = mb_system_probe(meter->system, terms, meter->power_count);
    const bool allocated = mb_motion_allocate(a, layout, &meter->motion);
    return allocated && meter->stored && meter->powers ? meter : NULL;
}

static mb_body_totals body_balance(const mb_energy_meter *meter, size_t body)
{
    const mb_body_range *range = &meter->layout->bodies[body];
    return mb_body_balance(&meter->layout->model->bodies.items[body], meter->motion.q + range->q,
                           meter->motion.v + range->v);
}

mb_energies mb_meter_energies(mb_energy_meter *meter, double t, const double *y)
{
    const mb_model *model = meter->layout->model;
    meter->ode->op->pose(meter->ode, t, y, &meter->motion);
    mb_system_set(meter->system, t, meter->motion.q, meter->motion.v);
    const double gravity = mb_norm(model->gravity);
    mb_energies sum = {0};
    for (size_t i = 0; i < meter->layout->body_count; i++) {
        const mb_vec3 centre = mb_vec3_load(meter->motion.q + meter->layout->bodies[i].q);
        const mb_body_totals body = body_balance(meter, i);
        const double mass = model->bodies.items[i].mass;
        sum.kinetic += body.kinetic;
        sum.potential += body.strain - mass * mb_inner(model->gravity, centre);
        sum.magnitude += body.kinetic + body.strain + mass * gravity * (mb_norm(centre) + meter->length);
    }
    mb_probe_read(meter->system, meter->stored, NULL, NULL, meter->values);
    for (size_t i = 0; i < meter->layout->scene->energies.count; i++) {
        sum.potential += meter->values[i];
        sum.magnitude += fabs(meter->values[i]);
    }
    return sum;
}

static double multipliers_times_gap_rates(mb_energy_meter *meter)
{
    mb_system_gap_rates(meter->system, meter->values);
    return vector_inner(meter->motion.lambda, meter->values, meter->layout->row_count);
}

/* The rows have the power -lambda B v = lambda (dPhi/dt at rest - dPhi/dt). Under projection the last term is an error
 * of the stage, and must not be booked as work. */
double mb_meter_power(mb_energy_meter *meter, double t, const double *y)
{
    meter->ode->op->pose(meter->ode, t, y, &meter->motion);
    meter->ode->op->forces(meter->ode, &meter->motion);
    mb_system_set(meter->system, t, meter->motion.q, NULL);
    double power = multipliers_times_gap_rates(meter);
    mb_system_set(meter->system, t, meter->motion.q, meter->motion.v);
    if (!meter->ode->on_constraints) power -= multipliers_times_gap_rates(meter);
    mb_probe_read(meter->system, meter->powers, meter->motion.a, meter->motion.lambda, meter->values);
    for (size_t i = 0; i < meter->power_count; i++)
        power += meter->values[i];
    for (size_t i = 0; meter->layout->has_modes && i < meter->layout->body_count; i++)
        power -= body_balance(meter, i).loss_rate;
    return power;
}

double mb_meter_kinetic_of_change(mb_energy_meter *meter, double t, const double *y, const double *change)
{
    const size_t positions = meter->ode->positions;
    vector_copy(meter->y, y, positions);
    vector_copy(meter->y + positions, change + positions, meter->ode->size - positions);
    meter->ode->op->pose(meter->ode, t, meter->y, &meter->motion);
    double kinetic = 0;
    for (size_t i = 0; i < meter->layout->body_count; i++)
        kinetic += body_balance(meter, i).kinetic;
    return kinetic;
}
