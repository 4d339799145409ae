/* The examples do what their comments say. */
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "tests/support/program.h"

/* The largest number in a column of a CSV. */
static double largest_in(const char *csv, const char *channel)
{
    const char *heading = strstr(csv, channel);
    assert_non_null(heading);
    size_t column = 0;
    for (const char *c = csv; c < heading; c++)
        column += *c == ',';
    double largest = 0;
    for (const char *cell = strchr(csv, '\n'); cell[1]; cell = strchr(cell, '\n')) {
        for (size_t i = 0; i < column; i++)
            cell = strchr(cell + 1, ',');
        largest = number_worst(largest, strtod(cell + 1, NULL));
    }
    return largest;
}

static void the_pendulum_has_its_energy_at_the_bottom(void **state)
{
    scratch_folder *s = *state;
    assert_exit(program_run(&s->arena, "verify", "examples/pendulum.yaml"), 0);
    const char *result = scratch_path(s, "pendulum.csv");
    assert_exit(program_run(&s->arena, "run", "examples/pendulum.yaml", "-o", result), 0);
    /* A row lies within 0.002 s of the bottom, where that costs 5e-5 J. */
    assert_near(largest_in(scratch_read(s, result), "ball.T"), 9.81 * 0.5 * (1 - sqrt(3) / 2), 1e-4);
    assert_exit(program_run(&s->arena, "verify", "examples/pendulum.yaml", "--results", result), 0);
}

static void results_with_too_much_energy_fail(void **state)
{
    scratch_folder *s = *state;
    const char *path = realpath("examples/pendulum_too_fast.csv", arena_alloc(&s->arena, 4096, 1));
    assert_near(largest_in(scratch_read(s, path), "ball.T"), 0.72, 1e-4);
    const process_result judged = program_run(&s->arena, "verify", "examples/pendulum.yaml", "--results", path);
    assert_exit(judged, 1);
    assert_contains(judged.output, "9.6 % too high");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_unit_test(the_pendulum_has_its_energy_at_the_bottom),
        scratch_unit_test(results_with_too_much_energy_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
