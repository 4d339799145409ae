/* compare/baseline.h: a small extract of a run, as JSON that suits version control. `verify` writes one beside each
 * note, and `accept` signs it and makes it the baseline.
 *
 * It holds the positions, velocities, multipliers and measures of at most 200 steps, and the lowest and the highest
 * value of each over all steps, so that a short pulse between two of them is not missed. */
#ifndef COMPARE_BASELINE_H
#define COMPARE_BASELINE_H
#include "findings/record.h"
#include "results/track.h"

#define BASELINE_FORMAT 1

typedef struct {
    const char *by, *date, *reason;
} baseline_signature;

typedef struct {
    arena arena;
    const char *name, *version, *settings, *run_date; /* never NULL */
    baseline_signature accepted;                      /* its texts are NULL if nobody has signed */
    ARENA_LIST(record_file) files;                    /* the model's and its data files, by their bare names */
    /* In the layout of the run that it was read for, without the parts whose columns are others. Both are NULL if the
     * bodies are others. */
    track *samples, *extremes;
    const char *mismatch; /* a sentence on the first column that only one of the two has; may be NULL */
} baseline;

/* `steps` is a whole run, and `record` gives its name, files and settings. */
mb_status baseline_write(const char *path, const model_record *record, track *steps, diag *d);
/* Into a {0} baseline, which the caller frees, after a failure too. */
mb_status baseline_read(const char *path, const frame_layout *of_run, baseline *out, diag *d);
void baseline_free(baseline *accepted);
/* Writes the file `from`, which must have that hash, to `to` with the signature under the key `deed`. */
mb_status baseline_sign(const char *from, const char *sha256, const char *deed, baseline_signature signature,
                        const char *to, diag *d);

/* Two frames, at the run's first and last time: the lowest value of each column, and the highest. Orientations have no
 * order, and are those of the start in both. The caller owns *out. */
mb_status baseline_extremes(track *steps, track **out, diag *d);
#endif
