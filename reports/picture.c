/* reports/picture.c: an orthographic view with gravity pointing down, painted from back to front. */
#include "reports/picture.h"

#include <stdlib.h>

#include "reports/escape.h"
#include "reports/geometry.h"
#include "reports/wording.h"

enum { WIDTH = 640, HEIGHT = 340, LEFT = 110, MARGIN = 40, MOST_LABELS = 24, LABEL_HEIGHT = 14, LETTER_WIDTH = 7 };

typedef struct {
    text_buffer svg;
    const mb_model *model;
    geometry parts;
    const geometry_pose *poses;
    mb_mat3 view; /* right, up, and towards the eye */
    mb_vec3 centre;
    double scale;
    struct {
        double left, right, y;
    } labels[MOST_LABELS];
    size_t label_count;
} canvas;

typedef struct {
    mb_vec3 low, high;
} bounds;

static void include(bounds *box, mb_vec3 p)
{
    box->low = (mb_vec3){fmin(box->low.x, p.x), fmin(box->low.y, p.y), fmin(box->low.z, p.z)};
    box->high = (mb_vec3){fmax(box->high.x, p.x), fmax(box->high.y, p.y), fmax(box->high.z, p.z)};
}

static mb_vec3 seen(const canvas *c, geometry_point point)
{
    return mb_apply_transposed(c->view, geometry_place(c->poses, point));
}

static bounds measure(const canvas *c)
{
    bounds box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < c->model->bodies.count; i++)
        include(&box, seen(c, (geometry_point){(int32_t)i, MB_ZERO}));
    for (size_t i = 0; i < c->parts.faces.count; i++)
        for (size_t k = 0; k < 4; k++)
            include(&box, seen(c, (geometry_point){c->parts.faces.items[i].body, c->parts.faces.items[i].corners[k]}));
    for (size_t i = 0; i < c->parts.connections.count; i++)
        for (size_t k = 0; k < 2; k++)
            include(&box, seen(c, c->parts.connections.items[i].ends[k]));
    return box;
}

/* Looks along the level axis in which the mechanism is thinnest, a little from the side and from above. */
static void choose_view(canvas *c)
{
    mb_vec3 gravity = c->model->gravity;
    for (size_t i = 0; i < c->model->gravity_ramps.count; i++)
        gravity = mb_add(gravity, c->model->gravity_ramps.items[i].acceleration);
    c->view = mb_rotation(MB_NO_ROTATION);
    bounds box = measure(c);
    mb_vec3 size = mb_sub(box.high, box.low);
    int vertical = 1;
    for (int i = 0; i < 3; i++)
        if (fabs(mb_component(gravity, i)) > fabs(mb_component(gravity, vertical))) vertical = i;
    const int first = vertical == 0 ? 1 : 0, second = vertical == 2 ? 1 : 2;
    const mb_vec3 up = mb_scale(mb_component(gravity, vertical) > 0 ? -1 : 1, mb_axis(vertical));
    const mb_vec3 along = mb_axis(mb_component(size, second) > 1.5 * mb_component(size, first) ? second : first);
    const double turn = 0.42, tilt = 0.32;
    const mb_vec3 level = mb_add_scaled(mb_scale(cos(turn), mb_cross(along, up)), sin(turn), along);
    c->view.z = mb_add_scaled(mb_scale(cos(tilt), level), sin(tilt), up);
    c->view.x = mb_cross(up, level);
    c->view.y = mb_cross(c->view.z, c->view.x);
    box = measure(c);
    size = mb_sub(box.high, box.low);
    c->centre = mb_scale(0.5, mb_add(box.low, box.high));
    c->scale = fmin((WIDTH - LEFT - 2.0 * MARGIN) / size.x, (HEIGHT - 2.0 * MARGIN) / size.y);
    if (!isfinite(c->scale)) c->scale = 1;
}

/* In pixels, with y downwards and z towards the eye. */
static mb_vec3 on_page(const canvas *c, geometry_point point)
{
    const mb_vec3 p = mb_scale(c->scale, mb_sub(seen(c, point), c->centre));
    return (mb_vec3){(WIDTH + LEFT - MARGIN) / 2.0 + p.x, HEIGHT / 2.0 - p.y, p.z};
}

typedef struct {
    const geometry_face *face;
    mb_vec3 corners[4];
    double depth;
} painted_face;

static int by_depth(const void *a, const void *b)
{
    const painted_face *first = a, *second = b;
    return first->depth != second->depth ? (first->depth < second->depth ? -1 : 1)
           : first->face < second->face  ? -1
                                         : 1;
}

static void draw_face(canvas *c, const painted_face *painted)
{
    const mb_vec3 *p = painted->corners;
    const mb_vec3 normal = mb_cross(mb_sub(p[3], p[1]), mb_sub(p[2], p[0])); /* reversed, as y is */
    if (!(normal.z > 0)) return;
    const double light = 0.84 + 0.22 * mb_inner(mb_unit(normal), mb_unit((mb_vec3){-0.4, -0.8, 0.5}));
    unsigned color = 0;
    for (int shift = 16; shift >= 0; shift -= 8)
        color = color << 8 | (unsigned)fmin(255, light * (0.55 * (painted->face->color >> shift & 0xff) +
                                                          95) /* paler, so that marks and names stand out */);
    text_format(&c->svg, "<path d='M%.1f %.1fL%.1f %.1f %.1f %.1f %.1f %.1fZ' fill='#%06x'", p[0].x, p[0].y, p[1].x,
                p[1].y, p[2].x, p[2].y, p[3].x, p[3].y, color);
    if (painted->face->smooth)
        text_format(&c->svg, " stroke='#%06x' stroke-width='1.2'/>\n", color);
    else
        text_add(&c->svg, " fill-opacity='.8'/>\n");
}

static void draw_solids(canvas *c, arena *a)
{
    const size_t count = c->parts.faces.count;
    painted_face *faces = ARENA_NEW(a, painted_face, count);
    if (!faces) return;
    for (size_t i = 0; i < count; i++) {
        const geometry_face *face = faces[i].face = &c->parts.faces.items[i];
        for (size_t k = 0; k < 4; k++) {
            faces[i].corners[k] = on_page(c, (geometry_point){face->body, face->corners[k]});
            faces[i].depth += faces[i].corners[k].z;
        }
    }
    qsort(faces, count, sizeof *faces, by_depth);
    text_add(&c->svg, "<g stroke='#55606d' stroke-width='.6' stroke-linejoin='round'>\n");
    for (size_t i = 0; i < count; i++)
        draw_face(c, &faces[i]);
    text_add(&c->svg, "</g>\n");
}

static void draw_line(canvas *c, mb_vec3 from, mb_vec3 to, const char *style)
{
    text_format(&c->svg, "<path d='M%.1f %.1fL%.1f %.1f' %s/>\n", from.x, from.y, to.x, to.y, style);
}

static void draw_connection(canvas *c, const geometry_connection *connection)
{
    mb_vec3 ends[2];
    for (size_t k = 0; k < 2; k++) {
        const int32_t body = connection->ends[k].body;
        ends[k] = on_page(c, connection->ends[k]);
        if (body == MB_GROUND)
            text_format(&c->svg,
                        "<path d='M%.1f %.1fl-7 12h14zm-11 12h22m-18 0l-4 5m10-5l-4 5m10-5l-4 5m10-5l-4 5' "
                        "fill='#fff' stroke='#55606d'/>\n",
                        ends[k].x, ends[k].y);
        else
            draw_line(c, on_page(c, (geometry_point){body, MB_ZERO}), ends[k],
                      connection->joint ? "stroke='#39434f' stroke-width='1.4'" : "stroke='#8a939e'");
    }
    draw_line(c, ends[0], ends[1],
              connection->joint ? "stroke='#39434f' stroke-width='1.4'"
                                : "stroke='#d9730d' stroke-width='1.8' stroke-dasharray='5 3'");
}

/* Beside its point, moved down or up until it is clear of the others; left out if there is no room. */
static void draw_label(canvas *c, mb_vec3 at, const char *name, const char *style)
{
    const double width = LETTER_WIDTH * (double)escape_width(name);
    const double left = fmax(2, at.x + 9 + width < WIDTH ? at.x + 9 : at.x - 9 - width);
    for (int attempt = 0; c->label_count < MOST_LABELS && attempt < 5; attempt++) {
        const int lines = attempt % 2 ? (attempt + 1) / 2 : -attempt / 2;
        const double y = at.y - 6 + lines * (LABEL_HEIGHT + 1);
        bool clear = true;
        for (size_t i = 0; i < c->label_count; i++)
            if (fabs(c->labels[i].y - y) < LABEL_HEIGHT && c->labels[i].left < left + width &&
                left < c->labels[i].right)
                clear = false;
        if (!clear) continue;
        c->labels[c->label_count].left = left;
        c->labels[c->label_count].right = left + width;
        c->labels[c->label_count++].y = y;
        text_format(&c->svg, "<text x='%.1f' y='%.1f' %s>", left, y, style);
        escape_html(&c->svg, name);
        text_add(&c->svg, "</text>\n");
        return;
    }
}

static void draw_marks(canvas *c)
{
    const size_t bodies = c->model->bodies.count, connections = c->parts.connections.count;
    const double radius = bodies > MOST_LABELS ? 2 : 4;
    for (size_t i = 0; i < connections; i++)
        draw_connection(c, &c->parts.connections.items[i]);
    for (size_t i = 0; i < connections; i++) {
        const mb_vec3 p = on_page(c, c->parts.connections.items[i].ends[0]);
        if (c->parts.connections.items[i].joint)
            text_format(&c->svg,
                        "<circle cx='%.1f' cy='%.1f' r='%g' fill='#fff' stroke='#1d232b' stroke-width='1.3'/>\n", p.x,
                        p.y, radius);
    }
    for (size_t i = 0; i < bodies; i++) {
        const mb_vec3 p = on_page(c, (geometry_point){(int32_t)i, MB_ZERO});
        text_format(&c->svg, "<circle cx='%.1f' cy='%.1f' r='%g' fill='#1d232b'/>\n", p.x, p.y, 0.55 * radius);
    }
    text_add(&c->svg,
             "<g stroke='#fff' stroke-width='3' stroke-opacity='.8' stroke-linejoin='round' paint-order='stroke'>\n");
    for (size_t i = 0; bodies <= MOST_LABELS && i < bodies; i++)
        draw_label(c, on_page(c, (geometry_point){(int32_t)i, MB_ZERO}), c->model->bodies.items[i].name,
                   "fill='#1d232b' font-weight='bold'");
    for (size_t i = 0; bodies + connections <= MOST_LABELS && i < connections; i++) {
        const geometry_connection *shown = &c->parts.connections.items[i];
        draw_label(c, mb_scale(0.5, mb_add(on_page(c, shown->ends[0]), on_page(c, shown->ends[1]))), shown->name,
                   shown->joint ? "fill='#444c56'" : "fill='#a85400'");
    }
    text_add(&c->svg, "</g>\n");
}

/* The axes, and a bar of a round length. */
static void draw_key(canvas *c)
{
    const mb_vec3 origin = {44, HEIGHT - 84, 0};
    for (int i = 0; i < 3; i++) {
        const mb_vec3 axis = mb_times(mb_apply_transposed(c->view, mb_axis(i)), (mb_vec3){1, -1, 0});
        const mb_vec3 label = mb_add_scaled(origin, 26 + 9 / mb_norm(axis), axis);
        draw_line(c, origin, mb_add_scaled(origin, 26, axis), "stroke='#6b7480'");
        text_format(&c->svg, "<text x='%.1f' y='%.1f' fill='#6b7480' text-anchor='middle'>%c</text>\n", label.x,
                    label.y + 4, 'x' + i);
    }
    const double longest = 80 / c->scale, decade = pow(10, floor(log10(longest)));
    const double length = decade * (longest >= 5 * decade ? 5 : longest >= 2 * decade ? 2 : 1);
    text_format(
        &c->svg,
        "<path d='M16 %dv4h%.1fv-4' fill='none' stroke='#6b7480'/><text x='16' y='%d' fill='#6b7480'>%g</text>\n",
        HEIGHT - 18, length * c->scale, HEIGHT - 23, length);
}

static const char *caption(arena *a, const canvas *c)
{
    const size_t *start = c->model->section_start, bodies = c->model->bodies.count;
    return wording_format(
        a,
        "At the start: %zu %s, %s and %s. Dots are centres of mass, rings are joints, dashed lines are "
        "forces between two points.%s The bar is in the model's unit of length.",
        bodies, bodies == 1 ? "body" : "bodies", wording_count(a, start[MB_JOINTS + 1] - start[MB_JOINTS], "joint"),
        wording_count(a, start[MB_FORCES + 1] - start[MB_FORCES], "force element"),
        c->parts.inertia_boxes ? " A body without a simple shape is drawn as the box that has its mass and inertia."
                               : "");
}

picture picture_draw(arena *a, const mb_model *model)
{
    canvas c = {.model = model, .parts = geometry_build(a, model), .poses = geometry_start_poses(a, model)};
    if (a->failed || model->bodies.count == 0) return (picture){0};
    choose_view(&c);
    text_format(&c.svg,
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='Helvetica,Arial,sans-serif' "
                "font-size='12'>\n<rect width='100%%' height='100%%' fill='#fff'/>\n",
                WIDTH, HEIGHT);
    draw_solids(&c, a);
    draw_marks(&c);
    draw_key(&c);
    text_add(&c.svg, "</svg>\n");
    const picture drawn = {c.svg.failed ? NULL : arena_text(a, c.svg.data), caption(a, &c)};
    text_free(&c.svg);
    return drawn;
}
