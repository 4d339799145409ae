/* reports/drawing/view.h: an orthographic view of a mechanism with gravity pointing down, and its faces from back to
 * front. */
#ifndef REPORTS_DRAWING_VIEW_H
#define REPORTS_DRAWING_VIEW_H
#include "reports/drawing/geometry.h"

typedef struct {
    mb_mat3 axes;         /* right, up, and towards the eye */
    mb_vec3 up;           /* global: against gravity */
    mb_vec3 centre, size; /* of all that is shown, along those axes */
    double scale, x, y;   /* pixels per length, and the pixel of the centre */
} view;

/* One that holds the mechanism at each of `moments`; `poses` has a pose per body for each of them in turn. */
view view_choose(const mb_model *model, const geometry *parts, const geometry_pose *poses, size_t moments);
void view_fit(view *v, double left, double top, double width, double height); /* into these pixels */
/* In pixels, with y downwards and z towards the eye. */
mb_vec3 view_project(const view *v, const geometry_pose *poses, geometry_point point);
mb_vec3 view_axis(const view *v, int axis); /* a global axis on the page, of length 1 at most */
double view_round_length(const view *v);    /* 1, 2 or 5 times a power of ten, for a scale bar */

typedef struct {
    const geometry_face *face;
    mb_vec3 corners[4];
    double depth;
    unsigned color; /* 0xrrggbb, as lit */
} view_face;

/* The faces that look at the eye, in the order of painting, and their count. `out` has room for all faces. */
size_t view_paint(const view *v, const geometry *parts, const geometry_pose *poses, view_face *out);
#endif
