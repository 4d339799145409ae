/* The checks on a free flexible body, whose spin sets its modes swinging. No joint can give a fault away here, so only
 * the modal terms of the balances can. */
#include "tests/support/verdicts.h"

#define TUMBLING(keys)                                                                                                 \
    "bodies: {b: {flex: {file: tests/data/elements/five_modes.mtx" keys                                                \
    "}, angular_velocity: [9, -4.5, 6]}}\n" STEPS("0.001", "0.4")

enum { FIRST_MODE = 7, FIRST_RATE = 6, MODES = 5 };

static void expect(trial_run trial, const char *verdicts)
{
    finding_list list = judge_trial(trial);
    assert_verdicts(&list, verdicts);
    finding_list_free(&list);
}

static void a_right_run_passes(void **state)
{
    (void)state;
    expect((trial_run){TUMBLING("")}, "PPPPP-");
    expect((trial_run){TUMBLING(", damping: 0.1")}, "PPPPP-");
    expect((trial_run){TUMBLING(", damping: 0.1"), .as_file = true, .every = 4, .without = FRAME_HAS(FRAME_VELOCITY)},
           "PPPPP-");
}

static void other_equations_of_the_modes_fail(void **state)
{
    (void)state;
    expect((trial_run){TUMBLING(""), TUMBLING(", damping: 0.1")}, "PFPFP-");
    expect((trial_run){TUMBLING(", damping: 0.1"), TUMBLING("")}, "PFPFP-");
    expect((trial_run){TUMBLING(""), TUMBLING(", coupling: false")}, "P.PFP-");
    expect((trial_run){TUMBLING(""), TUMBLING(", quadratic_inertia: false")}, "P.PFP-");
}

static bool leave_undeformed(frame *row, size_t index)
{
    (void)index;
    for (size_t k = 0; k < MODES; k++)
        row->part[FRAME_POSITION][FIRST_MODE + k] = row->part[FRAME_VELOCITY][FIRST_RATE + k] = 0;
    return true;
}

static bool double_rates(frame *row, size_t index)
{
    (void)index;
    for (size_t k = 0; k < MODES; k++)
        row->part[FRAME_VELOCITY][FIRST_RATE + k] *= 2;
    return true;
}

static bool bend_start(frame *row, size_t index)
{
    if (index == 0) row->part[FRAME_POSITION][FIRST_MODE] = 0.1;
    return true;
}

static void spoilt_modal_coordinates_fail(void **state)
{
    (void)state;
    expect((trial_run){TUMBLING(""), .spoil = leave_undeformed}, "PF.F.-");
    expect((trial_run){TUMBLING(""), .spoil = double_rates}, "PF.FF-");
    expect((trial_run){TUMBLING(""), .spoil = bend_start}, "F.....");
    expect((trial_run){TUMBLING(""), TUMBLING(", skip_modes: 1"), .as_file = true}, "UUUUU.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_right_run_passes),
                                       cmocka_unit_test(other_equations_of_the_modes_fail),
                                       cmocka_unit_test(spoilt_modal_coordinates_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
