/* verify/conserved.c: components of momentum that nothing can change. It needs neither multipliers nor quadrature.
 * Every net wrench on an island, as (force, moment / L) about its first centre of mass and scaled to length 1, adds its
 * outer product to a 6 x 6 matrix. A null vector of that is a rigid motion which nothing resisted in any frame. Loads
 * between two bodies are not assumed to cancel: a pair of forces may leave a couple. */
#include <gsl/gsl_eigen.h>
#include <string.h>

#include "verify/ledger.h"
#include "verify/momentum.h"

enum { SCREW = 6 };

typedef struct {
    double t;
    mb_wrench of[]; /* the momentum of each island */
} page;

typedef struct {
    mb_vec3 origin;
    double resisted[SCREW][SCREW]; /* the lower triangle */
    double now[MOMENTUM_HALVES], largest[MOMENTUM_HALVES];
    /* Projections onto the free translations, and onto the free motions that turn. */
    double projection[MOMENTUM_HALVES][SCREW][SCREW];
    size_t free_count[MOMENTUM_HALVES];
    mb_wrench first;
} island_screws;

typedef struct {
    ledger book;
    island_screws *islands;
} conserved_state;

static mb_status start(void *self, inspection *in, diag *d)
{
    conserved_state *c = self;
    c->islands = ARENA_NEW(&in->arena, island_screws, in->rig->island_count);
    return ledger_open(&c->book, sizeof(page) + in->rig->island_count * sizeof(mb_wrench), &in->arena, d);
}

static mb_wrench about_origin(const island_screws *island, const island_state *state, mb_wrench w)
{
    return wrench_add_moved((mb_wrench){0}, w, mb_sub(state->centre, island->origin));
}

/* Levers grow as the island travels. Against its own size alone, the moment of a force would drown the force. */
static double screw_length(const balance_scales *s)
{
    return fmax(s->size.length, s->trip);
}

static double size_squared(mb_wrench w, double length)
{
    return mb_inner(w.force, w.force) + mb_inner(w.moment, w.moment) / (length * length);
}

static void as_screw(mb_wrench w, double length, double screw[SCREW])
{
    mb_vec3_store(screw, w.force);
    mb_vec3_store(screw + 3, mb_scale(1 / length, w.moment));
}

static void resist(island_screws *island, mb_wrench w, double length)
{
    double screw[SCREW];
    as_screw(w, length, screw);
    const double weight = 1 / size_squared(w, length);
    for (int i = 0; i < SCREW; i++)
        for (int k = 0; k <= i; k++)
            island->resisted[i][k] += weight * screw[i] * screw[k];
}

static void note_wrenches(conserved_state *c, const inspection *in, const station *here)
{
    const model_rig *rig = in->rig;
    for (size_t i = 0; i < rig->island_count && mb_norm(rig->model->gravity) > 0; i++)
        resist(&c->islands[i], about_origin(&c->islands[i], &here->islands[i], (mb_wrench){rig->model->gravity}),
               screw_length(&in->scales[i]));
    for (size_t i = 0; i < rig->action_count; i++) {
        const action *act = &rig->actions[i];
        /* Its direction counts even while its effort is 0: it may act between two frames and in neither of them. */
        if (i < rig->load_count && expr_is_zero(rig->scene->loads.items[i].effort)) continue;
        const double length = screw_length(&in->scales[act->island]);
        double gross = 0;
        for (size_t term = act->first; term < act->end; term++)
            gross += size_squared(here->at.unit[term], length);
        if (size_squared(here->net[i], length) > 1e-18 * gross)
            resist(&c->islands[act->island],
                   about_origin(&c->islands[act->island], &here->islands[act->island], here->net[i]), length);
    }
}

static void look_at_frame(void *self, inspection *in, const station *here)
{
    conserved_state *c = self;
    const model_rig *rig = in->rig;
    if (here->flags & FRAME_POSE_ONLY) return;
    page *record = c->book.record;
    record->t = here->at.t;
    for (size_t i = 0; i < rig->island_count; i++) {
        island_screws *island = &c->islands[i];
        if (c->book.written == 0) island->origin = here->islands[i].centre;
        record->of[i] = about_origin(island, &here->islands[i], here->islands[i].momentum);
        if (c->book.written == 0) island->first = record->of[i];
        island->now[LINEAR] = island->now[ANGULAR] = 0;
    }
    ledger_write(&c->book);
    for (size_t b = 0; b < rig->body_count; b++) {
        island_screws *island = &c->islands[rig->island_of[b]];
        const mb_vec3 arm = mb_sub(sample_position(&here->at, b), island->origin);
        island->now[LINEAR] += mb_norm(here->momenta[b].force);
        island->now[ANGULAR] += mb_norm(here->momenta[b].moment) + mb_norm(mb_cross(arm, here->momenta[b].force));
        for (int half = 0; half < MOMENTUM_HALVES; half++)
            island->largest[half] = fmax(island->largest[half], island->now[half]);
    }
    note_wrenches(c, in, here);
}

/* Adds `sign` times the projection onto the null space of the leading size x size block, and returns its dimension.
 * `largest` is the scale of the eigenvalues. */
static size_t add_null_space(const island_screws *island, size_t size, double largest, double sign,
                             double projection[SCREW][SCREW], gsl_eigen_symmv_workspace *workspace)
{
    double matrix[SCREW][SCREW], values[SCREW], vectors[SCREW][SCREW];
    memcpy(matrix, island->resisted, sizeof matrix);
    gsl_matrix_view block = gsl_matrix_view_array_with_tda(&matrix[0][0], size, size, SCREW);
    gsl_matrix_view columns = gsl_matrix_view_array_with_tda(&vectors[0][0], size, size, SCREW);
    gsl_vector_view spectrum = gsl_vector_view_array(values, size);
    gsl_eigen_symmv(&block.matrix, &spectrum.vector, &columns.matrix, workspace);
    size_t count = 0;
    for (size_t n = 0; n < size; n++) {
        if (values[n] > 1e-12 * largest) continue;
        count++;
        for (size_t i = 0; i < size; i++)
            for (size_t k = 0; k < size; k++)
                projection[i][k] += sign * vectors[i][n] * vectors[k][n];
    }
    return count;
}

static mb_status find_free_motions(conserved_state *c, const inspection *in, diag *d)
{
    gsl_eigen_symmv_workspace *three = gsl_eigen_symmv_alloc(3), *six = gsl_eigen_symmv_alloc(SCREW);
    for (size_t i = 0; three && six && i < in->rig->island_count; i++) {
        island_screws *island = &c->islands[i];
        double trace = 0;
        for (int k = 0; k < SCREW; k++)
            trace += island->resisted[k][k];
        if (island_is_idle(&in->scales[i]) || in->scales[i].size.mass == 0 || !isfinite(trace)) continue;
        const size_t sliding = add_null_space(island, 3, trace, 1, island->projection[LINEAR], three);
        add_null_space(island, 3, trace, -1, island->projection[ANGULAR], three);
        const size_t all = add_null_space(island, SCREW, trace, 1, island->projection[ANGULAR], six);
        island->free_count[LINEAR] = sliding;
        island->free_count[ANGULAR] = all > sliding ? all - sliding : 0;
    }
    const bool allocated = three && six;
    if (three) gsl_eigen_symmv_free(three);
    if (six) gsl_eigen_symmv_free(six);
    return allocated ? MB_OK : diag_no_memory(d);
}

static double change_of(const island_screws *island, const balance_scales *s, int half, mb_wrench momentum)
{
    double change[SCREW], sum = 0;
    as_screw(wrench_add_scaled(momentum, -1, island->first), screw_length(s), change);
    for (int i = 0; i < SCREW; i++) {
        double component = 0;
        for (int k = 0; k < SCREW; k++)
            component += island->projection[half][i][k] * change[k];
        sum += component * component;
    }
    return sqrt(sum) * (half == ANGULAR ? screw_length(s) : 1) / momentum_scale(s, half, island->largest[half]);
}

static limit_id limit_of(int half)
{
    return half == LINEAR ? LIMIT_LINEAR_CONSERVED : LIMIT_ANGULAR_CONSERVED;
}

static void report(inspection *in, int half, peak worst)
{
    const char *share = inspection_percent(in, worst.value, limit_of(half));
    const char *where =
        half == LINEAR ? "in a direction in which no force acts" : "about an axis that no torque acts on";
    inspection_add(in, (figure){.check = momentum_check(half),
                                .part = "conserved",
                                .limit = limit_of(half),
                                .value = worst.value,
                                .time = worst.time,
                                .element = in->scales[worst.index].name,
                                .any_spacing = in->seen.given_velocities,
                                .statement = finding_text(in->list, "The %s %s is constant to %s.", momentum_name(half),
                                                          where, share),
                                .objection = finding_text(in->list, "The %s of %s changes by %s up to t = %.4g s, %s.",
                                                          momentum_name(half), inspection_island(in, worst.index),
                                                          share, worst.time, where),
                                .cause = "do not keep a momentum that nothing acts on"});
}

static mb_status finish(void *self, inspection *in, diag *d)
{
    conserved_state *c = self;
    const mb_status status = find_free_motions(c, in, d);
    if (status != MB_OK) return status;
    peak worst[MOMENTUM_HALVES] = {0};
    finding_series *series[MOMENTUM_HALVES] = {0};
    const page *record = c->book.record;
    while (ledger_read(&c->book)) {
        for (int half = 0; half < MOMENTUM_HALVES; half++) {
            peak now = {0};
            for (size_t i = 0; i < in->rig->island_count; i++)
                if (c->islands[i].free_count[half] > 0)
                    peak_note(&now, change_of(&c->islands[i], &in->scales[i], half, record->of[i]), record->t, i);
            if (!now.seen) continue;
            if (!series[half]) {
                finding_plot *plot = inspection_plot(in, momentum_check(half), "Change of a conserved component",
                                                     "share of the largest momentum", limit_of(half));
                series[half] = finding_add_series(in->list, plot, momentum_name(half));
            }
            peak_note(&worst[half], now.value, now.time, now.index);
            finding_series_add(series[half], record->t, now.value);
        }
    }
    for (int half = 0; half < MOMENTUM_HALVES; half++)
        if (worst[half].seen) report(in, half, worst[half]);
    return ledger_status(&c->book, d);
}

static void release(void *self)
{
    ledger_close(&((conserved_state *)self)->book);
}

const gauge conserved_gauge = {
    .size = sizeof(conserved_state), .start = start, .frame = look_at_frame, .finish = finish, .release = release};
