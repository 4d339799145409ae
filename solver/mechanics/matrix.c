/* solver/mechanics/matrix.c: the values of the iteration matrix and of the saddle matrix. */
#include <string.h>

#include "solver/mechanics/kernel.h"

/* row -= factor right */
WIDE_PART void subtract_row(double *row, double factor, const double *right, size_t count)
{
    size_t l = 0;
    for (; l + LANES <= count; l += LANES)
        lanes_store(row + l, lanes_load(row + l) - factor * lanes_load(right + l));
    for (; l < count; l++)
        row[l] -= factor * right[l];
}

WIDE_PART void subtract_block(double *block, const double *left, size_t height, const double *right, size_t width)
{
    for (size_t k = 0; k < height; k++, block += width)
        if (left[k] != 0) subtract_row(block, left[k], right, width);
}

/* The widths of rigid bodies are spelt out, so that their rows need no loop. */
WIDE_PART void subtract_outer(mb_system *system, const kernel_outer *outer)
{
    const int32_t *offset = outer->blocks;
    const double *left = system->left;
    for (size_t m = 0; m < outer->left.parts.count; m++) {
        const size_t height = system->layout.bodies[outer->left.parts.items[m].body].nv;
        const double *right = system->right;
        for (size_t n = 0; n < outer->right.parts.count; n++) {
            const size_t width = system->layout.bodies[outer->right.parts.items[n].body].nv;
            double *block = system->values + *offset++;
            if (width == 6)
                subtract_block(block, left, height, right, 6);
            else if (width == 7)
                subtract_block(block, left, height, right, 7);
            else
                subtract_block(block, left, height, right, width);
            right += width;
        }
        left += height;
    }
}

/* Row k of a block gets u_k^T times the turned attachment's columns by the positions, where u_k is column k of the
 * pulled one's J. Here and below, a fourth lane of 0 is added to whatever follows three turns. */
WIDE_PART void add_bend(const mb_system *system, const kernel_bend *bend, double factor)
{
    const kernel_attachment *pulled = &system->attachments[bend->pulled], *turned = &system->attachments[bend->turned];
    const mb_vec3s *jacobian = &system->columns[COLUMNS_JACOBIAN][bend->pulled];
    const mb_vec3s columns = mb_each_scale(factor, system->columns[COLUMNS_POSITION][bend->turned]);
    const size_t width = (size_t)bend->width, turns = system->rotation->turns;
    double *block = system->values + bend->block, *turning = block + 3 * width;
    if (pulled->kind == MB_POINT) {
        lanes_add(block + 3, columns.x);
        lanes_add(block + width + 3, columns.y);
        lanes_add(block + 2 * width + 3, columns.z);
    }
    for (size_t k = 0; k < turns; k++)
        lanes_add(turning + k * width + 3, mb_each_inner(mb_vec3_of_turn(jacobian, k), columns));
    if (turned->kind != MB_POINT) return;
    for (size_t k = 0; pulled->kind == MB_POINT && k < 3; k++)
        block[k * width + k] += factor;
    for (size_t k = 0; k < turns; k++)
        mb_vec3_store(turning + k * width,
                      mb_add_scaled(mb_vec3_load(turning + k * width), factor, mb_vec3_of_turn(jacobian, k)));
}

/* The rest of that for the modes of either attachment. */
static void add_modal_bend(const mb_system *system, const kernel_bend *bend, double factor)
{
    const kernel_attachment *pulled = &system->attachments[bend->pulled], *turned = &system->attachments[bend->turned];
    const size_t first_mode = 3 + system->rotation->turns;
    for (size_t k = pulled->kind == MB_POINT ? 0 : 3; k < first_mode + (size_t)pulled->modes; k++) {
        const mb_vec3 column =
            k < 3            ? mb_axis((int)k)
            : k < first_mode ? mb_vec3_of_turn(&system->columns[COLUMNS_JACOBIAN][bend->pulled], k - 3)
                             : system->modal_columns[COLUMNS_JACOBIAN][(size_t)pulled->first_mode + k - first_mode];
        const mb_vec3 u = mb_scale(factor, column);
        double *row = system->values + bend->block + k * (size_t)bend->width;
        kernel_add_modal_columns(system, turned, COLUMNS_POSITION, u, row + first_mode);
        if (k < first_mode) continue;
        mb_vec3_store(row, mb_add_scaled(mb_vec3_load(row), turned->translation, u));
        lanes_add(row + 3, mb_each_inner(u, system->columns[COLUMNS_POSITION][bend->turned]));
    }
}

WIDE void kernel_subtract_derivatives(mb_system *system, const kernel_derivatives *derivatives, double c_q, double c_v)
{
    const double *factors = derivatives->probe->tape.values;
    for (size_t i = 0; i < derivatives->outers.count; i++) {
        const kernel_outer *outer = &derivatives->outers.items[i];
        kernel_sum_form(system, &outer->left, factors, c_q, c_v, system->left);
        kernel_sum_form(system, &outer->right, factors, c_q, c_v, system->right);
        subtract_outer(system, outer);
    }
    const kernel_bend *bends = derivatives->bends.items;
    for (size_t i = 0; i < derivatives->bends.count; i++)
        add_bend(system, &bends[i], -c_q * factors[bends[i].factor]);
    for (size_t i = 0; system->layout.has_modes && i < derivatives->bends.count; i++)
        add_modal_bend(system, &bends[i], -c_q * factors[bends[i].factor]);
}

/* The rotational part of a body's block += factor turn (map), where no map means I. */
WIDE_PART void add_turn_matrix(const mb_system *system, const mb_body_range *range, double factor,
                               const mb_turn_matrix *turn, const mb_turn_matrix *map)
{
    const size_t turns = system->rotation->turns, width = range->nv;
    double *corner = system->values + range->nv_squares + 3 * width + 3;
    for (size_t k = 0; k < turns; k++)
        lanes_add(corner + k * width, factor * (map ? mb_map_turns(turn->at[k], map) : turn->at[k]));
}

WIDE static void add_body(mb_system *system, size_t b, const mb_matrix_request *request)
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
    const kernel_body *on = &system->bodies[b];
    double a[MB_MOST_TURNS] = {0};
    if (request->a) lanes_store(a, request->c_a * lanes_load_some(request->a + range->v + 3, turns));
    const bool mass_only = request->c_q == 0 && request->c_v == 0;
    mb_inertia_slopes slopes;
    system->rotation->inertia_slopes(&on->attitude, body->inertia, a, !mass_only && !body->no_gyroscopic_jacobian,
                                     &slopes);
    add_turn_matrix(system, range, request->c_a, &slopes.mass, NULL);
    if (mass_only) return;
    add_turn_matrix(system, range, request->velocity_map ? 1 : request->c_v, &slopes.damping,
                    request->velocity_map ? &on->velocity_map : NULL);
    if (!system->rotation->diagonal_mass) /* otherwise the inertia does not depend on the positions */
        add_turn_matrix(system, range, request->c_q, &slopes.stiffness, request->tangent ? &on->tangent : NULL);
}

WIDE static void subtract_curvature(mb_system *system, const mb_matrix_request *request)
{
    const double *factors = kernel_run_probe(system, system->curvature.probe, NULL, request->lambda);
    kernel_subtract_derivatives(system, &system->curvature, request->c_q, request->c_v);
    kernel_gather_pulls(system, &system->curvature.pulls, factors);
    for (size_t b = 0; b < system->layout.body_count; b++) {
        mb_turn_matrix curvature;
        kernel_pull_curvature(system, b, &curvature);
        add_turn_matrix(system, &system->layout.bodies[b], -request->c_q, &curvature,
                        request->tangent ? &system->bodies[b].tangent : NULL);
        if (system->bodies[b].modal) kernel_subtract_modal_curvature(system, b, request);
    }
}

/* B T differs from B in the turns alone. */
WIDE static void apply_tangent(const mb_system *system, const kernel_form *rows, double *values)
{
    const size_t turns = system->rotation->turns;
    for (size_t n = 0; n < rows->parts.count; n++) {
        const int32_t body = rows->parts.items[n].body;
        lanes_store_some(values + 3, mb_map_turns(lanes_load_some(values + 3, turns), &system->bodies[body].tangent),
                         turns);
        values += system->layout.bodies[body].nv;
    }
}

void mb_system_fill_matrix(mb_system *system, const mb_matrix_request *request)
{
    kernel_rows *rows = &system->constraint_rows;
    rows->fresh = false; /* a caller may have written into them */
    mb_system_rows(system);
    kernel_update_sensitivities(system, request);
    memcpy(rows->values + rows->value_count, rows->values, rows->value_count * sizeof *rows->values);
    if (request->tangent) apply_tangent(system, &rows->form, rows->values + rows->value_count);

    memset(system->values, 0, system->block_value_count * sizeof *system->values);
    for (size_t b = 0; b < system->layout.body_count; b++)
        add_body(system, b, request);
    kernel_run_probe(system, system->slopes.probe, NULL, request->lambda);
    kernel_subtract_derivatives(system, &system->slopes, request->c_q, request->c_v);
    if (!request->without_curvature) subtract_curvature(system, request);
}

void mb_system_fill_saddle(mb_system *system)
{
    mb_system_fill_mass(system);
    mb_system_rows(system);
}

void mb_system_fill_mass(mb_system *system)
{
    system->constraint_rows.fresh = false;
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
