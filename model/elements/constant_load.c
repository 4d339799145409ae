/* model/elements/constant_load.c: a constant force or torque on one body. */
#include "model/elements/common.h"
#include "model/elements/types.h"

enum { FRAME_GLOBAL, FRAME_BODY };
static const char *const frames[] = {"global", "body", NULL};

typedef struct {
    mb_point_pair ends;
    mb_vec3 vector;
    int frame;
} constant_load;

static mb_vector exert(mb_scene *scene, const constant_load *load, mb_vector velocity)
{
    const int32_t carrier = load->frame == FRAME_BODY ? load->ends.body1 : MB_GROUND;
    const mb_vector vector = mb_attach(scene, MB_DIRECTION, carrier, load->vector);
    mb_load(scene, mb_number(scene, 1), mb_dot(scene, vector, velocity));
    return vector;
}

static void declare_force(const void *params, mb_scene *scene)
{
    const constant_load *load = params;
    const mb_vector force = exert(scene, load, mb_ddt(mb_point(scene, load->ends.body1, load->ends.point1)));
    mb_channel_triple(scene, "force", mb_components(scene, force));
}

static void declare_torque(const void *params, mb_scene *scene)
{
    const constant_load *load = params;
    const mb_vector torque = exert(scene, load, mb_spin(scene, load->ends.body1));
    mb_torque_channels(scene, load->ends.body1, mb_number(scene, 1), torque);
}

static mb_status finish(void *params, const doc_node *entry, mb_model *model, diag *d)
{
    (void)model;
    const constant_load *load = params;
    if (load->ends.body2 == MB_GROUND) return MB_OK;
    diag_error(d, doc_get(entry, "body2")->where, "constant load \"%s\" acts on body1 alone", entry->key);
    diag_remedy(d, "remove body2, or use an expression_force or expression_torque between two bodies");
    return MB_BAD_INPUT;
}

/* A torque takes all but the first. */
static const mb_field fields[] = {
    {"point", offsetof(mb_point_pair, point1), MB_LOCATION, "where it acts; the body's centre by default"},
    {"body1", offsetof(mb_point_pair, body1), MB_BODY, "the body", .required = true},
    {"body2", offsetof(mb_point_pair, body2), MB_BODY_OR_GROUND, "can only be the ground"},
    {"vector", offsetof(constant_load, vector), MB_VECTOR, "its three components", .required = true},
    {"frame", offsetof(constant_load, frame), MB_CHOICE, "with `body` they are along the body's principal axes",
     .choices = frames},
    {0},
};

const mb_element_type mb_constant_force = {.name = "force",
                                           .section = MB_FORCES,
                                           .help = "a constant force",
                                           .size = sizeof(constant_load),
                                           .fields = fields,
                                           .finish = finish,
                                           .declare = declare_force};

const mb_element_type mb_constant_torque = {.name = "torque",
                                            .section = MB_FORCES,
                                            .help = "a constant torque",
                                            .size = sizeof(constant_load),
                                            .fields = fields + 1,
                                            .finish = finish,
                                            .declare = declare_torque};
