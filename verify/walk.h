/* verify/walk.h: the one pass along the frames that all gauges share. */
#ifndef VERIFY_WALK_H
#define VERIFY_WALK_H
#include "verify/gauge.h"

typedef struct {
    const gauge *type;
    void *self;
} mounted_gauge;

typedef struct {
    inspection *in;
    const mounted_gauge *gauges;
    size_t gauge_count;
} audience;

mb_status walk_frames(const audience *watching, diag *d);
/* Copies the time and the state of an admitted frame, and normalises its Euler parameters. */
void walk_load(const model_rig *rig, const frame *from, sample *to);
/* The rank test at the system's state, loose enough for frames from anywhere. Returns the number of redundant rows. */
size_t walk_find_redundant(model_rig *rig, bool *rows_off);

/* verify/quadrature.c: the Gauss points of an interval. */
typedef struct quadrature quadrature;
quadrature *quadrature_create(const audience *watching); /* in the inspection's arena; NULL without memory */
/* Shows the points to the gauges, and fills in the interval's weights, impulses and errors. */
void quadrature_run(quadrature *rule, interval *span);
#endif
