#include "batch/simulate.h"

#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/interrupt.h"
#include "results/writer.h"
#include "solver/run.h"

typedef struct {
    const model_file *file;
    const simulate_outputs *outputs;
    result_writer *writer;
    file_output step_log, timing_log;
    bool write_failed;
    double last_time; /* of the last step */
    arena arena;
    frame_layout layout;
} stream;

static mb_status open_result(void *context, const frame_layout *layout, diag *d)
{
    stream *s = context;
    /* The solver's layout ends with the run, and the writer is finished after it. */
    if (!frame_layout_copy(&s->arena, layout, &s->layout)) return diag_no_memory(d);
    return result_writer_open(s->outputs->result, s->file->model, s->file->layout, &s->layout, &s->writer, d);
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
    fprintf(s->step_log.stream, "%s %s %d %d\n", number_exact(attempt->t + attempt->h).text,
            number_exact(attempt->h).text, attempt->result == MB_ACCEPTED, attempt->corrections);
}

static void note_step(void *context, double t, double seconds)
{
    stream *s = context;
    const simulate_outputs *outputs = s->outputs;
    const double h = t - s->last_time;
    s->last_time = t;
    if (outputs->times) step_times_add(outputs->times, h, seconds);
    if (s->timing_log.stream)
        fprintf(s->timing_log.stream, "%s %s %s\n", number_exact(t).text, number_rounded(h, 10).text,
                number_rounded(seconds, 6).text);
    if (outputs->progress) outputs->progress(outputs->context, t);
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

static mb_status check_log_name(const char *log, diag *d)
{
    if (!log || (legacy_file_of(log) == LEGACY_FILES && model_kind_of(log) == MODEL_KIND_NONE)) return MB_OK;
    diag_error(d, (diag_place){log, 0},
               "this is the name of a model or of FreeDyn's results, so no log is written there");
    diag_remedy(d, "choose another extension, such as .txt");
    return MB_BAD_INPUT;
}

static mb_status check_paths(stream *s, diag *d)
{
    const char *const paths[] = {s->outputs->result, s->outputs->step_log, s->outputs->timing_log};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const mb_status status = paths[i] ? refuse_input_as_output(s->file, paths[i], d) : MB_OK;
        if (status != MB_OK) return status;
        for (size_t k = 0; paths[i] && !text_equal(paths[i], "/dev/null") && k < i; k++) {
            if (!paths[k] || !text_equal(path_absolute(&s->arena, paths[i]), path_absolute(&s->arena, paths[k])))
                continue;
            diag_error(d, (diag_place){paths[i], 0}, "two outputs of the run would be written to this file");
            diag_remedy(d, "give each a name of its own");
            return MB_BAD_INPUT;
        }
    }
    return MB_OK;
}

static mb_status open_log(file_output *log, const char *path, const char *heading, diag *d)
{
    const mb_status status = path ? file_output_open(log, path, d) : MB_OK;
    if (log->stream) fputs(heading, log->stream);
    return status;
}

static mb_status first_failure(mb_status earlier, mb_status later)
{
    return earlier != MB_OK ? earlier : later;
}

/* The logs are kept whatever became of the run, since they tell why it failed. */
static mb_status run(stream *s, mb_statistics *statistics, diag *d)
{
    const mb_run_options options = {
        .should_stop = should_stop, .log_attempt = s->step_log.stream ? log_attempt : NULL, .context = s};
    const mb_observer observer = {.row_parts = result_writer_parts(s->outputs->result, s->file->layout),
                                  .begin = open_result,
                                  .row = write_row,
                                  .timed = note_step,
                                  .context = s};
    mb_status status = mb_run(s->file->model, &options, &observer, statistics, d);
    if (s->writer && !s->write_failed)
        status = first_failure(status, result_writer_finish(s->writer, status == MB_OK, d));
    if (s->step_log.stream) status = first_failure(status, file_output_commit(&s->step_log, d));
    if (s->timing_log.stream) status = first_failure(status, file_output_commit(&s->timing_log, d));
    return status;
}

mb_status simulate_to_files(const model_file *file, const simulate_outputs *outputs, mb_statistics *statistics, diag *d)
{
    stream s = {.file = file, .outputs = outputs};
    *statistics = (mb_statistics){0};
    mb_status status = check_paths(&s, d);
    if (status == MB_OK) status = check_log_name(outputs->step_log, d);
    if (status == MB_OK) status = check_log_name(outputs->timing_log, d);
    if (status == MB_OK) status = open_log(&s.step_log, outputs->step_log, "t h accepted iterations\n", d);
    if (status == MB_OK) status = open_log(&s.timing_log, outputs->timing_log, "t h seconds\n", d);
    if (status == MB_OK) status = run(&s, statistics, d);
    file_output_abandon(&s.step_log);
    result_writer_free(s.writer);
    arena_free(&s.arena);
    return status;
}
