/* batch/agreement/agreement.h: a comparison that tells chaos from a regression.
 *
 * Two right runs of a chaotic model part company, so a comparison that fails is looked at again. A twin of our run
 * gives the horizon, up to which the two must agree point by point. Beyond it nothing is excused: the model is
 * restarted from the reference's own frames, and must follow them through every short segment. */
#ifndef BATCH_AGREEMENT_AGREEMENT_H
#define BATCH_AGREEMENT_AGREEMENT_H
#include "compare/compare.h"

/* What is compared. The closer two results are meant to be, the later their horizon. */
typedef enum { AGREEMENT_BASELINE, AGREEMENT_MATCH, AGREEMENT_TWO_METHODS, AGREEMENT_KINDS } agreement_kind;

typedef struct {
    agreement_kind kind;
    /* A run of ours has positions, velocities and measures at all its steps, and was made with the settings of the
     * options' model. Where `run` is a file, the model must follow both results in segments. */
    compare_side reference, run;
    compare_options options; /* without a model there is no twin, and the plain comparison stands */
    bool doubted;            /* look for a horizon even if the plain comparison passes */
} agreement_request;

typedef struct {
    verdict verdict;       /* of the frames alone, as in a comparison */
    comparison *pointwise; /* up to the horizon, or of the whole time if there is none */
    double horizon;        /* NaN if none was needed, or there is none */
    bool sought;           /* a twin was run */
    comparison *segments;  /* NULL unless they were all run; of two files, the worse */
    size_t segment_count;
    double segment_length;
    const char *hindrance, *remedy; /* why the segments decide nothing; NULL if they do */
} agreement;

/* The caller frees *out, after a failure too. It refers to the sides' labels and files. */
mb_status agreement_judge(const agreement_request *request, agreement *out, diag *d);
void agreement_free(agreement *judged);
/* As compare_report. */
finding *agreement_report(const agreement *judged, check_id check, finding_subject subject, finding_list *list);
#endif
