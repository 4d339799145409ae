/* tests/support/models.h: models for tests, in one call. Whatever goes wrong fails the test, with the diagnostics. */
#ifndef TESTS_SUPPORT_MODELS_H
#define TESTS_SUPPORT_MODELS_H
#include "model/model.h"

/* The caller frees these with mb_model_free. The text counts as the file "model.yaml" in the current folder. */
mb_model *model_from_text(const char *yaml);
mb_model *model_from_format(const char *format, ...) PRINTF_LIKE(1, 2);
mb_model *model_from_file(const char *path);
mb_model *model_from_doc(const doc *tree);

doc *doc_from_text(const char *yaml); /* the caller frees it with doc_free */

/* The model is refused, and its first error ("model.yaml:3: what is wrong; what to do") holds `expected`. */
void assert_model_refused(const char *yaml, const char *expected);
#endif
