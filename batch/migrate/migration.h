/* batch/migrate/migration.h: the migration of one model, and its stages in their order. Private to this folder.
 *
 * A stage words what it finds as findings. A status other than MB_OK means that the work cannot go on. */
#ifndef BATCH_MIGRATE_MIGRATION_H
#define BATCH_MIGRATE_MIGRATION_H
#include "batch/physics.h"
#include "compare/compare.h"

/* Starts as {0} but for the job, and owns all else. */
typedef struct {
    job *job;

    model_file converted; /* in the reading that the user chose */
    const char *yaml_path;
    doc *written; /* as read back from there */
    bool edited;  /* by the user, so it was kept */
    finding *conversion;

    /* The model that FreeDyn solved, with the modern method and none of the user's changes. */
    model_file solved;
    const char *freedyn_folder; /* NULL until migration_freedyn_file makes it */
    result_file *archive;       /* FreeDyn's results; NULL if there are none */

    mb_model *legacy; /* the YAML of FreeDyn's reading from disk, with FreeDyn's settings */
    mb_recording legacy_run;
    bool legacy_finished;
    finding *match;

    mb_model *modern; /* the YAML as it finally stands on disk */
    mb_recording modern_run;
    double modern_share; /* of its limit that the worst check uses */
    bool loose;          /* the author's settings failed physics with the modern method too */

    mb_recording refined_run; /* may be empty where modern_run had to do */
    track *accurate;          /* the steps of one of these two runs; NULL if there is none */
    mb_settings accurate_settings;
    double accurate_error;  /* estimated from the run before it; NaN if there was none */
    bool accurate_is_tight; /* its physics is well within the limits */
} migration;

/* Writes the YAML and reads it back: the finding `conversion`. */
mb_status migration_convert(migration *m);
/* Finds FreeDyn's results or has them made, and compares our legacy run with them: the finding `match`. */
mb_status migration_match(migration *m);
/* Runs and checks the YAML, and tightens its solver settings until the checks pass. */
mb_status migration_verify(migration *m);
/* Refines the model that FreeDyn solved until its motion no longer changes. */
mb_status migration_refine(migration *m);
/* FreeDyn's own results against physics and against the refined run. None of these findings counts. */
mb_status migration_review(migration *m);

/* Parts of those stages. */

/* The user chose the author's reading, and it is not what FreeDyn solved. */
bool migration_has_two_readings(const migration *m);
/* The path of a file of this name in the folder for what FreeDyn needs and writes. */
mb_status migration_freedyn_file(migration *m, const char *name, const char **path);
/* Sets m->archive, or leaves it NULL and says why in `trouble`, which stays empty if there simply is none. *made tells
 * whether FreeDyn was run for it. */
mb_status migration_find_archive(migration *m, bool *made, diag *trouble);
/* For a failed `match`: what FreeDyn gives when it solves its linear equations accurately. *out stays NULL without
 * --legacy-solver, and where FreeDyn does not repeat an archive that was not `made`: the model may have changed. */
mb_status migration_record_scaled(migration *m, bool made, result_file **out);
/* How far our legacy run is from its equals: twins that differ by round-off, or a refined run. */
typedef struct {
    const char *uncopied;          /* "mesh contact": what keeps FreeDyn's steps from being copied; NULL for twins */
    double spreads[COMPARE_KINDS]; /* the scaled differences */
    double spread;                 /* the largest of those that widened a limit; 0 if none did */
} widening;
/* Where such runs may be about as far apart as `compared` found, measures them and sets wider limits in `options`. */
mb_status migration_widen(migration *m, const comparison *compared, compare_options *options, widening *out);
/* Says so in the finding `match`, which was judged with those options. */
void migration_report_widening(migration *m, const comparison *compared, const compare_options *options,
                               const widening *widened);
/* Steps of 1/ratio the length, whether the tolerance or the largest step governed those of the last run. */
void migration_divide_steps(mb_settings *s, const mb_statistics *last, double ratio);
/* Adds to a failed `match` what in this model is known to make FreeDyn's own results unrepeatable. */
void migration_name_suspect(migration *m, const comparison *compared);
/* Names the cause of FreeDyn's error in `of`, which holds it against the refined run, and tries the settings that might
 * have helped. `physics` is the worst of FreeDyn's failures, or NULL. */
mb_status migration_explain(migration *m, const finding *physics, finding *of);
/* The largest scaled difference in these kinds of quantity of two runs of ours, over the model's span; NaN if one stops
 * short. */
mb_status migration_distance(migration *m, track *reference, track *run, unsigned kinds, double *distance);
bool migration_is_converged(const migration *m); /* the refined run can stand for the exact motion */
#endif
