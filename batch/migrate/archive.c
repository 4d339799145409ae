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

static mb_status record_copy(migration *m, bool scaled, result_file **out, diag *trouble)
{
    const char *copy = NULL;
    mb_status status = migration_freedyn_file(m, scaled ? "scaled.fds" : "model.fds", &copy);
    if (status == MB_OK) status = fds_write_scratch_copy(m->solved.source, copy, scaled, &m->job->diagnostics);
    return status == MB_OK ? run_freedyn(m, copy, out, trouble) : status;
}

static bool is_usable(const result_file *results)
{
    return results && !results->ours && !result_worst_flaw(results);
}

mb_status migration_find_archive(migration *m, bool *made, diag *trouble)
{
    *made = false;
    m->archive = open_beside(m, m->job->path, trouble);
    if (is_usable(m->archive) || !m->job->request->legacy_solver) return MB_OK;

    result_file *fresh = NULL;
    diag_free(trouble);
    const mb_status status = record_copy(m, false, &fresh, trouble);
    if (fresh) {
        result_free(m->archive);
        m->archive = fresh;
        *made = true;
    }
    return status;
}

/* Whether FreeDyn, run now, gives the results that lie beside the model. */
static mb_status repeats_archive(migration *m, bool *repeats)
{
    result_file *fresh = NULL;
    comparison *compared = NULL;
    diag trouble = {0};
    mb_status status = record_copy(m, false, &fresh, &trouble);
    if (status == MB_OK && is_usable(fresh)) {
        const compare_options options = {.model = m->legacy, .limit = m->job->limits.of[LIMIT_MATCH]};
        status = compare_results((compare_side){"the archive", m->archive->frames, m->archive},
                                 (compare_side){"a new run", fresh->frames, fresh}, &options, &compared,
                                 &m->job->diagnostics);
    }
    *repeats = compared && compared->verdict == VERDICT_PASS;
    if (compared && compared->verdict == VERDICT_FAIL)
        finding_detail(m->job->findings, m->match,
                       "FreeDyn was run again, in %s, and no longer gives the results beside the model either. To "
                       "match the new ones, move the old ones away.",
                       m->freedyn_folder);
    comparison_free(compared);
    result_free(fresh);
    diag_free(&trouble);
    return status;
}

mb_status migration_record_scaled(migration *m, bool made, result_file **out)
{
    *out = NULL;
    if (!m->job->request->legacy_solver || m->solved.source->scales_equations) return MB_OK;
    bool of_this_model = made;
    diag trouble = {0};
    mb_status status = made ? MB_OK : repeats_archive(m, &of_this_model);
    if (status == MB_OK && of_this_model) status = record_copy(m, true, out, &trouble);
    diag_free(&trouble);
    if (!is_usable(*out)) {
        result_free(*out);
        *out = NULL;
    }
    return status;
}
