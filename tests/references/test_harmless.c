/* Other units, another origin and the other sign of the Euler parameters leave every verdict alone, on generated models
 * whose steps range from fine to far too coarse. */
#include "base/text.h"
#include "solver/run.h"
#include "tests/support/models.h"
#include "tests/support/testing.h"
#include "verify/verify.h"

enum { MODELS = 24 };

/* How many of the model's units make a metre, a kilogram and a second, and where its origin is, in metres. */
typedef struct {
    double length, mass, time;
    mb_vec3 origin;
    bool negated;
} description;

static void add_vector(text_buffer *out, const char *key, double scale, mb_vec3 v)
{
    text_format(out, ", %s: [%.17g, %.17g, %.17g]", key, scale * v.x, scale * v.y, scale * v.z);
}

static void add_point(text_buffer *out, const char *key, const description *in, mb_vec3 point)
{
    add_vector(out, key, in->length, mb_sub(point, in->origin));
}

static void add_orientation(text_buffer *out, mb_quat p)
{
    text_format(out, ", orientation: [%.17g, %.17g, %.17g, %.17g]", p.e0, p.e.x, p.e.y, p.e.z);
}

static void add_body(text_buffer *out, random_state *r, const description *in, int index, mb_vec3 centre)
{
    const double mass = in->mass * random_uniform(r, 0.5, 3);
    text_format(out, "  b%d: {mass: %.17g", index, mass);
    add_vector(out, "inertia", mass * in->length * in->length,
               mb_add((mb_vec3){0.04, 0.04, 0.04}, random_vec3(r, 0.01)));
    add_point(out, "position", in, centre);
    add_orientation(out, random_quat(r));
    add_vector(out, "velocity", in->length / in->time, random_vec3(r, 1));
    add_vector(out, "angular_velocity", 1 / in->time, random_vec3(r, 3));
    text_add(out, "}\n");
}

static void add_joint(text_buffer *out, random_state *r, const description *in, int index, mb_vec3 location)
{
    static const char *const types[] = {"revolute", "revolute", "spherical", "cylindrical", "prismatic"};
    text_format(out, "  j%d: {type: %s, body1: b%d", index, types[random_integer(r, 0, COUNT_OF(types) - 1)], index);
    if (index > 0) text_format(out, ", body2: b%d", index - 1);
    add_point(out, "location", in, location);
    add_orientation(out, random_quat(r));
    text_add(out, "}\n");
}

static void add_loads(text_buffer *out, random_state *r, const description *in, mb_vec3 centre)
{
    const double rate = in->mass / in->time;
    text_format(out, "forces:\n  spring: {type: spring_damper, body1: b0, stiffness: %.17g",
                random_uniform(r, 10, 100) * rate / in->time);
    text_format(out, ", damping: %.17g", random_uniform(r, 0, 1) * rate);
    add_point(out, "point1", in, mb_add(centre, random_vec3(r, 0.2)));
    add_point(out, "point2", in, mb_add(centre, (mb_vec3){0, 0.5, 2}));
    text_format(out, "}\n  shaker: {type: expression_force, body1: b0, force: '%.17g * sin(%.17g * t)'",
                3 * rate * in->length / in->time, 5 / in->time);
    add_vector(out, "direction", 1, random_vec3(r, 1));
    text_add(out, "}\n");
}

/* A chain of one to three bodies, which the seed alone decides. */
static mb_model *generate(uint64_t seed, const description *in)
{
    random_state r = {seed};
    text_buffer bodies = {0}, joints = {0}, rest = {0};
    const int count = random_integer(&r, 1, 3);
    const bool grounded = random_integer(&r, 0, 3) > 0, loaded = random_integer(&r, 0, 1);
    mb_vec3 end = MB_ZERO;
    for (int i = 0; i < count; i++) {
        const mb_vec3 half = mb_scale(0.4, mb_unit(random_vec3(&r, 1)));
        add_body(&bodies, &r, in, i, mb_add(end, half));
        if (i > 0 || grounded) add_joint(&joints, &r, in, i, end);
        if (i == 0 && loaded) add_loads(&rest, &r, in, half);
        end = mb_add_scaled(end, 2, half);
    }
    const double step = 0.005 * (1 << random_integer(&r, 0, 3));
    mb_model *model = model_from_format("model: generated\ngravity: [0, 0, %.17g]\nbodies:\n%s%s%s%s"
                                        "solver: {type: HHT, end_time: %.17g, step: %.17g}\n",
                                        -9.81 * in->length / (in->time * in->time), text_view(&bodies),
                                        joints.length ? "joints:\n" : "", text_view(&joints), text_view(&rest),
                                        2 * in->time, step * in->time);
    text_free(&bodies);
    text_free(&joints);
    text_free(&rest);
    return model;
}

static track *negate_at_random(track *steps, random_state *r)
{
    arena a = {0};
    const frame_layout *layout = track_layout(steps);
    track *negated = NULL;
    frame step;
    assert_true(frame_allocate(&a, layout, &step));
    assert_int_equal(track_create(layout, &negated, NULL), MB_OK);
    for (size_t n = 0; n < track_count(steps); n++) {
        assert_int_equal(track_read(steps, n, &step, NULL), MB_OK);
        for (size_t b = 0; b < layout->body_count; b++) {
            const double sign = random_integer(r, 0, 1) ? 1 : -1;
            for (size_t i = 3; i < 7; i++)
                step.part[FRAME_POSITION][layout->bodies[b].q + i] *= sign;
        }
        assert_int_equal(track_append(negated, &step, NULL), MB_OK);
    }
    arena_free(&a);
    return negated;
}

static void judge(uint64_t seed, const description *in, finding_list *found)
{
    const unsigned parts = FRAME_HAS(FRAME_POSITION) | FRAME_HAS(FRAME_VELOCITY) | FRAME_HAS(FRAME_MULTIPLIER);
    const check_limits limits = limits_default();
    mb_model *model = generate(seed, in);
    mb_recording run;
    diag d = {0};
    assert_ok(mb_record(model, NULL, parts, 0, &run, &d), &d);
    track *negated = in->negated ? negate_at_random(run.steps, &(random_state){seed}) : NULL;
    assert_ok(verify_run(model, negated ? negated : run.steps, NULL, SUBJECT_MODERN, &limits, found, &d), &d);
    track_free(negated);
    mb_recording_free(&run);
    mb_model_free(model);
    diag_free(&d);
}

/* Figures below a thousandth of their limit may be round-off. Above, only Newton's tolerance moves them. */
static void assert_same_findings(const finding_list *before, const finding_list *after, int seed, size_t change)
{
    assert_int_equal(before->all.count, after->all.count);
    for (size_t i = 0; i < before->all.count; i++) {
        const finding *was = before->all.items[i], *is = after->all.items[i];
        const bool moved = was->value > 1e-3 * was->limit && !(fabs(is->value / was->value - 1) < 0.02);
        if (is->verdict != was->verdict || moved)
            fail_msg("model %d, change %zu, %s: %s at %g (%s) became %s at %g (%s)", seed, change,
                     check_name(was->check), verdict_name(was->verdict), was->value, was->message,
                     verdict_name(is->verdict), is->value, is->message);
    }
}

static void harmless_changes_leave_all_verdicts_alone(void **state)
{
    (void)state;
    random_state r = {10};
    int with[VERDICT_WAIVED + 1] = {0};
    for (int seed = 1; seed <= MODELS; seed++) {
        description changes[] = {{1, 1, 1}, {1, 1, 1, random_vec3(&r, 100)}, {1, 1, 1, .negated = true}};
        changes[0].length = pow(10, random_uniform(&r, -3, 3));
        changes[0].mass = pow(10, random_uniform(&r, -3, 3));
        changes[0].time = pow(10, random_uniform(&r, -2, 3));
        finding_list plain = {0};
        judge((uint64_t)seed, &(description){1, 1, 1}, &plain);
        with[finding_list_verdict(&plain)]++;
        for (size_t i = 0; i < COUNT_OF(changes); i++) {
            finding_list changed = {0};
            judge((uint64_t)seed, &changes[i], &changed);
            assert_same_findings(&plain, &changed, seed, i);
            finding_list_free(&changed);
        }
        finding_list_free(&plain);
    }
    print_message("%d models pass and %d fail\n", with[VERDICT_PASS], with[VERDICT_FAIL]);
    assert_true(with[VERDICT_PASS] >= MODELS / 5 && with[VERDICT_FAIL] >= MODELS / 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(harmless_changes_leave_all_verdicts_alone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
