/* results/legacy_source.h: one of FreeDyn's result files, opened at its first frame, and the .status of its run. */
#ifndef RESULTS_LEGACY_SOURCE_H
#define RESULTS_LEGACY_SOURCE_H
#include "base/file.h"
#include "results/legacy_layout.h"

typedef struct {
    const char *path; /* NULL: there is no such file */
    file_lines *lines;
    int line; /* the last that was read */
    bool ours, partial;
    const char *date_text;
    double date; /* in seconds of local time; NaN if it cannot be read */
    char *topology;
    bool cut_header;
    bool has_frames;            /* with a first frame that is known to be whole */
    ARENA_LIST(size_t) numbers; /* on each line of that frame, after its time */
} legacy_source;

/* The caller closes `lines`, after a failure too. */
mb_status legacy_source_open(arena *a, const char *path, legacy_file file, legacy_source *out, diag *d);
/* Cuts the next blank-separated word off *rest; NULL at the end. */
char *legacy_next_word(char **rest);
/* The file of this stem with another extension, in any letter case; NULL if there is none. */
const char *legacy_sibling(arena *a, const char *path, const char *extension);

typedef struct {
    const char *path; /* NULL: there is none */
    const char *date_text;
    double date;
    bool succeeded;
    const char *error; /* its first line that tells of one; may be NULL */
    long corrections;
    double cpu_seconds;
} legacy_status;

mb_status legacy_status_read(arena *a, const char *beside, legacy_status *out, diag *d);
#endif
