/* solver/state.h: a run as an object that can be stepped. It only reads its model, which must live longer. All the
 * memory that steps need is reserved when the state is created. Quantities are in the model's units. */
#ifndef SOLVER_STATE_H
#define SOLVER_STATE_H
#include "results/frame.h"
#include "solver/mechanics/system.h"

typedef struct mb_state mb_state;

typedef enum { MB_ACCEPTED, MB_REJECTED_ERROR, MB_REJECTED_NEWTON } mb_attempt_result;
typedef struct {
    double t, h;  /* where it started, and its length */
    double error; /* the estimate over its tolerance; NaN if there is none */
    int corrections;
    mb_attempt_result result;
} mb_attempt;

/* {0} runs the model as it is. What the pointers refer to outlives the state. */
typedef struct {
    const mb_settings *settings; /* in place of the model's; copied */
    /* Starts at this frame's time, positions and velocities, made consistent. Angles take their whole turns from its
     * measures and channels, where it has those; otherwise they start within half a turn of the model's. */
    const frame *start;
    /* The steps end at these rising times, without error control, and the run at the last. Each is also a row. Times up
     * to the start are passed over. */
    const double *step_times;
    size_t step_time_count;
    bool (*should_stop)(void *context, double t); /* asked before every attempt; true gives MB_INTERRUPTED */
    void (*log_attempt)(void *context, const mb_attempt *attempt);
    void *context;
    /* A sum of FRAME_HAS that no frame will be asked for, which saves work. The layout then has no channels, if they
     * are among them. */
    unsigned unused_parts;
} mb_run_options;

typedef struct {
    size_t steps, rejections; /* accepted, and rejected for any cause */
    size_t newton_failures;   /* those of the rejections in which Newton's method did not converge */
    size_t corrections;       /* FreeDyn's "corrector updates" */
    size_t factorisations, rows;
    size_t evaluations, method_switches; /* of the acceleration form: of f; and between Adams and BDF */
    size_t impacts, switches;            /* hits of rigid contacts; steps that ended where a law changes its formula */
    double t;                            /* reached */
    double smallest_step, largest_step;  /* accepted; 0 before the first */
    double largest_last_correction;      /* with `newton: fixed`, in the measure of `newton_tol` */
    double velocity_change;              /* at the start; see mb_make_consistent */
    size_t redundant_rows;               /* at the start */
    size_t reactivated_rows;             /* that were redundant in one position only */
    /* Under legacy settings: how often an angle jumped by a whole turn as it does in FreeDyn, and the first case. */
    size_t lost_revolutions;
    double lost_revolution_time;
    int32_t lost_revolution_element;
    bool overconstrained; /* there are more rows than coordinates, which FreeDyn refuses */
} mb_statistics;

/* Assembles consistent initial conditions. `options` may be NULL. The caller owns *out, which is NULL on failure.
 * Redundant rows are named in a note. */
mb_status mb_state_create(const mb_model *model, const mb_run_options *options, mb_state **out, diag *d);
void mb_state_free(mb_state *state); /* accepts NULL */

/* Takes one accepted step. If none can be found, the state is unchanged and `d` says when, why and what to do. */
mb_status mb_state_step(mb_state *state, diag *d);
/* Steps until time t or the end of the run. Fixed or given steps and FreeDyn's step control stop at their first step at
 * or after t; all others land on it. */
mb_status mb_state_advance(mb_state *state, double t, diag *d);
bool mb_state_finished(const mb_state *state);

/* `parts` is a sum of FRAME_HAS. The frames belong to the state and hold until its next call. */
#define MB_ALL_PARTS (FRAME_HAS(FRAME_PARTS) - 1)
const frame *mb_state_frame(mb_state *state, unsigned parts); /* the start, or the last accepted step */
/* Where velocities or forces jump at that time, as at an impact, the frame above is the one after the jump and this the
 * one before it; otherwise NULL. A closed contact shows in a frame by its multiplier, which is 0 while it is open. */
const frame *mb_state_frame_before(mb_state *state, unsigned parts);
/* Steps with dense output may be too long for anything to be interpolated or summed between their ends. These frames
 * divide the last step into pieces that are not; they come in order, and then NULL. */
const frame *mb_state_next_inner(mb_state *state, unsigned parts);
/* The next row of the results that the last step has reached, or NULL. The two sides of an impact are rows too. Rows
 * not fetched before a step are dropped. */
const frame *mb_state_next_row(mb_state *state, unsigned parts);
const frame_layout *mb_state_layout(const mb_state *state); /* with all parts */

const mb_statistics *mb_state_statistics(const mb_state *state);
/* A flag for each row of FRAME_MULTIPLIER, whose names the layout has: it is left out as redundant at present. */
const bool *mb_state_redundant_rows(const mb_state *state);
double *mb_state_inputs(mb_state *state); /* the caller may change them between steps */
/* Under `newton: fixed` a step keeps its warnings back, since wording them allocates. This words them. */
void mb_state_tell_warnings(mb_state *state, diag *d);
#endif
