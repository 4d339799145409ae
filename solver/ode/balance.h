/* solver/ode/balance.h: the terms of the balance T + V - W at states of an acceleration form. V is the potential of
 * constant gravity and what the elements store; W is the work of all else. It lives in the course's arena. */
#ifndef SOLVER_ODE_BALANCE_H
#define SOLVER_ODE_BALANCE_H
#include "solver/ode/ode.h"

typedef struct mb_balance mb_balance;
typedef struct {
    double kinetic, potential;
    double magnitude; /* the sum of the sizes of their terms, which sets their round-off */
} mb_energies;

mb_balance *mb_balance_create(mb_course *course, mb_ode *ode); /* NULL without memory */
mb_energies mb_balance_energies(mb_balance *balance, double t, const double *y);
double mb_balance_power(mb_balance *balance, double t, const double *y); /* dW/dt, right after the evaluation there */
/* The kinetic energy that the velocities of `change` would have alone, at the positions of y. */
double mb_balance_kinetic_of_change(mb_balance *balance, double t, const double *y, const double *change);
#endif
