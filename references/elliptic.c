#include "references/elliptic.h"

#include <gsl/gsl_sf_ellint.h>
#include <gsl/gsl_sf_elljac.h>
#include <math.h>
#include <stdbool.h>

/* GSL's error handler may abort, so nothing outside the domain reaches it. */
static bool in_domain(double argument, double m)
{
    return isfinite(argument) && m >= 0 && sqrt(m) < 1;
}

double elliptic_quarter_period(double m)
{
    return in_domain(0, m) ? gsl_sf_ellint_RF(0, 1 - m, 1, GSL_PREC_DOUBLE) : NAN;
}

elliptic_point elliptic_at(double u, double m)
{
    elliptic_point p = {NAN, NAN, NAN, NAN};
    if (!in_domain(u, m)) return p;
    gsl_sf_elljac_e(u, m, &p.sn, &p.cn, &p.dn);
    /* The amplitude never strays a quarter turn from its mean, pi u / 2K. */
    const double reduced = atan2(p.sn, p.cn), mean = M_PI * u / (2 * elliptic_quarter_period(m));
    p.amplitude = reduced + 2 * M_PI * round((mean - reduced) / (2 * M_PI));
    return p;
}

double elliptic_first_kind(double angle, double m)
{
    return in_domain(angle, m) ? gsl_sf_ellint_F(angle, sqrt(m), GSL_PREC_DOUBLE) : NAN;
}

double elliptic_third_kind(double angle, double n, double m)
{
    return in_domain(angle, m) && n >= 0 && isfinite(n) ? gsl_sf_ellint_P(angle, sqrt(m), n, GSL_PREC_DOUBLE) : NAN;
}
