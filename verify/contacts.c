#include "verify/contacts.h"

#include <string.h>

#include "solver/linear/vector.h"

#define CLOSED_GAP 1e-6   /* of the contact's length */
#define CLOSED_SPEED 1e-6 /* of the island's speed */
#define LEAST_KICK 0.05   /* of the approach speed */

bool contacts_allocate(inspection *in, impact_forecast *forecast)
{
    model_rig *rig = in->rig;
    arena *a = &in->arena;
    *forecast = (impact_forecast){.v = ARENA_NEW(a, double, rig->layout->nv),
                                  .contacts = ARENA_NEW(a, mb_contact, rig->impacts.count),
                                  .kinetic = ARENA_NEW(a, double, rig->island_count)};
    if (rig->impacts.count > 0) vector_zero(rig->impacts.kinetic, rig->island_count);
    return mb_motion_allocate(a, rig->layout, &forecast->trial) && !a->failed;
}

static size_t row_of(const model_rig *rig, size_t contact)
{
    return (size_t)rig->scene->contacts.items[contact].row;
}

/* The rate of a closed gap may drift as a joint's does, so it stays closed while it touches. An event needs it exact.
 */
static bool rests(const inspection *in, const station *before, const station *here, size_t i)
{
    const model_rig *rig = in->rig;
    const mb_contact *contact = &rig->impacts.contacts[i];
    const balance_scales *s = &in->scales[contact->island];
    if (!(fabs(here->gaps[i]) <= CLOSED_GAP * contact->length)) return false;
    const bool at_event = here->flags & (FRAME_BEFORE_EVENT | FRAME_AFTER_EVENT);
    if (before && !at_event && !before->at.open[row_of(rig, i)]) return true;
    const double speed = rig->scene->rows.items[row_of(rig, i)].angular ? island_spin(s) : island_speed(s);
    return fabs(here->gaps[rig->impacts.count + i]) <= (at_event ? 1e-3 : 1) * CLOSED_SPEED * speed;
}

void contacts_find_closed(const inspection *in, const station *before, station *here)
{
    model_rig *rig = in->rig;
    mb_impacts_read(&rig->impacts, here->gaps);
    for (size_t i = 0; i < rig->impacts.count; i++) {
        const size_t row = row_of(rig, i);
        here->at.open[row] = here->reported ? here->reported[row] == 0 : !rests(in, before, here, i);
    }
    rig_set(rig, &here->at);
}

bool contacts_release(const inspection *in, station *here)
{
    model_rig *rig = in->rig;
    peak pull = {0};
    for (size_t i = 0; i < rig->impacts.count; i++)
        peak_note(&pull, here->at.lambda[row_of(rig, i)], 0, row_of(rig, i));
    if (!(pull.value > 0)) return false;
    here->at.open[pull.index] = true;
    rig_set(rig, &here->at);
    return true;
}

/* What velocities x add to the rate of a gap, at a station's positions. */
static double rate_by(model_rig *rig, const station *at, double *x, size_t contact)
{
    sample moving = at->at;
    double rates[2];
    for (size_t k = 0; k < 2; k++) {
        moving.v = k ? NULL : x;
        rig_set(rig, &moving);
        mb_impacts_read(&rig->impacts, rig->gaps);
        rates[k] = rig->gaps[rig->impacts.count + contact];
    }
    return rates[0] - rates[1];
}

bool contacts_hide_impact(const inspection *in, const station *before, const station *here)
{
    model_rig *rig = in->rig;
    const size_t count = rig->impacts.count, nv = rig->layout->nv;
    const double h = here->at.t - before->at.t;
    double *kick = rig->solved.v;
    for (size_t k = 0; k < nv; k++)
        kick[k] = here->at.v[k] - before->at.v[k] - h * (before->accelerations[k] + here->accelerations[k]) / 2;
    rig_set(rig, &before->at);
    mb_impacts_read_accelerations(&rig->impacts, before->accelerations, rig->gaps + 2 * count);
    for (size_t i = 0; i < count; i++) {
        if (!before->at.open[row_of(rig, i)]) continue;
        const double approach = fmax(0, -before->gaps[count + i]) + h * fmax(0, -rig->gaps[2 * count + i]);
        if (h * approach <= MB_TOUCH * rig->impacts.contacts[i].length || before->gaps[i] > 2 * h * approach) continue;
        const bool lands =
            !here->at.open[row_of(rig, i)] && approach * h > CLOSED_GAP * rig->impacts.contacts[i].length;
        if (lands || rate_by(rig, before, kick, i) > LEAST_KICK * approach) return true;
    }
    return false;
}

static double distance_squared(const model_rig *rig, const double *v, const sample *other)
{
    double sum = 0;
    for (size_t b = 0; b < rig->body_count; b++)
        sum += rig_mass_square(rig, b, other->q, v, other->v);
    return sum;
}

/* False if the model allows no outcome. */
static bool try_impact(model_rig *rig, const station *from, double touch, double share, impact_forecast *forecast)
{
    mb_motion *motion = &forecast->trial;
    motion->t = from->at.t;
    vector_copy(motion->q, from->at.q, rig->layout->nq);
    vector_copy(motion->v, from->at.v, rig->layout->nv);
    for (size_t i = 0; i < rig->island_count; i++)
        rig->impacts.kinetic[i] = share * forecast->kinetic[i];
    rig_set(rig, &from->at);
    memcpy(mb_saddle_rows_off(rig->saddle), from->rows_off, rig->row_count * sizeof(bool));
    return mb_impacts_resolve(&rig->impacts, motion, touch, NULL) == MB_OK;
}

/* Two things are a matter of thresholds: whether a contact that is all but closed takes part, and whether a rebound
 * near a millionth of the largest energy is dropped. Either side of each is accepted. */
const impact_forecast *contacts_forecast(const inspection *in, const interval *span, impact_forecast *forecast)
{
    static const double touches[] = {MB_TOUCH, MB_START_TOUCH}, shares[] = {1, 0.5, 2};
    model_rig *rig = in->rig;
    const size_t nv = rig->layout->nv;
    rig_set(rig, &span->from->at);
    mb_impacts_note_energy(&rig->impacts, span->from->at.v);
    if (span->length > 0) return NULL;
    vector_copy(forecast->kinetic, rig->impacts.kinetic, rig->island_count);
    vector_copy(forecast->v, span->from->at.v, nv);
    memset(forecast->contacts, 0, rig->impacts.count * sizeof *forecast->contacts);
    double best = INFINITY, enough = 0;
    for (size_t k = 0; k < COUNT_OF(touches) * COUNT_OF(shares) && !(best < enough); k++) {
        if (!try_impact(rig, span->from, touches[k % 2], shares[k / 2], forecast)) continue;
        const double miss = distance_squared(rig, forecast->trial.v, &span->to->at);
        if (!(miss < best)) continue;
        best = miss;
        enough = 1e-18 * distance_squared(rig, forecast->trial.v, &span->from->at);
        vector_copy(forecast->v, forecast->trial.v, nv);
        memcpy(forecast->contacts, rig->impacts.contacts, rig->impacts.count * sizeof *forecast->contacts);
    }
    vector_copy(rig->impacts.kinetic, forecast->kinetic, rig->island_count);
    return forecast;
}
