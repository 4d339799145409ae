/* The ways of factorising, on random matrices whose solution is chosen first, and in whole runs. */
#include "base/text.h"
#include "solver/linear/method.h"
#include "solver/linear/vector.h"
#include "tests/support/models.h"
#include "tests/support/runs.h"
#include "tests/support/testing.h"

enum { MOST = 150 };
static const mb_lu_method *const methods[] = {&mb_frontal_method, &mb_klu_method, &mb_umfpack_method, &mb_dense_method};

typedef struct {
    double dense[MOST][MOST], values[MOST * MOST];
    int starts[MOST + 1], rows[MOST * MOST], unknowns[MOST], groups[MOST + 1];
    mb_columns columns;
    mb_order order;
} problem;

static void shuffle(random_state *r, int *list, int count)
{
    for (int i = 0; i < count; i++) {
        const int k = random_integer(r, 0, i);
        list[i] = list[k];
        list[k] = i;
    }
}

/* Each column has one dominant entry. In a `misplaced` share of them it is far from the diagonal, which is then 0, so
 * the proposed pivots are useless and columns must be passed from front to front. */
static void draw(random_state *r, int size, double misplaced, problem *p)
{
    int homes[MOST] = {0};
    memset(p, 0, sizeof *p);
    for (int j = 0; j < size; j++) {
        const int other = random_uniform(r, 0, 1) < misplaced ? random_integer(r, 0, j) : j;
        homes[j] = homes[other];
        homes[other] = j;
    }
    for (int j = 0; j < size; j++) {
        for (int n = random_integer(r, 0, 2); n > 0; n--)
            p->dense[random_integer(r, 0, size - 1)][j] = random_uniform(r, -1, 1);
        p->dense[j][j] = 0;
        p->dense[homes[j]][j] = random_uniform(r, 3, 4);
        p->starts[j + 1] = p->starts[j];
        for (int i = size; i-- > 0;) {
            if (i != j && p->dense[i][j] == 0) continue;
            p->rows[p->starts[j + 1]] = i;
            p->values[p->starts[j + 1]++] = p->dense[i][j];
        }
    }
    shuffle(r, p->unknowns, size);
    p->columns = (mb_columns){size, p->starts, p->rows, p->values};
    p->order = (mb_order){p->unknowns, p->groups, 0};
    for (int end = 0; end < size; p->groups[++p->order.group_count] = end)
        end += random_integer(r, 1, size - end < 12 ? size - end : 12);
}

static void every_method_solves_and_finds_a_column_of_zeros(void **state)
{
    (void)state;
    random_state r = {11};
    problem *p = test_malloc(sizeof *p);
    for (int trial = 0; trial < 60; trial++) {
        const int size = random_integer(&r, 1, trial % 10 ? 40 : MOST), zeroed = random_integer(&r, 0, size - 1);
        const random_state same = r;
        for (size_t m = 0; m < COUNT_OF(methods); m++) {
            r = same;
            draw(&r, size, trial % 3 * 0.5, p);
            double exact[MOST], x[MOST];
            for (int i = 0; i < size; i++)
                exact[i] = random_uniform(&r, -1, 1);
            for (int i = 0; i < size; i++)
                x[i] = vector_inner(p->dense[i], exact, (size_t)size);
            size_t column = MOST;
            void *factors = methods[m]->create(&p->columns, &p->order);
            assert_int_equal(methods[m]->factor(factors, true, &column), MB_OK);
            methods[m]->solve(factors, x);
            for (int i = 0; i < size; i++)
                assert_near(x[i], exact[i], 1e-10); /* round-off, times the growth that the least pivot allows */
            vector_zero(p->values + p->starts[zeroed], (size_t)(p->starts[zeroed + 1] - p->starts[zeroed]));
            assert_int_equal(methods[m]->factor(factors, false, &column), MB_SINGULAR);
            assert_int_equal(column, zeroed);
            methods[m]->free(factors);
        }
    }
    test_free(p);
}

/* A massless rod ties a slider to the end of a pendulum, so its own front has no pivots. */
static run_end swing_with_a_massless_link(const char *solver)
{
    return run_and_free(
        model_from_format("format: 1\nmodel: m\n" GRAVITY "bodies:\n  upper: {" ROD ", position: [0.5, 0, 0]}\n"
                          "  link: {mass: 0, inertia: [0, 0, 0], position: [1.5, 0, 0.5]}\n"
                          "  slider: {mass: 1, inertia: [1, 1, 1], position: [2, 0, 1]}\n"
                          "joints:\n  pin: {" HINGE_ABOUT_Y ", body1: upper}\n"
                          "  knee: {" HINGE_ABOUT_Y ", body1: link, body2: upper, location: [1, 0, 0]}\n"
                          "  ankle: {type: spherical, body1: slider, body2: link, location: [2, 0, 1]}\n"
                          "  rail: {type: generic, body1: slider, location: [2, 0, 1], fix: [dz, ax, ay, az]}\n"
                          "solver: {type: HHT, step: 0.001, end_time: 0.15, linear_solver: %s}\n",
                          solver),
        NULL, NULL, NULL);
}

static void a_run_does_not_depend_on_its_linear_solver(void **state)
{
    (void)state;
    const run_end dense = swing_with_a_massless_link("dense");
    assert_true(dense.q[0][2] < -0.01);
    const char *const others[] = {"frontal", "klu", "sparselu"};
    for (size_t n = 0; n < COUNT_OF(others); n++) {
        const run_end end = swing_with_a_massless_link(others[n]);
        assert_int_equal(end.statistics.corrections, dense.statistics.corrections);
        for (size_t i = 0; i < 21; i++)
            assert_near(end.q[i / 7][i % 7], dense.q[i / 7][i % 7], 1e-11);
    }
}

/* One coupler on many equal cranks swings like a point mass, as do the cranks' own masses at the same radius. Nearly
 * all rows of its joints are redundant, and the others lack pivots until the coupler is eliminated. */
static void a_coupler_of_many_cranks_swings_as_one_pendulum(void **state)
{
    (void)state;
    text_buffer bodies = {0}, joints = {0};
    for (int i = 0; i < 40; i++) {
        text_format(&bodies, "  c%d: {mass: 1, inertia: [1.0e-9, 1.0e-9, 1.0e-9], position: [%d.6, 0, -0.8]}\n", i, i);
        text_format(&joints,
                    "  g%d: {" HINGE_ABOUT_Y ", body1: c%d, location: [%d, 0, 0]}\n"
                    "  k%d: {" HINGE_ABOUT_Y ", body1: k, body2: c%d, location: [%d.6, 0, -0.8]}\n",
                    i, i, i, i, i, i);
    }
    const run_end end =
        run_and_free(model_from_format("model: comb\n" GRAVITY
                                       "bodies:\n  k: {mass: 5, inertia: [1, 1, 1], position: [0.6, 0, -0.8]}\n"
                                       "%sjoints:\n%ssolver: {type: HHT, step: 0.001, end_time: 0.02}\n",
                                       text_view(&bodies), text_view(&joints)),
                     NULL, NULL, NULL);
    const double speed = mb_norm(mb_vec3_load(end.v[0]));
    assert_near(speed, 9.81 * 0.6 * 0.02, 1e-4); /* g sin(angle) t, less a cubic term of 6e-5 */
    assert_near(speed * speed / 2, 9.81 * (-0.8 - end.q[0][2]), 1e-7);
    text_free(&bodies);
    text_free(&joints);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_solves_and_finds_a_column_of_zeros),
        cmocka_unit_test(a_run_does_not_depend_on_its_linear_solver),
        cmocka_unit_test(a_coupler_of_many_cranks_swings_as_one_pendulum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
