#include "base/encoding.h"

#include <string.h>

enum { REPLACEMENT = 0xFFFD, HIGH_SURROGATES = 0xD800, LOW_SURROGATES = 0xDC00, SURROGATES_END = 0xE000 };

static void add_code_point(text_buffer *out, unsigned code)
{
    static const unsigned leads[] = {0, 0xC0, 0xE0, 0xF0};
    const int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    text_add_char(out, (char)(leads[following] | code >> 6 * following));
    for (int i = following - 1; i >= 0; i--)
        text_add_char(out, (char)(0x80 | (code >> 6 * i & 0x3F)));
}

/* RFC 3629: no overlong form, no surrogate, nothing beyond U+10FFFF. */
bool encoding_is_utf8(const char *bytes, size_t length)
{
    static const unsigned least[] = {0, 0x80, 0x800, 0x10000};
    for (size_t i = 0; i < length;) {
        unsigned code = (unsigned char)bytes[i++];
        if (code < 0x80) continue;
        const size_t following = code >= 0xF0 ? 3 : code >= 0xE0 ? 2 : 1;
        if (code < 0xC0 || code > 0xF4 || following > length - i) return false;
        code &= 0x3FU >> following;
        for (const size_t end = i + following; i < end; i++) {
            if ((bytes[i] & 0xC0) != 0x80) return false;
            code = code << 6 | (bytes[i] & 0x3F);
        }
        if (code < least[following] || code > 0x10FFFF || (code >= HIGH_SURROGATES && code < SURROGATES_END))
            return false;
    }
    return true;
}

void encoding_add_windows_1252(text_buffer *out, const char *bytes, size_t length)
{
    /* Only 0x80 to 0x9F differ from Unicode; five of them are unassigned. */
    static const unsigned short own[32] = {0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021,
                                           0x02C6, 0x2030, 0x0160, 0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD,
                                           0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
                                           0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178};
    for (size_t i = 0; i < length; i++) {
        const unsigned byte = (unsigned char)bytes[i];
        add_code_point(out, byte >= 0x80 && byte < 0xA0 ? own[byte - 0x80] : byte);
    }
}

/* Returns the length of the byte order mark. UTF-16 without one shows in the zero halves of its first characters. */
static size_t detect(encoding_decoder *decoder, const char *bytes, size_t length)
{
    decoder->started = true;
    if (length >= 3 && !memcmp(bytes, "\xEF\xBB\xBF", 3)) {
        decoder->encoding = FILE_UTF8_BOM;
        return 3;
    }
    const bool marked = length >= 2 && (!memcmp(bytes, "\xFF\xFE", 2) || !memcmp(bytes, "\xFE\xFF", 2));
    if (marked || (length >= 4 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3])) {
        decoder->encoding = FILE_UTF16;
        decoder->big_endian = marked ? bytes[0] == '\xFE' : !bytes[0];
    }
    return marked ? 2 : 0;
}

static void add_utf16(encoding_decoder *decoder, const unsigned char *bytes, size_t length, text_buffer *out)
{
    for (size_t i = 0; i + 1 < length; i += 2) {
        const unsigned unit = 256U * bytes[i + !decoder->big_endian] + bytes[i + decoder->big_endian];
        const unsigned high = decoder->high_surrogate;
        const bool is_high = unit >= HIGH_SURROGATES && unit < LOW_SURROGATES;
        const bool is_low = unit >= LOW_SURROGATES && unit < SURROGATES_END;
        decoder->high_surrogate = is_high ? unit : 0;
        if (is_low != (high != 0)) add_code_point(out, REPLACEMENT); /* half a pair */
        if (is_low && high) add_code_point(out, 0x10000 + ((high - HIGH_SURROGATES) << 10) + unit - LOW_SURROGATES);
        if (!is_low && !is_high) add_code_point(out, unit);
    }
    if (length % 2) add_code_point(out, REPLACEMENT);
}

static void unify_line_ends(encoding_decoder *decoder, text_buffer *out, size_t start)
{
    if (out->length == start) return;
    if (!decoder->after_return && !memchr(out->data + start, '\r', out->length - start)) return;
    size_t kept = start;
    for (size_t i = start; i < out->length; i++) {
        const char c = out->data[i];
        if (c != '\n' || !decoder->after_return) out->data[kept++] = (char)(c == '\r' ? '\n' : c);
        decoder->after_return = c == '\r';
    }
    out->data[kept] = '\0';
    out->length = kept;
}

void encoding_decode(encoding_decoder *decoder, const char *piece, size_t length, text_buffer *out)
{
    const size_t mark = decoder->started ? 0 : detect(decoder, piece, length), start = out->length;
    if (decoder->encoding == FILE_UTF16)
        add_utf16(decoder, (const unsigned char *)piece + mark, length - mark, out);
    else
        text_add_slice(out, piece + mark, length - mark);
    unify_line_ends(decoder, out, start);
}
