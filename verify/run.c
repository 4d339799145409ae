/* verify/run.c: are these frames a whole run of this model? The balances cannot tell, since a run that starts
 * elsewhere or ends early obeys physics too. */
#include "solver/schedule.h"
#include "verify/admit.h"
#include "verify/walk.h"

#define START_POSITION 1e-6 /* of the island's length, and in rad */
#define START_VELOCITY 1e-4 /* of its top speed */
#define MEASURE_AGREEMENT 1e-6

static void report(finding_list *list, finding *out, const run_flaw *flaw)
{
    if (!flaw->message) return;
    if (*out->message && verdict_worst(out->verdict, flaw->verdict) == out->verdict) {
        finding_detail(list, out, "%s", flaw->message);
        return;
    }
    if (*out->message) finding_detail(list, out, "%s", out->message);
    out->verdict = flaw->verdict;
    out->part = flaw->part;
    out->message = flaw->message;
    out->remedy = flaw->remedy;
    out->cause = flaw->cause;
    out->element = flaw->element ? finding_text(list, "%s", flaw->element) : NULL;
    out->time = flaw->time;
}

/* Equal steps end at their multiple that is nearest to the end time, which may lie before it. */
static double due_end(const mb_settings *settings)
{
    return fmin(settings->end_time, mb_schedule_start(settings, &(mb_run_options){0}, 0).end);
}

static run_flaw test_length(const mb_model *model, const track *source, finding_subject subject, finding_list *list)
{
    const double end = due_end(&model->settings), reached = track_count(source) ? track_end_time(source) : 0;
    if (admit_reaches(source, end) || !isfinite(reached)) return (run_flaw){0};
    if (subject == SUBJECT_FILE)
        return (run_flaw){VERDICT_UNPROVEN,
                          "complete",
                          finding_text(list, "The results cover only %.6g of %.6g s.", reached, end),
                          "compute them again, up to the model's end time",
                          "have results that end early",
                          NULL,
                          reached};
    return (run_flaw){VERDICT_ERROR,
                      "complete",
                      finding_text(list, "The run stopped after %.6g of %.6g s.", reached, end),
                      "see the solver's message for the cause",
                      "do not run to their end",
                      NULL,
                      reached};
}

static double pose_error(const sample *first, size_t body, mb_vec3 position, mb_quat orientation, double length)
{
    return number_worst(mb_norm(mb_sub(sample_position(first, body), position)) / length,
                        mb_norm(frame_turn_nearest(orientation, sample_orientation(first, body), MB_ZERO)));
}

/* FreeDyn starts from the model's pose without assembling it; the constraints then show any gap. */
static run_flaw test_start(inspection *in, const sample *first)
{
    const model_rig *rig = in->rig;
    const sample start = sample_of(rig, rig->start.q, rig->start.v);
    const char *const remedy = "make sure that the results belong to this model as it is now, and compute them again";
    const char *const cause = "have results that start from another state";
    if (fabs(first->t) > 1e-9 * rig->model->settings.end_time)
        return (run_flaw){VERDICT_UNPROVEN,
                          "start",
                          finding_text(in->list,
                                       "The results begin at t = %.6g s, so nothing shows that they started "
                                       "from the model's state.",
                                       first->t),
                          "write the frame at t = 0 as well",
                          "have results without their first frame",
                          NULL,
                          first->t};
    peak assembled = {0}, given = {0}, velocity = {0};
    for (size_t b = 0; b < rig->body_count; b++) {
        const mb_body *body = &rig->model->bodies.items[b];
        const balance_scales *s = &in->scales[rig->island_of[b]];
        const double length = s->size.length;
        const double bent = rig_modal_distance(rig, b, sample_modes(first, b), sample_modes(&start, b)) / length;
        const double bent_as_given = rig_modal_distance(rig, b, sample_modes(first, b), body->start_modes) / length;
        peak_note(&assembled,
                  bent + pose_error(first, b, sample_position(&start, b), sample_orientation(&start, b), length), 0, b);
        peak_note(&given, bent_as_given + pose_error(first, b, body->start_position, body->start_orientation, length),
                  0, b);
        const double slip = mb_norm(mb_sub(sample_velocity(first, b), sample_velocity(&start, b))) +
                            rig_modal_distance(rig, b, sample_mode_rates(first, b), sample_mode_rates(&start, b));
        const double twist = mb_norm(mb_sub(sample_body_spin(first, b), sample_body_spin(&start, b)));
        peak_note(&velocity, number_worst(relative(slip, island_speed(s)), relative(twist, island_spin(s))), 0, b);
    }
    if (!(assembled.value <= START_POSITION) && (rig->model->settings.statics || !(given.value <= START_POSITION))) {
        const size_t b = assembled.index;
        const char *name = rig->model->bodies.items[b].name;
        return (run_flaw){VERDICT_FAIL,
                          "start",
                          finding_text(in->list,
                                       "The results do not start where the model does: at t = 0, \"%s\" is "
                                       "displaced by %.3g and turned by %.3g rad.",
                                       name,
                                       mb_norm(mb_sub(sample_position(first, b), sample_position(&start, b))) +
                                           rig_modal_distance(rig, b, sample_modes(first, b), sample_modes(&start, b)),
                                       mb_norm(frame_turn_nearest(sample_orientation(&start, b),
                                                                  sample_orientation(first, b), MB_ZERO))),
                          remedy,
                          cause,
                          name,
                          0};
    }
    if (!in->seen.given_velocities || velocity.value <= START_VELOCITY) return (run_flaw){0};
    const size_t b = velocity.index;
    const char *name = rig->model->bodies.items[b].name;
    return (run_flaw){VERDICT_FAIL,
                      "start",
                      finding_text(in->list,
                                   "The results do not start as the model does: at t = 0, the velocity of \"%s\" "
                                   "is off by %.3g and its angular velocity by %.3g rad/s.",
                                   name, mb_norm(mb_sub(sample_velocity(first, b), sample_velocity(&start, b))),
                                   mb_norm(mb_sub(sample_body_spin(first, b), sample_body_spin(&start, b)))),
                      remedy,
                      cause,
                      name,
                      0};
}

/* Euler parameters are left out: a file of matrices does not give their sign. */
static bool follows_from_positions(const mb_scene *scene, expr value, arena *a)
{
    const expr_variable_list variables = expr_variables(value, a);
    for (size_t i = 0; i < variables.count; i++) {
        const mb_variable *variable = &scene->variables.items[variables.items[i]];
        if (variable->kind == MB_MULTIPLIER) return false;
        if (variable->kind != MB_PRODUCT) continue;
        if (variable->a.order + variable->b.order > 0) return false;
        if (scene->attachments.items[variable->a.plus].kind > MB_DIRECTION ||
            scene->attachments.items[variable->b.plus].kind > MB_DIRECTION)
            return false;
    }
    return true;
}

/* A file's measure that the positions determine. */
typedef struct {
    size_t column;
    int32_t element;
    double scale;
} witness;

static double measure_scale(const inspection *in, int32_t element)
{
    if (in->rig->scene->measures[element].angular) return 1;
    const mb_point_pair *ends = mb_element_ends(&in->rig->model->elements.items[element]);
    double scale = mb_norm(mb_sub(ends->point1, ends->point2));
    if (ends->body1 != MB_GROUND) scale = fmax(scale, in->scales[in->rig->island_of[ends->body1]].size.length);
    if (ends->body2 != MB_GROUND) scale = fmax(scale, in->scales[in->rig->island_of[ends->body2]].size.length);
    return scale;
}

/* Files of different runs side by side show in measures that the positions contradict. Whole turns are a matter for the
 * comparison of results. */
static mb_status test_measures(inspection *in, track *source, frame *row, sample *at, run_flaw *flaw, diag *d)
{
    model_rig *rig = in->rig;
    const frame_layout *layout = track_layout(source);
    witness *witnesses = ARENA_NEW(&in->arena, witness, layout->width[FRAME_MEASURE]);
    expr *formulas = ARENA_NEW(&in->arena, expr, layout->width[FRAME_MEASURE]);
    double *values = ARENA_NEW(&in->arena, double, layout->width[FRAME_MEASURE]);
    frame given;
    if (!frame_allocate(&in->arena, layout, &given)) return diag_no_memory(d);
    size_t count = 0;
    for (size_t i = 0; layout->names[FRAME_MEASURE] && i < layout->width[FRAME_MEASURE]; i++) {
        const int32_t element = mb_model_find_element(rig->model, MB_MEASURES, layout->names[FRAME_MEASURE][i]);
        if (element == MB_NONE || !follows_from_positions(rig->scene, rig->scene->measures[element].value, &in->arena))
            continue;
        witnesses[count] = (witness){i, element, measure_scale(in, element)};
        formulas[count++] = rig->scene->measures[element].value;
    }
    if (count == 0) return MB_OK;
    mb_probe *probe = mb_system_probe(rig->system, formulas, count);
    mb_status status = probe ? MB_OK : diag_no_memory(d);
    for (size_t n = 0; status == MB_OK && n < track_count(source); n++) {
        status = track_read(source, n, &given, d);
        if (status == MB_OK) status = track_read(in->seen.frames, n, row, d);
        if (status != MB_OK) break;
        walk_load(rig, row, at);
        rig_set(rig, at);
        mb_probe_read(rig->system, probe, NULL, NULL, values);
        for (size_t i = 0; i < count; i++) {
            const double stated = given.part[FRAME_MEASURE][witnesses[i].column];
            if (rig->scene->measures[witnesses[i].element].angular) values[i] = frame_angle_nearest(values[i], stated);
            if (!(fabs(stated - values[i]) > MEASURE_AGREEMENT * witnesses[i].scale + 1e-9 * fabs(stated))) continue;
            const char *name = rig->model->elements.items[witnesses[i].element].name;
            *flaw = (run_flaw){
                VERDICT_FAIL,
                "fresh",
                finding_text(in->list,
                             "The measures do not belong to the positions: at t = %.6g s, \"%s\" is "
                             "given as %.9g, but the positions make it %.9g.",
                             row->t, name, stated, values[i]),
                "the files may be of different runs or of another model: compute them again, into an empty folder",
                "have measures that do not belong to their positions",
                name,
                row->t};
            return MB_OK;
        }
    }
    return status;
}

run_flaw run_test_stated(inspection *in, finding *out)
{
    const stated_numbers *stated = &in->stated;
    if (stated->passed_over > 0)
        finding_detail(
            in->list, out,
            "%zu of the numbers in each row were not checked, since the states do not determine them: "
            "running totals, outputs that are no number there, and without multipliers the shares of redundant joints.",
            stated->passed_over);
    if (!stated->wrong) return (run_flaw){0};
    return (run_flaw){VERDICT_FAIL,
                      "columns",
                      finding_text(in->list,
                                   "At t = %.6g s the results give %s as %.4g, but with their positions and "
                                   "velocities the model makes it %.4g: it is %s too %s.",
                                   stated->time, stated->wrong, stated->given, stated->right,
                                   fabs(stated->given - stated->right) < 10 * fabs(stated->right)
                                       ? inspection_percent(in, fabs(stated->given / stated->right - 1), LIMIT_COUNT)
                                       : "far",
                                   stated->given > stated->right ? "high" : "low"),
                      "look at the unit and the sign of that number, and make sure that all the results come from one "
                      "run of this model; if they do, compute them again with a smaller step",
                      "have results that contradict their own positions and velocities",
                      stated->wrong,
                      stated->time};
}

static mb_status test_frames(inspection *in, track *source, finding *out, diag *d)
{
    frame row;
    sample at;
    if (!frame_allocate(&in->arena, track_layout(in->seen.frames), &row) || !sample_allocate(in->rig, &in->arena, &at))
        return diag_no_memory(d);
    mb_status status = track_read(in->seen.frames, 0, &row, d);
    if (status != MB_OK) return status;
    walk_load(in->rig, &row, &at);
    const run_flaw start = test_start(in, &at);
    report(in->list, out, &start);
    run_flaw stale = {0};
    if (in->seen.from_file) status = test_measures(in, source, &row, &at, &stale, d);
    if (!stale.message) stale = run_test_stated(in, out);
    report(in->list, out, &stale);
    return status;
}

mb_status run_judge(model_rig *rig, track *source, const run_flaw *flaw, inspection *measured, finding_list *list,
                    finding *out, diag *d)
{
    const run_flaw early = test_length(rig->model, source, out->subject, list);
    report(list, out, &early);
    report(list, out, flaw);
    const mb_status status = measured ? test_frames(measured, source, out, d) : MB_OK;
    if (*out->message || status != MB_OK || !measured) return status;
    out->verdict = VERDICT_PASS;
    out->message = finding_text(
        list, "%zu frames lead from the model's %s to t = %.6g s, and every number is finite.%s",
        track_count(measured->seen.frames), measured->seen.given_velocities ? "state" : "positions",
        track_end_time(source),
        !measured->seen.given_velocities ? " They hold no velocities, so their rates and forces were not checked."
        : measured->stated.judged > 0    ? " All else that positions and velocities determine agrees with them."
                                         : "");
    return MB_OK;
}
