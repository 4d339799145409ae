#include "base/clock.h"

#include <string.h>

static double seconds_on(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double clock_seconds(void)
{
    return seconds_on(CLOCK_MONOTONIC);
}

double clock_cpu_seconds(void)
{
    return seconds_on(CLOCK_PROCESS_CPUTIME_ID);
}

clock_text clock_date_time(time_t moment)
{
    clock_text result = {""};
    struct tm parts;
    if (gmtime_r(&moment, &parts)) strftime(result.text, sizeof result.text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return result;
}

clock_text clock_date(time_t moment)
{
    clock_text result = clock_date_time(moment);
    result.text[strcspn(result.text, "T")] = '\0';
    return result;
}

bool clock_read(const char *text, time_t *moment)
{
    struct tm parts = {0};
    const char *end = text ? strptime(text, "%Y-%m-%d", &parts) : NULL;
    if (end && *end) end = strptime(end, "T%H:%M:%SZ", &parts);
    *moment = timegm(&parts);
    return end && !*end;
}
