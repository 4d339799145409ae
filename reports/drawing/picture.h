/* reports/drawing/picture.h: a drawing of the mechanism at its start. */
#ifndef REPORTS_DRAWING_PICTURE_H
#define REPORTS_DRAWING_PICTURE_H
#include "model/model.h"

typedef struct {
    const char *svg; /* NULL for a model without bodies, or without memory */
    const char *caption;
} picture;

picture picture_draw(arena *a, const mb_model *model);
#endif
