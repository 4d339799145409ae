/* findings/policy.h: how a model is judged, by the plumbline.yaml files in its folder and in those above it. A nearer
 * file overrides a farther one, an entry under `models` the top of its file, and a later entry an earlier one. Waivers
 * add up. */
#ifndef FINDINGS_POLICY_H
#define FINDINGS_POLICY_H
#include "base/lookup.h"
#include "findings/record.h"
#include "findings/waiver.h"
#include "model/doc.h"

#define POLICY_FILE "plumbline.yaml"
#define POLICY_FORMAT 1

/* What the name of a model may lack to be that of its file. */
enum { POLICY_EXTENSIONS = 6 };
extern const char *const policy_model_extensions[POLICY_EXTENSIONS];

typedef enum { POLICY_READING_UNSET, POLICY_READING_FREEDYN, POLICY_READING_AUTHOR } policy_reading;

/* What the top of a file says, or one entry under its `models`. */
typedef struct {
    const char *pattern; /* NULL for the top */
    diag_place where;
    check_limits limits; /* 0 where it says nothing */
    record_units units;
    policy_reading reading;
    waiver_list waivers;
} policy_section;
typedef ARENA_LIST(policy_section) policy_sections;

/* Reads one file. Everything, the places too, lives in the arena. */
mb_status policy_read(arena *a, const char *path, policy_sections *out, diag *d);

/* The files that have been read, each of them once. It starts as {0}, and owns all that a policy points to. */
typedef struct {
    arena arena;
    lookup by_folder;
    ARENA_LIST(struct policy_file *) files;
    diag warnings; /* on entries that name no model */
} policy_library;

typedef struct {
    check_limits limits;
    check_limits stated; /* those of them that a file sets; 0 for the others */
    record_units units;
    policy_reading reading;
    waiver_list waivers;
    record_names files; /* that were consulted, the farthest first */
    const diag *fault;  /* why one of them cannot be used, so that the model cannot be judged; may be NULL */
} policy;

/* `limits` are those that hold where no file says otherwise. Without memory the library's arena has `failed` set. */
policy policy_of_model(policy_library *library, const char *model_path, const check_limits *limits);
void policy_library_free(policy_library *library);

/* The limits, units and waivers that bear on a YAML model, as an entry for `models`; NULL if there are none. */
doc_node *policy_entry(doc *tree, const policy *of);
/* The key under `models` that names this file and no other. NULL without memory. */
const char *policy_key(arena *a, const char *relative_path);
#endif
