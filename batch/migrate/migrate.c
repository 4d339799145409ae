/* batch/migrate/migrate.c: the job of `migrate`. */
#include "batch/migrate/migration.h"

static mb_status migrate(job *j)
{
    migration m = {.job = j};
    mb_status status = migration_convert(&m);
    if (status == MB_OK) status = migration_match(&m);
    if (status == MB_OK) status = migration_verify(&m);
    if (status == MB_OK) status = migration_refine(&m);
    if (status == MB_OK) status = migration_review(&m);

    j->pictured = m.modern;
    mb_recording_free(&m.refined_run);
    mb_recording_free(&m.modern_run);
    mb_recording_free(&m.legacy_run);
    mb_model_free(m.legacy);
    result_free(m.archive);
    doc_free(m.written);
    model_file_close(&m.solved);
    model_file_close(&m.converted);
    return status;
}

const job_kind job_migrate = {
    .command = "migrate", .migration = true, .rule = DISCOVER_FDS, .stopped = CHECK_CONVERSION, .work = migrate};
