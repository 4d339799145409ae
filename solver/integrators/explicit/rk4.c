/* solver/integrators/explicit/rk4.c: the classical Runge-Kutta method. Only rk4_energy uses its error. */
#include "solver/integrators/explicit/runge_kutta.h"

const mb_tableau mb_rk4_tableau = {
    .stages = 5,
    .c = {0, 1.0 / 2, 1.0 / 2, 1, 1},
    .a = {{0}, {1.0 / 2}, {0, 1.0 / 2}, {0, 0, 1}, {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6}},
    .e = {0, 0, 0, 1.0 / 6, -1.0 / 6},
};

const mb_stepper mb_rk4_stepper = MB_RUNGE_KUTTA(mb_rk4_tableau, 4, 4, 2.78);
