/* The null vectors n of each body's mass matrix come from Gauss-Jordan elimination, so each has 1 in a coordinate of
 * its own, where the others have 0. A motion without inertia is free if B n depends on the B n before it; holding that
 * coordinate then removes it. */
#include "solver/massless.h"

#include <string.h>

#include "solver/linear/span.h"

#define NO_INERTIA 1e-13 /* of the largest in its group */
#define TOLERANCE 1e-8

/* Where a body's values stand in a row of B or a load's direction. */
typedef struct {
    size_t row; /* loads count on from the rows */
    size_t offset;
} use;
typedef ARENA_LIST(use) use_list;

struct mb_massless {
    mb_system *system;
    const mb_layout *layout;
    use_list *uses; /* by body; NULL if all have their masses */
    mb_span *span;
    size_t widest;
    double *blocks, *unit, *product, *sizes;
    bool *is_null;
    /* During a search: */
    const mb_row *rows, *loads;
    const bool *off;
};

static bool lacks_inertia(const mb_body *body)
{
    const mb_vec3 j = {fabs(body->inertia.x), fabs(body->inertia.y), fabs(body->inertia.z)};
    return body->mass == 0 || fmin(j.x, fmin(j.y, j.z)) <= NO_INERTIA * fmax(j.x, fmax(j.y, j.z));
}

static void list_uses(mb_massless *s, arena *a, const mb_row *rows, size_t count, size_t first)
{
    for (size_t r = 0; r < count; r++) {
        for (size_t k = 0, offset = 0; k < rows[r].body_count; k++) {
            const int32_t body = rows[r].bodies[k];
            use *added = ARENA_PUSH(a, s->uses[body]);
            if (added) *added = (use){first + r, offset};
            mb_span_last_use(s->span, first + r, (size_t)body);
            offset += s->layout->bodies[body].nv;
        }
    }
}

mb_massless *mb_massless_create(mb_system *system, arena *a)
{
    mb_massless *s = ARENA_NEW(a, mb_massless, 1);
    if (!s) return NULL;
    const mb_layout *layout = mb_system_layout(system);
    *s = (mb_massless){.system = system, .layout = layout};
    for (size_t b = 0; b < layout->body_count; b++)
        if (lacks_inertia(&layout->model->bodies.items[b]) && layout->bodies[b].nv > s->widest)
            s->widest = layout->bodies[b].nv;
    if (s->widest == 0) return s;
    s->uses = ARENA_NEW(a, use_list, layout->body_count);
    s->span = mb_span_create(a, layout->row_count + layout->scene->loads.count);
    s->blocks = ARENA_NEW(a, double, layout->nv_squares);
    s->unit = ARENA_NEW(a, double, layout->nv);
    s->product = ARENA_NEW(a, double, layout->nv);
    s->sizes = ARENA_NEW(a, double, s->widest);
    s->is_null = ARENA_NEW(a, bool, s->widest);
    if (a->failed) return NULL;
    list_uses(s, a, mb_system_rows(system), layout->row_count, 0);
    list_uses(s, a, mb_system_load_directions(system), layout->scene->loads.count, layout->row_count);
    return a->failed ? NULL : s;
}

/* Column j of all bodies' blocks at once. */
static void read_mass_blocks(mb_massless *s)
{
    const mb_layout *layout = s->layout;
    for (size_t j = 0; j < s->widest; j++) {
        memset(s->unit, 0, layout->nv * sizeof(double));
        memset(s->product, 0, layout->nv * sizeof(double));
        for (size_t b = 0; b < layout->body_count; b++)
            if (j < layout->bodies[b].nv) s->unit[layout->bodies[b].v + j] = 1;
        mb_system_add_inertia(s->system, 1, s->unit, s->product);
        for (size_t b = 0; b < layout->body_count; b++) {
            const mb_body_range *range = &layout->bodies[b];
            for (size_t i = 0; j < range->nv && i < range->nv; i++)
                s->blocks[range->nv_squares + i * range->nv + j] = s->product[range->v + i];
        }
    }
}

/* Gauss-Jordan on the coordinates from `first` up to `end`, the largest diagonal entry first. */
static void eliminate(double *m, size_t n, size_t first, size_t end, bool *is_null)
{
    double largest = 0;
    for (size_t i = first; i < end; i++)
        is_null[i] = true;
    for (;;) {
        size_t p = end;
        for (size_t i = first; i < end; i++)
            if (is_null[i] && (p == end || fabs(m[i * n + i]) > fabs(m[p * n + p]))) p = i;
        if (p == end || !(fabs(m[p * n + p]) > NO_INERTIA * largest)) return;
        const double pivot = m[p * n + p];
        largest = fmax(largest, fabs(pivot));
        is_null[p] = false;
        for (size_t j = 0; j < n; j++)
            m[p * n + j] /= pivot;
        for (size_t i = 0; i < n; i++) {
            const double factor = m[i * n + p];
            for (size_t j = 0; i != p && j < n; j++)
                m[i * n + j] -= factor * m[p * n + j];
        }
    }
}

/* The length of B n for the null vector of coordinate j; with `offering`, B n also goes into the span's hand. */
static double image(mb_massless *s, size_t body, size_t j, bool offering)
{
    const size_t n = s->layout->bodies[body].nv, row_count = s->layout->row_count;
    const double *m = s->blocks + s->layout->bodies[body].nv_squares;
    double squares = 0;
    for (size_t k = 0; k < s->uses[body].count; k++) {
        const use u = s->uses[body].items[k];
        if (u.row < row_count ? s->off[u.row] : !s->loads) continue;
        const double *values = (u.row < row_count ? s->rows[u.row] : s->loads[u.row - row_count]).values + u.offset;
        double sum = values[j];
        for (size_t i = 0; i < n; i++)
            if (!s->is_null[i]) sum -= values[i] * m[i * n + j];
        if (offering) mb_span_put(s->span, u.row, sum);
        squares += sum * sum;
    }
    return sqrt(squares);
}

/* The firmly held go first, so that the coordinate which loses is the one that the free motion has most of. */
static size_t search_body(mb_massless *s, size_t body, bool *held)
{
    const mb_body_range *range = &s->layout->bodies[body];
    eliminate(s->blocks + range->nv_squares, range->nv, 0, 3, s->is_null);
    eliminate(s->blocks + range->nv_squares, range->nv, 3, range->nv, s->is_null);
    for (size_t j = 0; j < range->nv; j++)
        s->sizes[j] = s->is_null[j] ? image(s, body, j, false) : -1;
    for (size_t count = 0;;) {
        size_t next = 0;
        for (size_t j = 1; j < range->nv; j++)
            if (s->sizes[j] > s->sizes[next]) next = j;
        if (!(s->sizes[next] >= 0)) return count;
        s->sizes[next] = -1;
        image(s, body, next, true);
        held[range->v + next] = !mb_span_offer(s->span, 1e-3 * TOLERANCE, TOLERANCE);
        count += held[range->v + next];
    }
}

size_t mb_massless_find(mb_massless *search, const mb_row *rows, const bool *off, bool loads_hold, bool *held)
{
    const mb_layout *layout = search->layout;
    memset(held, 0, layout->nv * sizeof *held);
    if (!search->uses) return 0;
    search->rows = rows;
    search->off = off;
    search->loads = loads_hold ? mb_system_load_directions(search->system) : NULL;
    read_mass_blocks(search);
    mb_span_clear(search->span);
    size_t count = 0;
    for (size_t b = 0; b < layout->body_count; b++)
        if (lacks_inertia(&layout->model->bodies.items[b])) count += search_body(search, b, held);
    return count;
}
