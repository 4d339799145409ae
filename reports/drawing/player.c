/* reports/drawing/player.c: a page that plays a motion. It holds the geometry once and the poses of each frame as JSON,
 * which has numbers only; names stand in the HTML. reports/assets/player.js draws them. */
#include "base/file.h"
#include "base/number.h"
#include "reports/drawing/animation.h"
#include "reports/text/html.h"

#define DIGITS 6

static void add_number(text_buffer *out, double value, const char *after)
{
    text_add(out, number_rounded(isfinite(value) ? value : 0, DIGITS).text);
    text_add(out, after);
}

static void add_vector(text_buffer *out, mb_vec3 v, const char *after)
{
    text_add_char(out, '[');
    add_number(out, v.x, ",");
    add_number(out, v.y, ",");
    add_number(out, v.z, "]");
    text_add(out, after);
}

/* Global points count from the centre of the view, so that their few digits serve however far away the origin is. */
static mb_vec3 centred(const animation *motion, mb_vec3 global)
{
    return mb_sub(global, mb_apply(motion->view.axes, motion->view.centre));
}

static void add_point(text_buffer *out, const animation *motion, geometry_point point, const char *after)
{
    add_vector(out, point.body == MB_GROUND ? centred(motion, point.local) : point.local, after);
}

static void add_view(text_buffer *out, const view *v)
{
    text_add(out, "\"up\":");
    add_vector(out, v->up, ",\"eye\":");
    add_vector(out, v->axes.z, ",\"size\":");
    add_vector(out, v->size, ",\n");
}

static void add_parts(text_buffer *out, const animation *motion)
{
    text_add(out, "\"faces\":[");
    for (size_t i = 0; i < motion->parts.faces.count; i++) {
        const geometry_face *face = &motion->parts.faces.items[i];
        text_format(out, "%s[%d,%d,%d,%d", i ? "," : "", face->body, face->color, face->smooth, face->two_sided);
        for (size_t k = 0; k < 4; k++) {
            text_add_char(out, ',');
            add_point(out, motion, (geometry_point){face->body, face->corners[k]}, k == 3 ? "]\n" : "");
        }
    }
    text_add(out, "],\"connections\":[");
    for (size_t i = 0; i < motion->parts.connections.count; i++) {
        const geometry_connection *connection = &motion->parts.connections.items[i];
        text_format(out, "%s[%d", i ? "," : "", connection->joint);
        for (size_t k = 0; k < 2; k++) {
            text_format(out, ",[%d,", connection->ends[k].body);
            add_point(out, motion, connection->ends[k], k ? "]]\n" : "]");
        }
    }
    text_add(out, "],");
}

static void add_frames(text_buffer *out, const animation *motion)
{
    const size_t bodies = motion->model->bodies.count;
    text_add(out, "\"frames\":[");
    for (size_t i = 0; i < motion->count; i++) {
        text_format(out, "%s[%s", i ? "," : "", number_rounded(motion->times[i], 9).text);
        for (const geometry_pose *pose = &motion->poses[i * bodies]; pose < &motion->poses[(i + 1) * bodies]; pose++) {
            text_add(out, ",[");
            add_vector(out, centred(motion, pose->position), ",");
            add_number(out, pose->orientation.e0, ",");
            add_vector(out, pose->orientation.e, "]");
        }
        text_add(out, "]\n");
    }
    text_add_char(out, ']');
}

static void add_controls(text_buffer *out, const animation *motion)
{
    text_format(out,
                "<canvas id=\"stage\" role=\"img\" aria-label=\"The mechanism\"></canvas>\n"
                "<noscript><p>The player needs JavaScript.</p></noscript>\n"
                "<input type=\"range\" id=\"position\" min=\"0\" max=\"%zu\" value=\"0\" aria-label=\"Time\">\n"
                "<div id=\"controls\"><button id=\"play\">Play</button>\n"
                "<button id=\"back\" title=\"One frame back (left arrow)\">‹ Step</button>\n"
                "<button id=\"forward\" title=\"One frame forward (right arrow)\">Step ›</button>\n"
                "<label>Speed <select id=\"speed\">",
                motion->count - 1);
    static const char *const speeds[] = {"0.1", "0.25", "0.5", "1", "2", "4"};
    for (size_t i = 0; i < COUNT_OF(speeds); i++)
        text_format(out, "<option value=\"%s\"%s>%s×</option>", speeds[i],
                    text_equal(speeds[i], "1") ? " selected" : "", speeds[i]);
    text_add(out, "</select></label>\n<button id=\"home\">Reset view</button>\n<output id=\"clock\"></output></div>\n");
    text_format(
        out,
        "<p class=\"small\">Drag to turn the view, and scroll to zoom. Dots are centres of mass, rings are "
        "joints, dashed lines are forces between two points.%s Lengths and times are in the model's units.</p>\n",
        motion->parts.inertia_boxes ? " A body without a shape is drawn as the box that has its mass and inertia."
                                    : "");
}

static void add_names(text_buffer *out, const mb_model *model)
{
    text_add(out, "<ul id=\"bodies\" hidden>");
    for (size_t i = 0; model->bodies.count <= ANIMATION_MOST_NAMES && i < model->bodies.count; i++)
        html_element(out, "li", NULL, model->bodies.items[i].name);
    text_add(out, "</ul>\n");
}

mb_status animation_write_player(const char *path, const animation *motion, diag *d)
{
    text_buffer out = {0};
    html_begin(&out, motion->title, "player");
    html_element(&out, "h1", NULL, motion->title);
    add_controls(&out, motion);
    add_names(&out, motion->model);
    text_add(&out, "<script type=\"application/json\" id=\"motion\">{");
    add_view(&out, &motion->view);
    add_parts(&out, motion);
    add_frames(&out, motion);
    text_add(&out, "}</script>\n");
    html_end(&out, "player.js");
    const mb_status status = out.failed ? diag_no_memory(d) : file_write(path, out.data, out.length, d);
    text_free(&out);
    return status;
}
