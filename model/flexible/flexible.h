/* model/flexible/flexible.h: a flexible body as a floating frame with n linear modes of unit mass. The material point s
 * lies at R + A (s + Phi eta). The frame's origin is the centre of mass and stays it, so with w the angular velocity in
 * the frame's own axes
 *     T = m (dR/dt)^2 / 2 + w . J w / 2 + w . sum G_k deta_k/dt + sum (deta_k/dt)^2 / 2,
 *     J = J0 + sum eta_k S_k + sum eta_j eta_k C_jk / 2,      G_k = sum eta_j I5_jk.
 * Shabana, Dynamics of Multibody Systems, ch. 5. */
#ifndef MODEL_FLEXIBLE_FLEXIBLE_H
#define MODEL_FLEXIBLE_FLEXIBLE_H
#include "base/algebra.h"
#include "base/arena.h"

#define MB_MOST_MODES 500

/* A point whose motion in each mode is known. All is in the frame's axes. */
typedef struct {
    double label;
    mb_vec3 position;
    const mb_vec3 *translations, *rotations; /* by mode; only a node that carries directions needs rotations */
} mb_node;

typedef struct {
    size_t modes, node_count;
    const mb_node *nodes;
    double mass;
    double size;               /* the largest radius of gyration */
    mb_mat3 inertia;           /* J0 */
    const mb_mat3 *slopes;     /* S_k */
    const mb_mat3 *curvatures; /* C_jk at j n + k; NULL if left out */
    const mb_vec3 *couplings;  /* I5_jk likewise */
    const double *stiffness;   /* by mode: the square of its angular frequency */
    const double *damping;     /* by mode: 2 zeta omega; 0 as read */
    /* About the file: */
    bool unit_stiffness;  /* its modes were not of unit mass but of unit stiffness */
    bool rescaled;        /* they were not of unit mass */
    size_t skipped_modes; /* its leading ones, which are not among the above */
    size_t rigid_modes;   /* so many leading modes, beyond those skipped, look like motions of the whole body */
    const char *left_out; /* NULL, or a term that is not small and that the equations above lack */
} mb_flexible;

typedef struct {
    bool couplings, curvatures; /* asks for the blocks INVAR5 and INVAR9 */
    size_t skipped_modes;       /* so many leading ones are left out */
} mb_flexible_options;

/* From an .mtx file, in the file's units whatever its title says. The result lives in the arena. */
mb_status mb_flexible_read(arena *a, const char *path, mb_flexible_options options, mb_flexible *out, diag *d);
const mb_node *mb_flexible_node(const mb_flexible *body, double label); /* NULL if it has none */
const char *mb_flexible_labels(arena *a, const mb_flexible *body);      /* the first few, for a message */

/* sum weights[k] shapes[k] */
static inline mb_vec3 mb_superpose(const mb_vec3 *shapes, const double *weights, size_t count)
{
    mb_vec3 sum = MB_ZERO;
    for (size_t k = 0; k < count; k++)
        sum = mb_add_scaled(sum, weights[k], shapes[k]);
    return sum;
}

/* a + s b */
static inline mb_mat3 mb_mat3_add_scaled(mb_mat3 a, double s, mb_mat3 b)
{
    return (mb_mat3){mb_add_scaled(a.x, s, b.x), mb_add_scaled(a.y, s, b.y), mb_add_scaled(a.z, s, b.z)};
}
#endif
