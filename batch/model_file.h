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
    fds_model *source;           /* NULL for YAML; its document has the overrides */
    const legacy_layout *layout; /* of FreeDyn's result files; NULL for YAML */
} model_file;

mb_status model_file_open(const char *path, const model_options *options, model_file *out, diag *d);
void model_file_close(model_file *file);
#endif
