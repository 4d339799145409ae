/* convert/blocks/load.c: forces and torques with a law. */
#include <float.h>

#include "base/number.h"
#include "convert/expression.h"

enum { SPACE_FIXED, BODY_FIXED, LINE_OF_SIGHT };

static const char *const force_keys[] = {"BodyIDs",
                                         "PointOfApplication_Body1",
                                         "PointOfApplication_Body2",
                                         "ForceDirectionType",
                                         "ForceDirection",
                                         "ForceExpression",
                                         NULL};
static const char *const torque_keys[] = {"BodyIDs", "AxisType", "Axis", "TorqueExpression", NULL};

/* FreeDyn never normalises a direction: within 1e-5 of length 1 it scales the load, further off there is none.
 * Returns the law with that factor. */
static fds_term *put_direction(fds_importer *in, doc_node *load, const char *key, const char *from, fds_term *law)
{
    const double tolerance = 1e-5;
    const mb_vec3 direction = fds_vector(in, from, FDS_REQUIRED);
    const double length = mb_norm(direction);
    fds_put_vector(in, load, key, from, length > 0 ? direction : mb_axis(0));
    if (fabs(length - 1) <= 2 * DBL_EPSILON) return law;
    if (fabs(length - 1) < tolerance) {
        doc_comment(in->tree, load, "the last factor is the length of the %s, by which FreeDyn scales the law", key);
        return fds_term_pair(in, FDS_PRODUCT, law, "*", fds_term_number(in, length));
    }
    const bool idle = length == 0 || (law && text_equal(law->text, "0"));
    fds_remark_at(in, fds_line_of(in, from), idle ? FDS_HARMLESS : FDS_ANOTHER_MODEL,
                  fds_text(in, "%s has the length %s, not 1, so FreeDyn applies no load at all", from,
                           number_rounded(length, 7).text),
                  idle ? NULL : "the load was meant to act in that direction");
    if (in->author && !idle) return law;
    doc_comment(in->tree, load, "switched off by the factor 0, as in FreeDyn, where its %s is no unit vector", key);
    return fds_term_pair(in, FDS_PRODUCT, fds_term_number(in, 0), "*", law);
}

static doc_node *start_load(fds_importer *in, const char *type, const char *prefix, const fds_symbol *pair[2])
{
    const char *name = fds_block_name(in, &in->channels, prefix, in->model->forces.count);
    doc_node *load = fds_put_element(in, in->forces, name, doc_map(in->tree));
    fds_body_pair(in, pair);
    fds_put_text(in, load, "type", NULL, type);
    fds_put_bodies(in, load, pair[0], pair[1]);
    fds_add_entry(in, &in->model->forces, name, pair);
    return load;
}

static void put_points(fds_importer *in, doc_node *force, bool second_matters, bool line_of_sight)
{
    static const char first_key[] = "PointOfApplication_Body1", second_key[] = "PointOfApplication_Body2";
    const mb_vec3 first = fds_vector(in, first_key, FDS_REQUIRED);
    fds_put_vector(in, force, "point1", first_key, first);
    if (!second_matters && fds_line_of(in, second_key) == in->block->head->number) {
        fds_remark_at(in, in->block->head->number, FDS_REFUSED,
                      "FreeDyn refuses a force without PointOfApplication_Body2", "on the ground it does not matter");
        return;
    }
    const mb_vec3 second = fds_vector(in, second_key, FDS_REQUIRED);
    if (second_matters)
        fds_put_vector(in, force, "point2", second_key, second);
    else if (mb_norm(second) != 0)
        fds_leave_out(in, second_key);
    if (line_of_sight && mb_norm(mb_sub(first, second)) <= 1e-6)
        fds_remark_at(
            in, fds_line_of(in, second_key), FDS_HARMLESS,
            "the two points coincide at the start, and FreeDyn applies no force along a line of sight until they part",
            NULL);
}

static void build_force(fds_importer *in)
{
    static const char *const kinds[] = {"SpaceFixed", "BodyFixed", "In-line-of-sight", NULL};
    const fds_symbol *pair[2];
    doc_node *force = start_load(in, "expression_force", "force", pair);
    const int kind = fds_choice(in, "ForceDirectionType", kinds);
    put_points(in, force, pair[1] || kind == LINE_OF_SIGHT, kind == LINE_OF_SIGHT);
    fds_term *law = fds_law(in, "ForceExpression");
    if (kind == SPACE_FIXED || kind == BODY_FIXED) law = put_direction(in, force, "direction", "ForceDirection", law);
    if (kind == BODY_FIXED) fds_put_text(in, force, "frame", "ForceDirectionType", "body");
    if (kind == LINE_OF_SIGHT && !in->arena->failed) {
        fds_put_text(in, force, "direction", "ForceDirectionType", "line_of_sight");
        in->model->forces.items[in->model->forces.count - 1].line_of_sight = true;
    }
    if (kind == LINE_OF_SIGHT && !pair[1]) {
        law = fds_term_negate(in, law);
        doc_comment(in->tree, force,
                    "positive pulls; FreeDyn's law has the opposite sign, as it pushes away from the ground");
        fds_remark_at(in, fds_line_of(in, "ForceExpression"), FDS_CONVENTION,
                      "along a line of sight to the ground a positive force pushes, while between bodies it pulls",
                      "the law is negated, so that positive always pulls");
    }
    if (law) fds_put_text(in, force, "force", "ForceExpression", fds_term_text(in, law));
}

static void build_torque(fds_importer *in)
{
    static const char *const kinds[] = {"SpaceFixed", "BodyFixed", NULL};
    const fds_symbol *pair[2];
    doc_node *torque = start_load(in, "expression_torque", "torque", pair);
    const fds_term *law = put_direction(in, torque, "axis", "Axis", fds_law(in, "TorqueExpression"));
    if (fds_choice(in, "AxisType", kinds) == BODY_FIXED) fds_put_text(in, torque, "frame", "AxisType", "body");
    if (law) fds_put_text(in, torque, "torque", "TorqueExpression", fds_term_text(in, law));
}

const fds_block_type fds_generic_force = {"Force", "GenericForce", FDS_FORCES, force_keys, build_force};
const fds_block_type fds_generic_torque = {"Force", "GenericTorque", FDS_FORCES, torque_keys, build_torque};
