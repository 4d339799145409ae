#include <string.h>

#include "model/yaml.h"
#include "tests/support/models.h"
#include "tests/support/testing.h"

/* The values are those of the YAML 1.1 types at yaml.org/type, but for the forms with a bare exponent. */
static void scalars_follow_yaml_1_1(void **state)
{
    (void)state;
    static const double numbers[] = {1e-6, 1e7, -0.5, 1, 8, 16, 5, 1000, 90, -90.5, 10.5, INFINITY};
    doc *tree = doc_from_text("n: [1e-6, 1.0e7, -.5, 1., 010, 0x10, 0b101, 1_000, 1:30, -1:30.5, 010.5, .inf]\n"
                              "t: ['1', 08, 1:60, 1e, ., -, y, !!str 3, 1 2, 0x, no no]\n"
                              "b: [yes, On, TRUE, no, Off]\nz: ~\ne:\n");
    const doc_node *n = doc_get(tree->root, "n"), *t = doc_get(tree->root, "t"), *b = doc_get(tree->root, "b");
    assert_int_equal(n->children.count, COUNT_OF(numbers));
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        assert_true(n->children.items[i]->kind == DOC_NUMBER && n->children.items[i]->number == numbers[i]);
    for (size_t i = 0; i < t->children.count; i++)
        assert_int_equal(t->children.items[i]->kind, DOC_TEXT);
    for (size_t i = 0; i < b->children.count; i++)
        assert_true(b->children.items[i]->kind == DOC_BOOL && b->children.items[i]->flag == (i < 3));
    assert_int_equal(doc_get(tree->root, "z")->kind, DOC_NULL);
    assert_int_equal(doc_get(tree->root, "e")->kind, DOC_NULL);
    assert_int_equal(b->children.items[1]->where.line, 3);
    doc_free(tree);
}

static void own_keys_win_over_merged_and_earlier_over_later(void **state)
{
    (void)state;
    doc *merged = doc_from_text("a: &a {x: 1, y: &v [1, 2]}\nb: &b {x: 2, z: 2}\nc: {z: 3, <<: [*a, *b], w: *v}\n");
    doc *plain = doc_from_text("{x: 1, z: 3, y: [1, 2], w: [1, 2]}");
    assert_true(doc_equal(doc_get(merged->root, "c"), plain->root));
    doc_free(merged);
    doc_free(plain);
}

static void bad_yaml_is_named_with_its_line(void **state)
{
    (void)state;
    assert_model_refused("a: 1\nb: 2\na: 3\n", "model.yaml:3: the key \"a\" is given twice, first on line 1");
    assert_model_refused("a:\n\tb: 1\n", "indent with blanks");
    assert_model_refused("a: [1, 2\nb: 3\n", "starts on line 1; close the bracket");
    assert_model_refused("a: \"C:\\data\\x\"\n", "single quotes");
    assert_model_refused("a: 1\nb: \x01\n", "model.yaml:2: not valid YAML");
    assert_model_refused("a: &a [*a]\n", "*a names no value");
    assert_model_refused("a: {<<: 1}\n", "merge key");
    assert_model_refused("a: 1\n---\nb: 1\n", "second YAML document");
    assert_model_refused("a: !include b\n", "tag");
    assert_model_refused("- 1\n", "not a YAML map");
    assert_model_refused("", "\"model\" is missing");
}

static void nesting_and_aliases_are_limited(void **state)
{
    (void)state;
    text_buffer deep = {0}, wide = {0};
    text_add(&deep, "a: ");
    for (int i = 0; i < 10000; i++)
        text_add(&deep, "[");
    assert_model_refused(text_view(&deep), "nested too deeply");
    text_add(&wide, "a0: &a0 [1, 1]\n");
    for (int i = 1; i < 40; i++)
        text_format(&wide, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    assert_model_refused(text_view(&wide), "million values");
    text_free(&deep);
    text_free(&wide);
}

static void the_written_file_is_laid_out_for_people(void **state)
{
    (void)state;
    doc *tree = doc_from_text("{model: 'on', g: [0, 1e-6, 1e22], bodies: {a: {mass: 1}, b: {f: '10', m: 2}}}");
    doc_comment(tree, tree->root, "From a.fds");
    doc_comment(tree, doc_get(doc_get(doc_get(tree->root, "bodies"), "b"), "m"), "one\rm: 3");
    text_buffer text = {0};
    assert_ok(doc_format_yaml(tree, &text, NULL), NULL);
    assert_contains(text_view(&text), "# From a.fds\n\nmodel: 'on'\ng: [0, 1.0e-06, 1.0e+22]\n\nbodies:\n"
                                      "  a: {mass: 1}\n\n  b:\n    f: '10'\n    # one\n    # m: 3\n    m: 2\n\n# ");
    text_free(&text);
    doc_free(tree);
}

static void an_edit_shows_but_new_line_ends_do_not(void **state)
{
    scratch_folder *s = *state;
    const char *path = scratch_path(s, "a.yaml");
    doc *tree = doc_from_text("mass: 1");
    assert_int_equal(doc_yaml_state(path), DOC_FILE_ABSENT);
    assert_ok(doc_write_yaml(tree, path, NULL), NULL);
    assert_int_equal(doc_yaml_state(path), DOC_FILE_UNEDITED);
    const char *text = scratch_read(s, "a.yaml"), *rest = strchr(text, '\n');
    scratch_write(s, "a.yaml", arena_format(&s->arena, "\xef\xbb\xbfmass: 1\r%s", rest));
    assert_int_equal(doc_yaml_state(path), DOC_FILE_UNEDITED);
    const char *const edits[] = {arena_format(&s->arena, "mass: 2%s", rest),
                                 arena_format(&s->arena, "%s# mine\n", text), "mass: 1\n", ""};
    for (size_t i = 0; i < COUNT_OF(edits); i++)
        assert_int_equal(doc_yaml_state(scratch_write(s, "a.yaml", edits[i])), DOC_FILE_EDITED);
    doc_free(tree);
}

static const char *random_text(random_state *r, arena *a)
{
    static const char *const parts[] = {"a",
                                        " ",
                                        "  ",
                                        "\n",
                                        "\r",
                                        "\t",
                                        ": ",
                                        " #",
                                        "#",
                                        ",",
                                        "[",
                                        "}",
                                        "'",
                                        "\"",
                                        "\\",
                                        "- ",
                                        "?",
                                        "*",
                                        "&",
                                        "!",
                                        "|",
                                        "1",
                                        "e5",
                                        ".",
                                        "0",
                                        "_",
                                        ":",
                                        "no",
                                        "~",
                                        "<<",
                                        "=",
                                        "---",
                                        "ä",
                                        "\xc2\x85",
                                        "\xe2\x80\xa8",
                                        "\xef\xbb\xbf",
                                        "\x01",
                                        "\x7f",
                                        "\xc2\x9f",
                                        "\xef\xbf\xbf",
                                        "a long stretch of words that makes a line wrap "};
    const char *text = "";
    for (int n = random_integer(r, 0, random_integer(r, 0, 1) ? 2 : 20); n > 0; n--)
        text = arena_format(a, "%s%s", text, parts[random_integer(r, 0, COUNT_OF(parts) - 1)]);
    return text;
}

static double random_number(random_state *r)
{
    static const double special[] = {0.0, -0.0, INFINITY, -INFINITY, 5e-324, 1e22, 100000, 0.1};
    const uint64_t bits = random_bits(r);
    double number = 0;
    memcpy(&number, &bits, sizeof number);
    return isnan(number) || bits % 3 == 0 ? special[random_integer(r, 0, COUNT_OF(special) - 1)] : number;
}

static doc_node *random_node(random_state *r, doc *tree, int depth)
{
    const doc_kind kind = depth == 0 ? DOC_MAP : (doc_kind)random_integer(r, DOC_NULL, depth < 4 ? DOC_MAP : DOC_TEXT);
    doc_node *node = kind == DOC_TEXT ? doc_text(tree, random_text(r, &tree->arena)) : doc_map(tree);
    node->kind = kind;
    node->flag = random_integer(r, 0, 1);
    node->number = random_number(r);
    for (int n = kind >= DOC_LIST ? random_integer(r, 0, 6) : 0; n > 0; n--) {
        doc_node *child = random_node(r, tree, depth + 1);
        if (kind == DOC_MAP)
            doc_set(tree, node, random_text(r, &tree->arena), child);
        else
            doc_append(tree, node, child);
    }
    if (random_integer(r, 0, 5) == 0) doc_comment(tree, node, "%s", random_text(r, &tree->arena));
    return node;
}

static void any_document_survives_writing_and_reading(void **state)
{
    (void)state;
    random_state r = {7};
    for (int i = 0; i < 2000; i++) {
        doc *tree = doc_create("a.yaml"), *back = NULL;
        text_buffer text = {0};
        diag d = {0};
        tree->root = random_node(&r, tree, 0);
        assert_ok(doc_format_yaml(tree, &text, &d), &d);
        if (doc_parse_yaml(text_view(&text), "a.yaml", &back, &d) != MB_OK || !doc_equal(tree->root, back->root))
            fail_msg("document %d changed:\n%s", i, text_view(&text));
        text_free(&text);
        diag_free(&d);
        doc_free(tree);
        doc_free(back);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalars_follow_yaml_1_1),
        cmocka_unit_test(own_keys_win_over_merged_and_earlier_over_later),
        cmocka_unit_test(bad_yaml_is_named_with_its_line),
        cmocka_unit_test(nesting_and_aliases_are_limited),
        cmocka_unit_test(the_written_file_is_laid_out_for_people),
        scratch_unit_test(an_edit_shows_but_new_line_ends_do_not),
        cmocka_unit_test(any_document_survives_writing_and_reading),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
