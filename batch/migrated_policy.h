/* batch/migrated_policy.h: models/plumbline.yaml in the output folder of a migration. It has an entry for each
 * converted model with the limits, units and waivers of its .fds, so that `verify` judges it as `migrate` did. */
#ifndef BATCH_MIGRATED_POLICY_H
#define BATCH_MIGRATED_POLICY_H
#include "findings/policy.h"

/* Starts as {0}. The entries of models that are not mentioned stay as they are. */
typedef struct {
    const char *folder, *path;
    doc *tree;
    bool edited; /* by the user, so it is never replaced */
    bool changed;
} migrated_policy;

mb_status migrated_policy_open(const char *output_folder, migrated_policy *out, diag *d);
void migrated_policy_set(migrated_policy *file, const char *name, const policy *of);
/* Takes the entries of a batch's models from the output folder of that batch. */
mb_status migrated_policy_take(migrated_policy *file, const char *folder, const batch_record *batch, diag *d);
/* Writes the file if `status` is MB_OK, warns the batch if an edit prevents that, and frees it in any case. */
mb_status migrated_policy_close(migrated_policy *file, mb_status status, batch_record *batch, diag *d);
#endif
