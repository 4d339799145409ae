#include "model/doc.h"
#include "tests/support/testing.h"

static void large_maps_keep_their_order_through_changes(void **state)
{
    (void)state;
    doc *tree = doc_create("m.yaml");
    for (int i = 0; i < 100; i++)
        doc_set(tree, tree->root, arena_format(&tree->arena, "k%d", i), doc_number(tree, i));
    doc_remove(tree->root, "k10");
    assert_null(doc_get(tree->root, "k10"));
    assert_near(doc_get(tree->root, "k99")->number, 99, 0);
    doc_set(tree, tree->root, "new", doc_bool(tree, true));
    doc_set(tree, tree->root, "k50", doc_text(tree, "replaced"));
    assert_int_equal(tree->root->children.count, 100);
    assert_string_equal(tree->root->children.items[49]->text, "replaced");
    assert_ptr_equal(doc_get(tree->root, "new"), tree->root->children.items[99]);
    assert_null(doc_set(tree, NULL, "key", doc_map(tree)));
    doc_free(tree);
}

static void a_clone_is_equal_and_outlives_its_source(void **state)
{
    (void)state;
    doc *tree = doc_create("m.yaml");
    tree->root->where.line = 7;
    doc_node *list = doc_set(tree, tree->root, "gravity", doc_numbers(tree, (const double[]){0, -9.81}, 2));
    doc_comment(tree, list, "one");
    doc_comment(tree, list, "%d", 2);
    doc *clone = doc_clone(tree);
    assert_true(doc_equal(tree->root, clone->root));
    list->children.items[0]->number = -0.0;
    assert_false(doc_equal(tree->root, clone->root));
    doc_free(tree);
    list = doc_get(clone->root, "gravity");
    assert_string_equal(list->comment, "one\n2");
    assert_string_equal(list->children.items[1]->where.file, "m.yaml");
    assert_int_equal(list->children.items[1]->where.line, 7);
    doc_free(clone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(large_maps_keep_their_order_through_changes),
        cmocka_unit_test(a_clone_is_equal_and_outlives_its_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
