/* solver/mechanics/forces.c: the generalised forces, and the rows along which constraints and loads act. */
#include <string.h>

#include "solver/mechanics/kernel.h"

WIDE void kernel_gather_pulls(mb_system *system, const kernel_terms *terms, const double *factors)
{
    memset(system->pulls, 0, system->attachment_count * sizeof *system->pulls);
    lanes *pulls = system->pulls;
    const lanes *vectors = system->vectors;
    for (const kernel_term *term = terms->items, *end = terms->count ? term + terms->count : term; term < end; term++)
        pulls[term->attachment] += factors[term->factor] * (vectors[term->u.plus] - vectors[term->u.minus]);
}

void mb_system_forces(mb_system *system, const double *lambda, double *f, double *gaps)
{
    const mb_layout *layout = &system->layout;
    const double *values = kernel_run_probe(system, system->forces, NULL, lambda);
    const int32_t *results = system->forces->tape.results;
    for (size_t i = 0; gaps && i < layout->row_count; i++)
        gaps[i] = values[results[i]];
    if (gaps) kernel_clear_open_rows(system, gaps);
    for (size_t i = 0; i < system->trial_memories.count; i++)
        layout->memory[system->trial_memories.items[i]] = values[results[layout->row_count + i]];

    kernel_gather_pulls(system, &system->force_terms, values);
    for (size_t b = 0; b < layout->body_count; b++)
        kernel_body_forces(system, b, f + layout->bodies[b].v);
    kernel_subtract_pulls(system, f);
}

WIDE void kernel_sum_form(const mb_system *system, const kernel_form *form, const double *factors, double c_q,
                          double c_v, double *out)
{
    const double of_factor[COLUMNS_KINDS] = {1, c_q, 1, 1}, of_translation[COLUMNS_KINDS] = {1, 1, c_v, c_v};
    const size_t turns = system->rotation->turns;
    const kernel_term *term = form->terms.items;
    for (size_t n = 0; n < form->parts.count; n++) {
        const size_t nv = system->layout.bodies[form->parts.items[n].body].nv;
        const bool has_modes = nv > 3 + turns;
        if (has_modes) memset(out, 0, nv * sizeof *out);
        lanes translation = {0}, turn = {0};
        for (const kernel_term *end = term + form->parts.items[n].term_count; term < end; term++) {
            const kernel_attachment *attachment = &system->attachments[term->attachment];
            const lanes u = of_factor[term->columns] * factors[term->factor] * kernel_vector(system, term->u);
            translation += of_translation[term->columns] * attachment->translation * u;
            turn += mb_each_inner(mb_from_lanes(u), system->columns[term->columns][term->attachment]);
            if (has_modes)
                kernel_add_modal_columns(system, attachment, term->columns, mb_from_lanes(u), out + 3 + turns);
        }
        lanes_store_some(out, translation, 3);
        lanes_store_some(out + 3, turn, turns);
        out += nv;
    }
}

static const mb_row *update_rows(mb_system *system, kernel_rows *rows)
{
    if (rows->fresh) return rows->rows;
    kernel_update_jacobians(system);
    kernel_sum_form(system, &rows->form, kernel_run_probe(system, rows->probe, NULL, NULL), 1, 1, rows->values);
    rows->fresh = true;
    return rows->rows;
}

const mb_row *mb_system_rows(mb_system *system)
{
    const mb_layout *layout = &system->layout;
    const bool fresh = system->constraint_rows.fresh;
    const mb_row *rows = update_rows(system, &system->constraint_rows);
    for (size_t i = 0; !fresh && i < layout->scene->contacts.count; i++) {
        const int32_t r = layout->scene->contacts.items[i].row;
        size_t width = 0;
        for (size_t n = 0; layout->open[r] && n < rows[r].body_count; n++)
            width += layout->bodies[rows[r].bodies[n]].nv;
        memset(rows[r].values, 0, width * sizeof(double));
    }
    return rows;
}

const mb_row *mb_system_load_directions(mb_system *system)
{
    return update_rows(system, &system->load_rows);
}

double mb_system_row_times(const mb_system *system, const mb_row *row, const double *v)
{
    const double *value = row->values;
    double sum = 0;
    for (size_t n = 0; n < row->body_count; n++) {
        const mb_body_range *range = &system->layout.bodies[row->bodies[n]];
        for (size_t k = 0; k < range->nv; k++)
            sum += *value++ * v[range->v + k];
    }
    return sum;
}

void mb_system_add_row(const mb_system *system, const mb_row *row, double factor, double *sum)
{
    const double *value = row->values;
    for (size_t n = 0; n < row->body_count; n++) {
        const mb_body_range *range = &system->layout.bodies[row->bodies[n]];
        for (size_t k = 0; k < range->nv; k++)
            sum[range->v + k] += factor * *value++;
    }
}

mb_wrench mb_system_wrench(const mb_system *system, const mb_row *row, double factor, int32_t body)
{
    const double *values = row->values;
    for (size_t n = 0; n < row->body_count; n++) {
        if (row->bodies[n] == body) {
            const mb_vec3 moment = system->rotation->global_torque(&system->bodies[body].attitude, values + 3);
            return (mb_wrench){mb_scale(factor, mb_vec3_load(values)), mb_scale(factor, moment)};
        }
        values += system->layout.bodies[row->bodies[n]].nv;
    }
    return (mb_wrench){MB_ZERO, MB_ZERO};
}
