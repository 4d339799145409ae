/* batch/model_file.h: a model of either kind, .fds or YAML, opened with the options of the command line. */
#ifndef BATCH_MODEL_FILE_H
#define BATCH_MODEL_FILE_H
#include "convert/import.h"
#include "model/overrides.h"
#include "results/legacy_layout.h"

typedef struct {
    fds_options import; /* for an .fds */
    const mb_override *overrides;
    size_t override_count;
} model_options;

typedef enum { MODEL_KIND_NONE, MODEL_KIND_FDS, MODEL_KIND_YAML } model_kind;
model_kind model_kind_of(const char *path); /* by its extension, in any letter case */

/* Starts as {0}, and is closed whether or not it could be opened. */
typedef struct {
    mb_model *model;
    fds_model *source;           /* NULL for YAML */
    const legacy_layout *layout; /* of FreeDyn's result files; NULL for YAML */
    arena arena;
} model_file;

mb_status model_file_open(const char *path, const model_options *options, model_file *out, diag *d);
void model_file_close(model_file *file);

/* Loads a copy of the document with these changes. The caller owns *out, which is NULL on failure. */
mb_status model_load_changed(const doc *tree, const mb_override *overrides, size_t count, mb_model **out, diag *d);

/* What the lines of FreeDyn's result files stand for. It lives in the arena and refers to the source's texts. NULL
 * without memory. */
const legacy_layout *model_result_layout(arena *a, const fds_model *source, const mb_model *model);
#endif
