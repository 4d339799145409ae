/* base/lookup.c: open addressing with linear probing, at most half full. */
#include "base/lookup.h"

#include <stdint.h>
#include <string.h>

typedef struct lookup_slot {
    const void *key; /* NULL: free */
    size_t length, hash, value;
} lookup_slot;

/* FNV-1a, with the well-mixed high half folded into the low bits that pick the slot. */
static size_t hash_of(const unsigned char *key, size_t length)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ key[i]) * 0x100000001b3U;
    return (size_t)(hash ^ hash >> 32);
}

/* The slot that holds the key, or the free one where it belongs. */
static lookup_slot *probe(const lookup *table, const void *key, size_t length, size_t hash)
{
    for (size_t i = hash;; i++) {
        lookup_slot *slot = &table->slots[i & (table->capacity - 1)];
        if (!slot->key) return slot;
        if (slot->hash == hash && slot->length == length && (!length || !memcmp(slot->key, key, length))) return slot;
    }
}

static bool grow(lookup *table, arena *a)
{
    const size_t capacity = table->capacity ? 2 * table->capacity : 16;
    const lookup grown = {ARENA_NEW(a, lookup_slot, capacity), table->count, capacity};
    if (!grown.slots) return false;
    for (size_t i = 0; i < table->capacity; i++) {
        const lookup_slot *slot = &table->slots[i];
        if (slot->key) *probe(&grown, slot->key, slot->length, slot->hash) = *slot;
    }
    *table = grown;
    return true;
}

size_t lookup_find(const lookup *table, const void *key, size_t length)
{
    if (!table->count) return LOOKUP_NONE;
    const lookup_slot *slot = probe(table, key, length, hash_of(key, length));
    return slot->key ? slot->value : LOOKUP_NONE;
}

size_t lookup_add(lookup *table, arena *a, const void *key, size_t length, size_t value)
{
    if (2 * table->count >= table->capacity && !grow(table, a)) return LOOKUP_NONE;
    const size_t hash = hash_of(key, length);
    lookup_slot *slot = probe(table, key, length, hash);
    if (slot->key) return slot->value;
    *slot = (lookup_slot){arena_copy(a, key, length, 1), length, hash, value};
    if (!slot->key) return LOOKUP_NONE;
    table->count++;
    return value;
}

size_t lookup_find_name(const lookup *table, const char *name)
{
    return name ? lookup_find(table, name, strlen(name)) : LOOKUP_NONE;
}

size_t lookup_add_name(lookup *table, arena *a, const char *name, size_t value)
{
    return name ? lookup_add(table, a, name, strlen(name), value) : LOOKUP_NONE;
}
