/* Right runs with rigid contacts pass every check, as steps and as files, and wrong impacts do not. */
#include "tests/support/impact_models.h"
#include "tests/support/models.h"
#include "tests/support/verdicts.h"

typedef struct {
    mb_model *solved; /* what is run in the model's place; may be NULL */
    bool (*spoil)(frame *row, size_t index);
    bool as_file;
    unsigned without;
} trial;

/* Frees the models. */
static finding_list judge(mb_model *model, trial how)
{
    const unsigned parts = FRAME_HAS(FRAME_POSITION) | FRAME_HAS(FRAME_VELOCITY) | FRAME_HAS(FRAME_MULTIPLIER);
    const check_limits limits = limits_default();
    diag d = {0};
    finding_list list = {0};
    mb_recording run;
    assert_ok(mb_record(how.solved ? how.solved : model, NULL, parts, parts, &run, &d), &d);
    track *frames = spoiled_copy(how.as_file ? run.rows : run.steps, 1, how.without, how.spoil);
    assert_ok(how.as_file ? verify_file(model, frames, NULL, &limits, &list, &d)
                          : verify_run(model, frames, NULL, SUBJECT_MODERN, &limits, &list, &d),
              &d);
    track_free(frames);
    mb_recording_free(&run);
    mb_model_free(how.solved);
    mb_model_free(model);
    diag_free(&d);
    return list;
}

static void assert_restitution(finding_list *list, verdict expected, const char *message)
{
    const finding *found = finding_of(list, CHECK_RESTITUTION);
    assert_contains(found->message, message);
    assert_string_equal(verdict_name(found->verdict), verdict_name(expected));
    finding_list_free(list);
}

static mb_model *blocks(double restitution)
{
    return collision_model((collision){2, 1, 0.1, 0.31, 3, restitution, 0.2, 0.01});
}

static mb_model *right_model(int which)
{
    switch (which - ROD_IMPACTS) {
    case 0: return blocks(0.5);
    case 1: return bouncing_model(1, 0.8, "end_time: 4.5, step: 0.01");
    case 2: return stopped_pendulum_model("end_time: 2, step: 0.002, adaptive: true");
    case 3: return dome_model("end_time: 0.7, step: 0.002");
    case 4: return table_model();
    default: return rod_impact_model((rod_impact)which);
    }
}

static void right_runs_pass_every_check(void **state)
{
    (void)state;
    for (int which = 0; which < ROD_IMPACTS + 5; which++)
        for (int as_file = 0; as_file < 2; as_file++) {
            const unsigned without = as_file ? FRAME_HAS(FRAME_MULTIPLIER) : 0;
            finding_list list = judge(right_model(which), (trial){.as_file = as_file, .without = without});
            for (check_id check = CHECK_ENERGY; check <= CHECK_RESTITUTION; check++) {
                const finding *found = finding_of(&list, check);
                if (found->verdict != VERDICT_PASS && found->verdict != VERDICT_SKIPPED)
                    fail_msg("model %d, file %d: %s", which, as_file, found->message);
            }
            assert_verdicts(&list, "PP..P-");
            assert_restitution(&list, VERDICT_PASS, "The limit is");
        }
}

/* u+ is off by 0.01 u, and the loss by (0.51^2 - 0.5^2) of the energy of the approach. */
static void a_wrong_restitution_fails(void **state)
{
    (void)state;
    for (int as_file = 0; as_file < 2; as_file++) {
        finding_list list = judge(blocks(0.5), (trial){blocks(0.51), .as_file = as_file});
        assert_near(part_figure(&list, CHECK_RESTITUTION, "velocities"), 0.01, 1e-6);
        assert_near(part_figure(&list, CHECK_RESTITUTION, "loss"), 0.0101, 1e-6);
        assert_verdicts(&list, "PF..P-");
        assert_restitution(&list, VERDICT_FAIL, "leaves 0.0303 too much energy");
    }
}

static bool move_after_impact(frame *row, size_t index)
{
    (void)index;
    if (row->part[FRAME_VELOCITY][6] > 0) row->part[FRAME_POSITION][7] += 1e-5;
    return true;
}

static void a_body_that_moves_during_an_impact_fails(void **state)
{
    (void)state;
    finding_list list = judge(blocks(0.5), (trial){.spoil = move_after_impact});
    assert_restitution(&list, VERDICT_FAIL, "a body moves by 1.96e-05");
}

/* Solved with spheres that are each 1e-5 smaller, from the same centres. */
static void an_impact_away_from_the_touch_fails(void **state)
{
    (void)state;
    mb_model *smaller = collision_model((collision){2, 1, 0.1 - 1e-5, 0.31 + 2e-5, 3, 0.5, 0.2, 0.01});
    finding_list list = judge(blocks(0.5), (trial){smaller});
    assert_restitution(&list, VERDICT_FAIL, "miss the point of touch");
}

/* The first sphere flies on as if the second were not there. */
static bool pass_through(frame *row, size_t index)
{
    (void)index;
    row->part[FRAME_POSITION][0] = 100 * row->t;
    row->part[FRAME_POSITION][7] = 0.55;
    row->part[FRAME_VELOCITY][0] = 100;
    row->part[FRAME_VELOCITY][6] = 0;
    return !(row->flags & (FRAME_BEFORE_EVENT | FRAME_AFTER_EVENT));
}

static void tunnelling_conserves_everything_and_fails(void **state)
{
    (void)state;
    for (int as_file = 0; as_file < 2; as_file++) {
        mb_model *model = collision_model((collision){1, 1, 0.005, 0.54, 100, 1, 0.05, 0.01});
        finding_list list = judge(model, (trial){.spoil = pass_through, .as_file = as_file});
        assert_near(part_figure(&list, CHECK_RESTITUTION, "overlap"), 0.01 / 0.55,
                    0.0002); /* the search stops at 1 % */
        assert_verdicts(&list, "PPP.P-");
        assert_restitution(&list, VERDICT_FAIL, "An impact is missed");
    }
}

static bool drop_impacts(frame *row, size_t index)
{
    (void)index;
    return !(row->flags & (FRAME_BEFORE_EVENT | FRAME_AFTER_EVENT));
}

static void a_file_without_both_sides_is_unproven(void **state)
{
    (void)state;
    const char *const solver = "end_time: 3, step: 0.01";
    finding_list list = judge(bouncing_model(1, 0.8, solver), (trial){.spoil = drop_impacts, .as_file = true});
    assert_verdicts(&list, "PPP.P-");
    assert_restitution(&list, VERDICT_UNPROVEN, "between two rows in 6 places"); /* the sixth is at 2.88 */
    list = judge(bouncing_model(1, 0.8, solver), (trial){.as_file = true, .without = FRAME_HAS(FRAME_VELOCITY)});
    assert_restitution(&list, VERDICT_UNPROVEN, "no velocities");
}

/* A ball whose apex grows by 0.1 % per bounce, in closed form at the times of the right run's impacts. */
static bool grow_apex(frame *row, size_t index)
{
    (void)index;
    const double flight = 2 * sqrt(2 / 9.81);
    const double bounces = floor(row->t / flight + 0.5 + (row->flags & FRAME_BEFORE_EVENT ? -1e-6 : 1e-6));
    row->part[FRAME_POSITION][2] = 0.1 + (row->part[FRAME_POSITION][2] - 0.1) * pow(1.001, bounces);
    row->part[FRAME_VELOCITY][2] *= pow(1.001, bounces / 2);
    return true;
}

static void bounces_that_gain_energy_fail(void **state)
{
    (void)state;
    for (int as_file = 0; as_file < 2; as_file++) {
        mb_model *model = bouncing_model(1, 1, "end_time: 20, step: 0.01");
        finding_list list = judge(model, (trial){.spoil = grow_apex, .as_file = as_file});
        assert_verdicts(&list, "PF...-");
        assert_restitution(&list, VERDICT_FAIL, "too much energy");
    }
}

/* The bead is held on its circle, as by a rod. */
static void a_contact_that_never_lets_go_fails(void **state)
{
    (void)state;
    mb_model *held = model_from_text("model: held\n" GRAVITY
                                     "bodies:\n  bead: {mass: 1, inertia: [0.001, 0.001, 0.001], position: [0, 0, 1], "
                                     "velocity: [1, 0, 0]}\nmeasures:\n  r: {type: distance, body1: bead}\ndrivers:\n  "
                                     "dome: {measure: r, motion: 1}\n"
                                     "solver: {type: HHT, end_time: 0.7, step: 0.002}\n");
    finding_list list = judge(dome_model("end_time: 0.7, step: 0.002"), (trial){held});
    assert_restitution(&list, VERDICT_FAIL, "\"dome\" sticks");
}

static void contacts_that_never_close_are_skipped(void **state)
{
    (void)state;
    finding_list list = judge(bouncing_model(1, 0.8, "end_time: 0.3, step: 0.01"), (trial){0});
    assert_restitution(&list, VERDICT_SKIPPED, "No rigid contact closed");
}

/* It sticks from t = 1/3 on. */
static void dry_friction_is_followed_until_it_sticks(void **state)
{
    (void)state;
    const char *const ends[][2] = {{"0.34", "PPP.P-"}, {"1", "PPU.P-"}};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        mb_model *model =
            model_from_format("model: test\nbodies:\n  a: {mass: 1, inertia: [1, 1, 1], velocity: [1, 0, 0]}\n"
                              "measures:\n  v: {type: velocity, body1: a, component: x}\nforces:\n"
                              "  f: {type: expression_force, body1: a, direction: [1, 0, 0], force: -3 * sign(v)}\n"
                              "solver: {type: HHT, end_time: %s, step: 0.002}\n",
                              ends[i][0]);
        finding_list list = judge(model, (trial){0});
        assert_verdicts(&list, ends[i][1]);
        finding_list_free(&list);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(right_runs_pass_every_check),
        cmocka_unit_test(a_wrong_restitution_fails),
        cmocka_unit_test(a_body_that_moves_during_an_impact_fails),
        cmocka_unit_test(an_impact_away_from_the_touch_fails),
        cmocka_unit_test(tunnelling_conserves_everything_and_fails),
        cmocka_unit_test(a_file_without_both_sides_is_unproven),
        cmocka_unit_test(bounces_that_gain_energy_fail),
        cmocka_unit_test(a_contact_that_never_lets_go_fails),
        cmocka_unit_test(contacts_that_never_close_are_skipped),
        cmocka_unit_test(dry_friction_is_followed_until_it_sticks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
