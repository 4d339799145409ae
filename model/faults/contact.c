/* model/faults/contact.c: FreeDyn's mesh contact: its Newton matrix, and the velocity that damping and friction get.
 *
 * With the centres R, body axes A, mesh axes B, mesh origins C, offsets s and spins w, that of body 2 against body 1 is
 *     R2' - R1' + (w2 - w1) x (P - C2) - (B1 A1^T w1) x (C2 - C1) - w1 x (B1 s1) + B1 ((B2^T w2) x s2)
 * at the point P. The true one has w1 in place of B1 A1^T w1, and B2 in place of the last B1. */
#include "model/elements/mesh_contact.h"
#include "model/faults/faults.h"

#define NOTICEABLE 1e-4 /* in radians, or as a share of the size of a mesh; well above the six decimals of a file */

static mb_triple difference(mb_triple a, mb_triple b)
{
    for (int i = 0; i < 3; i++)
        a.at[i] = expr_sub(a.at[i], b.at[i]);
    return a;
}

/* B1 times a vector. */
static mb_triple from_first_mesh(mb_scene *scene, const mb_mesh_contact_params *contact, mb_triple local)
{
    mb_triple sum = mb_components(scene, mb_fixed(scene, MB_ZERO));
    for (int i = 0; i < 3; i++) {
        const mb_vector axis = mb_frame_axis(scene, contact->ends.body1, contact->surfaces[0].orientation, i);
        sum = mb_triple_add(sum, mb_triple_scale(local.at[i], mb_components(scene, axis)));
    }
    return sum;
}

mb_triple mb_freedyn_contact_velocity(mb_scene *scene, const mb_mesh_contact_params *contact, mb_vector point)
{
    const int32_t first = contact->ends.body1, second = contact->ends.body2;
    const mb_surface *surfaces = contact->surfaces;
    const mb_vector origin1 = mb_point(scene, first, surfaces[0].position);
    const mb_vector origin2 = mb_point(scene, second, surfaces[1].position);
    const mb_vector spin1 = mb_spin(scene, first), spin2 = mb_spin(scene, second);
    mb_triple in_body1, in_mesh2;
    for (int i = 0; i < 3; i++) {
        in_body1.at[i] = mb_dot(scene, mb_attach(scene, MB_DIRECTION, first, mb_axis(i)), spin1);
        in_mesh2.at[i] = mb_dot(scene, mb_frame_axis(scene, second, surfaces[1].orientation, i), spin2);
    }
    const mb_vector centres =
        mb_minus(mb_attach(scene, MB_POINT, second, MB_ZERO), mb_attach(scene, MB_POINT, first, MB_ZERO));
    const mb_vector offset1 =
        mb_direction(scene, first, mb_apply(mb_rotation(surfaces[0].orientation), contact->offsets[0]));

    const mb_triple turning =
        mb_triple_cross(mb_components(scene, mb_minus(spin2, spin1)), mb_components(scene, mb_minus(point, origin2)));
    const mb_triple between =
        mb_triple_cross(from_first_mesh(scene, contact, in_body1), mb_components(scene, mb_minus(origin2, origin1)));
    const mb_triple of_first = mb_triple_cross(mb_components(scene, spin1), mb_components(scene, offset1));
    const mb_triple of_second = from_first_mesh(
        scene, contact, mb_triple_cross(in_mesh2, mb_components(scene, mb_fixed(scene, contact->offsets[1]))));
    return mb_triple_add(mb_triple_add(mb_components(scene, mb_ddt(centres)), turning),
                         difference(of_second, mb_triple_add(between, of_first)));
}

/* The matrix holds nothing of the contact, whatever IsNumericJacobiRequired says. Stiff friction then converges slowly,
 * and a step ends with a wrong force. A static sweep goes on until it has converged, and needs the true matrix. */
void mb_faults_of_contact(const mb_scene *scene, mb_scene_load *load)
{
    if (!scene->legacy || mb_settings_are_static(&scene->model->settings)) return;
    load->effort = expr_frozen(load->effort);
    load->flags |= MB_LOAD_NO_CURVATURE;
}

bool mb_contact_velocity_is_false(const mb_model *model, const mb_mesh_contact_params *contact)
{
    const mesh_law *law = &contact->law;
    if (law->friction == 0 && law->damping[0] == 0 && law->damping[1] == 0) return false;
    const mb_surface *surfaces = contact->surfaces;
    const mb_quat body = model->bodies.items[contact->ends.body1].orientation;
    const double turn = mb_norm(mb_quat_log(mb_quat_product(mb_quat_conjugate(body), surfaces[0].orientation)));
    const double size = fmin(mb_norm(surfaces[0].tree->nodes->box.half), mb_norm(surfaces[1].tree->nodes->box.half));
    return turn > NOTICEABLE || fmax(mb_norm(contact->offsets[0]), mb_norm(contact->offsets[1])) > NOTICEABLE * size;
}
