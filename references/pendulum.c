/* references/pendulum.c: with k^2 = sin^2(angle / 2) + (rate / 2 w)^2 the period is 4 K(k) / w for a swing and
 * 2 K(1 / k) / (k w) for a turn. K(k) is taken as Carlson's R_F(0, 1 - k^2, 1), which keeps its digits near k = 1. */
#include "references/pendulum.h"

#include <gsl/gsl_sf_ellint.h>
#include <math.h>

/* GSL's error handler aborts, so arguments outside its domain never reach it. */
static double complete_integral(double complement_squared)
{
    if (isnan(complement_squared)) return NAN;
    return complement_squared > 1e-300 ? gsl_sf_ellint_RF(0, complement_squared, 1, GSL_PREC_DOUBLE) : INFINITY;
}

pendulum_motion pendulum_solve(double frequency, double angle, double rate)
{
    const double sine = sin(angle / 2), cosine = cos(angle / 2), kick = rate / (2 * frequency);
    const double k2 = sine * sine + kick * kick, complement = cosine * cosine - kick * kick;
    const double period = complement < 0 ? 2 * complete_integral(-complement / k2) / (sqrt(k2) * frequency)
                                         : 4 * complete_integral(complement) / frequency;
    return (pendulum_motion){k2, complement, complement < 0, period};
}
