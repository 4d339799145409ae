/* model/settings.h: the `solver` section of a model, with its defaults filled in. It is plain data: a run may use a
 * changed copy. */
#ifndef MODEL_SETTINGS_H
#define MODEL_SETTINGS_H
#include <stdbool.h>

#include "base/arena.h"

typedef enum { MB_FORM_ARNOLD_BRULS, MB_FORM_NEGRUT } mb_form;
typedef enum { MB_NEWTON_VELOCITY, MB_NEWTON_FIXED, MB_NEWTON_LEGACY } mb_newton_rule;
typedef enum { MB_NORM_MIXED, MB_NORM_LEGACY } mb_error_norm;
typedef enum { MB_CONTROLLER_BEST, MB_CONTROLLER_PI, MB_CONTROLLER_LEGACY } mb_controller;
typedef enum { MB_COORDINATES_AUTO, MB_COORDINATES_TREE, MB_COORDINATES_ABSOLUTE } mb_coordinates;
typedef enum { MB_LINEAR_FRONTAL, MB_LINEAR_KLU, MB_LINEAR_SPARSELU, MB_LINEAR_DENSE } mb_linear_solver;

typedef struct {
    const char *type; /* the integrator */
    double end_time, step, output_step, output_begin, h_min;
    double alpha, rho_inf; /* rho_inf is negative unless it replaces alpha */
    mb_form form;
    mb_newton_rule newton;
    double newton_tol, vproj_tol, event_tol;
    int max_newton, newton_iterations, substitutions, reuse_steps;
    bool adaptive, exact_output, keep_order, statics;
    double eps;
    mb_error_norm error_norm;
    mb_controller controller;
    mb_linear_solver linear_solver; /* always the model's, whatever a run's copy says */
    /* Of the acceleration form: */
    double rtol, atol, energy_tol;
    double baumgarte_alpha, baumgarte_beta, compliance; /* all 0 for projection */
    mb_coordinates coordinates;
} mb_settings;

/* No key names a profile. With these two the model is computed as FreeDyn does it, faults included. */
static inline bool mb_settings_are_legacy(const mb_settings *s)
{
    return s->newton == MB_NEWTON_LEGACY && s->form == MB_FORM_NEGRUT;
}

/* Its steps are equilibria, and nothing moves. */
bool mb_settings_are_static(const mb_settings *s);

static inline bool mb_settings_use_baumgarte(const mb_settings *s)
{
    return s->baumgarte_alpha > 0 || s->baumgarte_beta > 0;
}

const char *mb_settings_profile(const mb_settings *s); /* "legacy", "v2" or "modern" */
/* One line for reports: "HHT, alpha -0.1, fixed step 0.001, to t = 3". NULL without memory. */
const char *mb_settings_describe(arena *a, const mb_settings *s);
#endif
