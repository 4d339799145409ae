/* findings/finding.h: what a check found, as data. Everything that a finding points to lives in its list's arena. */
#ifndef FINDINGS_FINDING_H
#define FINDINGS_FINDING_H
#include "base/arena.h"

typedef enum { VERDICT_PASS, VERDICT_FAIL, VERDICT_ERROR, VERDICT_UNPROVEN, VERDICT_SKIPPED, VERDICT_WAIVED } verdict;

typedef enum {
    CHECK_CONVERSION,
    CHECK_RUN,
    CHECK_MATCH,
    CHECK_ENERGY,
    CHECK_LINEAR_MOMENTUM,
    CHECK_ANGULAR_MOMENTUM,
    CHECK_CONSTRAINTS,
    CHECK_RESTITUTION,
    CHECK_PENDULUM_PERIOD,
    CHECK_REFERENCE,
    CHECK_CONVERGENCE,
    CHECK_BASELINE,
    CHECK_COUNT
} check_id;

/* Whose results were judged: our legacy profile's, any other run's of ours, or a file's. */
typedef enum { SUBJECT_MODERN, SUBJECT_LEGACY, SUBJECT_FILE } finding_subject;

#define FINDING_SERIES_CAPACITY 1200

/* A curve of bounded size. Past its capacity, neighbouring points merge into their lowest and highest, so no peak is
 * lost. */
typedef struct {
    const char *label;
    double *x, *y;
    size_t count;
    size_t stride, pending; /* of the merging */
} finding_series;

typedef struct {
    const char *title, *x_label, *y_label;
    bool logarithmic_x, logarithmic_y;
    double limit; /* drawn as a line; NaN for none */
    ARENA_LIST(finding_series *) series;
} finding_plot;

typedef struct {
    const char *title;
    size_t column_count;
    ARENA_LIST(const char *) cells; /* by rows; the first row is the heading */
} finding_table;

/* Against the run before. NEWS_NONE: there was none, or it passed both times. */
typedef enum { NEWS_NONE, NEWS_NEW, NEWS_FIXED, NEWS_STILL_FAILING } finding_news;

typedef struct {
    const char *date;
    double value, limit;
} finding_earlier;

typedef struct {
    const char *reason;  /* NULL: there is no waiver */
    const char *expires; /* the last day on which it holds, as 2001-09-09 */
    double ceiling;
    const char *obstacle; /* why it does not hold: "it has expired". NULL if it does */
} finding_waiver;

/* A further part of a check that did not pass. The finding shows only the worst, and a waiver for that one must not
 * hide the others. */
typedef struct {
    verdict verdict;
    const char *part, *element; /* may be NULL */
    double value;               /* with its uncertainty added; NaN if there is none */
} finding_trouble;

typedef struct {
    check_id check;
    finding_subject subject;
    verdict verdict;
    bool counts;                            /* towards the model's verdict */
    double value, uncertainty, limit, time; /* NaN where there is none */
    const char *part;                       /* which of the check's parts this reports: "gain" */
    const char *element;                    /* where; may be NULL, as may all texts but the message */
    const char *message;                    /* whole sentences that an engineer understands without the manual */
    const char *remedy;
    const char *cause;                /* as for diag_cause */
    ARENA_LIST(const char *) details; /* further paragraphs, for the note */
    ARENA_LIST(finding_plot *) plots;
    ARENA_LIST(finding_table *) tables;
    const char *expected, *obtained; /* of a case of the self-test */
    finding_news news;
    ARENA_LIST(finding_earlier) trend; /* the values of earlier runs, oldest first */
    const char *creeping;              /* a sentence, if the value is on its way to the limit */
    finding_waiver waiver;
    ARENA_LIST(finding_trouble) further;
} finding;

/* Starts as {0}. Without memory the arena's `failed` is set, which makes the list's verdict an error; the functions
 * below then hand out harmless spares, so that none of them gives NULL. */
typedef struct {
    arena arena;
    ARENA_LIST(finding *) all;
    finding spare;
    finding_plot spare_plot;
    finding_series spare_series;
    finding_table spare_table;
} finding_list;

/* It counts, is unproven and has no figures, until the caller says otherwise. */
finding *finding_add(finding_list *list, check_id check, finding_subject subject);
const char *finding_text(finding_list *list, const char *format, ...) PRINTF_LIKE(2, 3);
void finding_detail(finding_list *list, finding *of, const char *format, ...) PRINTF_LIKE(3, 4);
void finding_add_trouble(finding_list *list, finding *of, finding_trouble trouble); /* ignores one that passed */
finding_plot *finding_add_plot(finding_list *list, finding *of, const char *title, const char *x_label,
                               const char *y_label);
finding_series *finding_add_series(finding_list *list, finding_plot *plot, const char *label);
void finding_series_add(finding_series *series, double x, double y); /* allocates nothing */
finding_table *finding_add_table(finding_list *list, finding *of, const char *title, size_t column_count);
void finding_cell(finding_list *list, finding_table *table, const char *format, ...) PRINTF_LIKE(3, 4);
void finding_row(finding_list *list, finding_table *table, const char *const *cells); /* one for each column */
void finding_list_free(finding_list *list);

/* Pass if value + uncertainty <= limit, fail if value - uncertainty > limit or the value is NaN, else unproven. */
verdict verdict_judge(double value, double uncertainty, double limit);
/* The first of error, fail, unproven and pass that either is; skipped and waived give way to all of them. */
verdict verdict_worst(verdict a, verdict b);
/* Of one model: unproven unless a check of physics or a comparison was measured. */
verdict finding_list_verdict(const finding_list *list);
int verdict_exit_code(verdict v);
const char *verdict_name(verdict v);
const char *check_name(check_id check);
const char *subject_name(finding_subject subject);
const char *news_name(finding_news news);
/* The reverse of the four above; false for a word that names none. */
bool verdict_from_name(const char *name, verdict *out);
bool check_from_name(const char *name, check_id *out);
bool subject_from_name(const char *name, finding_subject *out);
bool news_from_name(const char *name, finding_news *out);
/* It holds a run against a law or a closed form, not against other results. */
bool check_is_physics(check_id check);
/* Error, fail or unproven. */
bool verdict_needs_attention(verdict v);
#endif
