#include "model/expr/tape_lanes.h"

#include "model/expr/node.h"

typedef enum { UNSEEN, VARYING, HELD, CONSTANT } value_role;

static bool is_native(const expr_operation *o)
{
    return o->code == EXPR_ARGUMENT || o->code == EXPR_NATIVE || o->code == EXPR_RESULT;
}

/* A native call remembers its arguments, so all its parts are run every time. */
static bool must_run(expr_operation o, const uint8_t *roles)
{
    for (int k = 0; k < expr_operand_count(&o); k++)
        if (roles[*expr_operand(&o, k)] == VARYING) return true;
    return is_native(&o);
}

static void hold(int32_t index, uint8_t *roles, int32_t *held, size_t *count)
{
    if (roles[index] != UNSEEN) return;
    roles[index] = HELD;
    held[(*count)++] = index;
}

bool expr_lanes_create(arena *a, const expr_tape *tape, const bool *varies, expr_lanes *out)
{
    const size_t size = tape->first_computed + tape->operation_count;
    uint8_t *roles = ARENA_NEW(a, uint8_t, size);
    int32_t *held = ARENA_NEW(a, int32_t, size), *steps = ARENA_NEW(a, int32_t, tape->operation_count);
    *out = (expr_lanes){.tape = *tape, .values = ARENA_NEW(a, lanes, size), .held = held, .steps = steps};
    if (a->failed) return false;
    for (size_t i = 0; i < tape->first_computed; i++) {
        roles[i] = i >= tape->variable_count ? CONSTANT : !varies || varies[i] ? VARYING : UNSEEN;
        for (size_t lane = 0; lane < LANES; lane++)
            out->values[i][lane] = tape->values[i];
    }
    for (size_t i = 0; i < tape->operation_count; i++) {
        expr_operation o = tape->operations[i];
        if (varies && !must_run(o, roles)) continue;
        roles[tape->first_computed + i] = VARYING;
        steps[out->step_count++] = (int32_t)i;
        out->has_native_calls |= is_native(&o);
        for (int k = 0; k < expr_operand_count(&o); k++)
            hold(*expr_operand(&o, k), roles, held, &out->held_count);
    }
    for (size_t i = 0; i < tape->result_count; i++)
        hold(tape->results[i], roles, held, &out->held_count);
    return true;
}

static double apply_in_lane(const expr_lanes *wide, expr_operation o, size_t lane)
{
    for (int k = 0; k < expr_operand_count(&o); k++)
        wide->tape.values[*expr_operand(&o, k)] = wide->values[*expr_operand(&o, k)][lane];
    return expr_apply(&o, wide->tape.values);
}

/* Functions of one or two arguments are dear, and neighbouring lanes often ask for the same value. */
static void apply_function(const expr_lanes *wide, const expr_operation *o, lanes *result)
{
    const lanes_mask a = (lanes_mask)wide->values[o->a];
    const lanes_mask b = expr_operand_count(o) > 1 ? (lanes_mask)wide->values[o->b] : a;
    for (size_t lane = 0; lane < LANES; lane++) {
        const bool repeats = lane > 0 && a[lane] == a[lane - 1] && b[lane] == b[lane - 1];
        (*result)[lane] = repeats ? (*result)[lane - 1] : apply_in_lane(wide, *o, lane);
    }
}

static void run_lane_by_lane(const expr_lanes *wide)
{
    lanes *computed = wide->values + wide->tape.first_computed;
    for (size_t lane = 0; lane < LANES; lane++)
        for (const int32_t *step = wide->steps; step < wide->steps + wide->step_count; step++)
            computed[*step][lane] = apply_in_lane(wide, wide->tape.operations[*step], lane);
}

WIDE_PART lanes choose(lanes_mask condition, lanes yes, lanes no)
{
    return (lanes)((condition & (lanes_mask)yes) | (~condition & (lanes_mask)no));
}

WIDE static void run_side_by_side(const expr_lanes *wide)
{
    const lanes zero = {0}, one = zero + 1;
    lanes *values = wide->values, *computed = values + wide->tape.first_computed;
    const expr_operation *operations = wide->tape.operations;
    for (const int32_t *step = wide->steps, *end = step + wide->step_count; step < end; step++) {
        const expr_operation *o = &operations[*step];
        const lanes a = values[o->a];
        lanes *result = &computed[*step];
        switch (o->code) {
        case EXPR_MUL: *result = a * values[o->b]; break;
        case EXPR_ADD: *result = a + values[o->b]; break;
        case EXPR_SUB: *result = a - values[o->b]; break;
        case EXPR_DIV: *result = a / values[o->b]; break;
        case EXPR_NEGATE: *result = -a; break;
        case EXPR_LESS: *result = choose(a < values[o->b], one, zero); break;
        case EXPR_LESS_EQUAL: *result = choose(a <= values[o->b], one, zero); break;
        case EXPR_CHOOSE: *result = choose(a != zero, values[o->b], values[o->c]); break;
        default: apply_function(wide, o, result);
        }
    }
}

void expr_lanes_run(const expr_lanes *wide)
{
    if (wide->has_native_calls)
        run_lane_by_lane(wide);
    else
        run_side_by_side(wide);
}
