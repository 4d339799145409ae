#include "tests/support/fds_text.h"

#include <stdlib.h>
#include <string.h>

fds_model *fds_test_import(const char *path, fds_reading reading)
{
    diag d = {0};
    fds_model *model = NULL;
    assert_ok(fds_import(path, &(fds_options){.reading = reading}, &model, &d), &d);
    diag_free(&d);
    return model;
}

void fds_test_refusal(const char *path, const char *part)
{
    diag d = {0};
    fds_model *model = NULL;
    assert_int_equal(fds_import(path, NULL, &model, &d), MB_BAD_INPUT);
    assert_null(model);
    assert_diag(&d, part);
    diag_free(&d);
}

const doc_node *fds_test_node(const doc *tree, const char *path)
{
    arena a = {0};
    const doc_node *node = tree->root;
    for (const char *rest = path; node && *rest; rest += strspn(rest, ".")) {
        const size_t length = strcspn(rest, "."), index = strtoul(rest, NULL, 10);
        if (node->kind == DOC_LIST)
            node = index < node->children.count ? node->children.items[index] : NULL;
        else
            node = doc_get(node, arena_slice(&a, rest, length));
        rest += length;
    }
    arena_free(&a);
    if (!node) fail_msg("the document has no %s", path);
    return node;
}
