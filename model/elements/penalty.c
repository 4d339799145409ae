/* model/elements/penalty.c: F = depth^p (k + d speed), which never pulls.
 * Hunt and Crossley, J. Appl. Mech. 42 (1975), 440-445. */
#include "model/elements/penalty.h"

enum { EXACT, HUNT_CROSSLEY, LANKARANI_NIKRAVESH, FLORES };
const char *const mb_damping_models[] = {"exact", "hunt_crossley", "lankarani_nikravesh", "flores", NULL};

/* In an impact without other forces the restitution depends on x = d v0 / k alone:
 *     (1 + e) x = ln((1 + x) / (1 - e x)),   0 < x < 1 / e. */
static double exact_damping_number(double e)
{
    double low = 0, high = e < 1 ? 1 / e : 0;
    for (int halving = 0; halving < 100; halving++) {
        const double x = (low + high) / 2;
        *((1 + e) * x > log1p(x) - log1p(-e * x) ? &low : &high) = x;
    }
    return low;
}

static double damping_number(int model, double e)
{
    switch (model) {
    case HUNT_CROSSLEY: return 3 * (1 - e) / 2;
    case LANKARANI_NIKRAVESH: return 3 * (1 - e * e) / 4;
    case FLORES: return 8 * (1 - e) / (5 * e);
    default: return exact_damping_number(e);
    }
}

mb_status mb_finish_penalty(mb_penalty *law, const doc_node *entry, diag *d)
{
    static const char *const with[] = {"impact_speed", "per_impact", "damping_model", NULL};
    static const char *const without[] = {"damping", "damping_depth", NULL};
    if (!doc_get(entry, "restitution")) return mb_refuse_keys(entry, with, "without `restitution`", d);
    if (!(law->restitution > 0 && law->restitution <= 1))
        return mb_refuse_entry(entry, "restitution", "has a `restitution` that no damping gives",
                               "give more than 0 and at most 1", d);
    if (!doc_get(entry, "impact_speed"))
        return mb_refuse_entry(entry, "restitution", "has a `restitution` but no `impact_speed`",
                               "add the speed of approach at which it is to hold", d);
    law->damping = damping_number(law->damping_model, law->restitution) * law->stiffness / law->impact_speed;
    return mb_refuse_keys(entry, without, "together with `restitution`", d);
}

static expr damping_of(mb_scene *scene, const mb_penalty *law, expr penetration, expr rate)
{
    if (!law->per_impact) return mb_number(scene, law->damping);
    const expr speeds[] = {mb_latch(scene, penetration, rate), mb_number(scene, law->impact_speed)};
    return expr_div(mb_number(scene, law->damping * law->impact_speed), expr_call("max", speeds, 2));
}

mb_penalty_response mb_penalize(mb_scene *scene, const mb_penalty *law, expr penetration)
{
    const expr rate = mb_rate(scene, penetration), depth = mb_positive_part(penetration);
    const expr power = expr_pow(depth, mb_number(scene, law->exponent)), elastic = expr_scale(law->stiffness, power);
    const expr viscous = expr_mul(damping_of(scene, law, penetration, rate), rate);
    expr force;
    if (law->damping_depth > 0) {
        const expr share =
            expr_call("min", (expr[]){expr_scale(1 / law->damping_depth, depth), mb_number(scene, 1)}, 2);
        force = mb_positive_part(expr_add(elastic, expr_mul(share, viscous)));
    } else {
        force = expr_mul(power, mb_positive_part(expr_shift(viscous, law->stiffness)));
    }
    mb_load(scene, expr_negate(force), rate);
    return (mb_penalty_response){force, elastic, expr_scale(1 / (law->exponent + 1), expr_mul(elastic, depth)),
                                 law->damping > 0 ? expr_mul(expr_sub(force, elastic), rate) : mb_number(scene, 0)};
}

void mb_penalty_channels(mb_scene *scene, mb_penalty_response response)
{
    mb_our_channel(scene, "elastic_force", response.elastic);
    mb_our_channel(scene, "damping_force", expr_sub(response.force, response.elastic));
    mb_energy(scene, response.stored, response.loss_rate);
}
