/* base/clock.h: durations and dates. Dates are in UTC, so that the machines of one batch agree. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H
#include <stdbool.h>
#include <time.h>

#define CLOCK_HOUR 3600
#define CLOCK_DAY 86400

double clock_seconds(void);     /* since an arbitrary moment; it never goes back */
double clock_cpu_seconds(void); /* that this process has used */

typedef struct {
    char text[32];
} clock_text;

/* ISO 8601; they sort as text. Pass time(NULL) for the present. */
clock_text clock_date(time_t moment);      /* 2001-09-09 */
clock_text clock_date_time(time_t moment); /* 2001-09-09T01:46:40Z */
/* The reverse of either; a date alone is its midnight. False for NULL, and for any other text. */
bool clock_read(const char *text, time_t *moment);
#endif
