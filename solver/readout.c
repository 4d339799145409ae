#include "solver/readout.h"

#include "model/balance.h"
#include "solver/culprit.h"
#include "solver/linear/vector.h"

#define XYZ(name) name "_x", name "_y", name "_z"
static const char *const body_channels[] = {
    XYZ("R"),          "theta0", "theta1", "theta2",     "theta3",     XYZ("Rdot"),     XYZ("omega"),
    XYZ("omega_body"), "T",      XYZ("H"), "theta_norm", XYZ("Rddot"), XYZ("omegadot"), XYZ("omegadot_body")};
#define BODY_CHANNELS COUNT_OF(body_channels)
static const char *const our_body_channels[] = {"V", "E", "yaw", "pitch", "roll"};
#define OUR_BODY_CHANNELS COUNT_OF(our_body_channels)
static const char *const mode_channels[] = {"eta", "etadot", "etaddot"};
#define MODE_CHANNELS COUNT_OF(mode_channels)

struct mb_readout {
    mb_system *system;
    const mb_layout *layout;
    frame_layout frames;
    frame room, shown; /* with all parts, and with those asked for */
    mb_probe *measures, *gravity;
    mb_probe *channels[2]; /* of the elements: those that freedyn2 writes too, and ours */
    size_t shared_channel_count;
    double *efforts;
};

static size_t section_size(const mb_model *model, mb_section section)
{
    return model->section_start[section + 1] - model->section_start[section];
}

static const char **element_names(const mb_model *model, mb_section section, arena *a)
{
    const char **names = ARENA_NEW(a, const char *, section_size(model, section));
    for (size_t i = 0; names && i < section_size(model, section); i++)
        names[i] = arena_text(a, model->elements.items[model->section_start[section] + i].name);
    return names;
}

/* Of all bodies, without ours. */
static size_t body_channel_count(const mb_layout *layout)
{
    size_t count = 0;
    for (size_t b = 0; b < layout->body_count; b++)
        count += BODY_CHANNELS + MODE_CHANNELS * layout->bodies[b].modes;
    return count;
}

static const char **name_body_channels(const mb_body *body, bool ours, const char **next, arena *a)
{
    for (size_t i = 0; i < (ours ? OUR_BODY_CHANNELS : BODY_CHANNELS); i++)
        *next++ = mb_dotted_name(a, body->name, (ours ? our_body_channels : body_channels)[i]);
    for (size_t i = 0; !ours && i < MODE_CHANNELS * mb_body_modes(body); i++)
        *next++ = arena_format(a, "%s.eta%zu.%s", body->name, i / MODE_CHANNELS + 1, mode_channels[i % MODE_CHANNELS]);
    return next;
}

/* All that freedyn2 writes, and then ours in the same order of groups. There a joint and a force may have one name,
 * which would give two of our columns one; the second gets a suffix. */
static const char **channel_names(const mb_layout *layout, size_t count, arena *a)
{
    const mb_model *model = layout->model;
    const char **names = ARENA_NEW(a, const char *, count), **next = names;
    for (int ours = 0; names && count > 0 && ours < 2; ours++) {
        for (size_t b = 0; b < layout->body_count; b++)
            next = name_body_channels(&model->bodies.items[b], ours, next, a);
        for (size_t i = 0; i < layout->scene->channels.count; i++) {
            const mb_scene_channel *channel = &layout->scene->channels.items[i];
            if (channel->ours == ours)
                *next++ = mb_dotted_name(a, model->elements.items[channel->element].name, channel->name);
        }
    }
    lookup seen = {0};
    for (size_t i = 0; names && !a->failed && i < count; i++)
        if (lookup_add_name(&seen, a, names[i], i) != i) names[i] = arena_format(a, "%s_2", names[i]);
    return names;
}

static bool describe(const mb_layout *layout, arena *a, frame_layout *out)
{
    const mb_model *model = layout->model;
    frame_body *bodies = ARENA_NEW(a, frame_body, layout->body_count);
    const char **rows = ARENA_NEW(a, const char *, layout->model_row_count);
    const char **inputs = ARENA_NEW(a, const char *, model->inputs.count);
    if (a->failed) return false;
    size_t nv = 0;
    for (size_t b = 0; b < layout->body_count; b++) {
        const mb_body_range *range = &layout->bodies[b];
        bodies[b] = (frame_body){arena_text(a, model->bodies.items[b].name), range->q, nv, range->nq - 7};
        nv += range->nq - 1;
    }
    for (size_t r = 0; r < layout->model_row_count; r++)
        rows[r] = mb_row_name(layout, r, a);
    for (size_t i = 0; i < model->inputs.count; i++)
        inputs[i] = arena_text(a, model->inputs.items[i].name);
    const size_t channel_count =
        layout->scene->omitted & MB_OMIT_CHANNELS
            ? 0
            : body_channel_count(layout) + OUR_BODY_CHANNELS * layout->body_count + layout->scene->channels.count;
    *out = (frame_layout){.width = {[FRAME_POSITION] = layout->nq,
                                    [FRAME_VELOCITY] = nv,
                                    [FRAME_ACCELERATION] = nv,
                                    [FRAME_MULTIPLIER] = layout->model_row_count,
                                    [FRAME_MEASURE] = section_size(model, MB_MEASURES),
                                    [FRAME_LOAD] = FRAME_WRENCH_PAIR * section_size(model, MB_FORCES),
                                    [FRAME_REACTION] = FRAME_WRENCH_PAIR * layout->model_row_count,
                                    [FRAME_INPUT] = model->inputs.count,
                                    [FRAME_CHANNEL] = channel_count},
                          .bodies = bodies,
                          .body_count = layout->body_count,
                          .names = {[FRAME_MULTIPLIER] = rows,
                                    [FRAME_MEASURE] = element_names(model, MB_MEASURES, a),
                                    [FRAME_LOAD] = element_names(model, MB_FORCES, a),
                                    [FRAME_REACTION] = rows,
                                    [FRAME_INPUT] = inputs,
                                    [FRAME_CHANNEL] = channel_names(layout, channel_count, a)}};
    return !a->failed;
}

frame_layout mb_layout_with_parts(const frame_layout *all, unsigned parts)
{
    frame_layout some = *all;
    for (unsigned part = 0; part < FRAME_PARTS; part++) {
        if (parts & FRAME_HAS(part)) continue;
        some.width[part] = 0;
        some.names[part] = NULL;
    }
    return some;
}

mb_status mb_model_frame_layout(const mb_model *model, unsigned parts, arena *a, frame_layout *out, diag *d)
{
    mb_system *system = NULL;
    mb_status status = mb_system_create(model, MB_LIE_BODIES, false, &system, d);
    frame_layout all = {0};
    if (status == MB_OK && !describe(mb_system_layout(system), a, &all)) status = diag_no_memory(d);
    *out = mb_layout_with_parts(&all, parts);
    mb_system_free(system);
    return status;
}

/* Puts the values of those channels that are ours, or of the others, and returns their number. */
static size_t list_channels(const mb_scene *scene, bool ours, expr *values)
{
    size_t count = 0;
    for (size_t i = 0; !(scene->omitted & MB_OMIT_CHANNELS) && i < scene->channels.count; i++)
        if (scene->channels.items[i].ours == ours) values[count++] = scene->channels.items[i].value;
    return count;
}

mb_readout *mb_readout_create(mb_system *system, arena *a)
{
    const mb_layout *layout = mb_system_layout(system);
    mb_scene *scene = layout->scene;
    const size_t measure_count = section_size(layout->model, MB_MEASURES);
    mb_readout *r = ARENA_NEW(a, mb_readout, 1);
    expr *values = ARENA_NEW(a, expr, measure_count + scene->channels.count);
    if (a->failed || !describe(layout, a, &r->frames) || !frame_allocate(a, &r->frames, &r->room)) return NULL;
    r->system = system;
    r->layout = layout;
    r->efforts = ARENA_NEW(a, double, scene->loads.count);
    for (size_t i = 0; i < measure_count; i++)
        values[i] = scene->measures[i].value;
    r->measures = mb_system_probe(system, values, measure_count);
    r->shared_channel_count = list_channels(scene, false, values);
    r->channels[0] = mb_system_probe(system, values, r->shared_channel_count);
    r->channels[1] = mb_system_probe(system, values, list_channels(scene, true, values));
    r->gravity = mb_system_probe(system, (expr[]){mb_gravity(scene, 0), mb_gravity(scene, 1), mb_gravity(scene, 2)}, 3);
    return r->efforts && r->measures && r->channels[0] && r->channels[1] && r->gravity ? r : NULL;
}

const frame_layout *mb_readout_layout(const mb_readout *readout)
{
    return &readout->frames;
}

static double *put(double *to, mb_vec3 value)
{
    mb_vec3_store(to, value);
    return to + 3;
}

/* A = Rz(yaw) Ry(pitch) Rx(roll). At a pitch of a quarter turn the other two share their axis, and the roll is 0. */
static mb_vec3 yaw_pitch_roll(mb_mat3 axes)
{
    const double level = hypot(axes.x.x, axes.x.y), pitch = atan2(-axes.x.z, level);
    if (level < 1e-8) return (mb_vec3){atan2(-axes.y.x, axes.y.y), pitch, 0};
    return (mb_vec3){atan2(axes.x.y, axes.x.x), pitch, atan2(axes.y.z, axes.z.z)};
}

static void write_our_body_channels(const mb_body *body, const double *q, const double *v, mb_vec3 gravity, double *out)
{
    const mb_body_totals balance = mb_body_balance(body, q, v);
    out[0] = balance.strain - body->mass * mb_inner(gravity, mb_vec3_load(q));
    out[1] = balance.kinetic + out[0];
    put(out + 2, yaw_pitch_roll(mb_rotation(mb_quat_unit(mb_quat_load(q + 3)))));
}

/* Returns their end. */
static double *write_body_channels(const mb_body *body, const double *q, const double *v, const double *a, double *out)
{
    const mb_quat theta = mb_quat_load(q + 3);
    const mb_mat3 turned = mb_rotation(theta);
    const mb_vec3 velocity = mb_vec3_load(v), spin = mb_vec3_load(v + 3);
    const mb_body_totals balance = mb_body_balance(body, q, v);
    vector_copy(out, q, 7);
    out = put(out + 7, velocity);
    out = put(out, mb_apply(turned, spin));
    out = put(out, spin);
    *out++ = balance.kinetic;
    out = put(out, mb_apply(turned, balance.momentum));
    *out++ = mb_quat_norm(theta);
    out = put(out, mb_vec3_load(a));
    out = put(out, mb_apply(turned, mb_vec3_load(a + 3)));
    out = put(out, mb_vec3_load(a + 3));
    for (size_t k = 0; k < mb_body_modes(body); k++)
        out = put(out, (mb_vec3){q[7 + k], v[6 + k], a[6 + k]});
    return out;
}

static void write_channels(mb_readout *r, const mb_motion *motion)
{
    const size_t body_count = r->layout->body_count;
    double *const *part = r->room.part, *shared = part[FRAME_CHANNEL], gravity[3];
    double *ours = shared + body_channel_count(r->layout) + r->shared_channel_count;
    mb_probe_read(r->system, r->gravity, NULL, NULL, gravity);
    for (size_t b = 0; b < body_count; b++, ours += OUR_BODY_CHANNELS) {
        const mb_body *body = &r->layout->model->bodies.items[b];
        const frame_body *at = &r->frames.bodies[b];
        const double *q = motion->q + at->q, *v = part[FRAME_VELOCITY] + at->v;
        shared = write_body_channels(body, q, v, part[FRAME_ACCELERATION] + at->v, shared);
        write_our_body_channels(body, q, v, mb_vec3_load(gravity), ours);
    }
    mb_probe_read(r->system, r->channels[0], motion->a, motion->lambda, shared);
    mb_probe_read(r->system, r->channels[1], motion->a, motion->lambda, ours);
}

/* Adds what `factor` times the row does to the element's two bodies. */
static void add_wrench_pair(const mb_readout *r, const mb_row *row, double factor, int32_t element, double *pair)
{
    const mb_point_pair *ends = mb_element_ends(&r->layout->model->elements.items[element]);
    for (int side = 0; side < 2; side++, pair += 6) {
        const int32_t body = side == 0 ? ends->body1 : ends->body2;
        if (body == MB_GROUND) continue;
        const mb_wrench wrench = mb_system_wrench(r->system, row, factor, body);
        put(pair, mb_add(mb_vec3_load(pair), wrench.force));
        put(pair + 3, mb_add(mb_vec3_load(pair + 3), wrench.moment));
    }
}

static void write_loads(mb_readout *r, double *out)
{
    const mb_scene *scene = r->layout->scene;
    const size_t *start = r->layout->model->section_start;
    mb_system_efforts(r->system, r->efforts);
    const mb_row *directions = mb_system_load_directions(r->system);
    vector_zero(out, r->frames.width[FRAME_LOAD]);
    for (size_t i = 0; i < scene->loads.count; i++) {
        const int32_t element = scene->loads.items[i].element;
        if (element < (int32_t)start[MB_FORCES] || element >= (int32_t)start[MB_FORCES + 1]) continue;
        double *pair = out + FRAME_WRENCH_PAIR * ((size_t)element - start[MB_FORCES]);
        add_wrench_pair(r, &directions[i], r->efforts[i], element, pair);
    }
}

static void write_reactions(mb_readout *r, const double *lambda, double *out)
{
    const mb_row *rows = mb_system_rows(r->system);
    vector_zero(out, r->frames.width[FRAME_REACTION]);
    for (size_t i = 0; i < r->layout->model_row_count; i++)
        add_wrench_pair(r, &rows[i], -lambda[i], r->layout->scene->rows.items[i].element, out + FRAME_WRENCH_PAIR * i);
}

frame *mb_readout_frame(mb_readout *readout, const mb_motion *motion, unsigned parts)
{
    mb_system *system = readout->system;
    const size_t *width = readout->frames.width;
    double **part = readout->shown.part;
    readout->shown.t = motion->t;
    readout->shown.flags = 0;
    for (unsigned p = 0; p < FRAME_PARTS; p++)
        part[p] = parts & FRAME_HAS(p) && width[p] ? readout->room.part[p] : NULL;

    if (part[FRAME_POSITION]) vector_copy(part[FRAME_POSITION], motion->q, width[FRAME_POSITION]);
    if (part[FRAME_VELOCITY] || part[FRAME_CHANNEL])
        mb_system_rates_to_frame(system, motion->q, motion->v, readout->room.part[FRAME_VELOCITY]);
    if (part[FRAME_ACCELERATION] || part[FRAME_CHANNEL])
        mb_system_rates_to_frame(system, motion->q, motion->a, readout->room.part[FRAME_ACCELERATION]);
    if (part[FRAME_MULTIPLIER]) vector_copy(part[FRAME_MULTIPLIER], motion->lambda, width[FRAME_MULTIPLIER]);
    if (part[FRAME_INPUT]) vector_copy(part[FRAME_INPUT], readout->layout->inputs, width[FRAME_INPUT]);

    if (part[FRAME_MEASURE] || part[FRAME_LOAD] || part[FRAME_REACTION] || part[FRAME_CHANNEL])
        mb_system_set(system, motion->t, motion->q, motion->v);
    if (part[FRAME_MEASURE]) mb_probe_read(system, readout->measures, motion->a, motion->lambda, part[FRAME_MEASURE]);
    if (part[FRAME_LOAD]) write_loads(readout, part[FRAME_LOAD]);
    if (part[FRAME_REACTION]) write_reactions(readout, motion->lambda, part[FRAME_REACTION]);
    if (part[FRAME_CHANNEL]) write_channels(readout, motion);
    return &readout->shown;
}
