/* base/lookup.h: a hash table from bytes (a name, or a struct without padding) to an index. It starts as {0} and lives
 * in an arena, into which it copies its keys. */
#ifndef BASE_LOOKUP_H
#define BASE_LOOKUP_H
#include "base/arena.h"

#define LOOKUP_NONE ((size_t)-1)

typedef struct {
    struct lookup_slot *slots;
    size_t count, capacity;
} lookup;

size_t lookup_find(const lookup *table, const void *key, size_t length); /* LOOKUP_NONE if absent */
/* Adds the key unless it is there. Returns the value that it then has, or LOOKUP_NONE without memory. */
size_t lookup_add(lookup *table, arena *a, const void *key, size_t length, size_t value);
size_t lookup_find_name(const lookup *table, const char *name);
size_t lookup_add_name(lookup *table, arena *a, const char *name, size_t value);
#endif
