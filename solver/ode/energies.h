/* solver/ode/energies.h: the terms of the balance T + V - W at states of an acceleration form. V is the potential of
 * constant gravity and what the elements store; W is the work of all else. It lives in the course's arena. */
#ifndef SOLVER_ODE_ENERGIES_H
#define SOLVER_ODE_ENERGIES_H
#include "solver/ode/ode.h"

typedef struct mb_energy_meter mb_energy_meter;
typedef struct {
    double kinetic, potential;
    double magnitude; /* the sum of the sizes of their terms, which sets their round-off */
} mb_energies;

mb_energy_meter *mb_meter_create(mb_course *course, mb_ode *ode); /* NULL without memory */
mb_energies mb_meter_energies(mb_energy_meter *meter, double t, const double *y);
double mb_meter_power(mb_energy_meter *meter, double t, const double *y); /* dW/dt, right after the evaluation there */
/* The kinetic energy that the velocities of `change` would have alone, at the positions of y. */
double mb_meter_kinetic_of_change(mb_energy_meter *meter, double t, const double *y, const double *change);
#endif
