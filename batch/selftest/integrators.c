/* batch/selftest/integrators.c: every integrator, in each kind of coordinates, against the exact swing of a pendulum.
 * Its error must be small, and must fall as its order says. An implicit one must also stride over a stiff spring. */
#include "base/number.h"
#include "batch/selftest/trial.h"
#include "model/load/solver.h"
#include "references/swing.h"
#include "solver/integrators/march.h"
#include "solver/run.h"

#define END_TIME 1.0
#define FIXED_STEP 0.005
#define FIRST_ORDER_STEP 1e-4
#define ORDER_TOLERANCE 0.15
#define FIXED_LIMIT 2e-3 /* on the position, as a share of the length */
#define ERROR_PER_TOLERANCE 100.0
#define STIFF_SHARE 0.1 /* of the steps of rk45 */

static const double tolerances[] = {1e-5, 1e-8};
static const char stiff_spring[] =
    "{checks: null, forces: {mount: {type: torsion_spring, body1: rod, orientation: about_y, "
    "stiffness: 1.0e+4, damping: 1.0e+4}}}";

/* HHT, which is the first, has the other groups. */
static size_t count(void)
{
    size_t all = 0;
    while (mb_integrator_at(all))
        all++;
    return all - 1;
}

static const char *case_name(arena *a, size_t index)
{
    return arena_text(a, mb_integrator_at(index + 1)->name);
}

typedef struct {
    const mb_model *model;
    double error;
} comparison;

static mb_status compare_row(void *context, const frame *row, diag *d)
{
    (void)d;
    comparison *made = context;
    const mb_body *rod = made->model->bodies.items;
    const swing_body body = {rod->mass, mb_norm(made->model->gravity), rod->position.x, rod->inertia.y};
    const double angle = swing_at(swing_frequency(body), (swing_state){M_PI / 2, 0}, row->t).angle;
    const mb_vec3 exact = {body.arm * sin(angle), 0, -body.arm * cos(angle)};
    made->error = number_worst(made->error, mb_norm(mb_sub(mb_vec3_load(row->part[FRAME_POSITION]), exact)));
    return MB_OK;
}

static mb_status measure_error(const mb_model *model, const mb_settings *settings, double *error, diag *d)
{
    comparison made = {model, 0};
    const mb_observer observer = {.row_parts = FRAME_HAS(FRAME_POSITION), .row = compare_row, .context = &made};
    const mb_status status = mb_run(model, &(mb_run_options){.settings = settings}, &observer, NULL, d);
    *error = made.error;
    return status;
}

static mb_settings settings_for(const mb_model *model, const char *name)
{
    mb_settings settings = mb_method_defaults(mb_method_find(name), &model->settings);
    settings.end_time = settings.step = END_TIME;
    settings.output_step = END_TIME / 20;
    return settings;
}

static mb_status demand_order(selftest_case *c, const mb_model *model, mb_settings settings, const char *where)
{
    const double order = mb_find_integrator(settings.type)->stepper->order;
    double own = NAN, finer = NAN;
    settings.step = order > 1 ? FIXED_STEP : FIRST_ORDER_STEP;
    mb_status status = measure_error(model, &settings, &own, &c->diagnostics);
    settings.step /= 2;
    if (status == MB_OK) status = measure_error(model, &settings, &finer, &c->diagnostics);
    if (status != MB_OK) return status;
    selftest_demand_number(c, finding_text(c->rows, "error in %s", where), 0, own, FIXED_LIMIT);
    finding *row = selftest_demand_number(c, finding_text(c->rows, "order in %s", where), order,
                                          round(100 * log2(own / finer)) / 100, ORDER_TOLERANCE);
    row->message = finding_text(c->rows, "With half the step the error goes from %.3g to %.3g.", own, finer);
    return MB_OK;
}

static mb_status demand_tolerances(selftest_case *c, const mb_model *model, mb_settings settings, const char *where)
{
    mb_status status = MB_OK;
    for (size_t i = 0; status == MB_OK && i < COUNT_OF(tolerances); i++) {
        double error = NAN;
        mb_find_integrator(settings.type)->family->control(&settings, tolerances[i]);
        status = measure_error(model, &settings, &error, &c->diagnostics);
        selftest_demand_number(c, finding_text(c->rows, "error in %s at a tolerance of %g", where, tolerances[i]), 0,
                               error, ERROR_PER_TOLERANCE * tolerances[i]);
    }
    return status;
}

static mb_status demand_long_steps(selftest_case *c, const char *name)
{
    mb_model *model = NULL;
    mb_statistics runs[2] = {0};
    mb_status status = selftest_load("rod_pendulum", "{format: 1}", stiff_spring, &model, &c->diagnostics);
    for (int i = 0; status == MB_OK && i < 2; i++) {
        const mb_settings settings = settings_for(model, i == 0 ? name : "rk45");
        status = mb_run(model, &(mb_run_options){.settings = &settings}, NULL, &runs[i], &c->diagnostics);
    }
    mb_model_free(model);
    if (status != MB_OK) return status;
    const double share = (double)runs[0].steps / (double)runs[1].steps;
    finding *row = selftest_demand_number(c, "steps on a stiff spring, over those of rk45", 0, share, STIFF_SHARE);
    row->message = finding_text(c->rows, "It takes %zu steps, and rk45 %zu.", runs[0].steps, runs[1].steps);
    return MB_OK;
}

static mb_status run(selftest_case *c, size_t index)
{
    const mb_integrator *integrator = mb_integrator_at(index + 1);
    c->record->description = "A rod on a hinge, released level, at 20 times within 1 s. Source: the pendulum's motion "
                             "in Jacobi's elliptic functions, evaluated with GSL.";
    c->record->settings = integrator->name;
    mb_model *model = NULL;
    mb_status status = selftest_load("rod_pendulum", NULL, NULL, &model, &c->diagnostics);
    for (int tree = 1; status == MB_OK && tree >= 0; tree--) {
        mb_settings settings = settings_for(model, integrator->name);
        settings.coordinates = tree ? MB_COORDINATES_TREE : MB_COORDINATES_ABSOLUTE;
        status = (settings.adaptive ? demand_tolerances : demand_order)(
            c, model, settings, tree ? "tree coordinates" : "absolute coordinates");
    }
    mb_model_free(model);
    return status == MB_OK && integrator->stepper->stability == 0 ? demand_long_steps(c, integrator->name) : status;
}

const selftest_group selftest_integrators = {"integrator", count, case_name, run};
