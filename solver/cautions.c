#include "solver/cautions.h"

struct mb_cautions {
    mb_system *system;
    mb_probe *probe;
    double *excess;
    bool *told;
};

mb_cautions *mb_cautions_create(mb_system *system, arena *a)
{
    const mb_scene *scene = mb_system_layout(system)->scene;
    const size_t count = scene->cautions.count;
    mb_cautions *cautions = ARENA_NEW(a, mb_cautions, 1);
    expr *values = ARENA_NEW(a, expr, count);
    if (a->failed) return NULL;
    for (size_t i = 0; i < count; i++)
        values[i] = scene->cautions.items[i].excess;
    *cautions = (mb_cautions){system, mb_system_probe(system, values, count), ARENA_NEW(a, double, count),
                              ARENA_NEW(a, bool, count)};
    return cautions->probe && !a->failed ? cautions : NULL;
}

mb_status mb_cautions_check(mb_cautions *cautions, double t, diag *d)
{
    const mb_scene *scene = mb_system_layout(cautions->system)->scene;
    mb_probe_read(cautions->system, cautions->probe, NULL, NULL, cautions->excess);
    for (size_t i = 0; i < scene->cautions.count; i++) {
        if (cautions->told[i] || !(cautions->excess[i] > 0)) continue;
        const mb_scene_caution *caution = &scene->cautions.items[i];
        const mb_element *element = &scene->model->elements.items[caution->element];
        (caution->fatal ? diag_error : diag_warning)(d, element->where, "at t = %g %s \"%s\" %s", t,
                                                     element->type->name, element->name, caution->what);
        diag_remedy(d, "%s", caution->remedy);
        if (caution->fatal) return MB_FAILED;
        cautions->told[i] = true;
    }
    return MB_OK;
}
