/* solver/mechanics/forces.c: the generalised forces, and the rows along which constraints and loads act. */
#include <string.h>

#include "solver/mechanics/kernel.h"

void kernel_gather_pulls(mb_system *system, const kernel_terms *terms, const double *factors)
{
    memset(system->pulls, 0, system->attachment_count * sizeof *system->pulls);
    for (size_t i = 0; i < terms->count; i++) {
        const kernel_term *term = &terms->items[i];
        mb_vec3 *pull = &system->pulls[term->attachment];
        *pull = mb_add_scaled(*pull, factors[term->factor], kernel_vector(system, term->u));
    }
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
    for (size_t b = 0; b < layout->body_count; b++) {
        kernel_body_forces(system, b, f + layout->bodies[b].v);
        kernel_subtract_pulls(system, b, f + layout->bodies[b].v);
    }
}

void kernel_sum_rows(const mb_system *system, const kernel_rows *rows, kernel_columns columns, double *values)
{
    const double *factors = rows->probe->tape.values;
    memset(values, 0, rows->value_count * sizeof *values);
    for (size_t i = 0; i < rows->terms.count; i++) {
        const kernel_term *term = &rows->terms.items[i];
        kernel_add_columns(&system->attachments[term->attachment], system->columns[columns], 1,
                           mb_scale(factors[term->factor], kernel_vector(system, term->u)), values + term->target);
    }
}

static const mb_row *update_rows(mb_system *system, kernel_rows *rows)
{
    if (rows->fresh) return rows->rows;
    kernel_update_jacobians(system);
    kernel_run_probe(system, rows->probe, NULL, NULL);
    kernel_sum_rows(system, rows, COLUMNS_JACOBIAN, rows->values);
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
