#include "base/text.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "base/format.h"

static bool make_room(text_buffer *b, size_t extra)
{
    if (b->failed) return false;
    if (extra < b->capacity - b->length) return true;
    const size_t capacity = b->length + (extra > b->length ? extra : b->length) + 64;
    char *data = extra < SIZE_MAX / 4 ? realloc(b->data, capacity) : NULL;
    b->failed = !data;
    if (!data) return false;
    b->data = data;
    b->capacity = capacity;
    return true;
}

void text_add(text_buffer *b, const char *text)
{
    text_add_slice(b, text, strlen(text));
}

void text_add_slice(text_buffer *b, const char *text, size_t length)
{
    if (!make_room(b, length)) return;
    if (length) memcpy(b->data + b->length, text, length);
    b->length += length;
    b->data[b->length] = '\0';
}

void text_add_char(text_buffer *b, char c)
{
    text_add_slice(b, &c, 1);
}

void text_format(text_buffer *b, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_new_list(format, arguments);
    va_end(arguments);
    if (text)
        text_add(b, text);
    else
        b->failed = true;
    free(text);
}

const char *text_view(const text_buffer *b)
{
    return b->data ? b->data : "";
}

void text_clear(text_buffer *b)
{
    b->length = 0;
    if (b->data) b->data[0] = '\0';
}

void text_free(text_buffer *b)
{
    free(b->data);
    *b = (text_buffer){0};
}

static int lower_case(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool text_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool text_equal_any_case(const char *a, const char *b)
{
    if (!a || !b) return a == b;
    for (; lower_case(*a) == lower_case(*b); a++, b++)
        if (!*a) return true;
    return false;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
    const size_t length = strlen(text), tail = strlen(suffix);
    return tail <= length && strcmp(text + length - tail, suffix) == 0;
}

char *text_trim(char *text)
{
    static const char blanks[] = " \t\r\n";
    text += strspn(text, blanks);
    size_t length = strlen(text);
    while (length && strchr(blanks, text[length - 1]))
        length--;
    text[length] = '\0';
    return text;
}

enum { LONGEST_WORD = 64 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The fewest insertions, deletions, replacements and swaps of neighbours that turn a into b, letter case aside. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][LONGEST_WORD + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            const int x = lower_case(a[i - 1]), y = lower_case(b[j - 1]);
            row[j] = smaller(smaller(row[j - 1], above[j]) + 1, above[j - 1] + (x != y));
            if (i > 1 && j > 1 && x == lower_case(b[j - 2]) && y == lower_case(a[i - 2]))
                row[j] = smaller(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

const char *text_closest(const char *word, const char *const *candidates, size_t count)
{
    const size_t length = strlen(word);
    if (length > LONGEST_WORD) return NULL;
    const char *best = NULL;
    size_t too_far = smaller((length + 1) / 3, 3) + 1; /* one slip in three letters, and three at most */
    for (size_t i = 0; i < count; i++) {
        if (!candidates[i] || strlen(candidates[i]) > LONGEST_WORD) continue;
        const size_t distance = edit_distance(word, length, candidates[i], strlen(candidates[i]));
        if (distance >= too_far) continue;
        too_far = distance;
        best = candidates[i];
    }
    return best;
}

char *text_to_utf8(arena *a, const char *bytes)
{
    if (!bytes || encoding_is_utf8(bytes, strlen(bytes))) return arena_text(a, bytes);
    text_buffer converted = {0};
    encoding_add_windows_1252(&converted, bytes, strlen(bytes));
    if (converted.failed) a->failed = true;
    char *text = converted.failed ? NULL : arena_text(a, converted.data);
    text_free(&converted);
    return text;
}
