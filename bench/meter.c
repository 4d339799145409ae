/* bench/meter.c: `meter FILE COMMAND...` runs the command, and writes into FILE its processor time, its time on the
 * clock and its peak memory in kB, children included. A process inherits the peak of its parent, so the parent must be
 * as small as this one. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

enum { BROKEN = 127 };

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

int main(int argc, char **argv)
{
    if (argc < 3) return BROKEN;
    const double start = clock_seconds();
    const pid_t child = fork();
    if (child == 0) {
        execvp(argv[2], argv + 2);
        perror(argv[2]);
        _exit(BROKEN);
    }
    int status = 0;
    struct rusage used;
    if (child < 0 || wait4(child, &status, 0, &used) < 0) return BROKEN;
    const double elapsed = clock_seconds() - start;
    FILE *out = fopen(argv[1], "w");
    if (!out) return BROKEN;
    fprintf(out, "%.6f %.6f %ld\n", seconds(used.ru_utime) + seconds(used.ru_stime), elapsed, used.ru_maxrss);
    return fclose(out) == 0 && WIFEXITED(status) ? WEXITSTATUS(status) : BROKEN;
}
