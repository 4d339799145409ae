/* model/elements/penalty.h: the normal force of a soft contact or stop, as a function of its penetration. */
#ifndef MODEL_ELEMENTS_PENALTY_H
#define MODEL_ELEMENTS_PENALTY_H
#include "model/elements/common.h"

typedef struct {
    double stiffness, exponent, damping, damping_depth;
    double restitution, impact_speed;
    bool per_impact;
    int damping_model;
} mb_penalty;

extern const char *const mb_damping_models[];

/* The keys of a `type` that has a member `mb_penalty law`, apart from `stiffness` and `restitution`. */
// clang-format off
#define MB_PENALTY_FIELDS(type, usual_exponent) \
    {"exponent", offsetof(type, law.exponent), MB_POSITIVE, "of the penetration", .fallback = (usual_exponent)}, \
    {"damping", offsetof(type, law.damping), MB_NONNEGATIVE, "d in the force depth^exponent (stiffness + d speed)"}, \
    {"impact_speed", offsetof(type, law.impact_speed), MB_POSITIVE, "at which the restitution holds", .ours = true}, \
    {"per_impact", offsetof(type, law.per_impact), MB_FLAG, "it holds for all faster impacts too", .ours = true}, \
    {"damping_model", offsetof(type, law.damping_model), MB_CHOICE, "how the damping follows from the restitution", \
     .choices = mb_damping_models, .ours = true}, \
    {"damping_depth", offsetof(type, law.damping_depth), MB_POSITIVE, \
     "makes `damping` a force per speed, which is fully there from this depth on", .ours = true}
// clang-format on

/* Checks the keys against each other, and finds the damping that a restitution stands for. */
mb_status mb_finish_penalty(mb_penalty *law, const doc_node *entry, diag *d);

typedef struct {
    expr force, elastic; /* neither is negative */
    expr stored, loss_rate;
} mb_penalty_response;

/* Declares the load that pushes the penetration back. */
mb_penalty_response mb_penalize(mb_scene *scene, const mb_penalty *law, expr penetration);
/* The channels elastic_force, damping_force, potential and dissipated. */
void mb_penalty_channels(mb_scene *scene, mb_penalty_response response);
#endif
