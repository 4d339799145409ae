/* base/embedded.h: data files that are compiled into the program. mk/embed.mk lists the sets; the code that uses one
 * declares it: `extern const embedded_set report_assets;`. */
#ifndef BASE_EMBEDDED_H
#define BASE_EMBEDDED_H
#include <stddef.h>

typedef struct {
    const char *name;  /* without its folder */
    const char *bytes; /* with a NUL after them */
    size_t length;
} embedded_file;

typedef struct {
    const embedded_file *files; /* sorted by path */
    size_t count;
} embedded_set;

const embedded_file *embedded_find(const embedded_set *set, const char *name); /* NULL if absent */
#endif
