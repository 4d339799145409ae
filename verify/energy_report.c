/* verify/energy_report.c: the energy balance in words, and the table of who did the work. */
#include "verify/energy.h"

static const char *const gain_cause = "gain energy that no load supplies";
static const char *const loss_cause = "lose energy that no load takes";

static size_t body_of(const model_rig *rig, const energy_error *error)
{
    return (error->at.index - rig->island_count) / 2;
}

static const char *body_name(const model_rig *rig, const energy_error *error)
{
    return rig->model->bodies.items[body_of(rig, error)].name;
}

static const char *motion_name(const model_rig *rig, const energy_error *error)
{
    return (error->at.index - rig->island_count) % 2 ? "rotation" : "translation";
}

/* Losing the share x of an energy costs 1 - sqrt(1 - x) of the speed. */
static const char *speed_lost(inspection *in, double share)
{
    return inspection_percent(in, 1 - sqrt(1 - fmin(share, 1)), LIMIT_COUNT);
}

/* The two kinetic energies make the point only near the top speed, which the percentage refers to. */
static const char *surplus(inspection *in, const energy_error *gain)
{
    const double scale = gain->amount / gain->at.value, explained = gain->kinetic - gain->amount;
    if (explained > 0.9 * scale)
        return finding_text(in->list, "the kinetic energy is %.3g, where the work done accounts for %.3g",
                            gain->kinetic, explained);
    return finding_text(in->list, "it is %.3g more than the work done accounts for, on a scale of %.3g", gain->amount,
                        scale);
}

/* Names the body only if it bears a fair part of the island's error. */
static const char *culprit(inspection *in, const energy_error *island, const energy_error *body)
{
    const model_rig *rig = in->rig;
    if (in->scales[island->at.index].body_count == 1 || rig->island_of[body_of(rig, body)] != island->at.index ||
        !(body->at.value > island->at.value / 4))
        return "";
    return finding_text(in->list, " The worst part is the %s of \"%s\", with %s of its own energy.",
                        motion_name(rig, body), body_name(rig, body),
                        inspection_percent(in, body->at.value, LIMIT_ENERGY_BODY));
}

static figure figure_of(inspection *in, const char *part, limit_id limit, const energy_error *error,
                        const char *element)
{
    return (figure){.check = CHECK_ENERGY,
                    .part = part,
                    .limit = limit,
                    .value = error->at.value,
                    .uncertainty = error->uncertainty,
                    .time = error->at.time,
                    .element = element,
                    .obstacle = evidence_needs_multipliers(&in->seen) ? inspection_singular_obstacle(in) : NULL};
}

static void report_gain(inspection *in, const energy_result *result)
{
    const energy_error *gain = &result->gain;
    const char *share = inspection_percent(in, gain->at.value, LIMIT_ENERGY_GAIN);
    figure found = figure_of(in, "gain", LIMIT_ENERGY_GAIN, gain, in->scales[gain->at.index].name);
    found.statement = finding_text(in->list, "The energy that appears without work is at most %s of the total.", share);
    found.objection = finding_text(in->list, "The energy of %s is %s too high at t = %.4g s: %s.%s",
                                   inspection_island(in, gain->at.index), share, gain->at.time, surplus(in, gain),
                                   culprit(in, gain, &result->body_gain));
    found.cause = gain_cause;
    inspection_add(in, found);
}

static void report_loss(inspection *in, const energy_result *result)
{
    const energy_error *loss = &result->loss;
    const char *share = inspection_percent(in, loss->at.value, LIMIT_ENERGY_LOSS);
    figure found = figure_of(in, "loss", LIMIT_ENERGY_LOSS, loss, in->scales[loss->at.index].name);
    found.statement =
        finding_text(in->list, "The energy that vanishes without work is at most %s of the total.", share);
    found.objection = finding_text(
        in->list,
        "In these results %s loses speed with nothing to brake it: by t = %.4g s, %s of its energy has vanished, which "
        "is worth %s of its top speed.%s",
        inspection_island(in, loss->at.index), loss->at.time, share, speed_lost(in, loss->at.value),
        culprit(in, loss, &result->body_loss));
    found.cause = loss_cause;
    inspection_add(in, found);
}

static void report_body(inspection *in, const energy_result *result)
{
    const bool gains = !(result->body_gain.at.value <= result->body_loss.at.value);
    const energy_error *error = gains ? &result->body_gain : &result->body_loss;
    const char *name = body_name(in->rig, error), *motion = motion_name(in->rig, error);
    const char *share = inspection_percent(in, error->at.value, LIMIT_ENERGY_BODY);
    figure found = figure_of(in, "body", LIMIT_ENERGY_BODY, error, name);
    found.statement = finding_text(
        in->list, "The energy of each body follows the work done on it to %s; the worst is the %s of \"%s\".", share,
        motion, name);
    if (gains)
        found.objection = finding_text(in->list, "The energy in the %s of \"%s\" is %s too high at t = %.4g s: %s.",
                                       motion, name, share, error->at.time, surplus(in, error));
    else
        found.objection =
            finding_text(in->list,
                         "In these results \"%s\" loses speed with nothing to brake it: by t = %.4g s, %s "
                         "of the energy in its %s has vanished, which is worth %s of its top speed.",
                         name, error->at.time, share, motion, speed_lost(in, error->at.value));
    found.cause = gains ? gain_cause : loss_cause;
    inspection_add(in, found);
}

static void add_row(finding_list *list, finding_table *table, const char *name, split_work work)
{
    finding_cell(list, table, "%s", name);
    for (int part = 0; part < WORK_PARTS; part++)
        finding_cell(list, table, "%.6g", work.of[part]);
    finding_cell(list, table, "%.6g", work.of[WORK_PASSIVE] + work.of[WORK_OF_RATES] + work.of[WORK_OF_TIME]);
}

static void add_total(finding_list *list, finding_table *table, const char *name, double total)
{
    finding_cell(list, table, "%s", name);
    for (int part = 0; part < WORK_PARTS; part++)
        finding_cell(list, table, "%s", "");
    finding_cell(list, table, "%.6g", total);
}

/* An element's loads, and its rows, stand next to each other. */
static void tabulate_work(inspection *in, const energy_result *result)
{
    static const char *const heading[] = {"element", "by position (springs, weight)", "by velocity (dampers)",
                                          "by time (drives)", "total"};
    const model_rig *rig = in->rig;
    finding_table *table =
        finding_add_table(in->list, in->findings[CHECK_ENERGY], "Work done over the run", COUNT_OF(heading));
    for (size_t i = 0; i < COUNT_OF(heading); i++)
        finding_cell(in->list, table, "%s", heading[i]);
    if (mb_norm(rig->model->gravity) > 0)
        add_row(in->list, table, "gravity", (split_work){.of[WORK_PASSIVE] = result->gravity_work});
    split_work sum = {0};
    bool works = false;
    for (size_t i = 0; i < rig->action_count; i++) {
        const int32_t element = rig->actions[i].element;
        works = works || i < rig->load_count || rig->actions[i].timed;
        for (int part = 0; part < WORK_PARTS; part++)
            sum.of[part] += result->works[i].of[part];
        if (i + 1 < rig->action_count && rig->actions[i + 1].element == element) continue;
        if (works)
            add_row(in->list, table, element == MB_NONE ? "ramped gravity" : rig->model->elements.items[element].name,
                    sum);
        sum = (split_work){0};
        works = false;
    }
    for (size_t b = 0; b < rig->body_count; b++)
        if (rig->model->bodies.items[b].flexible)
            add_row(in->list, table, finding_text(in->list, "deformation of %s", rig->model->bodies.items[b].name),
                    result->modal_works[b]);
    if (rig->impacts.count > 0) add_total(in->list, table, "impacts", result->impact_work);
    add_total(in->list, table, "change of the kinetic energy", result->kinetic_change);
    add_total(in->list, table, "not explained by any work", result->residual);
}

void energy_report(inspection *in, const energy_result *result)
{
    if (!result->gain.at.seen) {
        in->findings[CHECK_ENERGY]->plots.count = 0;
        in->absent[CHECK_ENERGY] = "Nothing moved that has inertia, so a balance of energy would show nothing.";
        return;
    }
    report_gain(in, result);
    report_loss(in, result);
    report_body(in, result);
    tabulate_work(in, result);
    const size_t island = result->jump.index;
    finding_detail(in->list, in->findings[CHECK_ENERGY],
                   "The largest error between two frames is %.2g of the energy scale of %s (%.4g), just before "
                   "t = %.6g s.",
                   result->jump.value, inspection_island(in, island), in->scales[island].energy, result->jump.time);
}
