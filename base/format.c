/* base/format.c: each call switches its own thread to the "C" locale and back. The C library keeps that locale as a
 * constant, so asking for it costs little and cannot fail. */
#include "base/format.h"

#include <stdio.h>
#include <stdlib.h>

locale_t format_enter_c_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

void format_leave_c_locale(locale_t previous)
{
    const locale_t used = uselocale(previous);
    if (used != previous) freelocale(used);
}

PRINTF_LIKE(3, 0) static int print(char *out, size_t size, const char *format, va_list arguments)
{
    const locale_t previous = format_enter_c_locale();
    const int length = vsnprintf(out, size, format, arguments);
    format_leave_c_locale(previous);
    return length;
}

int format_into(char *out, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = print(out, size, format, arguments);
    va_end(arguments);
    return length;
}

char *format_new_list(const char *format, va_list arguments)
{
    enum { FIRST_GUESS = 128 };
    va_list again;
    va_copy(again, arguments);
    char *text = malloc(FIRST_GUESS);
    const int length = text ? print(text, FIRST_GUESS, format, arguments) : -1;
    if (length < 0 || length >= FIRST_GUESS) {
        free(text);
        text = length < 0 ? NULL : malloc((size_t)length + 1);
        if (text) print(text, (size_t)length + 1, format, again);
    }
    va_end(again);
    return text;
}

char *format_new(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_new_list(format, arguments);
    va_end(arguments);
    return text;
}

double format_read_double(const char *text)
{
    const locale_t previous = format_enter_c_locale();
    const double value = strtod(text, NULL);
    format_leave_c_locale(previous);
    return value;
}
