/* batch/yaml_output.h: a converted model put on disk, but never over the user's own work. */
#ifndef BATCH_YAML_OUTPUT_H
#define BATCH_YAML_OUTPUT_H
#include "batch/model_file.h"

/* Writes the source's document and its data files. Without `force`, a file that was edited or is not ours is an error.
 */
mb_status yaml_output_write(fds_model *source, const char *path, bool force, diag *d);

/* All of `convert`: imports, applies the overrides, makes sure that the result is a valid model, and writes it. */
mb_status yaml_output_convert(const char *fds_path, const model_options *options, const char *path, bool force,
                              diag *d);
#endif
