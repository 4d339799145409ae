/* convert/block_types.c: every kind of block that FreeDyn knows, and the loop that builds them. */
#include "convert/importer.h"

static void display_only(fds_importer *in)
{
    if (in->block->end > in->block->head + 1)
        text_format(&in->left, "%sthe %s block (line %d)", in->left.length ? ", " : "", in->block->type,
                    in->block->head->number);
}

static void skipped_force(fds_importer *in)
{
    const int line = in->block->head->number;
    const char *subtype = in->block->kind->subtype;
    fds_remark_at(in, line, FDS_ANOTHER_MODEL,
                  fds_text(in, "FreeDyn skips every Force %s, so this one does not act", subtype),
                  "it was meant to act, but its law is not in the file; write it as a GenericForce");
    if (in->author)
        fds_beyond_us(in, line, "have a force whose law is unknown",
                      fds_text(in, "the law of a Force %s is not in the file", subtype),
                      "write it as a GenericForce, or leave it out with --reading freedyn");
}

static void skipped_actor(fds_importer *in)
{
    fds_remark_at(in, in->block->head->number, FDS_HARMLESS,
                  "FreeDyn ignores an Actor in a dynamic run, and so it is left out", NULL);
}

static const fds_block_type *const block_types[] = {
    &(const fds_block_type){"Header", NULL, FDS_BODIES, NULL, display_only},
    &(const fds_block_type){"Globals", NULL, FDS_FORCES, NULL, display_only},
    &fds_rigid_body,
    &fds_flexible_body,
    &fds_generic_joint,
    &fds_time_motion,
    &fds_node_joint,
    &fds_gear,
    &fds_gravity,
    &fds_generic_force,
    &fds_generic_torque,
    &fds_rigid_contact,
    &(const fds_block_type){"Force", "ExternalSubroutine", FDS_FORCES,
                            .remedy = "its law is in a Windows library; write it as a GenericForce or GenericTorque, "
                                      "or as an element of your own (docs/extending.md)"},
    &(const fds_block_type){"Force", "TireForce", FDS_FORCES, NULL, skipped_force},
    &(const fds_block_type){"Force", "ModalForceSubroutine", FDS_FORCES, NULL, skipped_force},
    &(const fds_block_type){"Force", "FlexBodyJointForce", FDS_FORCES, NULL, skipped_force},
    &fds_translational_measure,
    &fds_rotational_measure,
    &fds_euler_measure,
    &fds_flex_measure,
    &fds_parameter,
    &fds_spline,
    &(const fds_block_type){"DataObject", "StepFunction", FDS_DATA,
                            .remedy = "FreeDyn cannot load it either; use STEP[...] in the expression"},
    &(const fds_block_type){"Actor", "KinematicActor", FDS_FORCES, NULL, skipped_actor},
    &fds_simulation,
    &fds_hht_solver,
    &fds_hht_negrut_solver,
    &fds_static_solver,
    &(const fds_block_type){"Solver", "Newton", FDS_SETTINGS,
                            .remedy = "it poses the model and simulates nothing; use Solver HHT"},
};

const char *fds_type_named(const char *word, bool forgiving)
{
    const char *types[COUNT_OF(block_types)];
    for (size_t i = 0; i < COUNT_OF(block_types); i++) {
        types[i] = block_types[i]->type;
        if (text_equal(word, types[i])) return types[i];
    }
    return forgiving ? fds_closest(word, types, COUNT_OF(types)) : NULL;
}

const fds_block_type *fds_subtype_named(const char *type, const char *subtype, bool forgiving)
{
    const char *subtypes[COUNT_OF(block_types)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(block_types); i++) {
        const fds_block_type *kind = block_types[i];
        if (!text_equal(kind->type, type)) continue;
        if (!kind->subtype || text_equal(kind->subtype, subtype)) return kind;
        subtypes[count++] = kind->subtype;
    }
    const char *closest = forgiving ? fds_closest(subtype, subtypes, count) : NULL;
    return closest ? fds_subtype_named(type, closest, false) : NULL;
}

static void refuse_unknown_subtype(fds_importer *in, const fds_block *block)
{
    const char *known = "";
    for (size_t i = 0; i < COUNT_OF(block_types); i++)
        if (text_equal(block_types[i]->type, block->type) && block_types[i]->keys)
            known = fds_text(in, "%s%s%s", known, *known ? ", " : "", block_types[i]->subtype);
    fds_error(in, block->head->number, "have a block of an unknown kind",
              fds_text(in, "FreeDyn has no block %s", fds_quote(in, block->head->text)),
              *known ? fds_text(in, "after %s write one of %s", block->type, known) : "take it out");
}

static void refuse_unconverted(fds_importer *in, const fds_block *block)
{
    fds_beyond_us(in, block->head->number, "have a block that cannot be converted",
                  fds_text(in, "%s %s cannot be converted", block->kind->type, block->kind->subtype),
                  block->kind->remedy);
}

static void require_count(fds_importer *in, const char *type, bool several)
{
    int first = 0;
    for (size_t i = 0; i < in->blocks.count; i++) {
        const fds_block *block = &in->blocks.items[i];
        if (!text_equal(block->type, type)) continue;
        if (first && !several)
            fds_error(in, block->head->number, "have a block twice",
                      fds_text(in, "there is a second %s block; the first is at line %d", type, first),
                      "keep one of them");
        if (!first) first = block->head->number;
    }
    if (!first)
        fds_error(in, (int)in->source->raw.count, "lack a block that FreeDyn needs",
                  fds_text(in, "the file ends here, and has no %s block", type),
                  "a FreeDyn model needs at least one Body, one Simulation and one Solver block; check that the file "
                  "is one, and whole");
}

/* `active = no` is read, but switches nothing off. */
static bool is_switched_off(fds_importer *in)
{
    const fds_stage stage = in->block->kind->stage;
    if ((stage != FDS_CONSTRAINTS && stage != FDS_FORCES) || fds_flag(in, "active", FDS_OPTIONAL, true)) return false;
    fds_remark_at(in, fds_line_of(in, "active"), FDS_ANOTHER_MODEL,
                  fds_text(in, "FreeDyn ignores active = no, so this %s acts", in->block->type),
                  "it was meant to be switched off");
    return in->author;
}

static void build(fds_importer *in, const fds_block *block)
{
    in->block = block;
    if (!block->kind->keys) {
        block->kind->build(in);
        return;
    }
    fds_keys_open(in, block);
    if (is_switched_off(in)) return;
    block->kind->build(in);
    fds_keys_close(in);
}

void fds_build_blocks(fds_importer *in)
{
    for (size_t i = 0; i < in->blocks.count; i++)
        if (!in->blocks.items[i].kind) refuse_unknown_subtype(in, &in->blocks.items[i]);
    for (size_t i = 0; i < in->blocks.count; i++)
        if (in->blocks.items[i].kind && !in->blocks.items[i].kind->build) refuse_unconverted(in, &in->blocks.items[i]);
    require_count(in, "Body", true);
    if (in->errors.count == 0) require_count(in, "Simulation", false);
    if (in->errors.count == 0) require_count(in, "Solver", false);
    if (in->errors.count > 0) return;
    for (fds_stage stage = FDS_BODIES; stage < FDS_STAGES; stage++)
        for (size_t i = 0; i < in->blocks.count && !in->arena->failed; i++)
            if (in->blocks.items[i].kind->stage == stage) build(in, &in->blocks.items[i]);
}
