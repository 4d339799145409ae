/* base/number_scan.c: text to numbers. */
#include <limits.h>
#include <math.h>
#include <stdint.h>

#include "base/format.h"
#include "base/number.h"

#define EXACT_INTEGERS ((uint64_t)1 << 53) /* a double holds every integer up to here */
enum { EXACT_POWERS = 22, HUGE_EXPONENT = 100000 };

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static const char *skip_sign(const char *text)
{
    return text + (*text == '-' || *text == '+');
}

/* Appends digits to *number, which stops growing once it is past `limit`. Returns their count. */
static long read_digits(const char **cursor, uint64_t *number, uint64_t limit)
{
    const char *start = *cursor, *at = start;
    uint64_t sum = *number;
    for (; is_digit(*at); at++)
        if (sum <= limit) sum = 10 * sum + (uint64_t)(*at - '0');
    *number = sum;
    *cursor = at;
    return at - start;
}

/* Where the digits and the power of ten are both exact doubles, one multiplication or division rounds correctly.
 * Clinger, How to Read Floating Point Numbers Accurately (1990). */
size_t number_scan(const char *text, double *value)
{
    static const double powers[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const char *at = skip_sign(text);
    uint64_t digits = 0, written_exponent = 0;
    const long whole = read_digits(&at, &digits, EXACT_INTEGERS);
    long decimals = 0;
    if (*at == '.') {
        at++;
        decimals = read_digits(&at, &digits, EXACT_INTEGERS);
    }
    if (whole + decimals == 0) return 0;
    long exponent = -decimals;
    if ((*at == 'e' || *at == 'E') && is_digit(*skip_sign(at + 1))) {
        const long sign = at[1] == '-' ? -1 : 1;
        at = skip_sign(at + 1);
        read_digits(&at, &written_exponent, HUGE_EXPONENT);
        exponent += sign * (long)written_exponent;
    }
    if (digits > EXACT_INTEGERS || written_exponent > HUGE_EXPONENT || exponent < -EXACT_POWERS ||
        exponent > EXACT_POWERS) {
        *value = format_read_double(text);
    } else {
        const double size = exponent < 0 ? (double)digits / powers[-exponent] : (double)digits * powers[exponent];
        *value = *text == '-' ? -size : size;
    }
    return (size_t)(at - text);
}

bool number_parse(const char *text, double *value)
{
    double read = 0;
    const size_t length = number_scan(text, &read);
    if (!length || text[length] || !isfinite(read)) return false;
    *value = read;
    return true;
}

bool number_parse_integer(const char *text, long *value)
{
    const char *at = skip_sign(text);
    if (!*at) return false;
    long negated = 0; /* the negative range is the larger one */
    for (; *at; at++) {
        if (!is_digit(*at) || negated < (LONG_MIN + (*at - '0')) / 10) return false;
        negated = 10 * negated - (*at - '0');
    }
    if (*text != '-' && negated == LONG_MIN) return false;
    *value = *text == '-' ? negated : -negated;
    return true;
}
