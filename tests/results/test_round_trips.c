/* Models with every type of element survive YAML, and their results survive both formats, whatever their numbers. */
#include <glob.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "convert/import.h"
#include "model/yaml.h"
#include "results/result.h"
#include "results/writer.h"
#include "solver/readout.h"
#include "tests/support/models.h"
#include "tests/support/testing.h"

enum { FRAMES = 5 };

static void scramble_numbers(random_state *r, doc_node *node)
{
    for (size_t i = 0; i < node->children.count; i++)
        scramble_numbers(r, node->children.items[i]);
    if (node->kind != DOC_NUMBER) return;
    node->text = NULL;
    do {
        const uint64_t bits = random_bits(r);
        memcpy(&node->number, &bits, sizeof bits);
    } while (!isfinite(node->number));
}

static void assert_survives(const doc *tree)
{
    text_buffer text = {0};
    doc *back = NULL;
    assert_ok(doc_format_yaml(tree, &text, NULL), NULL);
    if (doc_parse_yaml(text_view(&text), "m.yaml", &back, NULL) != MB_OK || !doc_equal(tree->root, back->root))
        fail_msg("%s changed:\n%s", tree->path, text_view(&text));
    doc_free(back);
    text_free(&text);
}

static void every_model_survives_yaml_bit_for_bit(void **state)
{
    (void)state;
    random_state r = {11};
    glob_t found;
    assert_int_equal(glob("tests/data/elements/*.yaml", 0, NULL, &found), 0);
    assert_int_equal(glob("tests/data/probes/blocks/*.fds", GLOB_APPEND, NULL, &found), 0);
    assert_int_equal(glob("tests/data/probes/reader/*.fds", GLOB_APPEND, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        const fds_options options = {.profile = (fds_profile)(i % 3)};
        fds_model *source = NULL;
        doc *read = NULL;
        diag d = {0};
        assert_ok(path_has_extension(path, ".fds") ? fds_import(path, &options, &source, &d)
                                                   : doc_read_yaml(path, &read, &d),
                  &d);
        doc *tree = source ? source->tree : read;
        for (int round = 0; tree && round < 3; round++) {
            assert_survives(tree);
            scramble_numbers(&r, tree->root);
        }
        fds_model_free(source);
        doc_free(read);
        diag_free(&d);
    }
    globfree(&found);
}

static void fill_frame(random_state *r, const frame_layout *layout, frame *row)
{
    row->t += random_integer(r, 1, 15) / 16.0; /* a CSV holds ten digits of the time */
    for (size_t part = 0; part < FRAME_PARTS; part++)
        for (size_t k = 0; k < layout->width[part]; k++)
            row->part[part][k] = ldexp(random_uniform(r, -1, 1), random_integer(r, -400, 400));
    for (size_t b = 0; b < layout->body_count; b++)
        mb_quat_store(row->part[FRAME_POSITION] + layout->bodies[b].q + 3, random_quat(r));
}

/* FreeDyn's files hold 13 digits, and a matrix, which does not tell the Euler parameters from their negatives. */
static void assert_same_states(const frame_layout *layout, const frame *written, frame *read)
{
    const double digits = 1e-12;
    assert_near(read->t, written->t, digits * written->t);
    for (size_t b = 0; b < layout->body_count; b++) {
        double *p = read->part[FRAME_POSITION] + layout->bodies[b].q + 3;
        const double *expected = written->part[FRAME_POSITION] + layout->bodies[b].q + 3;
        const double sign = p[0] * expected[0] < 0 ? -1 : 1;
        for (size_t k = 0; k < 4; k++) {
            assert_near(sign * p[k], expected[k], 4 * digits);
            p[k] = expected[k];
        }
    }
    for (size_t part = 0; part <= FRAME_MULTIPLIER; part++)
        for (size_t k = 0; k < layout->width[part]; k++)
            assert_near(read->part[part][k], written->part[part][k], digits * fabs(written->part[part][k]));
}

static void write_and_read(scratch_folder *s, const mb_model *model, const frame_layout *layout, const char *path)
{
    random_state r = {5};
    frame rows[FRAMES], back;
    result_writer *writer = NULL;
    legacy_layout files;
    diag d = {0};
    assert_ok(legacy_layout_derive(&s->arena, model, &files, &d), &d);
    files.wanted = LEGACY_HAS(LEGACY_FILES) - 1;
    assert_ok(result_writer_open(path, model, &files, layout, &writer, &d), &d);
    for (size_t i = 0; i < FRAMES; i++) {
        assert_true(frame_allocate(&s->arena, layout, &rows[i]));
        rows[i].t = (double)i;
        fill_frame(&r, layout, &rows[i]);
        assert_ok(result_writer_add(writer, &rows[i], &d), &d);
    }
    assert_ok(result_writer_finish(writer, true, &d), &d);
    result_writer_free(writer);
    result_file *read = NULL;
    assert_ok(result_open(path, model, NULL, &read, &d), &d);
    const frame_layout *has = track_layout(read->frames);
    assert_true(track_count(read->frames) == FRAMES && frame_allocate(&s->arena, has, &back));
    for (size_t part = 0; part <= FRAME_MULTIPLIER && !read->is_csv; part++)
        assert_int_equal(has->width[part], layout->width[part]);
    for (size_t i = 0; i < FRAMES; i++) {
        assert_ok(track_read(read->frames, i, &back, &d), &d);
        if (!read->is_csv) {
            assert_same_states(layout, &rows[i], &back);
            continue;
        }
        assert_true(back.t == rows[i].t && has->width[FRAME_CHANNEL] == layout->width[FRAME_CHANNEL]);
        assert_memory_equal(back.part[FRAME_CHANNEL], rows[i].part[FRAME_CHANNEL],
                            layout->width[FRAME_CHANNEL] * sizeof(double));
    }
    result_free(read);
    diag_free(&d);
}

static void results_of_every_element_survive_both_formats(void **state)
{
    scratch_folder *s = *state;
    glob_t found;
    assert_int_equal(glob("tests/data/elements/*.yaml", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        mb_model *model = model_from_file(found.gl_pathv[i]);
        frame_layout layout;
        assert_ok(mb_model_frame_layout(model, FRAME_HAS(FRAME_PARTS) - 1, &s->arena, &layout, NULL), NULL);
        write_and_read(s, model, &layout, scratch_path(s, arena_format(&s->arena, "%zu.csv", i)));
        write_and_read(s, model, &layout, scratch_path(s, arena_format(&s->arena, "%zu.srf", i)));
        mb_model_free(model);
    }
    globfree(&found);
}

static void results_do_not_replace_the_initial_state(void **state)
{
    scratch_folder *s = *state;
    mb_model *model = model_from_file(scratch_write(
        s, "m.yaml",
        "model: m\nbodies: {b: {mass: 1, inertia: [1, 1, 1]}}\nsolver: {type: HHT, end_time: 1, step: 1}\n"));
    frame_layout layout;
    assert_ok(mb_model_frame_layout(model, FRAME_HAS(FRAME_PARTS) - 1, &s->arena, &layout, NULL), NULL);
    write_and_read(s, model, &layout, scratch_path(s, "start.srf"));
    mb_model_free(model);
    model = model_from_file(scratch_write(
        s, "m.yaml",
        "format: 1\nmodel: m\nbodies: {b: {mass: 1, inertia: [1, 1, 1]}}\nsolver: {type: HHT, end_time: 1, step: 1}\n"
        "initial_state: {velocities: start.vrf}\n"));
    result_writer *writer = NULL;
    diag d = {0};
    assert_int_equal(result_writer_open(scratch_path(s, "start.srf"), model, NULL, &layout, &writer, &d), MB_BAD_INPUT);
    assert_diag(&d, "start.vrf: the model reads this file");
    diag_free(&d);
    mb_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_model_survives_yaml_bit_for_bit),
                                       scratch_unit_test(results_of_every_element_survive_both_formats),
                                       scratch_unit_test(results_do_not_replace_the_initial_state)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
