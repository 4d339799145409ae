/* results/legacy_write.c: lines end in CRLF, and every number of an entry is followed by a blank. */
#include "results/legacy_write.h"

#include <string.h>

#include "base/number.h"

#define RULE "-----------------------------------\r\n"
#define UP_TO_OUR_VERSION RULE "FreeDyn Version\r\n" RULE "1.0.5\r\n" LEGACY_OUR_MARK " " PLUMBLINE_VERSION
#define AFTER_OUR_VERSION ", not by FreeDyn."

/* Measures and loads are found by name, bodies and rows by their place in the model. */
static const char *find_sources(arena *a, legacy_printer *p)
{
    const frame_part part = legacy_format_of(p->file)->part;
    const frame_outputs outputs = p->file == LEGACY_MRF ? frame_find_outputs(a, p->frames) : (frame_outputs){0};
    lookup names = {0};
    for (size_t i = 0; i < outputs.count; i++)
        lookup_add_name(&names, a, outputs.items[i].name, i);
    for (size_t i = 0; p->file == LEGACY_FRF && p->frames->names[part] && i < frame_item_count(p->frames, part); i++)
        lookup_add_name(&names, a, p->frames->names[part][i], i);
    const size_t available = p->file > LEGACY_ARF     ? frame_item_count(p->frames, part)
                             : p->frames->width[part] ? p->frames->body_count
                                                      : 0;
    const bool has_points = p->file == LEGACY_FRF || p->file == LEGACY_CRF;
    for (size_t i = 0; i < p->entries->count; i++) {
        const char *name = p->entries->items[i].name;
        const bool by_name = p->file == LEGACY_MRF || p->file == LEGACY_FRF;
        const size_t index = by_name ? lookup_find_name(&names, name) : p->links[i].item;
        if (index >= (p->file == LEGACY_MRF ? outputs.count : available)) return name;
        if (has_points && !p->frames->width[FRAME_POSITION]) return name;
        p->sources[i] = outputs.items ? outputs.items[index] : (frame_output){name, part, index};
    }
    return NULL;
}

mb_status legacy_printer_prepare(arena *a, const model_outline *outline, const legacy_layout *layout,
                                 const frame_layout *frames, const char *path, legacy_printer *out, diag *d)
{
    const legacy_file file = legacy_file_of(path);
    const char *unknown = NULL;
    *out = (legacy_printer){file, outline->model, frames, legacy_entries_of(layout, file)};
    out->links = legacy_link_entries(a, outline, layout, file, &unknown);
    out->sources = ARENA_NEW(a, frame_output, out->entries->count);
    out->topology = legacy_topology(a, out->entries, false);
    if (out->links && out->sources) unknown = find_sources(a, out);
    if (a->failed) return diag_no_memory(d);
    if (!unknown) return MB_OK;
    diag_error(d, (diag_place){path, 0}, "cannot write this file: the run does not give what it lists for \"%s\"",
               unknown);
    diag_remedy(d, "write a .csv instead");
    return MB_BAD_INPUT;
}

void legacy_print_header(const legacy_printer *printer, const char *stem, time_t when, FILE *stream)
{
    const legacy_format *format = legacy_format_of(printer->file);
    char date[64] = "";
    struct tm local;
    if (localtime_r(&when, &local)) strftime(date, sizeof date, "%a %b %e %H:%M:%S %Y", &local);
    fputs(UP_TO_OUR_VERSION AFTER_OUR_VERSION "\r\n", stream);
    fprintf(stream, RULE "Header\r\n" RULE "%s\r\n%s\r\n%s Result File (%s)\r\n" RULE, stem, date, format->title,
            format->extension);
    if (printer->file == LEGACY_FRF) fputs("Gravity Off\r\n" RULE, stream); /* FreeDyn says so with gravity too */
    fprintf(stream, "Topology\r\n" RULE "%s\r\n" RULE "Data\r\n" RULE, printer->topology);
}

void legacy_mark_partial(FILE *stream)
{
    _Static_assert(sizeof LEGACY_PARTIAL_MARK == sizeof AFTER_OUR_VERSION, "the one is written over the other");
    if (fseek(stream, sizeof UP_TO_OUR_VERSION - 1, SEEK_SET) == 0) fputs(LEGACY_PARTIAL_MARK, stream);
}

static void print_number(double value, const char *after, FILE *stream)
{
    char text[NUMBER_TEXT_SIZE];
    fwrite_unlocked(text, 1, number_print_scientific(text, value, 12), stream);
    while (*after)
        putc_unlocked(*after++, stream);
}

static void print_numbers(const double *values, size_t count, FILE *stream)
{
    for (size_t i = 0; i < count; i++)
        print_number(values[i], " ", stream);
}

static void print_vectors(const mb_vec3 *vectors, size_t count, FILE *stream)
{
    for (size_t i = 0; i < count; i++)
        print_numbers((double[]){vectors[i].x, vectors[i].y, vectors[i].z}, 3, stream);
}

static void print_pose(const double *q, size_t modes, FILE *stream)
{
    const mb_mat3 axes = mb_rotation(mb_quat_load(q + 3));
    print_vectors((mb_vec3[]){mb_vec3_load(q), axes.x, axes.y, axes.z}, 4, stream);
    print_numbers(q + 7, modes, stream);
}

/* A force has its point, the centre and its moment about that; a torque has the centre twice. */
static void print_load(const legacy_printer *p, size_t i, const frame *row, FILE *stream)
{
    const legacy_link *link = &p->links[i];
    const mb_point_pair *ends = mb_element_ends(link->element);
    const char *type = link->element->type->name;
    const bool is_torque = type && (strstr(type, "torque") || strstr(type, "torsion"));
    const double *pair = row->part[FRAME_LOAD] + FRAME_WRENCH_PAIR * p->sources[i].index;
    for (int k = 0; k < 2; k++) {
        const bool second = (k == 1) != link->swapped;
        const mb_vec3 point = second ? ends->point2 : ends->point1;
        const double *own = pair + (second ? 6 : 0), *other = pair + (second ? 0 : 6);
        mb_vec3 half[4] = {0};
        if (link->bodies[k] != MB_GROUND) {
            const double *pose = row->part[FRAME_POSITION] + p->frames->bodies[link->bodies[k]].q;
            half[2] = mb_vec3_load(pose);
            half[0] = is_torque ? half[2] : outline_carry(&p->model->bodies.items[link->bodies[k]], pose, point);
            half[1] = mb_vec3_load(own);
            half[3] = mb_vec3_load(own + 3);
        } else if (p->entries->items[i].line_of_sight) {
            half[0] = half[2] = point;
            half[1] = mb_scale(-1, mb_vec3_load(other));
            half[3] = mb_scale(-1, mb_vec3_load(other + 3));
        }
        print_vectors(half, 4, stream);
    }
}

/* The force at the joint's point, and the couple that remains of the moment about the centre. */
static void print_reaction(const legacy_printer *p, size_t i, const frame *row, FILE *stream)
{
    const legacy_link *link = &p->links[i];
    for (int k = 0; k < 2; k++) {
        if (link->bodies[k] == MB_GROUND) {
            if (k == 0) print_vectors((mb_vec3[4]){0}, 4, stream);
            continue;
        }
        const double *wrench =
            row->part[FRAME_REACTION] + FRAME_WRENCH_PAIR * link->item + ((k == 1) != link->swapped ? 6 : 0);
        const double *pose = row->part[FRAME_POSITION] + p->frames->bodies[link->bodies[k]].q;
        const mb_vec3 point =
            outline_carry(&p->model->bodies.items[link->bodies[k]], pose, p->entries->items[i].points[k]);
        const mb_vec3 force = mb_vec3_load(wrench), lever = mb_sub(point, mb_vec3_load(pose));
        print_vectors((mb_vec3[]){point, force, point, mb_sub(mb_vec3_load(wrench + 3), mb_cross(lever, force))}, 4,
                      stream);
    }
}

/* Of a joint at a node FreeDyn shows the force alone, at the point on the first body. */
static void print_node_reaction(const legacy_printer *p, size_t first, size_t span, const frame *row, FILE *stream)
{
    const legacy_link *link = &p->links[first];
    const double *pose = row->part[FRAME_POSITION] + p->frames->bodies[link->bodies[0]].q;
    const mb_vec3 point =
        outline_carry(&p->model->bodies.items[link->bodies[0]], pose, p->entries->items[first].points[0]);
    for (int k = 0; k < 2 && link->bodies[k] != MB_GROUND; k++) {
        const double *wrenches =
            row->part[FRAME_REACTION] + FRAME_WRENCH_PAIR * link->item + ((k == 1) != link->swapped ? 6 : 0);
        mb_vec3 force = MB_ZERO;
        for (size_t i = 0; i < span; i++)
            force = mb_add(force, mb_vec3_load(wrenches + FRAME_WRENCH_PAIR * i));
        print_vectors((mb_vec3[4]){point, force}, 4, stream);
    }
}

void legacy_print_frame(const legacy_printer *printer, const frame *row, FILE *stream)
{
    print_number(row->t, "\r\n", stream);
    for (size_t i = 0, span = 1; i < printer->entries->count; i += span) {
        span = legacy_line_span(printer->entries->items, printer->entries->count, i);
        const frame_output *source = &printer->sources[i];
        const double *part = row->part[source->part];
        if (printer->file <= LEGACY_ARF) {
            const frame_body *body = &printer->frames->bodies[source->index];
            if (printer->file == LEGACY_SRF)
                print_pose(part + body->q, body->modes, stream);
            else
                print_numbers(part + body->v, 6 + body->modes, stream);
        } else if (printer->file == LEGACY_FRF) {
            print_load(printer, i, row, stream);
        } else if (printer->file == LEGACY_CRF && span > 1) {
            print_node_reaction(printer, i, span, row, stream);
        } else if (printer->file == LEGACY_CRF) {
            print_reaction(printer, i, row, stream);
        } else {
            const double sign = printer->file == LEGACY_LRF ? printer->entries->items[i].sign : 1;
            for (size_t k = 0; k < span; k++)
                print_number(sign * part[source[k].index], " ", stream);
        }
        fputs("\r\n", stream);
    }
}
