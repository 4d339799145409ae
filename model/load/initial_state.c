/* model/load/initial_state.c: a start from the last frame of FreeDyn's .srf and .vrf files. After the line `Data` and a
 * rule, a frame is a line with the time and then a line for each body, in the model's order. */
#include <string.h>

#include "base/file.h"
#include "base/number.h"
#include "model/load/loader.h"

enum { POSE_WIDTH = 12, VELOCITY_WIDTH = 6 }; /* R and the columns of A; dR/dt and the body's own angular velocity */
enum { MOST_NUMBERS = POSE_WIDTH + MB_MOST_MODES }; /* a flexible body's modes follow either */

typedef struct {
    const char *path;
    size_t width;
    double **rows; /* by body */
    size_t count, frames, first_count;
    bool in_data;
} last_frame;

static bool refuse_at(loader *l, const last_frame *f, int line, const char *message, const char *remedy)
{
    load_refuse(l, &(doc_node){.where = {f->path, line}}, "%s", message);
    diag_cause(l->diag, "cannot read their initial state");
    return load_remedy(l, "%s", remedy);
}

/* The count of numbers, or 0 if the line holds anything else or too many. */
static size_t scan_numbers(const char *text, double numbers[MOST_NUMBERS])
{
    size_t count = 0;
    for (; *text; count++) {
        const size_t length = count < MOST_NUMBERS ? number_scan(text, &numbers[count]) : 0;
        const size_t blanks = strspn(text + length, " \t");
        if (length == 0 || !isfinite(numbers[count]) || (text[length] && blanks == 0)) return 0;
        text += length + blanks;
    }
    return count;
}

static bool read_line(loader *l, last_frame *f, const file_line *line)
{
    const char *text = text_trim(line->text);
    if (!f->in_data || !*text || text_starts_with(text, "--")) {
        f->in_data = f->in_data || text_equal(text, "Data");
        return true;
    }
    double numbers[MOST_NUMBERS];
    const size_t count = scan_numbers(text, numbers);
    if (!line->complete) return refuse_at(l, f, line->number, "the file is cut off", "remove the last frame");
    if (count == 1) {
        f->frames++;
        f->count = 0;
        return true;
    }
    const size_t modes = f->count < l->model->bodies.count ? mb_body_modes(&l->model->bodies.items[f->count]) : 0;
    if (count != f->width + modes || f->frames == 0)
        return refuse_at(l, f, line->number,
                         modes ? "this is neither a time nor the finite state of a flexible body with the model's modes"
                               : "this is neither a time nor the finite state of a rigid body",
                         "give an .srf as positions and a .vrf as velocities");
    if (f->count == l->model->bodies.count)
        return refuse_at(l, f, line->number, "the file has more bodies than the model", "give this model's results");
    double **row = &f->rows[f->count++];
    if (!*row) *row = ARENA_NEW(&l->model->arena, double, count);
    if (!*row) return false;
    memcpy(*row, numbers, count * sizeof *numbers);
    if (f->frames == 1) f->first_count = f->count;
    return true;
}

static bool read_last_frame(loader *l, last_frame *f)
{
    if (!f->path) return true;
    f->rows = ARENA_NEW(l->scratch, double *, l->model->bodies.count);
    file_lines *lines = NULL;
    file_line line = {0};
    bool ok = f->rows && load_passed(l, file_lines_open(f->path, &lines, l->diag));
    while (ok && (ok = load_passed(l, file_lines_next(lines, &line, l->diag))) && line.text)
        ok = read_line(l, f, &line);
    file_lines_close(lines);
    if (!ok) return false;
    if (f->count != f->first_count) return refuse_at(l, f, 0, "the last frame is cut off", "remove it");
    if (f->count == 0) return refuse_at(l, f, 0, "the file has no frame", "give an .srf or .vrf result file");
    if (f->count < l->model->bodies.count)
        diag_warning(l->diag, (diag_place){f->path, 0},
                     "holds %zu of the %zu bodies; the others start as the model says", f->count,
                     l->model->bodies.count);
    return true;
}

static bool is_rotation(mb_mat3 m, mb_quat p)
{
    const mb_mat3 a = mb_rotation(p);
    return mb_norm(mb_sub(m.x, a.x)) + mb_norm(mb_sub(m.y, a.y)) + mb_norm(mb_sub(m.z, a.z)) < 1e-2;
}

/* Given positions alone, FreeDyn keeps the rates of the Euler parameters, dp/dt = (0, w) p / 2, in the new pose q. The
 * angular velocity becomes the vector part of (0, w) p conj(q). */
static mb_vec3 spin_as_freedyn_keeps_it(const mb_body *body)
{
    const mb_quat twice_rate = mb_quat_product((mb_quat){0, body->angular_velocity}, body->orientation);
    return mb_quat_product(twice_rate, mb_quat_conjugate(body->start_orientation)).e;
}

bool load_initial_state(loader *l)
{
    typedef struct {
        last_frame positions, velocities;
    } state;
    static const mb_field fields[] = {{"positions", offsetof(state, positions.path), MB_FILE, "an .srf"},
                                      {"velocities", offsetof(state, velocities.path), MB_FILE, "a .vrf"},
                                      {0}};
    const doc_node *entry = doc_get(l->tree->root, "initial_state");
    if (!entry) return true;
    state s = {.positions.width = POSE_WIDTH, .velocities.width = VELOCITY_WIDTH};
    l->subject = NULL;
    if (!load_needs_format(l, entry, "initial_state")) return false;
    l->subject = "initial_state";
    if (!load_fields(l, entry, fields, &s) || !read_last_frame(l, &s.positions) || !read_last_frame(l, &s.velocities))
        return false;
    for (size_t i = 0; i < s.positions.count; i++) {
        mb_body *body = &l->model->bodies.items[i];
        const double *row = s.positions.rows[i];
        const mb_mat3 axes = {mb_vec3_load(row + 3), mb_vec3_load(row + 6), mb_vec3_load(row + 9)};
        body->start_position = mb_vec3_load(row);
        body->start_modes = row + POSE_WIDTH;
        body->start_orientation = mb_quat_unit(mb_quat_from_rotation(axes));
        if (!is_rotation(axes, body->start_orientation))
            return refuse_at(l, &s.positions, 0, "the last frame holds a matrix that is no rotation",
                             "give the results of a run that succeeded");
        if (mb_settings_are_legacy(&l->model->settings)) body->angular_velocity = spin_as_freedyn_keeps_it(body);
    }
    for (size_t i = 0; i < s.velocities.count; i++) {
        mb_body *body = &l->model->bodies.items[i];
        const double *row = s.velocities.rows[i];
        body->velocity = mb_vec3_load(row);
        body->start_mode_rates = row + VELOCITY_WIDTH;
        body->angular_velocity = mb_apply(mb_rotation(body->start_orientation), mb_vec3_load(row + 3));
    }
    return true;
}
