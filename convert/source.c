/* convert/source.c: splitting an .fds file into lines, and lines into key, value and comment. */
#include "convert/source.h"

#include <string.h>

#include "base/path.h"
#include "base/text.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static void add_line(arena *a, fds_source *source, fds_raw_line raw)
{
    const int number = (int)source->raw.count;
    const size_t mark = number == 1 && source->encoding == FILE_UTF8_BOM ? strlen(BYTE_ORDER_MARK) : 0;
    if (strspn(raw.start + mark, " \t\r") + mark >= raw.length) return;
    const char *bytes = arena_slice(a, raw.start + mark, raw.length - mark);
    char *text = bytes ? text_to_utf8(a, bytes) : NULL;
    if (!text) return;
    text = text_trim(text);
    for (char *c = text; *c; c++)
        if (((unsigned char)*c < ' ' && *c != '\t') || *c == '\x7F') *c = '?';
    char *comment = strchr(text, '%');
    if (comment) *comment++ = '\0';
    text = text_trim(text);
    char *key = *text ? arena_text(a, text) : NULL;
    fds_line *line = key ? ARENA_PUSH(a, source->lines) : NULL;
    if (!line) return;
    const bool has_equals = strchr(key, '=') != NULL;
    char *value = key + strcspn(key, has_equals ? "=" : " \t");
    if (*value) *value++ = '\0';
    *line = (fds_line){number, text, text_trim(key), text_trim(value), has_equals, comment};
}

static void split_lines(arena *a, fds_source *source, const char *text)
{
    source->carriage_returns = strchr(text, '\r') && !strchr(text, '\n');
    while (*text && !a->failed) {
        const size_t length = strcspn(text, source->carriage_returns ? "\r" : "\n");
        fds_raw_line *raw = ARENA_PUSH(a, source->raw);
        if (!raw) return;
        *raw = (fds_raw_line){text, length > 0 && text[length - 1] == '\r' ? length - 1 : length};
        add_line(a, source, *raw);
        text += length + (text[length] != '\0');
    }
}

static mb_status refuse_other_kinds(const fds_source *source, diag *d)
{
    const fds_line *project = NULL, *fire = NULL;
    for (size_t i = 0; i < source->lines.count; i++) {
        const fds_line *line = &source->lines.items[i];
        if (text_equal_any_case(line->key, "Body") && !line->has_equals) return MB_OK;
        if (!project && line->text[0] == '$' && strchr(line->text, ':')) project = line;
        if (!fire && (text_starts_with(line->text, "&HEAD") || text_starts_with(line->text, "&MESH"))) fire = line;
    }
    if (fire) {
        diag_error(d, (diag_place){source->path, fire->number},
                   "this is an input file of the Fire Dynamics Simulator, which also uses the extension .fds");
        diag_remedy(d, "it is no FreeDyn model, so leave it out");
        diag_cause(d, "belong to the Fire Dynamics Simulator");
    } else if (project || path_has_extension(source->path, ".fdd")) {
        diag_error(d, (diag_place){source->path, project ? project->number : 0},
                   "this is a project of FreeDyn's graphical interface (.fdd), not the model for its solver");
        diag_remedy(d, "open it in FreeDyn and export the .fds file");
        diag_cause(d, "are FreeDyn projects, not solver models");
    } else {
        return MB_OK;
    }
    return MB_BAD_INPUT;
}

mb_status fds_source_read(arena *a, const char *path, fds_source *source, diag *d)
{
    source->path = path;
    file_content content;
    mb_status status = file_read_text(a, path, DIAG_NOWHERE, &content, d);
    if (status != MB_OK) return status;
    source->encoding = content.encoding;
    if (source->encoding != FILE_UTF16) status = file_read_bytes(a, path, DIAG_NOWHERE, &content, d);
    if (status != MB_OK) return status;
    split_lines(a, source, content.data);
    return a->failed ? diag_no_memory(d) : refuse_other_kinds(source, d);
}

const char *fds_source_raw_value(arena *a, const fds_source *source, const fds_line *line)
{
    const fds_raw_line raw = source->raw.items[line->number - 1];
    char *text = arena_slice(a, raw.start, raw.length);
    if (!text || !line->has_equals) return line->value;
    text[strcspn(text, "%")] = '\0';
    char *equals = strchr(text, '=');
    return equals ? text_trim(equals + 1) : line->value;
}
