/* solver/ode/ode.h: the acceleration form of a model, y' = f(t, y), in coordinates that the integrators need not know.
 * A form is a struct that begins with an mb_ode, and lives in the run's arena. f depends on (t, y) alone: inputs,
 * memories and open contacts change between steps only. Any operation may leave the run's system at any state. */
#ifndef SOLVER_ODE_ODE_H
#define SOLVER_ODE_ODE_H
#include "solver/integrators/integrator.h"
#include "solver/ode/linearised.h"

typedef struct mb_ode mb_ode;

typedef struct {
    /* One evaluation. False, with `failure` filled, if f does not exist or is not finite. */
    bool (*rates)(mb_ode *ode, double t, const double *y, double *f);
    /* Moves y onto the constraints, and scales its quaternions. It follows an evaluation at or near (t, y), and uses
     * that one's factors. NULL if there is nothing to do. */
    void (*project)(mb_ode *ode, double t, double *y);
    /* The positions move for a time h at the velocities of y. */
    void (*drift)(const mb_ode *ode, double h, double *y);
    /* No less than the largest angular speed of a body. */
    double (*turning)(const mb_ode *ode, const double *y);

    /* y from a consistent state: at the start, and after every event, when other contacts may be closed. */
    void (*load)(mb_ode *ode, const mb_motion *from, double *y);
    void (*pose)(mb_ode *ode, double t, const double *y, mb_motion *out); /* t, q and v */
    /* a and lambda of the last evaluation. `project` and `pose` may have come in between. */
    void (*forces)(mb_ode *ode, mb_motion *out);
    size_t (*unknown)(const mb_ode *ode, size_t component); /* the system's unknown to name for it in a message */

    /* Either may be NULL. Sparse derivatives of f, for large models; NULL without memory. */
    mb_linearised *(*linearise)(mb_ode *ode);
    void (*free)(mb_ode *ode);
} mb_ode_operations;

struct mb_ode {
    const mb_ode_operations *op;
    size_t size, positions; /* y holds so many positions, and then velocities */
    /* By component: the model's size for lengths and their rates, 1 for rotations and theirs. A position counts as no
     * larger than this in the relative tolerance, or a distant origin or a wheel's many turns would loosen it. */
    const double *scales;
    bool on_constraints; /* `project` closes the gaps; false with Baumgarte's method */
    bool has_rows;       /* whose gaps drift */
    struct {
        const char *cause, *remedy; /* literals; the cause completes "at t = 1 ..." */
        size_t unknown;             /* the system's */
    } failure;
    double gap_left; /* the largest that the last projection could not close */
};

/* The form that the settings ask for, or the quickest for an explicit or implicit method; from the consistent state
 * `now` of a run with Lie group bodies. Whatever the status, an *out that is not NULL must get its `free`. */
mb_status mb_ode_create(mb_course *course, bool implicit, mb_ode **out, diag *d);
/* Absolute coordinates, y = (q, v), by the saddle matrix. It serves every model. */
mb_status mb_absolute_ode_create(mb_course *course, mb_ode **out, diag *d);

/* Joint coordinates along a spanning tree, with multipliers for at most `most_cuts` other rows. Where that cannot serve
 * the model, the status is MB_OK, *out is NULL, and *obstacle says why. */
mb_status mb_tree_ode_create(mb_course *course, size_t most_cuts, mb_ode **out, const char **obstacle, diag *d);

/* Derivatives of f by whichever of these two is quicker; NULL without memory. */
mb_linearised *mb_ode_linearise(mb_ode *ode, mb_course *course);
mb_linearised *mb_dense_linearise(mb_ode *ode, arena *a);

/* The diagonal of the box around the centres and joints, and at least the largest radius of gyration; else 1. */
double mb_ode_model_size(const mb_model *model);
/* An estimate of the largest magnitude among the eigenvalues of df/dy, from 13 evaluations; NaN if one fails. `work`
 * has room for four states. */
double mb_ode_spectral_radius(mb_ode *ode, double t, const double *y, double *work);
#endif
