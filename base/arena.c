#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/format.h"

/* Under AddressSanitizer every allocation has a block of its own, so that an overrun is still caught. */
#if defined(__SANITIZE_ADDRESS__)
#define SHARE_BLOCKS false
#elif defined(__has_feature)
#define SHARE_BLOCKS (!__has_feature(address_sanitizer))
#else
#define SHARE_BLOCKS true
#endif

enum { FIRST_BLOCK = 2048, LARGEST_BLOCK = 1 << 16, LARGEST_SHARED = FIRST_BLOCK, ALIGNMENT = _Alignof(max_align_t) };

typedef struct arena_block {
    struct arena_block *next;
    size_t used, size;
    _Alignas(max_align_t) unsigned char bytes[];
} arena_block;

static void *fail(arena *a)
{
    a->failed = true;
    return NULL;
}

/* Links a new block in at `link`, and takes its first bytes. */
static void *add_block(arena *a, arena_block **link, size_t size, size_t used)
{
    arena_block *block = calloc(1, sizeof *block + size);
    if (!block) return fail(a);
    block->next = *link;
    block->used = used;
    block->size = size;
    *link = block;
    return block->bytes;
}

void *arena_alloc(arena *a, size_t count, size_t size)
{
    if (size && count > (size_t)PTRDIFF_MAX / 2 / size) return fail(a);
    const size_t bytes = count * size;
    arena_block *open = a->blocks;
    /* A block of its own goes second in the list, so that the first stays open. */
    if (!SHARE_BLOCKS || bytes > LARGEST_SHARED) return add_block(a, open ? &open->next : &a->blocks, bytes, bytes);
    const size_t padded = bytes ? (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : ALIGNMENT;
    if (!open) return add_block(a, &a->blocks, FIRST_BLOCK, padded);
    if (open->size - open->used < padded)
        return add_block(a, &a->blocks, open->size < LARGEST_BLOCK / 2 ? 2 * open->size : LARGEST_BLOCK, padded);
    open->used += padded;
    return open->bytes + open->used - padded;
}

void *arena_copy(arena *a, const void *items, size_t count, size_t size)
{
    void *copy = arena_alloc(a, count, size);
    if (copy && items) memcpy(copy, items, count * size);
    return copy;
}

char *arena_text(arena *a, const char *text)
{
    return text ? arena_slice(a, text, strlen(text)) : NULL;
}

char *arena_slice(arena *a, const char *text, size_t length)
{
    char *copy = arena_alloc(a, length + 1, 1);
    if (copy && length) memcpy(copy, text, length);
    return copy;
}

char *arena_format(arena *a, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_new_list(format, arguments);
    va_end(arguments);
    char *copy = text ? arena_text(a, text) : fail(a);
    free(text);
    return copy;
}

void arena_free(arena *a)
{
    arena_block *block = a->blocks;
    *a = (arena){0}; /* first, since the arena may itself lie in one of its blocks */
    while (block) {
        arena_block *next = block->next;
        free(block);
        block = next;
    }
}

bool arena_reserve(arena *a, void *items, size_t count, size_t *capacity, size_t size)
{
    unsigned char *old = NULL;
    memcpy(&old, items, sizeof old);
    if (count < *capacity) {
        memset(old + count * size, 0, size); /* the list may have been longer before */
        return true;
    }
    const size_t larger = count < 2 ? 4 : 2 * count;
    unsigned char *grown = arena_alloc(a, larger, size);
    if (!grown) return false;
    if (count) memcpy(grown, old, count * size);
    memcpy(items, &grown, sizeof grown);
    *capacity = larger;
    return true;
}
