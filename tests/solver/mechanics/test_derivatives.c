/* The kernel's derivatives against central differences of its own residual, for every element type and both kinds of
 * body, at random states that satisfy no constraint. The models are those of tests/data/elements. */
#include "base/file.h"
#include "base/path.h"
#include "solver/mechanics/system.h"
#include "tests/support/models.h"
#include "tests/support/testing.h"

#define FOLDER "tests/data/elements"
/* Central differences over 1e-6 carry a rounding error of 1e-10 of the values, and less from truncation. */
#define STEP 1e-6
#define TOLERANCE 2e-8

typedef struct {
    arena arena;
    mb_system *system;
    const mb_layout *layout;
    double t, *q, *v, *a, *lambda;
    double *delta, *tangent, *velocity_map; /* q is the state before the move by delta */
    mb_matrix_request request;
} trial;

static double *numbers(trial *x, size_t count)
{
    double *values = ARENA_NEW(&x->arena, double, count);
    assert_non_null(values);
    return values;
}

static double *random_numbers(trial *x, random_state *r, size_t count, double size)
{
    double *values = numbers(x, count);
    for (size_t i = 0; i < count; i++)
        values[i] = random_uniform(r, -size, size);
    return values;
}

static void start_trial(trial *x, const mb_model *model, mb_body_kind kind, random_state *r)
{
    diag d = {0};
    *x = (trial){.t = random_uniform(r, 0.1, 0.9)};
    assert_ok(mb_system_create(model, kind, false, &x->system, &d), &d);
    diag_free(&d);
    const mb_layout *layout = x->layout = mb_system_layout(x->system);
    for (size_t row = 0; row < layout->row_count; row++)
        layout->open[row] = false;
    x->q = numbers(x, layout->nq);
    mb_system_initial(x->system, x->q, numbers(x, layout->nv));
    x->v = random_numbers(x, r, layout->nv, 1);
    x->a = random_numbers(x, r, layout->nv, 2);
    x->lambda = random_numbers(x, r, layout->row_count, 5);
    x->delta = random_numbers(x, r, layout->nv, 0.15);
    x->tangent = numbers(x, layout->nv_squares);
    mb_system_tangent(x->system, x->delta, x->tangent);

    x->request =
        (mb_matrix_request){.c_a = 1.3, .c_q = 0.7, .c_v = 0.4, .a = x->a, .lambda = x->lambda, .tangent = x->tangent};
    x->velocity_map = numbers(x, layout->nv_squares);
    for (size_t b = 0; b < layout->body_count; b++) {
        const mb_body_range *range = &layout->bodies[b];
        for (size_t k = 0; k < range->nv; k++)
            x->velocity_map[range->nv_squares + k * range->nv + k] = x->request.c_v;
        /* Only Euler-parameter bodies have a velocity map of their own: that of the modified Newmark formula. */
        for (size_t k = 0; kind == MB_EULER_BODIES && k < 16; k++)
            x->velocity_map[range->nv_squares + (3 + k / 4) * range->nv + 3 + k % 4] = random_uniform(r, -1, 1);
    }
    if (kind == MB_EULER_BODIES) x->request.velocity_map = x->velocity_map;
}

static void end_trial(trial *x)
{
    mb_system_free(x->system);
    arena_free(&x->arena);
}

/* (c_a M a + f, Phi / c_q) after a change of one unknown; the system is left at that state. */
static const double *residual(trial *x, size_t unknown, double change)
{
    const mb_layout *layout = x->layout;
    const size_t nv = layout->nv;
    double *delta = arena_copy(&x->arena, x->delta, nv, sizeof *delta), *v = arena_copy(&x->arena, x->v, nv, sizeof *v);
    double *a = arena_copy(&x->arena, x->a, nv, sizeof *a), *q = numbers(x, layout->nq);
    double *lambda = arena_copy(&x->arena, x->lambda, layout->row_count, sizeof *lambda);
    if (unknown >= nv) lambda[unknown - nv] += change;
    for (size_t b = 0; b < layout->body_count; b++) {
        const mb_body_range *range = &layout->bodies[b];
        if (unknown < range->v || unknown >= range->v + range->nv) continue;
        a[unknown] += change;
        delta[unknown] += x->request.c_q * change;
        for (size_t k = 0; k < range->nv; k++)
            v[range->v + k] += x->velocity_map[range->nv_squares + k * range->nv + unknown - range->v] * change;
    }
    double *r = numbers(x, nv + layout->row_count);
    mb_system_move(x->system, x->q, delta, q);
    mb_system_set(x->system, x->t, q, v);
    mb_system_forces(x->system, lambda, r, r + nv);
    mb_system_add_inertia(x->system, x->request.c_a, a, r);
    for (size_t i = 0; i < layout->row_count; i++)
        r[nv + i] /= x->request.c_q;
    return r;
}

static const double *dense(trial *x, const mb_matrix *matrix)
{
    double *values = numbers(x, matrix->size * matrix->size);
    for (size_t i = 0; i < matrix->count; i++)
        values[(size_t)matrix->entries[i].row * matrix->size + (size_t)matrix->entries[i].column] +=
            matrix->values[matrix->entries[i].source];
    return values;
}

static void check_matrix(trial *x)
{
    const double *at_state = residual(x, 0, 0);
    mb_system_fill_matrix(x->system, &x->request);
    const size_t size = mb_system_matrix(x->system)->size;
    const double *matrix = dense(x, mb_system_matrix(x->system));
    for (size_t column = 0; column < size; column++) {
        const double *ahead = residual(x, column, STEP), *behind = residual(x, column, -STEP);
        for (size_t row = 0; row < size; row++) {
            const double expected = (ahead[row] - behind[row]) / (2 * STEP);
            assert_near(matrix[row * size + column], expected, TOLERANCE * (10 + fabs(at_state[row]) + fabs(expected)));
        }
    }
}

static void check_saddle(trial *x)
{
    mb_system_set(x->system, x->t, x->q, x->v);
    mb_system_fill_matrix(x->system, &(mb_matrix_request){.c_a = 1});
    const double *expected = dense(x, mb_system_matrix(x->system));
    mb_system_fill_saddle(x->system);
    const mb_matrix *saddle = mb_system_saddle(x->system);
    const double *actual = dense(x, saddle);
    for (size_t i = 0; i < saddle->size * saddle->size; i++)
        assert_near(actual[i], expected[i], 1e-14);
}

/* The gaps and then their rates, a time h along the motion. */
static const double *gaps_after(trial *x, double h)
{
    const mb_layout *layout = x->layout;
    double *delta = numbers(x, layout->nv), *v = numbers(x, layout->nv), *q = numbers(x, layout->nq);
    for (size_t i = 0; i < layout->nv; i++) {
        delta[i] = h * x->v[i];
        v[i] = x->v[i] + h * x->a[i];
    }
    double *values = numbers(x, 2 * layout->row_count);
    mb_system_move(x->system, x->q, delta, q);
    mb_system_set(x->system, x->t + h, q, v);
    mb_system_gaps(x->system, values);
    mb_system_gap_rates(x->system, values + layout->row_count);
    return values;
}

static void check_gap_rates(trial *x)
{
    const size_t rows = x->layout->row_count;
    mb_system_move(x->system, x->q, x->delta, x->q);
    const double *ahead = gaps_after(x, STEP), *behind = gaps_after(x, -STEP), *now = gaps_after(x, 0);
    double *second = numbers(x, rows);
    mb_system_gap_accelerations(x->system, x->a, second);
    for (size_t i = 0; i < rows; i++) {
        assert_near(now[rows + i], (ahead[i] - behind[i]) / (2 * STEP), 10 * TOLERANCE);
        assert_near(second[i], (ahead[rows + i] - behind[rows + i]) / (2 * STEP), 10 * TOLERANCE);
    }
}

/* f must be what the rows and the loads' directions give, which the checks of energy and momentum rely on. */
static void check_rows(trial *x)
{
    const mb_layout *layout = x->layout;
    const size_t loads = layout->scene->loads.count;
    double *with = numbers(x, layout->nv), *without = numbers(x, layout->nv), *efforts = numbers(x, loads);
    mb_system_set(x->system, x->t, x->q, NULL);
    mb_system_forces(x->system, x->lambda, with, NULL);
    mb_system_efforts(x->system, efforts);
    for (size_t i = 0; i < layout->row_count; i++)
        mb_system_add_row(x->system, &mb_system_rows(x->system)[i], x->lambda[i], without);
    for (size_t i = 0; i < loads; i++)
        mb_system_add_row(x->system, &mb_system_load_directions(x->system)[i], -efforts[i], without);
    for (size_t b = 0; b < layout->body_count; b++) {
        double *force = without + layout->bodies[b].v;
        mb_vec3_store(force,
                      mb_add_scaled(mb_vec3_load(force), -layout->model->bodies.items[b].mass, layout->model->gravity));
    }
    for (size_t i = 0; i < layout->nv; i++)
        assert_near(with[i], without[i], 1e-12 * (100 + fabs(with[i])));
}

static void for_each_model(void (*visit)(const mb_model *, void *), void *context)
{
    arena a = {0};
    const char **names = NULL;
    size_t count = 0;
    assert_ok(file_list(&a, FOLDER, &names, &count, NULL), NULL);
    for (size_t i = 0; i < count; i++) {
        if (!path_has_extension(names[i], ".yaml")) continue;
        mb_model *model = model_from_file(path_join(&a, FOLDER, names[i]));
        visit(model, context);
        mb_model_free(model);
    }
    arena_free(&a);
}

typedef struct {
    void (*check)(trial *);
} trial_check;

static void run_trials(const mb_model *model, void *context)
{
    random_state r = {1};
    for (int n = 0; n < 6; n++) {
        trial x;
        start_trial(&x, model, n % 2 ? MB_EULER_BODIES : MB_LIE_BODIES, &r);
        ((const trial_check *)context)->check(&x);
        end_trial(&x);
    }
}

static void the_iteration_matrix_is_the_derivative_of_the_residual(void **state)
{
    (void)state;
    for_each_model(run_trials, &(trial_check){check_matrix});
}

static void the_saddle_matrix_is_the_iteration_matrix_without_slopes(void **state)
{
    (void)state;
    for_each_model(run_trials, &(trial_check){check_saddle});
}

static void the_rates_of_the_gaps_are_their_derivatives(void **state)
{
    (void)state;
    for_each_model(run_trials, &(trial_check){check_gap_rates});
}

static void the_forces_act_along_the_rows(void **state)
{
    (void)state;
    for_each_model(run_trials, &(trial_check){check_rows});
}

static void strike_off_type(const mb_model *model, void *context)
{
    const mb_element_type **wanted = context;
    for (size_t i = 0; i < model->elements.count; i++)
        if (model->elements.items[i].type == *wanted) *wanted = NULL;
}

static void the_models_hold_every_element_type(void **state)
{
    (void)state;
    for (const mb_element_type *const *type = mb_element_types; *type; type++) {
        const mb_element_type *wanted = *type;
        for_each_model(strike_off_type, &wanted);
        if (wanted)
            fail_msg("no model in " FOLDER " has an element of the type %s",
                     wanted->name ? wanted->name : wanted->help);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_iteration_matrix_is_the_derivative_of_the_residual),
        cmocka_unit_test(the_saddle_matrix_is_the_iteration_matrix_without_slopes),
        cmocka_unit_test(the_rates_of_the_gaps_are_their_derivatives),
        cmocka_unit_test(the_forces_act_along_the_rows),
        cmocka_unit_test(the_models_hold_every_element_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
