/* Comparisons of closed-form motions with planted faults, and of our legacy runs with FreeDyn's files. */
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "compare/changes.h"
#include "convert/import.h"
#include "results/writer.h"
#include "solver/run.h"
#include "tests/support/models.h"
#include "tests/support/testing.h"
#include "tests/support/verdicts.h"

/* A disc that spins at 2 rad/s about z while x = origin + sin t, with its angle as a measure. */
typedef struct {
    double step, end, origin; /* 0: 0.01, 5, 0 */
    double nudge, twist;      /* of x and of the orientation at t = 3 */
    double wrap;              /* of the measure from then on */
    bool flips;               /* e0 is kept positive */
    const char *spelling;     /* in place of R_y at t = 3 */
} disc;

static const char *disc_text(scratch_folder *s, disc of)
{
    text_buffer text = {0};
    text_add(&text, "t,d.R_x,d.R_y,d.R_z,d.theta0,d.theta1,d.theta2,d.theta3,phi.value\n");
    const double step = of.step ? of.step : 0.01;
    for (int i = 0; i * step < (of.end ? of.end : 5) + 1e-9; i++) {
        const bool hit = i == 300;
        const double t = i * step, half = t + hit * of.twist / 2, sign = of.flips && cos(half) < 0 ? -1 : 1;
        text_format(&text, "%.10g,%.17g,%s,0,%.17g,0,0,%.17g,%.15e\n", t, of.origin + sin(t) + hit * of.nudge,
                    hit && of.spelling ? of.spelling : "0", sign * cos(half), sign * sin(half),
                    2 * t + (i >= 300) * of.wrap);
    }
    const char *kept = arena_text(&s->arena, text_view(&text));
    text_free(&text);
    return kept;
}

/* Gives the finding's value. */
static double expect_texts(scratch_folder *s, const char *reference, const char *run, verdict expected,
                           const char *words)
{
    diag d = {0};
    result_file *a, *b;
    comparison *compared;
    finding_list list = {0};
    assert_ok(result_open(scratch_write(s, "a.csv", reference), NULL, NULL, &a, &d), &d);
    assert_ok(result_open(scratch_write(s, "b.csv", run), NULL, NULL, &b, &d), &d);
    assert_ok(compare_results((compare_side){"a.csv", a->frames, a}, (compare_side){"b.csv", b->frames, b},
                              &(compare_options){.limit = 1e-4}, &compared, &d),
              &d);
    const finding *f = compare_report(compared, CHECK_MATCH, SUBJECT_FILE, &list);
    assert_contains(f->message, words);
    assert_string_equal(verdict_name(f->verdict), verdict_name(expected));
    const double value = f->value;
    finding_list_free(&list);
    comparison_free(compared);
    result_free(a);
    result_free(b);
    return value;
}

/* Against the sound disc, either way round. */
static void expect(scratch_folder *s, const char *other, verdict expected, const char *words)
{
    expect_texts(s, disc_text(s, (disc){0}), other, expected, words);
    expect_texts(s, other, disc_text(s, (disc){0}), expected, words);
}

static void signs_of_quaternions_and_time_grids_do_not_matter(void **state)
{
    expect(*state, disc_text(*state, (disc){.flips = true}), VERDICT_PASS, "501 times");
    expect(*state, disc_text(*state, (disc){.flips = true, .step = 0.025}), VERDICT_PASS, "201 times");
    expect_texts(*state, disc_text(*state, (disc){.step = 0.5}), disc_text(*state, (disc){.step = 5.0 / 22}),
                 VERDICT_UNPROVEN, "too far apart");
}

static void differences_are_scaled_by_the_motion_not_the_origin(void **state)
{
    const char *far = disc_text(*state, (disc){.origin = 1e4});
    assert_near(expect_texts(*state, far, disc_text(*state, (disc){.origin = 1e4, .nudge = 1e-3}), VERDICT_FAIL,
                             "From t = 3 on"),
                1e-3, 1e-8);
    assert_near(expect_texts(*state, far, disc_text(*state, (disc){.origin = 1e4, .twist = 0.1}), VERDICT_FAIL,
                             "orientation of d"),
                0.1, 1e-12);
    expect(*state, disc_text(*state, (disc){.wrap = 2 * M_PI}), VERDICT_FAIL, "the measure phi");
}

static void no_spelling_of_nan_passes(void **state)
{
    static const char *const spellings[] = {"nan", "inf", "-nan(ind)", "1.#QNAN", "-1.#INF"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        const char *broken = disc_text(*state, (disc){.spelling = spellings[i]});
        expect(*state, broken, VERDICT_FAIL, ".csv:302: d.R_y is not a finite number at t = 3");
        expect_texts(*state, broken, broken, VERDICT_FAIL, "not a finite number");
    }
}

static void an_overlap_is_not_enough(void **state)
{
    scratch_folder *s = *state;
    const char *four = disc_text(s, (disc){.end = 4}), *first = disc_text(s, (disc){.end = 1e-6});
    expect(s, four, VERDICT_UNPROVEN, "4 of 5 s");
    expect(s, disc_text(s, (disc){.end = 4, .nudge = 0.1}), VERDICT_FAIL, "the position of d");
    expect(s, arena_slice(&s->arena, four, strlen(four) - 12), VERDICT_ERROR, ".csv:402: the file is cut off");
    expect(s, first, VERDICT_UNPROVEN, "0 of 5 s");
    expect_texts(s, first, first, VERDICT_UNPROVEN, "Only one time");
    expect(s, arena_slice(&s->arena, four, strcspn(four, "\n") + 1), VERDICT_UNPROVEN, "no frame");
}

static void what_is_missing_is_named(void **state)
{
    char *renamed = arena_text(&((scratch_folder *)*state)->arena, disc_text(*state, (disc){0}));
    *strstr(renamed, "phi") = 'c';
    expect(*state, renamed, VERDICT_UNPROVEN, "hi\" is in");
    *strstr(renamed, "R_y") = 'Q';
    expect(*state, renamed, VERDICT_UNPROVEN, "\"d.R_y\"");
}

typedef struct {
    fds_model *source;
    mb_model *model;
    result_file *file;
    mb_recording run;
} migrated;

static migrated migrate(arena *a, const char *stem, fds_profile profile, double mass_factor)
{
    migrated m;
    diag d = {0};
    assert_ok(fds_import(arena_format(a, "%s.fds", stem), &(fds_options){profile}, &m.source, &d), &d);
    m.model = model_from_doc(m.source->tree);
    m.model->bodies.items[0].mass *= mass_factor;
    assert_ok(result_open(arena_format(a, "%s.srf", stem), m.model, &m.source->layout, &m.file, &d), &d);
    assert_ok(mb_record(m.model, NULL, FRAME_HAS(FRAME_PARTS) - 1, 0, &m.run, &d), &d);
    diag_free(&d);
    return m;
}

static void migrated_free(migrated *m)
{
    mb_recording_free(&m->run);
    result_free(m->file);
    mb_model_free(m->model);
    fds_model_free(m->source);
}

static void every_file_of_freedyn_is_matched_and_a_changed_mass_is_not(void **state)
{
    static const char *const stems[] = {"tests/data/probes/results/loads", "tests/data/probes/results/joints"};
    for (size_t i = 0; i < 4; i++) {
        migrated m = migrate(&((scratch_folder *)*state)->arena, stems[i % 2], FDS_PROFILE_LEGACY, i < 2 ? 1 : 1.01);
        comparison *compared;
        finding_list list = {0};
        assert_ok(compare_results((compare_side){"FreeDyn's results", m.file->frames, m.file},
                                  (compare_side){"our run", m.run.steps}, &(compare_options){m.model, 1e-4}, &compared,
                                  NULL),
                  NULL);
        const finding *f = compare_report(compared, CHECK_MATCH, SUBJECT_LEGACY, &list);
        if (f->verdict != (i < 2 ? VERDICT_PASS : VERDICT_FAIL)) fail_msg("%s: %s", stems[i % 2], f->message);
        assert_non_null(compared->kinds[i % 2 ? COMPARE_REACTION : COMPARE_LOAD].channel);
        finding_list_free(&list);
        comparison_free(compared);
        migrated_free(&m);
    }
}

static void expect_verdict(compare_side reference, compare_side run, compare_options options, verdict expected)
{
    comparison *compared;
    finding_list list = {0};
    assert_ok(compare_results(reference, run, &options, &compared, NULL), NULL);
    const finding *f = compare_report(compared, CHECK_MATCH, SUBJECT_FILE, &list);
    if (f->verdict != expected) fail_msg("%s: %s", reference.label, f->message);
    finding_list_free(&list);
    comparison_free(compared);
}

static void each_file_serves_alone(void **state)
{
    scratch_folder *s = *state;
    for (legacy_file file = 0; file < LEGACY_FILES; file++) {
        /* `joints` is driven, so only its reactions tell of a mass; `loads` has none. */
        const char *stem = file >= LEGACY_CRF ? "tests/data/probes/results/joints" : "tests/data/probes/results/loads";
        migrated right = migrate(&s->arena, stem, FDS_PROFILE_LEGACY, 1),
                 wrong = migrate(&s->arena, stem, FDS_PROFILE_LEGACY, 2);
        const char *path = scratch_path(s, arena_format(&s->arena, "%d%s", (int)file, legacy_extension(file)));
        assert_ok(file_copy(right.file->files[file], path, NULL), NULL);
        result_file *alone;
        assert_ok(result_open(path, right.model, &right.source->layout, &alone, NULL), NULL);
        const compare_side reference = {path, alone->frames, alone};
        const compare_options options = {right.model, 1e-4};
        expect_verdict(reference, (compare_side){"right", right.run.steps}, options, VERDICT_PASS);
        expect_verdict(reference, (compare_side){"wrong", wrong.run.steps}, options, VERDICT_FAIL);
        result_free(alone);
        migrated_free(&right);
        migrated_free(&wrong);
    }
}

/* A door of weight 2 on two ball joints, which may share it in any way. */
static track *door_reactions(double first, double second)
{
    static const char *const rows[] = {"a.dx", "a.dy", "a.dz", "b.dx", "b.dy", "b.dz"};
    double wrenches[6 * FRAME_WRENCH_PAIR] = {[2 * FRAME_WRENCH_PAIR + 2] = first,
                                              [5 * FRAME_WRENCH_PAIR + 2] = second};
    track *frames;
    assert_ok(track_create(&(frame_layout){.width[FRAME_REACTION] = COUNT_OF(wrenches), .names[FRAME_REACTION] = rows},
                           &frames, NULL),
              NULL);
    for (int t = 0; t < 2; t++)
        assert_ok(track_append(frames, &(frame){t, .part[FRAME_REACTION] = wrenches}, NULL), NULL);
    return frames;
}

static void redundant_reactions_count_as_their_sum(void **state)
{
    (void)state;
    mb_model *model =
        model_from_text("model: m\nbodies:\n  door: {mass: 1, inertia: [1, 1, 1], position: [0, 0, 0]}\njoints:\n"
                        "  a: {type: spherical, body1: door}\n  b: {type: spherical, body1: door}\n"
                        "solver: {type: HHT, end_time: 1, step: 0.1}\n");
    const compare_side even = {"even", door_reactions(1, 1)}, lopsided = {"lopsided", door_reactions(2, 0)},
                       heavier = {"heavier", door_reactions(2, 0.1)};
    expect_verdict(even, lopsided, (compare_options){model, 1e-4}, VERDICT_FAIL);
    expect_verdict(even, lopsided, (compare_options){model, 1e-4, .redundant_rows = true}, VERDICT_PASS);
    expect_verdict(even, heavier, (compare_options){model, 1e-4, .redundant_rows = true}, VERDICT_FAIL);
    expect_verdict(even, heavier, (compare_options){model, 1e-4, {[COMPARE_REACTION] = 0.06}, .redundant_rows = true},
                   VERDICT_PASS);
    track_free(even.frames);
    track_free(lopsided.frames);
    track_free(heavier.frames);
    mb_model_free(model);
}

static void write_rows(const char *path, const mb_model *model, track *rows, arena *a)
{
    result_writer *writer;
    frame row;
    assert_true(frame_allocate(a, track_layout(rows), &row));
    assert_ok(result_writer_open(path, model, NULL, track_layout(rows), &writer, NULL), NULL);
    for (size_t i = 0; i < track_count(rows); i++) {
        assert_ok(track_read(rows, i, &row, NULL), NULL);
        assert_ok(result_writer_add(writer, &row, NULL), NULL);
    }
    assert_ok(result_writer_finish(writer, true, NULL), NULL);
    result_writer_free(writer);
}

static void one_run_is_equal_in_both_formats_with_or_without_its_model(void **state)
{
    scratch_folder *s = *state;
    mb_model *model = model_from_text(
        "model: m\nbodies:\n  top: {mass: 1, inertia: [1, 1, 2], position: [0, 0, 0], angular_velocity: [0, 0, 2]}\n"
        "solver: {type: HHT, end_time: 5, step: 0.01, output_step: 0.01}\n");
    mb_recording run;
    assert_ok(mb_record(model, NULL, FRAME_HAS(FRAME_PARTS) - 1, FRAME_HAS(FRAME_PARTS) - 1, &run, NULL), NULL);
    const char *csv = scratch_path(s, "r.csv"), *srf = scratch_path(s, "r.srf");
    write_rows(csv, model, run.rows, &s->arena);
    write_rows(srf, model, run.rows, &s->arena);
    for (int known = 0; known < 2; known++) {
        const compare_options options = {known ? model : NULL, 1e-9};
        result_file *a, *b;
        assert_ok(result_open(csv, options.model, NULL, &a, NULL), NULL);
        assert_ok(result_open(srf, options.model, NULL, &b, NULL), NULL);
        assert_true(b->ours);
        const compare_side sides[] = {{csv, a->frames, a}, {srf, b->frames, b}, {"the run", run.steps}};
        for (int i = 0; i < 9; i++)
            expect_verdict(sides[i / 3], sides[i % 3], options, VERDICT_PASS);
        result_free(a);
        result_free(b);
    }
    mb_recording_free(&run);
    mb_model_free(model);
}

static void a_braked_rotor_is_told_in_one_sentence(void **state)
{
    migrated m = migrate(&((scratch_folder *)*state)->arena, "legacy-models/fast_rotor", FDS_PROFILE_MODERN, 1);
    const changes_request request = {
        m.model, {"FreeDyn's results", m.file->frames, m.file}, .accurate = {"converged", m.run.steps}};
    finding_list list = {0};
    finding *f = finding_add(&list, CHECK_MATCH, SUBJECT_LEGACY);
    changes_summary summary;
    assert_ok(changes_report(&request, &list, f, &summary, NULL), NULL);
    assert_contains(summary.sentence, "rad/s in FreeDyn's results and at ");
    assert_contains(summary.sentence, "% slower");
    assert_contains(f->plots.items[0]->title, "Angular speed");
    assert_int_equal(f->plots.items[0]->series.count, 2);
    assert_int_equal(f->tables.count, 1);
    finding_list_free(&list);
    migrated_free(&m);
}

static bool lose_a_velocity(frame *row, size_t index)
{
    if (index == 5) row->part[FRAME_VELOCITY][2] = NAN;
    return true;
}

/* No reader has seen these frames. */
static void nan_in_a_run_of_ours_is_named(void **state)
{
    (void)state;
    mb_model *model = model_from_format("model: rod\n" PENDULUM STEPS("0.01", "0.1"));
    mb_recording run;
    comparison *compared = NULL;
    assert_ok(mb_record(model, NULL, FRAME_HAS(FRAME_POSITION) | FRAME_HAS(FRAME_VELOCITY), 0, &run, NULL), NULL);
    track *spoilt = spoiled_copy(run.steps, 1, 0, lose_a_velocity);
    assert_ok(compare_results((compare_side){"the one", run.steps}, (compare_side){"the other", spoilt},
                              &(compare_options){.model = model, .limit = 1e-4}, &compared, NULL),
              NULL);
    assert_int_equal(compared->verdict, VERDICT_FAIL);
    assert_non_null(compared->obstacle);
    assert_contains(compared->obstacle, "rod.Rdot_z is not a finite number at t = 0.05");
    comparison_free(compared);
    track_free(spoilt);
    mb_recording_free(&run);
    mb_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(nan_in_a_run_of_ours_is_named),
                                       scratch_unit_test(signs_of_quaternions_and_time_grids_do_not_matter),
                                       scratch_unit_test(differences_are_scaled_by_the_motion_not_the_origin),
                                       scratch_unit_test(no_spelling_of_nan_passes),
                                       scratch_unit_test(an_overlap_is_not_enough),
                                       scratch_unit_test(what_is_missing_is_named),
                                       scratch_unit_test(every_file_of_freedyn_is_matched_and_a_changed_mass_is_not),
                                       scratch_unit_test(each_file_serves_alone),
                                       cmocka_unit_test(redundant_reactions_count_as_their_sum),
                                       scratch_unit_test(one_run_is_equal_in_both_formats_with_or_without_its_model),
                                       scratch_unit_test(a_braked_rotor_is_told_in_one_sentence)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
