/* verify/inspection.c: the table of gauges, and the scales that they share. */
#include "verify/inspection.h"

#include <string.h>

#include "verify/walk.h"

#define OF(check) (1u << (check))
#define MOMENTUM (OF(CHECK_LINEAR_MOMENTUM) | OF(CHECK_ANGULAR_MOMENTUM))

/* Energy stands first: the others use its throughput and its scales. */
static const struct {
    const gauge *type;
    unsigned checks;
} table[] = {
    {&energy_gauge, OF(CHECK_ENERGY)},
    {&free_directions_gauge, MOMENTUM},
    {&totals_gauge, MOMENTUM},
    {&conserved_gauge, MOMENTUM},
    {&constraints_gauge, OF(CHECK_CONSTRAINTS)},
    {&restitution_gauge, OF(CHECK_RESTITUTION)},
    {&period_gauge, OF(CHECK_PENDULUM_PERIOD)},
    {&stated_gauge, 0}, /* it reports to `run` */
};

inspection inspection_open(model_rig *rig, const check_limits *limits, finding_list *list, finding_subject subject)
{
    inspection in = {.rig = rig, .limits = limits, .list = list};
    for (int check = 0; check < CHECK_COUNT; check++)
        for (size_t i = 0; i < COUNT_OF(table) && !in.findings[check]; i++)
            if (table[i].checks & OF(check)) in.findings[check] = finding_add(list, (check_id)check, subject);
    return in;
}

void inspection_close(inspection *in)
{
    arena_free(&in->arena);
}

/* A few frames spread over the run tell how many rows are redundant in a general position; the start may be none. */
static mb_status survey_bodies(inspection *in, diag *d)
{
    model_rig *rig = in->rig;
    frame row;
    sample at;
    bool *rows_off = ARENA_NEW(&in->arena, bool, rig->row_count);
    if (!frame_allocate(&in->arena, track_layout(in->seen.frames), &row) || !sample_allocate(rig, &in->arena, &at))
        return diag_no_memory(d);
    in->redundant_rows = rig->start_redundant;
    const size_t count = track_count(in->seen.frames);
    for (size_t n = 0; n < count; n++) {
        const mb_status status = track_read(in->seen.frames, n, &row, d);
        if (status != MB_OK) return status;
        const sample state = sample_of(rig, row.part[FRAME_POSITION], row.part[FRAME_VELOCITY]);
        for (size_t b = 0; b < rig->body_count; b++) {
            const mb_body *body = &rig->model->bodies.items[b];
            const mb_vec3 velocity = sample_velocity(&state, b);
            double *kinetic = &in->kinetic[body_account(rig, b)], *reach = &in->scales[rig->island_of[b]].reach;
            kinetic[0] = number_worst(kinetic[0], body->mass * mb_inner(velocity, velocity) / 2);
            kinetic[1] = number_worst(kinetic[1], sample_balance(rig, &state, b).internal);
            const mb_vec3 position = sample_position(&state, b);
            *reach = number_worst(*reach, mb_norm(position));
            double *trip = &in->scales[rig->island_of[b]].trip;
            *trip = number_worst(*trip, mb_norm(mb_sub(position, body->start_position)));
        }
        if (in->redundant_rows == 0 || n % (count / 16 + 1) != 0) continue;
        walk_load(rig, &row, &at);
        rig_set(rig, &at);
        const size_t redundant = walk_find_redundant(rig, rows_off);
        if (redundant < in->redundant_rows) in->redundant_rows = redundant;
    }
    return MB_OK;
}

static mb_status survey(inspection *in, diag *d)
{
    const model_rig *rig = in->rig;
    model_islands islands;
    in->scales = ARENA_NEW(&in->arena, balance_scales, rig->island_count);
    in->throughput = ARENA_NEW(&in->arena, double, rig->island_count);
    in->kinetic = ARENA_NEW(&in->arena, double, account_count(rig));
    if (!islands_find(&in->arena, rig->model, &islands)) return diag_no_memory(d);
    for (size_t i = 0; i < rig->island_count; i++)
        in->scales[i].size = islands.of[i];
    mb_status status = islands_measure(&islands, rig->model, in->seen.frames, d);
    if (status == MB_OK) status = survey_bodies(in, d);
    for (size_t b = rig->body_count; b-- > 0;) {
        in->scales[rig->island_of[b]].name = rig->model->bodies.items[b].name;
        in->scales[rig->island_of[b]].body_count++;
    }
    for (size_t i = rig->load_count; i < rig->action_count; i++)
        in->scales[rig->actions[i].island].row_count++;
    for (size_t i = 0; i < rig->island_count; i++) {
        balance_scales *s = &in->scales[i];
        const bool is_point = s->size.length == 0; /* its length is how far it moves, which may be mere round-off */
        s->size = islands.of[i];
        if (is_point) s->size.length = fmax(s->size.length, 1e-4 * s->reach);
        if (s->size.length == 0) s->size.length = 1;
        s->still = island_is_still(&s->size, track_end_time(in->seen.frames));
        if (s->still) s->size.kinetic = s->size.speed = s->size.spin = 0;
        s->least = island_rest_energy(&s->size);
        s->energy = fmax(s->least, s->size.kinetic);
    }
    return status;
}

static mb_status walk_once(inspection *in, diag *d)
{
    in->figures.count = in->event_count = 0;
    in->judged_time = in->singular_time = in->stuck_time = in->dropped_time = 0;
    for (int check = 0; check < CHECK_COUNT; check++) {
        finding *f = in->findings[check];
        if (f) f->plots.count = f->tables.count = f->details.count = 0;
    }
    mounted_gauge gauges[COUNT_OF(table)];
    for (size_t i = 0; i < COUNT_OF(table); i++)
        gauges[i] = (mounted_gauge){table[i].type, arena_alloc(&in->arena, 1, table[i].type->size)};
    if (in->arena.failed) return diag_no_memory(d);

    mb_status status = MB_OK;
    for (size_t i = 0; status == MB_OK && i < COUNT_OF(table); i++)
        if (gauges[i].type->start) status = gauges[i].type->start(gauges[i].self, in, d);
    if (status == MB_OK && in->arena.failed) status = diag_no_memory(d);
    if (status == MB_OK) status = walk_frames(&(audience){in, gauges, COUNT_OF(table)}, d);
    for (size_t i = 0; status == MB_OK && i < COUNT_OF(table); i++)
        status = gauges[i].type->finish(gauges[i].self, in, d);
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (gauges[i].type->release) gauges[i].type->release(gauges[i].self);
    return status == MB_OK && in->list->arena.failed ? diag_no_memory(d) : status;
}

/* The energy scale is nearly always the largest kinetic energy, so that one walk is enough. */
mb_status inspection_measure(inspection *in, const evidence *seen, diag *d)
{
    in->seen = *seen;
    mb_status status = survey(in, d);
    if (status != MB_OK) return status;
    const balance_scales *assumed = arena_copy(&in->arena, in->scales, in->rig->island_count, sizeof *assumed);
    status = assumed ? walk_once(in, d) : diag_no_memory(d);
    for (size_t i = 0; status == MB_OK && i < in->rig->island_count; i++)
        if (fabs(in->scales[i].energy - assumed[i].energy) > 0.02 * assumed[i].energy) return walk_once(in, d);
    return status;
}

const figure *inspection_find(const inspection *in, const figure *like)
{
    for (size_t i = 0; i < in->figures.count; i++)
        if (in->figures.items[i].check == like->check && strcmp(in->figures.items[i].part, like->part) == 0)
            return &in->figures.items[i];
    return NULL;
}

void inspection_add(inspection *in, figure found)
{
    figure *slot = ARENA_PUSH(&in->list->arena, in->figures);
    if (slot) *slot = found;
}

const char *inspection_percent(inspection *in, double value, limit_id limit)
{
    const double bound = limit < LIMIT_COUNT ? in->limits->of[limit] : 0;
    if (fabs(value - bound) < 0.06 * bound) return finding_text(in->list, "%.4g %%", 100 * value);
    if (value >= 0.995 && value < 1e4) return finding_text(in->list, "%.0f %%", 100 * value);
    return finding_text(in->list, "%.2g %%", 100 * value);
}

const char *inspection_island(inspection *in, size_t island)
{
    const balance_scales *s = &in->scales[island];
    if (s->body_count == 1) return finding_text(in->list, "\"%s\"", s->name);
    return in->rig->island_count == 1 ? "the mechanism" : finding_text(in->list, "the mechanism of \"%s\"", s->name);
}

finding_plot *inspection_plot(inspection *in, check_id check, const char *title, const char *y_label, limit_id limit)
{
    finding_plot *plot = finding_add_plot(in->list, in->findings[check], title, "time (s)", y_label);
    plot->limit = in->limits->of[limit];
    return plot;
}

const char *inspection_singular_obstacle(inspection *in)
{
    if (in->singular_time <= MOST_UNFOLLOWED * in->judged_time) return NULL;
    return finding_text(in->list,
                        "For %.3g of %.3g s the mechanism is at a singular position, where the joints' forces are not "
                        "determined and the balance cannot be followed.",
                        in->singular_time, in->judged_time);
}
