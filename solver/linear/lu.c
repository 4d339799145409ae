#include "solver/linear/lu.h"

#include <stdlib.h>
#include <string.h>

#include "base/lanes.h"
#include "solver/linear/columns.h"
#include "solver/linear/ordering.h"

#define RESCALE_AFTER 64     /* factorisations, between looks at whether the scales still fit */
#define NEARLY_MASSLESS 1e-6 /* of the heaviest body */

struct mb_lu {
    arena arena;
    const mb_layout *layout;
    const mb_matrix *matrix;
    const mb_lu_method *method;
    void *factors;
    mb_columns columns;
    int32_t *source, *place; /* by entry; the second has 0 for no source */
    int *blanks;             /* the entries of weight 0 */
    size_t blank_count;
    double *weight;            /* by entry: its row's scale, or 0 where it is switched off or only holds a place */
    double *scale, *new_scale; /* by row */
    bool *off;
    double compliance;
    unsigned age; /* factorisations since the scales were looked at; 0 if there are none */
    size_t singular_column;
};

static const mb_lu_method *const methods[] = {[MB_LINEAR_FRONTAL] = &mb_frontal_method,
                                              [MB_LINEAR_KLU] = &mb_klu_method,
                                              [MB_LINEAR_SPARSELU] = &mb_umfpack_method,
                                              [MB_LINEAR_DENSE] = &mb_dense_method};

mb_lu *mb_lu_create(mb_system *system, const mb_matrix *matrix)
{
    mb_lu *lu = calloc(1, sizeof *lu);
    if (!lu) return NULL;
    lu->layout = mb_system_layout(system);
    lu->matrix = matrix;
    lu->method = methods[lu->layout->model->settings.linear_solver];
    lu->scale = ARENA_NEW(&lu->arena, double, matrix->size);
    lu->new_scale = ARENA_NEW(&lu->arena, double, matrix->size);
    lu->off = ARENA_NEW(&lu->arena, bool, matrix->size);
    lu->source = mb_gather_columns(matrix, &lu->arena, &lu->columns);
    lu->weight = ARENA_NEW(&lu->arena, double, matrix->count + matrix->size);
    lu->place = ARENA_NEW(&lu->arena, int32_t, matrix->count + matrix->size);
    lu->blanks = ARENA_NEW(&lu->arena, int, matrix->count + matrix->size);
    mb_order order;
    if (mb_elimination_order(system, matrix, &lu->arena, &order))
        lu->factors = lu->method->create(&lu->columns, &order);
    if (lu->factors) return lu;
    mb_lu_free(lu);
    return NULL;
}

void mb_lu_free(mb_lu *lu)
{
    if (!lu) return;
    if (lu->factors) lu->method->free(lu->factors);
    arena_free(&lu->arena);
    free(lu);
}

static double entry_value(const mb_lu *lu, int k)
{
    return lu->source[k] == MB_NO_SOURCE ? 0 : lu->matrix->values[lu->source[k]];
}

typedef struct {
    size_t first, end;
} row_range;

static row_range group_of(const mb_lu *lu, size_t body, bool translations)
{
    const mb_body_range *range = &lu->layout->bodies[body];
    return (row_range){range->v + (translations ? 0 : 3), range->v + (translations ? 3 : range->nv)};
}

static double largest_diagonal(const mb_lu *lu, row_range rows)
{
    double largest = 0;
    for (size_t i = rows.first; i < rows.end; i++)
        largest = fmax(largest, fabs(entry_value(lu, lu->columns.starts[i])));
    return largest;
}

/* Scales one group of every body's rows, the translations or the others, by the root of its largest diagonal entry. A
 * group that is massless, or nearly so, counts as the lightest of the rest. Scaled by its own, its diagonal would pass
 * for a pivot, and dividing by that wipes out the digits of the bodies that it is joined to. */
static void scale_body_rows(const mb_lu *lu, bool translations, double *scale)
{
    const size_t count = lu->layout->body_count;
    double heaviest = 0;
    for (size_t b = 0; b < count; b++)
        heaviest = fmax(heaviest, largest_diagonal(lu, group_of(lu, b, translations)));
    double lightest = isnormal(heaviest) ? heaviest : 1;
    for (size_t b = 0; b < count; b++) {
        const double mass = largest_diagonal(lu, group_of(lu, b, translations));
        if (isnormal(mass) && mass >= NEARLY_MASSLESS * heaviest) lightest = fmin(lightest, mass);
    }
    for (size_t b = 0; b < count; b++) {
        const row_range rows = group_of(lu, b, translations);
        const double mass = largest_diagonal(lu, rows),
                     factor = 1 / sqrt(isnormal(mass) ? fmax(mass, lightest) : lightest);
        for (size_t i = rows.first; i < rows.end; i++)
            scale[i] = factor;
    }
}

/* Rows are scaled as if each body's mass were 1, and then each constraint row to a largest entry of 1. So the choice of
 * pivots does not depend on the units. */
static void find_scales(const mb_lu *lu, double *scale)
{
    const mb_columns *c = &lu->columns;
    const int nv = (int)lu->layout->nv;
    scale_body_rows(lu, true, scale);
    scale_body_rows(lu, false, scale);
    for (int i = nv; i < c->size; i++)
        scale[i] = 0;
    for (int j = 0; j < nv; j++)
        for (int k = c->starts[j]; k < c->starts[j + 1]; k++)
            if (c->rows[k] >= nv) scale[c->rows[k]] = fmax(scale[c->rows[k]], fabs(entry_value(lu, k)) * scale[j]);
    for (int i = nv; i < c->size; i++)
        scale[i] = isnormal(scale[i]) ? 1 / scale[i] : 1;
}

/* Whether the scales had to change. */
static bool renew_scales(mb_lu *lu, const bool *off)
{
    const mb_columns *c = &lu->columns;
    const size_t size = lu->matrix->size;
    bool stale = lu->age == 0 || memcmp(off, lu->off, size * sizeof *off) != 0;
    if (!stale && lu->age++ < RESCALE_AFTER) return false;
    lu->age = 1;
    find_scales(lu, lu->new_scale);
    for (size_t i = 0; i < size && !stale; i++)
        stale = !off[i] && (lu->new_scale[i] > 30 * lu->scale[i] || lu->scale[i] > 30 * lu->new_scale[i]);
    if (!stale) return false;
    memcpy(lu->off, off, size * sizeof *off);
    for (size_t i = 0; i < size; i++)
        lu->scale[i] = off[i] ? 0 : lu->new_scale[i];
    lu->blank_count = 0;
    for (int j = 0; j < c->size; j++) {
        for (int k = c->starts[j]; k < c->starts[j + 1]; k++) {
            lu->weight[k] = off[j] || lu->source[k] == MB_NO_SOURCE ? 0 : lu->scale[c->rows[k]];
            lu->place[k] = lu->source[k] == MB_NO_SOURCE ? 0 : lu->source[k];
            if (lu->weight[k] == 0) lu->blanks[lu->blank_count++] = k;
        }
    }
    return true;
}

/* Entries of weight 0 are cleared afterwards, since what they gather need not be finite. */
static void gather(const mb_lu *lu, const double *from)
{
    const int32_t *place = lu->place;
    const double *weight = lu->weight;
    double *values = lu->columns.values;
    const int count = lu->columns.starts[lu->columns.size];
    UNROLLED
    for (int k = 0; k < count; k++)
        values[k] = weight[k] * from[place[k]];
    for (size_t i = 0; i < lu->blank_count; i++)
        values[lu->blanks[i]] = 0;
}

mb_status mb_lu_factor(mb_lu *lu, const bool *off)
{
    const mb_columns *c = &lu->columns;
    const bool afresh = renew_scales(lu, off);
    const double *from = lu->matrix->values;
    gather(lu, from);
    for (int j = (int)lu->layout->nv; lu->compliance > 0 && j < c->size; j++)
        c->values[c->starts[j]] = -lu->compliance * lu->scale[j];
    for (int j = 0; j < c->size; j++)
        if (off[j]) c->values[c->starts[j]] = 1;
    const mb_status status = lu->method->factor(lu->factors, afresh, &lu->singular_column);
    if (status != MB_OK) lu->age = 0;
    return status;
}

void mb_lu_set_compliance(mb_lu *lu, double epsilon)
{
    lu->compliance = epsilon;
}

size_t mb_lu_singular_column(const mb_lu *lu)
{
    return lu->singular_column;
}

void mb_lu_solve(mb_lu *lu, double *x)
{
    for (int i = 0; i < lu->columns.size; i++)
        x[i] = lu->off[i] ? 0 : x[i] * lu->scale[i];
    lu->method->solve(lu->factors, x);
}
