/* model/model.h: the one model in memory, in its own units. Points and directions are global, at t = 0. A loaded model
 * is read-only. A copy of the struct with another `bodies` array or other settings is a valid model for as long as the
 * original lives, and is not freed. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H
#include "model/element.h"
#include "model/expr/spline.h"
#include "model/flexible/flexible.h"
#include "model/settings.h"

typedef struct {
    const char *name;
    diag_place where;
    double mass;
    mb_vec3 inertia; /* principal moments; of a flexible body only the diagonal at rest, as a scale */
    mb_vec3 position, velocity, angular_velocity;
    mb_quat orientation;
    /* Elements are attached in the pose above. A run starts in this one, which differs only with `initial_state`. */
    mb_vec3 start_position;
    mb_quat start_orientation;
    bool no_gyroscopic_jacobian, modified_newmark;
    const mb_flexible *flexible;                  /* NULL: it is rigid */
    const double *start_modes, *start_mode_rates; /* NULL for 0 */
} mb_body;

static inline size_t mb_body_modes(const mb_body *body)
{
    return body->flexible ? body->flexible->modes : 0;
}

typedef struct {
    mb_vec3 acceleration;
    double ramp; /* > 0: it rises as (1 - cos) / 2 until this time */
} mb_gravity_ramp;

typedef struct {
    const char *name;
    double value;
    spline history; /* of an input that follows a table over time; otherwise it has no pieces */
} mb_named_value;

typedef struct {
    const char *name;
    spline curve;
} mb_named_spline;

typedef enum { MB_BOX, MB_CYLINDER, MB_SPHERE, MB_MESH } mb_shape_kind;

/* For pictures only. */
typedef struct {
    mb_shape_kind kind;
    int32_t body; /* or MB_GROUND */
    mb_vec3 position;
    mb_quat orientation;
    mb_vec3 size;               /* a box's edges */
    double radius, length;      /* a cylinder is centred, and lies along its z axis */
    const char *file;           /* of a mesh */
    const struct mb_mesh *mesh; /* its triangles, before `scale`; NULL if the file holds none */
    mb_vec3 scale;
    int32_t color; /* 0xrrggbb, or MB_NONE */
    double opacity;
} mb_shape;

typedef enum { MB_EXPECT_MASS, MB_EXPECT_VALUE, MB_EXPECT_CURVE } mb_expectation_kind;

/* An entry of `checks`: what the author expects of the results, to an absolute tolerance. */
typedef struct {
    mb_expectation_kind kind;
    diag_place where;
    const char *name; /* may be NULL */
    const char *channel, *x_channel;
    double tolerance;
    double value, time;  /* the total mass, or the channel at a time */
    const double *x, *y; /* a curve's points, in the order of its file */
    size_t count;
} mb_expectation;

struct mb_model {
    arena arena;
    const char *name, *path;
    bool freedyn2_only; /* the file lacks `format: 1` */
    mb_vec3 gravity;    /* the constant part */
    ARENA_LIST(mb_gravity_ramp) gravity_ramps;
    ARENA_LIST(mb_body) bodies;
    bool euler_parameters; /* the bodies are `rigid_body_euler` */
    ARENA_LIST(mb_element) elements;
    size_t section_start[MB_SECTIONS + 1]; /* section s is elements[section_start[s]] up to section_start[s + 1] */
    ARENA_LIST(mb_named_value) parameters, inputs;
    ARENA_LIST(mb_named_spline) splines;
    ARENA_LIST(const char *) data_files; /* every file that was read for it */
    ARENA_LIST(mb_shape) shapes;
    ARENA_LIST(mb_expectation) expectations;
    mb_settings settings;
    lookup body_index, spline_index, element_index[MB_SECTIONS];
};

/* The model keeps nothing of the document. Everything is validated, the laws too. *out is NULL on failure. */
mb_status mb_model_load(const doc *tree, mb_model **out, diag *d);
void mb_model_free(mb_model *model); /* accepts NULL */

/* An index into `bodies`, `splines` or `elements`; MB_NONE if there is none of that name. */
int32_t mb_model_find_body(const mb_model *model, const char *name);
int32_t mb_model_find_spline(const mb_model *model, const char *name);
int32_t mb_model_find_element(const mb_model *model, mb_section section, const char *name);
#endif
