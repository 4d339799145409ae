#include "solver/events/impact.h"

#include "solver/events/complementarity.h"
#include "solver/linear/vector.h"

#define REST_SHARE 1e-6
#define MOST_ROUNDS 100
#define MOST_TOUCHING 1000
#define STILL 1e-9 /* of the speeds that make up a gap's rate */

/* A contact that touches. */
typedef struct {
    size_t index;
    mb_row normal;
    double rate, speed; /* u, and the size of its terms */
    double pressure;    /* the force that would hold it shut; 0 if it opens by itself */
    double restitution; /* in this round */
    bool locked;        /* the joints leave its gap no freedom */
} member;

typedef struct impact_workspace {
    mb_saddle *saddle;
    mb_system *system;
    const mb_layout *layout;
    mb_probe *gaps, *accelerations;
    double *sample, *normals, *energies;
    member *members;
    size_t capacity;
    mb_complementarity problem; /* over the members */
} workspace;

const mb_element *mb_contact_element(const mb_scene *scene, size_t contact)
{
    return &scene->model->elements.items[scene->rows.items[scene->contacts.items[contact].row].element];
}

static size_t row_width(const mb_layout *layout, const mb_row *row)
{
    size_t width = 0;
    for (size_t n = 0; n < row->body_count; n++)
        width += layout->bodies[row->bodies[n]].nv;
    return width;
}

static mb_contact describe(const model_islands *islands, mb_scene *scene, size_t index)
{
    const mb_scene_contact *declared = &scene->contacts.items[index];
    const size_t island = island_of_element(islands, mb_contact_element(scene, index));
    double length = fmax(islands->of[island].length, declared->size);
    if (length == 0) length = fabs(mb_value_at(scene, declared->gap, 0));
    return (mb_contact){.island = island,
                        .length = scene->rows.items[declared->row].angular || length == 0 ? 1 : length};
}

bool mb_impacts_create(mb_saddle *saddle, arena *a, mb_impacts *out)
{
    mb_system *system = mb_saddle_system(saddle);
    const mb_layout *layout = mb_system_layout(system);
    mb_scene *scene = layout->scene;
    const size_t count = scene->contacts.count;
    workspace *w = ARENA_NEW(a, workspace, 1);
    expr *values = ARENA_NEW(a, expr, 3 * count);
    *out = (mb_impacts){.count = count, .contacts = ARENA_NEW(a, mb_contact, count), .work = w};
    if (a->failed || !islands_find(a, layout->model, &out->islands)) return false;
    size_t width = 0;
    for (size_t i = 0; i < count; i++) {
        out->contacts[i] = describe(&out->islands, scene, i);
        values[i] = scene->contacts.items[i].gap;
        values[count + i] = mb_rate(scene, values[i]);
        values[2 * count + i] = mb_rate(scene, values[count + i]);
        width += row_width(layout, &mb_system_rows(system)[scene->contacts.items[i].row]);
    }
    const size_t capacity = count < MOST_TOUCHING ? count : MOST_TOUCHING;
    out->kinetic = ARENA_NEW(a, double, out->islands.count);
    *w = (workspace){.saddle = saddle,
                     .system = system,
                     .layout = layout,
                     .gaps = mb_system_probe(system, values, 2 * count),
                     .accelerations = mb_system_probe(system, values + 2 * count, count),
                     .sample = ARENA_NEW(a, double, 2 * count),
                     .normals = ARENA_NEW(a, double, width),
                     .energies = ARENA_NEW(a, double, out->islands.count),
                     .members = ARENA_NEW(a, member, capacity),
                     .capacity = capacity};
    return mb_complementarity_allocate(a, capacity, &w->problem) && w->gaps && w->accelerations;
}

void mb_impacts_read(const mb_impacts *impacts, double *sample)
{
    mb_probe_read(impacts->work->system, impacts->work->gaps, NULL, NULL, sample);
}

void mb_impacts_read_accelerations(const mb_impacts *impacts, const double *a, double *second)
{
    mb_probe_read(impacts->work->system, impacts->work->accelerations, a, NULL, second);
}

void mb_impacts_note_energy(mb_impacts *impacts, const double *v)
{
    const workspace *w = impacts->work;
    double *momentum = mb_saddle_vector(w->saddle);
    vector_zero(momentum, w->layout->nv);
    vector_zero(w->energies, impacts->islands.count);
    mb_system_add_inertia(w->system, 1, v, momentum);
    for (size_t b = 0; b < w->layout->body_count; b++) {
        const mb_body_range *range = &w->layout->bodies[b];
        w->energies[impacts->islands.of_body[b]] += vector_inner(v + range->v, momentum + range->v, range->nv) / 2;
    }
    for (size_t i = 0; i < impacts->islands.count; i++)
        impacts->kinetic[i] = fmax(impacts->kinetic[i], w->energies[i]);
}

static mb_status fail(const workspace *w, size_t contact, double t, const char *what, const char *remedy, diag *d)
{
    const mb_element *element = mb_contact_element(w->layout->scene, contact);
    diag_error(d, element->where, "at t = %.9g \"%s\" %s", t, element->name, what);
    diag_remedy(d, "%s", remedy);
    diag_cause(d, "have an impact that cannot be resolved");
    return MB_FAILED;
}

static void set_open(const workspace *w, size_t contact, bool open)
{
    const int32_t row = w->layout->scene->contacts.items[contact].row;
    w->layout->open[row] = mb_saddle_rows_off(w->saddle)[row] = open;
}

/* Lists the contacts that touch, with copies of their rows, and opens them all. */
static mb_status gather(mb_impacts *impacts, const mb_motion *motion, double touch, diag *d)
{
    workspace *w = impacts->work;
    const mb_scene_contact *declared = w->layout->scene->contacts.items;
    mb_system_set(w->system, motion->t, motion->q, motion->v);
    mb_impacts_read(impacts, w->sample);
    w->problem.count = 0;
    for (size_t i = 0; i < impacts->count; i++) {
        mb_contact *c = &impacts->contacts[i];
        const bool closed = !w->layout->open[declared[i].row];
        *c = (mb_contact){c->island, c->length, .touching = closed || w->sample[i] <= touch * c->length,
                          .gap = w->sample[i], .rate = closed ? 0 : w->sample[impacts->count + i]};
        if (!c->touching) continue;
        if (w->problem.count == w->capacity)
            return fail(w, i, motion->t, "is one of over 1000 rigid contacts that touch", "use the type `contact`", d);
        w->members[w->problem.count++] = (member){.index = i, .rate = c->rate};
        set_open(w, i, false);
    }
    mb_system_set(w->system, motion->t, motion->q, motion->v);
    double *room = w->normals;
    for (member *m = w->members; m < w->members + w->problem.count; m++) {
        m->normal = mb_system_rows(w->system)[declared[m->index].row];
        vector_copy(room, m->normal.values, row_width(w->layout, &m->normal));
        m->normal.values = room;
        room += row_width(w->layout, &m->normal);
    }
    for (size_t k = 0; k < w->problem.count; k++)
        set_open(w, w->members[k].index, true);
    return MB_OK;
}

/* Sets the member's speed, and returns about what W_ii would be without any joint. */
static double measure_member(const workspace *w, member *m, const double *v)
{
    const double *values = m->normal.values;
    double mobility = 0;
    m->speed = fabs(m->rate);
    for (size_t n = 0; n < m->normal.body_count; n++) {
        const mb_body *body = &w->layout->model->bodies.items[m->normal.bodies[n]];
        const mb_body_range *range = &w->layout->bodies[m->normal.bodies[n]];
        const double force = vector_length(values, 3), moment = vector_length(values + 3, range->nv - 3);
        m->speed += force * vector_length(v + range->v, 3) + moment * vector_length(v + range->v + 3, range->nv - 3);
        if (body->mass > 0) mobility += force * force / body->mass;
        if (mb_norm(body->inertia) > 0) mobility += moment * moment / mb_norm(body->inertia);
        values += range->nv;
    }
    return mobility;
}

/* W, from the saddle's factors. */
static void find_coupling(mb_impacts *impacts, const double *v)
{
    workspace *w = impacts->work;
    const size_t count = w->problem.count;
    double *z = mb_saddle_vector(w->saddle);
    for (size_t j = 0; j < count; j++) {
        member *m = &w->members[j];
        vector_zero(z, w->layout->nv + w->layout->row_count);
        mb_system_add_row(w->system, &m->normal, 1, z);
        mb_saddle_solve(w->saddle, z);
        for (size_t i = 0; i <= j; i++)
            w->problem.w[i * count + j] = w->problem.w[j * count + i] =
                mb_system_row_times(w->system, &w->members[i].normal, z);
        const double own = w->problem.w[j * (count + 1)];
        m->locked = !(own > 1e-14 * measure_member(w, m, v));
        impacts->contacts[m->index].mass = m->locked ? 0 : 1 / own;
    }
}

static bool is_still(const member *m)
{
    return fabs(m->rate) <= STILL * m->speed;
}

/* The same problem for forces in place of impulses, from accelerations `a` without any contact. */
static bool find_forces(workspace *w, const double *a, bool of_still_only)
{
    mb_probe_read(w->system, w->accelerations, a, NULL, w->sample);
    for (size_t k = 0; k < w->problem.count; k++) {
        const member *m = &w->members[k];
        w->problem.b[k] = m->locked || (of_still_only && !is_still(m)) ? INFINITY : w->sample[m->index];
    }
    return mb_complementarity_solve(&w->problem);
}

/* A contact without force counts as pressed if others bear the load for it, as three legs of a table do for the fourth.
 */
static void find_pressures(workspace *w, const double *a)
{
    const bool solved = find_forces(w, a, false);
    for (size_t k = 0; solved && k < w->problem.count; k++) {
        double size;
        const double slack = w->problem.b[k] + mb_complementarity_response(&w->problem, k, &size);
        if (slack <= STILL * size) w->members[k].pressure = size / w->problem.w[k * (w->problem.count + 1)];
    }
}

/* Infinitely many impacts would follow in a finite time, so a pressed contact whose rebound is negligible gets none. */
static double restitution_of(const mb_impacts *impacts, const member *m)
{
    const mb_contact *c = &impacts->contacts[m->index];
    const double e = impacts->work->layout->scene->contacts.items[m->index].restitution;
    const double rebound = c->mass * (e * m->rate) * (e * m->rate) / 2;
    const double least = fmax(REST_SHARE * impacts->kinetic[c->island], 2 * MB_GRAZE * c->length * m->pressure);
    return is_still(m) || (m->pressure > 0 && rebound < least) ? 0 : e;
}

static const member *first_approaching(const workspace *w)
{
    for (const member *m = w->members; m < w->members + w->problem.count; m++)
        if (m->rate < 0 && !is_still(m)) return m;
    return NULL;
}

/* The loss is p times the mean of the rates before and after. A plastic round takes in the separating contacts too. */
static bool strike_once(mb_impacts *impacts, bool plastic)
{
    workspace *w = impacts->work;
    for (size_t k = 0; k < w->problem.count; k++) {
        member *m = &w->members[k];
        m->restitution = plastic ? 0 : restitution_of(impacts, m);
        const bool left_out = m->locked || (!plastic && m->rate > 0 && !is_still(m));
        w->problem.b[k] = left_out ? INFINITY : (1 + m->restitution) * m->rate;
    }
    if (!mb_complementarity_solve(&w->problem)) return false;
    for (size_t k = 0; k < w->problem.count; k++) {
        member *m = &w->members[k];
        mb_contact *c = &impacts->contacts[m->index];
        double size;
        c->hit = c->hit || (m->rate < 0 && !is_still(m));
        c->impulse += w->problem.p[k];
        c->loss -= w->problem.p[k] * (1 - m->restitution) * m->rate / 2;
        m->rate += mb_complementarity_response(&w->problem, k, &size);
        m->speed = fmax(m->speed, size);
    }
    return true;
}

static mb_status strike(mb_impacts *impacts, mb_motion *motion, diag *d)
{
    workspace *w = impacts->work;
    for (int round = 0; first_approaching(w); round++) {
        const member *m = first_approaching(w);
        if (m->locked || round > MOST_ROUNDS || !strike_once(impacts, round == MOST_ROUNDS))
            return fail(w, m->index, motion->t, "is hit, but joints, drivers or other contacts forbid it to give way",
                        "keep prescribed motions clear of it, or use a `contact`, which is compliant", d);
    }
    double *change = mb_saddle_vector(w->saddle);
    vector_zero(change, w->layout->nv + w->layout->row_count);
    for (const member *m = w->members; m < w->members + w->problem.count; m++)
        mb_system_add_row(w->system, &m->normal, impacts->contacts[m->index].impulse, change);
    mb_saddle_solve(w->saddle, change);
    vector_add(motion->v, 1, change, w->layout->nv);
    return mb_accelerations(w->saddle, motion, d);
}

/* A row keeps the gap at which it closes: pushing an overlap out would add energy. */
static mb_status close_pressed(mb_impacts *impacts, mb_motion *motion, diag *d)
{
    workspace *w = impacts->work;
    if (!find_forces(w, motion->a, true))
        return fail(w, w->members[0].index, motion->t, "is jammed against other contacts",
                    "keep prescribed motions clear of it, or use a `contact`, which is compliant", d);
    for (size_t k = 0; k < w->problem.count; k++) {
        const size_t i = w->members[k].index;
        impacts->contacts[i].resting = is_still(&w->members[k]);
        if (w->problem.p[k] == 0) continue;
        set_open(w, i, false);
        w->layout->memory[w->layout->scene->contacts.items[i].offset] = impacts->contacts[i].gap;
    }
    return w->problem.active_count > 0 ? mb_accelerations(w->saddle, motion, d) : MB_OK;
}

mb_status mb_impacts_resolve(mb_impacts *impacts, mb_motion *motion, double touch, diag *d)
{
    workspace *w = impacts->work;
    mb_status status = gather(impacts, motion, touch, d);
    if (status == MB_OK) status = mb_accelerations(w->saddle, motion, d);
    if (status != MB_OK || w->problem.count == 0) return status;
    mb_impacts_note_energy(impacts, motion->v);
    find_coupling(impacts, motion->v);
    if (first_approaching(w)) {
        find_pressures(w, motion->a);
        status = strike(impacts, motion, d);
    }
    return status == MB_OK ? close_pressed(impacts, motion, d) : status;
}
