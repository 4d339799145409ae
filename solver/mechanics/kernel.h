/* solver/mechanics/kernel.h: the inside of a system, shared by the files of this folder only.
 *
 * A constraint row is the load (-lambda, rate of the gap), so there are only loads. Setup splits each into terms
 * sigma u . dx/dt: the force sigma u on the attached vector x. With J = d(dx/dt)/dv,
 *     Q = sum sigma J^T u,      dQ = sum J^T u d(sigma) + sum sigma J^T du + sum sigma dJ^T u.
 * The change of the effort within sigma gives the slopes; all the rest of dQ is the curvature. */
#ifndef SOLVER_MECHANICS_KERNEL_H
#define SOLVER_MECHANICS_KERNEL_H
#include "model/expr/tape.h"
#include "solver/mechanics/rotation.h"
#include "solver/mechanics/system.h"

/* vectors[plus] - vectors[minus], in the system's table of attached vectors and their rates. */
typedef struct {
    int32_t plus, minus;
} kernel_difference;

typedef struct {
    int32_t slot;
    kernel_difference a, b;
} kernel_product;

typedef struct {
    int32_t slot;
    const double *source;
} kernel_scalar;

struct mb_probe {
    expr_tape tape;
    ARENA_LIST(kernel_product) products;
    ARENA_LIST(kernel_scalar) scalars;
    bool needs_accelerations, needs_multipliers;
};

/* How an attached vector changes with the unknowns of its body. Each is three rows: a multiple of I for a point's
 * translation, a column for each turn, and one for each mode. */
typedef enum {
    COLUMNS_JACOBIAN, /* J */
    COLUMNS_POSITION, /* J T */
    COLUMNS_VELOCITY, /* of its rate through v alone */
    COLUMNS_RATE,     /* of its rate through v and q */
    COLUMNS_KINDS
} kernel_columns;

typedef struct {
    mb_attachment_kind kind;
    int32_t body;
    int32_t first_mode, modes; /* among the modal columns; it has some only if it is at a node */
    bool rated;                /* a load depends on its rate */
    double translation;        /* 1 for a point, else 0 */
    mb_vec3 local;
} kernel_attachment;

/* factor u^T (the columns of an attachment). */
typedef struct {
    int32_t factor; /* a slot of the probe that goes with it */
    kernel_difference u;
    int32_t attachment;
    kernel_columns columns;
} kernel_term;
typedef ARENA_LIST(kernel_term) kernel_terms;

typedef struct {
    int32_t body, term_count;
} kernel_part;

/* A row over some bodies, or several rows. Each part is the nv values of its body, as the sum of the next terms. */
typedef struct {
    kernel_terms terms;
    ARENA_LIST(kernel_part) parts;
} kernel_form;

/* left^T right, into one block of the matrix for each pair of their bodies. */
typedef struct {
    kernel_form left, right;
    int32_t *blocks;
} kernel_outer;

/* sigma J^T du, for one attachment of x and one of u. */
typedef struct {
    int32_t factor, pulled, turned, block, width;
} kernel_bend;

typedef struct {
    mb_probe *probe;
    ARENA_LIST(kernel_outer) outers;
    ARENA_LIST(kernel_bend) bends;
    kernel_terms pulls; /* the forces sigma u of the last sum */
} kernel_derivatives;

typedef struct {
    mb_probe *probe;
    mb_row *rows;
    size_t count;
    kernel_form form;
    double *values;
    size_t value_count;
    bool fresh;
} kernel_rows;

/* An attachment at a node. In the body's axes it is rest + shapes eta. */
typedef struct {
    int32_t attachment;
    const mb_vec3 *shapes;
    mb_vec3 rest, rate;
} kernel_node;

typedef struct {
    double eta;
    mb_mat3 slope;                   /* J_k = dJ/d(eta_k) */
    mb_vec3 coupling, coupling_rate; /* G_k */
} kernel_mode;

/* A flexible body at the state in hand, in the symbols of model/flexible/flexible.h. */
typedef struct {
    const mb_flexible *body;
    size_t count, node_count;
    kernel_mode *modes;
    kernel_node *nodes;
    const double *rates;
    mb_mat3 inertia, inertia_rate; /* J */
    mb_vec3 momentum;              /* sum G_k d(eta_k)/dt */
} kernel_modal;

typedef struct {
    mb_attitude attitude;
    kernel_modal *modal;  /* NULL: it is rigid */
    int32_t *attachments; /* the points and directions first */
    size_t fixed_count, attachment_count;
    bool rated;                           /* some attachment is */
    mb_turn_matrix tangent, velocity_map; /* of the request in hand, where it has them */
} kernel_body;

typedef struct {
    int32_t row_body, column_body, offset;
} kernel_block;

struct mb_system {
    mb_layout layout;
    arena arena;
    const mb_rotation_type *rotation;
    kernel_body *bodies;
    kernel_attachment *attachments;
    size_t attachment_count, modal_column_count;

    /* At the state in hand. */
    double t;
    bool placed; /* there is one */
    double *q, *v, *lambda;
    lanes *vectors;                   /* attachment i has its derivative of order k at k * attachment_count + i */
    mb_vec3s *columns[COLUMNS_KINDS]; /* of the turns, by attachment */
    mb_vec3 *modal_columns[COLUMNS_KINDS];
    bool jacobians_fresh;
    lanes *pulls;         /* the force on each attachment */
    double *left, *right; /* of the outer product in hand */

    /* The roots of `forces` start with the gaps and then the trial memories. */
    mb_probe *forces, *gaps, *gap_rates, *gap_accelerations, *efforts, *memories;
    kernel_terms force_terms;
    ARENA_LIST(int32_t) trial_memories;
    kernel_rows constraint_rows, load_rows;
    kernel_derivatives slopes, curvature;

    /* The values of both matrices: a dense block for each coupled pair of bodies, those of the diagonal first; then the
     * rows of B; then those of B T. */
    double *values;
    ARENA_LIST(kernel_block) blocks;
    size_t block_value_count;
    mb_matrix matrix, saddle;
};

WIDE_PART lanes kernel_vector(const mb_system *system, kernel_difference of)
{
    return system->vectors[of.plus] - system->vectors[of.minus];
}

static inline kernel_difference kernel_difference_of(const mb_system *system, mb_vector of)
{
    const int32_t first = of.order * (int32_t)system->attachment_count;
    return (kernel_difference){first + of.plus, first + of.minus};
}

/* modes += u^T (the modal columns of an attachment) */
WIDE_PART void kernel_add_modal_columns(const mb_system *system, const kernel_attachment *attachment,
                                        kernel_columns kind, mb_vec3 u, double *modes)
{
    for (int32_t j = 0; j < attachment->modes; j++)
        modes[j] += mb_inner(u, system->modal_columns[kind][attachment->first_mode + j]);
}

/* The rotation's part of a body's block of a tangent or a velocity map; `scale` I if there are no blocks. */
WIDE_PART mb_turn_matrix kernel_turn_map(const mb_system *system, size_t body, const double *blocks, double scale)
{
    const mb_body_range *range = &system->layout.bodies[body];
    const size_t turns = system->rotation->turns;
    if (!blocks)
        return (mb_turn_matrix){{{scale}, {0, scale}, {0, 0, scale}, {0, 0, 0, turns == MB_MOST_TURNS ? scale : 0}}};
    const double *row = blocks + range->nv_squares + 3 * range->nv + 3;
    return (mb_turn_matrix){{lanes_load_some(row, turns), lanes_load_some(row + range->nv, turns),
                             lanes_load_some(row + 2 * range->nv, turns),
                             turns == MB_MOST_TURNS ? lanes_load(row + 3 * range->nv) : (lanes){0}}};
}

/* attachments.c */
void kernel_place_attachments(mb_system *system);
void kernel_accelerate_attachments(mb_system *system, const double *a);
void kernel_update_jacobians(mb_system *system);
void kernel_update_sensitivities(mb_system *system, const mb_matrix_request *request);
/* f -= J^T pulls; and the derivative of J^T pulls by a body's rotation. */
void kernel_subtract_pulls(const mb_system *system, double *f);
void kernel_pull_curvature(const mb_system *system, size_t body, mb_turn_matrix *out);

/* deformation.c: for flexible bodies only. Each amends what its like in attachments.c has done, but kernel_deform comes
 * before the placing. */
bool kernel_find_nodes(mb_system *system, kernel_body *on); /* false without memory */
void kernel_deform(mb_system *system, size_t body, const double *eta);
void kernel_add_deformation_rates(mb_system *system, const kernel_body *on);
void kernel_add_deformation_accelerations(mb_system *system, const kernel_body *on, const double *a);
void kernel_update_modal_jacobians(mb_system *system, const kernel_body *on);
void kernel_sense_deformation(mb_system *system, size_t body, const mb_matrix_request *request);
void kernel_subtract_modal_pulls(const mb_system *system, const kernel_body *on, double *sum);
void kernel_subtract_modal_curvature(mb_system *system, size_t body, const mb_matrix_request *request);

/* modal_inertia.c: the vectors hold the modes alone, and a returned torque is in the body's axes. */
kernel_modal *kernel_modal_create(arena *a, const mb_flexible *body);
void kernel_modal_set(kernel_modal *modal, const double *eta, const double *rates); /* keeps the pointer `rates` */
/* `rotation` is the body's part of f from its rotation on. */
mb_vec3 kernel_modal_forces(const mb_system *system, const kernel_body *on, double *rotation);
/* sum += factor (M a); the torque comes without the factor. */
mb_vec3 kernel_add_modal_inertia(const kernel_modal *modal, double factor, mb_vec3 angular, const double *a,
                                 double *sum);
void kernel_add_modal_block(mb_system *system, size_t body, const mb_matrix_request *request); /* but its translation */

/* bodies.c */
void kernel_body_forces(const mb_system *system, size_t body, double *f); /* its part of f: g less its weight */

/* probe.c: leaves the results in the probe's tape. */
const double *kernel_run_probe(mb_system *system, mb_probe *probe, const double *a, const double *lambda);
void kernel_clear_open_rows(const mb_system *system, double *by_row);

/* forces.c */
void kernel_gather_pulls(mb_system *system, const kernel_terms *terms, const double *factors);
/* Writes the parts one after another. c_q and c_v are those of a matrix request. */
void kernel_sum_form(const mb_system *system, const kernel_form *form, const double *factors, double c_q, double c_v,
                     double *out);

/* matrix.c: subtracts outer products and bends from the blocks, with the factors that the probe holds. */
void kernel_subtract_derivatives(mb_system *system, const kernel_derivatives *derivatives, double c_q, double c_v);

/* plan.c and pattern.c: false without memory. */
bool kernel_plan(mb_system *system);
bool kernel_find_patterns(mb_system *system);
#endif
