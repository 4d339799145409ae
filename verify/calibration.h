/* verify/calibration.h: how much of a file's figure is due to the spacing of its rows. A tight run of ours is reduced
 * to the file's times and parts and judged like it; the uncertainty is twice the change of the figure. Dropping rows of
 * the file itself would not do, since that aliases on a fast rotor. */
#ifndef VERIFY_CALIBRATION_H
#define VERIFY_CALIBRATION_H
#include "verify/tight.h"

/* Measures rows, which get velocities if they have none. The caller frees *completed, which is NULL if they had some.
 */
mb_status calibration_measure_rows(inspection *in, track *rows, evidence seen, track **completed, diag *d);
/* The memories of a tight run at a time; they live in the arena. */
mb_status calibration_angles_at(model_rig *rig, const tight_run *tight, double t, arena *a, const double **angles,
                                diag *d);
/* Adds to the uncertainty of the file's figures. `rows` are the admitted ones. If that leaves a figure undecided,
 * *remedy names an output step that would do. */
mb_status calibration_apply(inspection *file, track *rows, const tight_run *tight, const char **remedy, diag *d);
/* In place of that: leaves only the figures that hold at any spacing. */
void calibration_lacking(inspection *file, const char *why, const char *remedy);
#endif
