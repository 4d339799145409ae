/* results/legacy_read.c: the frames of FreeDyn's result files, read side by side. A frame is a line with the time and
 * then a line for each entry. */
#include <string.h>

#include "base/number.h"
#include "base/path.h"
#include "results/legacy_set.h"

#define LEGACY_DIGITS 13

typedef enum { READ_WHOLE, READ_ENDED, READ_CUT } read_outcome;

typedef struct {
    intake *in;
    legacy_set set;
    double *numbers; /* of the line in hand */
    size_t capacity, count;
    read_outcome outcome;
} legacy_reader;

static diag_place place_of(const legacy_source *source)
{
    return (diag_place){source->path, source->line};
}

/* The numbers of the next line that is not blank. A last line without its end is cut off, even if it parses. */
static mb_status read_numbers(legacy_reader *r, legacy_source *source, diag *d)
{
    for (r->count = 0; r->count == 0;) {
        file_line line;
        const mb_status status = file_lines_next(source->lines, &line, d);
        if (status != MB_OK) return status;
        r->outcome = !line.text ? READ_ENDED : line.complete ? READ_WHOLE : READ_CUT;
        if (line.text) source->line = line.number;
        if (r->outcome != READ_WHOLE) return MB_OK;
        char *rest = line.text;
        for (const char *word; (word = legacy_next_word(&rest)); r->count++) {
            if (intake_number(word, &r->numbers[r->count < r->capacity ? r->count : 0])) continue;
            const bool comma = strchr(word, ',');
            diag_error(d, place_of(source), "\"%.40s\" is not a number%s", word,
                       comma ? ": it has a decimal comma" : "");
            diag_remedy(d, "use the file as FreeDyn wrote it");
            diag_cause(d, "have a result file that cannot be read");
            return MB_BAD_INPUT;
        }
    }
    return MB_OK;
}

static mb_status refuse_count(const legacy_reader *r, const legacy_source *source, size_t expected, diag *d)
{
    diag_error(d, place_of(source), "this line has %zu numbers, where %zu belong", r->count, expected);
    diag_remedy(d, "lines have been lost or changed: make the results again");
    diag_cause(d, "have a result file that cannot be read");
    return MB_BAD_INPUT;
}

/* max |A^T A - I| / 4, which is | |theta| - 1 | for a matrix made from Euler parameters. */
static double rotation_defect(mb_mat3 m)
{
    const mb_vec3 columns[3] = {m.x, m.y, m.z};
    double defect = mb_inner(mb_cross(m.x, m.y), m.z) > 0 ? 0 : 1;
    for (int i = 0; i < 3; i++)
        for (int j = i; j < 3; j++)
            defect = number_worst(defect, fabs(mb_inner(columns[i], columns[j]) - (i == j)) / 4);
    return defect;
}

static void store_pose(legacy_reader *r, size_t b)
{
    const frame_body *body = &r->set.layout.bodies[b];
    const double *numbers = r->numbers;
    double *q = r->in->row.part[FRAME_POSITION] + body->q;
    const mb_mat3 axes = {mb_vec3_load(numbers + 3), mb_vec3_load(numbers + 6), mb_vec3_load(numbers + 9)};
    intake_rotation_defect(r->in, b, rotation_defect(axes));
    mb_quat p = mb_quat_unit(mb_quat_from_rotation(axes));
    const mb_quat before = mb_quat_load(r->in->held.part[FRAME_POSITION] + body->q + 3);
    if (p.e0 * before.e0 + mb_inner(p.e, before.e) < 0) p = (mb_quat){-p.e0, mb_scale(-1, p.e)};
    memcpy(q, numbers, 3 * sizeof *q);
    mb_quat_store(q + 3, p);
    memcpy(q + 7, numbers + 12, body->modes * sizeof *q);
}

/* A load's moment is about the centre already. A reaction's is a couple beside the force at its point.
 * `kept` is 1 in each component of the force that belongs to this entry. */
static void store_wrenches(legacy_reader *r, legacy_file file, const legacy_link *link, mb_vec3 kept)
{
    const frame *row = &r->in->row;
    double *pair = row->part[legacy_format_of(file)->part] + FRAME_WRENCH_PAIR * link->item;
    memset(pair, 0, FRAME_WRENCH_PAIR * sizeof *pair);
    for (size_t k = 0; k < r->count / LEGACY_HALF; k++) {
        if (link->element && link->bodies[k] == MB_GROUND) continue;
        const double *half = r->numbers + LEGACY_HALF * k;
        const mb_vec3 force = mb_times(kept, mb_vec3_load(half + 3));
        mb_vec3 moment = mb_vec3_load(half + 9);
        if (file == LEGACY_CRF && link->element && row->part[FRAME_POSITION]) {
            const mb_vec3 centre = mb_vec3_load(row->part[FRAME_POSITION] + r->set.layout.bodies[link->bodies[k]].q);
            moment = mb_add(moment, mb_cross(mb_sub(mb_vec3_load(half), centre), force));
        }
        double *wrench = pair + ((k == 1) != link->swapped ? 6 : 0);
        mb_vec3_store(wrench, force);
        mb_vec3_store(wrench + 3, moment);
    }
}

static void check_finite(legacy_reader *r, legacy_file file, size_t item)
{
    const frame_layout *layout = &r->set.layout;
    const frame_part part = legacy_format_of(file)->part;
    size_t k = 0;
    while (k < r->count && isfinite(r->numbers[k]))
        k++;
    if (k == r->count || intake_has_flaw(r->in->result, FLAW_NOT_FINITE)) return;
    arena *a = &r->in->result->arena;
    size_t index = legacy_format_of(file)->numbers == 1 ? item : FRAME_WRENCH_PAIR * item;
    if (file <= LEGACY_ARF)
        index = file == LEGACY_SRF ? layout->bodies[item].q + (k < 12 ? k : k - 5) : layout->bodies[item].v + k;
    const char *name = file == LEGACY_SRF && k >= 3 && k < 12
                           ? arena_format(a, "the orientation of %s", layout->bodies[item].name)
                           : frame_number_name(a, layout, part, index);
    intake_not_finite(r->in, place_of(&r->set.members[file].source), name ? name : "a value");
}

static mb_status store_entry(legacy_reader *r, legacy_file file, size_t i, size_t span, diag *d)
{
    const legacy_member *member = &r->set.members[file];
    const legacy_link *link = &member->links[i];
    size_t expected = legacy_format_of(file)->numbers;
    if (file <= LEGACY_ARF) expected += r->set.layout.bodies[link->item].modes;
    if (file == LEGACY_LRF) expected = span;
    if (file == LEGACY_CRF && r->count == LEGACY_HALF && (!link->element || link->bodies[1] == MB_GROUND))
        expected = LEGACY_HALF;
    if (r->count != expected) return refuse_count(r, &member->source, expected, d);
    check_finite(r, file, link->item);
    double *part = r->in->row.part[legacy_format_of(file)->part];
    if (file == LEGACY_SRF)
        store_pose(r, link->item);
    else if (file <= LEGACY_ARF)
        memcpy(part + r->set.layout.bodies[link->item].v, r->numbers, expected * sizeof *part);
    else if (file == LEGACY_FRF || file == LEGACY_CRF)
        for (size_t k = 0; k < span; k++) /* the first rows of a joint at a node are along the global axes */
            store_wrenches(r, file, link + k, span > 1 ? mb_axis((int)k) : (mb_vec3){1, 1, 1});
    else
        for (size_t k = 0; k < span; k++)
            part[link[k].item] = file == LEGACY_LRF ? r->numbers[k] / member->entries[i + k].sign : r->numbers[k];
    return MB_OK;
}

/* Leaves the frame's time in the row, and the outcome in the reader. */
static mb_status read_member(legacy_reader *r, legacy_file file, diag *d)
{
    legacy_member *member = &r->set.members[file];
    mb_status status = read_numbers(r, &member->source, d);
    if (status != MB_OK || r->outcome != READ_WHOLE) return status;
    if (r->count != 1) return refuse_count(r, &member->source, 1, d);
    r->in->row.t = r->numbers[0];
    if (!isfinite(r->in->row.t)) intake_not_finite(r->in, place_of(&member->source), "the time");
    for (size_t i = 0, span = 1; status == MB_OK && r->outcome == READ_WHOLE && i < member->count; i += span) {
        span = legacy_line_span(member->entries, member->count, i);
        status = read_numbers(r, &member->source, d);
        if (r->outcome == READ_ENDED) r->outcome = READ_CUT;
        if (status == MB_OK && r->outcome == READ_WHOLE) status = store_entry(r, file, i, span, d);
    }
    return status;
}

/* Sets *more if every file had a whole frame, all at one time. */
static mb_status read_frame(legacy_reader *r, bool *more, diag *d)
{
    result_file *result = r->in->result;
    const legacy_source *whole = NULL, *ended = NULL;
    double t = NAN;
    *more = false;
    for (legacy_file file = 0; file < LEGACY_FILES; file++) {
        const legacy_source *source = &r->set.members[file].source;
        if (!source->lines) continue;
        const mb_status status = read_member(r, file, d);
        if (status != MB_OK) return status;
        if (r->outcome == READ_CUT) {
            intake_flaw(result, FLAW_CUT_OFF, "%s:%d: the file is cut off in the middle of a frame.", source->path,
                        source->line);
            return MB_OK;
        }
        if (r->outcome == READ_ENDED) {
            ended = source;
        } else if (!whole) {
            whole = source;
            t = r->in->row.t;
        } else if (fabs(r->in->row.t - t) > 1e-11 * fabs(t)) {
            intake_flaw(result, FLAW_MIXED_RUNS,
                        "%s is from another run than %s: it has t = %.10g where that has %.10g.", source->path,
                        path_name(whole->path), r->in->row.t, t);
            return MB_OK;
        }
    }
    if (whole && ended)
        intake_flaw(result, FLAW_MIXED_RUNS, "%s ends before t = %.10g, while %s goes on.", ended->path, t,
                    path_name(whole->path));
    *more = whole && !ended;
    return *more ? intake_frame(r->in, place_of(whole), d) : MB_OK;
}

mb_status legacy_read(intake *in, const legacy_layout *layout, diag *d)
{
    result_file *result = in->result;
    legacy_reader r = {.in = in, .capacity = 2 * LEGACY_HALF};
    mb_status status = legacy_set_open(&r.set, in, layout, d);
    result->digits = LEGACY_DIGITS;
    result->anonymous = !layout;
    result->couples_only = result->files[LEGACY_CRF] && !(layout && result->files[LEGACY_SRF]);
    for (size_t b = 0; b < r.set.layout.body_count; b++)
        r.capacity += r.set.layout.bodies[b].modes;
    r.numbers = ARENA_NEW(&result->arena, double, r.capacity);
    if (status == MB_OK) status = r.numbers ? intake_start(in, &r.set.layout, d) : diag_no_memory(d);
    for (bool more = true; status == MB_OK && more;)
        status = read_frame(&r, &more, d);
    legacy_set_close(&r.set);
    return status;
}
