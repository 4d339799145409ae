/* solver/modes/modes.c: reaches a state that may be linearised, or says why there is none. Reactions are part of the
 * stiffness, so any other state gives false modes. */
#include "solver/modes/linear.h"

#include "solver/coordinates.h"
#include "solver/culprit.h"
#include "solver/linear/vector.h"
#include "solver/state.h"

#define NEARLY_BALANCED 1e-3 /* an imbalance up to this is a warning, and beyond it a refusal */
#define COME_TO_REST 1e-4    /* of a run's largest kinetic energy */
#define LOOK_AHEAD 0.3       /* rad, or lengths L, along a motion */
#define SYMMETRY 1e-6

typedef struct {
    const mb_model *model;
    mb_modes *out;
    arena arena;
    mb_system *system;
    const mb_layout *layout;
    mb_saddle *saddle;
    mb_balance *balance;
    mb_motion now, later;
    double pace; /* the largest angular velocity, or speed in lengths L */
} analysis;

static mb_status refuse(analysis *an, const char *refusal, const char *remedy)
{
    an->out->refusal = refusal ? refusal : "no memory";
    an->out->remedy = remedy;
    return MB_OK;
}

static const char *name_of(const analysis *an, size_t body)
{
    return an->model->bodies.items[body].name;
}

static mb_status set_up(analysis *an, diag *d)
{
    mb_status status = mb_system_create(an->model, MB_LIE_BODIES, false, &an->system, d);
    if (status == MB_OK) status = mb_saddle_create(an->system, &an->saddle, d);
    if (status != MB_OK) return status;
    an->layout = mb_system_layout(an->system);
    an->balance = mb_balance_create(an->saddle, &an->arena);
    if (!an->balance || !mb_motion_allocate(&an->arena, an->layout, &an->now) ||
        !mb_motion_allocate(&an->arena, an->layout, &an->later))
        return diag_no_memory(d);
    return mb_initial_motion(an->saddle, &(mb_settings){.vproj_tol = 1e-12}, &an->now, NULL, d);
}

/* Our own system goes along with every step, and so counts the turns. */
static void adopt_step(analysis *an, mb_state *state)
{
    const frame *step =
        mb_state_frame(state, FRAME_HAS(FRAME_POSITION) | FRAME_HAS(FRAME_VELOCITY) | FRAME_HAS(FRAME_MULTIPLIER));
    const mb_layout *layout = an->layout;
    an->now.t = step->t;
    vector_copy(an->now.q, step->part[FRAME_POSITION], layout->nq);
    vector_copy(an->now.v, step->part[FRAME_VELOCITY], layout->nv);
    mb_normalise_orientations(layout, an->now.q);
    for (size_t i = 0; i < layout->scene->contacts.count; i++) {
        const int32_t row = layout->scene->contacts.items[i].row;
        layout->open[row] = step->part[FRAME_MULTIPLIER][row] == 0;
    }
    mb_system_set(an->system, an->now.t, an->now.q, an->now.v);
    mb_system_accept(an->system);
}

/* Sets *rests if the motion has died away. */
static mb_status run_to_end(analysis *an, bool *rests, diag *d)
{
    mb_settings settings = an->model->settings;
    settings.statics = false;
    mb_state *state = NULL;
    double largest = 0;
    mb_status status = mb_state_create(an->model, &(mb_run_options){.settings = &settings}, &state, d);
    while (status == MB_OK && !mb_state_finished(state)) {
        status = mb_state_step(state, d);
        adopt_step(an, state);
        largest = fmax(largest, mb_kinetic_energy(an->saddle, an->now.v));
    }
    mb_state_free(state);
    *rests = status == MB_OK && mb_kinetic_energy(an->saddle, an->now.v) <= COME_TO_REST * largest;
    an->out->origin = MB_STATE_RUN;
    if (status != MB_OK) return status;
    return mb_make_consistent(an->saddle, &(mb_settings){.vproj_tol = 1e-12}, &an->now, NULL, d);
}

static mb_status come_to_rest(analysis *an, bool settle, diag *d)
{
    mb_modes *out = an->out;
    mb_statics *statics = NULL;
    diag why = {0};
    mb_status status = mb_statics_create(an->saddle, &statics, d);
    if (status != MB_OK) return status;
    status = settle ? MB_FAILED : mb_statics_solve(statics, MB_STATICS_CREEP, &an->now, &out->reached, NULL);
    if (status == MB_OK && out->reached.iterations > 0) out->origin = MB_STATE_STATICS;
    if (status != MB_OK) {
        out->origin = MB_STATE_SETTLED;
        status = mb_statics_solve(statics, MB_STATICS_SETTLE, &an->now, &out->reached, &why);
    }
    const diag_entry *error = diag_first_error(&why);
    if (status == MB_FAILED && error)
        status = refuse(an, arena_text(&out->arena, error->message), arena_text(&out->arena, error->remedy));
    else
        diag_append(d, &why);
    diag_free(&why);
    mb_statics_free(statics);
    return status;
}

/* An oscillator has no acceleration either as it passes its middle. So the bodies are also carried further along their
 * velocities, and the worse of the two states counts. */
static mb_status weigh_motion(analysis *an, diag *d)
{
    const mb_layout *layout = an->layout;
    mb_imbalance *left = &an->out->reached.imbalance, further = {0};
    mb_status status = mb_balance_in_motion(an->balance, &an->now, left, d);
    an->pace = mb_balance_reach(an->balance, an->now.v);
    if (status != MB_OK || left->share > NEARLY_BALANCED) return status;
    mb_motion_copy(layout, &an->now, &an->later);
    an->later.t += LOOK_AHEAD / an->pace;
    vector_copy(an->later.a, an->now.v, layout->nv);
    vector_scale(an->later.a, LOOK_AHEAD / an->pace, layout->nv);
    mb_system_move(an->system, an->now.q, an->later.a, an->later.q);
    status = mb_assemble(an->saddle, an->later.t, an->later.q, NULL);
    if (status == MB_OK) status = mb_project_velocity(an->saddle, an->later.t, an->later.q, an->later.v, 0, NULL);
    if (status == MB_OK) status = mb_balance_in_motion(an->balance, &an->later, &further, NULL);
    if (status != MB_OK)
        left->share = 1;
    else if (!(further.share <= left->share))
        *left = further;
    return MB_OK;
}

static mb_status find_state(analysis *an, mb_modes_request request, diag *d)
{
    mb_modes *out = an->out;
    const bool wants_rest = an->model->settings.statics || request.settle;
    bool rests = vector_largest(an->now.v, an->layout->nv) == 0;
    mb_status status = request.after_run ? run_to_end(an, &rests, d) : MB_OK;
    if (status == MB_OK && !rests && !wants_rest) {
        status = weigh_motion(an, d);
        if (status == MB_OK && !request.after_run && !(out->reached.imbalance.share <= NEARLY_BALANCED)) {
            status = run_to_end(an, &rests, d);
            if (status == MB_OK && !rests) status = weigh_motion(an, d);
        }
    }
    if (status != MB_OK) return status;
    out->moving = !rests && !wants_rest;
    if (!out->moving) return come_to_rest(an, request.settle, d);
    const mb_imbalance *left = &out->reached.imbalance;
    if (!(left->share <= NEARLY_BALANCED))
        return refuse(an,
                      arena_format(&out->arena,
                                   "the motion has not settled by t = %g: body \"%s\" is accelerated by %.2g of the "
                                   "loads, and such a state gives false modes",
                                   an->now.t, name_of(an, left->body), left->share),
                      "give --statics or --settle for the modes at rest, or a later --end-time for a steady motion");
    if (left->share > MB_BALANCED) {
        diag_warning(d, mb_model_place(an->layout), "the motion is steady only to %.2g of the loads", left->share);
        diag_remedy(d, "give a later --end-time before trusting a mode that is nearly undamped");
    }
    return MB_OK;
}

/* A body whose inertia, as seen from the ground, changes as it spins; or MB_NONE. */
static int32_t find_asymmetric_rotor(const analysis *an)
{
    for (size_t b = 0; b < an->layout->body_count; b++) {
        const mb_vec3 spin = mb_vec3_load(an->now.v + an->layout->bodies[b].v + 3),
                      j = an->model->bodies.items[b].inertia;
        const mb_vec3 differences = {j.y - j.z, j.z - j.x, j.x - j.y};
        if (mb_norm(mb_times(spin, differences)) >
            (SYMMETRY + an->out->reached.imbalance.share) * an->pace * mb_norm(j))
            return (int32_t)b;
    }
    return MB_NONE;
}

static mb_status linearise_motion(analysis *an, const linear_model *linear, diag *d)
{
    static const char remedy[] =
        "run the model with a small disturbance instead, or give --statics for its modes at rest";
    mb_modes *out = an->out;
    mb_imbalance left = out->reached.imbalance;
    steady_matrices found = {0};
    mb_status status =
        steady_linearise(&an->arena, linear, an->balance, fmax(left.rate, an->pace), &an->later, &found, d);
    if (status != MB_OK) return status;
    const int32_t rotor = found.periodic ? find_asymmetric_rotor(an) : MB_NONE;
    if (rotor != MB_NONE)
        return refuse(
            an,
            arena_format(&out->arena,
                         "body \"%s\" is not symmetric about the axis on which it spins, so its equations are "
                         "periodic and have no constant modes",
                         name_of(an, (size_t)rotor)),
            remedy);
    if (found.periodic)
        return refuse(an, "the stiffness or damping changes along the motion, so there are no constant modes", remedy);
    return spectrum_find(&out->arena, linear, found.matrix, found.coarser, &left, &out->spectrum, d);
}

static mb_status linearise(analysis *an, diag *d)
{
    mb_modes *out = an->out;
    linear_model linear;
    const mb_status status = linear_find_freedoms(&an->arena, an->saddle, &an->now, &linear, d);
    if (status != MB_OK) return status;
    if (linear.massless != MB_NONE)
        return refuse(an,
                      arena_format(&out->arena, "body \"%s\" can move against its loads without any inertia",
                                   name_of(an, (size_t)linear.massless)),
                      "give it its mass and its moments of inertia");
    if (out->moving) return linearise_motion(an, &linear, d);
    const double *matrix = linear_at_rest(&an->arena, &linear);
    if (!matrix) return diag_no_memory(d);
    return spectrum_find(&out->arena, &linear, matrix, NULL, &out->reached.imbalance, &out->spectrum, d);
}

static void warn_of_rising_gravity(const analysis *an, diag *d)
{
    double full = 0;
    for (size_t i = 0; i < an->model->gravity_ramps.count; i++)
        full = fmax(full, an->model->gravity_ramps.items[i].ramp);
    if (an->now.t >= full) return;
    diag_warning(d, mb_model_place(an->layout), "gravity rises until t = %g, but these are the modes at t = %g", full,
                 an->now.t);
    diag_remedy(d, "give --statics --end-time %g", full);
}

mb_status mb_modes_find(const mb_model *model, mb_modes_request request, mb_modes *out, diag *d)
{
    analysis an = {.model = model, .out = out};
    mb_status status = set_up(&an, d);
    if (status == MB_OK) status = find_state(&an, request, d);
    if (status == MB_OK && !out->refusal) status = linearise(&an, d);
    if (status == MB_OK) {
        warn_of_rising_gravity(&an, d);
        out->t = an.now.t;
        out->q = arena_copy(&out->arena, an.now.q, an.layout->nq, sizeof(double));
        out->bodies = arena_copy(&out->arena, an.layout->bodies, an.layout->body_count, sizeof(mb_body_range));
        if (out->arena.failed) status = diag_no_memory(d);
    }
    mb_saddle_free(an.saddle);
    mb_system_free(an.system);
    arena_free(&an.arena);
    return status;
}
