/* base/encoding.h: the encodings in which people save text, turned into UTF-8. */
#ifndef BASE_ENCODING_H
#define BASE_ENCODING_H
#include "base/file.h"
#include "base/text.h"

bool encoding_is_utf8(const char *bytes, size_t length);
void encoding_add_windows_1252(text_buffer *out, const char *bytes, size_t length);

/* Starts as {0}. It drops a byte order mark, turns UTF-16 into UTF-8, and CRLF and CR into LF. Other bytes pass as they
 * are, so the result may still be Windows-1252. */
typedef struct {
    file_encoding encoding;
    bool started, big_endian, after_return;
    unsigned high_surrogate;
} encoding_decoder;

/* Every piece but the last has an even length, of 4 or more. */
void encoding_decode(encoding_decoder *decoder, const char *piece, size_t length, text_buffer *out);
#endif
