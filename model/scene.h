/* model/scene.h: a model as scalar expressions. Elements declare loads, constraint rows and channels in it; the kernel
 * (solver/mechanics) differentiates and evaluates them. Their only link to the motion is the scalar product of
 * two vectors attached to bodies, or of their rates.
 *
 * No declaration reports failure. The scene keeps the first one, and mb_scene_build returns it. */
#ifndef MODEL_SCENE_H
#define MODEL_SCENE_H
#include "model/expr/expr.h"
#include "model/model.h"

typedef enum {
    MB_POINT,        /* R + A s */
    MB_DIRECTION,    /* A s */
    MB_SPIN,         /* its rate is the angular velocity; it has no value itself */
    MB_BODY_SPIN,    /* the same in the body's own components */
    MB_EULER_SCALAR, /* (e0, 0, 0) of the body's Euler parameters */
    MB_EULER_VECTOR  /* (e1, e2, e3) */
} mb_attachment_kind;

typedef struct {
    mb_attachment_kind kind;
    int32_t body;
    mb_vec3 local;       /* s; on the ground the vector itself */
    const mb_node *node; /* may be NULL; a point or direction at a node of a flexible body follows its modes */
} mb_attachment;

/* The difference of two attachments, or its first or second time derivative. Attachment 0 is the zero vector. */
typedef struct {
    int32_t plus, minus;
    int16_t order;
    int16_t held; /* its derivatives by the positions count as 0; see mb_held */
} mb_vector;

typedef enum { MB_TIME, MB_INPUT, MB_MULTIPLIER, MB_MEMORY, MB_PRODUCT } mb_variable_kind;

typedef struct {
    mb_variable_kind kind;
    int32_t index;  /* of the input, row or memory */
    mb_vector a, b; /* of a product */
} mb_variable;

enum {
    MB_LOAD_NO_CURVATURE = 1, /* the matrix leaves out how its direction and lever turn */
    MB_LOAD_MATRIX_ONLY = 2,  /* it exerts nothing, and adds its derivatives to the matrix */
    MB_LOAD_ONE_VELOCITY = 4  /* its effort is differentiated by the velocity of `varied_body` alone */
};

typedef struct {
    int32_t element; /* MB_NONE: ramped gravity */
    expr effort, speed;
    unsigned flags;
    int32_t varied_body;
} mb_scene_load;

typedef struct {
    int32_t element;  /* MB_NONE: the norm of a body's Euler parameters */
    const char *name; /* "dx"; NULL for an element's only row */
    bool angular;
    bool unilateral; /* it is the row of one of the scene's contacts */
    unsigned flags;  /* of its load */
    expr gap;
    expr rate;         /* B v + d(gap)/dt: its part that is linear in v gives the row of B */
    expr acceleration; /* B a + all other terms; no expression means the derivative of `rate` */
    expr branch;       /* may be no expression: an angle that is 0 unless the joint has turned inside out */
} mb_scene_row;

typedef enum {
    MB_MEMORY_ANGLE, /* a continuous angle at the last accepted step, which counts its turns */
    MB_MEMORY_TRIAL, /* renewed at every evaluation of the forces, and never restored */
    MB_MEMORY_STEP,  /* any other value that is renewed at each accepted step */
    MB_MEMORY_RUN    /* only a run writes it, and elsewhere it keeps its initial value: for channels, not for loads */
} mb_memory_kind;

/* A number that the run carries along. */
typedef struct {
    mb_memory_kind kind;
    int32_t element;
    double initial;
    expr next;
    expr rate; /* of a running integral; otherwise no expression */
} mb_scene_memory;

/* Running totals over an element's impacts, as indices of memories. */
typedef struct {
    int32_t count, impulse, loss;
} mb_impact_totals;

/* A rigid contact: a gap that must not be negative. Its row holds while it is closed, and is absent while it is open.
 */
typedef struct {
    int32_t row;
    expr gap;
    double restitution;
    double size;    /* a length of its own, such as a radius; may be 0 */
    int32_t offset; /* the memory that holds the gap at which it closed; the row is the gap less that */
    mb_impact_totals totals;
} mb_scene_contact;

typedef struct {
    int32_t element;
    expr stored, loss_rate;
} mb_scene_energy;

typedef struct {
    int32_t element;
    expr excess;
    const char *what, *remedy; /* literals */
    bool fatal;                /* the run ends */
} mb_scene_caution;

typedef struct {
    int32_t element;
    const char *name; /* after the element's name and a dot */
    expr value;
    bool ours; /* freedyn2 lacks the column, so it stands after all of theirs */
} mb_scene_channel;

typedef struct {
    expr value;  /* exact */
    expr in_law; /* what laws see of it, which may differentiate otherwise (model/faults) */
    bool angular, is_rate;
    bool outputs_only; /* it depends on the accelerations, which the loads determine */
} mb_scene_measure;

/* What a run can do without, to start sooner. */
enum {
    MB_OMIT_CHANNELS = 1, /* nobody reads them, nor the rows' branches; their expressions may be void */
    MB_OMIT_DERIVATIVES =
        2 /* for explicit methods: only the saddle matrix can be filled, and forces take no multipliers */
};

struct mb_scene {
    arena arena;
    const mb_model *model;
    bool legacy; /* with FreeDyn's faults */
    unsigned omitted;
    expr_graph *graph;
    ARENA_LIST(mb_attachment) attachments;
    ARENA_LIST(mb_variable) variables;
    ARENA_LIST(mb_scene_load) loads;
    ARENA_LIST(mb_scene_row) rows;
    ARENA_LIST(mb_scene_memory) memories;
    ARENA_LIST(mb_scene_channel) channels;
    ARENA_LIST(mb_scene_contact) contacts;
    ARENA_LIST(mb_scene_energy) energies;
    ARENA_LIST(expr) events;
    ARENA_LIST(mb_scene_caution) cautions;
    mb_scene_measure *measures; /* measure i is element i */
    /* While it is being built: */
    int32_t element;
    mb_status status;
    diag *diag;
    lookup attachment_index, variable_index, names, spline_names;
    union { /* handed out in place of a declaration without memory */
        mb_scene_load load;
        mb_scene_row row;
        mb_scene_channel channel;
        mb_scene_caution caution;
    } spare;
};

/* The model outlives its scene. */
mb_status mb_scene_build(const mb_model *model, bool legacy, mb_scene **out, diag *d);
mb_status mb_scene_build_without(const mb_model *model, bool legacy, unsigned omitted, mb_scene **out, diag *d);
void mb_scene_free(mb_scene *scene);            /* accepts NULL */
bool mb_scene_exhausted(const mb_scene *scene); /* memory ran out, so some of its expressions are void */

/* Vectors. `at` and `along` are global at t = 0; `body` may be MB_GROUND. */
mb_vector mb_point(mb_scene *scene, int32_t body, mb_vec3 at);
mb_vector mb_direction(mb_scene *scene, int32_t body, mb_vec3 along);
/* The same at a node of a flexible body, and so deformed with it. Without a node they are fixed to the body's frame. */
mb_vector mb_node_point(mb_scene *scene, int32_t body, const mb_node *node, mb_vec3 at);
mb_vector mb_node_direction(mb_scene *scene, int32_t body, const mb_node *node, mb_vec3 along);
mb_vector mb_spin(mb_scene *scene, int32_t body);
mb_vector mb_attach(mb_scene *scene, mb_attachment_kind kind, int32_t body, mb_vec3 local);
mb_vector mb_fixed(mb_scene *scene, mb_vec3 constant);
/* Subtracted before the product, which keeps digits. Neither is a difference itself, and their orders are equal. */
mb_vector mb_minus(mb_vector a, mb_vector b);
mb_vector mb_ddt(mb_vector a);
mb_vector mb_held(mb_vector a);
mb_vector mb_separation(mb_scene *scene, mb_point_pair ends); /* P1 - P2 */

/* Scalars. */
expr mb_dot(mb_scene *scene, mb_vector a, mb_vector b);
expr mb_distance(mb_scene *scene, mb_point_pair ends);
expr mb_number(mb_scene *scene, double value);
expr mb_time(mb_scene *scene);
expr mb_gravity(mb_scene *scene, int axis); /* a global component, with the ramps */
expr mb_input(mb_scene *scene, int32_t input);
expr mb_multiplier(mb_scene *scene, int32_t row);
expr mb_rate(mb_scene *scene, expr of); /* d/dt; inputs, multipliers and memories stand still */
/* The value at a time, in the model's own pose and at rest, with inputs and memories as at the start. */
double mb_value_at(mb_scene *scene, expr of, double t);
/* An angle in (-pi, pi], continued over its turns. */
expr mb_count_turns(mb_scene *scene, expr angle);
/* A new memory's variable; mb_remember then says how it is renewed. */
expr mb_memory(mb_scene *scene, mb_memory_kind kind, double initial, int32_t *index);
void mb_remember(mb_scene *scene, int32_t index, expr next);

/* The integral of `rate` from the start, for channels such as `work`. The rate may hold multipliers. A run integrates
 * it over each step by Gauss's rule, and up to each row within a step. */
expr mb_integral(mb_scene *scene, expr rate);
/* The integral from t = 0 of a law without measures, which rows and loads may use: three of its derivatives are exact.
 * It is summed by Gauss's rule from one accepted state to the next. */
expr mb_law_integral(mb_scene *scene, mb_law law);
/* `value` as it was when `crossing` last turned positive; while that is not positive, at the last accepted step. It
 * declares the event too. Loads may use it. */
expr mb_latch(mb_scene *scene, expr crossing, expr value);

enum {
    MB_LAW_MEASURES = 1,     /* it may use measures */
    MB_LAW_FROZEN_TABLES = 2 /* its splines and steps differentiate as constants */
};
expr mb_measure_in_law(mb_scene *scene, size_t measure); /* refuses one that the element in hand may not use */
expr mb_parse_law(mb_scene *scene, mb_law law, unsigned flags);
expr mb_parse_law_at(mb_scene *scene, mb_law law, unsigned flags, expr time); /* with that in the place of t */

/* Declarations, all on behalf of the element in hand. What they return a pointer to may be amended until the next
 * declaration, and is never NULL. */
mb_scene_load *mb_load(mb_scene *scene, expr effort, expr speed); /* for a speed linear in v: Q += effort dspeed/dv */
mb_scene_row *mb_constrain(mb_scene *scene, const char *name, expr gap, bool angular); /* with the load -lambda */
mb_scene_channel *mb_channel(mb_scene *scene, const char *name, expr value);
mb_scene_measure *mb_measure(mb_scene *scene, expr value, bool angular, bool is_rate);
/* A rigid contact. A run locates where the gap closes, applies the impulse that reverses its rate by Newton's law, adds
 * to the totals, keeps the row while the contact rests, and drops it when it would pull. Returns the normal force,
 * which is 0 while it is open. Several gaps may share their totals. */
mb_impact_totals mb_count_impacts(mb_scene *scene); /* with the channels `impacts`, `impulse` and `dissipated` */
expr mb_unilateral(mb_scene *scene, const char *name, bool angular, mb_scene_contact contact); /* sets row and offset */
/* A load changes its formula where `crossing` changes sign. The modern method ends a step just past that point, even if
 * the sign changes back within the step, and restarts. It finds the comparisons, kinks and stairs in the efforts by
 * itself, so this is needed only for what those do not show. Other profiles ignore it. */
void mb_event(mb_scene *scene, expr crossing);
/* The element's energy, stated apart from its loads, whose power must be -d(stored)/dt - loss_rate. Call it once. It
 * declares the channels `potential` and `dissipated`. */
void mb_energy(mb_scene *scene, expr stored, expr loss_rate);
/* A run warns at the first accepted step at which `excess` is positive. `what` completes: bushing "mount" ... */
mb_scene_caution *mb_caution(mb_scene *scene, expr excess, const char *what, const char *remedy);
/* Refuses the model, at the element's line. diag_remedy(scene->diag, ...) may follow. */
void mb_refuse(mb_scene *scene, const char *format, ...) PRINTF_LIKE(2, 3);
#endif
