#include "verify/sweep.h"

#include "solver/coordinates.h"
#include "solver/linear/vector.h"
#include "solver/statics/statics.h"

#define SAME_START 1e-6 /* of an island's length, and in rad */

typedef struct {
    double value, time;
    const char *name;
} worst_case;

typedef struct {
    inspection *in;
    model_rig *rig;
    mb_balance *balance;
    mb_motion at;
    frame row;
    mb_statics *statics;
    mb_motion before; /* the frame before, */
    double *memory;   /* and its memories */
    /* Of the frame in hand: */
    mb_imbalance imbalance;
    double gap;
    size_t gap_row, redundant_rows;
    /* Of all: */
    worst_case forces, moments, gaps, speed, start;
    double largest_load;
    /* For a file's further columns: */
    void *columns; /* the state of `stated_gauge`; NULL until the largest loads are known */
    station here;
} audit;

static void note(worst_case *worst, double value, double t, const char *name)
{
    if (!(value <= worst->value) && !isnan(worst->value)) *worst = (worst_case){value, t, name};
}

static const char *body_name(const audit *a, size_t body)
{
    return a->rig->model->bodies.items[body].name;
}

static void measure_gaps(audit *a)
{
    const mb_layout *layout = a->rig->layout;
    double *gaps = mb_saddle_vector(a->rig->saddle);
    mb_system_set(a->rig->system, a->at.t, a->at.q, NULL);
    mb_system_gaps(a->rig->system, gaps);
    const mb_row *rows = mb_system_rows(a->rig->system);
    for (size_t r = 0; r < layout->row_count; r++)
        if (!layout->scene->rows.items[r].angular && rows[r].body_count > 0)
            gaps[r] /= mb_balance_length(a->balance, (size_t)rows[r].bodies[0]);
    a->gap_row = vector_largest_at(gaps, layout->row_count);
    a->gap = vector_largest(gaps, layout->row_count);
    a->redundant_rows =
        mb_saddle_find_redundant(a->rig->saddle, rows, MB_RANK_TOLERANCE, mb_saddle_rows_off(a->rig->saddle));
}

/* The reactions are those that balance the loads best, whatever the results say of them. */
static void measure(audit *a)
{
    measure_gaps(a);
    if (mb_balance_at_rest(a->balance, &a->at, &a->imbalance, NULL) != MB_OK)
        a->imbalance = (mb_imbalance){NAN, NAN, NAN, .merit = NAN, .force = NAN};
}

static bool is_cured(const audit *a)
{
    return a->gap <= a->in->limits->of[LIMIT_POSITION] && a->imbalance.share <= a->in->limits->of[LIMIT_EQUILIBRIUM];
}

/* Positions do not show whole turns, and one load step may make several. Any count that makes them an equilibrium
 * proves them one. So where the nearest count fails, that of our own step from the frame before is tried. */
static void measure_with_turns(audit *a)
{
    const mb_layout *layout = a->rig->layout;
    const size_t count = layout->scene->memories.count;
    vector_copy(a->memory, layout->memory, count);
    measure(a);
    a->before.t = a->at.t;
    if (!is_cured(a) && mb_statics_solve(a->statics, MB_STATICS_NEAREST, &a->before, NULL, NULL) == MB_OK) {
        for (size_t i = 0; i < count; i++)
            if (layout->scene->memories.items[i].kind != MB_MEMORY_ANGLE) layout->memory[i] = a->memory[i];
        measure(a);
    }
    mb_system_set(a->rig->system, a->at.t, a->at.q, NULL);
    mb_system_accept(a->rig->system);
    vector_copy(a->before.q, a->at.q, layout->nq);
}

static void load_frame(audit *a)
{
    const mb_layout *layout = a->rig->layout;
    a->at.t = a->row.t;
    vector_copy(a->at.q, a->row.part[FRAME_POSITION], layout->nq);
    mb_normalise_orientations(layout, a->at.q);
    if (a->row.part[FRAME_INPUT]) vector_copy(layout->inputs, a->row.part[FRAME_INPUT], a->rig->model->inputs.count);
}

/* The first frame is the model's own state, assembled or as given, and no equilibrium. */
static void test_start(audit *a)
{
    const mb_layout *layout = a->rig->layout;
    for (size_t b = 0; b < layout->body_count; b++) {
        const mb_body *body = &a->rig->model->bodies.items[b];
        const double *q = a->at.q + layout->bodies[b].q, *assembled = a->rig->start.q + layout->bodies[b].q;
        const mb_vec3 positions[] = {mb_vec3_load(assembled), body->start_position};
        const mb_quat orientations[] = {mb_quat_load(assembled + 3), body->start_orientation};
        double error = INFINITY;
        for (size_t k = 0; k < COUNT_OF(positions); k++) {
            const mb_quat turn = mb_quat_product(mb_quat_conjugate(orientations[k]), mb_quat_load(q + 3));
            const double shift = mb_norm(mb_sub(mb_vec3_load(q), positions[k])) / mb_balance_length(a->balance, b);
            error = fmin(error, fmax(shift, 2 * mb_norm(turn.e)));
        }
        note(&a->start, error, 0, body_name(a, b));
    }
}

static void note_frame(audit *a, finding_series *const series[2])
{
    const mb_layout *layout = a->rig->layout;
    const char *name = body_name(a, a->imbalance.body);
    note(&a->forces, a->imbalance.forces, a->at.t, name);
    note(&a->moments, a->imbalance.moments, a->at.t, name);
    if (layout->row_count > 0) note(&a->gaps, a->gap, a->at.t, a->rig->frames.names[FRAME_MULTIPLIER][a->gap_row]);
    for (size_t b = 0; a->row.part[FRAME_VELOCITY] && b < layout->body_count; b++)
        note(&a->speed, vector_largest(a->row.part[FRAME_VELOCITY] + layout->bodies[b].v, layout->bodies[b].nv),
             a->at.t, body_name(a, b));
    finding_series_add(series[0], a->at.t, a->imbalance.forces);
    finding_series_add(series[1], a->at.t, a->imbalance.moments);
}

/* The gauge of the columns needs scales. In a sweep the loads set them, since there is no energy. */
static mb_status start_columns(audit *a, diag *d)
{
    inspection *in = a->in;
    model_rig *rig = a->rig;
    model_islands islands;
    in->scales = ARENA_NEW(&in->arena, balance_scales, rig->island_count);
    a->columns = arena_alloc(&in->arena, 1, stated_gauge.size);
    a->here = (station){.reported = a->row.part[FRAME_MULTIPLIER],
                        .accelerations = ARENA_NEW(&in->arena, double, rig->layout->nv)};
    if (!islands_find(&in->arena, rig->model, &islands) || !sample_allocate(rig, &in->arena, &a->here.at))
        return diag_no_memory(d);
    for (size_t b = 0; b < rig->body_count; b++) {
        balance_scales *s = &in->scales[rig->island_of[b]];
        s->size = islands.of[rig->island_of[b]];
        s->size.length = mb_balance_length(a->balance, b);
        s->size.force = fmax(s->size.force, a->largest_load);
        s->reach = fmax(s->reach, mb_norm(rig->model->bodies.items[b].start_position));
    }
    return stated_gauge.start(a->columns, in, d);
}

/* Only an equilibrium in a regular position determines the reactions. The gauge passes over other frames. */
static void show_columns(audit *a, bool determined)
{
    const model_rig *rig = a->rig;
    sample *at = &a->here.at;
    if (!a->columns) return;
    at->t = a->at.t;
    vector_copy(at->q, a->at.q, rig->layout->nq);
    vector_copy(at->lambda, a->at.lambda, rig->row_count);
    vector_copy(at->inputs, rig->layout->inputs, rig->input_count);
    vector_copy(at->angles, rig->layout->memory, rig->memory_count);
    a->here.singular = !determined;
    stated_gauge.frame(a->columns, a->in, &a->here);
}

/* Without `series` it only finds the largest loads, against which every frame is then measured: a load that passes
 * through 0 is no measure of what is left of it. */
static mb_status walk(audit *a, track *frames, const double *start_memory, finding_series *const *series, diag *d)
{
    const size_t memory_count = a->rig->layout->scene->memories.count;
    vector_copy(a->rig->layout->memory, start_memory, memory_count);
    vector_copy(a->before.q, a->rig->start.q, a->rig->layout->nq);
    for (size_t n = 0; n < track_count(frames); n++) {
        const mb_status status = track_read(frames, n, &a->row, d);
        if (status != MB_OK) return status;
        load_frame(a);
        if (a->row.t == 0) {
            test_start(a);
            show_columns(a, false);
            continue;
        }
        measure_with_turns(a);
        show_columns(a, is_cured(a) && a->redundant_rows <= a->rig->start_redundant);
        a->largest_load = number_worst(a->largest_load, a->imbalance.force);
        if (series) note_frame(a, series);
        if (!series && a->imbalance.share < 0.1) mb_balance_keep_scale(a->balance, 1);
    }
    return MB_OK;
}

static void judge_worst(audit *a, check_id check, limit_id limit, worst_case worst, const char *part)
{
    finding *f = a->in->findings[check];
    f->limit = a->in->limits->of[limit];
    f->value = worst.value;
    f->verdict = verdict_judge(worst.value, 0, f->limit);
    f->part = part;
    if (f->verdict == VERDICT_PASS) return;
    f->time = worst.time;
    f->element = finding_text(a->in->list, "%s", worst.name);
    f->remedy = "make sure that the results belong to this model, and compute them again with tighter tolerances";
    f->cause = "have static results that are no equilibria";
}

static void skip(audit *a, check_id check, const char *reason)
{
    a->in->findings[check]->verdict = VERDICT_SKIPPED;
    a->in->findings[check]->message = reason;
}

static void judge_balance(audit *a, check_id check, worst_case worst, const char *what)
{
    finding *f = a->in->findings[check];
    if (a->largest_load == 0) {
        skip(a, check, "No load acts in this static sweep.");
        return;
    }
    judge_worst(a, check, LIMIT_EQUILIBRIUM, worst, "equilibrium");
    f->message =
        f->verdict == VERDICT_PASS
            ? finding_text(a->in->list, "In every step of the static sweep the %s balance to %.2g of the loads.", what,
                           worst.value)
            : finding_text(a->in->list,
                           "The static sweep is out of equilibrium: at t = %.6g the %s on \"%s\" miss by %.2g "
                           "of the loads.",
                           worst.time, what, worst.name, worst.value);
}

static void judge_gaps(audit *a)
{
    finding *f = a->in->findings[CHECK_CONSTRAINTS];
    if (a->rig->layout->row_count == 0) {
        skip(a, CHECK_CONSTRAINTS, "The model has no constraint.");
        return;
    }
    judge_worst(a, CHECK_CONSTRAINTS, LIMIT_POSITION, a->gaps, "position");
    f->message =
        f->verdict == VERDICT_PASS
            ? finding_text(a->in->list, "The constraints hold to %.2g of the model's size.", a->gaps.value)
            : finding_text(a->in->list, "At t = %.6g the constraint \"%s\" is off by %.2g of the model's size.",
                           a->gaps.time, a->gaps.name, a->gaps.value);
}

static run_flaw find_flaw(audit *a, const track *frames)
{
    finding_list *list = a->in->list;
    const char *const remedy = "make sure that the results belong to this model as it is now, and compute them again";
    if (track_start_time(frames) != 0)
        return (run_flaw){VERDICT_UNPROVEN,
                          "start",
                          "The results lack the frame at t = 0.",
                          remedy,
                          "have results without their first frame",
                          NULL,
                          NAN};
    if (!(a->start.value <= SAME_START))
        return (run_flaw){
            VERDICT_FAIL,
            "start",
            finding_text(list, "The results do not start with \"%s\" where the model has it.", a->start.name),
            remedy,
            "have results that start from another state",
            a->start.name,
            0};
    if (a->speed.value == 0) return (run_flaw){0};
    return (run_flaw){
        VERDICT_FAIL,
        "static",
        finding_text(list, "The model is a static sweep, but \"%s\" moves at t = %.6g.", a->speed.name, a->speed.time),
        remedy,
        "have static results that are no equilibria",
        a->speed.name,
        a->speed.time};
}

static finding_series *add_curve(audit *a, check_id check, const char *title)
{
    finding_plot *plot = inspection_plot(a->in, check, title, "share of the loads", LIMIT_EQUILIBRIUM);
    return finding_add_series(a->in->list, plot, "out of balance");
}

mb_status sweep_judge(inspection *in, const evidence *seen, track *source, run_flaw known, finding *run, diag *d)
{
    model_rig *rig = in->rig;
    track *frames = seen->frames;
    in->seen = *seen;
    in->seen.given_velocities = true; /* they are all 0 */
    const size_t memory_count = rig->layout->scene->memories.count;
    audit a = {in, rig, mb_balance_create(rig->saddle, &in->arena)};
    const double *start_memory = arena_copy(&in->arena, rig->layout->memory, memory_count, sizeof(double));
    a.memory = ARENA_NEW(&in->arena, double, memory_count);
    if (!a.balance || !mb_motion_allocate(&in->arena, rig->layout, &a.at) ||
        !mb_motion_allocate(&in->arena, rig->layout, &a.before) ||
        !frame_allocate(&in->arena, track_layout(frames), &a.row) || in->arena.failed)
        return diag_no_memory(d);
    finding_series *const series[] = {add_curve(&a, CHECK_LINEAR_MOMENTUM, "Balance of forces"),
                                      add_curve(&a, CHECK_ANGULAR_MOMENTUM, "Balance of moments")};
    mb_status status = mb_statics_create(rig->saddle, &a.statics, d);
    if (status == MB_OK) status = walk(&a, frames, start_memory, NULL, d);
    if (status == MB_OK) status = start_columns(&a, d);
    if (status == MB_OK) status = walk(&a, frames, start_memory, series, d);
    if (status == MB_OK) status = stated_gauge.finish(a.columns, in, d);
    mb_statics_free(a.statics);
    if (status != MB_OK) return status;
    for (int check = 0; check < CHECK_COUNT; check++)
        if (in->findings[check]) skip(&a, (check_id)check, "The model is a static sweep, in which nothing moves.");
    judge_balance(&a, CHECK_LINEAR_MOMENTUM, a.forces, "forces");
    judge_balance(&a, CHECK_ANGULAR_MOMENTUM, a.moments, "moments");
    judge_gaps(&a);
    run_flaw flaw = known.message ? known : find_flaw(&a, frames);
    if (!flaw.message) flaw = run_test_stated(in, run);
    status = run_judge(rig, source, &flaw, NULL, in->list, run, d);
    if (*run->message) return status;
    run->verdict = VERDICT_PASS;
    run->message =
        finding_text(in->list, "%zu load steps lead from the model's state to t = %.6g, and every number is finite.",
                     track_count(frames) - 1, track_end_time(frames));
    return status;
}
