/* base/text.h: building and inspecting strings. Nothing depends on the locale. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H
#include "base/arena.h"

/* A string that grows, starting as {0}. Without memory `failed` is set and stays set. */
typedef struct {
    char *data;
    size_t length, capacity;
    bool failed;
} text_buffer;

void text_add(text_buffer *b, const char *text);
void text_add_slice(text_buffer *b, const char *text, size_t length);
void text_add_char(text_buffer *b, char c);
void text_format(text_buffer *b, const char *format, ...) PRINTF_LIKE(2, 3);
const char *text_view(const text_buffer *b); /* never NULL; valid until the next change */
void text_clear(text_buffer *b);
void text_free(text_buffer *b);

bool text_equal(const char *a, const char *b); /* two NULLs are equal */
bool text_equal_any_case(const char *a, const char *b);
bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);
char *text_trim(char *text); /* in place: blanks, tabs and line ends at both ends */
/* The candidate that `word` is most likely a misspelling of, or NULL if none is close: for "did you mean". */
const char *text_closest(const char *word, const char *const *candidates, size_t count);
/* Valid UTF-8 as it is; anything else read as Windows-1252. */
char *text_to_utf8(arena *a, const char *bytes);
#endif
