/* base/number.h: numbers as text, whatever the locale. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H
#include <stdbool.h>
#include <stddef.h>

/* Reads the decimal number at the start of `text` (`1`, `0.`, `+.2E1`; no blanks, hexadecimal, inf or nan), correctly
 * rounded, and returns its length: 0 if there is none. One too large for a double gives an infinity. */
size_t number_scan(const char *text, double *value);
bool number_parse(const char *text, double *value); /* the whole text, and finite */
bool number_parse_integer(const char *text, long *value);

#define NUMBER_TEXT_SIZE 32
typedef struct {
    char text[NUMBER_TEXT_SIZE];
} number_text;

/* These return the text by value, for use as an argument: printf("%s", number_exact(x).text). */
number_text number_exact(double value);               /* the shortest that reads back exactly: 0.1, 20, 1e-06 */
number_text number_rounded(double value, int digits); /* as %.*g */

/* For result files: the bytes of printf's %.*g and %.*E, several times as fast. `out` holds NUMBER_TEXT_SIZE bytes and
 * is terminated; the length is returned. */
size_t number_print_general(char *out, double value, int digits);
size_t number_print_scientific(char *out, double value, int decimals);

/* The larger of two, and NaN if either is: fmax would drop it, and let a broken result pass. */
static inline double number_worst(double a, double b)
{
    return a != a || a > b ? a : b;
}
#endif
