/* solver/integrators/explicit/rk23.c: the 3(2) pair of Bogacki and Shampine, Appl. Math. Lett. 2 (1989). */
#include "solver/integrators/explicit/runge_kutta.h"

static const mb_tableau tableau = {
    .stages = 4,
    .c = {0, 1.0 / 2, 3.0 / 4, 1},
    .a = {{0}, {1.0 / 2}, {0, 3.0 / 4}, {2.0 / 9, 1.0 / 3, 4.0 / 9}},
    .e = {-5.0 / 72, 1.0 / 12, 1.0 / 9, -1.0 / 8},
};

const mb_stepper mb_rk23_stepper = MB_RUNGE_KUTTA(tableau, 3, 3, 2.51);
