/* solver/integrators/families.c: the accuracy of the methods of the acceleration form. Their steppers state it. */
#include "solver/integrators/march.h"

#define ATOL_SHARE 1e-3 /* of rtol, as in the defaults */
#define LEAST_ENERGY_TOL 1e-12

static double order(const mb_settings *settings, const mb_model *model, bool turning)
{
    (void)model;
    (void)turning;
    return mb_find_integrator(settings->type)->stepper->order;
}

/* Much below rtol, an absolute tolerance would only ask for round-off to be resolved. */
static void tighten(mb_settings *settings)
{
    const double factor = exp2(mb_find_integrator(settings->type)->stepper->step_power);
    settings->rtol = fmax(settings->rtol / factor, fmin(settings->rtol, MB_LEAST_RTOL));
    settings->atol = fmax(settings->atol / factor, fmin(settings->atol, MB_LEAST_RTOL));
    settings->energy_tol = fmax(settings->energy_tol / factor, fmin(settings->energy_tol, LEAST_ENERGY_TOL));
}

static bool control(mb_settings *settings, double tolerance)
{
    if (settings->energy_tol > 0) {
        settings->energy_tol = fmax(tolerance, LEAST_ENERGY_TOL);
    } else if (settings->adaptive) {
        settings->rtol = fmax(tolerance, MB_LEAST_RTOL);
        settings->atol = fmax(ATOL_SHARE * tolerance, MB_LEAST_RTOL);
    }
    return settings->adaptive;
}

const mb_family mb_explicit_family = {.order = order, .tighten = tighten, .control = control};
const mb_family mb_radau_family = {.order = order, .tighten = tighten, .control = control};
const mb_family mb_multistep_family = {.order = order, .tighten = tighten, .control = control};
