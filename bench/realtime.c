/* bench/realtime.c: a real-time step with two corrections, over one klu_refactor and klu_solve of the step's matrix.
 *
 *     build/bench/realtime MODEL
 *
 * KLU gets the matrix with its rows scaled, and every ordering below with and without its block triangular form and at
 * several pivot thresholds. The fastest counts, provided that it solves accurately. Both sides are timed in turns, in
 * short bursts, and the fastest burst of each counts, so that other work on the machine does not. */
#include <klu.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "batch/model_file.h"
#include "solver/linear/columns.h"
#include "solver/linear/ordering.h"
#include "solver/linear/vector.h"
#include "solver/state.h"

enum { BURST = 10, TRIAL_BURSTS = 20 };
#define WARM_SHARE 0.4 /* of the run; by then the model is in motion, and its matrix has no chance zeros */
#define LARGEST_ERROR 1e-6

typedef enum { ORDER_AMD, ORDER_COLAMD, ORDER_BODIES, ORDER_KINDS } order_kind;
static const char *const order_names[] = {"AMD", "COLAMD", "the body graph"};

typedef struct {
    arena arena;
    mb_columns matrix;
    mb_order order;
    double *right_side, *x; /* the solution is all ones */
} problem;

typedef struct {
    order_kind kind;
    klu_common common;
    klu_symbolic *symbolic;
    klu_numeric *numeric;
} klu_setup;

/* The iteration matrix at a frame, with the coefficients of HHT. */
static const mb_matrix *fill_matrix(mb_system *system, const mb_settings *settings, const frame *at, double *tangent,
                                    double *delta)
{
    const double h = settings->step, alpha = settings->alpha, *v = at->part[FRAME_VELOCITY];
    vector_add(delta, h, v, mb_system_layout(system)->nv);
    mb_system_tangent(system, delta, tangent);
    mb_system_set(system, at->t, at->part[FRAME_POSITION], v);
    mb_system_fill_matrix(system, &(mb_matrix_request){.c_a = 1,
                                                       .c_q = (1 + alpha) * (1 - alpha) * (1 - alpha) / 4 * h * h,
                                                       .c_v = (1 + alpha) * (0.5 - alpha) * h,
                                                       .a = at->part[FRAME_ACCELERATION],
                                                       .lambda = at->part[FRAME_MULTIPLIER],
                                                       .tangent = tangent});
    return mb_system_matrix(system);
}

/* Each row gets a largest entry of 1, so that KLU need not scale. */
static void copy_scaled(problem *p, const mb_matrix *from, const int32_t *source)
{
    const mb_columns *m = &p->matrix;
    double *largest = p->x;
    for (int k = 0; k < m->starts[m->size]; k++) {
        m->values[k] = source[k] == MB_NO_SOURCE ? 0 : from->values[source[k]];
        largest[m->rows[k]] = fmax(largest[m->rows[k]], fabs(m->values[k]));
    }
    for (int k = 0; k < m->starts[m->size]; k++) {
        m->values[k] /= largest[m->rows[k]];
        p->right_side[m->rows[k]] += m->values[k];
    }
}

static mb_status pose_problem(const mb_model *model, const frame *at, problem *p, diag *d)
{
    mb_system *system = NULL;
    const mb_status status = mb_system_create(model, MB_LIE_BODIES, false, &system, d);
    if (status != MB_OK) return status;
    arena *a = &p->arena;
    const size_t size = mb_system_matrix(system)->size;
    double *tangent = ARENA_NEW(a, double, mb_system_layout(system)->nv_squares), *delta = ARENA_NEW(a, double, size);
    p->right_side = ARENA_NEW(a, double, size);
    p->x = ARENA_NEW(a, double, size);
    const int32_t *source = mb_gather_columns(mb_system_matrix(system), a, &p->matrix);
    const bool ready = mb_elimination_order(system, mb_system_matrix(system), a, &p->order);
    if (ready) copy_scaled(p, fill_matrix(system, &model->settings, at, tangent, delta), source);
    mb_system_free(system);
    return ready ? MB_OK : diag_no_memory(d);
}

static void release(klu_setup *s)
{
    klu_free_numeric(&s->numeric, &s->common);
    klu_free_symbolic(&s->symbolic, &s->common);
}

static klu_setup prepare(const problem *p, order_kind kind, int btf, double threshold)
{
    const mb_columns *m = &p->matrix;
    klu_setup s = {.kind = kind};
    klu_defaults(&s.common);
    s.common.btf = btf;
    s.common.scale = -1;
    s.common.tol = threshold;
    s.common.ordering = kind == ORDER_COLAMD;
    s.symbolic = kind == ORDER_BODIES
                     ? klu_analyze_given(m->size, m->starts, m->rows, p->order.unknowns, p->order.unknowns, &s.common)
                     : klu_analyze(m->size, m->starts, m->rows, &s.common);
    if (s.symbolic) s.numeric = klu_factor(m->starts, m->rows, m->values, s.symbolic, &s.common);
    return s;
}

/* Seconds for one refactor and solve; infinite if the solution is wrong. */
static double time_klu(const problem *p, klu_setup *s)
{
    const mb_columns *m = &p->matrix;
    const double started = clock_seconds();
    for (int i = 0; i < BURST; i++) {
        vector_copy(p->x, p->right_side, (size_t)m->size);
        klu_refactor(m->starts, m->rows, m->values, s->symbolic, s->numeric, &s->common);
        klu_solve(s->symbolic, s->numeric, m->size, 1, p->x, &s->common);
    }
    const double seconds = (clock_seconds() - started) / BURST;
    for (int i = 0; i < m->size; i++)
        if (!(fabs(p->x[i] - 1) < LARGEST_ERROR)) return INFINITY;
    return seconds;
}

/* Its `numeric` is NULL if none works. */
static klu_setup fastest_setup(const problem *p)
{
    static const double thresholds[] = {1e-8, 1e-3, 1e-2, 0.1, 1};
    klu_setup best = {0};
    double least = INFINITY;
    for (size_t n = 0; n < COUNT_OF(thresholds) * 2 * ORDER_KINDS; n++) {
        klu_setup tried =
            prepare(p, (order_kind)(n % ORDER_KINDS), (int)(n / ORDER_KINDS % 2), thresholds[n / ORDER_KINDS / 2]);
        double seconds = INFINITY;
        for (int i = 0; tried.numeric && i < TRIAL_BURSTS; i++)
            seconds = fmin(seconds, time_klu(p, &tried));
        release(seconds < least ? &best : &tried);
        if (seconds < least) best = tried;
        least = fmin(least, seconds);
    }
    return best;
}

static mb_status race(mb_state *state, const problem *p, klu_setup *setup, diag *d)
{
    double step = INFINITY, klu = INFINITY;
    mb_status status = MB_OK;
    while (status == MB_OK && !mb_state_finished(state)) {
        const double started = clock_seconds();
        for (int i = 0; status == MB_OK && i < BURST; i++)
            status = mb_state_step(state, d);
        if (!mb_state_finished(state)) step = fmin(step, (clock_seconds() - started) / BURST);
        klu = fmin(klu, time_klu(p, setup));
    }
    if (status != MB_OK) return status;
    printf(
        "KLU is fastest in the order of %s, with the threshold %g and btf = %d: %d unknowns, %d entries in L and U\n",
        order_names[setup->kind], setup->common.tol, setup->common.btf, p->matrix.size,
        setup->numeric->lnz + setup->numeric->unz);
    printf("step %.3g\nklu %.3g\nratio %.3g\n", step, klu, step / klu);
    return MB_OK;
}

static mb_status measure(const mb_model *model, diag *d)
{
    mb_state *state = NULL;
    problem p = {0};
    klu_setup setup = {0};
    mb_status status = mb_state_create(model, NULL, &state, d);
    if (status == MB_OK) status = mb_state_advance(state, WARM_SHARE * model->settings.end_time, d);
    if (status == MB_OK) status = pose_problem(model, mb_state_frame(state, MB_ALL_PARTS), &p, d);
    if (status == MB_OK) setup = fastest_setup(&p);
    if (status == MB_OK && !setup.numeric) {
        diag_error(d, (diag_place){model->path, 0}, "KLU cannot solve its matrix, which may have redundant rows");
        status = MB_SINGULAR;
    }
    if (status == MB_OK) status = race(state, &p, &setup, d);
    release(&setup);
    arena_free(&p.arena);
    mb_state_free(state);
    return status;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: realtime MODEL\n", stderr);
        return EXIT_FAILURE;
    }
    diag d = {0};
    model_file file = {0};
    const model_options options = {.overrides = &(mb_override){"newton-fixed", "2"}, .override_count = 1};
    mb_status status = model_file_open(argv[1], &options, &file, &d);
    if (status == MB_OK) status = measure(file.model, &d);
    const diag_entry *error = diag_first_error(&d);
    if (error) fprintf(stderr, "%s: %s\n", argv[1], error->message);
    model_file_close(&file);
    diag_free(&d);
    return status == MB_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
