/* convert/blocks/body.c: rigid bodies, and the keys that flexible ones share with them. */
#include "convert/importer.h"

static const char *const keys[] = {"Mass",
                                   "Inertia",
                                   "LocationCenterMass",
                                   "OrientationPAI",
                                   "InitialVelocityVector",
                                   "InitialOmegaVector",
                                   "RegardVelocityInertiaForcesInsideJacobian",
                                   FDS_GEOMETRY_KEYS,
                                   NULL};

/* A zero for a velocity that is not given is plain enough, though FreeDyn insists on the key. */
static mb_vec3 put_velocity(fds_importer *in, doc_node *body, const char *key, const char *from)
{
    mb_vec3 velocity = MB_ZERO;
    if (fds_line_of(in, from) != in->block->head->number)
        velocity = fds_vector(in, from, FDS_REQUIRED);
    else
        fds_remark_at(in, in->block->head->number, FDS_REFUSED, fds_text(in, "FreeDyn refuses a body without %s", from),
                      "it is taken as zero");
    if (mb_norm(velocity) != 0) fds_put_vector(in, body, key, from, velocity);
    return velocity;
}

/* Reversing an axis leaves a rigid body as it is, but would mirror the modes of a flexible one. */
static mb_mat3 principal_axes(fds_importer *in, bool flexible)
{
    mb_mat3 axes;
    fds_axes(in, "OrientationPAI", FDS_REQUIRED, &axes);
    if (!fds_make_right_handed(&axes)) return axes;
    const int line = fds_line_of(in, "OrientationPAI");
    fds_remark_at(
        in, line, FDS_ANOTHER_MODEL,
        "the axes of OrientationPAI are left-handed, and FreeDyn runs with an orientation that is no rotation",
        "the same principal axes were meant, with z reversed");
    if (!in->author || flexible)
        fds_beyond_us(in, line, "have a body with left-handed axes", "no body has left-handed axes",
                      "reverse one of them");
    return axes;
}

doc_node *fds_start_body(fds_importer *in)
{
    const char *name = fds_block_name(in, &in->channels, "body", in->model->bodies.count);
    fds_add_entry(in, &in->model->bodies, name, NULL);
    return fds_put_element(in, in->bodies, name, doc_map(in->tree));
}

fds_symbol *fds_finish_body(fds_importer *in, doc_node *body, bool flexible)
{
    if (!body || !body->key) return NULL;
    fds_put_vector(in, body, "position", "LocationCenterMass", fds_vector(in, "LocationCenterMass", FDS_REQUIRED));
    const mb_mat3 axes = principal_axes(in, flexible);
    fds_put_orientation(in, body, "OrientationPAI", axes);
    put_velocity(in, body, "velocity", "InitialVelocityVector");
    if (mb_norm(put_velocity(in, body, "angular_velocity", "InitialOmegaVector")) != 0) in->spins = true;
    fds_add_shape(in, body);
    fds_put_id(in, body, "body");
    if (text_equal(in->id, "0"))
        fds_remark_at(in, in->block->head->number, FDS_HARMLESS,
                      "this body has the ID 0, but in BodyIDs FreeDyn takes 0 for the ground",
                      "give it another ID to attach anything to it");
    fds_symbol *symbol = fds_declare(in, FDS_BODY, fds_text(in, "%s", body->key), body);
    if (symbol) symbol->axes = axes;
    return symbol;
}

static void build(fds_importer *in)
{
    doc_node *body = fds_start_body(in);
    const double mass = fds_real(in, "Mass", FDS_REQUIRED, 1);
    const mb_vec3 inertia = fds_vector(in, "Inertia", FDS_REQUIRED);
    if (!(mass > 0 && inertia.x > 0 && inertia.y > 0 && inertia.z > 0)) fds_needs_extension(in, "zero mass or inertia");
    fds_put_number(in, body, "mass", "Mass", mass);
    fds_put_vector(in, body, "inertia", "Inertia", inertia);
    const fds_symbol *symbol = fds_finish_body(in, body, false);
    if (!fds_flag(in, "RegardVelocityInertiaForcesInsideJacobian", FDS_OPTIONAL, true) && symbol)
        lookup_add_name(&in->source->without_gyroscopic_jacobian, in->arena, symbol->name, 0);
}

const fds_block_type fds_rigid_body = {"Body", "Rigid_EulerParameter_PAI", FDS_BODIES, keys, build};
