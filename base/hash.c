#include "base/hash.h"

#include <sha2.h>

#include "base/file.h"

hash_text hash_bytes(const void *bytes, size_t length)
{
    hash_text hash;
    SHA256Data(bytes, length, hash.text);
    return hash;
}

mb_status hash_file(const char *path, hash_text *out, diag *d)
{
    *out = (hash_text){""};
    FILE *stream = NULL;
    mb_status status = file_input_open(path, DIAG_NOWHERE, &stream, d);
    if (status != MB_OK) return status;
    SHA2_CTX context;
    SHA256Init(&context);
    while (!feof(stream) && !ferror(stream)) {
        uint8_t piece[1 << 14];
        SHA256Update(&context, piece, fread(piece, 1, sizeof piece, stream));
    }
    if (ferror(stream))
        status = file_input_failed(path, d);
    else
        SHA256End(&context, out->text);
    fclose(stream);
    return status;
}
