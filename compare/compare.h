/* compare/compare.h: two results in, scaled differences out. Vectors are compared whole, each over a scale that the
 * reference gives for it, so that no figure depends on units or on the origin. d(t) is the worst such quotient. */
#ifndef COMPARE_COMPARE_H
#define COMPARE_COMPARE_H
#include "results/result.h"

typedef enum {
    COMPARE_POSITION, /* modal coordinates too; their rates count as velocities and accelerations */
    COMPARE_ORIENTATION,
    COMPARE_VELOCITY,
    COMPARE_ANGULAR_VELOCITY,
    COMPARE_MEASURE, /* the outputs */
    COMPARE_ACCELERATION,
    COMPARE_ANGULAR_ACCELERATION,
    COMPARE_LOAD,
    COMPARE_REACTION, /* from the wrenches, and from each joint's multipliers as a force and a moment */
    COMPARE_CHANNEL,  /* all other columns of a CSV */
    /* Modes are chosen and scaled with the kinds above, but have peaks and limits of their own: the wide limit that a
     * ringing mode needs must not cover the motion of the bodies. */
    COMPARE_MODE,
    COMPARE_MODAL_RATE,
    COMPARE_MODAL_ACCELERATION,
    COMPARE_KINDS
} compare_kind;
#define COMPARE_HAS(kind) (1u << (kind))
#define COMPARE_STATES (COMPARE_HAS(COMPARE_MEASURE) - 1)
#define COMPARE_MOTION (COMPARE_STATES | COMPARE_HAS(COMPARE_MEASURE))

typedef struct {
    const char *label; /* in messages: "FreeDyn's results", "a.csv" */
    track *frames;     /* where there is a model, its bodies are the model's */
    /* Where the frames came from. NULL: they are a run of ours with all its steps, which is followed along its path
     * with no allowance for that, and is an error if it stops short. */
    const result_file *file;
} compare_side;

typedef struct {
    const mb_model *model; /* may be NULL; the scales then come from the frames alone */
    double limit;
    double limits[COMPARE_KINDS]; /* where not 0, in place of `limit` */
    unsigned kinds;               /* COMPARE_HAS of those to compare; 0 for all */
    double from, until;  /* the window that both must cover; `until` 0: to the model's end, else the later end */
    bool redundant_rows; /* reactions are determined only as their sum on each body */
    bool pieced; /* the run is made of pieces that meet at frames of the reference; there the earlier one counts */
    /* May be NULL. Gets d(t) at every time compared, in order. */
    void (*observe)(void *context, double t, double difference);
    void *context;
} compare_options;

typedef struct {
    const char *channel; /* "the position of arm"; NULL if there is none */
    compare_kind kind;
    double value, uncertainty, limit, time;
    double difference, scale; /* in the model's units: value is their quotient */
} compare_peak;

typedef struct {
    finding_list store; /* owns the texts and the series */
    compare_side reference, run;
    verdict verdict; /* of the frames alone; compare_report adds the flaws of the files */
    compare_peak kinds[COMPARE_KINDS];
    compare_peak worst;      /* of the kind with the worst verdict, and then the largest value over its limit */
    compare_peak divergence; /* the first time above a limit */
    double largest;          /* max d over all kinds; NaN after a value that is not finite */
    size_t times, quantities;
    double first_time, last_time; /* compared */
    finding_series *series;       /* d(t), as an envelope */
    /* May be NULL. Why the figures do not decide: a value that is not finite, a short run, a missing body. */
    const char *obstacle, *remedy, *cause;
    bool incomplete; /* there is such a reason, even if a difference that fails has outranked it */
    ARENA_LIST(const char *) remarks;
} comparison;

/* Compares at the reference's times; of two files the finer is interpolated, with an uncertainty from leaving out every
 * second frame. The caller owns *out, which is NULL on failure, and refers to the sides' labels and files. */
mb_status compare_results(compare_side reference, compare_side run, const compare_options *options, comparison **out,
                          diag *d);
void comparison_free(comparison *compared);       /* accepts NULL */
const char *compare_kind_name(compare_kind kind); /* plural: "angular velocities" */

/* Words a comparison as a finding, with a table by kind and a plot of d(t). The flaws of both files count. With the
 * subject SUBJECT_LEGACY a reference that we wrote ourselves proves nothing, and gives `unproven`. */
finding *compare_report(const comparison *compared, check_id check, finding_subject subject, finding_list *list);
/* Parts of that, for a finding that rests on several comparisons. */
void compare_take_figures(const comparison *c, finding_list *list, finding *f); /* its value, limit, time and place */
void compare_add_figures(const comparison *c, const char *how, finding_list *list,
                         finding *f);                 /* `how` joins the titles */
void compare_advise(const comparison *c, finding *f); /* the remedy for figures that do not pass */
#endif
