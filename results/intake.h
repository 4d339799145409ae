/* results/intake.h: what the readers of all formats do with a frame, a number and a flaw. */
#ifndef RESULTS_INTAKE_H
#define RESULTS_INTAKE_H
#include "results/outline.h"
#include "results/result.h"

typedef struct {
    result_file *result;
    const model_outline *outline; /* NULL without a model */
    frame row;                    /* the reader fills it */
    frame held;                   /* the one before it, kept back until it is known whether an event follows */
    bool holding;
} intake;

mb_status intake_start(intake *in, const frame_layout *layout, diag *d);
mb_status intake_frame(intake *in, diag_place where, diag *d); /* takes `row`; times must not fall */
mb_status intake_finish(intake *in, diag *d);

/* A whole text as a number, also in any of the spellings that C libraries and spreadsheets have for NaN and infinity.
 */
bool intake_number(const char *text, double *value);
void intake_flaw(result_file *result, result_flaw_kind kind, const char *format, ...) PRINTF_LIKE(3, 4);
void intake_remark(result_file *result, const char *format, ...) PRINTF_LIKE(2, 3);
bool intake_has_flaw(const result_file *result, result_flaw_kind kind);
void intake_not_finite(intake *in, diag_place where, const char *channel);
void intake_rotation_defect(intake *in, size_t body, double defect);

mb_status csv_read(intake *in, diag *d);
mb_status legacy_read(intake *in, const legacy_layout *layout, diag *d); /* a layout exactly if there is a model */
#endif
