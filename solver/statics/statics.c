/* solver/statics/statics.c: the three ways to an equilibrium. Each repeats one implicit Euler step. From rest and with
 * h^2 = s this is pseudo-transient continuation (Kelley and Keyes, 1998), which turns into Newton's method as s grows.
 */
#include "results/scales.h"
#include "solver/coordinates.h"
#include "solver/culprit.h"
#include "solver/linear/vector.h"
#include "solver/statics/search.h"

#define EXACT 1e-13      /* an imbalance that needs no further step */
#define LARGEST_TURN 0.5 /* rad, of one step */
#define FARTHEST 1e7     /* in lengths of its island: a body that gets there has nothing to hold it */
/* Of the pseudo-time s: where creeping starts, where a step is as good as Newton's, and its bounds. */
#define FIRST_S 1e-2
#define NEWTON_S 1e6
#define LARGEST_S 1e14
#define SMALLEST_S 1e-14
#define NEARLY_SETTLED 1e-5 /* an imbalance from which creeping finishes */
enum { MOST_NEWTON_STEPS = 60, MOST_CREEPING_STEPS = 3000, MOST_SETTLING_STEPS = 20000 };
enum { STALLS = 3, STEPS_PER_SWING = 20 };

static double travelled(const mb_statics *s, size_t body)
{
    const size_t at = s->layout->bodies[body].q;
    return mb_norm(mb_sub(mb_vec3_load(s->motion->q + at), mb_vec3_load(s->start.q + at)));
}

static bool has_run_away(const mb_statics *s)
{
    for (size_t b = 0; b < s->layout->body_count; b++)
        if (travelled(s, b) > FARTHEST * mb_balance_length(s->balance, b)) return true;
    return false;
}

/* The step over the longest that is allowed. With `by_size`, a body moves by half its own size at most, lest it pass
 * through another, and by a share of the way that it has come, so that long ways take few steps. */
static double stride_of(const mb_statics *s, bool by_size)
{
    double stride = 0;
    for (size_t b = 0; b < s->layout->body_count; b++) {
        const double length = mb_balance_length(s->balance, b);
        const double size = fmax(body_gyration_radius(&s->layout->model->bodies.items[b]), 0.01 * length);
        const double allowed = by_size ? size / 2 + 0.02 * travelled(s, b) : FARTHEST * length;
        stride = fmax(stride, mb_turn_of(s->layout, s->delta, b) / LARGEST_TURN);
        stride = fmax(stride, vector_length(s->delta + s->layout->bodies[b].v, 3) / allowed);
    }
    return stride;
}

/* One step, shortened to a stride of `longest`. *stride gets what it would have been. A step that cannot be made is
 * taken back. */
static mb_status take_step(mb_statics *s, double h, const double *velocity, double longest, double *stride)
{
    s->outcome.iterations++;
    search_set_mark(s, &s->last);
    mb_status status = search_aim(s, h, velocity);
    if (status != MB_OK) return status;
    *stride = stride_of(s, isfinite(longest));
    const double allowed = isfinite(longest) ? longest : 1;
    if (*stride > allowed) vector_scale(s->delta, allowed / *stride, s->layout->nv);
    status = search_move(s);
    if (status == MB_OK && isfinite(s->outcome.imbalance.merit)) return MB_OK;
    if (status == MB_NO_MEMORY) return status;
    search_return_to(s, &s->last);
    return search_arrive(s, NULL) == MB_NO_MEMORY ? MB_NO_MEMORY : MB_FAILED;
}

/* s follows the fall of the merit. Where that hardly changes, as in a slow model or a long fall, s grows by itself. */
static double growth(double fall, double stride, bool balanced)
{
    if (balanced) return 10;
    if (stride > 1) return fmin(fall, 1) / fmin(stride, 10);
    return fall > 0.9 && stride < 0.3 ? fmin(fmax(fall, 2), 10) : fmin(fmax(fall, 1e-3), 10);
}

/* It ends at round-off: when steps that are nearly Newton's no longer move the bodies or lower the merit. */
static mb_status iterate(mb_statics *s, bool newton)
{
    const mb_imbalance *left = &s->outcome.imbalance;
    double pseudo = newton ? NEWTON_S : FIRST_S, best = left->merit;
    for (int k = 0, stalls = 0; k < (newton ? MOST_NEWTON_STEPS : MOST_CREEPING_STEPS); k++) {
        if (left->share <= EXACT || stalls == STALLS) return MB_OK;
        if (pseudo < SMALLEST_S || has_run_away(s)) break;
        const double before = left->merit;
        double stride = 0;
        const mb_status status = take_step(s, sqrt(pseudo), NULL, newton ? INFINITY : 1, &stride);
        if (status == MB_NO_MEMORY) return status;
        if (status != MB_OK) {
            pseudo /= 10;
            continue;
        }
        const bool balanced = left->share <= MB_BALANCED;
        const bool stalled = balanced && pseudo >= 1e4 && left->merit > best / 2 && stride_of(s, true) <= 1e-4;
        stalls = stalled ? stalls + 1 : 0;
        best = fmin(best, left->merit);
        if (!newton)
            pseudo = fmin(pseudo * growth(before / left->merit, stride, balanced), balanced ? 1e8 : LARGEST_S);
        else if (left->merit > before / 100 && !balanced)
            pseudo = fmin(2 * pseudo, LARGEST_S);
    }
    return left->share <= 1e-3 * MB_BALANCED ? MB_OK : MB_FAILED;
}

/* Kinetic damping. The path needs no accuracy, so the step only keeps each swing in some twenty short moves. */
static mb_status settle(mb_statics *s)
{
    const double longest = 0.1;
    const size_t nv = s->layout->nv;
    double h = 1e-3, energy = 0, swing = 0;
    vector_zero(s->velocity, nv);
    for (int k = 0; k < MOST_SETTLING_STEPS && h * h > SMALLEST_S && !has_run_away(s); k++) {
        if (s->outcome.imbalance.share <= NEARLY_SETTLED) break;
        double stride = 0;
        const mb_status status = take_step(s, h, s->velocity, longest, &stride);
        if (status == MB_NO_MEMORY) return status;
        vector_zero(s->velocity, nv);
        if (status != MB_OK) {
            h /= 4;
            energy = 0;
            continue;
        }
        vector_add(s->velocity, 1 / h, s->delta, nv);
        s->outcome.elapsed += h;
        swing += h;
        const double before = energy;
        energy = stride > longest ? 0 : mb_kinetic_energy(s->saddle, s->velocity);
        if (stride > longest || energy >= before) {
            h = stride > longest / 2 ? h * longest / (2 * stride) : fmax(h, swing / STEPS_PER_SWING);
            continue;
        }
        vector_zero(s->velocity, nv);
        s->outcome.stops++;
        h = fmax(h / 2, swing / STEPS_PER_SWING);
        energy = swing = 0;
    }
    return has_run_away(s) ? MB_FAILED : iterate(s, false);
}

static void report_failure(const mb_statics *s, diag *d)
{
    const mb_imbalance *left = &s->outcome.imbalance;
    const mb_body *body = &s->layout->model->bodies.items[left->body];
    diag_error(d, body->where, "no equilibrium was found at t = %g: body \"%s\" keeps accelerating", s->motion->t,
               body->name);
    diag_remedy(d,
                "look for a load that nothing resists, as in a free fall or a torque on a free wheel; friction holds "
                "nothing at rest");
    diag_cause(d, "have no equilibrium");
}

mb_status mb_statics_solve(mb_statics *statics, mb_statics_way way, mb_motion *motion, mb_statics_outcome *outcome,
                           diag *d)
{
    mb_statics *s = statics;
    s->motion = motion;
    s->outcome = (mb_statics_outcome){0};
    search_set_mark(s, &s->start);
    mb_status status = search_arrive(s, d);
    if (status == MB_OK) {
        mb_balance_keep_scale(s->balance, MB_BALANCED);
        status = way == MB_STATICS_SETTLE ? settle(s) : iterate(s, way == MB_STATICS_NEAREST);
        if (status == MB_FAILED) report_failure(s, d);
        if (status == MB_NO_MEMORY) diag_no_memory(d);
    }
    if (status != MB_OK) search_return_to(s, &s->start);
    if (outcome) *outcome = s->outcome;
    return status;
}
