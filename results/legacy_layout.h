/* results/legacy_layout.h: what the lines of FreeDyn's result files stand for. The files hold no names, only entries in
 * the order of the blocks of the .fds, so a layout ties each entry to a part of the model. */
#ifndef RESULTS_LEGACY_LAYOUT_H
#define RESULTS_LEGACY_LAYOUT_H
#include "model/model.h"

typedef enum {
    LEGACY_SRF,
    LEGACY_VRF,
    LEGACY_ARF,
    LEGACY_MRF,
    LEGACY_FRF,
    LEGACY_CRF,
    LEGACY_LRF,
    LEGACY_FILES
} legacy_file;
#define LEGACY_HAS(file) (1u << (file))

typedef struct {
    const char *id;   /* as the line `Topology` repeats it; may be empty. NULL if unknown */
    const char *name; /* in the model: of the body, the output, the force, or the joint or driver that has the row */
    /* Of forces and rows: */
    const char *bodies[2]; /* FreeDyn's body 1 and 2 by their names in the model; NULL for the ground */
    bool line_of_sight;    /* of a force, whose half for the ground is then not zeros */
    /* Of rows: */
    double sign;       /* FreeDyn's multiplier is ours times this */
    mb_vec3 points[2]; /* where the .crf shows the reaction on FreeDyn's body 1 and 2; global at t = 0 */
    bool
        shares_line; /* with the row before it: a joint at a node has one line, with all its multipliers or its force */
} legacy_entry;
typedef ARENA_LIST(legacy_entry) legacy_entries;

/* Plain data in an arena of its maker's. `rows` has an entry for each row, and an element's rows follow one another in
 * the element's own order. */
typedef struct {
    legacy_entries bodies, measures, forces, rows;
    unsigned wanted; /* LEGACY_HAS of each file that the .fds switches on */
} legacy_layout;

const char *legacy_extension(legacy_file file); /* ".srf" */
legacy_file legacy_file_of(const char *path);   /* by its extension in any letter case; LEGACY_FILES for another */
const legacy_entries *legacy_entries_of(const legacy_layout *layout, legacy_file file);

/* For a model that did not come from an .fds: its own order, its outputs as the measures, and no IDs. */
mb_status legacy_layout_derive(arena *a, const mb_model *model, legacy_layout *out, diag *d);
#endif
