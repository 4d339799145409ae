#include "compare/histories.h"

#include "base/number.h"
#include "compare/pairing.h"
#include "results/cursor.h"
#include "results/path.h"

#define STILL 1e-9       /* of its scale: a number that changes less is constant */
#define PLOT_FLOOR 1e-16 /* a logarithmic axis cannot show 0 */

typedef struct {
    const histories_request *request;
    result_pairing pairing;       /* of the finest run with the coarsest */
    impact_pairs impacts[2];      /* of the finest with the middle one, and of that with the coarsest */
    track_cursor *cursors[2];     /* on the two finer ones */
    frame first, row, last[RUNS]; /* `first` and `row` are the coarsest run's */
    double alignment;             /* the sum of the inner products of the two changes */
    histories *out;
} study;

/* The change from one value to another as a vector; of orientations, the shortest rotation. */
static mb_vec3 change_between(const quantity *q, quantity_value from, quantity_value to)
{
    if (q->kind != COMPARE_ORIENTATION) return mb_sub(mb_vec3_load(to.of), mb_vec3_load(from.of));
    return frame_turn_nearest(mb_quat_unit(mb_quat_load(from.of)), mb_quat_unit(mb_quat_load(to.of)), MB_ZERO);
}

static void take_time(study *s, const frame *const rows[RUNS])
{
    histories *out = s->out;
    const double t = rows[RUN_COARSE]->t;
    const bool between_impacts = impacts_enclose(&s->impacts[0], t) || impacts_enclose(&s->impacts[1], t);
    double fine = 0, coarse = 0;
    for (size_t k = 0; k < s->pairing.quantities.count; k++) {
        const quantity *q = &s->pairing.quantities.items[k];
        if (q->scale == 0 || (between_impacts && !quantity_is_continuous(q))) continue;
        quantity_value f[RUNS];
        for (int run = 0; run < RUNS; run++)
            f[run] = quantity_read(q, rows[run], SIDE_REFERENCE);
        const mb_vec3 e21 = mb_scale(1 / q->scale, change_between(q, f[RUN_FINE], f[RUN_MIDDLE]));
        const mb_vec3 e32 = mb_scale(1 / q->scale, change_between(q, f[RUN_MIDDLE], f[RUN_COARSE]));
        const double distance = quantity_distance(q, f[RUN_FINE], f[RUN_COARSE]), whole = quantity_scaled(q, distance);
        fine = number_worst(fine, mb_norm(e21));
        coarse = number_worst(coarse, mb_norm(e32));
        s->alignment += mb_inner(e21, e32);
        if (!out->worst.channel || whole > out->worst.value)
            out->worst = (compare_peak){q->name, q->kind, whole, .time = t, .difference = distance, .scale = q->scale};
        out->changes.whole = number_worst(out->changes.whole, whole);
    }
    out->changes.fine = number_worst(out->changes.fine, fine);
    out->changes.coarse = number_worst(out->changes.coarse, coarse);
    if (s->request->fine && isfinite(fine + coarse)) {
        finding_series_add(s->request->fine, t, fmax(fine, PLOT_FLOOR));
        finding_series_add(s->request->coarse, t, fmax(coarse, PLOT_FLOOR));
    }
    for (int run = 0; run < RUNS; run++)
        frame_copy(track_layout(s->request->runs[run]), rows[run], &s->last[run]);
    out->last_time = t;
    out->times++;
}

static mb_status walk(study *s, diag *d)
{
    track *leading = s->request->runs[RUN_COARSE];
    mb_status status = track_read(leading, 0, &s->first, d);
    for (size_t i = 0; status == MB_OK && i < track_count(leading); i++) {
        status = track_read(leading, i, &s->row, d);
        if (status != MB_OK || !pairing_in_window(&s->pairing, s->row.t)) break;
        if (s->request->rows_only && !(s->row.flags & FRAME_OUTPUT)) continue;
        cursor_sample samples[2] = {0};
        for (int run = 0; status == MB_OK && run < RUN_COARSE; run++)
            status = cursor_at(s->cursors[run], s->row.t, s->row.flags & FRAME_BEFORE_EVENT, &samples[run], d);
        if (status == MB_OK && samples[0].frame && samples[1].frame)
            take_time(s, (const frame *const[]){samples[0].frame, samples[1].frame, &s->row});
    }
    return status;
}

static void list_values(study *s, const quantity *q)
{
    arena *a = s->pairing.arena;
    for (size_t i = 0; i < q->terms.count; i++) {
        const frame_part part = q->terms.items[i].part[SIDE_REFERENCE];
        const size_t index = q->terms.items[i].index[SIDE_REFERENCE];
        histories_value value = {.name = q->owner, .scale = q->scale};
        double moved = 0;
        for (int run = 0; run < RUNS; run++) {
            value.of[run] = s->last[run].part[part][index];
            moved = fmax(moved, fabs(value.of[run] - s->first.part[part][index]));
        }
        if (q->kind != COMPARE_MEASURE && moved <= STILL * q->scale) continue;
        if (q->kind != COMPARE_MEASURE)
            value.name = frame_number_name(a, track_layout(s->request->runs[RUN_FINE]), part, index);
        histories_value *slot = ARENA_PUSH(a, s->out->values);
        if (slot) *slot = value;
    }
}

static void conclude(study *s)
{
    s->out->changes.oscillates = s->alignment < 0;
    for (int outputs = 1; outputs >= 0; outputs--)
        for (size_t k = 0; k < s->pairing.quantities.count; k++) {
            const quantity *q = &s->pairing.quantities.items[k];
            if (q->kind == COMPARE_ORIENTATION)
                s->out->turning |= q->size > STILL;
            else if (q->scale > 0 && (q->kind == COMPARE_MEASURE) == outputs)
                list_values(s, q);
        }
}

mb_status histories_compare(arena *a, const histories_request *request, histories *out, diag *d)
{
    *out = (histories){0};
    track *const *runs = request->runs;
    const compare_options options = {.model = request->model, .kinds = COMPARE_MOTION, .until = request->until};
    const frame_layout *layout = track_layout(runs[RUN_COARSE]);
    study s = {.request = request, .out = out};
    bool has_room = frame_allocate(a, layout, &s.first) && frame_allocate(a, layout, &s.row);
    for (int run = 0; run < RUNS; run++)
        has_room = has_room && frame_allocate(a, layout, &s.last[run]);
    if (!has_room) return diag_no_memory(d);
    mb_status status =
        pairing_build(a, (compare_side){"the finest run", runs[RUN_FINE], NULL},
                      (compare_side){"the coarsest run", runs[RUN_COARSE], NULL}, &options, &s.pairing, d);
    if (status == MB_OK) status = pairing_scale(&s.pairing, d);
    for (int run = 0; status == MB_OK && run < RUN_COARSE; run++) {
        status = impacts_pair(a, runs[run], runs[run + 1], 0, &s.impacts[run], d);
        if (status == MB_OK) status = cursor_create(runs[run], &s.cursors[run], d);
    }
    if (status == MB_OK) status = walk(&s, d);
    if (status == MB_OK) conclude(&s);
    cursor_free(s.cursors[0]);
    cursor_free(s.cursors[1]);
    return status == MB_OK && a->failed ? diag_no_memory(d) : status;
}
