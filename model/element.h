/* model/element.h: what an element type is. Its fields drive reading, validation and the format's reference. It holds
 * no derivative and never runs in a step: once, at setup, it declares expressions in a scene (model/scene.h). */
#ifndef MODEL_ELEMENT_H
#define MODEL_ELEMENT_H
#include <stdint.h>

#include "base/algebra.h"
#include "model/doc.h"

typedef struct mb_model mb_model;
typedef struct mb_scene mb_scene;

/* The sections of a model, in the order in which they are declared and their rows and channels stand. */
typedef enum {
    MB_MEASURES,
    MB_JOINTS,
    MB_FORCES,
    MB_SENSORS,
    MB_DRIVERS,
    MB_GEARS,
    MB_OUTPUTS,
    MB_SECTIONS
} mb_section;

#define MB_GROUND (-1) /* in place of a body's index */
#define MB_NONE (-1)   /* in place of any other index */

typedef struct {
    const char *text; /* NULL if not given */
    diag_place where;
} mb_law;

/* A spring's stiffness or damping: a factor, or the name of a spline. */
typedef struct {
    double factor;
    int32_t spline; /* or MB_NONE */
} mb_characteristic;

typedef enum {
    MB_REAL,           /* double */
    MB_NONNEGATIVE,    /* double */
    MB_POSITIVE,       /* double */
    MB_COUNT,          /* int, from 0 */
    MB_FLAG,           /* bool */
    MB_CHOICE,         /* an enum or int: the index in `choices` */
    MB_CHOICES,        /* unsigned: a list without repeats, a bit for each of `choices` */
    MB_VECTOR,         /* mb_vec3 */
    MB_PER_AXIS,       /* mb_vec3: one number serves all three */
    MB_LOCATION,       /* mb_vec3: also the name of a point or frame */
    MB_ORIENTATION,    /* mb_quat, of length 1: also the name of a frame */
    MB_BODY,           /* int32_t */
    MB_BODY_OR_GROUND, /* int32_t */
    MB_SPLINE,         /* int32_t */
    MB_MEASURE,        /* int32_t: an element */
    MB_JOINT,          /* int32_t: an element */
    MB_CHARACTERISTIC, /* mb_characteristic */
    MB_LAW,            /* mb_law */
    MB_FILE,           /* const char *: the path as it can be opened */
    MB_SURFACE,        /* mb_surface (model/mesh/surface.h): a map */
    MB_OTHER           /* not stored: the type's `finish` reads it */
} mb_field_kind;

/* An absent key leaves 0, but the ground or MB_NONE in an index and no rotation in an orientation. */
typedef struct {
    const char *key;
    size_t offset;
    mb_field_kind kind;
    const char *help;
    bool required;
    double fallback;            /* of an absent number, flag or choice */
    const char *const *choices; /* ends with NULL */
    bool ours;                  /* freedyn2 lacks the key, so it needs `format: 1` */
} mb_field;

/* Where an element acts, global at t = 0. Every type's parameters start with it; scales, pictures and result files
 * read it. The loader puts a `point1` or `point2` that is not given at its body's centre, and copies `point1` to
 * `point2` in a type that has no key for the latter. */
typedef struct {
    int32_t body1, body2;
    mb_vec3 point1, point2;
} mb_point_pair;

typedef struct {
    const char *name; /* the value of `type`; NULL for the type that a section has without that key */
    mb_section section;
    const char *help;
    bool ours;
    size_t size;
    const mb_field *fields; /* ends with {0} */
    /* May be NULL. After the fields are read: defaults that depend on others, rules across keys, MB_OTHER. The bodies,
     * the splines and the elements of earlier sections are complete; memory comes from the model's arena. */
    mb_status (*finish)(void *params, const doc_node *entry, mb_model *model, diag *d);
    void (*declare)(const void *params, mb_scene *scene);
    /* May be NULL. Once, when the model is loaded and its scene complete: warnings that need expressions. */
    void (*advise)(const void *params, mb_scene *scene, diag *d);
} mb_element_type;

typedef struct {
    const mb_element_type *type;
    const char *name;
    diag_place where;
    const void *params;
} mb_element;

static inline const mb_point_pair *mb_element_ends(const mb_element *element)
{
    return element->params;
}

extern const mb_element_type *const mb_element_types[]; /* ends with NULL; in model/elements/types.c */
#endif
