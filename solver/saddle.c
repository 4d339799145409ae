#include "solver/saddle.h"

#include <stdlib.h>
#include <string.h>

#include "solver/branches.h"
#include "solver/culprit.h"
#include "solver/linear/lu.h"
#include "solver/linear/span.h"
#include "solver/massless.h"

#define NEGLIGIBLE_ROW 1e-14
#define CLEARLY_INDEPENDENT 1e-3

struct mb_saddle {
    arena arena;
    mb_system *system;
    const mb_layout *layout;
    const mb_row *rows;
    mb_lu *lu;
    mb_span *span;
    mb_massless *massless;
    mb_twigs twigs;
    bool *passed;   /* by row: the rank test has no more to do with it */
    bool *off;      /* by unknown */
    double *vector; /* likewise */
    double *sizes;  /* by body two: the largest entries of B for its translations and for the rest */
};

/* The norms, which are the last rows, are visited first: they must never lose. */
static size_t visited_row(const mb_layout *layout, size_t turn)
{
    return (turn + layout->model_row_count) % layout->row_count;
}

static void note_last_uses(mb_saddle *s)
{
    for (size_t turn = 0; turn < s->layout->row_count; turn++) {
        const mb_row *row = &s->rows[visited_row(s->layout, turn)];
        for (size_t k = 0; k < row->body_count; k++) {
            const mb_body_range *range = &s->layout->bodies[row->bodies[k]];
            for (size_t i = 0; i < range->nv; i++)
                mb_span_last_use(s->span, range->v + i, turn);
        }
    }
}

mb_status mb_saddle_create(mb_system *system, mb_saddle **out, diag *d)
{
    *out = NULL;
    mb_saddle *s = calloc(1, sizeof *s);
    if (!s) return diag_no_memory(d);
    const mb_layout *layout = mb_system_layout(system);
    s->system = system;
    s->layout = layout;
    s->rows = mb_system_rows(system);
    s->lu = mb_lu_create(system, mb_system_saddle(system));
    s->span = mb_span_create(&s->arena, layout->nv);
    s->massless = mb_massless_create(system, &s->arena);
    s->twigs = mb_find_twigs(layout, s->rows, &s->arena);
    s->passed = ARENA_NEW(&s->arena, bool, layout->row_count);
    s->off = ARENA_NEW(&s->arena, bool, layout->nv + layout->row_count);
    s->vector = ARENA_NEW(&s->arena, double, layout->nv + layout->row_count);
    s->sizes = ARENA_NEW(&s->arena, double, 2 * layout->body_count);
    if (!s->lu || s->arena.failed) {
        mb_saddle_free(s);
        return diag_no_memory(d);
    }
    note_last_uses(s);
    *out = s;
    return MB_OK;
}

void mb_saddle_free(mb_saddle *saddle)
{
    if (!saddle) return;
    mb_lu_free(saddle->lu);
    arena_free(&saddle->arena);
    free(saddle);
}

bool *mb_saddle_rows_off(mb_saddle *saddle)
{
    return saddle->off + saddle->layout->nv;
}

const bool *mb_saddle_without_inertia(const mb_saddle *saddle)
{
    return saddle->off;
}

size_t mb_saddle_find_idle(mb_saddle *saddle, bool *idle)
{
    return mb_massless_find(saddle->massless, mb_system_rows(saddle->system), mb_saddle_rows_off(saddle), true, idle);
}

/* Columns are scaled by groups, which takes the unit of length out. One by one, a column of round-off would become 1.
 */
static void measure_columns(mb_saddle *s, const mb_row *rows)
{
    memset(s->sizes, 0, 2 * s->layout->body_count * sizeof(double));
    for (size_t r = 0; r < s->layout->row_count; r++) {
        const double *values = rows[r].values;
        for (size_t k = 0; k < rows[r].body_count; k++) {
            double *sizes = s->sizes + 2 * rows[r].bodies[k];
            for (size_t i = 0; i < s->layout->bodies[rows[r].bodies[k]].nv; i++, values++)
                sizes[i >= 3] = fmax(sizes[i >= 3], fabs(*values));
        }
    }
}

/* Puts a row into the span, or with a body only its part on that one. Returns the share of its length that was put; NaN
 * if it has none. */
static double put_row(mb_saddle *s, const mb_row *row, int32_t only_body)
{
    const double *values = row->values;
    double whole = 0, part = 0;
    for (size_t k = 0; k < row->body_count; k++) {
        const mb_body_range *range = &s->layout->bodies[row->bodies[k]];
        const double *sizes = s->sizes + 2 * row->bodies[k];
        for (size_t i = 0; i < range->nv; i++, values++) {
            if (*values == 0) continue;
            const double value = *values / sizes[i >= 3];
            whole += value * value;
            if (only_body != MB_NONE && only_body != row->bodies[k]) continue;
            part += value * value;
            mb_span_put(s->span, range->v + i, value);
        }
    }
    return sqrt(part / whole);
}

/* Marks the twigs as passed, up to the first body whose rows are not clearly independent. A row of zeros, as of an open
 * contact, hinders nothing, and is left to the general test. */
static void pass_twigs(mb_saddle *s, const mb_row *rows, double tolerance)
{
    memset(s->passed, 0, s->layout->row_count * sizeof *s->passed);
    mb_span_clear(s->span);
    for (size_t i = 0; i < s->twigs.count; i++) {
        const mb_twig twig = s->twigs.items[i];
        const double share = put_row(s, &rows[twig.row], twig.body);
        s->passed[twig.row] = mb_span_offer(s->span, NEGLIGIBLE_ROW, fmax(tolerance, CLEARLY_INDEPENDENT) / share);
        if (s->passed[twig.row] || isnan(share)) continue;
        while (i-- > 0 && s->twigs.items[i].body == twig.body)
            s->passed[s->twigs.items[i].row] = false;
        return;
    }
}

size_t mb_saddle_find_redundant(mb_saddle *saddle, const mb_row *rows, double tolerance, bool *redundant)
{
    const mb_layout *layout = saddle->layout;
    measure_columns(saddle, rows);
    pass_twigs(saddle, rows, tolerance);
    mb_span_clear(saddle->span);
    size_t count = 0;
    for (size_t turn = 0; turn < layout->row_count; turn++) {
        const size_t r = visited_row(layout, turn);
        if (!saddle->passed[r]) put_row(saddle, &rows[r], MB_NONE);
        redundant[r] = !saddle->passed[r] && !mb_span_offer(saddle->span, NEGLIGIBLE_ROW, tolerance);
        count += redundant[r];
    }
    return count;
}

mb_status mb_saddle_factor(mb_saddle *saddle, diag *d)
{
    mb_system_fill_saddle(saddle->system);
    return mb_saddle_factor_filled(saddle, d);
}

mb_status mb_saddle_factor_filled(mb_saddle *saddle, diag *d)
{
    mb_massless_find(saddle->massless, saddle->rows, mb_saddle_rows_off(saddle), false, saddle->off);
    const mb_status status = saddle->arena.failed ? MB_NO_MEMORY : mb_lu_factor(saddle->lu, saddle->off);
    if (status == MB_SINGULAR) mb_report_singular(saddle->layout, mb_lu_singular_column(saddle->lu), d);
    return status == MB_NO_MEMORY ? diag_no_memory(d) : status;
}

void mb_saddle_set_compliance(mb_saddle *saddle, double epsilon)
{
    mb_lu_set_compliance(saddle->lu, epsilon);
}

size_t mb_saddle_singular_unknown(const mb_saddle *saddle)
{
    return mb_lu_singular_column(saddle->lu);
}

void mb_saddle_solve(mb_saddle *saddle, double *x)
{
    mb_lu_solve(saddle->lu, x);
}

mb_system *mb_saddle_system(const mb_saddle *saddle)
{
    return saddle->system;
}

double *mb_saddle_vector(mb_saddle *saddle)
{
    return saddle->vector;
}
