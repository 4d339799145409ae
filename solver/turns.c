#include "solver/turns.h"

#include <string.h>

struct mb_turns {
    mb_system *system;
    mb_probe *probe;
    size_t count; /* of measures; those that are no angles read 0 */
    double *now, *before, *forces;
    bool has_before;
};

static bool is_angle(const mb_scene_measure *measure)
{
    return measure->angular && !measure->is_rate;
}

mb_turns *mb_turns_create(mb_system *system, arena *a)
{
    const mb_layout *layout = mb_system_layout(system);
    const size_t count = layout->model->section_start[MB_MEASURES + 1];
    mb_turns *turns = ARENA_NEW(a, mb_turns, 1);
    expr *angles = ARENA_NEW(a, expr, count);
    double *values = ARENA_NEW(a, double, 2 * count + layout->nv);
    if (a->failed) return NULL;
    for (size_t i = 0; i < count; i++) {
        const mb_scene_measure *measure = &layout->scene->measures[i];
        angles[i] = is_angle(measure) ? measure->value : mb_number(layout->scene, 0);
    }
    *turns = (mb_turns){
        system, mb_system_probe(system, angles, count), count, values, values + count, values + 2 * count, false};
    return turns->probe ? turns : NULL;
}

static double missing_turns(mb_turns *turns, const mb_motion *at, int32_t measure, double wanted)
{
    mb_system_set(turns->system, at->t, at->q, at->v);
    mb_probe_read(turns->system, turns->probe, NULL, NULL, turns->now);
    return round((wanted - turns->now[measure]) / (2 * M_PI));
}

/* An angle's last memory holds its turns: in radians with the angle itself, or under FreeDyn's rule as their count. */
void mb_turns_adopt(mb_turns *turns, const mb_motion *at, const double *measures)
{
    const mb_layout *layout = mb_system_layout(turns->system);
    const mb_scene *scene = layout->scene;
    mb_system_set(turns->system, at->t, at->q, at->v);
    mb_system_forces(turns->system, NULL, turns->forces, NULL); /* brings FreeDyn's memories to this state */
    for (size_t m = scene->memories.count; m-- > 0;) {
        const mb_scene_memory *memory = &scene->memories.items[m];
        const int32_t i = memory->element;
        if (i < 0 || (size_t)i >= turns->count || !is_angle(&scene->measures[i])) continue;
        layout->memory[m] +=
            (memory->kind == MB_MEMORY_ANGLE ? 2 * M_PI : 1) * missing_turns(turns, at, i, measures[i]);
    }
}

typedef struct {
    mb_system *system;
    const mb_motion *at;
    mb_probe *probe;                 /* of the scene's channels */
    double *wanted, *before, *after; /* likewise */
    size_t *trial;                   /* by element: 1 + the memory that is given a turn, or 0 */
    bool *tried;                     /* by memory */
} adoption;

static void read_channels(const adoption *w, double *values)
{
    mb_system_set(w->system, w->at->t, w->at->q, w->at->v);
    mb_probe_read(w->system, w->probe, NULL, NULL, values);
}

/* Chooses the next angle of every element, and says whether any was left. */
static bool choose_trials(adoption *w, const mb_scene *scene)
{
    bool any = false;
    for (size_t m = 0; m < scene->memories.count; m++) {
        const mb_scene_memory *memory = &scene->memories.items[m];
        if (memory->kind != MB_MEMORY_ANGLE || memory->element < 0 || w->tried[m] || w->trial[memory->element])
            continue;
        w->trial[memory->element] = m + 1;
        any = w->tried[m] = true;
    }
    return any;
}

static void turn_trials(const adoption *w, const mb_layout *layout, double angle)
{
    for (size_t e = 0; e < layout->model->elements.count; e++)
        if (w->trial[e]) layout->memory[w->trial[e] - 1] += angle;
}

/* A channel shows an angle of its element if a trial turn of that angle changes it by a whole turn. */
static void adopt_trials(adoption *w, const mb_layout *layout)
{
    read_channels(w, w->before);
    turn_trials(w, layout, 2 * M_PI);
    read_channels(w, w->after);
    turn_trials(w, layout, -2 * M_PI);
    for (size_t i = 0; i < layout->scene->channels.count; i++) {
        size_t *trial = &w->trial[layout->scene->channels.items[i].element];
        const double change = w->after[i] - w->before[i], missing = round((w->wanted[i] - w->before[i]) / change);
        if (!*trial || !(fabs(fabs(change) - 2 * M_PI) < 1e-9) || !isfinite(missing)) continue;
        layout->memory[*trial - 1] += 2 * M_PI * missing;
        *trial = 0;
    }
    memset(w->trial, 0, layout->model->elements.count * sizeof *w->trial);
}

bool mb_turns_adopt_channels(mb_system *system, const mb_motion *at, const frame_layout *frames, const double *channels)
{
    const mb_layout *layout = mb_system_layout(system);
    const mb_scene *scene = layout->scene;
    const size_t count = scene->channels.count;
    arena a = {0};
    lookup columns = {0};
    expr *values = ARENA_NEW(&a, expr, count);
    adoption w = {system,
                  at,
                  NULL,
                  ARENA_NEW(&a, double, count),
                  ARENA_NEW(&a, double, count),
                  ARENA_NEW(&a, double, count),
                  ARENA_NEW(&a, size_t, layout->model->elements.count),
                  ARENA_NEW(&a, bool, scene->memories.count)};
    for (size_t i = 0; i < frames->width[FRAME_CHANNEL]; i++)
        lookup_add_name(&columns, &a, frames->names[FRAME_CHANNEL][i], i);
    for (size_t i = 0; !a.failed && i < count; i++) {
        const mb_scene_channel *channel = &scene->channels.items[i];
        const char *name =
            arena_format(&a, "%s.%s", layout->model->elements.items[channel->element].name, channel->name);
        const size_t column = name ? lookup_find_name(&columns, name) : LOOKUP_NONE;
        values[i] = channel->value;
        w.wanted[i] = column == LOOKUP_NONE ? NAN : channels[column];
    }
    w.probe = a.failed ? NULL : mb_system_probe(system, values, count);
    while (w.probe && choose_trials(&w, scene))
        adopt_trials(&w, layout);
    arena_free(&a);
    return w.probe != NULL;
}

int32_t mb_turns_find_jump(mb_turns *turns)
{
    int32_t jumped = MB_NONE;
    mb_probe_read(turns->system, turns->probe, NULL, NULL, turns->now);
    for (size_t i = turns->count; i-- > 0;) {
        if (turns->has_before && fabs(turns->now[i] - turns->before[i]) > M_PI) jumped = (int32_t)i;
        turns->before[i] = turns->now[i];
    }
    turns->has_before = true;
    return jumped;
}
