/* verify/laws.c: the laws of the actions at one state, and with parts of that state changed. The variants of a law run
 * side by side, one in each lane. */
#include "verify/rig.h"

enum { WHOLE, STILL, PASSIVE }; /* lanes: as it is; without velocities; and at time 0 as well */

static const mb_variable *law_variable(const model_rig *rig, size_t index)
{
    return &rig->scene->variables.items[rig->laws.tape.variables[index]];
}

static bool is_rate(const mb_variable *variable)
{
    return variable->kind == MB_PRODUCT && variable->a.order + variable->b.order > 0;
}

static bool is_clock(const mb_variable *variable)
{
    return variable->kind == MB_TIME || variable->kind == MB_INPUT;
}

bool rig_prepare_laws(model_rig *rig, const expr_tape *tape)
{
    bool *clocks = ARENA_NEW(&rig->arena, bool, tape->variable_count);
    if (!expr_lanes_create(&rig->arena, tape, NULL, &rig->laws)) return false;
    for (size_t i = 0; i < tape->variable_count; i++) {
        clocks[i] = is_clock(law_variable(rig, i));
        size_t *slot = clocks[i] ? ARENA_PUSH(&rig->arena, rig->clocks) : NULL;
        if (slot) *slot = i;
    }
    return expr_lanes_create(&rig->arena, tape, clocks, &rig->timed_laws);
}

/* A law such as v / |v| or 1 / t has no value once a part is taken away; all of it then counts as that part. */
static double finite_or_zero(double part)
{
    return isfinite(part) ? part : 0;
}

void rig_evaluate_laws(model_rig *rig, sample *s)
{
    if (rig->action_count == 0) return;
    const expr_lanes *laws = &rig->laws;
    if (rig->law_variables) mb_probe_read(rig->system, rig->law_variables, NULL, NULL, s->variables);
    for (size_t i = 0; i < laws->tape.variable_count; i++) {
        const mb_variable *variable = law_variable(rig, i);
        const double whole = s->variables[i], still = is_rate(variable) ? 0 : whole;
        const double passive = variable->kind == MB_TIME    ? 0
                               : variable->kind == MB_INPUT ? rig->model->inputs.items[variable->index].value
                                                            : still;
        laws->values[i] = (lanes){whole, still, passive, passive};
    }
    expr_lanes_run(laws);
    for (size_t i = 0; i < rig->load_count; i++) {
        const lanes *effort = expr_lanes_result(laws, i);
        s->effort[i] = (*effort)[WHOLE];
        s->still[i] = finite_or_zero((*effort)[STILL]);
        s->passive[i] = finite_or_zero((*effort)[PASSIVE]);
    }
    for (size_t i = 0; i < rig->row_count; i++) {
        s->effort[rig->load_count + i] = -s->lambda[i];
        s->drive[i] = s->lambda[i] * (*expr_lanes_result(laws, rig->load_count + i))[WHOLE];
    }
    for (size_t i = 0; i < rig->timed_laws.held_count; i++)
        s->held[i] = laws->values[rig->timed_laws.held[i]][WHOLE];
}

void rig_hold_states(model_rig *rig, const sample *const states[LANES])
{
    const expr_lanes *laws = &rig->timed_laws;
    for (size_t i = 0; i < laws->held_count; i++)
        laws->values[laws->held[i]] =
            (lanes){states[0]->held[i], states[1]->held[i], states[2]->held[i], states[3]->held[i]};
}

void rig_run_clock(model_rig *rig, const sample *clock)
{
    for (size_t i = 0; i < rig->clocks.count; i++) {
        const double value = clock->variables[rig->clocks.items[i]];
        rig->timed_laws.values[rig->clocks.items[i]] = (lanes){value, value, value, value};
    }
    expr_lanes_run(&rig->timed_laws);
}

bool rig_sticks(model_rig *rig, const sample *s, double speed, double force, size_t *load)
{
    const double creep = 1e-9 * speed;
    bool any = false;
    for (size_t i = 0; i < rig->laws.tape.variable_count; i++) {
        const double value = s->variables[i];
        const bool slow = is_rate(law_variable(rig, i)) && fabs(value) < speed;
        rig->laws.values[i] = slow ? (lanes){-creep, creep, creep, creep} : (lanes){value, value, value, value};
        any = any || (slow && value != 0);
    }
    if (!any) return false;
    expr_lanes_run(&rig->laws);
    for (*load = 0; *load < rig->load_count; ++*load) {
        const lanes *sides = expr_lanes_result(&rig->laws, *load);
        if (fabs((*sides)[1] - (*sides)[0]) > force) return true;
    }
    return false;
}
