/* model/faults/nodes.c: FreeDyn's joint at a node. Its Newton matrix leaves out how the rows turn. Its dB/dt, which
 * enters the initial accelerations alone, lacks the rate of the modes' columns of B, which is half of the Coriolis
 * term. That spoils the start of a body that spins and vibrates. */
#include "model/faults/faults.h"

/* What the modes' rates add to the rate of a vector at a node: all that the motion of the frame does not explain. */
static mb_triple deformation_rate(mb_scene *scene, mb_vector at_node, mb_triple spin)
{
    const mb_attachment attachment = scene->attachments.items[at_node.plus];
    const mb_vector arm = mb_minus(at_node, mb_attach(scene, attachment.kind, attachment.body, MB_ZERO));
    return mb_triple_add(mb_components(scene, mb_ddt(arm)), mb_triple_cross(mb_components(scene, arm), spin));
}

void mb_faults_of_node_row(mb_scene *scene, mb_vector along, mb_vector at_node, double sign, mb_scene_row *row)
{
    if (!scene->legacy) return;
    row->flags = MB_LOAD_NO_CURVATURE;
    const mb_triple spin = mb_components(scene, mb_spin(scene, scene->attachments.items[at_node.plus].body));
    const mb_triple rate = deformation_rate(scene, at_node, spin);
    const expr missing = expr_add(mb_triple_inner(mb_components(scene, mb_ddt(along)), rate),
                                  mb_triple_inner(mb_components(scene, along), mb_triple_cross(spin, rate)));
    row->acceleration = expr_sub(mb_rate(scene, row->rate), expr_scale(sign, missing));
}
