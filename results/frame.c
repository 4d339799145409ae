/* results/frame.c: frames and their layouts. */
#include "results/frame.h"

#include <string.h>

#include "base/lookup.h"
#include "base/text.h"

bool frame_allocate(arena *a, const frame_layout *layout, frame *out)
{
    *out = (frame){0};
    for (int part = 0; part < FRAME_PARTS; part++)
        if (layout->width[part]) out->part[part] = ARENA_NEW(a, double, layout->width[part]);
    return !a->failed;
}

void frame_copy(const frame_layout *layout, const frame *from, frame *to)
{
    to->t = from->t;
    to->flags = from->flags;
    for (int part = 0; part < FRAME_PARTS; part++)
        if (layout->width[part]) memcpy(to->part[part], from->part[part], layout->width[part] * sizeof(double));
}

unsigned frame_layout_parts(const frame_layout *layout)
{
    unsigned parts = 0;
    for (unsigned part = 0; part < FRAME_PARTS; part++)
        if (layout->width[part]) parts |= FRAME_HAS(part);
    return parts;
}

size_t frame_item_count(const frame_layout *layout, frame_part part)
{
    if (part < FRAME_MULTIPLIER) return 0;
    return layout->width[part] / (part == FRAME_LOAD || part == FRAME_REACTION ? FRAME_WRENCH_PAIR : 1);
}

bool frame_layout_copy(arena *a, const frame_layout *from, frame_layout *to)
{
    *to = *from;
    frame_body *bodies = ARENA_NEW(a, frame_body, from->body_count);
    for (size_t i = 0; bodies && i < from->body_count; i++) {
        bodies[i] = from->bodies[i];
        bodies[i].name = arena_text(a, from->bodies[i].name);
    }
    to->bodies = bodies;
    for (frame_part part = 0; part < FRAME_PARTS; part++) {
        if (!from->names[part]) continue;
        const size_t count = frame_item_count(from, part);
        const char **names = ARENA_NEW(a, const char *, count);
        for (size_t i = 0; names && i < count; i++)
            names[i] = arena_text(a, from->names[part][i]);
        to->names[part] = names;
    }
    return !a->failed;
}

static const char *state_name(arena *a, const frame_layout *layout, frame_part part, size_t index)
{
    static const char *const moves[] = {"R", "Rdot", "Rddot"}, *const modes[] = {"eta", "etadot", "etaddot"};
    const bool is_position = part == FRAME_POSITION;
    size_t b = layout->body_count - 1;
    while (b > 0 && (is_position ? layout->bodies[b].q : layout->bodies[b].v) > index)
        b--;
    const frame_body *body = &layout->bodies[b];
    const size_t k = index - (is_position ? body->q : body->v), rigid = is_position ? 7 : 6;
    if (k < 3) return arena_format(a, "%s.%s_%c", body->name, moves[part], "xyz"[k]);
    if (k >= rigid) return arena_format(a, "%s.eta%zu.%s", body->name, k - rigid + 1, modes[part]);
    if (is_position) return arena_format(a, "%s.theta%zu", body->name, k - 3);
    return arena_format(a, "%s.omega%s_body_%c", body->name, part == FRAME_VELOCITY ? "" : "dot", "xyz"[k - 3]);
}

const char *frame_number_name(arena *a, const frame_layout *layout, frame_part part, size_t index)
{
    const char *name = NULL;
    if (part < FRAME_MULTIPLIER)
        name = state_name(a, layout, part, index);
    else if (layout->names[part] && (part == FRAME_LOAD || part == FRAME_REACTION))
        name = arena_format(a, "the %s of %s", part == FRAME_LOAD ? "load" : "reaction",
                            layout->names[part][index / FRAME_WRENCH_PAIR]);
    else if (layout->names[part])
        name = arena_format(a, "%s%s", layout->names[part][index], part == FRAME_MULTIPLIER ? ".lambda" : "");
    return name ? name : "a value";
}

bool frame_find_not_finite(const frame_layout *layout, const frame *in, frame_part *part, size_t *index)
{
    for (*part = 0; *part < FRAME_PARTS; ++*part)
        for (size_t i = 0; i < layout->width[*part]; i++)
            if (!isfinite(in->part[*part][i])) {
                *index = i;
                return true;
            }
    return false;
}

frame_outputs frame_find_outputs(arena *a, const frame_layout *layout)
{
    const frame_part part = layout->width[FRAME_CHANNEL] ? FRAME_CHANNEL : FRAME_MEASURE;
    const char *const *names = layout->names[part];
    const size_t count = names ? layout->width[part] : 0;
    frame_outputs outputs = {0};
    lookup others = {0};
    for (size_t i = 0; part == FRAME_CHANNEL && i < count; i++) {
        const char *dot = strrchr(names[i], '.');
        if (dot && !text_equal(dot, ".value")) lookup_add(&others, a, names[i], (size_t)(dot - names[i]), i);
    }
    for (size_t i = 0; i < count; i++) {
        const char *name = names[i];
        if (part == FRAME_CHANNEL) {
            if (!text_ends_with(name, ".value")) continue;
            name = arena_slice(a, name, strlen(name) - strlen(".value"));
            if (!name || lookup_find(&others, name, strlen(name)) != LOOKUP_NONE) continue;
        }
        frame_output *output = ARENA_PUSH(a, outputs);
        if (output) *output = (frame_output){name, part, i};
    }
    return outputs;
}
