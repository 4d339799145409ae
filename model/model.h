/* model/model.h: the one model in memory, in its own units. Points and directions are global, at t = 0. A loaded model
 * is read-only. A copy of the struct with another `bodies` array or other settings is a valid model for as long as the
 * original lives, and is not freed. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H
#include "model/element.h"
#include "model/expr/spline.h"
#include "model/settings.h"

typedef struct {
    const char *name;
    diag_place where;
    double mass;
    mb_vec3 inertia; /* principal moments */
    mb_vec3 position, velocity, angular_velocity;
    mb_quat orientation;
    /* Elements are attached in the pose above. A run starts in this one, which differs only with `initial_state`. */
    mb_vec3 start_position;
    mb_quat start_orientation;
    bool no_gyroscopic_jacobian, modified_newmark;
} mb_body;

typedef struct {
    mb_vec3 acceleration;
    double ramp; /* > 0: it rises as (1 - cos) / 2 until this time */
} mb_gravity_ramp;

typedef struct {
    const char *name;
    double value;
} mb_named_value;

typedef struct {
    const char *name;
    spline curve;
} mb_named_spline;

struct mb_model {
    arena arena;
    const char *name, *path;
    mb_vec3 gravity; /* the constant part */
    ARENA_LIST(mb_gravity_ramp) gravity_ramps;
    ARENA_LIST(mb_body) bodies;
    bool euler_parameters; /* the bodies are `rigid_body_euler` */
    ARENA_LIST(mb_element) elements;
    size_t section_start[MB_SECTIONS + 1]; /* section s is elements[section_start[s]] up to section_start[s + 1] */
    ARENA_LIST(mb_named_value) parameters, inputs;
    ARENA_LIST(mb_named_spline) splines;
    ARENA_LIST(const char *) data_files; /* every file that was read for it */
    mb_settings settings;
};

/* The model keeps nothing of the document. Everything is validated, the laws too. *out is NULL on failure. */
mb_status mb_model_load(const doc *tree, mb_model **out, diag *d);
void mb_model_free(mb_model *model); /* accepts NULL */
#endif
