#include "solver/cautions.h"

typedef struct {
    enum { UNSEEN, SEEN, TOLD } stage;
    double t; /* when it was first seen */
} sighting;

struct mb_cautions {
    mb_system *system;
    mb_probe *probe;
    double *excess;
    sighting *sightings;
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
                              ARENA_NEW(a, sighting, count)};
    return cautions->probe && !a->failed ? cautions : NULL;
}

static void tell(const mb_scene *scene, const mb_scene_caution *caution, double t, diag *d)
{
    const mb_element *element = &scene->model->elements.items[caution->element];
    (caution->fatal ? diag_error : diag_warning)(d, element->where, "at t = %g %s \"%s\" %s", t, element->type->name,
                                                 element->name, caution->what);
    diag_remedy(d, "%s", caution->remedy);
}

mb_status mb_cautions_check(mb_cautions *cautions, double t, diag *d)
{
    const mb_scene *scene = mb_system_layout(cautions->system)->scene;
    mb_probe_read(cautions->system, cautions->probe, NULL, NULL, cautions->excess);
    for (size_t i = 0; i < scene->cautions.count; i++) {
        if (cautions->sightings[i].stage != UNSEEN || !(cautions->excess[i] > 0)) continue;
        if (scene->cautions.items[i].fatal) {
            tell(scene, &scene->cautions.items[i], t, d);
            return MB_FAILED;
        }
        cautions->sightings[i] = (sighting){SEEN, t};
    }
    return MB_OK;
}

void mb_cautions_tell(mb_cautions *cautions, diag *d)
{
    const mb_scene *scene = mb_system_layout(cautions->system)->scene;
    for (size_t i = 0; i < scene->cautions.count; i++) {
        if (cautions->sightings[i].stage != SEEN) continue;
        tell(scene, &scene->cautions.items[i], cautions->sightings[i].t, d);
        cautions->sightings[i].stage = TOLD;
    }
}
