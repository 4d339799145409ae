/* compare/pairing.h: the quantities that two results have in common, their scales, and a walk along both in time. */
#ifndef COMPARE_PAIRING_H
#define COMPARE_PAIRING_H
#include "compare/compare.h"
#include "compare/impacts.h"
#include "results/outline.h"
#include "results/scales.h"

enum { SIDE_REFERENCE, SIDE_RUN, SIDES };

/* What a quantity is measured in. Within an island, those of one unit set a floor for each other's scales. */
typedef enum { UNIT_LENGTH, UNIT_SPEED, UNIT_ACCELERATION, UNIT_FORCE, UNIT_UNKNOWN } quantity_unit;

/* One number of each side's frame, which adds to a component of a quantity. */
typedef struct {
    frame_part part[SIDES];
    size_t index[SIDES];
    int component;
} quantity_term;

typedef struct {
    double of[4]; /* a scalar, a vector or Euler parameters; the rest is 0 */
} quantity_value;

typedef struct {
    compare_kind kind;
    const char *name, *owner; /* "the position of arm", "arm" */
    ARENA_LIST(quantity_term) terms;
    quantity_unit unit;
    bool angular;      /* its unit times a length (of a force: over a length) is the one above */
    const char *group; /* of an unknown unit: those with the same text have the same one. May be NULL */
    bool modal;        /* its group is the modes of one body */
    size_t body;       /* of the reference, for its island; LOOKUP_NONE if there is none */
    /* From pairing_scale: */
    double size;  /* in the reference: its largest length, its largest move from the start, or a measure's range */
    double scale; /* the size, or a floor; 0 for a rate that is left out because all is at rest */
} quantity;

typedef struct {
    arena *arena;
    compare_side sides[SIDES];
    const compare_options *options;
    model_outline outline; /* empty without a model */
    ARENA_LIST(quantity) quantities;
    impact_pairs impacts;
    const char *missing;               /* a sentence on the first thing that one side lacks; may be NULL */
    ARENA_LIST(const char *) left_out; /* sentences on kinds that only one side has */
} result_pairing;

/* All memory comes from the arena, which like the options outlives the pairing. */
mb_status pairing_build(arena *a, compare_side reference, compare_side run, const compare_options *options,
                        result_pairing *out, diag *d);
mb_status pairing_scale(result_pairing *pairing, diag *d);

quantity_value quantity_read(const quantity *q, const frame *in, int side);
double quantity_length(quantity_value value);
double quantity_distance(const quantity *q, quantity_value a, quantity_value b); /* of orientations, in radians */
bool quantity_is_continuous(const quantity *q);                                  /* no impact makes it jump */
double quantity_scaled(const quantity *q, double distance);

typedef struct {
    size_t visited, interpolated;
    size_t beyond, in_gap; /* frames not visited: outside the other side's times; before its output begins */
    double first_time, last_time;
} pairing_progress;

typedef void (*pairing_visitor)(void *context, const frame *const rows[SIDES]);

/* The side that is interpolated: a run of ours rather than a file, and of two files the finer. */
int pairing_followed_side(const result_pairing *pairing);
/* Visits each time of the other side within the options' window. `followed` is that side's track, or a thinned copy. */
mb_status pairing_walk(const result_pairing *pairing, track *followed, pairing_visitor visit, void *context,
                       pairing_progress *out, diag *d);
bool pairing_in_window(const result_pairing *pairing, double t);
#endif
