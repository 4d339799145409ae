/* batch/merge/copy.h: files from one output folder to another. A YAML file that has been edited there is not replaced,
 * but an error. */
#ifndef BATCH_MERGE_COPY_H
#define BATCH_MERGE_COPY_H
#include "base/diag.h"

mb_status copy_note(const char *from, const char *to, const char *name, diag *d); /* with all beside it */
mb_status copy_models(const char *from, const char *to, diag *d); /* those of a migration, without plumbline.yaml */
#endif
