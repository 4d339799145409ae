/* base/lookup.c: open addressing with linear probing, at most half full. */
#include "base/lookup.h"

#include <stdint.h>
#include <string.h>

/* Slots are small, so that even a large table is probed in the cache. The entries follow them in memory. */
typedef struct lookup_slot {
    uint32_t hash;
    uint32_t entry; /* from 1; 0: free */
} lookup_slot;

typedef struct {
    const void *key;
    size_t length, value;
} entry;

static entry *entries_of(const lookup *table)
{
    return (entry *)(table->slots + table->capacity);
}

/* Multiplying by the golden ratio mixes a word into the high bits (Knuth, TAOCP 6.4), and the shift brings them down.
 */
static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

static uint32_t hash_of(const unsigned char *key, size_t length)
{
    uint64_t hash = length, word = 0;
    for (; length >= sizeof word; key += sizeof word, length -= sizeof word) {
        memcpy(&word, key, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; length > 0; length--)
        word = word << 8 | *key++;
    return (uint32_t)mix(mix(hash, word), 0);
}

/* The slot that holds the key, or the free one where it belongs. */
static lookup_slot *probe(const lookup *table, const void *key, size_t length, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        lookup_slot *slot = &table->slots[i & (table->capacity - 1)];
        if (!slot->entry) return slot;
        const entry *found = &entries_of(table)[slot->entry - 1];
        if (slot->hash == hash && found->length == length && (!length || !memcmp(found->key, key, length))) return slot;
    }
}

static bool grow(lookup *table, arena *a)
{
    const size_t capacity = table->capacity ? 2 * table->capacity : 16;
    a->failed = a->failed || capacity > UINT32_MAX;
    if (capacity > UINT32_MAX) return false;
    const lookup grown = {arena_alloc(a, capacity / 2, 2 * sizeof(lookup_slot) + sizeof(entry)), table->count,
                          capacity};
    if (!grown.slots) return false;
    if (table->count) memcpy(entries_of(&grown), entries_of(table), table->count * sizeof(entry));
    for (const lookup_slot *slot = table->slots; table->count && slot < table->slots + table->capacity; slot++) {
        if (!slot->entry) continue;
        size_t i = slot->hash;
        while (grown.slots[i & (capacity - 1)].entry)
            i++;
        grown.slots[i & (capacity - 1)] = *slot;
    }
    *table = grown;
    return true;
}

size_t lookup_find(const lookup *table, const void *key, size_t length)
{
    if (!table->count) return LOOKUP_NONE;
    const lookup_slot *slot = probe(table, key, length, hash_of(key, length));
    return slot->entry ? entries_of(table)[slot->entry - 1].value : LOOKUP_NONE;
}

size_t lookup_add(lookup *table, arena *a, const void *key, size_t length, size_t value)
{
    if (2 * table->count >= table->capacity && !grow(table, a)) return LOOKUP_NONE;
    const uint32_t hash = hash_of(key, length);
    lookup_slot *slot = probe(table, key, length, hash);
    if (slot->entry) return entries_of(table)[slot->entry - 1].value;
    const void *copy = arena_copy(a, key, length, 1);
    if (!copy) return LOOKUP_NONE;
    entries_of(table)[table->count++] = (entry){copy, length, value};
    *slot = (lookup_slot){hash, (uint32_t)table->count};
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
