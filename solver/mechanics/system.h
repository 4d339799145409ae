/* solver/mechanics/system.h: the equations of a model at one state,
 *     M a + f = 0,   f = g + B^T lambda - Q,   Phi = 0,
 * with exact derivatives. The caller owns the state; the system owns its scene and a workspace that is sized at
 * creation, so nothing after it allocates. Nothing here prints.
 *
 * Per body q = (R, Euler parameters). A Lie group body has v = (dR/dt, angular velocity in its own axes), which is also
 * the layout of a result's frame. An Euler-parameter body has v = dq/dt, and a row for its norm; those rows follow the
 * scene's own. A flexible body's modal coordinates follow its rotation, in q and in v alike; they have unit mass. */
#ifndef SOLVER_MECHANICS_SYSTEM_H
#define SOLVER_MECHANICS_SYSTEM_H
#include "model/scene.h"

typedef struct mb_system mb_system;
typedef enum { MB_LIE_BODIES, MB_EULER_BODIES } mb_body_kind;

typedef struct {
    size_t q, v;       /* where its coordinates start */
    size_t nq, nv;     /* and how many it has */
    size_t nv_squares; /* the sum of nv * nv over the bodies before it */
    size_t modes;      /* the last so many of nq and of nv */
} mb_body_range;

typedef struct {
    const mb_model *model;
    mb_scene *scene;
    mb_body_kind kind;
    size_t body_count, nq, nv;
    size_t row_count, model_row_count; /* with and without the norms */
    size_t nv_squares;
    const mb_body_range *bodies;
    bool has_modes; /* some body is flexible */
    /* The caller may write these two between evaluations. They start with the model's values. */
    double *inputs, *memory;
    /* By row, and the caller's to write likewise: it belongs to an open contact, as all of them are at first. Its gap,
     * the gap's rates and its row of B then read 0, so a test of rank leaves it out. */
    bool *open;
} mb_layout;

/* `faults` asks for FreeDyn's. The model outlives the system. */
mb_status mb_system_create(const mb_model *model, mb_body_kind kind, bool faults, mb_system **out, diag *d);
/* `omitted` is a sum of MB_OMIT_CHANNELS and its like. */
mb_status mb_system_create_without(const mb_model *model, mb_body_kind kind, bool faults, unsigned omitted,
                                   mb_system **out, diag *d);
void mb_system_free(mb_system *system); /* accepts NULL */
const mb_layout *mb_system_layout(const mb_system *system);

/* Coordinates. None of these touches the workspace. */
void mb_system_initial(const mb_system *system, double *q, double *v); /* as the model gives them, not assembled */
/* q = from o exp(delta); for Euler parameters their plain sum. q may be `from`. */
void mb_system_move(const mb_system *system, const double *from, const double *delta, double *q);
/* The tangent operator T(delta) of that move: per body an nv x nv block by rows, at its nv_squares. */
void mb_system_tangent(const mb_system *system, const double *delta, double *blocks);
/* Velocities or accelerations in the layout of Lie group bodies, and velocities back from it. */
void mb_system_rates_to_frame(const mb_system *system, const double *q, const double *rates, double *out);
void mb_system_velocity_from_frame(const mb_system *system, const double *q, const double *in, double *v);

/* Puts the system at a state, to which everything below refers. v may be NULL for rest. Call it again after changing
 * the inputs, the memory or the open rows. */
void mb_system_set(mb_system *system, double t, const double *q, const double *v);
/* f (nv) and Phi (row_count); lambda may be NULL for 0, and gaps may be NULL. It renews the trial memories. */
void mb_system_forces(mb_system *system, const double *lambda, double *f, double *gaps);
void mb_system_add_inertia(const mb_system *system, double factor, const double *a, double *sum); /* += factor M a */
void mb_system_gaps(mb_system *system, double *gaps);
void mb_system_gap_rates(mb_system *system, double *rates);                           /* B v + dPhi/dt */
void mb_system_gap_accelerations(mb_system *system, const double *a, double *second); /* a may be NULL for 0 */
void mb_system_accept(mb_system *system); /* renews the memories of accepted steps, such as the counts of turns */

/* A row of B, or a load's d(speed)/dv: the nv values of each of its bodies in turn. */
typedef struct {
    const int32_t *bodies;
    size_t body_count;
    double *values;
} mb_row;
/* row_count rows, whose values lie one after another in memory. The array is the same at every call. */
const mb_row *mb_system_rows(mb_system *system);
const mb_row *mb_system_load_directions(mb_system *system); /* one for each load of the scene */
void mb_system_efforts(mb_system *system, double *efforts); /* likewise; 0 for a load that is in the matrix only */
double mb_system_row_times(const mb_system *system, const mb_row *row, const double *v);
void mb_system_add_row(const mb_system *system, const mb_row *row, double factor, double *sum);

typedef struct {
    mb_vec3 force, moment; /* global; about the centre of mass */
} mb_wrench;
/* What `factor` times the row does to a body: 0 if it is not one of the row's. */
mb_wrench mb_system_wrench(const mb_system *system, const mb_row *row, double factor, int32_t body);

/* The matrix of nv + row_count unknowns (x, lambda), for a change that moves a by c_a x, q along c_q T x and v by
 * c_v x:
 *     | c_a M + c_v df/dv + c_q (df/dq + d(c_a M a)/dq) T    B^T |
 *     | B T                                                  0   |  */
typedef struct {
    double c_a, c_q, c_v;
    const double *a, *lambda; /* either may be NULL for 0 */
    const double *tangent;    /* T, as from mb_system_tangent; NULL for I */
    const double
        *velocity_map;      /* blocks of the same shape in place of c_v I; may be NULL. Their translations have c_v */
    bool without_curvature; /* leaves out how rows and loads turn: cheaper, and enough while Newton converges */
} mb_matrix_request;

/* Entry i of a sparse matrix is values[source]. The pattern never changes, and has no entry twice. */
typedef struct {
    int32_t row, column, source;
} mb_entry;
typedef struct {
    size_t size, count;
    const mb_entry *entries;
    const double *values;
} mb_matrix;

const mb_matrix *mb_system_matrix(const mb_system *system);
void mb_system_fill_matrix(mb_system *system, const mb_matrix_request *request);
/* (M, B^T; B, 0), in a smaller pattern. Its B is the values of mb_system_rows, which a caller may overwrite after the
 * filling. The two matrices share their storage: filling one spoils the other. */
const mb_matrix *mb_system_saddle(const mb_system *system);
void mb_system_fill_saddle(mb_system *system);
void mb_system_fill_mass(mb_system *system); /* its M alone, for a caller that writes all of B */

/* Any expressions in the scene's vectors, compiled once and then evaluated at the system's state. They may be new, as
 * from mb_rate, but need no new attachment. The probe lives as long as the system; NULL without memory. */
typedef struct mb_probe mb_probe;
mb_probe *mb_system_probe(mb_system *system, const expr *expressions, size_t count);
/* a and lambda may be NULL for 0. */
void mb_probe_read(mb_system *system, mb_probe *probe, const double *a, const double *lambda, double *values);
#endif
