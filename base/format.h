/* base/format.h: the C library's conversions as in the "C" locale, whichever one a host program has set. */
#ifndef BASE_FORMAT_H
#define BASE_FORMAT_H
#include <locale.h>
#include <stdarg.h>

#include "base/diag.h"

int format_into(char *out, size_t size, const char *format, ...) PRINTF_LIKE(3, 4); /* as snprintf */
/* The caller frees the result, which is NULL without memory. */
char *format_new(const char *format, ...) PRINTF_LIKE(1, 2);
char *format_new_list(const char *format, va_list arguments) PRINTF_LIKE(1, 0);
double format_read_double(const char *text); /* as strtod */

/* Between these two the whole C library works as in the "C" locale, in this thread: letter case, dates, messages. */
locale_t format_enter_c_locale(void);
void format_leave_c_locale(locale_t previous);
#endif
