/* model/elements/joint.h: the parameters of every joint type. */
#ifndef MODEL_ELEMENTS_JOINT_H
#define MODEL_ELEMENTS_JOINT_H
#include "model/elements/common.h"

enum { MB_DX = 1, MB_DY = 2, MB_DZ = 4, MB_AX = 8, MB_AY = 16, MB_AZ = 32 };

typedef struct {
    mb_point_pair ends; /* both points are the joint's location */
    mb_quat orientation;
    unsigned fixed; /* the bits above */
    int node_label;
    const mb_node *node; /* NULL unless it is a fixed joint at a node */
} mb_joint_params;

static inline bool mb_joint_is_at_node(const mb_element *element)
{
    return element->type->section == MB_JOINTS && ((const mb_joint_params *)element->params)->node;
}

extern const char *const mb_multiplier_channels[6]; /* by direction, in the order of the bits */

/* node_joint.c. The first finds the node that the entry's key `node` names on a flexible body, and its global place. */
mb_status mb_find_node(mb_model *model, const mb_body *body, int label, const doc_node *entry, const mb_node **node,
                       mb_vec3 *place, diag *d);
mb_status mb_finish_node_joint(mb_joint_params *joint, const doc_node *entry, mb_model *model, diag *d);
void mb_declare_node_joint(const mb_joint_params *joint, mb_scene *scene);

/* Adds to what the channels of a revolute joint show of its reaction on body1, and not to the equations. The torque is
 * about the joint's point; its part along the axis is left out. */
void mb_add_to_reaction(mb_scene *scene, int32_t hinge, mb_triple force, mb_triple torque);
#endif
