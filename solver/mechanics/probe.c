/* solver/mechanics/probe.c: expressions evaluated at the system's state. */
#include <string.h>

#include "solver/mechanics/kernel.h"

static const double *scalar_source(const mb_system *system, const mb_variable *variable)
{
    switch (variable->kind) {
    case MB_INPUT: return &system->layout.inputs[variable->index];
    case MB_MULTIPLIER: return &system->lambda[variable->index];
    case MB_MEMORY: return &system->layout.memory[variable->index];
    default: return &system->t;
    }
}

static void bind_variable(mb_system *system, mb_probe *probe, int32_t slot)
{
    const mb_variable *variable = &system->layout.scene->variables.items[probe->tape.variables[slot]];
    if (variable->kind == MB_PRODUCT) {
        kernel_product *product = ARENA_PUSH(&system->arena, probe->products);
        if (product)
            *product = (kernel_product){slot, kernel_difference_of(system, variable->a),
                                        kernel_difference_of(system, variable->b)};
        probe->needs_accelerations |= variable->a.order == 2 || variable->b.order == 2;
    } else {
        kernel_scalar *scalar = ARENA_PUSH(&system->arena, probe->scalars);
        if (scalar) *scalar = (kernel_scalar){slot, scalar_source(system, variable)};
        probe->needs_multipliers |= variable->kind == MB_MULTIPLIER;
    }
}

mb_probe *mb_system_probe(mb_system *system, const expr *expressions, size_t count)
{
    const mb_scene *scene = system->layout.scene;
    if (mb_scene_exhausted(scene) || scene->attachments.count != system->attachment_count) return NULL;
    mb_probe *probe = ARENA_NEW(&system->arena, mb_probe, 1);
    if (!probe || !expr_tape_compile(&system->arena, expressions, count, &probe->tape)) return NULL;
    for (size_t slot = 0; slot < probe->tape.variable_count; slot++)
        bind_variable(system, probe, (int32_t)slot);
    return system->arena.failed ? NULL : probe;
}

WIDE static void multiply(const mb_system *system, const mb_probe *probe)
{
    double *values = probe->tape.values;
    const lanes *vectors = system->vectors;
    const kernel_product *products = probe->products.items;
    for (size_t i = 0, count = probe->products.count; i < count; i++) {
        const kernel_product *p = &products[i];
        const lanes each = (vectors[p->a.plus] - vectors[p->a.minus]) * (vectors[p->b.plus] - vectors[p->b.minus]);
        values[p->slot] = each[0] + each[1] + each[2];
    }
}

const double *kernel_run_probe(mb_system *system, mb_probe *probe, const double *a, const double *lambda)
{
    double *values = probe->tape.values;
    if (probe->needs_accelerations) kernel_accelerate_attachments(system, a);
    if (probe->needs_multipliers && lambda) memcpy(system->lambda, lambda, system->layout.row_count * sizeof *lambda);
    if (probe->needs_multipliers && !lambda) memset(system->lambda, 0, system->layout.row_count * sizeof *lambda);
    for (size_t i = 0; i < probe->scalars.count; i++)
        values[probe->scalars.items[i].slot] = *probe->scalars.items[i].source;
    multiply(system, probe);
    expr_tape_run(&probe->tape);
    return values;
}

void mb_probe_read(mb_system *system, mb_probe *probe, const double *a, const double *lambda, double *values)
{
    const double *slots = kernel_run_probe(system, probe, a, lambda);
    for (size_t i = 0; i < probe->tape.result_count; i++)
        values[i] = slots[probe->tape.results[i]];
}

void kernel_clear_open_rows(const mb_system *system, double *by_row)
{
    const mb_scene *scene = system->layout.scene;
    for (size_t i = 0; i < scene->contacts.count; i++)
        if (system->layout.open[scene->contacts.items[i].row]) by_row[scene->contacts.items[i].row] = 0;
}

void mb_system_gaps(mb_system *system, double *gaps)
{
    mb_probe_read(system, system->gaps, NULL, NULL, gaps);
    kernel_clear_open_rows(system, gaps);
}

void mb_system_gap_rates(mb_system *system, double *rates)
{
    mb_probe_read(system, system->gap_rates, NULL, NULL, rates);
    kernel_clear_open_rows(system, rates);
}

void mb_system_gap_accelerations(mb_system *system, const double *a, double *second)
{
    mb_probe_read(system, system->gap_accelerations, a, NULL, second);
    kernel_clear_open_rows(system, second);
}

void mb_system_efforts(mb_system *system, double *efforts)
{
    mb_probe_read(system, system->efforts, NULL, NULL, efforts);
}

void mb_system_accept(mb_system *system)
{
    mb_probe_read(system, system->memories, NULL, NULL, system->layout.memory);
}
