#include "base/diag.h"

#include <stdlib.h>
#include <string.h>

#include "base/format.h"

static bool make_room(diag *d)
{
    if (d->count < d->capacity) return true;
    const size_t capacity = d->capacity ? 2 * d->capacity : 8;
    diag_entry *entries = realloc(d->entries, capacity * sizeof *entries);
    if (!entries) return false;
    d->entries = entries;
    d->capacity = capacity;
    return true;
}

/* Takes over `message`. */
static void add(diag *d, diag_level level, diag_place where, char *message)
{
    char *file = where.file ? strdup(where.file) : NULL;
    if (message && (file || !where.file) && make_room(d)) {
        d->entries[d->count++] = (diag_entry){.level = level, .file = file, .line = where.line, .message = message};
        return;
    }
    free(file);
    free(message);
    d->lost = true;
}

void diag_error(diag *d, diag_place where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (d) add(d, DIAG_ERROR, where, format_new_list(format, arguments));
    va_end(arguments);
}

void diag_warning(diag *d, diag_place where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (d) add(d, DIAG_WARNING, where, format_new_list(format, arguments));
    va_end(arguments);
}

void diag_note(diag *d, diag_place where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (d) add(d, DIAG_NOTE, where, format_new_list(format, arguments));
    va_end(arguments);
}

/* After a loss, the last entry stored may not be the one that the caller means. */
static diag_entry *last_entry(diag *d)
{
    return d && d->count && !d->lost ? &d->entries[d->count - 1] : NULL;
}

void diag_remedy(diag *d, const char *format, ...)
{
    diag_entry *entry = last_entry(d);
    if (!entry) return;
    va_list arguments;
    va_start(arguments, format);
    char *remedy = format_new_list(format, arguments);
    va_end(arguments);
    free(entry->remedy);
    entry->remedy = remedy;
}

void diag_cause(diag *d, const char *literal)
{
    diag_entry *entry = last_entry(d);
    if (entry) entry->cause = literal;
}

const diag_entry *diag_first_error(const diag *d)
{
    for (size_t i = 0; d && i < d->count; i++)
        if (d->entries[i].level == DIAG_ERROR) return &d->entries[i];
    return NULL;
}

char *diag_entry_text(const diag_entry *entry)
{
    static const char *const labels[] = {[DIAG_NOTE] = "note: ", [DIAG_WARNING] = "warning: ", [DIAG_ERROR] = ""};
    char line[16] = "";
    if (entry->file && entry->line > 0) format_into(line, sizeof line, ":%d", entry->line);
    return format_new("%s%s%s%s%s%s%s", entry->file ? entry->file : "", line, entry->file ? ": " : "",
                      labels[entry->level], entry->message, entry->remedy ? "; " : "",
                      entry->remedy ? entry->remedy : "");
}

void diag_append(diag *d, const diag *from)
{
    if (!d || !from) return;
    for (size_t i = 0, count = from->count; i < count; i++) {
        const diag_entry entry = from->entries[i];
        add(d, entry.level, (diag_place){entry.file, entry.line}, strdup(entry.message));
        if (entry.remedy) diag_remedy(d, "%s", entry.remedy);
        diag_cause(d, entry.cause);
    }
    if (from->lost) d->lost = true;
}

void diag_free(diag *d)
{
    if (!d) return;
    for (size_t i = 0; i < d->count; i++) {
        free(d->entries[i].file);
        free(d->entries[i].message);
        free(d->entries[i].remedy);
    }
    free(d->entries);
    *d = (diag){0};
}
