#include "tests/support/testing.h"

static const double rounding = 1e-14; /* some tens of roundings of numbers near 1 */

static void exponential_turns_as_rodrigues_says(void **state)
{
    (void)state;
    random_state r = {1};
    for (int i = 0; i < 1000; i++) {
        const mb_vec3 axis = mb_unit(random_vec3(&r, 1)), v = random_vec3(&r, 1);
        const double angle = i % 2 ? random_uniform(&r, 0, 3.14) : pow(10, -i);
        const mb_vec3 across = mb_add_scaled(mb_scale(cos(angle), v), sin(angle), mb_cross(axis, v));
        const mb_vec3 expected = mb_add_scaled(across, (1 - cos(angle)) * mb_inner(axis, v), axis);
        const mb_vec3 turn = mb_scale(angle, axis);
        const mb_quat p = mb_quat_exp(turn), opposite = {-p.e0, mb_scale(-1, p.e)};
        assert_near(mb_norm(mb_sub(mb_apply(mb_rotation(p), v), expected)), 0, rounding);
        assert_near(mb_norm(mb_sub(mb_quat_log(p), turn)), 0, rounding * angle);
        assert_near(mb_norm(mb_sub(mb_quat_log(opposite), turn)), 0, rounding * angle);
    }
}

static void matrices_give_back_their_parameters(void **state)
{
    (void)state;
    random_state r = {2};
    for (int i = 0; i < 1000; i++) {
        const mb_quat a = random_quat(&r), b = random_quat(&r);
        const mb_quat p = mb_quat_from_rotation(mb_mat3_product(mb_rotation(a), mb_rotation(b)));
        assert_near(mb_norm(mb_quat_product(mb_quat_conjugate(p), mb_quat_product(a, b)).e), 0, rounding);
        assert_true(fmax(fmax(p.e0, p.e.x), fmax(p.e.y, p.e.z)) >= -fmin(fmin(p.e0, p.e.x), fmin(p.e.y, p.e.z)));
    }
    assert_near(mb_quat_from_rotation((mb_mat3){{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}}).e.y, 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exponential_turns_as_rodrigues_says),
        cmocka_unit_test(matrices_give_back_their_parameters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
