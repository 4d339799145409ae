/* batch/migrate/archive.c: FreeDyn's results, from beside the model or from a run of the user's FreeDyn. */
#include "base/path.h"
#include "base/process.h"
#include "batch/migrate/migration.h"
#include "batch/output_folder.h"

mb_status migration_freedyn_file(migration *m, const char *name, const char **path)
{
    job *j = m->job;
    if (!m->freedyn_folder) {
        const char *folder = NULL;
        const mb_status status =
            output_freedyn_folder(j->arena, j->request->output, j->record->name, &folder, &j->diagnostics);
        if (status != MB_OK) return status;
        m->freedyn_folder = folder;
    }
    *path = path_join(j->arena, m->freedyn_folder, name);
    return *path ? MB_OK : diag_no_memory(&j->diagnostics);
}

/* NULL if there are none, or `trouble` says why they cannot be read. */
static result_file *open_beside(migration *m, const char *model_path, diag *trouble)
{
    result_file *results = NULL;
    const char *path = result_find_beside(m->job->arena, model_path);
    if (path) result_open(path, m->legacy, m->solved.layout, &results, trouble);
    return results;
}

/* FreeDyn's exit code is 2 for a success, so only its files tell how it went. */
static mb_status run_freedyn(migration *m, const char *copy, result_file **out, diag *trouble)
{
    arena *a = m->job->arena;
    diag *d = &m->job->diagnostics;
    const char **words = NULL;
    size_t count = 0;
    const mb_status status = process_split(a, m->job->request->legacy_solver, &words, &count, d);
    if (status != MB_OK) return status;
    const char **argv = ARENA_NEW(a, const char *, count + 2), *absolute = path_absolute(a, copy);
    if (!argv || !absolute) return diag_no_memory(d);
    for (size_t i = 0; i < count; i++)
        argv[i] = words[i];
    argv[count] = absolute;

    diag of_process = {0};
    process_result result;
    process_run(a, &(process_request){.argv = argv, .discard_output = true}, &result, &of_process);
    *out = open_beside(m, copy, trouble);
    if (!*out && !diag_first_error(trouble)) {
        const diag_entry *error = diag_first_error(&of_process);
        /* That FreeDyn refuses a model is no fault of the command, nor of the migration. */
        const bool refused = result.ending == PROCESS_EXITED && m->solved.source->freedyn_refuses;
        (refused ? diag_warning : diag_error)(trouble, DIAG_NOWHERE, "--legacy-solver left no results beside %s%s%s",
                                              copy, error ? ": " : "", error ? error->message : "");
        diag_remedy(trouble, "try the command by hand on that file, and read the .status beside it");
        diag_cause(trouble, "got no results from --legacy-solver");
    }
    diag_free(&of_process);
    return MB_OK;
}

mb_status migration_find_archive(migration *m, bool *made, diag *trouble)
{
    *made = false;
    m->archive = open_beside(m, m->job->path, trouble);
    const bool usable = m->archive && !m->archive->ours && !result_worst_flaw(m->archive);
    if (usable || !m->job->request->legacy_solver) return MB_OK;

    const char *copy = NULL;
    result_file *fresh = NULL;
    diag_free(trouble);
    mb_status status = migration_freedyn_file(m, "model.fds", &copy);
    if (status == MB_OK) status = fds_write_scratch_copy(m->solved.source, copy, &m->job->diagnostics);
    if (status == MB_OK) status = run_freedyn(m, copy, &fresh, trouble);
    if (fresh) {
        result_free(m->archive);
        m->archive = fresh;
        *made = true;
    }
    return status;
}
