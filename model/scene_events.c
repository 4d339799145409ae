/* model/scene_events.c: what a run carries along or watches for: integrals, latches, events and rigid contacts. */
#include <math.h>

#include "model/scene.h"

expr mb_integral(mb_scene *scene, expr rate)
{
    if (expr_is_zero(rate)) return rate;
    int32_t index = MB_NONE;
    const expr sum = mb_memory(scene, MB_MEMORY_RUN, 0, &index);
    if (index != MB_NONE) scene->memories.items[index].rate = rate;
    return sum;
}

/* It differentiates as the Taylor polynomial in s = t - (t frozen), whose value is 0 and whose rate is 1. */
static expr with_rate(mb_scene *scene, expr value, expr rate)
{
    const expr s = expr_sub(mb_time(scene), expr_frozen(mb_time(scene)));
    const expr second = mb_rate(scene, rate), third = mb_rate(scene, second);
    const expr tail =
        expr_add(expr_scale(0.5, expr_frozen(second)), expr_mul(s, expr_scale(1.0 / 6, expr_frozen(third))));
    return expr_like(value, expr_mul(s, expr_add(expr_frozen(rate), expr_mul(s, tail))));
}

expr mb_law_integral(mb_scene *scene, mb_law law)
{
    const expr rate = mb_parse_law(scene, law, 0);
    if (scene->status != MB_OK || expr_is_constant(rate, NULL)) return expr_mul(rate, mb_time(scene));
    int32_t time_index = MB_NONE, sum_index = MB_NONE;
    const expr since = mb_memory(scene, MB_MEMORY_STEP, 0, &time_index), span = expr_sub(mb_time(scene), since);
    expr sum = mb_memory(scene, MB_MEMORY_STEP, 0, &sum_index);
    for (int k = -1; k <= 1; k++) {
        const expr at = expr_add(since, expr_scale(0.5 + k * sqrt(0.15), span));
        sum = expr_add(sum, expr_mul(expr_scale((k ? 5.0 : 8.0) / 18, span), mb_parse_law_at(scene, law, 0, at)));
    }
    mb_remember(scene, time_index, mb_time(scene));
    mb_remember(scene, sum_index, sum);
    return with_rate(scene, sum, rate);
}

expr mb_latch(mb_scene *scene, expr crossing, expr value)
{
    int32_t held_index = MB_NONE, side_index = MB_NONE;
    const expr is_on = expr_less(mb_number(scene, 0), crossing);
    const expr held = mb_memory(scene, MB_MEMORY_STEP, mb_value_at(scene, value, 0), &held_index);
    const expr was_on = mb_memory(scene, MB_MEMORY_STEP, 0, &side_index);
    mb_remember(scene, held_index, expr_choose(expr_mul(was_on, is_on), held, value));
    mb_remember(scene, side_index, is_on);
    mb_event(scene, crossing);
    return held;
}

void mb_event(mb_scene *scene, expr crossing)
{
    expr *event = ARENA_PUSH(&scene->arena, scene->events);
    if (event) *event = crossing;
}

void mb_energy(mb_scene *scene, expr stored, expr loss_rate)
{
    mb_scene_energy *energy = ARENA_PUSH(&scene->arena, scene->energies);
    if (energy) *energy = (mb_scene_energy){scene->element, stored, loss_rate};
    mb_channel(scene, "potential", stored)->ours = true;
    mb_channel(scene, "dissipated", mb_integral(scene, loss_rate))->ours = true;
}

mb_impact_totals mb_count_impacts(mb_scene *scene)
{
    mb_impact_totals totals;
    mb_channel(scene, "impacts", mb_memory(scene, MB_MEMORY_RUN, 0, &totals.count))->ours = true;
    mb_channel(scene, "impulse", mb_memory(scene, MB_MEMORY_RUN, 0, &totals.impulse))->ours = true;
    mb_channel(scene, "dissipated", mb_memory(scene, MB_MEMORY_RUN, 0, &totals.loss))->ours = true;
    return totals;
}

expr mb_unilateral(mb_scene *scene, const char *name, bool angular, mb_scene_contact contact)
{
    contact.row = (int32_t)scene->rows.count;
    const expr offset = mb_memory(scene, MB_MEMORY_RUN, 0, &contact.offset);
    mb_constrain(scene, name, expr_sub(contact.gap, offset), angular)->unilateral = true;
    const char *channel = name ? arena_format(&scene->arena, "%s.lambda", name) : "lambda";
    if (channel) mb_channel(scene, channel, mb_multiplier(scene, contact.row))->ours = true;
    mb_scene_contact *added = ARENA_PUSH(&scene->arena, scene->contacts);
    if (added) *added = contact;
    return expr_call("max", (expr[]){mb_number(scene, 0), expr_negate(mb_multiplier(scene, contact.row))}, 2);
}
