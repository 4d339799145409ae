#include "solver/redundancy.h"

#include "solver/coordinates.h"
#include "solver/linear/vector.h"

/* The gap between the two keeps a row from going on and off in turn. */
#define OFF_TOLERANCE 1e-6
/* A row whose independent part is s turns the round-off of its gap into moves of eps / s, and into velocities of
 * eps / (s h). So Newton's method can fail well before the row is within the tolerance above. */
#define NEAR_TOLERANCE 1e-4
#define ON_TOLERANCE 1e-3
#define NUDGE 1e-3

struct mb_redundancy {
    mb_saddle *saddle;
    mb_system *system;
    const mb_layout *layout;
    bool *candidate; /* by row: it is off, and may come back */
    size_t candidate_count;
    bool *redundant;   /* by row: the last test's result */
    bool clear_cut;    /* at the start no row was nearly redundant, so one that becomes so is likely to come back */
    bool has_returned; /* some row has, so the mechanism has a singular position on its way */
};

static size_t test_rank(mb_redundancy *w, double t, const double *q, double tolerance)
{
    mb_system_set(w->system, t, q, NULL);
    return mb_saddle_find_redundant(w->saddle, mb_system_rows(w->system), tolerance, w->redundant);
}

static size_t count_off(const mb_redundancy *w)
{
    const bool *off = mb_saddle_rows_off(w->saddle);
    size_t count = 0;
    for (size_t r = 0; r < w->layout->row_count; r++)
        count += off[r];
    return count;
}

/* Moves a little in an arbitrary direction that the rows allow, and sees which are independent there. */
static void find_candidates(mb_redundancy *w, const mb_motion *start, double *q)
{
    const mb_layout *layout = w->layout;
    double *x = mb_saddle_vector(w->saddle);
    mb_system_set(w->system, start->t, start->q, NULL);
    if (mb_saddle_factor(w->saddle, NULL) != MB_OK) return;
    for (size_t i = 0; i < layout->nv; i++)
        q[i] = mb_arbitrary_component(i);
    vector_zero(x, layout->nv + layout->row_count);
    mb_system_add_inertia(w->system, 1, q, x);
    mb_saddle_solve(w->saddle, x);
    const double size = vector_largest(x, layout->nv);
    if (!(size > 1e-9)) return; /* nothing can move */
    vector_scale(x, NUDGE / size, layout->nv);
    mb_system_move(w->system, start->q, x, q);
    if (mb_assemble(w->saddle, start->t, q, NULL) != MB_OK) return;
    test_rank(w, start->t, q, MB_RANK_TOLERANCE);
    const bool *off = mb_saddle_rows_off(w->saddle);
    for (size_t r = 0; r < layout->row_count; r++) {
        w->candidate[r] = off[r] && !w->redundant[r];
        w->candidate_count += w->candidate[r];
    }
}

mb_redundancy *mb_redundancy_create(mb_saddle *saddle, const mb_motion *start, arena *a)
{
    mb_system *system = mb_saddle_system(saddle);
    const mb_layout *layout = mb_system_layout(system);
    mb_redundancy *w = ARENA_NEW(a, mb_redundancy, 1);
    double *q = ARENA_NEW(a, double, layout->nq);
    if (a->failed) return NULL;
    *w = (mb_redundancy){.saddle = saddle,
                         .system = system,
                         .layout = layout,
                         .candidate = ARENA_NEW(a, bool, layout->row_count),
                         .redundant = ARENA_NEW(a, bool, layout->row_count)};
    if (a->failed) return NULL;
    w->clear_cut = layout->model_row_count > 0 && test_rank(w, start->t, start->q, ON_TOLERANCE) <= count_off(w);
    if (count_off(w) > 0) find_candidates(w, start, q);
    return w;
}

/* Takes the last test's choice of rows as a whole: as a mechanism moves, another row of a dependent set may become the
 * one that loses. Every row that is off may then come back. */
static size_t adopt_test(mb_redundancy *w)
{
    bool *off = mb_saddle_rows_off(w->saddle);
    size_t switched = 0;
    w->candidate_count = 0;
    for (size_t r = 0; r < w->layout->row_count; r++) {
        switched += off[r] != w->redundant[r];
        w->candidate[r] = w->redundant[r] && (w->candidate[r] || !off[r]);
        w->candidate_count += w->candidate[r];
        off[r] = w->redundant[r];
    }
    return switched;
}

size_t mb_redundancy_returning(const mb_redundancy *watch)
{
    return watch->candidate_count;
}

size_t mb_redundancy_switch_off(mb_redundancy *watch, const mb_motion *at)
{
    if (watch->layout->model_row_count == 0) return 0;
    return test_rank(watch, at->t, at->q, OFF_TOLERANCE) >= count_off(watch) ? adopt_test(watch) : 0;
}

size_t mb_redundancy_switch_near_off(mb_redundancy *watch, const mb_motion *at)
{
    return watch->clear_cut && test_rank(watch, at->t, at->q, NEAR_TOLERANCE) > count_off(watch) ? adopt_test(watch)
                                                                                                 : 0;
}

size_t mb_redundancy_switch_on(mb_redundancy *watch, const mb_motion *at)
{
    if (watch->candidate_count == 0) {
        if (watch->has_returned) mb_redundancy_switch_near_off(watch, at);
        return 0;
    }
    const size_t before = count_off(watch), after = test_rank(watch, at->t, at->q, ON_TOLERANCE);
    if (after >= before) return 0;
    adopt_test(watch);
    watch->has_returned = true;
    return before - after;
}
