#include "reports/drawing/geometry.h"

#include "base/text.h"
#include "reports/drawing/thinning.h"

enum { GROUND_COLOR = 0xb8bec6 };
/* Each frame of a film draws every face, so many shapes get fewer each. */
enum { FINE_SECTORS = 32, COARSE_SECTORS = 10, MOST_FINE_SHAPES = 24, MOST_TRIANGLES = 3000, FEWEST_TRIANGLES = 60 };

typedef struct {
    arena *arena;
    geometry *built;
    int sectors;      /* of a circle */
    size_t triangles; /* the most of one mesh */
    int32_t body, color;
    geometry_pose frame; /* of the solid in hand, within its body */
} builder;

static mb_vec3 moved(geometry_pose by, mb_vec3 point)
{
    return mb_add(by.position, mb_apply(mb_rotation(by.orientation), point));
}

mb_vec3 geometry_place(const geometry_pose *poses, geometry_point point)
{
    return point.body == MB_GROUND ? point.local : moved(poses[point.body], point.local);
}

static geometry_point attach(const mb_model *model, int32_t body, mb_vec3 global)
{
    if (body == MB_GROUND) return (geometry_point){body, global};
    const mb_body *to = &model->bodies.items[body];
    return (geometry_point){body, mb_apply_transposed(mb_rotation(to->orientation), mb_sub(global, to->position))};
}

static int32_t body_color(int32_t body)
{
    static const int32_t colors[] = {0x7fa8d4, 0xe3b072, 0x86bfa6, 0xb9a0cf, 0xd99a94, 0x9fb4bf};
    return body == MB_GROUND ? GROUND_COLOR : colors[(size_t)body % COUNT_OF(colors)];
}

static void add_face(builder *b, const mb_vec3 corners[4], bool smooth)
{
    geometry_face *face = ARENA_PUSH(b->arena, b->built->faces);
    if (!face) return;
    *face = (geometry_face){.body = b->body, .color = b->color, .smooth = smooth};
    for (size_t i = 0; i < 4; i++)
        face->corners[i] = moved(b->frame, corners[i]);
}

static void add_box(builder *b, mb_vec3 edges)
{
    for (int side = 0; side < 6; side++) {
        const double sign = side < 3 ? 1 : -1;
        const mb_vec3 centre = mb_scale(sign / 2, mb_times(edges, mb_axis(side % 3)));
        const mb_vec3 u = mb_scale(sign / 2, mb_times(edges, mb_axis((side + 1) % 3)));
        const mb_vec3 v = mb_scale(0.5, mb_times(edges, mb_axis((side + 2) % 3)));
        const mb_vec3 left = mb_sub(centre, u), right = mb_add(centre, u);
        add_face(b, (const mb_vec3[]){mb_sub(left, v), mb_sub(right, v), mb_add(right, v), mb_add(left, v)}, false);
    }
}

/* The surface that the line from (radius0, z0) to (radius1, z1) sweeps about the z axis. */
static void add_band(builder *b, double radius0, double z0, double radius1, double z1)
{
    for (int i = 0; i < b->sectors; i++) {
        const double from = 2 * M_PI * i / b->sectors, to = 2 * M_PI * (i + 1) / b->sectors;
        const mb_vec3 corners[] = {{radius0 * cos(from), radius0 * sin(from), z0},
                                   {radius0 * cos(to), radius0 * sin(to), z0},
                                   {radius1 * cos(to), radius1 * sin(to), z1},
                                   {radius1 * cos(from), radius1 * sin(from), z1}};
        add_face(b, corners, true);
    }
}

static void add_mesh(builder *b, const mb_shape *shape)
{
    const mb_mesh mesh = thinning_apply(b->arena, shape->mesh, b->triangles);
    for (size_t i = 0; i < mesh.triangle_count; i++) {
        mb_vec3 corners[4];
        for (size_t k = 0; k < 4; k++)
            corners[k] = mb_times(shape->scale, mesh.vertices[mesh.triangles[i].corners[k % 3]]);
        add_face(b, corners, true);
        if (!b->arena->failed) b->built->faces.items[b->built->faces.count - 1].two_sided = true;
    }
}

static void add_shape(builder *b, const mb_model *model, const mb_shape *shape)
{
    const mb_quat body = shape->body == MB_GROUND ? MB_NO_ROTATION : model->bodies.items[shape->body].orientation;
    b->body = shape->body;
    b->color = shape->color == MB_NONE ? body_color(shape->body) : shape->color;
    b->frame = (geometry_pose){attach(model, shape->body, shape->position).local,
                               mb_quat_product(mb_quat_conjugate(body), shape->orientation)};
    const double r = shape->radius, half = shape->length / 2;
    if (shape->kind == MB_BOX) add_box(b, shape->size);
    if (shape->kind == MB_CYLINDER) {
        add_band(b, 0, -half, r, -half);
        add_band(b, r, -half, r, half);
        add_band(b, r, half, 0, half);
    }
    if (shape->mesh) add_mesh(b, shape);
    const int rings = b->sectors / 2;
    for (int i = 0; shape->kind == MB_SPHERE && i < rings; i++) {
        const double from = M_PI * i / rings, to = M_PI * (i + 1) / rings;
        add_band(b, r * sin(from), -r * cos(from), r * sin(to), -r * cos(to));
    }
}

/* A uniform box has Jx = m (b^2 + c^2) / 12, so a^2 = 6 (Jy + Jz - Jx) / m. A rod or plate gets a visible thickness. */
static void add_inertia_box(builder *b, const mb_body *body, int32_t index)
{
    const double sum = body->inertia.x + body->inertia.y + body->inertia.z;
    if (!(body->mass > 0 && sum > 0)) return;
    const double thinnest = 0.02 * sqrt(6 * sum / body->mass);
    double edges[3];
    for (int i = 0; i < 3; i++)
        edges[i] = fmax(sqrt(fmax(6 * (sum - 2 * mb_component(body->inertia, i)) / body->mass, 0)), thinnest);
    b->body = index;
    b->color = body_color(index);
    b->frame = (geometry_pose){MB_ZERO, MB_NO_ROTATION};
    add_box(b, mb_vec3_load(edges));
    b->built->inertia_boxes++;
}

/* A force along a direction of its own has no second point, unless the model gives it one. */
static bool lacks_second_point(const mb_element *element)
{
    const mb_point_pair *ends = mb_element_ends(element);
    bool directed = false;
    for (const mb_field *field = element->type->fields; field->key; field++)
        directed = directed || text_equal(field->key, "direction");
    return directed && ends->body2 == MB_GROUND && mb_norm(ends->point2) == 0;
}

static void add_connection(builder *b, const mb_model *model, const mb_element *element)
{
    const mb_point_pair *ends = mb_element_ends(element);
    const bool joint = element->type->section == MB_JOINTS;
    const bool spans = element->type->section == MB_FORCES && mb_norm(mb_sub(ends->point1, ends->point2)) > 0 &&
                       !lacks_second_point(element);
    geometry_connection *added = joint || spans ? ARENA_PUSH(b->arena, b->built->connections) : NULL;
    if (added)
        *added = (geometry_connection){
            element->name, joint, {attach(model, ends->body1, ends->point1), attach(model, ends->body2, ends->point2)}};
}

geometry geometry_build(arena *a, const mb_model *model)
{
    geometry built = {0};
    size_t meshes = 0;
    for (size_t i = 0; i < model->shapes.count; i++)
        meshes += model->shapes.items[i].mesh != NULL;
    builder b = {.arena = a,
                 .built = &built,
                 .sectors = model->shapes.count > MOST_FINE_SHAPES ? COARSE_SECTORS : FINE_SECTORS,
                 .triangles = FEWEST_TRIANGLES + MOST_TRIANGLES / (meshes ? meshes : 1)};
    bool *has_shape = ARENA_NEW(a, bool, model->bodies.count);
    if (!has_shape) return built;
    for (size_t i = 0; i < model->shapes.count; i++) {
        const mb_shape *shape = &model->shapes.items[i];
        add_shape(&b, model, shape);
        if (shape->body != MB_GROUND && (shape->kind != MB_MESH || shape->mesh)) has_shape[shape->body] = true;
    }
    for (size_t i = 0; i < model->bodies.count; i++)
        if (!has_shape[i]) add_inertia_box(&b, &model->bodies.items[i], (int32_t)i);
    for (size_t i = 0; i < model->elements.count; i++)
        add_connection(&b, model, &model->elements.items[i]);
    return built;
}

geometry_pose *geometry_start_poses(arena *a, const mb_model *model)
{
    geometry_pose *poses = ARENA_NEW(a, geometry_pose, model->bodies.count);
    for (size_t i = 0; poses && i < model->bodies.count; i++)
        poses[i] = (geometry_pose){model->bodies.items[i].start_position, model->bodies.items[i].start_orientation};
    return poses;
}
