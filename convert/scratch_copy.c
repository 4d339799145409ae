/* convert/scratch_copy.c: a copy of a model on which FreeDyn writes all its result files. */
#include <string.h>
#include <strings.h>

#include "base/path.h"
#include "base/text.h"
#include "convert/source.h"

/* Put first in their blocks, where they win over the file's own. */
static const char all_outputs[] = "WriteStateResultFile = yes\r\nWriteVelocityResultFile = yes\r\n"
                                  "WriteAccelerationResultFile = yes\r\nWriteMeasureResultFile = yes\r\n"
                                  "WriteForceResultFile = yes\r\nWriteConstraintForceResultFile = yes\r\n"
                                  "WriteExtConstraintLagrangeResultFile = yes\r\n";
static const char scaling[] = "UsePardisoScalingAndMatching = yes\r\n";

/* A model may name any file on this machine, so only valid data is copied. The header of a table is not data. */
static mb_status write_data(const fds_data_file *file, const char *path, diag *d)
{
    const char *start = file->content.data, *end = start + file->content.length;
    if (!file->rows) return file_write(path, start, file->node ? file->content.length : 0, d);
    text_buffer text = {0};
    for (const char *c = start; c < file->rows; c++)
        if (*c == '\n') text_add(&text, "header\r\n");
    text_add_slice(&text, file->rows, (size_t)(end - file->rows));
    const mb_status status = text.failed ? diag_no_memory(d) : file_write(path, text_view(&text), text.length, d);
    text_free(&text);
    return status;
}

/* FreeDyn would run the code in it. The importer refuses a block that needs one, so this line has no part in the model.
 */
static bool names_library(fds_raw_line raw)
{
    static const char *const keys[] = {"Path2Dll", "Path2TireDll"};
    for (size_t at = 0; at < raw.length && raw.start[at] != '%'; at++)
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            if (strncasecmp(raw.start + at, keys[i], strlen(keys[i])) == 0) return true;
    return false;
}

/* Copies the data files, and fills `names` by line. */
static mb_status copy_data(arena *a, const fds_source *source, const char *fds_path, const char **names, diag *d)
{
    const char *folder = path_folder(a, fds_path);
    for (size_t i = 0; i < source->files.count; i++) {
        const fds_data_file *file = source->files.items[i];
        names[file->line - 1] = arena_format(a, "data_of_line_%d%s", file->line, file->extension);
        const char *path = path_join(a, folder, names[file->line - 1]);
        const mb_status status = a->failed ? diag_no_memory(d) : write_data(file, path, d);
        if (status != MB_OK) return status;
    }
    return MB_OK;
}

mb_status fds_write_scratch_copy(const fds_model *model, const char *fds_path, bool scaled, diag *d)
{
    const fds_source *source = model->source;
    if (file_same(source->path, fds_path)) {
        diag_error(d, (diag_place){fds_path, 0}, "the copy for FreeDyn would replace the model itself");
        diag_remedy(d, "give it a folder of its own");
        return MB_BAD_INPUT;
    }
    arena a = {0};
    text_buffer text = {0};
    const char **names = ARENA_NEW(&a, const char *, source->raw.count);
    mb_status status = names ? copy_data(&a, source, fds_path, names, d) : diag_no_memory(d);
    for (size_t i = 0; status == MB_OK && i < source->raw.count; i++) {
        const fds_raw_line raw = names_library(source->raw.items[i]) ? (fds_raw_line){"", 0} : source->raw.items[i];
        const char *equals = names[i] ? memchr(raw.start, '=', raw.length) : NULL;
        text_add_slice(&text, raw.start, equals ? (size_t)(equals - raw.start) : raw.length);
        if (equals) text_format(&text, "= %s", names[i]);
        text_add(&text, "\r\n");
        if ((int)i + 1 == source->settings.simulation_line) text_add(&text, all_outputs);
        if (scaled && (int)i + 1 == source->settings.solver_line) text_add(&text, scaling);
    }
    if (status == MB_OK)
        status = text.failed ? diag_no_memory(d) : file_write(fds_path, text_view(&text), text.length, d);
    text_free(&text);
    arena_free(&a);
    return status;
}
