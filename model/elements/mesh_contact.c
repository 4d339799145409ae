/* model/elements/mesh_contact.c: contact between two triangle meshes. The law is in model/mesh/layer.c; here it gets
 * the pose and velocity of one mesh against the other, and its wrench becomes six loads. */
#include "model/elements/mesh_contact.h"

#include "model/elements/types.h"
#include "model/faults/faults.h"

#define TOO_DEEP 0.9 /* of the reach of the rays */

enum { BASE_BOTH = 2 };
enum { FORM_EXACT = -1, FORM_LEGACY };
static const char *const bases[] = {"surface1", "surface2", "both", NULL};
static const char *const forms[] = {[FORM_LEGACY] = "legacy", NULL};

#define AT(member) offsetof(mb_mesh_contact_params, member)
static const mb_field fields[] = {
    MB_BODY_FIELDS,
    {"surface1", AT(surfaces[0]), MB_SURFACE, "the mesh of body1, with its place and its layer", .required = true},
    {"surface2", AT(surfaces[1]), MB_SURFACE, "that of body2", .required = true},
    {"base", AT(base), MB_CHOICE, "the surface whose triangles feel the contact: the finer one", .choices = bases},
    {"max_penetration", AT(law.reach), MB_POSITIVE, "beyond it a triangle carries no load; no limit by default"},
    {"damping", AT(law.damping[0]), MB_NONNEGATIVE, "pressure per speed"},
    {"damping_expansion", AT(law.damping[1]), MB_NONNEGATIVE, "that while they part; the same by default"},
    {"damping_depth", AT(law.damping_depth), MB_NONNEGATIVE, "the penetration over which damping fades in"},
    {"friction", AT(law.friction), MB_NONNEGATIVE, "the coefficient in sliding"},
    {"slip_velocity", AT(law.slip_velocity), MB_POSITIVE, "the slip at which friction is whole", .fallback = 1e-3},
    {"stale_rays", AT(law.stale_rays), MB_FLAG, "the legacy profile loses triangles, as FreeDyn with a negative Task"},
    {"form", AT(form), MB_CHOICE, "legacy misplaces surface1 as FreeDyn does", .fallback = FORM_EXACT,
     .choices = forms},
    {0},
};

static mb_vec3 centre_of(const mb_model *model, int32_t body)
{
    return body == MB_GROUND ? MB_ZERO : model->bodies.items[body].position;
}

/* FreeDyn sets the first mesh off from its body by the offset of the second. */
static void place_surfaces(mb_mesh_contact_params *c, const mb_model *model)
{
    for (int side = 0; side < 2; side++) {
        const mb_surface *surface = &c->surfaces[side];
        const mb_vec3 offset = mb_sub(surface->position, centre_of(model, mb_surface_body(c, side)));
        c->offsets[side] = mb_apply_transposed(mb_rotation(surface->orientation), offset);
    }
    mb_surface *first = &c->surfaces[0];
    if (c->form == FORM_LEGACY)
        first->position =
            mb_add(centre_of(model, c->ends.body1), mb_apply(mb_rotation(first->orientation), c->offsets[1]));
}

/* A surface is drawn, unless its body shows that mesh there already. */
static void add_shape(mb_model *model, int32_t body, const mb_surface *surface)
{
    for (const mb_shape *s = model->shapes.items; s && s < model->shapes.items + model->shapes.count; s++)
        if (s->body == body && s->mesh == surface->mesh && mb_norm(mb_sub(s->position, surface->position)) == 0) return;
    mb_shape *shape = ARENA_PUSH(&model->arena, model->shapes);
    if (shape)
        *shape = (mb_shape){.kind = MB_MESH,
                            .body = body,
                            .position = surface->position,
                            .orientation = surface->orientation,
                            .file = surface->mesh->path,
                            .mesh = surface->mesh,
                            .scale = {1, 1, 1},
                            .color = MB_NONE,
                            .opacity = 1};
}

static double facet_area(const mesh_tree *tree)
{
    double area = 0;
    for (size_t i = 0; i < tree->facet_count; i++)
        area += tree->facets[i].area;
    return area / (double)tree->facet_count;
}

/* A base whose triangles are larger than the whole other mesh can pass through it between two centroids. */
static void warn_of_coarse_base(const mb_mesh_contact_params *c, const doc_node *entry, diag *d)
{
    for (int side = 0; side < 2; side++) {
        const mesh_tree *base = c->surfaces[side].tree, *other = c->surfaces[!side].tree;
        const bool is_base = c->base == side || c->base == BASE_BOTH;
        if (!is_base || facet_area(base) < facet_area(other) * (double)other->facet_count) continue;
        diag_warning(d, entry->where,
                     "\"%s\" feels contact only at the centroids of surface%d, whose triangles are larger than all of "
                     "surface%d, so %s",
                     entry->key, side + 1, 2 - side,
                     c->base == BASE_BOTH ? "half of its stiffness may be lost"
                                          : "the two may pass through each other");
        diag_remedy(d, "make surface%d the base", 2 - side);
    }
}

static mb_status finish(void *params, const doc_node *entry, mb_model *model, diag *d)
{
    mb_mesh_contact_params *c = params;
    const double first = c->surfaces[0].stiffness, second = c->surfaces[1].stiffness;
    if (first + second == 0)
        return mb_refuse_entry(entry, "surface1", "has two rigid surfaces",
                               "give at least one of them a `youngs_modulus` and a `layer`", d);
    for (int side = 0; side < 2; side++)
        if (mb_surface_body(c, side) != MB_GROUND && model->bodies.items[mb_surface_body(c, side)].flexible)
            return mb_refuse_entry(entry, side ? "body2" : "body1",
                                   "has a mesh on a flexible body, which it cannot follow",
                                   "put the mesh on a rigid body, and fix that to a node", d);
    c->law.stiffness = first > 0 && second > 0 ? first * second / (first + second) : first + second;
    if (c->law.reach == 0) c->law.reach = INFINITY;
    if (!doc_get(entry, "damping_expansion")) c->law.damping[1] = c->law.damping[0];
    place_surfaces(c, model);
    for (int side = 0; side < 2; side++)
        add_shape(model, mb_surface_body(c, side), &c->surfaces[side]);
    warn_of_coarse_base(c, entry, d);
    return mb_require_two_bodies(c->ends, entry, d);
}

/* The base and the other surface of one pass. */
typedef struct {
    int side; /* of the base */
    mb_vector axes[3], pivot, spin;
    mb_vector other_axes[2], other_origin, other_spin;
} pass;

static mb_triple in_base_axes(mb_scene *scene, const pass *p, mb_vector vector)
{
    return (mb_triple){
        {mb_dot(scene, p->axes[0], vector), mb_dot(scene, p->axes[1], vector), mb_dot(scene, p->axes[2], vector)}};
}

/* The pivot is the middle of the base's mesh: near the contact, so that force and torque do not cancel in the power. */
static pass pass_of(mb_scene *scene, const mb_mesh_contact_params *c, int side)
{
    const mb_surface *base = &c->surfaces[side], *other = &c->surfaces[!side];
    const int32_t body = mb_surface_body(c, side), other_body = mb_surface_body(c, !side);
    const mb_vec3 middle = mb_apply(mb_rotation(base->orientation), base->tree->nodes->box.centre);
    pass p = {side, .pivot = mb_point(scene, body, mb_add(base->position, middle))};
    p.other_origin = mb_point(scene, other_body, other->position);
    p.spin = mb_spin(scene, body);
    p.other_spin = mb_spin(scene, other_body);
    for (int i = 0; i < 3; i++)
        p.axes[i] = mb_frame_axis(scene, body, base->orientation, i);
    for (int i = 0; i < 2; i++)
        p.other_axes[i] = mb_frame_axis(scene, other_body, other->orientation, i);
    return p;
}

static void put_triple(expr *to, mb_triple values)
{
    for (int i = 0; i < 3; i++)
        to[i] = values.at[i];
}

/* With d from the pivot to the other origin, the pivot moves against the other body at  -d' + (other spin) x d. */
static void list_arguments(mb_scene *scene, const pass *p, expr arguments[MESH_ARGUMENTS])
{
    const mb_triple origin = in_base_axes(scene, p, mb_minus(p->other_origin, p->pivot));
    const mb_triple carried = mb_triple_cross(in_base_axes(scene, p, p->other_spin), origin);
    put_triple(arguments + MESH_OTHER_X, in_base_axes(scene, p, p->other_axes[0]));
    put_triple(arguments + MESH_OTHER_Y, in_base_axes(scene, p, p->other_axes[1]));
    put_triple(arguments + MESH_OTHER_ORIGIN, origin);
    put_triple(arguments + MESH_VELOCITY,
               mb_triple_add(in_base_axes(scene, p, mb_ddt(mb_minus(p->pivot, p->other_origin))), carried));
    put_triple(arguments + MESH_SPIN, in_base_axes(scene, p, mb_minus(p->spin, p->other_spin)));
}

static void take_freedyn_velocity(mb_scene *scene, const mb_mesh_contact_params *c, const pass *p, expr *velocity)
{
    const mb_triple of_second = mb_freedyn_contact_velocity(scene, c, p->pivot);
    for (int i = 0; i < 3; i++)
        velocity[i] = expr_scale(p->side == 0 ? -1 : 1, mb_triple_inner(mb_components(scene, p->axes[i]), of_second));
}

/* What the channels show. The wrench is on body1, about its centre, and global. */
typedef struct {
    mb_triple force, torque;
    expr penetration, area, depth;
} readings;

static mb_triple globally(mb_scene *scene, const pass *p, double factor, const expr *components)
{
    mb_triple sum = mb_components(scene, mb_fixed(scene, MB_ZERO));
    for (int i = 0; i < 3; i++)
        sum = mb_triple_add(sum, mb_triple_scale(expr_scale(factor, components[i]), mb_components(scene, p->axes[i])));
    return sum;
}

static void add_readings(mb_scene *scene, const mb_mesh_contact_params *c, const pass *p, const expr *results,
                         double weight, readings *sum)
{
    const double factor = p->side == 0 ? weight : -weight;
    const mb_triple force = globally(scene, p, factor, results + MESH_FORCE);
    const mb_triple arm = mb_components(scene, mb_minus(p->pivot, mb_attach(scene, MB_POINT, c->ends.body1, MB_ZERO)));
    const mb_triple torque =
        mb_triple_add(globally(scene, p, factor, results + MESH_TORQUE), mb_triple_cross(arm, force));
    sum->force = mb_triple_add(sum->force, force);
    sum->torque = mb_triple_add(sum->torque, torque);
    sum->area = expr_add(sum->area, expr_scale(weight, results[MESH_AREA]));
    sum->penetration = expr_call("max", (expr[]){sum->penetration, results[MESH_PENETRATION]}, 2);
    sum->depth = expr_call("max", (expr[]){sum->depth, results[MESH_DEPTH]}, 2);
}

/* The event keeps a long step in free flight from carrying one mesh through the other. */
static void declare_pass(mb_scene *scene, const mb_mesh_contact_params *c, int side, double weight, readings *sum)
{
    const mb_surface *base = &c->surfaces[side], *other = &c->surfaces[!side];
    mesh_law law = c->law;
    law.stale_rays = law.stale_rays && scene->legacy;
    law.share = other->stiffness / (base->stiffness + other->stiffness);
    const mesh_layer layer =
        mesh_layer_create(&scene->arena, base->tree, other->tree, base->tree->nodes->box.centre, law);
    if (!layer.load.context) return;

    const pass p = pass_of(scene, c, side);
    expr arguments[MESH_ARGUMENTS], speeds[MESH_WRENCH], results[MESH_RESULTS], overlap;
    list_arguments(scene, &p, arguments);
    for (int i = 0; i < MESH_WRENCH; i++)
        speeds[i] = arguments[MESH_VELOCITY + i];
    if (scene->legacy) take_freedyn_velocity(scene, c, &p, arguments + MESH_VELOCITY);
    expr_native_apply(layer.load, arguments, results);
    expr_native_apply(layer.overlap, arguments, &overlap);
    for (int i = 0; i < MESH_WRENCH; i++)
        mb_faults_of_contact(scene, mb_load(scene, expr_scale(weight, results[i]), speeds[i]));
    mb_event(scene, overlap);
    add_readings(scene, c, &p, results, weight, sum);
}

static void declare(const void *params, mb_scene *scene)
{
    const mb_mesh_contact_params *c = params;
    const expr zero = mb_number(scene, 0);
    readings sum = {{{zero, zero, zero}}, {{zero, zero, zero}}, zero, zero, zero};
    for (int side = 0; side < 2; side++)
        if (c->base == side || c->base == BASE_BOTH) declare_pass(scene, c, side, c->base == side ? 1 : 0.5, &sum);
    mb_our_triple(scene, "force", sum.force);
    mb_our_triple(scene, "torque", sum.torque);
    mb_our_channel(scene, "penetration", sum.penetration);
    mb_our_channel(scene, "area", sum.area);
    if (isfinite(c->law.reach))
        mb_caution(scene, expr_shift(sum.depth, -TOO_DEEP * c->law.reach),
                   "sinks in nearly as far as its max_penetration, beyond which the force vanishes",
                   "raise max_penetration or the stiffness");
}

const mb_element_type mb_mesh_contact = {.name = "mesh_contact",
                                         .section = MB_FORCES,
                                         .help = "soft contact between two triangle meshes, with friction",
                                         .ours = true,
                                         .size = sizeof(mb_mesh_contact_params),
                                         .fields = fields,
                                         .finish = finish,
                                         .declare = declare};
