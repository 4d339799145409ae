/* batch/show/animate.c: the poses of a run or a result at even times, handed to the writer of a format. */
#include "base/number.h"
#include "base/path.h"
#include "batch/interrupt.h"
#include "batch/show/show.h"
#include "reports/drawing/animation.h"
#include "reports/text/wording.h"
#include "results/cursor.h"
#include "solver/run.h"

#define MOST_FRAMES 10000
#define LARGEST_CLEAR_TURN (M_PI / 2) /* between two frames; at twice this the eye takes the turn for its reverse */

typedef struct {
    const char *extension;
    size_t frames; /* by default: eight seconds */
    mb_status (*write)(const char *path, const animation *motion, diag *d);
} animation_format;

static const animation_format formats[] = {
    {".gif", 201, animation_write_gif}, {".webm", 201, animation_write_webm}, {".html", 401, animation_write_player}};

static const animation_format *check_request(const show_request *request, diag *d)
{
    if (request->frames == 1 || request->frames > MOST_FRAMES) {
        diag_error(d, DIAG_NOWHERE, "--frames must be from 2 to %d", MOST_FRAMES);
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (path_has_extension(request->output, formats[i].extension)) return &formats[i];
    diag_error(d, (diag_place){request->output, 0}, "the extension names no format of an animation");
    diag_remedy(d, "use .gif, .webm or .html");
    return NULL;
}

/* False if one of them is not finite. */
static bool read_poses(const frame_layout *layout, const frame *from, geometry_pose *poses)
{
    for (size_t i = 0; i < layout->body_count; i++) {
        const double *q = from->part[FRAME_POSITION] + layout->bodies[i].q;
        poses[i] = (geometry_pose){mb_vec3_load(q), mb_quat_unit(mb_quat_load(q + 3))};
        if (!isfinite(mb_norm(poses[i].position) + mb_quat_norm(poses[i].orientation))) return false;
    }
    return true;
}

static double fastest_spin(const frame_layout *layout, const frame *at)
{
    double spin = 0;
    for (size_t i = 0; at->part[FRAME_VELOCITY] && i < layout->body_count; i++)
        spin = fmax(spin, mb_norm(mb_vec3_load(at->part[FRAME_VELOCITY] + layout->bodies[i].v + 3)));
    return spin;
}

static void warn_of_strobing(double turn, diag *d)
{
    if (!(turn > LARGEST_CLEAR_TURN)) return;
    diag_warning(d, DIAG_NOWHERE,
                 "a body turns by up to %.0f degrees between two frames, so it may seem to stand or to "
                 "turn backwards",
                 turn * 180 / M_PI);
    diag_remedy(d, "give more --frames, or run to an earlier --end-time");
}

/* It ends early where the poses cease to be finite. */
static mb_status sample(arena *a, track *frames, size_t count, animation *motion, diag *d)
{
    const frame_layout *layout = track_layout(frames);
    const double start = track_start_time(frames), end = track_end_time(frames);
    const double interval = (end - start) / (double)(count - 1);
    motion->times = ARENA_NEW(a, double, count);
    motion->poses = ARENA_NEW(a, geometry_pose, count * layout->body_count);
    if (a->failed) return diag_no_memory(d);
    track_cursor *cursor = NULL;
    double spin = 0;
    mb_status status = cursor_create(frames, &cursor, d);
    for (size_t i = 0; status == MB_OK && i < (end > start ? count : 1); i++) {
        cursor_sample at = {0};
        motion->times[i] = fmin(start + interval * (double)i, end);
        status = cursor_at(cursor, motion->times[i], false, &at, d);
        if (status != MB_OK || !at.frame || !read_poses(layout, at.frame, motion->poses + i * layout->body_count))
            break;
        spin = fmax(spin, fastest_spin(layout, at.frame));
        motion->count++;
    }
    cursor_free(cursor);
    warn_of_strobing(spin * interval, d);
    return status;
}

static mb_status write_motion(arena *a, const show_request *request, const animation_format *format,
                              const mb_model *model, track *frames, bool complete, diag *d)
{
    const frame_layout *layout = track_layout(frames);
    animation motion = {.title = path_stem(a, request->model), .model = model, .parts = geometry_build(a, model)};
    const bool has_poses = layout->width[FRAME_POSITION] && layout->body_count == model->bodies.count;
    mb_status status =
        has_poses ? sample(a, frames, request->frames ? request->frames : format->frames, &motion, d) : MB_OK;
    if (status != MB_OK) return status;
    if (motion.count == 0) {
        diag_error(d, (diag_place){request->result, 0},
                   "the results lack a finite position and orientation of each body");
        diag_remedy(d, "give a full result of this model, or leave out --results");
        return MB_BAD_INPUT;
    }
    const char *path = request->output;
    if (!complete) {
        path = path_with_extension(a, path, wording_format(a, ".partial%s", path_extension(path)));
        motion.title = wording_format(a, "%s (the run failed)", motion.title);
    }
    if (a->failed) return diag_no_memory(d);
    motion.view = view_choose(model, &motion.parts, motion.poses, motion.count);
    motion.stop = interrupt_flag();
    interrupt_catch();
    status = format->write(path, &motion, d);
    interrupt_release();
    if (status == MB_INTERRUPTED)
        diag_error(d, (diag_place){path, 0}, "the work was interrupted, so this was not written");
    if (status == MB_OK)
        diag_note(d, (diag_place){path, 0}, "wrote %s, to t = %s", wording_count(a, motion.count, "frame"),
                  number_rounded(motion.times[motion.count - 1], 6).text);
    return status;
}

mb_status show_animation(const show_request *request, diag *d)
{
    const animation_format *format = check_request(request, d);
    if (!format) return MB_BAD_INPUT;
    arena a = {0};
    show_source source = {0};
    mb_recording run = {0};
    mb_status status = show_source_open(request, &source, d);
    track *frames = status == MB_OK && source.result ? source.result->frames : NULL;
    if (status == MB_OK && !frames) {
        status = mb_record(source.file.model, NULL, FRAME_HAS(FRAME_POSITION) | FRAME_HAS(FRAME_VELOCITY), 0, &run, d);
        frames = run.steps;
    }
    if (frames && (status == MB_OK || track_count(frames) > 1)) {
        const mb_status written = write_motion(&a, request, format, source.file.model, frames, status == MB_OK, d);
        if (status == MB_OK) status = written;
    }
    mb_recording_free(&run);
    show_source_close(&source);
    arena_free(&a);
    return status;
}
