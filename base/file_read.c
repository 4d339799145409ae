/* base/file_read.c: files read whole, or by lines. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/encoding.h"
#include "base/file.h"

enum { PIECE_SIZE = 1 << 16 };

struct file_lines {
    FILE *stream;
    char *path;
    encoding_decoder decoder;
    text_buffer decoded, converted;
    size_t start; /* of the next line in `decoded` */
    int number;
    char piece[PIECE_SIZE];
};

static mb_status cannot_read(const char *path, diag_place wanted_by, const char *reason, const char *remedy, diag *d)
{
    if (wanted_by.file)
        diag_error(d, wanted_by, "cannot read \"%s\": %s", path, reason);
    else
        diag_error(d, (diag_place){path, 0}, "cannot read this file: %s", reason);
    if (remedy) diag_remedy(d, "%s", remedy);
    diag_cause(d, "cannot read a file");
    return MB_IO_ERROR;
}

mb_status file_input_failed(const char *path, diag *d)
{
    return cannot_read(path, DIAG_NOWHERE, strerror(errno), NULL, d);
}

static mb_status not_text(diag_place where, diag *d)
{
    diag_error(d, where, "this is not a text file: it holds a NUL byte");
    diag_remedy(d, "check that it is the right file, and save it as UTF-8 text");
    diag_cause(d, "have a file that is not text");
    return MB_BAD_INPUT;
}

mb_status file_input_open(const char *path, diag_place wanted_by, FILE **stream, diag *d)
{
    *stream = NULL;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a pipe must not make us wait */
    if (descriptor < 0) {
        const char *remedy = errno == EACCES ? "check its permissions" : "check its name and folder";
        return cannot_read(path, wanted_by, strerror(errno), remedy, d);
    }
    struct stat about = {0};
    const bool regular = fstat(descriptor, &about) == 0 && S_ISREG(about.st_mode);
    if (regular) *stream = fdopen(descriptor, "rb");
    if (*stream) return MB_OK;
    close(descriptor);
    if (regular) return diag_no_memory(d);
    return cannot_read(path, wanted_by, S_ISDIR(about.st_mode) ? "it is a folder" : "it is a device or a pipe",
                       "name an ordinary file", d);
}

static mb_status read_stream(arena *a, FILE *stream, const char *path, diag_place wanted_by, file_content *out, diag *d)
{
    struct stat about;
    if (fstat(fileno(stream), &about) != 0) return cannot_read(path, wanted_by, strerror(errno), NULL, d);
    const size_t size = (size_t)about.st_size;
    if (size > FILE_SIZE_LIMIT) {
        cannot_read(path, wanted_by, "it is too large", NULL, d);
        diag_remedy(d, "the limit is %zu MiB", FILE_SIZE_LIMIT >> 20);
        return MB_BAD_INPUT;
    }
    char *data = arena_alloc(a, size + 1, 1);
    if (!data) return diag_no_memory(d);
    const size_t length = fread(data, 1, size + 1, stream);
    if (ferror(stream)) return cannot_read(path, wanted_by, strerror(errno), NULL, d);
    if (length != size) return cannot_read(path, wanted_by, "its size changed meanwhile", "try again", d);
    *out = (file_content){data, length, FILE_UTF8};
    return MB_OK;
}

mb_status file_read_bytes(arena *a, const char *path, diag_place wanted_by, file_content *out, diag *d)
{
    *out = (file_content){0};
    FILE *stream = NULL;
    mb_status status = file_input_open(path, wanted_by, &stream, d);
    if (status != MB_OK) return status;
    status = read_stream(a, stream, path, wanted_by, out, d);
    fclose(stream);
    return status;
}

static mb_status keep_text(arena *a, const char *path, const text_buffer *decoded, file_content *out, diag *d)
{
    if (decoded->failed) return diag_no_memory(d);
    const char *text = text_view(decoded);
    if (strlen(text) < decoded->length) {
        int line = 1;
        for (; *text; text++)
            line += *text == '\n';
        return not_text((diag_place){path, line}, d);
    }
    out->data = text_to_utf8(a, text);
    if (!out->data) return diag_no_memory(d);
    out->length = strlen(out->data);
    if (out->length != decoded->length) out->encoding = FILE_WINDOWS_1252;
    return MB_OK;
}

mb_status file_read_text(arena *a, const char *path, diag_place wanted_by, file_content *out, diag *d)
{
    arena scratch = {0};
    file_content raw = {0};
    encoding_decoder decoder = {0};
    text_buffer decoded = {0};
    mb_status status = file_read_bytes(&scratch, path, wanted_by, &raw, d);
    if (status == MB_OK) encoding_decode(&decoder, raw.data, raw.length, &decoded);
    arena_free(&scratch);
    *out = (file_content){.encoding = decoder.encoding};
    if (status == MB_OK) status = keep_text(a, path, &decoded, out, d);
    text_free(&decoded);
    return status;
}

mb_status file_lines_open(const char *path, file_lines **out, diag *d)
{
    file_lines *lines = calloc(1, sizeof *lines);
    if (lines) lines->path = strdup(path);
    const mb_status status =
        lines && lines->path ? file_input_open(path, DIAG_NOWHERE, &lines->stream, d) : diag_no_memory(d);
    if (status != MB_OK) file_lines_close(lines);
    *out = status == MB_OK ? lines : NULL;
    return status;
}

/* Drops the lines already given out, and decodes one more piece of the file. */
static mb_status refill(file_lines *lines, diag *d)
{
    text_buffer *decoded = &lines->decoded;
    if (lines->start) {
        decoded->length -= lines->start;
        memmove(decoded->data, decoded->data + lines->start, decoded->length + 1);
        lines->start = 0;
    }
    const size_t length = fread(lines->piece, 1, sizeof lines->piece, lines->stream);
    if (ferror(lines->stream)) return file_input_failed(lines->path, d);
    encoding_decode(&lines->decoder, lines->piece, length, decoded);
    return decoded->failed ? diag_no_memory(d) : MB_OK;
}

/* Reads on until the next line is all in `decoded`, and measures it. */
static mb_status find_line_end(file_lines *lines, file_line *line, diag *d)
{
    const diag_place where = {lines->path, line->number};
    for (;;) {
        const char *text = text_view(&lines->decoded) + lines->start;
        line->length += strcspn(text + line->length, "\n");
        line->complete = text[line->length] == '\n';
        if (line->length > FILE_LINE_LIMIT) {
            diag_error(d, where, "this line is longer than the limit of %zu MiB", FILE_LINE_LIMIT >> 20);
            diag_remedy(d, "check that it is the right file");
            return MB_BAD_INPUT;
        }
        if (line->complete) return MB_OK;
        if (lines->start + line->length < lines->decoded.length) return not_text(where, d);
        if (feof(lines->stream)) return MB_OK;
        const mb_status status = refill(lines, d);
        if (status != MB_OK) return status;
    }
}

mb_status file_lines_next(file_lines *lines, file_line *line, diag *d)
{
    *line = (file_line){.number = lines->number + (lines->number < INT_MAX)};
    const mb_status status = find_line_end(lines, line, d);
    if (status != MB_OK || (!line->length && !line->complete)) return status;
    char *text = lines->decoded.data + lines->start;
    text[line->length] = '\0';
    lines->start += line->length + line->complete;
    lines->number = line->number;
    if (!encoding_is_utf8(text, line->length)) {
        text_clear(&lines->converted);
        encoding_add_windows_1252(&lines->converted, text, line->length);
        if (lines->converted.failed) return diag_no_memory(d);
        text = lines->converted.data;
        line->length = lines->converted.length;
    }
    line->text = text;
    return MB_OK;
}

void file_lines_close(file_lines *lines)
{
    if (!lines) return;
    if (lines->stream) fclose(lines->stream);
    text_free(&lines->decoded);
    text_free(&lines->converted);
    free(lines->path);
    free(lines);
}
