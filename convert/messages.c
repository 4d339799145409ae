/* convert/messages.c: remarks and errors of a pass. */
#include <stdlib.h>
#include <string.h>

#include "base/format.h"
#include "convert/importer.h"

enum { QUOTE_LIMIT = 100, ERROR_LIMIT = 20, CANDIDATE_LIMIT = 64 };

const char *fds_text(fds_importer *in, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *formatted = format_new_list(format, arguments);
    va_end(arguments);
    const char *text = arena_text(in->arena, formatted);
    free(formatted);
    if (!text) in->arena->failed = true;
    return text ? text : "";
}

const char *fds_quote(fds_importer *in, const char *text)
{
    size_t length = strnlen(text, QUOTE_LIMIT);
    while (length > 0 && ((unsigned char)text[length] & 0xC0) == 0x80)
        length--; /* inside a character */
    return fds_text(in, "\"%.*s%s\"", (int)length, text, text[length] ? "..." : "");
}

void fds_remark_at(fds_importer *in, int line, fds_remark_kind kind, const char *freedyn, const char *meant)
{
    if (in->model->remarks.count > 0) {
        const fds_remark *last = &in->model->remarks.items[in->model->remarks.count - 1];
        if (last->line == line && text_equal(last->freedyn, freedyn)) return;
    }
    fds_remark *remark = ARENA_PUSH(in->arena, in->model->remarks);
    if (remark) *remark = (fds_remark){line, kind, freedyn, meant};
}

void fds_error(fds_importer *in, int line, const char *cause, const char *message, const char *remedy)
{
    if (in->errors.count >= ERROR_LIMIT) return;
    diag_error(&in->errors, (diag_place){in->source->path, line}, "%s", message);
    diag_remedy(&in->errors, "%s", remedy);
    diag_cause(&in->errors, cause);
}

void fds_beyond_us(fds_importer *in, int line, const char *cause, const char *message, const char *remedy)
{
    if (in->errors.count == 0) in->beyond_us = true;
    fds_error(in, line, cause, message, remedy);
}

void fds_needs_extension(fds_importer *in, const char *what)
{
    if (!in->extension) in->extension = what;
}

/* Of equally close candidates text_closest takes one by position, so asking in both orders shows a tie. */
const char *fds_closest(const char *word, const char *const *candidates, size_t count)
{
    const char *reversed[CANDIDATE_LIMIT];
    if (count == 0 || count > CANDIDATE_LIMIT) return NULL;
    for (size_t i = 0; i < count; i++) {
        if (text_equal_any_case(word, candidates[i])) return candidates[i];
        reversed[i] = candidates[count - 1 - i];
    }
    const char *closest = text_closest(word, candidates, count);
    return text_equal(closest, text_closest(word, reversed, count)) ? closest : NULL;
}
