#include "solver/turns.h"

struct mb_turns {
    mb_system *system;
    mb_probe *probe;
    size_t count; /* of measures; those that are no angles read 0 */
    double *now, *before;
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
    double *values = ARENA_NEW(a, double, 2 * count);
    if (a->failed) return NULL;
    for (size_t i = 0; i < count; i++) {
        const mb_scene_measure *measure = &layout->scene->measures[i];
        angles[i] = is_angle(measure) ? measure->value : mb_number(layout->scene, 0);
    }
    *turns = (mb_turns){system, mb_system_probe(system, angles, count), count, values, values + count, false};
    return turns->probe ? turns : NULL;
}

void mb_turns_adopt(mb_turns *turns, const mb_motion *at, const double *measures)
{
    const mb_layout *layout = mb_system_layout(turns->system);
    const mb_scene *scene = layout->scene;
    mb_system_set(turns->system, at->t, at->q, at->v);
    mb_probe_read(turns->system, turns->probe, NULL, NULL, turns->now);
    for (size_t m = 0; m < scene->memories.count; m++) {
        const int32_t i = scene->memories.items[m].element;
        if (i < 0 || (size_t)i >= turns->count || !is_angle(&scene->measures[i])) continue;
        if (scene->memories.items[m].kind == MB_MEMORY_ANGLE)
            layout->memory[m] += 2 * M_PI * round((measures[i] - turns->now[i]) / (2 * M_PI));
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
