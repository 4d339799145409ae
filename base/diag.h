/* base/diag.h: how a call ended, and what the user is told about it. The code that finds an error writes
 * its message, and its callers only return the status. Nothing here prints. */
#ifndef BASE_DIAG_H
#define BASE_DIAG_H
#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

typedef enum {
    MB_OK,
    MB_BAD_INPUT, /* a file or an option is wrong */
    MB_NO_MEMORY,
    MB_IO_ERROR,
    MB_SINGULAR,   /* a linear system has no unique solution; a caller may retry with other rows or another step */
    MB_FAILED,     /* a computation cannot go on */
    MB_INTERRUPTED /* the caller asked to stop */
} mb_status;

typedef struct {
    const char *file; /* NULL: nowhere in particular */
    int line;         /* from 1; 0: the file as a whole */
} diag_place;
#define DIAG_NOWHERE ((diag_place){NULL, 0})

typedef enum { DIAG_NOTE, DIAG_WARNING, DIAG_ERROR } diag_level;

typedef struct {
    diag_level level;
    char *file; /* may be NULL */
    int line;
    char *message;
    char *remedy;      /* may be NULL */
    const char *cause; /* may be NULL; see diag_cause */
} diag_entry;

/* Starts as {0} and owns its entries. Every function accepts a NULL diag, and then records nothing. */
typedef struct {
    diag_entry *entries;
    size_t count, capacity;
    bool lost; /* an entry could not be stored */
} diag;

void diag_error(diag *d, diag_place where, const char *format, ...) PRINTF_LIKE(3, 4);
void diag_warning(diag *d, diag_place where, const char *format, ...) PRINTF_LIKE(3, 4);
void diag_note(diag *d, diag_place where, const char *format, ...) PRINTF_LIKE(3, 4);
/* What to do about the last entry. */
void diag_remedy(diag *d, const char *format, ...) PRINTF_LIKE(2, 3);
/* The kind of the last entry, as a literal without names or numbers that completes "31 models ...":
 * "cannot find a spline file". Reports group by it. */
void diag_cause(diag *d, const char *literal);

static inline mb_status diag_no_memory(diag *d)
{
    diag_error(d, DIAG_NOWHERE, "out of memory");
    return MB_NO_MEMORY;
}

const diag_entry *diag_first_error(const diag *d); /* NULL if there is none */
/* "file:line: what is wrong; what to do", with "warning: " or "note: " before the message where that applies.
 * The caller frees it; NULL without memory. */
char *diag_entry_text(const diag_entry *entry);
void diag_append(diag *d, const diag *from);
void diag_free(diag *d); /* leaves it empty and usable */
#endif
