/* batch/selftest/faults.c: faults that are planted in a run which passes without them. The named checks must object,
 * and those that cannot see the fault must not. The figures are those of a separate solver and checker. */
#include "batch/selftest/trial.h"

enum { MOST_DEMANDS = 4 };

typedef struct {
    const char *name, *description;
    selftest_trial trial;
    selftest_demand demands[MOST_DEMANDS];
} planted_fault;

static void scale_part(const selftest_place *at, frame *step, frame_part part, double factor)
{
    for (size_t i = 0; i < at->layout->width[part]; i++)
        step->part[part][i] *= factor;
}

/* m g l (1 - cos 30 degrees) is 0.657 J. */
static bool raise_speeds(const selftest_place *at, frame *step)
{
    scale_part(at, step, FRAME_VELOCITY, sqrt(0.72 / (9.81 * 0.5 * (1 - cos(M_PI / 6)))));
    return true;
}

static bool stretch_time(const selftest_place *at, frame *step)
{
    (void)at;
    step->t *= 1.02;
    return true;
}

static bool freeze(const selftest_place *at, frame *step)
{
    const double t = step->t;
    frame_copy(at->layout, at->first, step);
    step->t = t;
    return true;
}

static bool store_global_spin(const selftest_place *at, frame *step)
{
    (void)at;
    double *spin = step->part[FRAME_VELOCITY] + 3;
    mb_vec3_store(spin, mb_apply(mb_rotation(mb_quat_load(step->part[FRAME_POSITION] + 3)), mb_vec3_load(spin)));
    return true;
}

static bool negate_reactions(const selftest_place *at, frame *step)
{
    scale_part(at, step, FRAME_MULTIPLIER, -1);
    return true;
}

static bool drop_motor_torque(const selftest_place *at, frame *step)
{
    step->part[FRAME_MULTIPLIER][at->layout->width[FRAME_MULTIPLIER] - 1] = 0; /* drivers come after joints */
    return true;
}

static bool slip_along_hinge(const selftest_place *at, frame *step)
{
    if (at->index > at->count / 2) step->part[FRAME_POSITION][1] += 1e-4;
    return true;
}

/* The second body is at rest until it is hit. */
static bool jump_when_hit(const selftest_place *at, frame *step)
{
    const frame_body *struck = &at->layout->bodies[1];
    if (step->part[FRAME_VELOCITY][struck->v] > 0) step->part[FRAME_POSITION][struck->q] += 1e-3;
    return true;
}

static bool lose_one_number(const selftest_place *at, frame *step)
{
    if (at->index == at->count / 3) step->part[FRAME_VELOCITY][2] = NAN;
    return true;
}

static bool cut_off(const selftest_place *at, frame *step)
{
    (void)step;
    return 10 * at->index < 9 * at->count;
}

static const char tumbling_box[] = "bodies: {top: {mass: 2, inertia: [0.1, 0.2, 0.3], velocity: [0.1, 0, 0],"
                                   "               angular_velocity: [0.5, 2, 0.1]}}\n"
                                   "solver: {alpha: -0.1, step: 0.005}";

/* Euler's equations hold the term -w x J w. A torque of that many times +w x J w takes it away, or turns it round. */
#define GYROSCOPIC_TORQUE(times)                                                                                       \
    "parameters: {times: " times "}\n"                                                                                 \
    "measures:\n"                                                                                                      \
    "  wx: {type: angular_velocity, body1: top, frame: top, component: x}\n"                                           \
    "  wy: {type: angular_velocity, body1: top, frame: top, component: y}\n"                                           \
    "  wz: {type: angular_velocity, body1: top, frame: top, component: z}\n"                                           \
    "forces:\n"                                                                                                        \
    "  tx: {type: expression_torque, body1: top, frame: body, axis: [1, 0, 0], torque: 0.1 * times * wy * wz}\n"       \
    "  ty: {type: expression_torque, body1: top, frame: body, axis: [0, 1, 0], torque: -0.2 * times * wz * wx}\n"      \
    "  tz: {type: expression_torque, body1: top, frame: body, axis: [0, 0, 1], torque: 0.1 * times * wx * wy}\n"

static const planted_fault faults[] = {
    {"too_fast",
     "A pendulum of 1 kg and 0.5 m, released from 30 degrees, shows 0.72 J at the bottom where 0.657 J is right.",
     {"simple_pendulum", "{parameters: {length: 0.5, start: =pi / 6}, solver: {end_time: 3, step: 0.002}}",
      .edit = raise_speeds},
     {{CHECK_ENERGY, VERDICT_FAIL, 0.096}}},
    {"braked_rotor",
     "A free rotor is solved in Negrut's form of HHT, as FreeDyn does, which slows it from 100 to 81.7 rad/s.",
     {"fast_rotor", .solved = "{bodies: {rotor: {element: rigid_body_euler}}, solver: {form: negrut}}"},
     {{CHECK_ENERGY, VERDICT_FAIL, 0.33},
      {CHECK_ANGULAR_MOMENTUM, VERDICT_FAIL, 0.18},
      {CHECK_CONSTRAINTS, VERDICT_PASS}}},
    {"more_gravity",
     "A pendulum is solved with 1 % more gravity than its model has.",
     {"rod_pendulum", .solved = "parameters: {g: =1.01 * 9.81}"},
     {{CHECK_ENERGY, VERDICT_FAIL, 0.01}, {CHECK_CONSTRAINTS, VERDICT_PASS}}},
    {"more_inertia",
     "A pendulum is solved with 5 % more inertia than its model has.",
     {"rod_pendulum", .solved = "bodies: {rod: {inertia: [0.0105, =1.05 / 12, =1.05 / 12]}}"},
     {{CHECK_ENERGY, VERDICT_FAIL, 0.013}, {CHECK_ANGULAR_MOMENTUM, VERDICT_FAIL}, {CHECK_CONSTRAINTS, VERDICT_PASS}}},
    {"gyroscopic_term_negated",
     "A tumbling body is solved with the wrong sign of the gyroscopic term, which does no work.",
     {"tumbling_top", tumbling_box, GYROSCOPIC_TORQUE("2")},
     {{CHECK_ANGULAR_MOMENTUM, VERDICT_FAIL, 1.4}, {CHECK_ENERGY, VERDICT_PASS}}},
    {"gyroscopic_term_missing",
     "A tumbling body is solved without the gyroscopic term, which does no work.",
     {"tumbling_top", tumbling_box, GYROSCOPIC_TORQUE("1")},
     {{CHECK_ANGULAR_MOMENTUM, VERDICT_FAIL, 0.25}, {CHECK_ENERGY, VERDICT_PASS}}},
    {"modal_damping_added",
     "A flexible beam is solved with 5 % modal damping where its model has none, and so loses its strain energy.",
     {"cantilever", "solver: {end_time: 0.06}", "parameters: {swinging: 0.05}"},
     {{CHECK_ENERGY, VERDICT_FAIL}, {CHECK_ANGULAR_MOMENTUM, VERDICT_FAIL}, {CHECK_CONSTRAINTS, VERDICT_PASS}}},
    {"slow_clock",
     "The times of a pendulum's results are 2 % too large.",
     {"rod_pendulum", .solved = "solver: {end_time: =duration / 1.02, step: =interval / 1.02}", .edit = stretch_time},
     {{CHECK_CONSTRAINTS, VERDICT_FAIL, 0.02}, {CHECK_LINEAR_MOMENTUM, VERDICT_FAIL}, {CHECK_ENERGY, VERDICT_PASS}}},
    {"frozen",
     "Every frame of a pendulum's results is equal to the first.",
     {"rod_pendulum", .edit = freeze},
     {{CHECK_LINEAR_MOMENTUM, VERDICT_FAIL}, {CHECK_CONSTRAINTS, VERDICT_PASS}, {CHECK_ENERGY, VERDICT_SKIPPED}}},
    {"spin_in_wrong_axes",
     "The angular velocity of a tumbling body is stored in global axes instead of its own.",
     {"tumbling_top", tumbling_box, .edit = store_global_spin},
     {{CHECK_CONSTRAINTS, VERDICT_FAIL}, {CHECK_LINEAR_MOMENTUM, VERDICT_PASS}}},
    {"reactions_negated",
     "The forces in a pendulum's hinge have the wrong sign; its motion is right.",
     {"rod_pendulum", .edit = negate_reactions},
     {{CHECK_LINEAR_MOMENTUM, VERDICT_FAIL},
      {CHECK_ANGULAR_MOMENTUM, VERDICT_FAIL},
      {CHECK_CONSTRAINTS, VERDICT_PASS}}},
    {"more_damping",
     "A forced oscillator is solved with 5 % more damping than its model has.",
     {"forced_oscillator", .solved = "forces: {spring: {damping: 5.25}}"},
     {{CHECK_ENERGY, VERDICT_FAIL, 0.025}, {CHECK_LINEAR_MOMENTUM, VERDICT_PASS}}},
    {"motor_without_torque",
     "The motor that turns a crank against gravity reports no torque.",
     {"driven_crank", .edit = drop_motor_torque},
     {{CHECK_ENERGY, VERDICT_FAIL}, {CHECK_CONSTRAINTS, VERDICT_PASS}}},
    {"off_the_hinge",
     "Half way through the run a pendulum of 1 m is moved 0.1 mm off its hinge.",
     {"rod_pendulum", .edit = slip_along_hinge},
     {{CHECK_CONSTRAINTS, VERDICT_FAIL, 1.9e-4},
      {CHECK_ENERGY, VERDICT_PASS},
      {CHECK_LINEAR_MOMENTUM, VERDICT_PASS},
      {CHECK_ANGULAR_MOMENTUM, VERDICT_PASS}}},
    {"too_elastic",
     "Two blocks collide with a restitution of 0.51 where their model has 0.5.",
     {"colliding_blocks", .solved = "parameters: {restitution: 0.51}"},
     {{CHECK_RESTITUTION, VERDICT_FAIL}}},
    {"moved_in_impact",
     "A block jumps by 1 mm in the instant in which it is hit.",
     {"colliding_blocks", .edit = jump_when_hit},
     {{CHECK_RESTITUTION, VERDICT_FAIL}}},
    {"impact_missed",
     "One block passes through the other, which keeps both energy and momentum.",
     {"colliding_blocks", .solved = "forces: null"},
     {{CHECK_RESTITUTION, VERDICT_FAIL}, {CHECK_ENERGY, VERDICT_PASS}, {CHECK_LINEAR_MOMENTUM, VERDICT_PASS}}},
    {"coarse_step",
     "A pendulum is solved with a step of 0.05 s, a fortieth of its period.",
     {"rod_pendulum", "parameters: {duration: 10, interval: 0.005}", "parameters: {interval: 0.05}"},
     {{CHECK_PENDULUM_PERIOD, VERDICT_FAIL, 9.3e-3}, {CHECK_ENERGY, VERDICT_FAIL}}},
    {"not_a_number",
     "One velocity in one frame is NaN.",
     {"rod_pendulum", .edit = lose_one_number},
     {{CHECK_RUN, VERDICT_FAIL}}},
    {"cut_off",
     "The last tenth of the run is missing.",
     {"rod_pendulum", .edit = cut_off},
     {{CHECK_RUN, VERDICT_ERROR}}},
    {"body_missing",
     "The results of a model with two bodies hold only one.",
     {"fast_rotor", "bodies: {ball: {mass: 1, inertia: [1, 1, 1], velocity: [1, 0, 0]}}", "bodies: {ball: null}",
      .as_file = true},
     {{CHECK_RUN, VERDICT_UNPROVEN}}},
    {"wrong_start",
     "A pendulum is released from 31 degrees instead of 30. Every balance holds for such a run.",
     {"simple_pendulum", "{parameters: {start: =pi / 6}, solver: {end_time: 4, step: 0.002}}",
      "parameters: {start: =31 * pi / 180}"},
     {{CHECK_RUN, VERDICT_FAIL}}},
};

static size_t count(void)
{
    return COUNT_OF(faults);
}

static const char *case_name(arena *a, size_t index)
{
    return arena_text(a, faults[index].name);
}

static mb_status run(selftest_case *c, size_t index)
{
    const planted_fault *fault = &faults[index];
    const selftest_trial control = {fault->trial.model, fault->trial.setup, .as_file = fault->trial.as_file};
    finding_list sound = {0}, spoilt = {0};
    c->record->description = fault->description;
    mb_status status = selftest_try(c, &control, &sound);
    if (status == MB_OK) selftest_demand_sound(c, &sound);
    if (status == MB_OK) status = selftest_try(c, &fault->trial, &spoilt);
    /* An unused demand is all zero, which names the conversion. */
    for (size_t i = 0; status == MB_OK && i < MOST_DEMANDS && fault->demands[i].check != CHECK_CONVERSION; i++)
        selftest_demand_verdict(c, &spoilt, fault->demands[i]);
    finding_list_free(&sound);
    finding_list_free(&spoilt);
    return status;
}

const selftest_group selftest_faults = {"fault", count, case_name, run};
