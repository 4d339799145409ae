/* model/elements/spring_damper.c: a spring and a damper on the line between two points. */
#include "model/elements/common.h"
#include "model/elements/types.h"

#define LEAST_INITIAL_LENGTH 1e-9

enum { BOTH_WAYS = -1, COMPRESSION, TENSION };
static const char *const senses[] = {"compression", "tension", NULL};

typedef struct {
    mb_point_pair ends;
    mb_characteristic stiffness, damping;
    double length, preload;
    int only;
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
    {"only", offsetof(spring_damper, only), MB_CHOICE, "it goes slack the other way", .fallback = BOTH_WAYS,
     .choices = senses, .ours = true},
    {0},
};

static mb_status finish(void *params, const doc_node *entry, mb_model *model, diag *d)
{
    spring_damper *s = params;
    const double distance = mb_norm(mb_sub(s->ends.point1, s->ends.point2));
    if (s->length == 0) s->length = distance;
    if (s->only != BOTH_WAYS && !(s->stiffness.factor > 0))
        return mb_refuse_entry(entry, "only", "acts one way only, which needs a positive number as its stiffness",
                               "give one, or remove `only` and let the spline be 0 on the slack side", d);
    if (distance > mb_least_distance(model, false, s->ends, LEAST_INITIAL_LENGTH)) return MB_OK;
    diag_error(d, entry->where, "the two points of spring \"%s\" coincide, so it has no direction", entry->key);
    diag_remedy(d, "move point1 or point2, or use a bushing");
    return MB_BAD_INPUT;
}

/* tension = k (l - l0) + c dl/dt + f0 pulls the points together. A one-way spring has it only while both the whole and
 * its elastic part have the right sign. */
static void declare(const void *params, mb_scene *scene)
{
    const spring_damper *s = params;
    const expr length = mb_guarded_distance(scene, s->ends), rate = mb_distance_rate(scene, s->ends, 0);
    const expr stretch = expr_shift(length, -s->length);
    expr elastic = expr_shift(mb_characteristic_at(scene, s->stiffness, stretch), s->preload);
    expr viscous = mb_damping_force(scene, s->damping, rate), tension = expr_add(elastic, viscous);
    expr stored = expr_add(mb_characteristic_integral(scene, s->stiffness, stretch), expr_scale(s->preload, stretch));
    if (s->only != BOTH_WAYS) {
        const double sense = s->only == TENSION ? 1 : -1;
        const expr zero = mb_number(scene, 0), taut = expr_less(zero, expr_scale(sense, elastic));
        tension = expr_choose(taut, expr_scale(sense, mb_positive_part(expr_scale(sense, tension))), zero);
        elastic = expr_choose(taut, elastic, zero);
        viscous = expr_sub(tension, elastic);
        stored = expr_scale(0.5 / s->stiffness.factor, expr_mul(elastic, elastic));
    }
    mb_load(scene, expr_negate(tension), rate);
    mb_channel(scene, "length", length);
    mb_channel(scene, "velocity", rate);
    mb_channel(scene, "force", tension);
    mb_our_channel(scene, "deformation", stretch);
    mb_our_channel(scene, "elastic_force", elastic);
    mb_our_channel(scene, "damping_force", viscous);
    mb_energy(scene, stored, expr_mul(viscous, rate));
}

const mb_element_type mb_spring_damper = {.name = "spring_damper",
                                          .section = MB_FORCES,
                                          .help = "a spring and a damper between two points; tension is positive",
                                          .size = sizeof(spring_damper),
                                          .fields = fields,
                                          .finish = finish,
                                          .declare = declare};
