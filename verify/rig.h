/* verify/rig.h: a model's mechanics as the checks see them. Loads and constraint rows are alike "actions": an effort
 * times a wrench on each of a few bodies. A sample holds all of them at one state, in global axes. */
#ifndef VERIFY_RIG_H
#define VERIFY_RIG_H
#include "model/balance.h"
#include "model/breaks.h"
#include "model/expr/tape_lanes.h"
#include "solver/events/impact.h"

enum { RIG_NQ = 7, RIG_NV = 6 }; /* of a body's frame; the modes of a flexible body follow */

/* One number for a body's translation, and one for its rotation and modes, which are computed side by side. */
typedef double halves __attribute__((vector_size(2 * sizeof(double)), aligned(sizeof(double)), may_alias));

typedef struct {
    int32_t element; /* MB_NONE: ramped gravity */
    size_t island;
    size_t first, end; /* its terms, one for each body */
    bool timed;        /* a load whose law holds the time or an input; a row that prescribes a motion */
} action;

typedef struct {
    arena arena;
    const mb_model *model;
    mb_system *system;
    const mb_layout *layout;
    const mb_scene *scene;
    mb_saddle *saddle;
    frame_layout frames; /* of the model, with all parts */
    mb_breaks *breaks;
    mb_motion start;      /* assembled and projected */
    bool *start_rows_off; /* redundant there */
    size_t start_redundant;
    mb_motion solved;
    mb_impacts impacts;   /* {0} without rigid contacts */
    double *gaps;         /* room for their gaps and two derivatives */
    const char *obstacle; /* why the checks cannot judge this model; NULL if they can */

    size_t body_count, island_count;
    const size_t *island_of; /* per body */
    size_t load_count, row_count, action_count;
    action *actions; /* the loads, then the rows */
    size_t term_count;
    size_t *body_of;             /* per term */
    const double **direction_of; /* per term: its part of the system's row */
    size_t *modes_before; /* per term and one more: the number of modes that the bodies of the earlier terms have */

    expr_lanes laws;           /* per action: a load's effort, a row's dPhi/dt at fixed positions */
    expr_lanes timed_laws;     /* the part of them that depends on the time or an input */
    ARENA_LIST(size_t) clocks; /* those of their variables */
    mb_probe *law_variables;
    mb_probe *angles; /* each memory's next value, then the rates of those */
    size_t memory_count, input_count;
    lanes *axes;        /* room for three per body, each after a 0 */
    double *difference; /* room for one velocity */
} model_rig;

/* The model outlives it. *out is NULL on failure. */
mb_status rig_create(const mb_model *model, model_rig **out, diag *d);
void rig_free(model_rig *rig);                                   /* accepts NULL */
const char *rig_action_name(const model_rig *rig, size_t index); /* the element's, or the row's: "pin.dx" */

typedef struct {
    const mb_body_range *bodies; /* where each starts in q and v */
    double t;
    double *q, *v;  /* as for Lie group bodies; the Euler parameters have length 1 */
    double *inputs; /* these three are the state too */
    double *angles; /* the memories, which count turns; in a frame their rates follow */
    double *lambda;
    bool *open; /* per row: that of a rigid contact which is not closed */
    /* From rig_evaluate: */
    mb_mat3 *axes;
    mb_vec3 *spin;      /* global */
    mb_wrench *unit;    /* per term, for an effort of 1 */
    double *modal_unit; /* the same on the modes, from the term's `modes_before` on */
    halves *speed;      /* per term: its power on the body */
    double *effort;     /* per action; -lambda for a row */
    double *still;      /* per load: its effort without velocities */
    double *passive;    /* and at time 0 as well */
    double *drive;      /* per row: the power that it supplies, lambda dPhi/dt */
    double *variables;  /* of the laws */
    double *held;       /* what the timed laws need of this state */
} sample;

bool sample_allocate(const model_rig *rig, arena *a, sample *out); /* false without memory */
/* Puts the system at the sample's state. */
void rig_set(model_rig *rig, const sample *s);
/* Sets the angles of a frame, and the system: each gets the whole turns that bring it nearest to where the rates lead
 * from the frame `before`. If that is NULL they are taken nearest to their present values in `s`. */
void rig_count_turns(model_rig *rig, const sample *before, sample *s);
/* With the system at that state: replaces lambda by the model's own. False if that has no unique solution. */
bool rig_solve_multipliers(model_rig *rig, const bool *rows_off, sample *s);
/* With the system at that state. */
void rig_evaluate(model_rig *rig, sample *s);
/* Whether the law of a load jumps by more than `force` where speeds that are below `speed` in an evaluated sample
 * change their sign, as dry friction does while it sticks. Its value is then a matter of round-off. */
bool rig_sticks(model_rig *rig, const sample *s, double speed, double force, size_t *load);
/* The first takes a state for each lane from evaluated samples. The second runs `timed_laws` with those states, and the
 * time and inputs of another sample. */
void rig_hold_states(model_rig *rig, const sample *const states[LANES]);
void rig_run_clock(model_rig *rig, const sample *clock);
/* Parts of rig_create and rig_evaluate. The first is false without memory. */
bool rig_prepare_laws(model_rig *rig, const expr_tape *tape);
void rig_evaluate_laws(model_rig *rig, sample *s);

/* (v - w)^T M(q) (v - w) of one body; w may be NULL for 0. */
double rig_mass_square(const model_rig *rig, size_t body, const double *q, const double *v, const double *w);

static inline size_t rig_first_row_term(const model_rig *rig)
{
    return rig->row_count > 0 ? rig->actions[rig->load_count].first : rig->term_count;
}

/* A sample of positions and velocities alone, either of which may be NULL. */
static inline sample sample_of(const model_rig *rig, double *q, double *v)
{
    return (sample){.bodies = rig->layout->bodies, .q = q, .v = v};
}

static inline mb_body_totals sample_balance(const model_rig *rig, const sample *s, size_t body)
{
    return mb_body_balance(&rig->model->bodies.items[body], s->q + s->bodies[body].q, s->v + s->bodies[body].v);
}

static inline mb_mode_balance sample_mode_balance(const model_rig *rig, const sample *s, size_t body, size_t mode)
{
    return mb_mode_balance_at(&rig->model->bodies.items[body], mode, s->q + s->bodies[body].q,
                              s->v + s->bodies[body].v);
}

static inline const double *sample_modes(const sample *s, size_t body)
{
    return s->q + s->bodies[body].q + RIG_NQ;
}

static inline const double *sample_mode_rates(const sample *s, size_t body)
{
    return s->v + s->bodies[body].v + RIG_NV;
}

/* How far two sets of a body's modal coordinates lie apart, as the root mean square over its mass; likewise for rates.
 * `other` may be NULL for 0. */
double rig_modal_distance(const model_rig *rig, size_t body, const double *one, const double *other);

static inline mb_vec3 sample_position(const sample *s, size_t body)
{
    return mb_vec3_load(s->q + s->bodies[body].q);
}

static inline mb_quat sample_orientation(const sample *s, size_t body)
{
    return mb_quat_load(s->q + s->bodies[body].q + 3);
}

static inline mb_vec3 sample_velocity(const sample *s, size_t body)
{
    return mb_vec3_load(s->v + s->bodies[body].v);
}

static inline mb_vec3 sample_body_spin(const sample *s, size_t body)
{
    return mb_vec3_load(s->v + s->bodies[body].v + 3);
}

/* a + s b */
static inline mb_wrench wrench_add_scaled(mb_wrench a, double s, mb_wrench b)
{
    return (mb_wrench){mb_add_scaled(a.force, s, b.force), mb_add_scaled(a.moment, s, b.moment)};
}

/* a + b, where b's moment is about a point at `arm` from that of a's */
static inline mb_wrench wrench_add_moved(mb_wrench a, mb_wrench b, mb_vec3 arm)
{
    return (mb_wrench){mb_add(a.force, b.force), mb_add(mb_add(a.moment, b.moment), mb_cross(arm, b.force))};
}
#endif
