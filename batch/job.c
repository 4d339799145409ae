#include "batch/job.h"

void job_word_error(finding_list *list, finding *of, const diag *d)
{
    const diag_entry *error = diag_first_error(d);
    of->verdict = VERDICT_ERROR;
    if (!error) {
        of->message = "The work ran out of memory.";
        return;
    }
    if (!error->file)
        of->message = finding_text(list, "%s.", error->message);
    else if (error->line > 0)
        of->message = finding_text(list, "%s:%d: %s.", error->file, error->line, error->message);
    else
        of->message = finding_text(list, "%s: %s.", error->file, error->message);
    of->remedy = arena_text(&list->arena, error->remedy);
    of->cause = error->cause;
}

void job_describe_model(job *j, const char *role, const char *path, const mb_model *model)
{
    model_record_add_file(j->record, role, path);
    for (size_t i = 0; i < model->data_files.count; i++)
        model_record_add_file(j->record, "data", model->data_files.items[i]);
    j->record->settings = mb_settings_describe(j->arena, &model->settings);
}

mb_status job_open_model(job *j, model_file *file)
{
    const mb_status status = model_file_open(j->path, &j->request->model, file, &j->diagnostics);
    if (status == MB_OK) job_describe_model(j, "model", j->path, file->model);
    fds_note_routine(file->source, &j->diagnostics);
    return status;
}

void job_close_model(job *j, model_file *file)
{
    j->pictured = file->model;
    file->model = NULL;
    model_file_close(file);
}
