/* solver/modes/linear.h: a model linearised in its freedoms, private to this folder. With the displacement N z and the
 * change of velocity N w, x = (z, w) follows dx/dt = S x. The columns of N span what the joints allow, and N^T M N = I.
 */
#ifndef SOLVER_MODES_LINEAR_H
#define SOLVER_MODES_LINEAR_H
#include "solver/modes/modes.h"

typedef struct {
    mb_saddle *saddle;
    mb_system *system;
    const mb_layout *layout;
    const mb_motion *at;
    size_t count;          /* of freedoms */
    double *basis, *duals; /* the columns of N and of M N, nv numbers each */
    int32_t massless;      /* a body with a freedom that has a load but no inertia, or MB_NONE */
} linear_model;

/* At a state whose redundant rows are off. The matrices S below are stored by rows. All memory is the arena's. */
mb_status linear_find_freedoms(arena *a, mb_saddle *saddle, const mb_motion *at, linear_model *out, diag *d);
/* From the exact derivatives. NULL without memory. */
double *linear_at_rest(arena *a, const linear_model *model);

/* solver/modes/steady.c, for Lie group bodies. */
typedef struct {
    double *matrix, *coarser; /* S, and S from differences twice as wide */
    bool periodic;            /* S changes along the motion */
} steady_matrices;
/* `rate` is a frequency that is typical of the model. `later` is the same motion, further along. */
mb_status steady_linearise(arena *a, const linear_model *model, const mb_balance *balance, double rate,
                           const mb_motion *later, steady_matrices *out, diag *d);

/* solver/modes/spectrum.c. `coarser` is NULL for an exact S. */
mb_status spectrum_find(arena *a, const linear_model *model, const double *matrix, const double *coarser,
                        const mb_imbalance *left, mb_spectrum *out, diag *d);
/* The factor by which z must be scaled for the four blocks of S to be of one size: about the largest |s|. */
double spectrum_scale(const double *matrix, size_t freedoms);

/* solver/modes/shapes.c: completes a mode from its z. False without memory. */
bool shape_describe(arena *a, const linear_model *model, const double complex *z, mb_mode *mode);
#endif
