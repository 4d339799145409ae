/* The values and loads of each element against closed forms, at states set by hand. */
#include "base/text.h"
#include "solver/mechanics/system.h"
#include "tests/support/models.h"
#include "tests/support/testing.h"

#define ROUNDING 1e-13
/* Two bodies without gyroscopic moments, at (1, 0, 0) and at the origin. */
#define MODEL                                                                                                          \
    "model: m\nsolver: {type: HHT, end_time: 1, step: 0.01}\n"                                                         \
    "splines: {table: {x: [0, 1, 2, 4, 5], y: [0, 2, 1, 5, 4]}}\n"                                                     \
    "bodies: {a: {mass: 1, inertia: [1, 1, 1], position: [1, 0, 0]}, b: {mass: 1, inertia: [1, 1, 1]}}\n"

typedef struct {
    mb_vec3 position, turn, velocity, spin; /* all global; the turn is a rotation vector */
} pose;

typedef struct {
    mb_model *model;
    mb_system *system;
    const mb_scene *scene;
    pose poses[2];
} rig;

static rig rig_open(const char *elements)
{
    rig r = {.model = model_from_format(MODEL "%s\n", elements)};
    diag d = {0};
    assert_ok(mb_system_create(r.model, MB_LIE_BODIES, false, &r.system, &d), &d);
    r.scene = mb_system_layout(r.system)->scene;
    return r;
}

static void rig_close(rig *r)
{
    mb_system_free(r->system);
    mb_model_free(r->model);
}

static mb_vec3 turned(pose p, mb_vec3 local)
{
    return mb_apply(mb_rotation(mb_quat_exp(p.turn)), local);
}

static void rig_set(rig *r, double t, pose a, pose b)
{
    double q[14], v[12];
    r->poses[0] = a;
    r->poses[1] = b;
    for (int i = 0; i < 2; i++) {
        const pose p = r->poses[i];
        mb_vec3_store(q + 7 * i, p.position);
        mb_quat_store(q + 7 * i + 3, mb_quat_exp(p.turn));
        mb_vec3_store(v + 6 * i, p.velocity);
        mb_vec3_store(v + 6 * i + 3, mb_apply_transposed(mb_rotation(mb_quat_exp(p.turn)), p.spin));
    }
    mb_system_set(r->system, t, q, v);
}

static double value_of(rig *r, expr of)
{
    double value = NAN;
    mb_probe_read(r->system, mb_system_probe(r->system, &of, 1), NULL, NULL, &value);
    return value;
}

static double measure(rig *r, const char *name)
{
    return value_of(r, r->scene->measures[mb_model_find_element(r->model, MB_MEASURES, name)].value);
}

/* Of the model's only element with channels. */
static double channel(rig *r, const char *name)
{
    for (size_t i = 0; i < r->scene->channels.count; i++)
        if (text_equal(r->scene->channels.items[i].name, name)) return value_of(r, r->scene->channels.items[i].value);
    fail_msg("no channel %s", name);
    return NAN;
}

/* Those that freedyn2 writes too. */
static void assert_channels(const rig *r, const char *expected)
{
    text_buffer names = {0};
    for (size_t i = 0; i < r->scene->channels.count; i++)
        if (!r->scene->channels.items[i].ours)
            text_format(&names, "%s%s", i ? " " : "", r->scene->channels.items[i].name);
    assert_string_equal(text_view(&names), expected);
    text_free(&names);
}

/* What all loads and the multipliers do to a body, globally and about its centre. */
static void assert_load(rig *r, const double *lambda, int body, mb_vec3 force, mb_vec3 moment)
{
    double f[12];
    mb_system_forces(r->system, lambda, f, NULL);
    assert_near(mb_norm(mb_add(mb_vec3_load(f + 6 * body), force)), 0, ROUNDING);
    assert_near(mb_norm(mb_add(turned(r->poses[body], mb_vec3_load(f + 6 * body + 3)), moment)), 0, ROUNDING);
}

static pose random_pose(random_state *r)
{
    pose p = {.position = random_vec3(r, 2)};
    p.turn = random_vec3(r, 1.5);
    p.velocity = random_vec3(r, 2);
    p.spin = random_vec3(r, 2);
    return p;
}

static const pose at_origin = {0}, at_home = {.position = {1, 0, 0}};
#define PAIR "body1: a, body2: b"
#define POINTS PAIR ", point1: [1, 1, 0], point2: [0, 0, 2]"

static void measures_equal_their_formulas(void **state)
{
    (void)state;
    rig r = rig_open("measures:\n"
                     "  dy: {type: displacement, " POINTS ", component: y, frame: b, offset: initial}\n"
                     "  dz: {type: displacement, body1: a, component: z, offset: 0.25}\n"
                     "  vx: {type: velocity, " POINTS ", component: x, frame: a}\n"
                     "  l: {type: distance, " POINTS ", offset: initial}\n"
                     "  dl: {type: distance_rate, " POINTS "}\n"
                     "  phi: {type: angle, " PAIR "}\n"
                     "  w: {type: angular_rate, " PAIR "}\n"
                     "  swept: {type: angular_rate, " PAIR ", form: legacy, normalize: false,\n"
                     "          vector: [2, 0, 0], plane: [[1, 0, 0], [0, 3, 0]]}\n"
                     "  wy: {type: angular_velocity, " PAIR ", component: y, frame: b}\n"
                     "  own: {type: angular_velocity, body1: a, component: z, frame: a}\n"
                     "  up: {type: direction, body1: a, component: x, vector: [0, 0, 5]}");
    random_state random = {2};
    for (int i = 0; i < 20; i++) {
        const pose a = random_pose(&random), b = random_pose(&random);
        rig_set(&r, 0, a, b);
        const mb_vec3 arm1 = turned(a, mb_axis(1)), arm2 = turned(b, (mb_vec3){0, 0, 2}), spin = mb_sub(a.spin, b.spin);
        const mb_vec3 d = mb_sub(mb_add(a.position, arm1), mb_add(b.position, arm2));
        const mb_vec3 v =
            mb_sub(mb_add(a.velocity, mb_cross(a.spin, arm1)), mb_add(b.velocity, mb_cross(b.spin, arm2)));
        const mb_vec3 x1 = turned(a, mb_axis(0)), x2 = turned(b, mb_axis(0)), y2 = turned(b, mb_axis(1));
        const double x = mb_inner(x1, x2), y = mb_inner(x1, y2);
        const double swept = x * mb_inner(spin, mb_cross(x1, y2)) - y * mb_inner(spin, mb_cross(x1, x2));
        assert_near(measure(&r, "dy"), mb_inner(y2, d) - 1, ROUNDING);
        assert_near(measure(&r, "dz"), a.position.z - 0.25, ROUNDING);
        assert_near(measure(&r, "vx"), mb_inner(x1, v), ROUNDING);
        assert_near(measure(&r, "l"), mb_norm(d) - sqrt(6), ROUNDING);
        assert_near(measure(&r, "dl"), mb_inner(mb_unit(d), v), ROUNDING);
        assert_near(measure(&r, "phi"), atan2(y, x), ROUNDING);
        assert_near(measure(&r, "w") * (x * x + y * y), swept, ROUNDING);
        assert_near(measure(&r, "swept"), 12 * swept, ROUNDING);
        assert_near(measure(&r, "wy"), mb_inner(y2, spin), ROUNDING);
        assert_near(measure(&r, "own"), mb_inner(turned(a, mb_axis(2)), a.spin), ROUNDING);
        assert_near(measure(&r, "up"), x1.z, ROUNDING);
    }
    rig_close(&r);
}

static void an_angle_counts_the_turns_of_accepted_steps(void **state)
{
    (void)state;
    rig r = rig_open("measures: {phi: {type: angle, body1: a}}\noutputs: {turns: phi / (2 * pi)}");
    for (int i = 0; i < 10; i++) {
        rig_set(&r, 0, (pose){.turn = {0, 0, -2.0 * i}}, at_origin);
        mb_system_accept(r.system);
    }
    assert_near(channel(&r, "value"), -9 / M_PI, ROUNDING);
    rig_close(&r);
}

static void joints_have_their_rows_in_order(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"fixed", "dx.lambda ax.lambda dy.lambda ay.lambda dz.lambda az.lambda"},
        {"spherical", "dx.lambda dy.lambda dz.lambda"},
        {"revolute", "dx.lambda ax.lambda dy.lambda ay.lambda dz.lambda"},
        {"cylindrical", "dx.lambda ax.lambda dy.lambda ay.lambda"},
        {"prismatic", "dx.lambda ax.lambda dy.lambda ay.lambda az.lambda"},
        {"generic, fix: [az, dz, ay]", "ay.lambda dz.lambda az.lambda"},
        {"generic, fix: []", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        text_buffer text = {0};
        text_format(&text, "joints: {j: {body1: a, type: %s}}", cases[i][0]);
        rig r = rig_open(text_view(&text));
        assert_channels(&r, cases[i][1]);
        rig_close(&r);
        text_free(&text);
    }
}

/* As in freedyn2: the force changes its sign with a second body, and ay has the other sign than ax and az. */
static void multipliers_have_their_signs(void **state)
{
    (void)state;
    const double lambda[] = {1, 2, 3, 4, 5, 6};
    rig r = rig_open("joints: {j: {type: fixed, body1: a, location: [1, 0, 0]}}");
    rig_set(&r, 0, at_home, at_origin);
    assert_load(&r, lambda, 0, (mb_vec3){-1, -3, -5}, (mb_vec3){-2, 4, -6});
    rig_close(&r);
    r = rig_open("joints: {j: {type: fixed, " PAIR ", location: [1, 0, 0]}}");
    rig_set(&r, 0, at_home, at_origin);
    assert_load(&r, lambda, 0, (mb_vec3){1, 3, 5}, (mb_vec3){-2, 4, -6});
    assert_load(&r, lambda, 1, (mb_vec3){-1, -3, -5}, (mb_vec3){2, -4 + 5, 6 - 3});
    rig_close(&r);
}

static void a_joint_turned_inside_out_shows_in_its_branch(void **state)
{
    (void)state;
    static const char *const locks[] = {"ay, az", "ax, az", "ax, ay", "ax, ay, az"};
    for (int i = 0; i < 4; i++) {
        text_buffer text = {0};
        text_format(&text, "joints: {j: {type: generic, " PAIR ", fix: [%s]}}", locks[i]);
        rig r = rig_open(text_view(&text));
        rig_set(&r, 0, (pose){.turn = mb_scale(2, mb_axis(i))}, at_origin); /* about the free axis, if there is one */
        assert_near(value_of(&r, r.scene->rows.items[0].branch), 0, ROUNDING);
        rig_set(&r, 0, (pose){.turn = mb_scale(M_PI, mb_axis((i + 1) % 3))}, at_origin);
        for (size_t k = 0; k < r.scene->rows.count; k++)
            assert_near(value_of(&r, r.scene->rows.items[k].gap), 0, ROUNDING);
        assert_near(value_of(&r, r.scene->rows.items[0].branch), M_PI, ROUNDING);
        rig_close(&r);
        text_free(&text);
    }
}

static void a_spring_pulls_with_its_tension(void **state)
{
    (void)state;
    static const char *const springs[] = {
        "forces: {s: {type: spring_damper, " PAIR ", stiffness: 2, damping: 0.5, preload: -1}}",
        "forces: {s: {type: spring_damper, " PAIR ", stiffness: table, damping: table, length: 2}}"};
    const double tensions[] = {2 * 4 + 0.5 * 1.5 - 1, 3.375 + 1.6875};
    for (int i = 0; i < 2; i++) {
        rig r = rig_open(springs[i]);
        rig_set(&r, 0, (pose){.position = {3, 4, 0}, .velocity = {2.5, 0, 7}}, at_origin);
        assert_channels(&r, "length velocity force");
        assert_near(channel(&r, "length"), 5, ROUNDING);
        assert_near(channel(&r, "velocity"), 1.5, ROUNDING);
        assert_near(channel(&r, "force"), tensions[i], ROUNDING);
        assert_load(&r, NULL, 1, mb_scale(tensions[i], (mb_vec3){0.6, 0.8, 0}), MB_ZERO);
        rig_close(&r);
    }
}

static void a_torsion_spring_turns_back(void **state)
{
    (void)state;
    rig r =
        rig_open("forces: {s: {type: torsion_spring, " PAIR ", stiffness: 2, damping: 0.5, angle: 0.25, preload: 3}}");
    rig_set(&r, 0, (pose){.turn = {0, 0, 1.5}, .spin = {0, 0, 5}}, (pose){.turn = {0, 0, 0.25}, .spin = {0, 0, 1}});
    assert_channels(&r, "angle rate torque");
    assert_near(channel(&r, "angle"), 1.25, ROUNDING);
    assert_near(channel(&r, "torque"), -1, ROUNDING);
    assert_load(&r, NULL, 0, MB_ZERO, (mb_vec3){0, 0, -1});
    assert_load(&r, NULL, 1, MB_ZERO, (mb_vec3){0, 0, 1});
    rig_close(&r);
}

/* Its torque about one axis is k sin(angle) cos(angle): 20 at atan(1/2) for k = 50. */
static void a_bushing_resists_in_each_direction(void **state)
{
    (void)state;
    rig r = rig_open("forces: {s: {type: bushing, body1: a, stiffness: [1, 2, 3], damping: 0.5, rot_stiffness: 50}}");
    rig_set(&r, 0, (pose){.position = {2, 1, 1}, .turn = {0, 0, atan(0.5)}, .velocity = {2, 0, 0}}, at_origin);
    assert_channels(&r, "displacement_x displacement_y displacement_z rotation_x rotation_y rotation_z "
                        "force_x force_y force_z torque_x torque_y torque_z");
    assert_near(channel(&r, "rotation_z"), sqrt(0.2), ROUNDING);
    assert_near(channel(&r, "torque_z"), -sqrt(500), ROUNDING);
    assert_load(&r, NULL, 0, (mb_vec3){-2, -2, -3}, (mb_vec3){0, 0, -20});
    rig_close(&r);
}

/* At t = 2, with body a turned a quarter about z, so that its point [1, 1, 0] is at the origin. */
static void applied_loads_have_their_directions(void **state)
{
    (void)state;
    static const struct {
        const char *entry;
        mb_vec3 force, moment, reaction;
    } cases[] = {
        {"force, body1: a, point: [1, 1, 0], vector: [0, 0, 2]", {0, 0, 2}, {0, 2, 0}},
        {"force, body1: a, vector: [3, 0, 0], frame: body", {0, 3, 0}},
        {"torque, body1: a, vector: [0, 3, 0], frame: body", .moment = {-3, 0, 0}},
        {"expression_force, " POINTS ", force: 3 * t", {0, 0, 6}, {0, 6, 0}, {0, 0, -6}},
        {"expression_force, " POINTS ", force: t, direction: [5, 0, 0], frame: body",
         {0, 2, 0},
         {0, 0, -2},
         {0, -2, 0}},
        {"expression_torque, body1: a, torque: t, axis: [5, 0, 0]", .moment = {2, 0, 0}},
        {"expression_torque, body1: a, torque: t, axis: [5, 0, 0], frame: body", .moment = {0, 2, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        text_buffer text = {0};
        text_format(&text, "forces: {s: {type: %s}}", cases[i].entry);
        rig r = rig_open(text_view(&text));
        rig_set(&r, 2, (pose){.position = {1, 0, 0}, .turn = {0, 0, M_PI_2}}, at_origin);
        assert_load(&r, NULL, 0, cases[i].force, cases[i].moment);
        assert_load(&r, NULL, 1, cases[i].reaction, mb_cross((mb_vec3){0, 0, 2}, cases[i].reaction));
        const bool is_force = mb_norm(cases[i].force) > 0;
        for (int k = 0; k < 3; k++) {
            text_clear(&text);
            text_format(&text, "%s_%c", is_force ? "force" : "torque", "xyz"[k]);
            assert_near(channel(&r, text_view(&text)), mb_component(is_force ? cases[i].force : cases[i].moment, k),
                        ROUNDING);
        }
        rig_close(&r);
        text_free(&text);
    }
}

static void coinciding_points_give_no_force_and_no_nan(void **state)
{
    (void)state;
    rig r = rig_open("measures: {l: {type: distance, " PAIR "}, dl: {type: distance_rate, " PAIR "}}\n"
                     "forces: {s: {type: expression_force, " PAIR ", force: 1 + l + dl}}");
    rig_set(&r, 0, (pose){.velocity = {1, 2, 3}}, at_origin);
    assert_near(channel(&r, "value"), 1, 0);
    assert_load(&r, NULL, 0, MB_ZERO, MB_ZERO);
    mb_system_fill_matrix(r.system, &(mb_matrix_request){.c_a = 1, .c_q = 1, .c_v = 1});
    const mb_matrix *matrix = mb_system_matrix(r.system);
    for (size_t i = 0; i < matrix->count; i++)
        assert_true(isfinite(matrix->values[matrix->entries[i].source]));
    rig_close(&r);
}

static void a_ramp_leads_from_rest_into_the_motion(void **state)
{
    (void)state;
    rig r = rig_open("measures: {x: {type: displacement, body1: a, component: x}}\n"
                     "drivers: {d: {measure: x, motion: 1 + 2 * t, ramp: 0.5},\n"
                     "          e: {measure: x, motion: cos(3 * t), ramp: 0.5}}");
    double gaps[2], rates[2], accelerations[2];
    rig_set(&r, 0.25, at_home, at_origin);
    mb_system_gaps(r.system, gaps);
    assert_near(gaps[0], -0.171875, ROUNDING);
    rig_set(&r, nextafter(0.5, 0), at_home, at_origin);
    mb_system_gaps(r.system, gaps);
    mb_system_gap_rates(r.system, rates);
    mb_system_gap_accelerations(r.system, NULL, accelerations);
    assert_near(gaps[1], 1 - cos(1.5), ROUNDING);
    assert_near(rates[1], 3 * sin(1.5), 10 * ROUNDING); /* each derivative of u^7 multiplies the rounding by 14 */
    assert_near(accelerations[1], 9 * cos(1.5), 100 * ROUNDING);
    assert_load(&r, (double[]){2, 0}, 0, (mb_vec3){-2, 0, 0}, MB_ZERO);
    rig_close(&r);
}

static void mistakes_are_explained(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {MODEL "joints: {j: {type: fixed, body1: a, body2: a}}", "itself"},
        {MODEL "measures: {m: {type: velocity, body1: a, component: x, frame: c}}",
         "model.yaml:5: the frame of measure"},
        {MODEL "measures: {m: {type: angle, body1: a, offset: 1}}", "none or initial"},
        {MODEL "measures: {m: {type: distance, body1: a, offset: first}}", "none, initial or a number"},
        {MODEL "measures: {m: {type: angle, body1: a, vector: [1, 0, 0]}}", "both vector and plane"},
        {MODEL "measures: {m: {type: angle, body1: a, vector: [1, 0, 0], plane: [1, 0]}}", "not two vectors"},
        {MODEL "forces: {s: {type: expression_torque, body1: a, torque: t, axis: [0, 0, 0]}}",
         "axis of \"s\" has no direction"},
        {MODEL "forces: {s: {type: expression_force, body1: a, force: t, direction: up}}", "write line_of_sight"},
        {MODEL "forces: {s: {type: force, " PAIR ", vector: [1, 0, 0]}}", "body1 alone"},
        {MODEL "forces: {s: {type: spring_damper, body1: b, stiffness: 1}}", "coincide"},
        {MODEL "measures: {m: {type: distance_rate, body1: a}}\ndrivers: {d: {measure: m, motion: t}}",
         "cannot prescribe"},
        {MODEL "measures: {m: {type: distance, body1: a}}\ndrivers: {d: {measure: m, motion: m}}", "no measures"},
        {MODEL "measures: {m: {type: distance, body1: a}}\ndrivers: {d: {measure: m, motion: sqrt(t - 1), ramp: 1}}",
         "not finite at t = 1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_model_refused(cases[i][0], cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(measures_equal_their_formulas),
        cmocka_unit_test(an_angle_counts_the_turns_of_accepted_steps),
        cmocka_unit_test(joints_have_their_rows_in_order),
        cmocka_unit_test(multipliers_have_their_signs),
        cmocka_unit_test(a_joint_turned_inside_out_shows_in_its_branch),
        cmocka_unit_test(a_spring_pulls_with_its_tension),
        cmocka_unit_test(a_torsion_spring_turns_back),
        cmocka_unit_test(a_bushing_resists_in_each_direction),
        cmocka_unit_test(applied_loads_have_their_directions),
        cmocka_unit_test(coinciding_points_give_no_force_and_no_nan),
        cmocka_unit_test(a_ramp_leads_from_rest_into_the_motion),
        cmocka_unit_test(mistakes_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
