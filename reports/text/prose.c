#include "reports/text/prose.h"

#include <string.h>

#include "base/number.h"
#include "reports/text/escape.h"

/* The length, with both backquotes, of the code at `at` in the text that begins at `start`; 0 if there is none. It
 * stands apart from the words around it, and has no character that would need an escape. */
static size_t code_length(const char *start, const char *at)
{
    if (*at != '`' || (at > start && !strchr(" (", at[-1]))) return 0;
    const size_t inner = strspn(at + 1, "abcdefghijklmnopqrstuvwxyz0123456789_-: ");
    return inner > 0 && at[inner + 1] == '`' && strchr(" .,;:)", at[inner + 2]) ? inner + 2 : 0;
}

/* The length of "2e-05" or "4.7 %" at the start of a text; 0 for anything else. A browser would end a line within such
 * a figure, and "2e-" above "05" is easily misread. */
static size_t breakable_length(const char *text)
{
    double value;
    const size_t length = *text >= '0' && *text <= '9' ? number_scan(text, &value) : 0;
    if (length && text_starts_with(text + length, " %")) return length + strlen(" %");
    return memchr(text, '-', length) ? length : 0;
}

void prose_html(text_buffer *out, const char *text)
{
    text_buffer escaped = {0};
    escape_html(&escaped, text);
    const char *start = text_view(&escaped);
    for (const char *at = start; *at;) {
        const size_t code = code_length(start, at), figure = breakable_length(at);
        if (code)
            text_format(out, "<code>%.*s</code>", (int)code - 2, at + 1);
        else if (figure)
            text_format(out, "<span class=\"whole\">%.*s</span>", (int)figure, at);
        else
            text_add_char(out, *at);
        at += code ? code : figure ? figure : 1;
    }
    out->failed |= escaped.failed;
    text_free(&escaped);
}

void prose_markdown(text_buffer *out, const char *text)
{
    text_buffer words = {0}; /* since the last code */
    for (const char *at = text; at && *at;) {
        const size_t code = code_length(text, at);
        if (!code) {
            text_add_char(&words, *at++);
            continue;
        }
        escape_markdown(out, text_view(&words));
        out->failed |= words.failed;
        text_clear(&words);
        text_add_slice(out, at, code);
        at += code;
    }
    escape_markdown(out, text_view(&words));
    out->failed |= words.failed;
    text_free(&words);
}
