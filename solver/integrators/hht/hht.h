/* solver/integrators/hht/hht.h: HHT and generalized-alpha on the equations of index 3, private to this folder. All
 * profiles are this one method: they differ in its discrete form (form.c), its Newton rule (newton.c) and its step
 * control (control.c). The unknowns of a step are x = (a, lambda) at its end. */
#ifndef SOLVER_INTEGRATORS_HHT_HHT_H
#define SOLVER_INTEGRATORS_HHT_HHT_H
#include "solver/integrators/hht/control.h"
#include "solver/linear/lu.h"

typedef struct {
    double alpha; /* of the Negrut form */
    double alpha_m, alpha_f, beta, gamma;
    double kappa; /* d(auxiliary acceleration)/da */
    double error; /* the local error of the positions is this times h^2 (a - a_n) */
} hht_coefficients;

typedef struct {
    mb_course *course;
    const mb_layout *layout;
    hht_coefficients k;
    bool negrut, keeps_order;
    hht_control control;
    bool own_control; /* the settings ask for ours, even if given times then replace it */

    /* The past, beside the course's `now`: */
    mb_motion before;    /* the start of the last step */
    double last_h;       /* its length; 0 after a start */
    double *auxiliary;   /* the acceleration that carries the damping, in the Arnold-Bruls form */
    double *last_forces; /* f, in the Negrut form */
    double *units;       /* by coordinate: the size that counts as 1 */
    double *weights;     /* by coordinate: its largest size so far, and at least its unit */
    double *drift;       /* the part of v that the constraints forbid */
    bool drift_known;

    /* The attempt: */
    double h;
    mb_motion trial;
    double *start_v, *start_auxiliary; /* adjusted to h */
    double *trial_auxiliary, *delta;   /* the positions move by delta */
    double *forces;
    double *residual, *correction; /* nv + row_count each; the rows of the residual are the gaps */
    double *swing;                 /* the correction before the last, while a law may slide */
    int corrections;
    double last_correction; /* in the measure of the velocity criterion */

    /* The matrix: */
    mb_lu *lu;
    bool *off, *was_off; /* by unknown */
    double *blocks;      /* the tangent operator, or the map of modified Newmark */
    bool has_factors, singular, out_of_memory;
    bool has_idle;         /* some coordinate is off, having neither inertia nor a load */
    bool modified_newmark; /* of any body */
    mb_attempt_result last_result;
    int wary_steps;              /* for so many the curvature terms stay in the matrix */
    double *sizes, *trial_sizes; /* of the positions, by coordinate */
} hht;

/* form.c */
hht_coefficients hht_find_coefficients(const mb_settings *settings, double alpha, double rho_inf);
void hht_predict(hht *m);                     /* x = x_n */
void hht_place(hht *m);                       /* the trial positions and velocities from x */
void hht_evaluate(hht *m);                    /* the same, and the residual there */
bool hht_factor(hht *m, bool with_curvature); /* the matrix at the last evaluation */
void hht_correct(hht *m);                     /* x += correction, from the last residual and the last factors */

/* order.c: sets start_v and start_auxiliary for a step of length h. It may use `trial` as scratch. */
void hht_adjust_start(hht *m);

/* newton.c: solves the step. On success the trial state is placed, and in the Negrut form evaluated. */
bool hht_solve(hht *m);

/* The error estimate's sum of squares is within the tolerance if it is at most this over h^4. */
static inline double hht_error_budget(const hht *m)
{
    const double eps = m->course->settings.eps;
    return (double)m->layout->nv * eps * eps / (m->k.error * m->k.error);
}
#endif
