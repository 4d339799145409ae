/* model/elements/mesh_contact.h: the parameters of a contact between two meshes. */
#ifndef MODEL_ELEMENTS_MESH_CONTACT_H
#define MODEL_ELEMENTS_MESH_CONTACT_H
#include "model/elements/common.h"
#include "model/mesh/layer.h"
#include "model/mesh/surface.h"

typedef struct {
    mb_point_pair ends;
    mb_surface surfaces[2]; /* where they lie */
    /* From each body's centre to the origin of its mesh as that was given, in the axes of the mesh. */
    mb_vec3 offsets[2];
    mesh_law law; /* but for its `share` */
    int base;     /* 0, 1, or 2 for both */
    int form;
} mb_mesh_contact_params;

static inline int32_t mb_surface_body(const mb_mesh_contact_params *contact, int side)
{
    return side == 0 ? contact->ends.body1 : contact->ends.body2;
}

/* In model/faults/contact.c. FreeDyn's velocity of body2 against body1 at a point of either, in global components. */
mb_triple mb_freedyn_contact_velocity(mb_scene *scene, const mb_mesh_contact_params *contact, mb_vector point);
/* Whether that can differ noticeably from the true one, and a load depends on it. */
bool mb_contact_velocity_is_false(const mb_model *model, const mb_mesh_contact_params *contact);
#endif
