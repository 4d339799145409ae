/* results/writer.c: which files a run writes, the rows of a CSV, and what may be replaced. */
#include "results/writer.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/path.h"
#include "results/legacy_source.h"
#include "results/legacy_write.h"

struct result_writer {
    arena arena;
    const char *path;
    const frame_layout *frames;
    bool is_csv;
    double last_time;
    file_output outputs[LEGACY_FILES]; /* a CSV takes the first */
    legacy_printer printers[LEGACY_FILES];
};

static unsigned files_for(const char *path, const legacy_layout *layout)
{
    return LEGACY_HAS(legacy_file_of(path)) | LEGACY_HAS(LEGACY_SRF) | LEGACY_HAS(LEGACY_VRF) | LEGACY_HAS(LEGACY_MRF) |
           (layout ? layout->wanted : 0);
}

unsigned result_writer_parts(const char *path, const legacy_layout *layout)
{
    unsigned parts = FRAME_HAS(FRAME_CHANNEL); /* the outputs, which an .mrf lists, are among them */
    for (legacy_file file = 0; legacy_file_of(path) != LEGACY_FILES && file < LEGACY_FILES; file++)
        if (files_for(path, layout) & LEGACY_HAS(file)) parts |= FRAME_HAS(legacy_format_of(file)->part);
    return parts;
}

/* A name is quoted if it holds a separator, or if a spreadsheet would take it for a formula or a number. */
static void print_column_name(const char *name, FILE *stream)
{
    const bool quoted = strpbrk(name, ",;\"\t\r\n") || strchr("=+-@ ", *name);
    fputs(quoted ? ",\"" : ",", stream);
    if (*name && strchr("=+-@", *name)) fputc(' ', stream); /* the reader trims it */
    for (; *name; name++) {
        if (*name == '"') fputc('"', stream);
        fputc(*name, stream);
    }
    if (quoted) fputc('"', stream);
}

static mb_status refuse_input_of_model(const mb_model *model, const char *path, diag *d)
{
    for (size_t i = 0; model && i <= model->data_files.count; i++) {
        const char *input = i < model->data_files.count ? model->data_files.items[i] : model->path;
        if (!input || !file_same(input, path)) continue;
        diag_error(d, (diag_place){path, 0}, "the model reads this file, so the results may not replace it");
        diag_remedy(d, "give them another name");
        return MB_BAD_INPUT;
    }
    return MB_OK;
}

static mb_status open_csv(result_writer *writer, const mb_model *model, diag *d)
{
    if (*path_extension(writer->path) && !path_has_extension(writer->path, ".csv")) {
        diag_error(d, (diag_place){writer->path, 0}, "results cannot be written in this format");
        diag_remedy(d, "name a .csv, or one of FreeDyn's .srf, .vrf, .arf, .mrf, .frf, .crf and .lrf");
        return MB_BAD_INPUT;
    }
    mb_status status = refuse_input_of_model(model, writer->path, d);
    if (status == MB_OK) status = file_output_open(&writer->outputs[0], writer->path, d);
    if (status != MB_OK) return status;
    FILE *stream = writer->outputs[0].stream;
    fputc('t', stream);
    for (size_t i = 0; i < writer->frames->width[FRAME_CHANNEL]; i++)
        print_column_name(writer->frames->names[FRAME_CHANNEL][i], stream);
    fputc('\n', stream);
    return MB_OK;
}

static void print_csv_row(const result_writer *writer, const frame *row)
{
    FILE *stream = writer->outputs[0].stream;
    char text[4096];
    size_t length = number_print_general(text, row->t, 10);
    for (size_t i = 0; i < writer->frames->width[FRAME_CHANNEL]; i++) {
        if (length + 1 + NUMBER_TEXT_SIZE > sizeof text) {
            fwrite_unlocked(text, 1, length, stream);
            length = 0;
        }
        text[length++] = ',';
        length += number_print_general(text + length, row->part[FRAME_CHANNEL][i], 17);
    }
    text[length++] = '\n';
    fwrite_unlocked(text, 1, length, stream);
}

/* FreeDyn's results are the evidence that a migration rests on. Ours may neither replace them nor mix with them. */
static mb_status refuse_foreign_siblings(arena *a, const char *path, diag *d)
{
    for (legacy_file file = 0; file < LEGACY_FILES; file++) {
        const char *sibling = legacy_sibling(a, path, legacy_extension(file));
        if (!sibling) continue;
        legacy_source source;
        const bool ours = legacy_source_open(a, sibling, file, &source, NULL) == MB_OK && source.ours;
        file_lines_close(source.lines);
        if (ours) continue;
        diag_error(d, (diag_place){sibling, 0},
                   "plumbline did not write this file, and never replaces FreeDyn's results");
        diag_remedy(d, "write under another name or into another folder");
        return MB_BAD_INPUT;
    }
    return a->failed ? diag_no_memory(d) : MB_OK;
}

static mb_status open_legacy(result_writer *writer, const mb_model *model, const legacy_layout *layout, diag *d)
{
    arena *a = &writer->arena;
    model_outline outline;
    legacy_layout *derived = ARENA_NEW(a, legacy_layout, 1);
    const char *stem = path_stem(a, writer->path);
    mb_status status = refuse_foreign_siblings(a, writer->path, d);
    /* Every earlier sibling is replaced or removed, and one of them may be the model's initial state. */
    for (legacy_file file = 0; status == MB_OK && file < LEGACY_FILES; file++) {
        const char *earlier = legacy_sibling(a, writer->path, legacy_extension(file));
        if (earlier) status = refuse_input_of_model(model, earlier, d);
    }
    if (status == MB_OK) status = outline_build(a, model, &outline, d);
    if (status == MB_OK && !layout) status = legacy_layout_from_outline(a, &outline, derived, d);
    if (!layout) layout = derived;
    const time_t now = time(NULL);
    for (legacy_file file = 0; status == MB_OK && file < LEGACY_FILES; file++) {
        const bool named = file == legacy_file_of(writer->path);
        const bool empty = (file == LEGACY_MRF || file == LEGACY_FRF) && legacy_entries_of(layout, file)->count == 0;
        if (!(files_for(writer->path, layout) & LEGACY_HAS(file)) || (empty && !named)) continue;
        const char *path = named ? writer->path : path_with_extension(a, writer->path, legacy_extension(file));
        if (!path) return diag_no_memory(d);
        status = legacy_printer_prepare(a, &outline, layout, writer->frames, path, &writer->printers[file], d);
        if (status == MB_OK) status = file_output_open(&writer->outputs[file], path, d);
        if (status == MB_OK) legacy_print_header(&writer->printers[file], stem, now, writer->outputs[file].stream);
    }
    return status;
}

mb_status result_writer_open(const char *path, const mb_model *model, const legacy_layout *layout,
                             const frame_layout *frames, result_writer **out, diag *d)
{
    *out = NULL;
    result_writer *writer = malloc(sizeof *writer);
    if (!writer) return diag_no_memory(d);
    *writer = (result_writer){.path = path, .frames = frames, .is_csv = legacy_file_of(path) == LEGACY_FILES};
    const mb_status status = writer->is_csv ? open_csv(writer, model, d) : open_legacy(writer, model, layout, d);
    if (status == MB_OK)
        *out = writer;
    else
        result_writer_free(writer);
    return status;
}

mb_status result_writer_add(result_writer *writer, const frame *row, diag *d)
{
    writer->last_time = row->t;
    for (legacy_file file = 0; file < LEGACY_FILES; file++) {
        file_output *output = &writer->outputs[file];
        if (!output->stream) continue;
        if (writer->is_csv)
            print_csv_row(writer, row);
        else
            legacy_print_frame(&writer->printers[file], row, output->stream);
        if (ferror(output->stream)) return file_output_commit(output, d); /* words the error, and leaves no file */
    }
    return MB_OK;
}

static const char *partial_path(arena *a, const char *path)
{
    const char *extension = path_extension(path);
    return arena_format(a, "%.*s" PARTIAL_SUFFIX "%s", (int)(strlen(path) - strlen(extension)), path, extension);
}

static mb_status mark_partial(result_writer *writer, const char *target, diag *d)
{
    if (writer->is_csv && writer->outputs[0].stream)
        fprintf(writer->outputs[0].stream, PARTIAL_LINE ": the run stopped after t = %s\n",
                number_rounded(writer->last_time, 10).text);
    const mb_status status = writer->is_csv ? MB_OK : refuse_foreign_siblings(&writer->arena, target, d);
    bool moved = false;
    for (legacy_file file = 0; status == MB_OK && file < LEGACY_FILES; file++) {
        file_output *output = &writer->outputs[file];
        if (!output->temporary) continue;
        if (!writer->is_csv) legacy_mark_partial(output->stream);
        const char *partial = partial_path(&writer->arena, output->path);
        char *owned = partial ? strdup(partial) : NULL;
        if (!owned) return diag_no_memory(d);
        free(output->path);
        output->path = owned;
        moved = true;
    }
    if (moved) diag_note(d, (diag_place){target, 0}, "the results up to t = %.10g are in this file", writer->last_time);
    return status;
}

mb_status result_writer_finish(result_writer *writer, bool complete, diag *d)
{
    arena *a = &writer->arena;
    const char *target = complete ? writer->path : partial_path(a, writer->path);
    if (!target) return diag_no_memory(d);
    mb_status status = MB_OK;
    if (!complete)
        status = mark_partial(writer, target, d);
    else if (!writer->is_csv)
        status = refuse_foreign_siblings(a, target, d); /* FreeDyn may have run meanwhile */
    for (legacy_file file = 0; status == MB_OK && file < LEGACY_FILES; file++) {
        file_output *output = &writer->outputs[file];
        if (output->stream && fflush(output->stream) != 0) status = file_output_commit(output, d);
    }
    for (legacy_file file = 0; status == MB_OK && file < LEGACY_FILES; file++) {
        if (writer->outputs[file].stream) {
            status = file_output_commit(&writer->outputs[file], d);
        } else if (!writer->is_csv) {
            const char *earlier = legacy_sibling(a, target, legacy_extension(file));
            if (earlier) remove(earlier); /* ours, and it would pass for a part of this run */
        }
    }
    return status;
}

void result_writer_free(result_writer *writer)
{
    if (!writer) return;
    for (legacy_file file = 0; file < LEGACY_FILES; file++)
        file_output_abandon(&writer->outputs[file]);
    arena_free(&writer->arena);
    free(writer);
}
