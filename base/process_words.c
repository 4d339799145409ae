/* base/process_words.c: commands as people type them. */
#include <string.h>

#include "base/process.h"
#include "base/text.h"

static const char blanks[] = " \t\r\n";

/* Copies one word without its quotes, and advances both cursors. False if a quote stays open. */
static bool read_word(const char **from, char **to)
{
    const char *at = *from;
    char quote = '\0';
    for (; *at && (quote || !strchr(blanks, *at)); at++) {
        if (*at == quote)
            quote = '\0';
        else if (!quote && (*at == '\'' || *at == '"'))
            quote = *at;
        else if (*at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`", at[1]))))
            *(*to)++ = *++at;
        else
            *(*to)++ = *at;
    }
    *(*to)++ = '\0';
    *from = at;
    return !quote;
}

mb_status process_split(arena *a, const char *command, const char ***words, size_t *count, diag *d)
{
    *words = NULL;
    *count = 0;
    char *letters = arena_alloc(a, strlen(command) + 1, 1);
    const char **list = ARENA_NEW(a, const char *, strlen(command) / 2 + 2);
    if (!letters || !list) return diag_no_memory(d);
    size_t found = 0;
    for (const char *at = command + strspn(command, blanks); *at; at += strspn(at, blanks)) {
        list[found++] = letters;
        if (read_word(&at, &letters)) continue;
        diag_error(d, DIAG_NOWHERE, "a quote is not closed in the command: %s", command);
        diag_remedy(d, "close it, or put a backslash before it");
        return MB_BAD_INPUT;
    }
    if (!found) {
        diag_error(d, DIAG_NOWHERE, "the command is empty");
        diag_remedy(d, "name a program to run");
        return MB_BAD_INPUT;
    }
    *words = list;
    *count = found;
    return MB_OK;
}

char *process_quote(arena *a, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
    if (!word || (*word && !word[strspn(word, plain)])) return arena_text(a, word);
    text_buffer inner = {0};
    for (; *word; word++) {
        if (*word == '\'')
            text_add(&inner, "'\\''");
        else
            text_add_char(&inner, *word);
    }
    if (inner.failed) a->failed = true;
    char *quoted = inner.failed ? NULL : arena_format(a, "'%s'", text_view(&inner));
    text_free(&inner);
    return quoted;
}
