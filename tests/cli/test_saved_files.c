/* Every kind of file that we read, as editors on other systems save it. */
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "tests/support/fds_text.h"
#include "tests/support/program.h"

typedef struct {
    const char *name, *start, *line_end;
    enum { UTF8, WINDOWS_1252, UTF16_LOW_FIRST, UTF16_HIGH_FIRST } encoding;
} manner;

#define MARK "\xEF\xBB\xBF"
static const manner manners[] = {{"clean", "", "\n", UTF8},
                                 {"notepad", MARK, "\r\n", UTF8},
                                 {"old_notepad", "", "\r\n", WINDOWS_1252},
                                 {"powershell", MARK, "\r\n", UTF16_LOW_FIRST},
                                 {"old_mac", "", "\r", UTF16_HIGH_FIRST}};

/* The texts have no characters beyond U+00FF, but for the mark. */
static void add_encoded(text_buffer *out, const char *text, size_t length, const manner *how)
{
    if (how->encoding == UTF8) text_add_slice(out, text, length);
    for (const unsigned char *c = (const unsigned char *)text;
         how->encoding != UTF8 && c < (const unsigned char *)text + length; c++) {
        const unsigned code = *c < 0x80 ? *c : *c == 0xEF ? 0xFEFFU : (c[0] & 0x1FU) << 6 | (c[1] & 0x3FU);
        c += (code >= 0x80) + (code == 0xFEFF);
        if (how->encoding == UTF16_HIGH_FIRST) text_add_char(out, (char)(code >> 8));
        text_add_char(out, (char)code);
        if (how->encoding == UTF16_LOW_FIRST) text_add_char(out, (char)(code >> 8));
    }
}

static void save(scratch_folder *s, const manner *how, const char *name, const char *text)
{
    text_buffer out = {0};
    add_encoded(&out, how->start, strlen(how->start), how);
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        add_encoded(&out, text, (size_t)(end - text), how);
        add_encoded(&out, how->line_end, strlen(how->line_end), how);
    }
    scratch_write_bytes(s, path_join(&s->arena, how->name, name), out.data, out.length);
    text_free(&out);
}

static void save_again(scratch_folder *s, const manner *how, const char *path)
{
    file_content content;
    assert_ok(file_read_text(&s->arena, path, DIAG_NOWHERE, &content, NULL), NULL);
    save(s, how, path_name(path), content.data);
}

/* Runs the command in each manner's folder, and gives what it printed for the clean files. */
static const char *assert_same_output(scratch_folder *s, const char *const *arguments)
{
    const char *clean = NULL;
    for (size_t i = 0; i < COUNT_OF(manners); i++) {
        const process_result run = program_run_list(&s->arena, scratch_path(s, manners[i].name), arguments);
        assert_exit(run, 0);
        if (!clean) clean = run.output;
        assert_string_equal(run.output, clean);
    }
    return clean;
}
#define SAME_OUTPUT(s, ...) assert_same_output(s, (const char *const[]){__VA_ARGS__, NULL})

static void a_model_and_its_data_files_run_alike(void **state)
{
    scratch_folder *s = *state;
    static const char *const files[] = {"flexible.yaml",      "five_modes.mtx", "five_modes_node102.txt",
                                        "mesh_contacts.yaml", "cube.obj",       "block.obj"};
    for (const manner *how = manners; how < manners + COUNT_OF(manners); how++) {
        for (size_t i = 0; i < COUNT_OF(files); i++)
            save_again(s, how, path_join(&s->arena, "tests/data/elements", files[i]));
        save_again(s, how, "tests/data/field/short_swing.srf");
        save(s, how, "m.yaml",
             "# Prüfstand\nformat: 1\nmodel: m\nbodies: {b: {mass: 1, inertia: [1, 1, 1]}}\ninputs: {push: 0}\n"
             "input_table: Data\\PUSH.csv\nsplines: {s: {file: kennlinie.TXT}}\n"
             "initial_state: {positions: short_swing.srf}\n"
             "forces: {f: {type: expression_force, body1: b, direction: [1, 0, 0], force: s(t) + push}}\n"
             "solver: {type: HHT, end_time: 1, step: 1}\n");
        save(s, how, "data/push.csv", "Prüfung 7\n\npush;Time (s);remarks\n4;0;\n\n40;1;geprüft\n");
        save(s, how, "Kennlinie.txt", "Weg\tKraft in µN\n0\t1\n1\t2.5\n\n2\t3\n");
    }
    assert_contains(SAME_OUTPUT(s, "run", "m.yaml"), ",42.5,");
    SAME_OUTPUT(s, "run", "flexible.yaml", "--end-time", "0.01");
    SAME_OUTPUT(s, "run", "mesh_contacts.yaml", "--end-time", "0.001");
}

static void an_fds_and_its_table_mean_the_same(void **state)
{
    scratch_folder *s = *state;
    for (const manner *how = manners; how < manners + COUNT_OF(manners); how++) {
        save(s, how, "m.fds",
             "% Prüfstand\nDataObject Spline_1D\nName = s\nPathToSplineData = D:\\Übung\\Größe.TXT\n"
             "NumberOfHeaderLines = 1\nColumnXData = 0\nColumnYData = 1\nEndDataObject\n" FDS_TEXT_BODY("1", "")
                 FDS_TEXT_FORCE("SPL[1,s]") FDS_TEXT_SETTINGS);
        save(s, how, "t.txt", "Weg Kraft\n0 1\n1 42.5\n2 3\n");
        assert_int_equal(rename(scratch_path(s, path_join(&s->arena, how->name, "t.txt")),
                                scratch_path(s, path_join(&s->arena, how->name, "größe.txt"))),
                         0);
    }
    assert_contains(SAME_OUTPUT(s, "run", "m.fds", "--reading", "author", "--end-time", "0.01"), ",42.5,");
}

static void results_and_settings_are_judged_alike(void **state)
{
    scratch_folder *s = *state;
    static const char *const files[] = {"tests/data/field/short_swing.srf", "tests/data/field/short_swing.vrf",
                                        "tests/data/field/short_swing.status", "examples/pendulum.yaml",
                                        "examples/pendulum_too_fast.csv"};
    for (const manner *how = manners; how < manners + COUNT_OF(manners); how++) {
        for (size_t i = 0; i < COUNT_OF(files); i++)
            save_again(s, how, files[i]);
        save(s, how, "plumbline.yaml",
             "units: {length: µm}\nlimits:\n  energy_gain: 0.125\n  energy_loss: 0.125\n  energy_body: 0.125\n");
    }
    assert_contains(SAME_OUTPUT(s, "compare", "../clean/short_swing.srf", "short_swing.srf"), "Match: 0 ");
    assert_contains(SAME_OUTPUT(s, "compare", "../clean/pendulum_too_fast.csv", "pendulum_too_fast.csv", "--model",
                                "pendulum.yaml"),
                    "Match: 0 ");
    assert_contains(SAME_OUTPUT(s, "verify", "pendulum.yaml", "--end-time", "1.5"), "(limit 0.125)");
}

static void what_an_editor_has_spoilt_is_named(void **state)
{
    scratch_folder *s = *state;
    static const char *const cases[][3] = {{"m.yaml", "model: m\nbodies:\xC2\xA0{}\n", "line 2 has a no-break space"},
                                           {"m.yaml", "model: m\n\xC2\xA0solver: {}\n", "line 2 has a no-break space"},
                                           {"m.yaml", "```yaml\nmodel: m\n```\n", "the fence of a Markdown page"},
                                           {"m.yaml", "model: m\nbodys: {}\n", "did you mean \"bodies\"?"},
                                           {"m.fdd", "$RIGID_BODY:\nname: a\n", "export the .fds file"},
                                           {"m.fds", "&HEAD CHID='room' /\n", "Fire Dynamics Simulator"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const process_result run = program_run(&s->arena, "run", scratch_write(s, cases[i][0], cases[i][1]));
        assert_exit(run, 2);
        assert_contains(run.errors, cases[i][2]);
    }
}

static void what_is_left_out_is_listed_on_converting_but_not_on_running(void **state)
{
    scratch_folder *s = *state;
    static const char note[] = "left out, since no motion depends on them: the Header block";
    scratch_write(s, "m.fds", "Header Info\nBy = me\nEndHeader\n" FDS_TEXT_BODY("1", "") FDS_TEXT_SETTINGS);
    const process_result run = program_run_in(&s->arena, s->path, "run", "m.fds");
    assert_exit(run, 0);
    assert_null(strstr(run.errors, "left out"));
    assert_contains(program_run_in(&s->arena, s->path, "convert", "m.fds", "-o", "c.yaml").errors, note);
    assert_contains(scratch_read(s, "c.yaml"), note);
    program_run_in(&s->arena, s->path, "verify", "m.fds", "-o", "out");
    assert_contains(scratch_read(s, "out/m/note.md"), note);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_unit_test(a_model_and_its_data_files_run_alike),
        scratch_unit_test(an_fds_and_its_table_mean_the_same),
        scratch_unit_test(results_and_settings_are_judged_alike),
        scratch_unit_test(what_an_editor_has_spoilt_is_named),
        scratch_unit_test(what_is_left_out_is_listed_on_converting_but_not_on_running),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
