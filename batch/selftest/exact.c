/* batch/selftest/exact.c: runs against closed forms, at every output time. Half the step must also give a quarter of
 * the error, since a small fault in the equations shows as an error that no longer falls. */
#include "base/text.h"
#include "batch/selftest/trial.h"
#include "references/swing.h"
#include "references/tops.h"
#include "solver/run.h"

enum { MOST_CHANNELS = 4, MOST_QUANTITIES = 2 };
#define ORDER 2.0
#define ORDER_TOLERANCE 0.2

typedef struct {
    const char *what;
    const char *channels[MOST_CHANNELS];
    void (*exact)(const mb_model *model, double t, double *values); /* one for each channel */
    double limit;                                                   /* on each, about twice the method's error */
} quantity;

typedef struct {
    const char *model, *source;
    quantity quantities[MOST_QUANTITIES];
} closed_form;

static swing_body pendulum_of(const mb_model *model)
{
    const mb_body *body = model->bodies.items;
    return (swing_body){body->mass, mb_norm(model->gravity), mb_norm(body->position), body->inertia.z};
}

static swing_state pendulum_at(const mb_model *model, double t)
{
    const mb_body *body = model->bodies.items;
    const swing_state start = {atan2(body->position.x, -body->position.y), body->angular_velocity.z};
    return swing_at(swing_frequency(pendulum_of(model)), start, t);
}

static void pendulum_angle(const mb_model *model, double t, double *values)
{
    values[0] = pendulum_at(model, t).angle;
}

static void pendulum_multipliers(const mb_model *model, double t, double *values)
{
    mb_vec3_store(values, mb_scale(-1, swing_hinge_force(pendulum_of(model), pendulum_at(model, t))));
}

static top_state free_top_at(const mb_model *model, double t)
{
    const mb_body *body = model->bodies.items;
    const mb_mat3 axes = mb_rotation(body->orientation);
    return top_free_at(body->inertia, (top_state){mb_apply_transposed(axes, body->angular_velocity), axes}, t);
}

static void free_top_spin(const mb_model *model, double t, double *values)
{
    mb_vec3_store(values, free_top_at(model, t).spin);
}

static void free_top_axis(const mb_model *model, double t, double *values)
{
    mb_vec3_store(values, free_top_at(model, t).axes.x);
}

/* The body's y axis is that of symmetry. */
static void heavy_top_height(const mb_model *model, double t, double *values)
{
    const mb_body *body = model->bodies.items;
    const double arm = mb_norm(body->position);
    const top_heavy top = {body->mass * mb_norm(model->gravity) * arm, body->inertia.y,
                           body->inertia.x + body->mass * arm * arm, mb_unit(body->position), body->angular_velocity};
    values[0] = arm * top_heavy_height(top, t);
}

static void crank_angles(const mb_model *model, double t, double *values)
{
    values[0] = values[1] = values[2] = swing_of_double_four_bar(mb_norm(model->gravity), t).angle;
}

static const char jacobi[] = "Jacobi's solution of Euler's equations";
static const char swinging[] = "the pendulum's motion in Jacobi's elliptic functions";

static const closed_form forms[] = {
    {"simple_pendulum",
     swinging,
     {{"angle", {"angle.value"}, pendulum_angle, 1e-4},
      {"hinge force", {"hinge.dx.lambda", "hinge.dy.lambda"}, pendulum_multipliers, 3e-3}}},
    {"physical_pendulum",
     swinging,
     {{"angle", {"angle.value"}, pendulum_angle, 1e-4},
      {"hinge force", {"hinge.dx.lambda", "hinge.dy.lambda"}, pendulum_multipliers, 6e-3}}},
    {"tumbling_top",
     jacobi,
     {{"spin", {"top.omega_body_x", "top.omega_body_y", "top.omega_body_z"}, free_top_spin, 2e-4},
      {"orientation", {"axis_x.value", "axis_y.value", "axis_z.value"}, free_top_axis, 2e-4}}},
    {"flipping_top",
     jacobi,
     {{"spin", {"top.omega_body_x", "top.omega_body_y", "top.omega_body_z"}, free_top_spin, 2e-4},
      {"orientation", {"axis_x.value", "axis_y.value", "axis_z.value"}, free_top_axis, 2e-4}}},
    {"heavy_top", "Lagrange's solution for the symmetric top", {{"height", {"top.R_z"}, heavy_top_height, 3e-4}}},
    {"double_four_bar", swinging, {{"cranks", {"angle1.value", "angle2.value", "angle3.value"}, crank_angles, 1e-3}}},
    {"double_four_bar_redundant",
     swinging,
     {{"cranks", {"angle1.value", "angle2.value", "angle3.value"}, crank_angles, 1e-3}}},
};

typedef struct {
    size_t columns[MOST_CHANNELS], column_count;
    const char *channel; /* at the worst place */
    double t, exact, computed, error;
} deviation;

typedef struct {
    const closed_form *form;
    const mb_model *model;
    deviation of[MOST_QUANTITIES];
} comparison;

static mb_status find_column(const frame_layout *layout, const char *channel, size_t *column, diag *d)
{
    for (*column = 0; *column < layout->width[FRAME_CHANNEL]; ++*column)
        if (text_equal(layout->names[FRAME_CHANNEL][*column], channel)) return MB_OK;
    diag_error(d, DIAG_NOWHERE, "the results have no channel \"%s\"", channel);
    return MB_BAD_INPUT;
}

static mb_status find_columns(void *context, const frame_layout *layout, diag *d)
{
    comparison *made = context;
    mb_status status = MB_OK;
    for (size_t i = 0; i < MOST_QUANTITIES; i++) {
        const char *const *channels = made->form->quantities[i].channels;
        deviation *own = &made->of[i];
        for (size_t k = 0; status == MB_OK && k < MOST_CHANNELS && channels[k]; k++)
            status = find_column(layout, channels[k], &own->columns[own->column_count++], d);
    }
    return status;
}

static mb_status compare_row(void *context, const frame *row, diag *d)
{
    comparison *made = context;
    (void)d;
    for (size_t i = 0; i < MOST_QUANTITIES && made->form->quantities[i].exact; i++) {
        deviation *worst = &made->of[i];
        double exact[MOST_CHANNELS];
        made->form->quantities[i].exact(made->model, row->t, exact);
        for (size_t k = 0; k < worst->column_count && !isnan(worst->error); k++) {
            const double computed = row->part[FRAME_CHANNEL][worst->columns[k]], error = fabs(computed - exact[k]);
            if (error < worst->error) continue;
            worst->channel = made->form->quantities[i].channels[k];
            worst->t = row->t;
            worst->exact = exact[k];
            worst->computed = computed;
            worst->error = error;
        }
    }
    return MB_OK;
}

static mb_status compare_run(comparison *made, double step_factor, diag *d)
{
    mb_settings settings = made->model->settings;
    settings.step *= step_factor;
    const mb_observer observer = {
        .row_parts = FRAME_HAS(FRAME_CHANNEL), .begin = find_columns, .row = compare_row, .context = made};
    return mb_run(made->model, &(mb_run_options){.settings = &settings}, &observer, NULL, d);
}

static void demand_agreement(selftest_case *c, const quantity *q, const deviation *own, const deviation *finer)
{
    finding *row = selftest_demand_number(c, q->what, own->exact, own->computed, q->limit);
    row->time = own->t;
    row->message = finding_text(c->rows, "The worst of the whole run is %s at t = %g.", own->channel, own->t);
    row = selftest_demand_number(c, finding_text(c->rows, "order of the %s", q->what), ORDER,
                                 round(100 * log2(own->error / finer->error)) / 100, ORDER_TOLERANCE);
    row->message =
        finding_text(c->rows, "With half the step the error goes from %.3g to %.3g.", own->error, finer->error);
}

static size_t count(void)
{
    return COUNT_OF(forms);
}

static const char *case_name(arena *a, size_t index)
{
    return arena_text(a, forms[index].model);
}

static mb_status run(selftest_case *c, size_t index)
{
    const closed_form *form = &forms[index];
    c->record->description =
        finding_text(c->rows, "The reference model of this name, at every output time. Source: %s, evaluated with GSL.",
                     form->source);
    mb_model *model = NULL;
    mb_status status = selftest_load(form->model, NULL, NULL, &model, &c->diagnostics);
    comparison own = {form, model}, finer = own;
    if (status == MB_OK) c->record->settings = mb_settings_describe(&c->rows->arena, &model->settings);
    if (status == MB_OK) status = compare_run(&own, 1, &c->diagnostics);
    if (status == MB_OK) status = compare_run(&finer, 0.5, &c->diagnostics);
    for (size_t i = 0; status == MB_OK && i < MOST_QUANTITIES && form->quantities[i].exact; i++)
        demand_agreement(c, &form->quantities[i], &own.of[i], &finer.of[i]);
    mb_model_free(model);
    return status;
}

const selftest_group selftest_exact = {"exact", count, case_name, run};
