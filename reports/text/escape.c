#include "reports/text/escape.h"

#include <string.h>

#include "base/encoding.h"

static bool is_alphanumeric(char c)
{
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/* The bytes of the C0 or C1 control at `at`, or of U+FFFE or U+FFFF, which XML forbids; 0 for any other character. */
static size_t control_length(const char *text)
{
    const unsigned char *at = (const unsigned char *)text;
    if (at[0] < 0x20 || at[0] == 0x7f) return 1;
    if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0) return 2;
    return at[0] == 0xef && at[1] == 0xbf && at[2] >= 0xbe ? 3 : 0;
}

/* Adds the byte at `at` of the text that begins at `start`. */
typedef void byte_rule(text_buffer *out, const char *start, const char *at);

static void escape(text_buffer *out, const char *text, byte_rule *add)
{
    if (!text) return;
    text_buffer converted = {0};
    if (!encoding_is_utf8(text, strlen(text))) {
        encoding_add_windows_1252(&converted, text, strlen(text));
        text = text_view(&converted);
    }
    for (const char *at = text; *at;) {
        const size_t control = control_length(at);
        if (control)
            text_add_char(out, ' ');
        else
            add(out, text, at);
        at += control ? control : 1;
    }
    out->failed |= converted.failed;
    text_free(&converted);
}

static void add_plain(text_buffer *out, const char *start, const char *at)
{
    (void)start;
    text_add_char(out, *at);
}

static void add_html(text_buffer *out, const char *start, const char *at)
{
    static const char special[] = "<>&\"'";
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&#39;"};
    const char *found = strchr(special, *at);
    if (found)
        text_add(out, entities[found - special]);
    else
        add_plain(out, start, at);
}

/* An underscore within a word means nothing in CommonMark, so fast_rotor stays readable. */
static void add_markdown(text_buffer *out, const char *start, const char *at)
{
    const bool within_word = at > start && is_alphanumeric(at[-1]) && is_alphanumeric(at[1]);
    const bool numbers_a_list =
        strchr(".)", *at) && at[1] == ' ' && at > start && start + strspn(start, "0123456789") == at;
    if (strchr("<>&", *at)) {
        add_html(out, start, at);
        return;
    }
    if (strchr("\\`*[]|#~$", *at) || (*at == '_' && !within_word) || (at == start && strchr("-+=", *at)) ||
        numbers_a_list)
        text_add_char(out, '\\');
    text_add_char(out, *at);
}

static void add_csv(text_buffer *out, const char *start, const char *at)
{
    if (*at == '"') text_add_char(out, '"');
    add_plain(out, start, at);
}

/* Backquotes in a gnuplot string run a command, so all but letters go as octal escapes; a plain digit would be read as
 * part of the escape before it. Its SVG terminal takes "&#x" for an entity and passes it on; a zero-width space keeps
 * that text. */
static void add_gnuplot(text_buffer *out, const char *start, const char *at)
{
    if (is_alphanumeric(*at) && *at > '9')
        add_plain(out, start, at);
    else
        text_format(out, "\\%03o", (unsigned char)*at);
    if (at[0] == '&' && at[1] == '#') text_add(out, "\\342\\200\\213");
}

void escape_plain(text_buffer *out, const char *text)
{
    escape(out, text, add_plain);
}

void escape_html(text_buffer *out, const char *text)
{
    escape(out, text, add_html);
}

void escape_markdown(text_buffer *out, const char *text)
{
    escape(out, text, add_markdown);
}

void escape_csv(text_buffer *out, const char *text)
{
    if (!text || !*text) return;
    const bool formula = strchr("=+-@ ", *text) || control_length(text);
    const bool quoted = formula || strpbrk(text, ",;\"");
    if (quoted) text_add(out, formula ? "\"'" : "\"");
    escape(out, text, add_csv);
    if (quoted) text_add_char(out, '"');
}

void escape_gnuplot(text_buffer *out, const char *text)
{
    text_add_char(out, '"');
    escape(out, text, add_gnuplot);
    text_add_char(out, '"');
}

void escape_url(text_buffer *out, const char *path)
{
    for (const char *at = path; at && *at; at++) {
        if (is_alphanumeric(*at) || strchr("-._~", *at) || (*at == '/' && at > path))
            text_add_char(out, *at);
        else
            text_format(out, "%%%02X", (unsigned char)*at);
    }
}

size_t escape_width(const char *text)
{
    const size_t length = text ? strlen(text) : 0;
    if (!length || !encoding_is_utf8(text, length)) return length;
    size_t width = 0;
    for (size_t i = 0; i < length; i++)
        width += ((unsigned char)text[i] & 0xc0) != 0x80;
    return width;
}
