#include "tests/support/models.h"

#include <stdlib.h>

#include "base/format.h"
#include "model/yaml.h"
#include "tests/support/testing.h"

doc *doc_from_text(const char *yaml)
{
    diag d = {0};
    doc *tree = NULL;
    assert_ok(doc_parse_yaml(yaml, "model.yaml", &tree, &d), &d);
    diag_free(&d);
    return tree;
}

mb_model *model_from_doc(const doc *tree)
{
    diag d = {0};
    mb_model *model = NULL;
    assert_ok(mb_model_load(tree, &model, &d), &d);
    diag_free(&d);
    return model;
}

static mb_model *load_and_free(doc *tree)
{
    mb_model *model = model_from_doc(tree);
    doc_free(tree);
    return model;
}

mb_model *model_from_text(const char *yaml)
{
    return load_and_free(doc_from_text(yaml));
}

mb_model *model_from_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *yaml = format_new_list(format, arguments);
    va_end(arguments);
    assert_non_null(yaml);
    mb_model *model = model_from_text(yaml);
    free(yaml);
    return model;
}

mb_model *model_from_file(const char *path)
{
    diag d = {0};
    doc *tree = NULL;
    assert_ok(doc_read_yaml(path, &tree, &d), &d);
    diag_free(&d);
    return load_and_free(tree);
}

void assert_model_refused(const char *yaml, const char *expected)
{
    diag d = {0};
    doc *tree = NULL;
    mb_model *model = NULL;
    mb_status status = doc_parse_yaml(yaml, "model.yaml", &tree, &d);
    if (status == MB_OK) status = mb_model_load(tree, &model, &d);
    if (status == MB_OK) fail_msg("expected the error \"%s\", but this model loads:\n%s", expected, yaml);
    assert_null(model);
    assert_non_null(diag_first_error(&d));
    char *error = diag_entry_text(diag_first_error(&d));
    assert_contains(error, expected);
    free(error);
    doc_free(tree);
    diag_free(&d);
}
