#include <string.h>

#include "base/text.h"
#include "model/yaml.h"
#include "tests/support/models.h"
#include "tests/support/testing.h"

#define NAME "model: m\n"
#define BODY "bodies: {arm: {mass: 2, inertia: [1, 1, 1], position: [1, 2, 3]}}\n"
#define SOLVER(keys) "solver: {type: HHT, end_time: 1, step: 0.01" keys "}\n"
#define MODEL NAME BODY SOLVER("") /* three lines */
#define ROUNDING 1e-14

static void assert_vector(mb_vec3 actual, double x, double y, double z)
{
    assert_near(mb_norm(mb_sub(actual, (mb_vec3){x, y, z})), 0, ROUNDING);
}

static void assert_loads_with(const char *yaml, const char *message)
{
    doc *tree = doc_from_text(yaml);
    mb_model *model = NULL;
    diag d = {0};
    assert_ok(mb_model_load(tree, &model, &d), &d);
    if (message)
        assert_diag(&d, message);
    else
        assert_int_equal(d.count, 0);
    mb_model_free(model);
    doc_free(tree);
    diag_free(&d);
}

static void defaults_are_those_of_the_format(void **state)
{
    (void)state;
    mb_model *m = model_from_text(MODEL "joints: {j: {type: revolute, body1: arm, id: 'fds:1'}}\n"
                                        "forces: {s: {type: spring_damper, body1: arm, stiffness: 1}}\n"
                                        "measures: {z: {type: displacement, body1: arm, component: z}}\n"
                                        "outputs: {a: 2 * z, b: {value: z, id: b}}\n");
    const mb_settings *s = &m->settings;
    assert_true(s->alpha == -0.1 && s->rho_inf < 0 && s->output_step == 0.01 && s->max_newton == 25);
    assert_true(s->exact_output && s->keep_order && !s->adaptive && s->controller == MB_CONTROLLER_BEST);
    assert_string_equal(mb_settings_profile(s), "modern");
    assert_string_equal(mb_settings_describe(&m->arena, s), "HHT, alpha -0.1, fixed step 0.01, to t = 1");
    assert_int_equal(mb_model_find_element(m, MB_FORCES, "s"), 2);
    assert_int_equal(m->section_start[MB_SECTIONS] - m->section_start[MB_OUTPUTS], 2);
    assert_vector(mb_element_ends(&m->elements.items[1])->point1, 0, 0, 0);
    assert_vector(mb_element_ends(&m->elements.items[2])->point1, 1, 2, 3);
    assert_vector(mb_element_ends(&m->elements.items[2])->point2, 0, 0, 0);
    assert_int_equal(m->elements.items[2].where.line, 5);
    assert_string_equal(m->elements.items[2].where.file, "model.yaml");
    mb_model_free(m);
}

static void parameters_may_come_in_any_order_and_number(void **state)
{
    (void)state;
    text_buffer yaml = {0};
    text_add(&yaml, NAME SOLVER("") "bodies: {a: {mass: =p0, inertia: [1, 1, ' =max(1, p19999 / 2)']}}\nparameters:\n");
    for (int i = 0; i < 20000; i++)
        text_format(&yaml, "  p%d: =p%d + 1\n", i, i + 1);
    text_add(&yaml, "  p20000: {value: 2, id: last}\ninputs: {u: =p1 - p0}\n");
    mb_model *m = model_from_text(text_view(&yaml));
    assert_true(m->bodies.items[0].mass == 20002 && m->bodies.items[0].inertia.z == 1.5);
    assert_true(m->inputs.items[0].value == -1);
    mb_model_free(m);
    text_free(&yaml);
}

/* `turned` lies at (1, 0, 0) with its z along global x; its x is then the global y, and its y the global z. */
static void points_frames_and_shapes_are_placed(void **state)
{
    (void)state;
    mb_model *m = model_from_text(
        NAME SOLVER("") "points: {b: {from: a, offset: [1, 0, 0]}, a: [0, 0, 0],\n"
                        "  c: {in: first, local: [1, 2, 3]}, d: {mirror: c}}\n"
                        "frames: {turned: {origin: b, z: [a, b]}, inner: {in: turned, origin: [0, 0, 1], z: [1, 0, 0], "
                        "x: [0, 1, 0]}}\n"
                        "ground: {shapes: [{type: box, size: [1, 2, 3], color: '#ff8000'}]}\n"
                        "bodies:\n  second: {mass: 1, inertia: [1, 1, 1], position: d}\n"
                        "  third: {mass: 1, inertia: [1, 1, 1], position: inner, orientation: inner}\n"
                        "  first: {mass: 1, inertia: [1, 1, 1], position: turned, orientation: turned,\n"
                        "          shapes: [{type: sphere, radius: 1, frame: body, position: [0, 1, 0]}, {type: "
                        "sphere, radius: 2}]}\n");
    assert_vector(m->bodies.items[0].position, 4, -1, 2);
    assert_vector(m->bodies.items[1].position, 2, 0, 0);
    assert_vector(mb_rotation(m->bodies.items[1].orientation).z, 0, 1, 0);
    assert_vector(mb_rotation(m->bodies.items[1].orientation).x, 0, 0, 1);
    assert_vector(m->shapes.items[0].position, 1, 0, 1);
    assert_vector(m->shapes.items[1].position, 1, 0, 0);
    assert_vector(mb_rotation(m->shapes.items[1].orientation).z, 1, 0, 0);
    assert_true(m->shapes.items[2].body == MB_GROUND && m->shapes.items[2].color == 0xff8000);
    mb_model_free(m);
}

static void gravity_terms_add(void **state)
{
    (void)state;
    mb_model *m = model_from_text(
        MODEL "format: 1\ngravity: [{vector: [0, 0, -1]}, {vector: [1, 0, 0], ramp: 2}, {vector: [0, 0, -2]}]\n");
    assert_vector(m->gravity, 0, 0, -3);
    assert_true(m->gravity_ramps.count == 1 && m->gravity_ramps.items[0].ramp == 2);
    mb_model_free(m);
}

static void mistakes_are_refused_with_line_and_remedy(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {MODEL "gravty: [0, 0, 1]", "model.yaml:4: unknown key \"gravty\"; did you mean \"gravity\"?"},
        {MODEL "gravity: [0, 0, -9,81]", "decimal comma"},
        {MODEL "gravity: [0, 0, .nan]", "finite"},
        {MODEL "gravity: [{vector: [0, 0, 1]}]", "add the line \"format: 1\""},
        {MODEL "format: 2\nnews: 1", "newer"},
        {MODEL "road: {}", "roads and tires"},
        {MODEL "forces: {f: {type: tire}}", "tires are not supported"},
        {MODEL "forces: {f: {type: spring_damper, body1: arm, stifness: 1}}", "did you mean \"stiffness\"?"},
        {MODEL "forces: {f: {type: spring_damper, body1: arm}}", "force \"f\": the key \"stiffness\" is missing"},
        {MODEL "parameters: {k: 1}\nforces: {f: {type: spring_damper, body1: arm, stiffness: k}}", "write =k"},
        {MODEL "forces: {f: {type: expression_force, body1: arm, force: 1 +}}", "model.yaml:4:"},
        {MODEL "forces: {f: {type: expression_force, body1: arm, force: max(1, 2)}}", "quotes around an expression"},
        {MODEL "joints: {j: {type: revolute, body1: arm, fix: [dx]}}", "belongs to generic"},
        {MODEL "joints: {j: {type: generic, body1: arm, fix: [dx, dx]}}", "dx twice"},
        {MODEL "joints: {j: {type: revolut, body1: arm}}", "did you mean \"revolute\"?"},
        {MODEL "joints: {j: {type: fixed, body1: Arm}}", "did you mean \"arm\"?"},
        {MODEL "joints: {j: {type: fixed, body1: ground}}", "cannot be the ground"},
        {MODEL "joints: {j: {type: fixed, body1: arm, orientation: [0, 0, 0, 0]}}", "quaternion"},
        {MODEL "joints: {a b: {}}", "not a valid name"},
        {MODEL "parameters: {a: =b, b: =c, c: =a}", "depends on it in turn"},
        {MODEL "parameters: {a: =1 / 0}", "no finite value"},
        {MODEL "parameters: {a: =t}", "parameters only"},
        {MODEL "parameters: {pi: 3}", "reserved"},
        {MODEL "parameters: {a: 1}\ninputs: {a: 1}", "has this name too"},
        {MODEL "parameters: {a: {value: 1, id: x}, b: {value: 1, id: x}}", "used twice"},
        {MODEL "outputs: {arm: t}", "a body has this name too"},
        {MODEL "points: {a: {mirror: b}, b: {mirror: a}}", "depends on itself"},
        {MODEL "frames: {f: {z: [1, 0, 0], x: [2, 0, 0]}}", "parallel"},
        {MODEL "splines: {s: {x: [0, 1, 1], y: [0, 0, 0]}}", "x must rise"},
        {MODEL "splines: {s: {file: absent.txt}}", "cannot find the file \"absent.txt\""},
        {MODEL "ground: {shapes: [{type: sphere, radius: 1, length: 1}]}", "a sphere has no key \"length\""},
        {NAME SOLVER("") "bodies: {a: {mass: 0, inertia: [1, 1, 1]}}", "format: 1"},
        {NAME SOLVER("") "bodies: {a: {mass: 2 kg, inertia: [1, 1, 1]}}", "body \"a\": mass must be a number"},
        {NAME SOLVER("") "bodies: {a: {mass: 1, inertia: [1, 1, 1], jacobian: no_qvv}}", "rigid_body_euler"},
        {NAME BODY SOLVER(", alpha: -0.4"), "from -1/3 to 0"},
        {NAME BODY SOLVER(", alpha: -0.1, rho_inf: 0.5"), "exclude each other"},
        {NAME BODY SOLVER(", form: negrut"), "needs Euler parameters"},
        {NAME BODY SOLVER(", newton: fixed, adaptive: true"), "excludes adaptive"},
        {NAME BODY SOLVER(", output_step: 0.015"), "whole multiple"},
        {NAME BODY SOLVER(", keep_order: false"), "format: 1"},
        {NAME BODY SOLVER(", substitutions: 5") "format: 1", "needs newton: legacy"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_model_refused(cases[i][0], cases[i][1]);
}

static void likely_mistakes_get_a_word(void **state)
{
    (void)state;
    assert_loads_with(MODEL "parameters: {k: 1, c: 2}\npoints: {p: [=c, 0, 0]}\n"
                            "forces: {f: {type: expression_force, body1: arm, point1: p, force: 2*k}}",
                      NULL);
    assert_loads_with(NAME SOLVER("") "bodies: {a: {mass: 1, inertia: [1, 1, 2.1]}}", "no real body");
    assert_loads_with(NAME SOLVER("") "format: 1\nbodies: {a: {mass: 0, inertia: [0, 0, 0]}}", "a zero mass");
    assert_loads_with(NAME SOLVER("") "format: 1\nbodies: {a: {mass: 1, inertia: [1, -1, 1]}}", "a negative moment");
    assert_loads_with(MODEL "joints: {a: {type: fixed, body1: arm}, b: {type: spherical, body1: arm}}", "fix 9");
    assert_loads_with(NAME BODY SOLVER(", alpha: 0") "joints: {a: {type: spherical, body1: arm}}", "unstable");
    assert_loads_with(NAME BODY SOLVER(", eps: 1e-3"), "eps has no effect");
    assert_loads_with(MODEL "forces: {s: {type: torsion_spring, body1: arm, body2: arm, stiffness: 1}}",
                      "the same body at both ends");
    assert_loads_with(MODEL "forces: {f: {type: expression_force, body1: arm, frame: body, force: t}}",
                      "`frame: body` has no effect");
    assert_loads_with(MODEL "parameters: {k: 1}", "parameter \"k\" is not used");
    assert_loads_with(MODEL "points: {p: [0, 0, 0]}", "point \"p\" is not used");
}

static void files_are_found_beside_the_model(void **state)
{
    scratch_folder *s = *state;
    scratch_write(s, "data/Law.txt", "time,force,travel\n0,5,1\n1,6,2\n2,7,4\n");
    mb_model *m = model_from_file(scratch_write(
        s, "m.yaml",
        MODEL
        "splines: {s: {file: 'data\\law.TXT', columns: [2, 1]}}\n"
        "checks: {mass: {total: 2, tolerance: 0}, values: [{channel: arm.R_x, value: 1, time: 0.5, tolerance: 0.1}],\n"
        "  curves: [{channel: arm.R_z, file: data/Law.txt, y: travel, tolerance: 1}]}\n"));
    assert_near(spline_value(&m->splines.items[0].curve, 4, 0), 7, ROUNDING);
    assert_int_equal(m->data_files.count, 1);
    const mb_expectation *e = m->expectations.items;
    assert_true(e[0].kind == MB_EXPECT_MASS && e[0].value == 2 && e[1].time == 0.5);
    assert_true(e[2].count == 3 && e[2].x[2] == 2 && e[2].y[2] == 4);
    assert_string_equal(e[2].x_channel, "t");
    mb_model_free(m);
}

#define HEADER "Header\r\nTopology\r\n-----\r\n1\r\n-----\r\nData\r\n-----\r\n"
#define FIRST_POSE "0\r\n0 0 0 1 0 0 0 1 0 0 0 1 \r\n"

/* The last pose is a quarter turn about z, so the body's x is the global y. */
static void the_last_frame_becomes_the_start(void **state)
{
    scratch_folder *s = *state;
    scratch_write(s, "a.srf", HEADER FIRST_POSE "1\r\n7 8 9 0 1 0 -1 0 0 0 0 1 \r\n");
    scratch_write(s, "a.vrf", HEADER "0\r\n0 0 0 0 0 0 \r\n1\r\n4 5 6 2 0 0 \r\n");
    mb_model *m = model_from_file(
        scratch_write(s, "m.yaml", MODEL "format: 1\ninitial_state: {positions: a.srf, velocities: a.vrf}\n"));
    const mb_body *b = m->bodies.items;
    assert_vector(b->position, 1, 2, 3);
    assert_vector(b->start_position, 7, 8, 9);
    assert_vector(mb_rotation(b->start_orientation).x, 0, 1, 0);
    assert_vector(b->velocity, 4, 5, 6);
    assert_vector(b->angular_velocity, 0, 2, 0);
    mb_model_free(m);
    /* With positions alone FreeDyn keeps the rates of the Euler parameters: cos 45 degrees of a spin about z. */
    m = model_from_file(scratch_write(
        s, "m.yaml",
        NAME SOLVER(", form: negrut, newton: legacy") "format: 1\ninitial_state: {positions: a.srf}\n"
                                                      "bodies: {a: {mass: 1, inertia: [1, 1, 1], element: "
                                                      "rigid_body_euler, angular_velocity: [0, 0, 1]}}\n"));
    assert_vector(m->bodies.items[0].angular_velocity, 0, 0, sqrt(0.5));
    assert_string_equal(mb_settings_profile(&m->settings), "legacy");
    mb_model_free(m);
    static const char *const broken[][2] = {{HEADER FIRST_POSE "1\r\n", "cut off"},
                                            {HEADER FIRST_POSE "1\r\n0 0 0 1 0 0 0 1 0 0 0 1", "cut off"},
                                            {HEADER FIRST_POSE "0 0 0 1 0 0 0 1 0 0 0 1\r\n", "more bodies"},
                                            {HEADER "0\r\n0 0 0 0 0 0\r\n", "give an .srf as positions"},
                                            {HEADER "0\r\n0 0 0 1 0 0 0 1 0 0 0 -1\r\n", "no rotation"},
                                            {"text\n", "no frame"}};
    for (size_t i = 0; i < COUNT_OF(broken); i++) {
        const char *path = scratch_write(s, "a.srf", broken[i][0]);
        assert_model_refused(arena_format(&s->arena, MODEL "format: 1\ninitial_state: {positions: '%s'}", path),
                             broken[i][1]);
    }
}

static void the_examples_of_freedyn2_load(void **state)
{
    (void)state;
    static const char *const names[] = {"bushing_mount",    "driven_rotor",  "forced_oscillator",
                                        "input_oscillator", "parallelogram", "pendulum",
                                        "spline_slider",    "bouncing_ball", "double_wishbone"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        mb_model *m = model_from_file(shared_path("corpus/freedyn2/yaml/%s.yaml", names[i]));
        assert_string_equal(m->name, names[i]);
        mb_model_free(m);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_are_those_of_the_format),
        cmocka_unit_test(parameters_may_come_in_any_order_and_number),
        cmocka_unit_test(points_frames_and_shapes_are_placed),
        cmocka_unit_test(gravity_terms_add),
        cmocka_unit_test(mistakes_are_refused_with_line_and_remedy),
        cmocka_unit_test(likely_mistakes_get_a_word),
        scratch_unit_test(files_are_found_beside_the_model),
        scratch_unit_test(the_last_frame_becomes_the_start),
        cmocka_unit_test(the_examples_of_freedyn2_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
