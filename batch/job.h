/* batch/job.h: what happens to one model. A job fills the model's record; the batch does all the rest. */
#ifndef BATCH_JOB_H
#define BATCH_JOB_H
#include "batch/discovery.h"
#include "batch/model_file.h"

/* What the user asked for. Any text may be NULL. */
typedef struct {
    const char *const *paths;
    size_t path_count;
    const char *output;
    model_options model;
    size_t at_once; /* 0: one for each processor */
    double timeout; /* 0: none */
    check_limits limits;
    size_t shard_index, shard_count; /* from 1; both 0 without shards */
    const char *previous, *failed;   /* the output folders of earlier runs */
    const char *baseline;            /* verify */
    const char *command;             /* as it was typed */
    const char *repeated_options;    /* those that the command in a note needs, each after a blank; never NULL */
    bool force;                      /* migrate: replace YAML files that were edited */
    const char *legacy_solver;       /* migrate: the command that runs FreeDyn */
    const char *results;             /* verify: results made elsewhere. compare: the reference */
    const char *model_path;          /* compare */
    const char *integrators;         /* converge: "all", or names with commas between them */
} batch_request;

typedef struct {
    const batch_request *request;
    const char *path;
    check_limits limits;
    model_record *record;
    finding_list *findings; /* the record's */
    arena *arena;           /* the record's */
    diag diagnostics;       /* they join the record at the end */
    mb_model *pictured;     /* for the note; the job hands it over. May be NULL */
} job;

typedef struct {
    const char *command; /* "migrate" */
    bool migration;
    discovery_rule rule;
    bool alone; /* the one path is taken as it is, and worked on in this process, so its record keeps its tables */
    bool takes_results; /* its path is no model, so no plumbline.yaml bears on it */
    check_id stopped;   /* the check that is in error if the work fails, or never ends */
    /* A status other than MB_OK becomes an error finding, worded by the first error among the diagnostics. */
    mb_status (*work)(job *j);
} job_kind;

extern const job_kind job_migrate, job_verify, job_verify_results, job_compare, job_converge;

/* Makes `of` an error, worded by the first error in `d`. */
void job_word_error(finding_list *list, finding *of, const diag *d);
/* Notes the model's file, its data files and its settings in the record. */
void job_describe_model(job *j, const char *role, const char *path, const mb_model *model);
/* Opens the job's own model and describes it. The file starts as {0}, and is closed in any case; job_close_model keeps
 * the model for the note's picture. */
mb_status job_open_model(job *j, model_file *file);
void job_close_model(job *j, model_file *file);
#endif
