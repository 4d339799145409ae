/* solver/ode/absolute_linearised.c: (sigma - J) x = r from the sparse matrices of the mechanics, with
 * K = d(g + B^T lambda - Q)/dq and C = d(g - Q)/dv:
 *     | sigma M + C + K / sigma    B^T          | | x_v |   | M r_v - K r_q / sigma                |
 *     | B                          -epsilon / s | | mu  | = | (B r_v - beta^2 B r_q / sigma) / s   |
 * where s = sigma + 2 alpha + beta^2 / sigma, and x_q = (r_q + x_v) / sigma. This J lacks the derivatives of B and c,
 * which are not stiff. */
#include <complex.h>
#include <klu.h>

#include "solver/linear/columns.h"
#include "solver/linear/ordering.h"
#include "solver/linear/vector.h"
#include "solver/ode/absolute.h"

enum { MASS, DAMPING, STIFFNESS, PARTS };

typedef struct {
    double complex sigma;
    klu_numeric *numeric;
} shifted_factors;

typedef struct {
    mb_linearised base;
    mb_absolute_ode *form;
    int size, nv;
    int *starts, *rows;   /* by columns, each of which starts with its diagonal */
    int32_t *source;      /* by entry */
    double *parts[PARTS]; /* by entry; B is with the masses */
    bool *off;            /* by unknown */
    double *q, *lambda;   /* where J was taken */
    double *values, *x;   /* for KLU: real, or pairs of real and imaginary parts */
    double complex *moves, *speeds, *sum;
    klu_common common;
    klu_symbolic *symbolic;
    shifted_factors of_real, of_complex;
} sparse;

static bool renew(mb_linearised *self, double t, const double *y, const double *f)
{
    (void)f;
    sparse *s = (sparse *)self;
    const mb_absolute_ode *form = s->form;
    const mb_layout *layout = form->layout;
    mb_system *system = form->course->system;
    vector_copy(s->q, y, layout->nq);
    for (size_t r = 0; r < layout->row_count; r++)
        s->lambda[r] = -form->solution[layout->nv + r];
    memcpy(s->off, mb_saddle_without_inertia(form->saddle), layout->nv * sizeof *s->off);
    memcpy(s->off + s->nv, mb_saddle_rows_off(form->saddle), layout->row_count * sizeof *s->off);
    mb_system_set(system, t, y, y + layout->nq);
    for (int part = 0; part < PARTS; part++) {
        const mb_matrix_request request = {.c_a = part == MASS,
                                           .c_v = part == DAMPING,
                                           .c_q = part == STIFFNESS,
                                           .lambda = s->lambda,
                                           .without_curvature = part == MASS};
        mb_system_fill_matrix(system, &request);
        const double *values = mb_system_matrix(system)->values;
        for (int j = 0; j < s->size; j++) {
            for (int k = s->starts[j]; k < s->starts[j + 1]; k++) {
                const int i = s->rows[k];
                const bool absent = s->source[k] == MB_NO_SOURCE || s->off[i] || s->off[j] ||
                                    (part != MASS && (i >= s->nv || j >= s->nv));
                s->parts[part][k] = absent ? 0 : values[s->source[k]];
            }
        }
    }
    return true;
}

static double complex row_shift(const mb_settings *settings, double complex sigma)
{
    return sigma + 2 * settings->baumgarte_alpha + settings->baumgarte_beta * settings->baumgarte_beta / sigma;
}

static void put(double *numbers, int index, double complex value, bool is_complex)
{
    numbers[is_complex ? 2 * index : index] = creal(value);
    if (is_complex) numbers[2 * index + 1] = cimag(value);
}

static bool factor(mb_linearised *self, double real, double imaginary)
{
    sparse *s = (sparse *)self;
    const mb_settings *settings = &s->form->course->settings;
    const bool is_complex = imaginary != 0;
    const double complex sigma = real + imaginary * I, inverse = 1 / sigma;
    const double complex softness = -settings->compliance / row_shift(settings, sigma);
    for (int j = 0; j < s->size; j++) {
        for (int k = s->starts[j]; k < s->starts[j + 1]; k++) {
            const double complex mass = j < s->nv && s->rows[k] < s->nv ? sigma * s->parts[MASS][k] : s->parts[MASS][k];
            put(s->values, k, mass + s->parts[DAMPING][k] + inverse * s->parts[STIFFNESS][k], is_complex);
        }
        if (s->off[j] || j >= s->nv) put(s->values, s->starts[j], s->off[j] ? 1 : softness, is_complex);
    }
    shifted_factors *factors = is_complex ? &s->of_complex : &s->of_real;
    factors->sigma = sigma;
    (is_complex ? klu_z_free_numeric : klu_free_numeric)(&factors->numeric, &s->common);
    factors->numeric = (is_complex ? klu_z_factor : klu_factor)(s->starts, s->rows, s->values, s->symbolic, &s->common);
    return factors->numeric != NULL;
}

/* Adds `unit` times r to `moves` and `speeds`. A change dp of Euler parameters turns a body by 2 vec(p* dp). */
static void gather(sparse *s, const double *r, double complex unit)
{
    const mb_layout *layout = s->form->layout;
    for (size_t b = 0; b < layout->body_count; b++) {
        const mb_body_range *range = &layout->bodies[b];
        const mb_quat inverse = mb_quat_conjugate(mb_quat_load(s->q + range->q + 3));
        const mb_vec3 half_turn = mb_quat_product(inverse, mb_quat_load(r + range->q + 3)).e;
        for (size_t i = 0; i < 3; i++) {
            s->moves[range->v + i] += unit * r[range->q + i];
            s->moves[range->v + 3 + i] += unit * 2 * mb_component(half_turn, (int)i);
        }
        for (size_t i = 0; i < range->modes; i++)
            s->moves[range->v + 6 + i] += unit * r[range->q + 7 + i];
    }
    for (size_t i = 0; i < layout->nv; i++)
        s->speeds[i] += unit * r[layout->nq + i];
}

/* Writes x_v into r, and adds the change of the positions that goes with it. */
static void scatter(const sparse *s, const double *x, size_t stride, double *r)
{
    const mb_layout *layout = s->form->layout;
    double *v = r + layout->nq;
    for (size_t i = 0; i < layout->nv; i++)
        v[i] = x[stride * i];
    for (size_t b = 0; b < layout->body_count; b++) {
        const mb_body_range *range = &layout->bodies[b];
        double change[4];
        const mb_quat half_turn = {0, mb_scale(0.5, mb_vec3_load(v + range->v + 3))};
        mb_quat_store(change, mb_quat_product(mb_quat_load(s->q + range->q + 3), half_turn));
        vector_add(r + range->q, 1, v + range->v, 3);
        vector_add(r + range->q + 3, 1, change, 4);
        vector_add(r + range->q + 7, 1, v + range->v + 6, range->modes);
    }
}

static void form_right_side(sparse *s, double complex sigma, bool is_complex)
{
    const mb_settings *settings = &s->form->course->settings;
    const double complex inverse = 1 / sigma, row_factor = 1 / row_shift(settings, sigma);
    const double beta_squared = settings->baumgarte_beta * settings->baumgarte_beta;
    memset(s->sum, 0, (size_t)s->size * sizeof *s->sum);
    for (int j = 0; j < s->nv; j++) {
        const double complex move = inverse * s->moves[j], in_rows = row_factor * (s->speeds[j] - beta_squared * move);
        for (int k = s->starts[j]; k < s->starts[j + 1]; k++) {
            const int i = s->rows[k];
            s->sum[i] += s->parts[MASS][k] * (i < s->nv ? s->speeds[j] : in_rows) - s->parts[STIFFNESS][k] * move;
        }
    }
    for (int i = 0; i < s->size; i++)
        put(s->x, i, s->off[i] && i < s->nv ? inverse * s->speeds[i] : s->sum[i], is_complex);
}

static void solve(mb_linearised *self, double *real, double *imaginary)
{
    sparse *s = (sparse *)self;
    const shifted_factors *factors = imaginary ? &s->of_complex : &s->of_real;
    memset(s->moves, 0, (size_t)s->nv * sizeof *s->moves);
    memset(s->speeds, 0, (size_t)s->nv * sizeof *s->speeds);
    gather(s, real, 1);
    if (imaginary) gather(s, imaginary, I);
    form_right_side(s, factors->sigma, imaginary != NULL);
    (imaginary ? klu_z_solve : klu_solve)(s->symbolic, factors->numeric, s->size, 1, s->x, &s->common);
    scatter(s, s->x, imaginary ? 2 : 1, real);
    if (imaginary) scatter(s, s->x + 1, 2, imaginary);
    const double complex inverse = 1 / factors->sigma;
    for (size_t i = 0; i < s->form->layout->nq; i++) {
        const double complex moved = inverse * (real[i] + (imaginary ? imaginary[i] * I : 0));
        real[i] = creal(moved);
        if (imaginary) imaginary[i] = cimag(moved);
    }
}

static void release(mb_linearised *self)
{
    sparse *s = (sparse *)self;
    klu_free_numeric(&s->of_real.numeric, &s->common);
    klu_z_free_numeric(&s->of_complex.numeric, &s->common);
    klu_free_symbolic(&s->symbolic, &s->common);
}

mb_linearised *mb_absolute_linearise(mb_ode *ode)
{
    mb_absolute_ode *form = (mb_absolute_ode *)ode;
    arena *a = &form->course->arena;
    const mb_matrix *matrix = mb_system_matrix(form->course->system);
    const size_t size = matrix->size, most = matrix->count + size;
    sparse *s = ARENA_NEW(a, sparse, 1);
    mb_order order;
    mb_columns columns;
    int32_t *source = mb_gather_columns(matrix, a, &columns);
    if (a->failed) return NULL;
    *s = (sparse){.base = {.renew = renew, .factor = factor, .solve = solve, .free = release},
                  .form = form,
                  .size = (int)size,
                  .nv = (int)form->layout->nv,
                  .starts = columns.starts,
                  .rows = columns.rows,
                  .source = source,
                  .parts = {columns.values, ARENA_NEW(a, double, most), ARENA_NEW(a, double, most)},
                  .off = ARENA_NEW(a, bool, size),
                  .q = ARENA_NEW(a, double, form->layout->nq),
                  .lambda = ARENA_NEW(a, double, form->layout->row_count),
                  .values = ARENA_NEW(a, double, 2 * most),
                  .x = ARENA_NEW(a, double, 2 * size),
                  .moves = ARENA_NEW(a, double complex, size),
                  .speeds = ARENA_NEW(a, double complex, size),
                  .sum = ARENA_NEW(a, double complex, size)};
    if (a->failed || !mb_elimination_order(form->course->system, matrix, a, &order)) return NULL;
    klu_defaults(&s->common);
    s->common.btf = 0;
    s->symbolic = klu_analyze_given(s->size, s->starts, s->rows, order.unknowns, order.unknowns, &s->common);
    return s->symbolic ? &s->base : NULL;
}
