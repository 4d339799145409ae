/* model/elements/spring_damper.c: a spring and a damper on the line between two points. */
#include "model/elements/common.h"
#include "model/elements/types.h"

#define LEAST_INITIAL_LENGTH 1e-9

typedef struct {
    mb_point_pair ends;
    mb_characteristic stiffness, damping;
    double length, preload;
} spring_damper;

static const mb_field fields[] = {
    MB_BODY_FIELDS,
    MB_POINT_FIELDS,
    {"stiffness", offsetof(spring_damper, stiffness), MB_CHARACTERISTIC,
     "force per length, or a spline of force over stretch", .required = true},
    {"damping", offsetof(spring_damper, damping), MB_CHARACTERISTIC,
     "force per speed, or a spline of force over speed"},
    {"length", offsetof(spring_damper, length), MB_POSITIVE, "without stretch; the initial distance by default"},
    {"preload", offsetof(spring_damper, preload), MB_REAL, "the tension without stretch"},
    {0},
};

static mb_status finish(void *params, const doc_node *entry, mb_model *model, diag *d)
{
    (void)model;
    spring_damper *s = params;
    const double distance = mb_norm(mb_sub(s->ends.point1, s->ends.point2));
    if (s->length == 0) s->length = distance;
    if (distance >= LEAST_INITIAL_LENGTH) return MB_OK;
    diag_error(d, entry->where, "the two points of spring \"%s\" coincide, so it has no direction", entry->key);
    diag_remedy(d, "move point1 or point2, or use a bushing");
    return MB_BAD_INPUT;
}

/* tension = k (l - l0) + c dl/dt + f0 pulls the points together. */
static void declare(const void *params, mb_scene *scene)
{
    const spring_damper *s = params;
    const expr length = mb_guarded_distance(scene, s->ends), rate = mb_distance_rate(scene, s->ends, 0);
    const expr elastic =
        expr_shift(mb_characteristic_at(scene, s->stiffness, expr_shift(length, -s->length)), s->preload);
    const expr tension = expr_add(elastic, mb_characteristic_at(scene, s->damping, rate));
    mb_load(scene, expr_negate(tension), rate);
    mb_channel(scene, "length", length);
    mb_channel(scene, "velocity", rate);
    mb_channel(scene, "force", tension);
}

const mb_element_type mb_spring_damper = {.name = "spring_damper",
                                          .section = MB_FORCES,
                                          .help = "a spring and a damper between two points; tension is positive",
                                          .size = sizeof(spring_damper),
                                          .fields = fields,
                                          .finish = finish,
                                          .declare = declare};
