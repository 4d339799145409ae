#include "solver/statics/search.h"

#include <stdlib.h>

#include "solver/culprit.h"
#include "solver/linear/vector.h"

#define PULL 1e-10     /* of the loads: a closed contact that pulls less stays closed */
#define LOOSE_GAP 1e-8 /* of the positions: a row that was left out and has this gap is not redundant after all */
#define MOST_ASSEMBLIES 4

static bool allocate_mark(arena *a, const mb_layout *layout, search_mark *mark)
{
    *mark = (search_mark){ARENA_NEW(a, double, layout->nq), ARENA_NEW(a, double, layout->scene->memories.count),
                          ARENA_NEW(a, bool, layout->row_count), ARENA_NEW(a, bool, layout->row_count)};
    return !a->failed;
}

mb_status mb_statics_create(mb_saddle *saddle, mb_statics **out, diag *d)
{
    mb_statics *s = *out = calloc(1, sizeof *s);
    if (!s) return diag_no_memory(d);
    arena *a = &s->arena;
    s->saddle = saddle;
    s->system = mb_saddle_system(saddle);
    const mb_layout *layout = s->layout = mb_system_layout(s->system);
    const size_t contact_count = layout->scene->contacts.count;
    s->balance = mb_balance_create(saddle, a);
    s->lu = mb_lu_create(s->system, mb_system_matrix(s->system));
    s->gaps[0] = ARENA_NEW(a, double, 2 * contact_count);
    s->gaps[1] = ARENA_NEW(a, double, 2 * contact_count);
    s->off = ARENA_NEW(a, bool, layout->nv + layout->row_count);
    s->delta = ARENA_NEW(a, double, layout->nv + layout->row_count);
    s->velocity = ARENA_NEW(a, double, layout->nv);
    if (s->balance && s->lu && (contact_count == 0 || mb_impacts_create(saddle, a, &s->contacts)) &&
        allocate_mark(a, layout, &s->start) && allocate_mark(a, layout, &s->last))
        return MB_OK;
    mb_statics_free(s);
    *out = NULL;
    return diag_no_memory(d);
}

void mb_statics_free(mb_statics *statics)
{
    if (!statics) return;
    mb_lu_free(statics->lu);
    arena_free(&statics->arena);
    free(statics);
}

static void copy_mark(const mb_layout *layout, const search_mark *from, const search_mark *to)
{
    vector_copy(to->q, from->q, layout->nq);
    vector_copy(to->memory, from->memory, layout->scene->memories.count);
    memcpy(to->open, from->open, layout->row_count * sizeof *to->open);
    memcpy(to->rows_off, from->rows_off, layout->row_count * sizeof *to->rows_off);
}

static search_mark present(const mb_statics *s)
{
    return (search_mark){s->motion->q, s->layout->memory, s->layout->open, mb_saddle_rows_off(s->saddle)};
}

void search_set_mark(const mb_statics *s, search_mark *mark)
{
    const search_mark now = present(s);
    copy_mark(s->layout, &now, mark);
}

void search_return_to(mb_statics *s, const search_mark *mark)
{
    const search_mark now = present(s);
    copy_mark(s->layout, mark, &now);
}

static size_t row_of(const mb_statics *s, size_t contact)
{
    return (size_t)s->layout->scene->contacts.items[contact].row;
}

static void read_contacts(mb_statics *s, double *gaps)
{
    mb_system_set(s->system, s->motion->t, s->motion->q, NULL);
    if (s->contacts.count > 0) mb_impacts_read(&s->contacts, gaps);
}

static void find_redundant_rows(mb_statics *s)
{
    mb_system_set(s->system, s->motion->t, s->motion->q, NULL);
    mb_saddle_find_redundant(s->saddle, mb_system_rows(s->system), MB_RANK_TOLERANCE, mb_saddle_rows_off(s->saddle));
}

/* Closes the contacts that touch. Of those that the other rows make redundant, one that has come loose opens. */
static void update_contacts(mb_statics *s)
{
    read_contacts(s, s->gaps[0]);
    for (size_t i = 0; i < s->contacts.count; i++) {
        const bool touches = s->gaps[0][i] <= MB_TOUCH * s->contacts.contacts[i].length;
        if (touches || mb_saddle_rows_off(s->saddle)[row_of(s, i)]) s->layout->open[row_of(s, i)] = !touches;
    }
}

static mb_status assemble(mb_statics *s, diag *d)
{
    const mb_layout *layout = s->layout;
    double *gaps = mb_saddle_vector(s->saddle);
    for (int round = 0; round < MOST_ASSEMBLIES; round++) {
        find_redundant_rows(s);
        const mb_status status = mb_assemble(s->saddle, s->motion->t, s->motion->q, d);
        if (status != MB_OK) return status;
        update_contacts(s);
        mb_system_gaps(s->system, gaps);
        if (vector_largest(gaps, layout->row_count) <= LOOSE_GAP * fmax(1, vector_largest(s->motion->q, layout->nq)))
            return MB_OK;
    }
    const mb_culprit culprit = mb_unknown_culprit(layout, layout->nv + vector_largest_at(gaps, layout->row_count));
    diag_error(d, culprit.where, "at t = %g %s contradicts the other constraints", s->motion->t, culprit.text);
    diag_remedy(d, "keep the drivers within the range that the joints allow");
    diag_cause(d, "cannot be assembled");
    return MB_FAILED;
}

/* Opens the closed contact that pulls most, and says whether there was one. */
static bool release_contact(mb_statics *s)
{
    double most = PULL * s->outcome.imbalance.force;
    bool *worst = NULL;
    for (size_t i = 0; i < s->contacts.count; i++) {
        if (s->layout->open[row_of(s, i)] || !(s->motion->lambda[row_of(s, i)] > most)) continue;
        most = s->motion->lambda[row_of(s, i)];
        worst = &s->layout->open[row_of(s, i)];
    }
    if (worst) *worst = true;
    return worst != NULL;
}

mb_status search_arrive(mb_statics *s, diag *d)
{
    mb_status status = assemble(s, d);
    if (status != MB_OK) return status;
    mb_system_accept(s->system);
    do {
        find_redundant_rows(s);
        status = mb_balance_at_rest(s->balance, s->motion, &s->outcome.imbalance, d);
    } while (status == MB_OK && release_contact(s));
    return status;
}

/* (M / h^2 + C / h + K) delta + B^T mu = -f + (M / h + C) v and B delta = 0, with f, C and K at that velocity. */
mb_status search_aim(mb_statics *s, double h, const double *velocity)
{
    const mb_layout *layout = s->layout;
    const size_t nv = layout->nv;
    const mb_matrix *matrix = mb_system_matrix(s->system);
    mb_system_set(s->system, s->motion->t, s->motion->q, velocity);
    mb_saddle_find_idle(s->saddle, s->off);
    memcpy(s->off + nv, mb_saddle_rows_off(s->saddle), layout->row_count * sizeof *s->off);
    vector_zero(s->delta + nv, layout->row_count);
    mb_system_forces(s->system, s->motion->lambda, s->delta, NULL);
    vector_scale(s->delta, -1, nv);
    if (velocity) {
        mb_system_fill_matrix(s->system, &(mb_matrix_request){.c_a = 1 / h, .c_v = 1});
        for (const mb_entry *e = matrix->entries; e < matrix->entries + matrix->count; e++)
            if ((size_t)e->row < nv && (size_t)e->column < nv)
                s->delta[e->row] += matrix->values[e->source] * velocity[e->column];
    }
    const mb_matrix_request request = {
        .c_a = 1 / (h * h), .c_q = 1, .c_v = velocity ? 1 / h : 0, .lambda = s->motion->lambda};
    mb_system_fill_matrix(s->system, &request);
    const mb_status status = mb_lu_factor(s->lu, s->off);
    if (status != MB_OK) return status;
    mb_lu_solve(s->lu, s->delta);
    return isfinite(vector_largest(s->delta, nv)) ? MB_OK : MB_SINGULAR;
}

mb_status search_move(mb_statics *s)
{
    read_contacts(s, s->gaps[0]);
    mb_system_move(s->system, s->last.q, s->delta, s->motion->q);
    read_contacts(s, s->gaps[1]);
    double share = 1;
    bool *first = NULL;
    for (size_t i = 0; i < s->contacts.count; i++) {
        const double before = fmax(s->gaps[0][i], 0), after = s->gaps[1][i];
        const bool touched = before <= MB_TOUCH * s->contacts.contacts[i].length;
        if (!s->layout->open[row_of(s, i)] || touched || !(after < 0) || before / (before - after) >= share) continue;
        share = before / (before - after);
        first = &s->layout->open[row_of(s, i)];
    }
    if (first) {
        *first = false;
        vector_scale(s->delta, share, s->layout->nv);
        mb_system_move(s->system, s->last.q, s->delta, s->motion->q);
    }
    return search_arrive(s, NULL);
}
