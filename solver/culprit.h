/* solver/culprit.h: unknowns and rows by the names that the user gave them, for messages. */
#ifndef SOLVER_CULPRIT_H
#define SOLVER_CULPRIT_H
#include "solver/mechanics/system.h"

typedef struct {
    char text[160]; /* `body "arm"`, or `constraint "pin.dx"` */
    diag_place where;
} mb_culprit;

mb_culprit mb_unknown_culprit(const mb_layout *layout, size_t unknown); /* a coordinate, or nv + a row */
/* "owner.part". A model has thousands, and printf would take a fifth of the time that a run needs to start. */
char *mb_dotted_name(arena *a, const char *owner, const char *part);
/* "pin.dx", for a row of the model. */
char *mb_row_name(const mb_layout *layout, size_t row, arena *a);
/* The error for a matrix that is singular in that unknown's column. */
void mb_report_singular(const mb_layout *layout, size_t unknown, diag *d);

static inline diag_place mb_model_place(const mb_layout *layout)
{
    return (diag_place){layout->model->path, 0};
}
#endif
