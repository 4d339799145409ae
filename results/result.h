/* results/result.h: results on disk, a CSV or a set of FreeDyn's files, as a track and the facts about it. */
#ifndef RESULTS_RESULT_H
#define RESULTS_RESULT_H
#include "findings/finding.h"
#include "results/legacy_layout.h"
#include "results/track.h"

typedef enum {
    FLAW_CUT_OFF,      /* a file ends inside a frame */
    FLAW_NOT_FINITE,   /* the first NaN or infinity */
    FLAW_NO_ROTATION,  /* a matrix or Euler parameters that are far from any */
    FLAW_MISSING,      /* a body or a column */
    FLAW_INCOMPLETE,   /* the .status tells of a failed run, or we marked the file so */
    FLAW_STALE,        /* older than the .status */
    FLAW_MIXED_RUNS,   /* siblings of other dates, times or lengths */
    FLAW_ANOTHER_MODEL /* its IDs or its number of entries are not the model's */
} result_flaw_kind;

/* A reason why nothing that rests on these results may pass. */
typedef struct {
    result_flaw_kind kind;
    verdict verdict;     /* error, fail or unproven */
    bool voids;          /* the frames may be another model's, so a difference from them proves nothing either */
    const char *message; /* a sentence that names the file, and the line, channel and time where there are any */
    const char *remedy, *cause;
} result_flaw;

typedef struct {
    arena arena;
    const char *path;
    /* Every whole frame. With a model, the bodies, multipliers and reactions are all of the model's, in its order and
     * with its signs, or else absent; the ground's half of a wrench pair is 0. Loads are the file's, by name.
     * FRAME_MEASURE holds the file's outputs by name, which in a converted model are those of its measures. */
    track *frames;
    bool is_csv;
    const char *files[LEGACY_FILES]; /* those that were read; NULL for the others */
    int digits;                      /* significant, of its numbers */
    bool ours;                       /* FreeDyn's format, but written by us */
    bool anonymous;                  /* FreeDyn's format without a model: the names are made from the IDs */
    bool couples_only;               /* a .crf without an .srf or a model: its moments lack the levers of its forces */
    long corrections;                /* Newton's, by the .status; -1 if unknown */
    double cpu_seconds;              /* likewise; NaN if unknown */
    double rotation_defect;          /* the worst max|A^T A - I| / 4 (at least 1 if mirrored), or ||theta| - 1| */
    double defect_time;
    const char *defect_body; /* NULL without positions */
    ARENA_LIST(result_flaw) flaws;
    ARENA_LIST(const char *) remarks; /* sentences on what was left out without harm */
} result_file;

/* `path` is a .csv, or one of FreeDyn's files, whose siblings and .status are then read too. `model` may be NULL;
 * `layout` needs it, and is derived from it if NULL. A file that cannot be understood is an error. One that can but is
 * not sound opens with flaws, which the caller must heed. The caller owns *out, which is NULL on failure. */
mb_status result_open(const char *path, const mb_model *model, const legacy_layout *layout, result_file **out, diag *d);
void result_free(result_file *result); /* accepts NULL */
/* The first of FreeDyn's result files that lies beside a model under its stem; NULL if there is none. */
const char *result_find_beside(arena *a, const char *model_path);

const result_flaw *result_worst_flaw(const result_file *result); /* NULL if it is sound */
/* Lets the flaws bear on a finding that rests on these results: the worst may take over its verdict and message, and
 * the others and the remarks become details. */
void result_qualify(const result_file *result, finding_list *list, finding *of);
#endif
