/* findings/record.h: the record of one model and of a batch. Reports are written from records alone.
 * Any text may be NULL unless it says otherwise; whoever sets one keeps it in the record's arena, or alive as long. */
#ifndef FINDINGS_RECORD_H
#define FINDINGS_RECORD_H
#include "findings/limits.h"

typedef struct {
    diag_level level;
    const char *file;
    int line;
    const char *message, *remedy, *cause;
} record_diagnostic;
typedef ARENA_LIST(record_diagnostic) record_diagnostics;
record_diagnostic record_diagnostic_of(const diag_entry *entry);                        /* refers to its texts */
void record_diagnostics_add(arena *a, record_diagnostics *to, record_diagnostic added); /* copies them */
const char *record_level_name(diag_level level); /* "note", "warning" or "error" */

typedef struct {
    const char *role; /* "model", "data", "results", "yaml", "settings" or "baseline" */
    const char *path, *sha256;
} record_file;

typedef struct {
    const char *name;
    double value, standard;
} record_limit;

typedef struct {
    const char *length, *mass, *time;
} record_units;

/* Since the run before. */
typedef struct {
    bool added; /* the model was not in it */
    bool model, data, program;
    bool settings; /* the solver's, or a plumbline.yaml */
} record_changes;

typedef struct {
    finding_list findings; /* its arena is the record's */
    const char *name;      /* never NULL */
    const char *source;
    const char *description; /* of a case of the self-test */
    const char *note, *yaml; /* relative to the output folder: "rigs/crank/note.html" */
    bool migration;
    bool gone; /* only its baseline or its earlier failure is left */
    const char *version, *date;
    const char *build;    /* the start of the program's hash, which tells two builds of one version apart */
    const char *samples;  /* the hash of the file beside the note that `accept` makes the baseline */
    const char *settings; /* the solver's, in one line */
    const char *command;  /* that repeats this model's part of the work */
    double seconds;
    record_diagnostics diagnostics;
    ARENA_LIST(record_file) files;
    ARENA_LIST(record_limit) changed_limits;
    record_units units;
    record_changes changed;
    finding_list unmeasured; /* checks of earlier runs that this one lacks, kept for their history */
} model_record;

/* With the name copied, this program's version and the present time. NULL without memory. */
model_record *model_record_create(const char *name);
void model_record_free(model_record *record); /* accepts NULL */
/* These three copy what they are given; without memory the record's verdict becomes an error. */
void model_record_add_diagnostics(model_record *record, const diag *from);
void model_record_add_file(model_record *record, const char *role, const char *path); /* hashes it; once per path */
void model_record_set_limits(model_record *record, const check_limits *limits);       /* keeps the changed ones */
/* Copies the labels, and puts that of time on the axes of the plots that the record has so far. */
void model_record_set_units(model_record *record, const record_units *units);
/* Always derived from the findings, so that it cannot disagree with them. */
verdict model_record_verdict(const model_record *record);
/* Of the findings that count: new if any is, else still failing if any is, else fixed if any is. */
finding_news model_record_news(const model_record *record);
bool model_record_has_waived(const model_record *record);
bool model_record_changed(const model_record *record); /* in any of the ways of `changed` */

/* The separate answers of a migration; one that was not measured is unproven. `freedyn` is the physics of FreeDyn's own
 * results, which does not count: skipped if it was not looked at. */
typedef struct {
    verdict converted, matches, physics, freedyn;
} record_answers;
record_answers model_record_answers(const model_record *record);
/* The finding that decides the verdict; of a pass, one that was waived, or else the one nearest its limit. NULL if none
 * counts. */
const finding *model_record_decisive(const model_record *record);
/* The worst finding that is newly in trouble, or else one that is fixed while none still fails; NULL if there is
 * neither. */
const finding *model_record_newsworthy(const model_record *record);
/* The worst failure in FreeDyn's own results, or in our copy of its method; NULL if there is none. */
const finding *model_record_freedyn_fault(const model_record *record);
/* Of a migration: FreeDyn's answer against an accurate one. NULL if that was not measured. */
const finding *model_record_shift(const model_record *record);
/* It has the worse verdict, or the same and more of its limit. `than` may be NULL. */
bool finding_weighs_more(const finding *f, const finding *than);
double finding_share_of_limit(const finding *f); /* value / limit; NaN without both */

typedef struct {
    const char *path, *reason;
} record_passed_over;

typedef ARENA_LIST(model_record *) model_records;
typedef ARENA_LIST(const char *) record_names;

/* Starts as {0}, then batch_record_start. */
typedef struct {
    arena arena;
    bool migration;
    const char *command, *version, *date;
    size_t shard_index, shard_count; /* from 1; both 0 without shards */
    size_t models_found;             /* in all shards together */
    bool partial;                    /* interrupted, or a shard is missing: never a pass */
    const char *partial_reason;      /* "it was interrupted after 12 of 200 models" */
    double seconds;
    model_records models;    /* owned */
    model_records carried;   /* owned. They passed earlier and were not run again, so they do not count */
    record_names roster;     /* of a shard: the models of all shards, which are dealt out in this order */
    const char *fingerprint; /* of a shard: the hash of what all shards of one batch must have in common */
    const char *previous;    /* the date of the run that the news refer to */
    record_names removed;    /* models of that run which are no longer there */
    ARENA_LIST(record_passed_over) passed_over;
    record_diagnostics diagnostics; /* of no one model; an error among them makes the verdict one */
} batch_record;

void batch_record_start(batch_record *batch, const char *command, bool migration); /* also the version and the time */
void batch_record_add(batch_record *batch, model_record *model);        /* takes it over, even without memory */
void batch_record_carry(batch_record *batch, model_record *model);      /* likewise */
void record_names_add(arena *a, record_names *names, const char *name); /* copies it */
void batch_record_pass_over(batch_record *batch, const char *path, const char *reason);
void batch_record_add_diagnostics(batch_record *batch, const diag *from);
void batch_record_sort(batch_record *batch); /* by name */
/* Unproven without a model, except for an empty shard of a batch that found some, and a rerun with nothing to do. */
verdict batch_record_verdict(const batch_record *batch);
void batch_record_free(batch_record *batch);

/* Without plots and tables; NULL without memory. */
model_record *model_record_copy(const model_record *record);
#endif
