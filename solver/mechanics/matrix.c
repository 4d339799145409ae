/* solver/mechanics/matrix.c: the values of the iteration matrix and of the saddle matrix. */
#include <string.h>

#include "solver/mechanics/kernel.h"

static void sum_form(const mb_system *system, const kernel_form *form, const double *factors, double c_q, double c_v,
                     double *row)
{
    for (size_t n = 0; n < form->bodies.count; n++) {
        const mb_body_range *range = &system->layout.bodies[form->bodies.items[n]];
        for (size_t k = 0; k < range->nv; k++)
            row[range->v + k] = 0;
    }
    for (size_t i = 0; i < form->terms.count; i++) {
        const kernel_term *term = &form->terms.items[i];
        const double factor = term->columns == COLUMNS_POSITION ? c_q * factors[term->factor] : factors[term->factor];
        const double translation = term->columns >= COLUMNS_VELOCITY ? c_v : 1;
        kernel_add_columns(&system->attachments[term->attachment], system->columns[term->columns], translation,
                           mb_scale(factor, kernel_vector(system, term->u)), row + term->target);
    }
}

static void subtract_outer(mb_system *system, const kernel_outer *outer)
{
    const int32_t *offset = outer->blocks;
    for (size_t m = 0; m < outer->left.bodies.count; m++) {
        const mb_body_range *rows = &system->layout.bodies[outer->left.bodies.items[m]];
        for (size_t n = 0; n < outer->right.bodies.count; n++) {
            const mb_body_range *columns = &system->layout.bodies[outer->right.bodies.items[n]];
            const double *right = system->right + columns->v;
            double *block = system->values + *offset++;
            for (size_t k = 0; k < rows->nv; k++, block += columns->nv) {
                const double left = system->left[rows->v + k];
                if (left == 0) continue;
                for (size_t l = 0; l < columns->nv; l++)
                    block[l] -= left * right[l];
            }
        }
    }
}

static void subtract_bend(mb_system *system, const kernel_bend *bend, double factor)
{
    const kernel_attachment *pulled = &system->attachments[bend->pulled], *turned = &system->attachments[bend->turned];
    const mb_vec3 *jacobian = system->columns[COLUMNS_JACOBIAN] + pulled->first_column;
    const mb_vec3 *positions = system->columns[COLUMNS_POSITION];
    const int32_t width = bend->width;
    double *block = system->values + bend->block;
    for (int k = 0; pulled->kind == MB_POINT && k < 3; k++)
        kernel_add_columns(turned, positions, 1, mb_scale(-factor, mb_axis(k)), block + k * width);
    for (int32_t k = 0; k < pulled->column_count; k++)
        kernel_add_columns(turned, positions, 1, mb_scale(-factor, jacobian[k]), block + (3 + k) * width);
}

void kernel_subtract_derivatives(mb_system *system, const kernel_derivatives *derivatives, double c_q, double c_v)
{
    const double *factors = derivatives->probe->tape.values;
    for (size_t i = 0; i < derivatives->outers.count; i++) {
        const kernel_outer *outer = &derivatives->outers.items[i];
        sum_form(system, &outer->left, factors, c_q, c_v, system->left);
        sum_form(system, &outer->right, factors, c_q, c_v, system->right);
        subtract_outer(system, outer);
    }
    for (size_t i = 0; i < derivatives->bends.count; i++)
        subtract_bend(system, &derivatives->bends.items[i], c_q * factors[derivatives->bends.items[i].factor]);
}

/* The rotational part of a body's block += factor turn (map), where no map means I. */
static void add_turn_matrix(const mb_system *system, const mb_body_range *range, double factor,
                            const mb_turn_matrix *turn, const double *maps)
{
    const size_t turns = system->rotation->turns, corner = range->nv_squares + 3 * range->nv + 3;
    double *block = system->values + corner;
    for (size_t k = 0; k < turns; k++)
        for (size_t l = 0; l < turns; l++) {
            double sum = maps ? 0 : turn->at[k][l];
            for (size_t j = 0; maps && j < turns; j++)
                sum += turn->at[k][j] * maps[corner + j * range->nv + l];
            block[k * range->nv + l] += factor * sum;
        }
}

static void add_body(mb_system *system, size_t b, const mb_matrix_request *request)
{
    const mb_body *body = &system->layout.model->bodies.items[b];
    const mb_body_range *range = &system->layout.bodies[b];
    const size_t turns = system->rotation->turns;
    for (size_t k = 0; k < 3; k++)
        system->values[range->nv_squares + k * range->nv + k] += request->c_a * body->mass;
    if (range->modes > 0) {
        kernel_add_modal_block(system, b, request);
        return;
    }
    double a[MB_MOST_TURNS] = {0};
    for (size_t k = 0; request->a && k < turns; k++)
        a[k] = request->c_a * request->a[range->v + 3 + k];
    const bool mass_only = request->c_q == 0 && request->c_v == 0;
    mb_inertia_slopes slopes;
    system->rotation->inertia_slopes(&system->bodies[b].attitude, body->inertia, a,
                                     !mass_only && !body->no_gyroscopic_jacobian, &slopes);
    add_turn_matrix(system, range, request->c_a, &slopes.mass, NULL);
    if (mass_only) return;
    add_turn_matrix(system, range, request->velocity_map ? 1 : request->c_v, &slopes.damping, request->velocity_map);
    add_turn_matrix(system, range, request->c_q, &slopes.stiffness, request->tangent);
}

static void subtract_curvature(mb_system *system, const mb_matrix_request *request)
{
    const double *factors = kernel_run_probe(system, system->curvature.probe, NULL, request->lambda);
    kernel_subtract_derivatives(system, &system->curvature, request->c_q, request->c_v);
    kernel_gather_pulls(system, &system->curvature.pulls, factors);
    for (size_t b = 0; b < system->layout.body_count; b++) {
        mb_turn_matrix curvature;
        kernel_pull_curvature(system, b, &curvature);
        add_turn_matrix(system, &system->layout.bodies[b], -request->c_q, &curvature, request->tangent);
        if (system->bodies[b].modal) kernel_subtract_modal_curvature(system, b, request);
    }
}

void mb_system_fill_matrix(mb_system *system, const mb_matrix_request *request)
{
    kernel_rows *rows = &system->constraint_rows;
    rows->fresh = false; /* a caller may have written into them */
    mb_system_rows(system);
    kernel_update_sensitivities(system, request);
    if (request->tangent)
        kernel_sum_rows(system, rows, COLUMNS_POSITION, rows->values + rows->value_count);
    else
        memcpy(rows->values + rows->value_count, rows->values, rows->value_count * sizeof *rows->values);

    memset(system->values, 0, system->block_value_count * sizeof *system->values);
    for (size_t b = 0; b < system->layout.body_count; b++)
        add_body(system, b, request);
    kernel_run_probe(system, system->slopes.probe, NULL, request->lambda);
    kernel_subtract_derivatives(system, &system->slopes, request->c_q, request->c_v);
    if (!request->without_curvature) subtract_curvature(system, request);
}

void mb_system_fill_saddle(mb_system *system)
{
    system->constraint_rows.fresh = false;
    mb_system_rows(system);
    memset(system->values, 0, system->layout.nv_squares * sizeof *system->values);
    for (size_t b = 0; b < system->layout.body_count; b++)
        add_body(system, b, &(mb_matrix_request){.c_a = 1});
}

const mb_matrix *mb_system_matrix(const mb_system *system)
{
    return &system->matrix;
}

const mb_matrix *mb_system_saddle(const mb_system *system)
{
    return &system->saddle;
}
