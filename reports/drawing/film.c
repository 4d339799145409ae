/* reports/drawing/film.c: GIF and WebM. Each frame is a list of coloured polygons in pixels, which gnuplot fills in
 * their order; lines and dots are polygons too, so that what is in front hides them. */
#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "base/process.h"
#include "reports/drawing/animation.h"
#include "reports/drawing/gnuplot.h"
#include "reports/text/escape.h"

enum { WIDTH = 800, HEIGHT = 500, LEFT = 110, TOP = 56, MARGIN = 30, DOT_CORNERS = 12 };
enum { INK = 0x1d232b, EDGE = 0x55606d, SOFT = 0x8a939e, FORCE = 0xd9730d, WHITE = 0xffffff };
#define SCRIPT "script"
#define FRAMES_PER_SECOND "25"
#define GIF_DELAY "4" /* in hundredths of a second: the same rate */

typedef struct {
    const animation *motion;
    const geometry_pose *poses; /* of the frame in hand */
    view view;
    view_face *faces;
    text_buffer text; /* of the frame in hand */
} film;

static mb_vec3 on_page(const film *f, geometry_point point)
{
    return view_project(&f->view, f->poses, point);
}

static void add_polygon(film *f, const mb_vec3 *corners, size_t count, unsigned color)
{
    const number_text code = number_rounded(color, 9);
    for (size_t i = 0; i < count; i++) {
        text_add(&f->text, number_rounded(corners[i].x, 4).text);
        text_add_char(&f->text, ' ');
        text_add(&f->text, number_rounded(corners[i].y, 4).text);
        text_add_char(&f->text, ' ');
        text_add(&f->text, code.text);
        text_add_char(&f->text, '\n');
    }
    text_add_char(&f->text, '\n');
}

static void add_line(film *f, mb_vec3 from, mb_vec3 to, double width, unsigned color)
{
    const mb_vec3 across = {from.y - to.y, to.x - from.x, 0};
    if (!(mb_norm(across) > 0.5)) return;
    const mb_vec3 half = mb_scale(width / 2, mb_unit(across));
    add_polygon(f, (const mb_vec3[]){mb_add(from, half), mb_add(to, half), mb_sub(to, half), mb_sub(from, half)}, 4,
                color);
}

static void add_dot(film *f, mb_vec3 at, double radius, unsigned color)
{
    mb_vec3 corners[DOT_CORNERS];
    for (int i = 0; i < DOT_CORNERS; i++) {
        const double angle = 2 * M_PI * i / DOT_CORNERS;
        corners[i] = mb_add_scaled(at, radius, (mb_vec3){cos(angle), sin(angle), 0});
    }
    add_polygon(f, corners, DOT_CORNERS, color);
}

static void add_solids(film *f)
{
    const size_t count = view_paint(&f->view, &f->motion->parts, f->poses, f->faces);
    for (size_t i = 0; i < count; i++) {
        const view_face *face = &f->faces[i];
        add_polygon(f, face->corners, 4, face->color);
        for (size_t k = 0; !face->face->smooth && k < 4; k++)
            add_line(f, face->corners[k], face->corners[(k + 1) % 4], 0.6, EDGE);
    }
}

static void add_connection(film *f, const geometry_connection *connection, double radius)
{
    mb_vec3 ends[2];
    for (size_t k = 0; k < 2; k++) {
        const int32_t body = connection->ends[k].body;
        const mb_vec3 p = ends[k] = on_page(f, connection->ends[k]);
        if (body == MB_GROUND)
            add_polygon(f, (const mb_vec3[]){p, {p.x - 8, p.y + 13, 0}, {p.x + 8, p.y + 13, 0}}, 3, SOFT);
        else
            add_line(f, on_page(f, (geometry_point){body, MB_ZERO}), p, 1, connection->joint ? INK : SOFT);
    }
    add_line(f, ends[0], ends[1], 1.5, connection->joint ? INK : FORCE);
    if (!connection->joint) return;
    add_dot(f, ends[0], radius, INK);
    add_dot(f, ends[0], 0.6 * radius, WHITE);
}

static void add_label(film *f, mb_vec3 at, const char *text, const char *style)
{
    text_add(&f->text, "set label ");
    escape_gnuplot(&f->text, text);
    text_format(&f->text, " at %.1f,%.1f front %s\n", at.x, at.y, style);
}

static const mb_vec3 axes_origin = {44, HEIGHT - 90, 0}, bar_start = {16, HEIGHT - 16, 0};

static void add_polygons(film *f)
{
    const geometry *parts = &f->motion->parts;
    const size_t bodies = f->motion->model->bodies.count;
    const double radius = bodies > ANIMATION_MOST_NAMES ? 2.5 : 5;
    text_add(&f->text, "$polygons << END\n");
    add_solids(f);
    for (size_t i = 0; i < parts->connections.count; i++)
        add_connection(f, &parts->connections.items[i], radius);
    for (size_t i = 0; i < bodies; i++)
        add_dot(f, on_page(f, (geometry_point){(int32_t)i, MB_ZERO}), radius / 2, INK);
    for (int i = 0; i < 3; i++)
        add_line(f, axes_origin, mb_add_scaled(axes_origin, 26, view_axis(&f->view, i)), 0.8, EDGE);
    add_line(f, bar_start, mb_add_scaled(bar_start, view_round_length(&f->view) * f->view.scale, mb_axis(0)), 2, EDGE);
    text_add(&f->text, "END\n");
}

static void add_labels(film *f, double t)
{
    const mb_model *model = f->motion->model;
    char clock[NUMBER_TEXT_SIZE + 4];
    snprintf(clock, sizeof clock, "t = %s", number_rounded(t, 6).text);
    text_add(&f->text, "unset label\n");
    add_label(f, (mb_vec3){16, 26, 0}, f->motion->title, "font ',13'");
    add_label(f, (mb_vec3){WIDTH - 130, 26, 0}, clock, "font ',13'");
    for (size_t i = 0; model->bodies.count <= ANIMATION_MOST_NAMES && i < model->bodies.count; i++)
        add_label(f, mb_add(on_page(f, (geometry_point){(int32_t)i, MB_ZERO}), (mb_vec3){8, -10, 0}),
                  model->bodies.items[i].name, "");
    for (int i = 0; i < 3; i++) {
        const mb_vec3 axis = view_axis(&f->view, i);
        add_label(f, mb_add_scaled(axes_origin, 26 + 9 / mb_norm(axis), axis), (const char[]){"xyz"[i], 0}, "center");
    }
    add_label(f, mb_add_scaled(bar_start, -14, mb_axis(1)), number_rounded(view_round_length(&f->view), 3).text, "");
}

/* The frames go to "film.gif", or each to a numbered PNG. */
static void write_script(film *f, bool gif, FILE *script)
{
    fprintf(script, "set encoding utf8\nset terminal %s size %d,%d font 'Helvetica,10' noenhanced\n",
            gif ? "gif animate delay " GIF_DELAY " loop 0" : "pngcairo", WIDTH, HEIGHT);
    fprintf(script, "unset border\nunset tics\nunset key\nset margins 0,0,0,0\nset xrange [0:%d]\nset yrange [%d:0]\n",
            WIDTH, HEIGHT);
    if (gif) fputs("set output 'film.gif'\n", script);
    for (size_t i = 0; i < f->motion->count && !(f->motion->stop && *f->motion->stop); i++) {
        f->poses = f->motion->poses + i * f->motion->model->bodies.count;
        if (!gif) fprintf(script, "set output '%zu.png'\n", i);
        add_polygons(f);
        add_labels(f, f->motion->times[i]);
        fputs(text_view(&f->text), script);
        fputs("plot $polygons using 1:2:3 with filledcurves closed fs solid noborder fc rgb variable\n", script);
        if (f->text.failed) return;
        text_clear(&f->text);
    }
    fputs("unset output\n", script);
}

static mb_status draw_frames(arena *a, const animation *motion, bool gif, const char *folder, diag *d)
{
    film f = {.motion = motion, .view = motion->view, .faces = ARENA_NEW(a, view_face, motion->parts.faces.count)};
    const char *path = path_join(a, folder, SCRIPT);
    if (a->failed) return diag_no_memory(d);
    view_fit(&f.view, LEFT, TOP, WIDTH - LEFT - 2.0 * MARGIN, HEIGHT - TOP - MARGIN);
    file_output script = {0};
    mb_status status = file_output_open(&script, path, d);
    if (status == MB_OK) write_script(&f, gif, script.stream);
    if (status == MB_OK) status = f.text.failed ? diag_no_memory(d) : file_output_commit(&script, d);
    file_output_abandon(&script);
    text_free(&f.text);
    return status == MB_OK ? gnuplot_run_file(a, SCRIPT, folder, motion->stop, d) : status;
}

static mb_status run_ffmpeg(arena *a, const char *const *argv, const char *folder, const animation *motion, diag *d)
{
    const process_request request = {.argv = argv, .folder = folder, .discard_output = true, .stop = motion->stop};
    process_result result;
    const mb_status status = process_run(a, &request, &result, d);
    if (result.ending == PROCESS_NOT_INSTALLED)
        diag_remedy(d, "install it (on Debian: apt install ffmpeg), or write a .gif or an .html");
    return status;
}

static mb_status write_film(const char *path, const animation *motion, bool gif, diag *d)
{
    static const char *const probe[] = {"ffmpeg", "-version", NULL};
    static const char *const encode[] = {
        "ffmpeg",    "-nostdin", "-loglevel", "error",      "-framerate", FRAMES_PER_SECOND,
        "-i",        "%d.png",   "-c:v",      "libvpx-vp9", "-pix_fmt",   "yuv420p",
        "-crf",      "24",       "-b:v",      "0",          "-deadline",  "realtime",
        "-cpu-used", "6",        "film.webm", NULL};
    arena a = {0};
    const char *folder = NULL;
    mb_status status = gif ? MB_OK : run_ffmpeg(&a, probe, NULL, motion, d);
    if (status == MB_OK) status = file_scratch_folder(&a, &folder, d);
    if (status == MB_OK) status = draw_frames(&a, motion, gif, folder, d);
    if (status == MB_OK && !gif) status = run_ffmpeg(&a, encode, folder, motion, d);
    if (motion->stop && *motion->stop) status = MB_INTERRUPTED; /* the script may have been cut short */
    if (status == MB_OK) {
        const char *made = path_join(&a, folder, gif ? "film.gif" : "film.webm");
        status = made ? file_copy(made, path, d) : diag_no_memory(d);
    }
    if (folder) file_remove_tree(folder);
    arena_free(&a);
    return status;
}

mb_status animation_write_gif(const char *path, const animation *motion, diag *d)
{
    return write_film(path, motion, true, d);
}

mb_status animation_write_webm(const char *path, const animation *motion, diag *d)
{
    return write_film(path, motion, false, d);
}
