/* batch/discovery.h: the models below the paths of a command line, and their names. */
#ifndef BATCH_DISCOVERY_H
#define BATCH_DISCOVERY_H
#include "findings/record.h"

typedef struct {
    const char *name; /* its path below the PATH that led to it, without the extension, as UTF-8 */
    const char *path;
    const char *rival; /* another file of the same name, which is an error; NULL if there is none */
} found_model;
typedef ARENA_LIST(found_model) found_models;

typedef enum {
    DISCOVER_FDS,
    DISCOVER_BOTH_KINDS /* and the YAML file where a stem has both */
} discovery_rule;

/* Sorted by name, in the batch's arena. Folders are searched recursively, without plumbline.yaml, hidden folders and
 * output folders. The batch is told of every other file that is passed over, and gets an error for a path that cannot
 * be searched. */
found_models discover_models(const char *const *paths, size_t count, discovery_rule rule, batch_record *batch);

const char *discovery_name(arena *a, const char *relative_path); /* NULL without memory */
#endif
