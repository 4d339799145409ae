/* compare/baseline_file.h: what the reader and the writer of baselines share. */
#ifndef COMPARE_BASELINE_FILE_H
#define COMPARE_BASELINE_FILE_H
#include <json-c/json.h>

#include "compare/baseline.h"

/* A row holds the time, and then these parts in this order. */
typedef struct {
    frame_part part;
    const char *key, *singular;
} baseline_part;
enum { BASELINE_PARTS = 4 };
extern const baseline_part baseline_parts[BASELINE_PARTS];

/* A JSON object of the right format. `sha256` is what its bytes must hash to, or NULL. *text lives in the arena; the
 * caller puts *root. */
mb_status baseline_parse(arena *a, const char *path, const char *sha256, const char **text, json_object **root,
                         diag *d);
#endif
