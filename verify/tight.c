#include "verify/tight.h"

#include "solver/run.h"
#include "verify/admit.h"
#include "verify/inspection.h"

enum { ROUNDS = 5, FEWEST_STEPS = 200 };
#define MOST_BODY_STEPS 2e6 /* about half a minute */

mb_settings tight_modern_settings(const mb_settings *settings)
{
    mb_settings modern = *settings;
    modern.type = "HHT";
    modern.alpha = -0.1;
    modern.rho_inf = -1;
    modern.form = MB_FORM_ARNOLD_BRULS;
    modern.newton = MB_NEWTON_VELOCITY;
    modern.newton_tol = 1e-10;
    modern.vproj_tol = 1e-12;
    modern.max_newton = 25;
    modern.substitutions = modern.reuse_steps = 0;
    modern.exact_output = modern.keep_order = true;
    modern.error_norm = MB_NORM_MIXED;
    modern.controller = MB_CONTROLLER_BEST;
    return modern;
}

void tight_run_free(tight_run *run)
{
    inspection_close(&run->measured);
    finding_list_free(&run->texts);
    track_free(run->steps);
    *run = (tight_run){0};
}

static mb_status measure(model_rig *rig, const check_limits *limits, tight_run *run, diag *d)
{
    run->measured = inspection_open(rig, limits, &run->texts, SUBJECT_MODERN);
    return inspection_measure(&run->measured, &(evidence){.frames = run->steps, .given_velocities = true}, d);
}

mb_status tight_run_adopt(model_rig *rig, const check_limits *limits, track *steps, tight_run *out, diag *d)
{
    admission admitted = {0};
    mb_status status = admit_frames(rig, steps, false, &out->texts, &admitted, d);
    out->steps = admitted.frames;
    if (status == MB_OK && (admitted.flaw.message || !admit_reaches(steps, rig->model->settings.end_time))) {
        diag_error(d, DIAG_NOWHERE, "%s", admitted.flaw.message ? admitted.flaw.message : "the run stopped early");
        status = MB_FAILED;
    }
    return status == MB_OK ? measure(rig, limits, out, d) : status;
}

/* The largest figure over a tenth of its limit. */
static double excess_of(const inspection *in)
{
    double excess = 0;
    for (size_t i = 0; i < in->figures.count; i++) {
        const figure *found = &in->figures.items[i];
        if (!found->obstacle) excess = number_worst(excess, 10 * found->value / in->limits->of[found->limit]);
    }
    return excess;
}

static mb_status attempt(model_rig *rig, const check_limits *limits, const mb_model *model, tight_run *out, diag *d)
{
    const unsigned parts = FRAME_HAS(FRAME_POSITION) | FRAME_HAS(FRAME_VELOCITY) | FRAME_HAS(FRAME_MULTIPLIER);
    mb_recording recording = {0};
    const mb_status status = mb_record(model, NULL, parts, 0, &recording, d);
    *out = (tight_run){.steps = recording.steps};
    return status == MB_OK ? measure(rig, limits, out, d) : status;
}

/* A step control is held to the mean step that it took, since its tolerance alone may not be what limits it. */
static void refine(mb_settings *settings, double factor, size_t steps)
{
    settings->step = fmin(settings->step, steps > 0 ? 2 * settings->end_time / (double)steps : INFINITY) / factor;
    settings->eps = fmax(settings->eps / pow(factor, 3), 1e-12);
    settings->h_min = fmin(settings->h_min, 1e-3 * settings->step);
}

mb_status tight_run_make(model_rig *rig, const check_limits *limits, double end_time, tight_run *out, diag *d)
{
    arena scratch = {0};
    mb_model model = *rig->model;
    model.bodies.items = arena_copy(&scratch, model.bodies.items, model.bodies.count, sizeof(mb_body));
    if (!model.bodies.items) return diag_no_memory(d);
    for (size_t b = 0; b < model.bodies.count; b++)
        model.bodies.items[b].no_gyroscopic_jacobian = model.bodies.items[b].modified_newmark = false;
    model.euler_parameters = false;
    model.settings = tight_modern_settings(&model.settings);
    model.settings.end_time = model.settings.output_step = end_time;
    model.settings.output_begin = 0;
    model.settings.step = fmin(model.settings.step, end_time / FEWEST_STEPS);
    refine(&model.settings, 1, 0);

    mb_status status = MB_OK;
    diag last = {0};
    double excess = INFINITY;
    for (int round = 0, failures = 0; round < ROUNDS && failures < 2; round++) {
        tight_run_free(out);
        diag_free(&last);
        status = attempt(rig, limits, &model, out, &last);
        if (status != MB_OK && status != MB_FAILED && status != MB_SINGULAR) break;
        const double before = excess, steps = out->steps ? (double)track_count(out->steps) : 1;
        excess = status == MB_OK ? excess_of(&out->measured) : INFINITY;
        failures += status != MB_OK;
        const double affordable = MOST_BODY_STEPS / (steps * (double)(rig->body_count + 2));
        const double factor = fmin(status == MB_OK ? fmin(fmax(1.3 * sqrt(excess), 2), 8) : 4, affordable);
        if (excess <= 1 || (status == MB_OK && !(excess < 0.8 * before)) || factor < 1.5) break;
        refine(&model.settings, factor, status == MB_OK ? (size_t)steps : 0);
    }
    if (status != MB_OK) diag_append(d, &last);
    diag_free(&last);
    arena_free(&scratch);
    return status == MB_SINGULAR ? MB_FAILED : status;
}
