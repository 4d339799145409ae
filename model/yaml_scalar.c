#include "model/yaml_scalar.h"

#include <math.h>
#include <string.h>

#define DIGITS "0123456789"

/* `words` has a blank before and after each. */
static bool is_among(const char *text, const char *words)
{
    const size_t length = strlen(text);
    if (length == 0 || strchr(text, ' ')) return false;
    for (const char *at = strstr(words, text); at; at = strstr(at + 1, text))
        if (at[-1] == ' ' && at[length] == ' ') return true;
    return false;
}

static bool read_in_base(const char *text, int base, double *value)
{
    *value = 0;
    for (const char *c = text; *c; c++) {
        const int letter = *c | ' ';
        const int digit = *c >= '0' && *c <= '9' ? *c - '0' : letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : base;
        if (digit >= base) return false;
        *value = *value * base + digit;
    }
    return *text != '\0';
}

static bool read_decimal(const char *text, double *value)
{
    const size_t length = number_scan(text, value);
    return length > 0 && text[length] == '\0';
}

static bool read_sexagesimal(const char *text, double *value)
{
    if (text[0] == '0' && !strchr(text, '.')) return false;
    *value = 0;
    for (bool first = true;; first = false) {
        const size_t digits = strspn(text, DIGITS);
        const bool last = text[digits] != ':';
        if (digits == 0 || (!first && (digits > 2 || (digits == 2 && text[0] > '5')))) return false;
        if (last && (strpbrk(text, ":eE") || !read_decimal(text, &(double){0}))) return false;
        double part = 0;
        number_scan(text, &part);
        *value = 60 * *value + part;
        if (last) return true;
        text += digits + 1;
    }
}

static bool read_unsigned(const char *text, plain_scalar *out)
{
    if (text[0] == '0' && text[1] == 'x') return read_in_base(text + 2, 16, &out->number);
    if (text[0] == '0' && text[1] == 'b') return read_in_base(text + 2, 2, &out->number);
    if (strchr(text, ':')) {
        out->surprising = true;
        return read_sexagesimal(text, &out->number);
    }
    if (text[0] == '0' && text[strspn(text, DIGITS)] == '\0') {
        const bool octal = read_in_base(text, 8, &out->number);
        out->surprising = out->number > 7;
        return octal;
    }
    return read_decimal(text, &out->number);
}

static const char *without_underscores(arena *a, const char *text)
{
    char *copy = strchr(text, '_') ? arena_text(a, text) : NULL;
    if (!copy) return text;
    char *to = copy;
    for (; *text; text++)
        if (*text != '_') *to++ = *text;
    *to = '\0';
    return copy;
}

plain_scalar plain_scalar_read(arena *a, const char *text)
{
    if (!*text || is_among(text, " ~ null Null NULL ")) return (plain_scalar){DOC_NULL};
    if (is_among(text, " true True TRUE yes Yes YES on On ON ")) return (plain_scalar){DOC_BOOL, .flag = true};
    if (is_among(text, " false False FALSE no No NO off Off OFF ")) return (plain_scalar){DOC_BOOL};
    if (is_among(text, " .nan .NaN .NAN ")) return (plain_scalar){DOC_NUMBER, .number = NAN};
    const char *digits = text + (*text == '-' || *text == '+');
    plain_scalar result = {DOC_NUMBER};
    if (is_among(digits, " .inf .Inf .INF "))
        result.number = INFINITY;
    else if (strspn(digits, DIGITS ".") == 0 || !read_unsigned(without_underscores(a, digits), &result))
        return (plain_scalar){DOC_TEXT};
    if (*text == '-') result.number = -result.number;
    return result;
}

number_text plain_scalar_number(double value)
{
    if (isnan(value)) return (number_text){".nan"};
    if (isinf(value)) return value > 0 ? (number_text){".inf"} : (number_text){"-.inf"};
    if (value == 0 && signbit(value)) return (number_text){"-0.0"};
    number_text result = number_exact(value);
    char *exponent = strchr(result.text, 'e');
    if (exponent && !strchr(result.text, '.')) { /* an exponent needs a dot before it */
        memmove(exponent + 2, exponent, strlen(exponent) + 1);
        exponent[0] = '.';
        exponent[1] = '0';
    }
    return result;
}
