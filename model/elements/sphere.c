#include "model/elements/sphere.h"

const char *const mb_sphere_geometries[] = {"sphere_plane", "sphere_sphere", NULL};

static mb_status check_two_spheres(const mb_sphere_pair *pair, const doc_node *entry, diag *d)
{
    if (!doc_get(entry, "radius2"))
        return mb_refuse_entry(entry, "geometry", "has no `radius2`", "give the second radius", d);
    if (doc_get(entry, "normal"))
        return mb_refuse_entry(entry, "normal", "has two spheres and a `normal`", "remove it", d);
    if (pair->radius + pair->radius2 == 0)
        return mb_refuse_entry(entry, "radius", "has two spheres of radius 0, which never meet", "give one a radius",
                               d);
    if (mb_norm(mb_sub(pair->ends.point1, pair->ends.point2)) > 0) return MB_OK;
    return mb_refuse_entry(entry, "point1", "has two spheres whose centres coincide", "move point1 or point2", d);
}

mb_status mb_finish_spheres(mb_sphere_pair *pair, const doc_node *entry, diag *d)
{
    const mb_status status = mb_require_two_bodies(pair->ends, entry, d);
    if (status != MB_OK) return status;
    if (pair->geometry == MB_SPHERE_SPHERE) return check_two_spheres(pair, entry, d);
    if (doc_get(entry, "radius2"))
        return mb_refuse_entry(entry, "radius2", "has a plane and a `radius2`",
                               "remove it, or set `geometry: sphere_sphere`", d);
    if (!doc_get(entry, "normal")) pair->normal = mb_axis(2);
    return mb_require_direction(&pair->normal, true, entry, "normal", d);
}

expr mb_sphere_gap(mb_scene *scene, const mb_sphere_pair *pair)
{
    const double reach = pair->radius + pair->radius2;
    if (pair->geometry == MB_SPHERE_SPHERE) return expr_shift(mb_guarded_distance(scene, pair->ends), -reach);
    const mb_vector normal = mb_direction(scene, pair->ends.body2, pair->normal);
    return expr_shift(mb_dot(scene, normal, mb_separation(scene, pair->ends)), -reach);
}

mb_triple mb_sphere_normal(mb_scene *scene, const mb_sphere_pair *pair)
{
    if (pair->geometry == MB_SPHERE_PLANE)
        return mb_components(scene, mb_direction(scene, pair->ends.body2, pair->normal));
    const expr to_unit = mb_per_distance(scene, mb_number(scene, 1), pair->ends, 0);
    return mb_triple_scale(to_unit, mb_components(scene, mb_separation(scene, pair->ends)));
}
