/* results/legacy_set.h: the files of one FreeDyn run that belong together and to the model, ready for reading. */
#ifndef RESULTS_LEGACY_SET_H
#define RESULTS_LEGACY_SET_H
#include "results/intake.h"
#include "results/legacy_format.h"
#include "results/legacy_source.h"

typedef struct {
    legacy_source source; /* its `lines` are NULL if the file is absent or left out */
    size_t count;         /* of entries */
    const legacy_entry *entries;
    const legacy_link *links;
} legacy_member;

typedef struct {
    legacy_member members[LEGACY_FILES];
    frame_layout layout;
} legacy_set;

/* Records in the result why a file is left out. Without a layout the entries are guessed from the files. The set
 * starts as {0}, and is closed after a failure too. */
mb_status legacy_set_open(legacy_set *set, const intake *in, const legacy_layout *layout, diag *d);
void legacy_set_close(legacy_set *set);
#endif
