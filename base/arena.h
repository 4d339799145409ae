/* base/arena.h: memory that is freed all at once. An arena starts as {0}. A function that cannot get memory returns
 * NULL and sets `failed`, which stays set, so that a run of allocations needs one test at its end. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H
#include "base/diag.h"

typedef struct {
    struct arena_block *blocks;
    bool failed;
} arena;

/* Zeroed and aligned for any type. Not NULL for a count of 0. */
void *arena_alloc(arena *a, size_t count, size_t size);
#define ARENA_NEW(a, type, count) ((type *)arena_alloc(a, count, sizeof(type)))
void *arena_copy(arena *a, const void *items, size_t count, size_t size);
char *arena_text(arena *a, const char *text); /* NULL for NULL */
char *arena_slice(arena *a, const char *text, size_t length);
char *arena_format(arena *a, const char *format, ...) PRINTF_LIKE(2, 3);
void arena_free(arena *a); /* leaves it empty and usable */

/* A list that grows in an arena, starting as {0}. ARENA_PUSH gives a new zeroed last item, or NULL. Pushing may move
 * the items. */
#define ARENA_LIST(type)                                                                                               \
    struct {                                                                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */                                                  \
        size_t count, capacity;                                                                                        \
    }
#define ARENA_PUSH(a, list)                                                                                            \
    (arena_reserve(a, &(list).items, (list).count, &(list).capacity, sizeof *(list).items) && (list).items             \
         ? &(list).items[(list).count++]                                                                               \
         : NULL)
/* Makes room for one item more than `count`; `items` is the address of the list's pointer. */
bool arena_reserve(arena *a, void *items, size_t count, size_t *capacity, size_t size);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#endif
