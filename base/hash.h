/* base/hash.h: SHA-256, as sha256sum prints it. */
#ifndef BASE_HASH_H
#define BASE_HASH_H
#include "base/diag.h"

typedef struct {
    char text[65];
} hash_text;

hash_text hash_bytes(const void *bytes, size_t length);
mb_status hash_file(const char *path, hash_text *out, diag *d); /* in constant memory; "" on failure */
#endif
