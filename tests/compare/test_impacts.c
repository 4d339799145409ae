/* Two results that place an impact at slightly different times. */
#include "compare/compare.h"
#include "tests/support/testing.h"

static const frame_body ball = {"ball"};
static const frame_layout layout = {.width = {7, 6}, .bodies = &ball, .body_count = 1};

static void add(track *frames, double t, unsigned flags, double x, double speed)
{
    double q[7] = {x, 0, 0, 1}, v[6] = {speed};
    assert_ok(track_append(frames, &(frame){t, flags, {q, v}}, NULL), NULL);
}

/* It flies at 1 and comes back at once. Its velocity after that is noted as `rebound`. */
static track *bounce(double impact, double rebound)
{
    track *frames = NULL;
    assert_ok(track_create(&layout, &frames, NULL), NULL);
    for (int i = 0; i <= 100; i++) {
        const double t = 0.01 * i;
        if (t > impact && t - 0.01 < impact) {
            add(frames, impact, FRAME_BEFORE_EVENT, impact, 1);
            add(frames, impact, FRAME_AFTER_EVENT, impact, -rebound);
        }
        add(frames, t, 0, t < impact ? t : 2 * impact - t, t < impact ? 1 : -rebound);
    }
    return frames;
}

static void assert_compares(double impact, double rebound, verdict expected, compare_kind worst)
{
    track *reference = bounce(0.49999, 1), *run = bounce(impact, rebound);
    comparison *compared = NULL;
    assert_ok(compare_results((compare_side){"a", reference, NULL}, (compare_side){"b", run, NULL},
                              &(compare_options){.limit = 1e-3}, &compared, NULL),
              NULL);
    assert_int_equal(compared->verdict, expected);
    assert_int_equal(compared->worst.kind, worst);
    comparison_free(compared);
    track_free(reference);
    track_free(run);
}

static void only_the_rates_between_the_two_times_are_excused(void **state)
{
    (void)state;
    assert_compares(0.50001, 1, VERDICT_PASS, COMPARE_POSITION); /* the frame at 0.5 lies between the two */
    assert_compares(0.50001, 1.01, VERDICT_FAIL, COMPARE_VELOCITY);
    assert_compares(0.505, 1, VERDICT_FAIL, COMPARE_POSITION);
    assert_compares(2, 1, VERDICT_FAIL, COMPARE_POSITION); /* missed */
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_the_rates_between_the_two_times_are_excused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
