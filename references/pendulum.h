/* references/pendulum.h: the exact period of a compound pendulum at any amplitude. */
#ifndef REFERENCES_PENDULUM_H
#define REFERENCES_PENDULUM_H
#include <stdbool.h>

typedef struct {
    double modulus_squared;    /* k^2: the energy over that of the upright position */
    double complement_squared; /* 1 - k^2, without cancellation */
    bool over_the_top;
    double period; /* of a full swing, or of one turn; infinite on the separatrix */
} pendulum_motion;

/* `frequency` > 0 is the angular one of small swings; `angle` is measured from the bottom. */
pendulum_motion pendulum_solve(double frequency, double angle, double rate);
#endif
