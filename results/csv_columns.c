/* results/csv_columns.c: columns are called <element>.<channel>, and may stand in any order. */
#include "results/csv_columns.h"

#include <string.h>

#include "base/text.h"

static const char *const moves[] = {"R", "Rdot", "Rddot"}, *const spins[] = {"theta", "omega", "omegadot"};
static const char *const modal[] = {"eta", "etadot", "etaddot"};

typedef struct {
    const intake *in;
    arena *arena;
    const char *const *names;
    size_t count;
    lookup index;
    /* Of the part in hand: */
    ARENA_LIST(size_t) sources;
    ARENA_LIST(const char *) items;
    size_t found;
    const char *missing, *missing_owner;
} column_search;

static size_t find(const column_search *s, const char *name)
{
    return name ? lookup_find_name(&s->index, name) : LOOKUP_NONE;
}

static void want(column_search *s, const char *owner, const char *name)
{
    size_t *source = ARENA_PUSH(s->arena, s->sources);
    if (!source) return;
    *source = find(s, name);
    s->found += *source != LOOKUP_NONE;
    if (*source != LOOKUP_NONE || s->missing) return;
    s->missing = name;
    s->missing_owner = owner;
}

static void want_vector(column_search *s, const char *body, const char *stem, const char *suffix)
{
    for (int k = 0; k < 3; k++)
        want(s, body, arena_format(s->arena, "%s.%s%s_%c", body, stem, suffix, "xyz"[k]));
}

static void want_item(column_search *s, const char *item, const char *suffix)
{
    const char **slot = ARENA_PUSH(s->arena, s->items);
    if (slot) *slot = item;
    if (item) want(s, item, arena_format(s->arena, "%s%s", item, suffix));
}

static void close_part(column_search *s, frame_part part, csv_columns *out)
{
    if (s->found > 0 && s->missing)
        intake_flaw(s->in->result, FLAW_MISSING, "%s lacks columns of %s: the first is \"%s\".", s->in->result->path,
                    s->missing_owner, s->missing);
    if (!s->missing) {
        out->sources[part] = s->sources.items;
        out->layout.width[part] = s->sources.count;
        out->layout.names[part] = s->items.items;
    }
    *s = (column_search){s->in, s->arena, s->names, s->count, s->index};
}

/* The element of a column that only a body has; NULL for any other. */
static const char *body_of_column(arena *a, const char *name)
{
    static const char *const telling[] = {".R_x", ".R_y", ".R_z", ".theta0", ".Rdot_x", ".Rddot_x"};
    for (size_t i = 0; i < COUNT_OF(telling); i++)
        if (text_ends_with(name, telling[i])) return arena_slice(a, name, strlen(name) - strlen(telling[i]));
    return NULL;
}

static void list_bodies(column_search *s, frame_layout *layout)
{
    const model_outline *outline = s->in->outline;
    ARENA_LIST(frame_body) bodies = {0};
    lookup seen = {0};
    const size_t modelled = outline ? outline->model->bodies.count : 0;
    for (size_t i = 0; i < modelled + s->count; i++) {
        const char *name =
            i < modelled ? outline->model->bodies.items[i].name : body_of_column(s->arena, s->names[i - modelled]);
        if (!name || lookup_add_name(&seen, s->arena, name, i) != i) continue;
        if (outline && i >= modelled) {
            intake_flaw(s->in->result, FLAW_ANOTHER_MODEL, "%s has a body \"%s\", which the model has not.",
                        s->in->result->path, name);
            continue;
        }
        frame_body *body = ARENA_PUSH(s->arena, bodies);
        if (!body) return;
        *body = (frame_body){.name = name};
        while (find(s, arena_format(s->arena, "%s.eta%zu.eta", name, body->modes + 1)) != LOOKUP_NONE)
            body->modes++;
        if (bodies.count == 1) continue;
        body->q = body[-1].q + 7 + body[-1].modes;
        body->v = body[-1].v + 6 + body[-1].modes;
    }
    layout->bodies = bodies.items;
    layout->body_count = bodies.count;
}

static void find_states(column_search *s, frame_part part, csv_columns *out)
{
    out->global_spin[part] = ARENA_NEW(s->arena, bool, out->layout.body_count);
    for (size_t b = 0; !s->arena->failed && b < out->layout.body_count; b++) {
        const frame_body *body = &out->layout.bodies[b];
        want_vector(s, body->name, moves[part], "");
        if (part == FRAME_POSITION) {
            for (int k = 0; k < 4; k++)
                want(s, body->name, arena_format(s->arena, "%s.theta%d", body->name, k));
        } else {
            const bool global = out->layout.width[FRAME_POSITION] &&
                                find(s, arena_format(s->arena, "%s.%s_body_x", body->name, spins[part])) == LOOKUP_NONE;
            out->global_spin[part][b] = global;
            want_vector(s, body->name, spins[part], global ? "" : "_body");
        }
        for (size_t k = 1; k <= body->modes; k++)
            want(s, body->name, arena_format(s->arena, "%s.eta%zu.%s", body->name, k, modal[part]));
    }
    close_part(s, part, out);
}

static void find_multipliers(column_search *s, csv_columns *out)
{
    const model_outline *outline = s->in->outline;
    /* The columns of a gear's hinges include the tooth force, so they are not the multipliers of the equations. */
    if (outline && outline->model->section_start[MB_GEARS] < outline->model->section_start[MB_GEARS + 1]) return;
    for (size_t i = 0; outline && i < outline->rows.count; i++)
        want_item(s, outline->rows.items[i].name, ".lambda");
    for (size_t i = 0; !outline && i < s->count; i++)
        if (text_ends_with(s->names[i], ".lambda"))
            want_item(s, arena_slice(s->arena, s->names[i], strlen(s->names[i]) - strlen(".lambda")), ".lambda");
    close_part(s, FRAME_MULTIPLIER, out);
}

static void find_outputs(column_search *s, csv_columns *out)
{
    const frame_layout channels = {.width[FRAME_CHANNEL] = s->count, .names[FRAME_CHANNEL] = s->names};
    const frame_outputs outputs = frame_find_outputs(s->arena, &channels);
    for (size_t i = 0; i < outputs.count; i++)
        want_item(s, outputs.items[i].name, ".value");
    close_part(s, FRAME_MEASURE, out);
}

bool csv_columns_find(const intake *in, const char *const *names, size_t count, csv_columns *out)
{
    column_search s = {in, &in->result->arena, names, count};
    *out = (csv_columns){.layout = {.width[FRAME_CHANNEL] = count, .names[FRAME_CHANNEL] = names}};
    for (size_t i = 0; i < count; i++)
        lookup_add_name(&s.index, s.arena, names[i], i);
    list_bodies(&s, &out->layout);
    size_t states = 0;
    for (frame_part part = 0; part < FRAME_MULTIPLIER; part++) {
        find_states(&s, part, out);
        states += out->layout.width[part];
    }
    if (states == 0) out->layout.body_count = 0;
    find_multipliers(&s, out);
    find_outputs(&s, out);
    return !s.arena->failed;
}

void csv_columns_spread(const csv_columns *columns, intake *in)
{
    const frame_layout *layout = &columns->layout;
    double *const *part = in->row.part;
    for (frame_part p = 0; p < FRAME_CHANNEL; p++)
        for (size_t i = 0; i < layout->width[p]; i++)
            part[p][i] = part[FRAME_CHANNEL][columns->sources[p][i]];
    for (size_t b = 0; layout->width[FRAME_POSITION] && b < layout->body_count; b++) {
        const mb_quat orientation = mb_quat_load(part[FRAME_POSITION] + layout->bodies[b].q + 3);
        intake_rotation_defect(in, b, fabs(mb_quat_norm(orientation) - 1));
        for (frame_part p = FRAME_VELOCITY; p <= FRAME_ACCELERATION; p++) {
            if (!layout->width[p] || !columns->global_spin[p][b]) continue;
            double *spin = part[p] + layout->bodies[b].v + 3;
            mb_vec3_store(spin, mb_apply_transposed(mb_rotation(mb_quat_unit(orientation)), mb_vec3_load(spin)));
        }
    }
}
