/* compare/walk.c: the values of quantities, and two results brought to the same times. Time is never shifted. */
#include "compare/pairing.h"
#include "results/cursor.h"

/* A first interval this many times the second is the gap before a file's output begins. */
#define OUTPUT_GAP 10

quantity_value quantity_read(const quantity *q, const frame *in, int side)
{
    quantity_value value = {0};
    for (size_t i = 0; i < q->terms.count; i++) {
        const quantity_term *term = &q->terms.items[i];
        value.of[term->component] += in->part[term->part[side]][term->index[side]];
    }
    return value;
}

double quantity_length(quantity_value value)
{
    return mb_norm(mb_vec3_load(value.of));
}

double quantity_distance(const quantity *q, quantity_value a, quantity_value b)
{
    if (q->kind != COMPARE_ORIENTATION) return mb_norm(mb_sub(mb_vec3_load(a.of), mb_vec3_load(b.of)));
    /* Blind to the sign of either, and exact near 0, where the arc cosine is not. */
    const mb_quat between = mb_quat_product(mb_quat_conjugate(mb_quat_load(a.of)), mb_quat_load(b.of));
    return mb_quat_norm(between) == 0 ? M_PI : 2 * atan2(mb_norm(between.e), fabs(between.e0));
}

bool quantity_is_continuous(const quantity *q)
{
    return q->unit == UNIT_LENGTH || q->kind == COMPARE_POSITION;
}

double quantity_scaled(const quantity *q, double distance)
{
    if (q->scale == 0) return 0;
    return distance / q->scale > 1e99 ? 1e99 : distance / q->scale;
}

bool pairing_in_window(const result_pairing *pairing, double t)
{
    const compare_options *options = pairing->options;
    const double slack = CURSOR_SAME_TIME * fmax(options->from, options->until);
    return (options->from == 0 || t >= options->from - slack) && (options->until == 0 || t <= options->until + slack);
}

int pairing_followed_side(const result_pairing *pairing)
{
    const compare_side *sides = pairing->sides;
    if (!sides[SIDE_RUN].file) return SIDE_RUN;
    if (!sides[SIDE_REFERENCE].file) return SIDE_REFERENCE;
    double density[SIDES];
    for (int side = 0; side < SIDES; side++)
        density[side] = ((double)track_count(sides[side].frames) - 1) /
                        (track_end_time(sides[side].frames) - track_start_time(sides[side].frames));
    return density[SIDE_REFERENCE] > (1 + 1e-6) * density[SIDE_RUN] ? SIDE_REFERENCE : SIDE_RUN;
}

/* Where the gap at the start of a file ends; -infinity if it has none. */
static mb_status find_gap(const compare_side *side, double *end, diag *d)
{
    frame rows[3] = {0};
    *end = -INFINITY;
    mb_status status = MB_OK;
    if (!side->file || track_count(side->frames) < COUNT_OF(rows)) return status;
    for (size_t i = 0; status == MB_OK && i < COUNT_OF(rows); i++)
        status = track_read(side->frames, i, &rows[i], d);
    if (rows[2].t > rows[1].t && rows[1].t - rows[0].t > OUTPUT_GAP * (rows[2].t - rows[1].t)) *end = rows[1].t;
    return status;
}

mb_status pairing_walk(const result_pairing *pairing, track *followed, pairing_visitor visit, void *context,
                       pairing_progress *out, diag *d)
{
    const int side = pairing_followed_side(pairing);
    track *leading = pairing->sides[!side].frames;
    *out = (pairing_progress){.first_time = NAN, .last_time = NAN};
    frame row;
    if (!frame_allocate(pairing->arena, track_layout(leading), &row)) return diag_no_memory(d);
    track_cursor *cursor = NULL;
    double gap_end;
    mb_status status = find_gap(&pairing->sides[side], &gap_end, d);
    if (status == MB_OK) status = cursor_create(followed, &cursor, d);
    for (size_t i = 0; status == MB_OK && i < track_count(leading); i++) {
        cursor_sample sample = {0};
        status = track_read(leading, i, &row, d);
        if (status != MB_OK || !pairing_in_window(pairing, row.t)) continue;
        const bool earlier =
            pairing->options->pieced ? !(row.flags & FRAME_AFTER_EVENT) : row.flags & FRAME_BEFORE_EVENT;
        status = cursor_at(cursor, row.t, earlier, &sample, d);
        if (status != MB_OK || !sample.frame) {
            out->beyond++;
        } else if (sample.interpolated && row.t < gap_end) {
            out->in_gap++;
        } else {
            const frame *rows[SIDES];
            rows[side] = sample.frame;
            rows[!side] = &row;
            visit(context, rows);
            out->interpolated += sample.interpolated;
            if (out->visited++ == 0) out->first_time = row.t;
            out->last_time = row.t;
        }
    }
    cursor_free(cursor);
    return status;
}
