/* solver/mechanics/pattern.c: which entries of the matrices can ever differ from 0. The values at a state would not
 * tell, since a model starts aligned with the axes. So the matrices are assembled once with unrelated numbers standing
 * in for everything that depends on the state; an entry that is still 0 is so by its structure. */
#include "solver/mechanics/kernel.h"

typedef ARENA_LIST(mb_entry) entry_list;

/* In [1, 2), from Knuth's linear congruential generator. */
static double stand_in(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return 1 + (double)(*seed >> 11) * 0x1p-53;
}

static mb_vec3 stand_in_vector(uint64_t *seed)
{
    const double x = stand_in(seed), y = stand_in(seed), z = stand_in(seed);
    return (mb_vec3){x, y, z};
}

static void stand_in_for_attachments(mb_system *system, uint64_t *seed)
{
    for (size_t i = 0; i < system->attachment_count; i++) {
        const kernel_attachment *attachment = &system->attachments[i];
        for (size_t order = 0; attachment->body != MB_GROUND && order < 3; order++)
            system->vectors[order * system->attachment_count + i] = mb_to_lanes(stand_in_vector(seed));
        const bool is_centre = attachment->kind == MB_POINT && mb_norm(attachment->local) == 0 &&
                               !system->layout.scene->attachments.items[i].node;
        for (size_t kind = 0; !is_centre && kind < COLUMNS_KINDS; kind++) {
            mb_vec3s *columns = &system->columns[kind][i];
            for (size_t k = 0; k < system->rotation->turns; k++) {
                columns->x[k] = stand_in(seed);
                columns->y[k] = stand_in(seed);
                columns->z[k] = stand_in(seed);
            }
            for (int32_t j = 0; j < attachment->modes; j++)
                system->modal_columns[kind][attachment->first_mode + j] = stand_in_vector(seed);
        }
    }
}

/* Swaps the results of a probe, its constants too, for stand-ins. Gives what they were; NULL without memory. */
static double *stand_in_for_results(const mb_probe *probe, arena *scratch, uint64_t *seed)
{
    const expr_tape *tape = &probe->tape;
    double *kept = ARENA_NEW(scratch, double, tape->result_count);
    for (size_t i = 0; kept && i < tape->result_count; i++)
        kept[i] = tape->values[tape->results[i]];
    for (size_t i = 0; kept && i < tape->result_count; i++)
        tape->values[tape->results[i]] = stand_in(seed);
    return kept;
}

static bool assemble_stand_ins(mb_system *system)
{
    uint64_t seed = 1;
    arena scratch = {0};
    const mb_probe *const probes[] = {system->constraint_rows.probe, system->slopes.probe, system->curvature.probe};
    const double *kept[COUNT_OF(probes)];
    stand_in_for_attachments(system, &seed);
    for (size_t p = 0; p < COUNT_OF(probes); p++)
        kept[p] = stand_in_for_results(probes[p], &scratch, &seed);

    const double c_q = stand_in(&seed), c_v = stand_in(&seed);
    const kernel_rows *rows = &system->constraint_rows;
    kernel_sum_form(system, &rows->form, rows->probe->tape.values, 1, 1, rows->values);
    kernel_subtract_derivatives(system, &system->slopes, c_q, c_v);
    kernel_subtract_derivatives(system, &system->curvature, c_q, c_v);

    for (size_t p = 0; p < COUNT_OF(probes); p++)
        for (size_t i = 0; kept[p] && i < probes[p]->tape.result_count; i++)
            probes[p]->tape.values[probes[p]->tape.results[i]] = kept[p][i];
    const bool complete = !scratch.failed;
    arena_free(&scratch);
    return complete;
}

static void add_entry(mb_system *system, entry_list *entries, size_t row, size_t column, size_t source)
{
    mb_entry *entry = ARENA_PUSH(&system->arena, *entries);
    if (entry) *entry = (mb_entry){(int32_t)row, (int32_t)column, (int32_t)source};
}

typedef enum { NO_INERTIA, MOVING_INERTIA, MASS } inertia_entry;

/* Whether a body's own inertia reaches an entry of its block: through the mass, or only through the velocities. */
static inertia_entry inertia_at(const mb_system *system, int32_t body, size_t k, size_t l)
{
    if (k == l) return MASS;
    if (k < 3 || l < 3) return NO_INERTIA;
    const mb_flexible *flexible = system->layout.model->bodies.items[body].flexible;
    if (!flexible) return system->rotation->diagonal_mass ? MOVING_INERTIA : MASS;
    const size_t first_mode = 3 + system->rotation->turns;
    if (k < first_mode && l < first_mode) return MASS;
    if (k < first_mode || l < first_mode) return flexible->couplings ? MASS : MOVING_INERTIA;
    return flexible->couplings || flexible->curvatures ? MOVING_INERTIA : NO_INERTIA;
}

static void add_block(mb_system *system, const kernel_block *block, entry_list *all, entry_list *saddle)
{
    const mb_body_range *rows = &system->layout.bodies[block->row_body];
    const mb_body_range *columns = &system->layout.bodies[block->column_body];
    const bool own = block->row_body == block->column_body;
    for (size_t k = 0; k < rows->nv; k++)
        for (size_t l = 0; l < columns->nv; l++) {
            const size_t source = (size_t)block->offset + k * columns->nv + l;
            const inertia_entry inertia = own ? inertia_at(system, block->row_body, k, l) : NO_INERTIA;
            if (inertia == MASS) add_entry(system, saddle, rows->v + k, columns->v + l, source);
            if (inertia != NO_INERTIA || system->values[source] != 0)
                add_entry(system, all, rows->v + k, columns->v + l, source);
        }
}

static void add_constraint(mb_system *system, size_t index, entry_list *all, entry_list *saddle)
{
    const mb_row *row = &system->constraint_rows.rows[index];
    const size_t multiplier = system->layout.nv + index;
    size_t source = (size_t)(row->values - system->values);
    for (size_t n = 0; n < row->body_count; n++) {
        const mb_body_range *range = &system->layout.bodies[row->bodies[n]];
        for (size_t k = 0; k < range->nv; k++, source++) {
            if (system->values[source] == 0) continue;
            add_entry(system, all, range->v + k, multiplier, source);
            add_entry(system, all, multiplier, range->v + k, source + system->constraint_rows.value_count);
            add_entry(system, saddle, range->v + k, multiplier, source);
            add_entry(system, saddle, multiplier, range->v + k, source);
        }
    }
}

bool kernel_find_patterns(mb_system *system)
{
    if (!assemble_stand_ins(system)) return false;
    entry_list all = {0}, saddle = {0};
    for (size_t i = 0; i < system->blocks.count; i++)
        add_block(system, &system->blocks.items[i], &all, &saddle);
    for (size_t i = 0; i < system->layout.row_count; i++)
        add_constraint(system, i, &all, &saddle);
    const size_t size = system->layout.nv + system->layout.row_count;
    system->matrix = (mb_matrix){size, all.count, all.items, system->values};
    system->saddle = (mb_matrix){size, saddle.count, saddle.items, system->values};
    return !system->arena.failed;
}
