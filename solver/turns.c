#include "solver/turns.h"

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
