/* verify/constraints.c: do the joints hold, and do the velocities belong to the positions? Every row of the model is
 * evaluated, those that a solver leaves out as redundant too. */
#include "verify/gauge.h"

/* At the limit of 0.5 %, one interval may be off by that share of the island's length and a tenth of its own way. */
#define JUMP_STRIDES 20

/* Of one body, summed over the run; rotations count times the island's length. */
typedef struct {
    double error, travel, integral;
    peak worst;            /* the interval with the largest error */
    finding_series growth; /* of the error over time */
} path_sums;

typedef struct {
    double *values, *gap_scales, *rate_scales; /* per row */
    mb_probe *branches;
    peak position, velocity, branch, norm, jump;
    double jump_size;     /* at its peak, not scaled */
    double gap, gap_rate; /* at those peaks, not scaled */
    path_sums *paths;
    finding_series *gaps, *gap_rates;
} constraints_state;

static bool scale_rows(constraints_state *c, inspection *in)
{
    const model_rig *rig = in->rig;
    c->gap_scales = ARENA_NEW(&in->arena, double, rig->row_count);
    c->rate_scales = ARENA_NEW(&in->arena, double, rig->row_count);
    if (in->arena.failed) return false;
    for (size_t i = 0; i < rig->row_count; i++) {
        const balance_scales *s = &in->scales[rig->actions[rig->load_count + i].island];
        const bool angular = rig->scene->rows.items[i].angular;
        c->gap_scales[i] = angular ? 1 : s->size.length;
        c->rate_scales[i] = s->still ? INFINITY : angular ? island_spin(s) : island_speed(s);
    }
    return true;
}

static mb_status start(void *self, inspection *in, diag *d)
{
    constraints_state *c = self;
    model_rig *rig = in->rig;
    c->values = ARENA_NEW(&in->arena, double, rig->row_count);
    c->paths = ARENA_NEW(&in->arena, path_sums, rig->body_count);
    expr *branches = ARENA_NEW(&in->arena, expr, rig->row_count);
    if (!branches || !scale_rows(c, in)) return diag_no_memory(d);
    for (size_t b = 0; c->paths && b < rig->body_count; b++) {
        double *points = ARENA_NEW(&in->arena, double, 2 * (size_t)FINDING_SERIES_CAPACITY);
        if (!points) return diag_no_memory(d);
        c->paths[b].growth = (finding_series){.x = points, .y = points + FINDING_SERIES_CAPACITY, .stride = 2};
    }
    c->norm = in->seen.matrix_defect;
    if (rig->row_count == 0) return MB_OK;

    bool any = false;
    for (size_t i = 0; i < rig->row_count; i++) {
        const expr branch = rig->scene->rows.items[i].branch;
        branches[i] = branch.graph ? branch : expr_constant(rig->scene->graph, 0);
        any = any || branch.graph;
    }
    c->branches = any ? mb_system_probe(rig->system, branches, rig->row_count) : NULL;
    finding_plot *plot = inspection_plot(in, CHECK_CONSTRAINTS, "Gaps of joints and drivers",
                                         "share of the size, or rad", LIMIT_POSITION);
    c->gaps = finding_add_series(in->list, plot, "the worst row");
    if (in->seen.given_velocities) {
        plot = inspection_plot(in, CHECK_CONSTRAINTS, "Slip of joints and drivers", "share of the top speed",
                               LIMIT_VELOCITY);
        c->gap_rates = finding_add_series(in->list, plot, "the worst row");
    }
    return any && !c->branches ? diag_no_memory(d) : MB_OK;
}

static peak worst_row(const model_rig *rig, const double *values, const double *scales)
{
    peak worst = {0};
    for (size_t i = 0; i < rig->row_count; i++)
        peak_note(&worst, relative(fabs(values[i]), scales[i]), 0, i);
    return worst;
}

static void look_at_frame(void *self, inspection *in, const station *here)
{
    constraints_state *c = self;
    model_rig *rig = in->rig;
    const double t = here->at.t;
    for (size_t b = 0; b < rig->body_count; b++)
        peak_note(&c->norm, fabs(mb_quat_norm(mb_quat_load(here->given + here->at.bodies[b].q + 3)) - 1), t, b);
    if (rig->row_count == 0) return;

    mb_system_gaps(rig->system, c->values);
    peak worst = worst_row(rig, c->values, c->gap_scales);
    if (peak_note(&c->position, worst.value, t, worst.index)) c->gap = c->values[worst.index];
    finding_series_add(c->gaps, t, worst.value);
    if (c->gap_rates) {
        mb_system_gap_rates(rig->system, c->values);
        worst = worst_row(rig, c->values, c->rate_scales);
        if (peak_note(&c->velocity, worst.value, t, worst.index)) c->gap_rate = c->values[worst.index];
        finding_series_add(c->gap_rates, t, worst.value);
    }
    if (c->branches) {
        mb_probe_read(rig->system, c->branches, NULL, NULL, c->values);
        for (size_t i = 0; i < rig->row_count; i++)
            peak_note(&c->branch, fabs(c->values[i]), t, i);
    }
}

static double body_speed(const sample *at, size_t body, double length)
{
    return mb_norm(sample_velocity(at, body)) + length * mb_norm(sample_body_spin(at, body));
}

/* How far the modes of a body have moved, and by how much their rates miss that: both as lengths. */
static void follow_modes(const model_rig *rig, const interval *span, size_t body, double *moved, double *missed)
{
    const double *first = sample_modes(&span->from->at, body), *last = sample_modes(&span->to->at, body);
    double *reached = rig->difference;
    for (size_t mode = 0; mode < rig->layout->bodies[body].modes; mode++) {
        reached[mode] = first[mode];
        for (size_t k = 0; k < span->stencil_count; k++)
            reached[mode] += span->weight[k] * sample_mode_rates(&span->stencil[k]->at, body)[mode];
    }
    *moved = rig_modal_distance(rig, body, last, first);
    *missed = rig_modal_distance(rig, body, last, reached);
}

/* The rotation vector of an interval is the integral of the angular velocity plus h^2 w0 x w1 / 12. That series fails
 * above a radian, where only the error along the axis counts. */
static void follow_path(void *self, inspection *in, const interval *span)
{
    constraints_state *c = self;
    const sample *from = &span->from->at, *to = &span->to->at;
    for (size_t b = 0; b < in->rig->body_count; b++) {
        mb_vec3 swept = MB_ZERO, spun = MB_ZERO;
        for (size_t k = 0; k < span->stencil_count; k++) {
            swept = mb_add_scaled(swept, span->weight[k], sample_velocity(&span->stencil[k]->at, b));
            spun = mb_add_scaled(spun, span->weight[k], sample_body_spin(&span->stencil[k]->at, b));
        }
        const mb_vec3 moved = mb_sub(sample_position(to, b), sample_position(from, b)), turn = span->turn[b];
        const mb_vec3 coning = mb_cross(sample_body_spin(from, b), sample_body_spin(to, b));
        const mb_vec3 twist = mb_add_scaled(mb_sub(turn, spun), -span->length * span->length / 12, coning);
        const double angle = mb_norm(turn), length = in->scales[in->rig->island_of[b]].size.length;
        const double angle_error = angle > 1 ? fabs(mb_inner(twist, turn)) / angle : mb_norm(twist);
        double bent = 0, missed = 0;
        if (from->bodies[b].modes) follow_modes(in->rig, span, b, &bent, &missed);
        const double error = mb_norm(mb_sub(moved, swept)) + length * angle_error + missed;
        path_sums *sums = &c->paths[b];
        sums->error += error;
        finding_series_add(&sums->growth, to->t, sums->error);
        sums->travel += mb_norm(moved) + length * angle + bent;
        sums->integral += mb_norm(swept) + length * mb_norm(spun);
        peak_note(&sums->worst, error, to->t, b);
        const double stride = span->length * fmax(body_speed(from, b, length), body_speed(to, b, length));
        if (peak_note(&c->jump, error / (length + JUMP_STRIDES * stride), to->t, b)) c->jump_size = error;
    }
}

static figure figure_of(const char *part, limit_id limit, peak worst, const char *element)
{
    return (figure){.check = CHECK_CONSTRAINTS,
                    .part = part,
                    .limit = limit,
                    .value = worst.value,
                    .time = worst.time,
                    .element = element,
                    .any_spacing = true,
                    .plain = limit != LIMIT_VELOCITY && limit != LIMIT_PATH};
}

static void report_rows(const constraints_state *c, inspection *in)
{
    const model_rig *rig = in->rig;
    const char *row = rig_action_name(rig, rig->load_count + c->position.index);
    figure found = figure_of("position", LIMIT_POSITION, c->position, row);
    found.statement = finding_text(in->list, "Joints and drivers hold to %.2g of the mechanism's size.", found.value);
    found.objection = rig->scene->rows.items[c->position.index].angular
                          ? finding_text(in->list, "The constraint \"%s\" is off by %.3g rad at t = %.4g s.", row,
                                         fabs(c->gap), found.time)
                          : finding_text(in->list,
                                         "The constraint \"%s\" is open by %.3g at t = %.4g s, which is %.2g of the "
                                         "mechanism's size.",
                                         row, fabs(c->gap), found.time, found.value);
    found.cause = "have a joint or driver that does not hold";
    inspection_add(in, found);

    if (c->velocity.seen) {
        row = rig_action_name(rig, rig->load_count + c->velocity.index);
        const char *share = inspection_percent(in, c->velocity.value, LIMIT_VELOCITY);
        found = figure_of("velocity", LIMIT_VELOCITY, c->velocity, row);
        found.statement = finding_text(in->list, "Joints and drivers slip by at most %s of the top speed.", share);
        found.objection = finding_text(
            in->list,
            "The velocities break the constraint \"%s\" at t = %.4g s: it slips at %.3g, %s of the top speed.", row,
            found.time, fabs(c->gap_rate), share);
        found.cause = "have velocities that their joints forbid";
        inspection_add(in, found);
    }
    if (c->branch.seen) {
        const char *joint = rig->model->elements.items[rig->scene->rows.items[c->branch.index].element].name;
        found = figure_of("branch", LIMIT_BRANCH, c->branch, joint);
        found.statement = finding_text(in->list, "The axes of all joints stay aligned to %.2g rad.", found.value);
        found.objection =
            finding_text(in->list, "The joint \"%s\" has %s: at t = %.4g s its two sides are %.3g rad out of line.",
                         joint, found.value > 1 ? "turned inside out" : "tilted", found.time, found.value);
        found.cause = "have a joint that is out of line";
        inspection_add(in, found);
    }
}

static void report_norm(const constraints_state *c, inspection *in)
{
    const char *body = in->rig->model->bodies.items[c->norm.index].name;
    figure found = figure_of("norm", LIMIT_NORM, c->norm, body);
    found.statement = finding_text(in->list, "The orientations are rotations to %.2g.", found.value);
    found.objection =
        finding_text(in->list, "The orientation of \"%s\" is no rotation at t = %.4g s: its norm is off by %.2g.", body,
                     found.time, found.value);
    found.cause = "have orientations that are no rotations";
    inspection_add(in, found);
}

/* Scaled so that it ends at the figure. Left out where that is far below its limit, as in nearly every sound run. */
static void plot_path(inspection *in, const path_sums *sums, const char *body, double share)
{
    if (!(share > 0.1 * in->limits->of[LIMIT_PATH] && isfinite(share))) return;
    finding_plot *plot = inspection_plot(in, CHECK_CONSTRAINTS, "Motion that the velocities do not account for",
                                         "share of the whole way", LIMIT_PATH);
    finding_series *series = finding_add_series(in->list, plot, body);
    for (size_t i = 0; i < sums->growth.count; i++)
        finding_series_add(series, sums->growth.x[i], share * sums->growth.y[i] / sums->error);
}

static void report_path(const constraints_state *c, inspection *in, double *farthest)
{
    const model_rig *rig = in->rig;
    for (size_t b = 0; b < rig->body_count; b++) {
        double *largest = &farthest[rig->island_of[b]];
        *largest = fmax(*largest, fmax(c->paths[b].travel, c->paths[b].integral));
    }
    peak worst = {0};
    for (size_t b = 0; b < rig->body_count; b++) {
        const path_sums *sums = &c->paths[b];
        const double least = fmax(1e-3 * farthest[rig->island_of[b]], 1e-6 * in->scales[rig->island_of[b]].size.length);
        peak_note(&worst, sums->error / fmax(least, fmax(sums->travel, sums->integral)), sums->worst.time, b);
    }
    const char *body = rig->model->bodies.items[worst.index].name;
    const char *share = inspection_percent(in, worst.value, LIMIT_PATH);
    plot_path(in, &c->paths[worst.index], body, worst.value);
    figure found = figure_of("path", LIMIT_PATH, worst, body);
    found.any_spacing = false;
    found.statement = finding_text(in->list, "The velocities add up to the motion to %s of the way travelled.", share);
    found.objection = finding_text(in->list,
                                   "The velocities of \"%s\" do not belong to its positions: added up, they miss its "
                                   "motion by %s of the way travelled, most of all near t = %.4g s.",
                                   body, share, found.time);
    found.cause = "have velocities that do not belong to their positions";
    if (in->seen.from_file)
        found.remedy = "check the unit of time, and that angular velocities are in the axes that the format asks for; "
                       "if they are, compute the results again with a smaller step";
    inspection_add(in, found);
}

/* A long journey would hide one leap in the sum over the run. */
static void report_jump(const constraints_state *c, inspection *in)
{
    const char *body = in->rig->model->bodies.items[c->jump.index].name;
    figure found = figure_of("jump", LIMIT_PATH, c->jump, body);
    found.any_spacing = false;
    found.statement =
        finding_text(in->list, "No body jumps between two frames by more than %s of the mechanism's size.",
                     inspection_percent(in, found.value, LIMIT_PATH));
    found.objection = finding_text(in->list,
                                   "The body \"%s\" jumps just before t = %.4g s: it moves by %.3g more or less than "
                                   "its velocities account for.",
                                   body, found.time, c->jump_size);
    found.cause = "have a body that jumps";
    inspection_add(in, found);
}

/* Frames in which nothing moves or pushes obey every constraint, and prove nothing by it. */
static bool shows_nothing(const inspection *in, size_t first_figure)
{
    for (size_t i = 0; i < in->rig->island_count; i++)
        if (!island_is_idle(&in->scales[i]) || in->scales[i].size.speed > 0 || in->scales[i].size.spin > 0)
            return false;
    for (size_t i = first_figure; i < in->figures.count; i++)
        if (!(in->figures.items[i].value <= in->limits->of[in->figures.items[i].limit])) return false;
    return true;
}

static mb_status finish(void *self, inspection *in, diag *d)
{
    const constraints_state *c = self;
    const size_t first_figure = in->figures.count;
    double *farthest = ARENA_NEW(&in->arena, double, in->rig->island_count);
    if (!farthest) return diag_no_memory(d);
    if (c->position.seen) report_rows(c, in);
    report_norm(c, in);
    if (in->seen.given_velocities)
        report_path(c, in, farthest);
    else
        finding_detail(in->list, in->findings[CHECK_CONSTRAINTS],
                       "The results hold no velocities, so only the positions were tested.");
    if (in->seen.given_velocities) report_jump(c, in);
    if (shows_nothing(in, first_figure)) {
        in->figures.count = first_figure;
        in->findings[CHECK_CONSTRAINTS]->plots.count = 0;
        in->absent[CHECK_CONSTRAINTS] = "Nothing moved and no force acts, so the constraints were not put to a test.";
    }
    return MB_OK;
}

const gauge constraints_gauge = {.size = sizeof(constraints_state),
                                 .start = start,
                                 .frame = look_at_frame,
                                 .interval = follow_path,
                                 .finish = finish};
