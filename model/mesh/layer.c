/* model/mesh/layer.c: a triangle with centroid G, normal n and area a, whose ray has the length u, carries
 *     F = -N (n + mu g s),    N = a max(0, c u + d n.v),    at P = G - share u n,
 * where v is the velocity at P, s its part in the triangle's plane, and with rho = min(1, |s| / slip_velocity)
 *     g |s| = rho (2 - rho).
 * The pose enters through u alone. If the other mesh, with the normal m at the hit H, moves by dX there, then
 *     du = -m . dX / (m . n). */
#include "model/mesh/layer.h"

#include <string.h>

typedef struct {
    mesh_law law;
    mb_vec3 pivot;
    /* The pose in hand. The checks and the matrix ask again and again for one pose, so its hits are kept. */
    double pose[MESH_POSE_ARGUMENTS];
    bool placed;
    mesh_pair pair;
    mesh_hit *hits;
    size_t hit_count;
    double *stale_reaches; /* may be NULL */
} workspace;

/* A force and a torque, a velocity and a spin, or the slopes by a shift and by a turn. */
typedef struct {
    mb_vec3 linear, angular;
} screw;

static screw along_line(mb_vec3 direction, mb_vec3 arm)
{
    return (screw){direction, mb_cross(arm, direction)};
}

static screw add_screw(screw a, double factor, screw b)
{
    return (screw){mb_add_scaled(a.linear, factor, b.linear), mb_add_scaled(a.angular, factor, b.angular)};
}

static double screw_component(screw a, int index)
{
    return mb_component(index < 3 ? a.linear : a.angular, index % 3);
}

/* The other frame keeps the x axis and the plane of x and y that it is given. */
static void place(workspace *w, const double *pose)
{
    bool same = w->placed;
    for (size_t i = 0; same && i < MESH_POSE_ARGUMENTS; i++)
        same = w->pose[i] == pose[i];
    if (same) return;
    memcpy(w->pose, pose, sizeof w->pose);
    w->placed = true;
    const mb_vec3 x = mb_unit(mb_vec3_load(pose + MESH_OTHER_X));
    const mb_vec3 z = mb_unit(mb_cross(x, mb_vec3_load(pose + MESH_OTHER_Y)));
    w->pair.axes = (mb_mat3){x, mb_cross(z, x), z};
    w->pair.origin = mb_add(w->pivot, mb_vec3_load(pose + MESH_OTHER_ORIGIN));
    w->hit_count = mesh_find_hits(&w->pair, w->law.reach, w->stale_reaches, w->hits);
}

/* From the slopes by a shift of the other frame and by a turn about its origin. If its given axes a and b change, it
 * turns about its own axes x, y and z by
 *     (z . db - (b . x) z . da / |a|) / (b . y),     -z . da / |a|,     y . da / |a|. */
static void store_pose_slopes(const workspace *w, screw by_motion, double *slopes)
{
    const mb_mat3 axes = w->pair.axes;
    const mb_vec3 by_turn = mb_apply_transposed(axes, by_motion.angular);
    const mb_vec3 b = mb_apply_transposed(axes, mb_vec3_load(w->pose + MESH_OTHER_Y));
    const mb_vec3 by_a = {0, by_turn.z, -by_turn.y - by_turn.x * b.x / b.y};
    const double length = mb_norm(mb_vec3_load(w->pose + MESH_OTHER_X));
    mb_vec3_store(slopes + MESH_OTHER_X, mb_scale(1 / length, mb_apply(axes, by_a)));
    mb_vec3_store(slopes + MESH_OTHER_Y, mb_scale(by_turn.x / b.y, axes.z));
    mb_vec3_store(slopes + MESH_OTHER_ORIGIN, by_motion.linear);
}

static double depth_of(const mesh_hit *hit)
{
    return -hit->length * mb_inner(hit->other_normal, hit->facet->normal);
}

/* The load of one triangle, with what its changes need. */
typedef struct {
    mb_vec3 normal, arm, slip, heading, force; /* F = -N heading; the arm leads from the pivot to P */
    double normal_force, by_length, by_speed;  /* N, and its slopes by u and by n.v */
    double drag, drag_slope;                   /* mu g, and its slope by |s| over |s| */
} contact_point;

static contact_point load_point(const workspace *w, const mesh_hit *hit, screw motion)
{
    const mesh_law *law = &w->law;
    const double u = hit->length, area = hit->facet->area;
    contact_point p = {.normal = hit->facet->normal};
    p.arm = mb_sub(mb_add_scaled(hit->facet->centroid, -law->share * u, p.normal), w->pivot);
    const mb_vec3 velocity = mb_add(motion.linear, mb_cross(motion.angular, p.arm));
    const double speed = mb_inner(p.normal, velocity), damping = law->damping[speed > 0 ? 0 : 1];
    const bool fading = u < law->damping_depth;
    p.by_speed = area * damping * (fading ? u / law->damping_depth : 1);
    p.by_length = area * (law->stiffness + (fading ? damping * speed / law->damping_depth : 0));
    p.normal_force = area * law->stiffness * u + p.by_speed * speed;

    p.slip = mb_add_scaled(velocity, -speed, p.normal);
    const double slip = mb_norm(p.slip), scale = slip < law->slip_velocity ? law->slip_velocity : slip;
    p.drag = law->friction * (2 - slip / scale) / scale;
    p.drag_slope = slip > 0 ? -law->friction / (scale * scale * slip) : 0;
    p.heading = mb_add_scaled(p.normal, p.drag, p.slip);
    p.force = mb_scale(-p.normal_force, p.heading);
    return p;
}

static mb_vec3 force_change(const contact_point *p, double du, mb_vec3 dv)
{
    const double d_speed = mb_inner(p->normal, dv);
    const mb_vec3 d_slip = mb_add_scaled(dv, -d_speed, p->normal);
    const mb_vec3 d_heading =
        mb_add_scaled(mb_scale(p->drag, d_slip), p->drag_slope * mb_inner(p->slip, d_slip), p->slip);
    return mb_add_scaled(mb_scale(-p->normal_force, d_heading), -(p->by_length * du + p->by_speed * d_speed),
                         p->heading);
}

/* For each component of the wrench. */
typedef struct {
    screw by_pose[MESH_WRENCH];   /* of that component, by the motion of the other frame */
    screw by_motion[MESH_WRENCH]; /* of the whole wrench, by that component of the velocity and spin */
} wrench_slopes;

static void add_slopes(const workspace *w, const mesh_hit *hit, const contact_point *p, screw motion,
                       wrench_slopes *sum)
{
    const mb_vec3 d_arm = mb_scale(-w->law.share, p->normal);
    screw by_length = along_line(force_change(p, 1, mb_cross(motion.angular, d_arm)), p->arm);
    by_length.angular = mb_add(by_length.angular, mb_cross(d_arm, p->force));
    const mb_vec3 end = mb_add_scaled(hit->facet->centroid, -hit->length, p->normal);
    const screw length_by_pose = along_line(mb_scale(-1 / mb_inner(hit->other_normal, p->normal), hit->other_normal),
                                            mb_sub(end, w->pair.origin));
    for (int i = 0; i < MESH_WRENCH; i++) {
        const mb_vec3 dv = i < 3 ? mb_axis(i) : mb_cross(mb_axis(i - 3), p->arm);
        sum->by_pose[i] = add_screw(sum->by_pose[i], screw_component(by_length, i), length_by_pose);
        sum->by_motion[i] = add_screw(sum->by_motion[i], 1, along_line(force_change(p, 0, dv), p->arm));
    }
}

static void store_slopes(const workspace *w, const wrench_slopes *sum, double *slopes)
{
    for (int i = 0; i < MESH_WRENCH; i++) {
        double *row = slopes + i * MESH_ARGUMENTS;
        store_pose_slopes(w, sum->by_pose[i], row);
        for (int k = 0; k < MESH_WRENCH; k++)
            row[MESH_VELOCITY + k] = screw_component(sum->by_motion[k], i);
    }
}

static void compute_load(void *context, const double *arguments, double *results, double *slopes)
{
    workspace *w = context;
    place(w, arguments);
    const screw motion = {mb_vec3_load(arguments + MESH_VELOCITY), mb_vec3_load(arguments + MESH_SPIN)};
    screw wrench = {0};
    wrench_slopes sum = {0};
    double area = 0, penetration = 0, depth = 0;
    for (const mesh_hit *hit = w->hits; hit < w->hits + w->hit_count; hit++) {
        area += hit->facet->area;
        if (hit->length > penetration) penetration = hit->length;
        if (depth_of(hit) > depth) depth = depth_of(hit);
        const contact_point p = load_point(w, hit, motion);
        if (p.normal_force <= 0) continue;
        wrench = add_screw(wrench, 1, along_line(p.force, p.arm));
        if (slopes) add_slopes(w, hit, &p, motion, &sum);
    }
    mb_vec3_store(results + MESH_FORCE, wrench.linear);
    mb_vec3_store(results + MESH_TORQUE, wrench.angular);
    results[MESH_AREA] = area;
    results[MESH_PENETRATION] = penetration;
    results[MESH_DEPTH] = depth;
    if (slopes) store_slopes(w, &sum, slopes);
}

static mesh_clearance deepest_hit(const workspace *w)
{
    const mesh_hit *deepest = w->hits;
    for (const mesh_hit *hit = w->hits; hit < w->hits + w->hit_count; hit++)
        if (depth_of(hit) > depth_of(deepest)) deepest = hit;
    return (mesh_clearance){-depth_of(deepest), deepest->facet->centroid, deepest->other_normal};
}

static void compute_overlap(void *context, const double *arguments, double *results, double *slopes)
{
    workspace *w = context;
    place(w, arguments);
    const mesh_clearance nearest = w->hit_count > 0 ? deepest_hit(w) : mesh_find_clearance(&w->pair);
    *results = -nearest.distance;
    if (slopes) store_pose_slopes(w, along_line(nearest.away, mb_sub(nearest.centroid, w->pair.origin)), slopes);
}

mesh_layer mesh_layer_create(arena *a, const mesh_tree *base, const mesh_tree *other, mb_vec3 pivot, mesh_law law)
{
    workspace fresh = {law, pivot, .pair = {base, other}, .hits = ARENA_NEW(a, mesh_hit, base->facet_count)};
    if (law.stale_rays) fresh.stale_reaches = ARENA_NEW(a, double, base->facet_count);
    for (size_t i = 0; fresh.stale_reaches && i < base->facet_count; i++)
        fresh.stale_reaches[i] = INFINITY;
    workspace *w = !a->failed ? arena_copy(a, &fresh, 1, sizeof fresh) : NULL;
    return (mesh_layer){{compute_load, w, MESH_ARGUMENTS, MESH_RESULTS}, {compute_overlap, w, MESH_POSE_ARGUMENTS, 1}};
}
