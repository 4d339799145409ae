/* solver/mechanics/deformation.c: what the modes add to a vector at a node. In the body's axes it is s = s0 + S eta.
 * Once that is in `local`, attachments.c treats it as rigid, and only the terms in S itself remain for this file. */
#include "solver/mechanics/kernel.h"

/* Where a body's modes start among its velocities. */
static size_t first_mode(const mb_system *system)
{
    return 3 + system->rotation->turns;
}

void kernel_deform(mb_system *system, size_t body, const double *eta)
{
    const kernel_body *on = &system->bodies[body];
    const double *rates = system->v + system->layout.bodies[body].v + first_mode(system);
    for (size_t n = 0; n < on->modal->node_count; n++) {
        kernel_node *node = &on->modal->nodes[n];
        system->attachments[node->attachment].local =
            mb_add(node->rest, mb_superpose(node->shapes, eta, on->modal->count));
        node->rate = mb_superpose(node->shapes, rates, on->modal->count);
    }
}

/* A S deta/dt */
void kernel_add_deformation_rates(mb_system *system, const kernel_body *on)
{
    for (size_t n = 0; n < on->modal->node_count; n++) {
        const kernel_node *node = &on->modal->nodes[n];
        system->vectors[system->attachment_count + (size_t)node->attachment] +=
            mb_to_lanes(mb_apply(on->attitude.axes, node->rate));
    }
}

/* 2 dA/dt S deta/dt + A S d2eta/dt2 */
void kernel_add_deformation_accelerations(mb_system *system, const kernel_body *on, const double *a)
{
    for (size_t n = 0; n < on->modal->node_count; n++) {
        const kernel_node *node = &on->modal->nodes[n];
        lanes *sum = &system->vectors[2 * system->attachment_count + (size_t)node->attachment];
        *sum += 2 * mb_to_lanes(mb_apply(on->attitude.axes_rate, node->rate));
        if (a)
            *sum += mb_to_lanes(
                mb_apply(on->attitude.axes, mb_superpose(node->shapes, a + first_mode(system), on->modal->count)));
    }
}

static mb_vec3 *modal_columns(const mb_system *system, kernel_columns kind, const kernel_node *node)
{
    return system->modal_columns[kind] + system->attachments[node->attachment].first_mode;
}

/* A S */
void kernel_update_modal_jacobians(mb_system *system, const kernel_body *on)
{
    for (size_t n = 0; n < on->modal->node_count; n++) {
        const kernel_node *node = &on->modal->nodes[n];
        mb_vec3 *columns = modal_columns(system, COLUMNS_JACOBIAN, node);
        for (size_t j = 0; j < on->modal->count; j++)
            columns[j] = mb_apply(on->attitude.axes, node->shapes[j]);
    }
}

/* The rate gains dA/dt S through eta, and A_k S deta/dt through the rotation. */
void kernel_sense_deformation(mb_system *system, size_t body, const mb_matrix_request *request)
{
    const kernel_body *on = &system->bodies[body];
    const mb_turn_matrix tangent = kernel_turn_map(system, body, request->tangent, 1);
    for (size_t n = 0; n < on->modal->node_count; n++) {
        const kernel_node *node = &on->modal->nodes[n];
        const kernel_attachment *attachment = &system->attachments[node->attachment];
        const mb_vec3 *jacobian = modal_columns(system, COLUMNS_JACOBIAN, node);
        for (size_t j = 0; j < on->modal->count; j++)
            modal_columns(system, COLUMNS_POSITION, node)[j] = jacobian[j];
        if (!attachment->rated) continue;
        for (size_t j = 0; j < on->modal->count; j++) {
            const mb_vec3 through_v = mb_scale(request->c_v, jacobian[j]);
            modal_columns(system, COLUMNS_VELOCITY, node)[j] = through_v;
            modal_columns(system, COLUMNS_RATE, node)[j] =
                mb_add_scaled(through_v, request->c_q, mb_apply(on->attitude.axes_rate, node->shapes[j]));
        }
        mb_vec3s *by_turn = &system->columns[COLUMNS_RATE][node->attachment];
        *by_turn = mb_each_add_scaled(*by_turn, request->c_q,
                                      mb_each_map(mb_each_apply(&on->attitude.slopes, node->rate), &tangent));
    }
}

/* (A S)^T force */
void kernel_subtract_modal_pulls(const mb_system *system, const kernel_body *on, double *sum)
{
    for (size_t n = 0; n < on->modal->node_count; n++) {
        const kernel_node *node = &on->modal->nodes[n];
        const mb_vec3 force = mb_apply_transposed(on->attitude.axes, mb_from_lanes(system->pulls[node->attachment]));
        for (size_t j = 0; j < on->modal->count; j++)
            sum[first_mode(system) + j] -= mb_inner(force, node->shapes[j]);
    }
}

/* force . A_k S_j is the derivative of the torque k by the mode j, and of the modal force j by the turn k. */
void kernel_subtract_modal_curvature(mb_system *system, size_t body, const mb_matrix_request *request)
{
    const kernel_body *on = &system->bodies[body];
    const mb_body_range *range = &system->layout.bodies[body];
    const size_t turns = system->rotation->turns, first = first_mode(system);
    const mb_turn_matrix tangent = kernel_turn_map(system, body, request->tangent, 1);
    double *block = system->values + range->nv_squares;
    for (size_t n = 0; n < on->modal->node_count; n++) {
        const kernel_node *node = &on->modal->nodes[n];
        for (size_t k = 0; k < turns; k++) {
            const mb_vec3 force = mb_apply_transposed(mb_mat3_of_turn(&on->attitude.slopes, k),
                                                      mb_from_lanes(system->pulls[node->attachment]));
            for (size_t j = 0; j < on->modal->count; j++) {
                const double slope = request->c_q * mb_inner(force, node->shapes[j]);
                block[(3 + k) * range->nv + first + j] -= slope;
                for (size_t l = 0; l < turns; l++)
                    block[(first + j) * range->nv + 3 + l] -= slope * tangent.at[k][l];
            }
        }
    }
}

/* A point moves with the node's translations. A direction b turns with its small rotations, by psi x b. */
bool kernel_find_nodes(mb_system *system, kernel_body *on)
{
    kernel_modal *modal = on->modal;
    modal->nodes = ARENA_NEW(&system->arena, kernel_node, on->attachment_count);
    for (size_t n = 0; modal->nodes && n < on->attachment_count; n++) {
        const mb_attachment *from = &system->layout.scene->attachments.items[on->attachments[n]];
        mb_vec3 *shapes = from->node ? ARENA_NEW(&system->arena, mb_vec3, modal->count) : NULL;
        if (!shapes) continue;
        for (size_t j = 0; j < modal->count; j++)
            shapes[j] =
                from->kind == MB_POINT ? from->node->translations[j] : mb_cross(from->node->rotations[j], from->local);
        modal->nodes[modal->node_count++] = (kernel_node){on->attachments[n], shapes, from->local};
    }
    return !system->arena.failed;
}
