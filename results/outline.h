/* results/outline.h: what the results of a model consist of, by name: its bodies, constraint rows, loads and outputs.
 */
#ifndef RESULTS_OUTLINE_H
#define RESULTS_OUTLINE_H
#include "base/lookup.h"
#include "model/model.h"

typedef struct {
    const char *name; /* "pin.dx", or a driver's own */
    const mb_element *element;
    bool angular;
    bool at_node; /* of a joint at a node of a flexible body */
} outline_row;

typedef struct {
    const mb_element *measure; /* the one that the output shows; NULL if that, and so its unit, is unknown */
    bool angular, is_rate;
} outline_unit;

typedef struct {
    const mb_model *model;
    ARENA_LIST(outline_row) rows;
    ARENA_LIST(outline_unit) units;
    lookup bodies, forces; /* to the index of the body, and of the element */
    lookup first_rows;     /* from a joint or driver to its first row */
    lookup unit_names;     /* from an output or a measure to its unit */
} model_outline;

mb_status outline_build(arena *a, const mb_model *model, model_outline *out, diag *d);
outline_unit outline_unit_of(const model_outline *outline, const char *name);
/* Where a point that is given at t = 0 has gone with its body; `pose` is the body's R and Euler parameters. */
mb_vec3 outline_carry(const mb_body *body, const double *pose, mb_vec3 point);
#endif
