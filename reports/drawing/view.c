#include "reports/drawing/view.h"

#include <stdlib.h>

#define LONGEST_BAR 80 /* pixels */
#define SHADES 16      /* per unit of brightness; few, since a GIF has only 256 colours */

typedef struct {
    mb_vec3 low, high;
} bounds;

static void include(bounds *box, mb_mat3 axes, const geometry_pose *poses, geometry_point point)
{
    const mb_vec3 p = mb_apply_transposed(axes, geometry_place(poses, point));
    box->low = (mb_vec3){fmin(box->low.x, p.x), fmin(box->low.y, p.y), fmin(box->low.z, p.z)};
    box->high = (mb_vec3){fmax(box->high.x, p.x), fmax(box->high.y, p.y), fmax(box->high.z, p.z)};
}

static void measure(view *v, size_t bodies, const geometry *parts, const geometry_pose *poses, size_t moments)
{
    bounds box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t moment = 0; moment < moments; moment++, poses += bodies) {
        for (size_t i = 0; i < bodies; i++)
            include(&box, v->axes, poses, (geometry_point){(int32_t)i, MB_ZERO});
        for (size_t i = 0; i < parts->faces.count; i++)
            for (size_t k = 0; k < 4; k++)
                include(&box, v->axes, poses,
                        (geometry_point){parts->faces.items[i].body, parts->faces.items[i].corners[k]});
        for (size_t i = 0; i < parts->connections.count; i++)
            for (size_t k = 0; k < 2; k++)
                include(&box, v->axes, poses, parts->connections.items[i].ends[k]);
    }
    v->size = mb_sub(box.high, box.low);
    v->centre = mb_scale(0.5, mb_add(box.low, box.high));
}

/* Looks along the level axis in which the mechanism is thinnest, a little from the side and from above. */
view view_choose(const mb_model *model, const geometry *parts, const geometry_pose *poses, size_t moments)
{
    mb_vec3 gravity = model->gravity;
    for (size_t i = 0; i < model->gravity_ramps.count; i++)
        gravity = mb_add(gravity, model->gravity_ramps.items[i].acceleration);
    view v = {.axes = mb_rotation(MB_NO_ROTATION), .scale = 1};
    measure(&v, model->bodies.count, parts, poses, moments);
    int vertical = 1;
    for (int i = 0; i < 3; i++)
        if (fabs(mb_component(gravity, i)) > fabs(mb_component(gravity, vertical))) vertical = i;
    const int first = vertical == 0 ? 1 : 0, second = vertical == 2 ? 1 : 2;
    v.up = mb_scale(mb_component(gravity, vertical) > 0 ? -1 : 1, mb_axis(vertical));
    const mb_vec3 along = mb_axis(mb_component(v.size, second) > 1.5 * mb_component(v.size, first) ? second : first);
    const double turn = 0.42, tilt = 0.32;
    const mb_vec3 level = mb_add_scaled(mb_scale(cos(turn), mb_cross(along, v.up)), sin(turn), along);
    v.axes.z = mb_add_scaled(mb_scale(cos(tilt), level), sin(tilt), v.up);
    v.axes.x = mb_cross(v.up, level);
    v.axes.y = mb_cross(v.axes.z, v.axes.x);
    measure(&v, model->bodies.count, parts, poses, moments);
    return v;
}

void view_fit(view *v, double left, double top, double width, double height)
{
    v->scale = fmin(width / v->size.x, height / v->size.y);
    if (!isnormal(v->scale)) v->scale = 1;
    v->x = left + width / 2;
    v->y = top + height / 2;
}

mb_vec3 view_project(const view *v, const geometry_pose *poses, geometry_point point)
{
    const mb_vec3 p = mb_scale(v->scale, mb_sub(mb_apply_transposed(v->axes, geometry_place(poses, point)), v->centre));
    return (mb_vec3){v->x + p.x, v->y - p.y, p.z};
}

mb_vec3 view_axis(const view *v, int axis)
{
    return mb_times(mb_apply_transposed(v->axes, mb_axis(axis)), (mb_vec3){1, -1, 0});
}

double view_round_length(const view *v)
{
    const double longest = LONGEST_BAR / v->scale, decade = pow(10, floor(log10(longest)));
    return decade * (longest >= 5 * decade ? 5 : longest >= 2 * decade ? 2 : 1);
}

/* The ground is painted first: its plates are large, so the depth of their centres says little about what they hide. */
static int by_depth(const void *a, const void *b)
{
    const view_face *first = a, *second = b;
    const bool fixed = first->face->body == MB_GROUND;
    if (fixed != (second->face->body == MB_GROUND)) return fixed ? -1 : 1;
    if (first->depth != second->depth) return first->depth < second->depth ? -1 : 1;
    return first->face < second->face ? -1 : 1;
}

/* Lit from the upper left, and paler than its colour, so that marks and names stand out. */
static unsigned shade(int32_t color, mb_vec3 normal)
{
    const double facing = mb_inner(mb_unit(normal), mb_unit((mb_vec3){-0.4, -0.8, 0.5}));
    const double light = 0.84 + 0.22 * round(facing * SHADES) / SHADES;
    unsigned lit = 0;
    for (int shift = 16; shift >= 0; shift -= 8)
        lit = lit << 8 | (unsigned)fmin(255, light * (0.55 * (color >> shift & 0xff) + 95));
    return lit;
}

size_t view_paint(const view *v, const geometry *parts, const geometry_pose *poses, view_face *out)
{
    size_t count = 0;
    for (size_t i = 0; i < parts->faces.count; i++) {
        view_face seen = {.face = &parts->faces.items[i]};
        mb_vec3 *p = seen.corners;
        for (size_t k = 0; k < 4; k++) {
            p[k] = view_project(v, poses, (geometry_point){seen.face->body, seen.face->corners[k]});
            seen.depth += p[k].z;
        }
        mb_vec3 normal = mb_cross(mb_sub(p[3], p[1]), mb_sub(p[2], p[0])); /* reversed, as y is */
        if (seen.face->two_sided && normal.z < 0) normal = mb_scale(-1, normal);
        if (!(normal.z > 0) || !isfinite(mb_norm(normal))) continue;
        seen.color = shade(seen.face->color, normal);
        out[count++] = seen;
    }
    qsort(out, count, sizeof *out, by_depth);
    return count;
}
