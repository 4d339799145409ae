/* reports/drawing/picture.c: the solids, marks and names of a mechanism as SVG. */
#include "reports/drawing/picture.h"

#include "reports/drawing/view.h"
#include "reports/text/escape.h"
#include "reports/text/wording.h"

enum { WIDTH = 640, HEIGHT = 340, LEFT = 110, MARGIN = 40, MOST_LABELS = 24, LABEL_HEIGHT = 14, LETTER_WIDTH = 7 };

typedef struct {
    text_buffer svg;
    const mb_model *model;
    geometry parts;
    const geometry_pose *poses;
    view view;
    struct {
        double left, right, y;
    } labels[MOST_LABELS];
    size_t label_count;
} canvas;

static mb_vec3 on_page(const canvas *c, geometry_point point)
{
    return view_project(&c->view, c->poses, point);
}

static void draw_face(canvas *c, const view_face *painted)
{
    const mb_vec3 *p = painted->corners;
    text_format(&c->svg, "<path d='M%.1f %.1fL%.1f %.1f %.1f %.1f %.1f %.1fZ' fill='#%06x'", p[0].x, p[0].y, p[1].x,
                p[1].y, p[2].x, p[2].y, p[3].x, p[3].y, painted->color);
    if (painted->face->smooth)
        text_format(&c->svg, " stroke='#%06x' stroke-width='1.2'/>\n", painted->color);
    else
        text_add(&c->svg, " fill-opacity='.8'/>\n");
}

static void draw_solids(canvas *c, arena *a)
{
    view_face *faces = ARENA_NEW(a, view_face, c->parts.faces.count);
    const size_t count = faces ? view_paint(&c->view, &c->parts, c->poses, faces) : 0;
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
        const mb_vec3 axis = view_axis(&c->view, i);
        const mb_vec3 label = mb_add_scaled(origin, 26 + 9 / mb_norm(axis), axis);
        draw_line(c, origin, mb_add_scaled(origin, 26, axis), "stroke='#6b7480'");
        text_format(&c->svg, "<text x='%.1f' y='%.1f' fill='#6b7480' text-anchor='middle'>%c</text>\n", label.x,
                    label.y + 4, 'x' + i);
    }
    const double length = view_round_length(&c->view);
    text_format(
        &c->svg,
        "<path d='M16 %dv4h%.1fv-4' fill='none' stroke='#6b7480'/><text x='16' y='%d' fill='#6b7480'>%g</text>\n",
        HEIGHT - 18, length * c->view.scale, HEIGHT - 23, length);
}

static const char *caption(arena *a, const canvas *c)
{
    const size_t *start = c->model->section_start, bodies = c->model->bodies.count;
    const size_t joints = start[MB_JOINTS + 1] - start[MB_JOINTS], forces = start[MB_FORCES + 1] - start[MB_FORCES];
    word_list parts = {0};
    word_list_add(a, &parts, wording_format(a, "%zu %s", bodies, bodies == 1 ? "body" : "bodies"));
    if (joints) word_list_add(a, &parts, wording_count(a, joints, "joint"));
    if (forces) word_list_add(a, &parts, wording_count(a, forces, "force element"));
    return wording_format(
        a, "At the start: %s. Dots are centres of mass%s%s.%s The bar is in the model's unit of length.",
        word_list_text(a, parts), joints ? ", rings are joints" : "",
        c->parts.connections.count > joints ? ", dashed lines are forces between two points" : "",
        c->parts.inertia_boxes ? " A body without a shape is drawn as the box that has its mass and inertia." : "");
}

picture picture_draw(arena *a, const mb_model *model)
{
    canvas c = {.model = model, .parts = geometry_build(a, model), .poses = geometry_start_poses(a, model)};
    if (a->failed || model->bodies.count == 0) return (picture){0};
    c.view = view_choose(model, &c.parts, c.poses, 1);
    view_fit(&c.view, LEFT + MARGIN / 2.0, MARGIN, WIDTH - LEFT - 2.0 * MARGIN, HEIGHT - 2.0 * MARGIN);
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
