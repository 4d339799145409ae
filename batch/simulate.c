#include "batch/simulate.h"

#include "base/file.h"
#include "base/number.h"
#include "batch/interrupt.h"
#include "results/writer.h"
#include "solver/run.h"

typedef struct {
    const model_file *file;
    const char *path;
    result_writer *writer;
    file_output log;
    bool write_failed;
    arena arena;
    frame_layout layout;
} stream;

static mb_status open_result(void *context, const frame_layout *layout, diag *d)
{
    stream *s = context;
    /* The solver's layout ends with the run, and the writer is finished after it. */
    if (!frame_layout_copy(&s->arena, layout, &s->layout)) return diag_no_memory(d);
    return result_writer_open(s->path, s->file->model, s->file->layout, &s->layout, &s->writer, d);
}

static mb_status write_row(void *context, const frame *row, diag *d)
{
    stream *s = context;
    const mb_status status = result_writer_add(s->writer, row, d);
    s->write_failed = status != MB_OK;
    return status;
}

static bool should_stop(void *context, double t)
{
    (void)context;
    (void)t;
    return interrupt_requested();
}

static void log_attempt(void *context, const mb_attempt *attempt)
{
    const stream *s = context;
    fprintf(s->log.stream, "%s %s %d %d\n", number_exact(attempt->t + attempt->h).text, number_exact(attempt->h).text,
            attempt->result == MB_ACCEPTED, attempt->corrections);
}

static mb_status refuse_input_as_output(const model_file *file, const char *output, diag *d)
{
    const mb_model *model = file->model;
    bool is_input = file_same(output, model->path);
    for (size_t i = 0; i < model->data_files.count; i++)
        is_input = is_input || file_same(output, model->data_files.items[i]);
    if (!is_input) return MB_OK;
    diag_error(d, (diag_place){output, 0}, "the model is read from this file, so nothing may be written over it");
    diag_remedy(d, "choose another name");
    return MB_BAD_INPUT;
}

static mb_status open_log(stream *s, const char *path, diag *d)
{
    mb_status status = refuse_input_as_output(s->file, path, d);
    if (status == MB_OK) status = file_output_open(&s->log, path, d);
    if (status == MB_OK) fputs("t h accepted iterations\n", s->log.stream);
    return status;
}

mb_status simulate_to_files(const model_file *file, const simulate_outputs *outputs, mb_statistics *statistics, diag *d)
{
    stream s = {.file = file, .path = outputs->result};
    *statistics = (mb_statistics){0};
    mb_status status = refuse_input_as_output(file, outputs->result, d);
    if (status == MB_OK && outputs->step_log) status = open_log(&s, outputs->step_log, d);
    if (status == MB_OK) {
        const mb_run_options options = {
            .should_stop = should_stop, .log_attempt = s.log.stream ? log_attempt : NULL, .context = &s};
        const mb_observer observer = {.row_parts = result_writer_parts(outputs->result, file->layout),
                                      .begin = open_result,
                                      .row = write_row,
                                      .context = &s};
        status = mb_run(file->model, &options, &observer, statistics, d);
    }
    const mb_status finished = s.writer && !s.write_failed ? result_writer_finish(s.writer, status == MB_OK, d) : MB_OK;
    const mb_status logged = s.log.stream ? file_output_commit(&s.log, d) : MB_OK;
    result_writer_free(s.writer);
    arena_free(&s.arena);
    if (status != MB_OK) return status;
    return finished != MB_OK ? finished : logged;
}
