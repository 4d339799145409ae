/* convert/blocks/gear.c: gears. FreeDyn's formula for a gear's angle is right only for a body that turns about its
 * vector, if that has length 1 and stands still. So each pair is judged once all joints are known. */
#include "base/number.h"
#include "convert/importer.h"
#include "model/faults/faults.h"

#define ALIGNMENT 1e-6 /* of two axes in radians, and of a vector's length with 1 */

static const char *const keys[] = {"BodyIDs",       "VectorBody1",   "VectorBody2", "Multiplier",
                                   "LocationBody1", "LocationBody2", NULL};
static const char *const body_keys[] = {"body1", "body2"}, *const axis_keys[] = {"axis1", "axis2"};

static void put_axis(fds_importer *in, doc_node *gear, int side)
{
    const char *key = keys[1 + side];
    const mb_vec3 axis = fds_vector(in, key, FDS_REQUIRED);
    const int line = fds_line_of(in, key);
    fds_put_vector(in, gear, axis_keys[side], key, axis);
    if (in->errors.count > 0 || mb_freedyn_gear_can_turn_about(axis)) return;
    if (mb_norm(axis) == 0) {
        fds_error(in, line, "have a value that cannot be read", fds_text(in, "%s has no direction", key),
                  "give the axis of that gear");
        return;
    }
    const char *fault = fds_text(in, "FreeDyn divides by the sum of the components of %s, which is 0", key);
    fds_remark_at(in, line, FDS_ANOTHER_MODEL, fault, "the gear was meant to turn about that vector");
    if (!in->author)
        fds_beyond_us(in, line, "have a gear that FreeDyn cannot compute", fault,
                      "its results for this model mean nothing; convert it with --reading author");
}

static void build(fds_importer *in)
{
    const char *name = fds_block_name(in, &in->channels, "gear", in->model->constraints.count);
    doc_node *gear = fds_put_element(in, in->gears, name, doc_map(in->tree));
    const fds_symbol *pair[2];
    const bool known = fds_body_pair(in, pair);
    if (known && pair[0] == pair[1])
        fds_error(in, fds_line_of(in, "BodyIDs"), "join a body to itself", "the gear connects a body to itself",
                  "name another body");
    if (known && !pair[1])
        fds_remark_at(in, fds_line_of(in, "BodyIDs"), FDS_REFUSED, "FreeDyn refuses a gear on the ground",
                      "it is taken as one that stands still");
    fds_put_text(in, gear, "type", NULL, "ratio");
    fds_put_bodies(in, gear, pair[0], pair[1]);
    put_axis(in, gear, 0);
    put_axis(in, gear, 1);
    double multipliers[2] = {0};
    if (fds_reals(in, "Multiplier", FDS_REQUIRED, multipliers, 2) && multipliers[0] == 0 && multipliers[1] == 0)
        fds_error(in, fds_line_of(in, "Multiplier"), "have a value that cannot be read", "both multipliers are 0",
                  "give the numbers of teeth, with opposite signs for an external pair");
    fds_put(in, gear, "multipliers", "Multiplier", doc_numbers(in->tree, multipliers, 2));
    fds_put_id(in, gear, "constraint");
    fds_needs_extension(in, "gears");
    fds_entry *entry = fds_add_entry(in, &in->model->constraints, name, pair);
    if (!entry) return;
    entry->rows = 1;
    entry->points[0] = fds_vector(in, "LocationBody1", FDS_REQUIRED);
    entry->points[1] = fds_vector(in, "LocationBody2", FDS_REQUIRED);
    fds_leave_out(in, "LocationBody1");
    fds_leave_out(in, "LocationBody2");
}

const fds_block_type fds_gear = {"Constraint", "Gear", FDS_CONSTRAINTS, keys, build};

static const char *body_of(const doc_node *element, int side)
{
    const doc_node *node = doc_get(element, body_keys[side]);
    return node ? node->text : NULL;
}

static double number_at(const doc_node *list, size_t index)
{
    return list->children.items[index]->number;
}

static mb_vec3 vector_at(const doc_node *list, size_t first)
{
    return (mb_vec3){number_at(list, first), number_at(list, first + 1), number_at(list, first + 2)};
}

/* A bit for each axis of its frame about which the joint lets its bodies turn. */
static unsigned free_turns(const doc_node *joint)
{
    const char *type = doc_get(joint, "type")->text;
    if (text_equal(type, "fixed") || text_equal(type, "prismatic")) return 0;
    if (text_equal(type, "revolute") || text_equal(type, "cylindrical")) return 4;
    unsigned turns = 7;
    const doc_node *fix = doc_get(joint, "fix");
    for (size_t i = 0; fix && i < fix->children.count; i++) {
        const char *direction = fix->children.items[i]->text;
        if (direction[0] == 'a') turns &= ~(1U << (direction[1] - 'x'));
    }
    return turns;
}

/* Whether the joint is a hinge or a sleeve along that unit vector. */
static bool turns_about(const doc_node *joint, mb_vec3 along)
{
    const doc_node *frame = doc_get(joint, "orientation");
    const mb_mat3 axes = mb_rotation(frame ? (mb_quat){number_at(frame, 0), vector_at(frame, 1)} : MB_NO_ROTATION);
    for (int k = 0; k < 3; k++)
        if (free_turns(joint) == 1U << k) return mb_norm(mb_cross(mb_apply(axes, mb_axis(k)), along)) <= ALIGNMENT;
    return false;
}

/* A body that can turn about one axis alone against the body at which a search began. */
typedef struct {
    const char *body;    /* NULL: the ground */
    int hinges;          /* on the way to it */
    const char *carrier; /* the body on the near side of the last of them */
} mount;

/* Searches outwards from `base`, over joints that allow no rotation or only that about `axis`, and the former first.
 * Gives -1 hinges if they do not lead to `body`. */
static mount find_mount(fds_importer *in, const char *base, const char *body, mb_vec3 axis)
{
    mount *found = ARENA_NEW(in->arena, mount, in->joints->children.count + 1);
    lookup seen = {0};
    size_t count = 0;
    if (found) found[count++] = (mount){base, 0, NULL};
    lookup_add_name(&seen, in->arena, base ? base : "", 0);
    for (size_t next = 0, crossed = 0; crossed < count;) {
        const bool over_hinges = next == count;
        const mount from = found[over_hinges ? crossed++ : next++];
        if (text_equal(from.body, body)) return from;
        for (size_t j = 0; j < in->joints->children.count; j++) {
            const doc_node *joint = in->joints->children.items[j];
            const int near = text_equal(body_of(joint, 0), from.body) ? 0 : 1;
            if (!text_equal(body_of(joint, near), from.body)) continue;
            if (over_hinges ? !turns_about(joint, mb_unit(axis)) : free_turns(joint) != 0) continue;
            const char *far = body_of(joint, 1 - near);
            if (lookup_add_name(&seen, in->arena, far ? far : "", count) == count)
                found[count++] =
                    over_hinges ? (mount){far, from.hinges + 1, from.body} : (mount){far, from.hinges, from.carrier};
        }
    }
    return (mount){body, -1, NULL};
}

static mount mount_of(fds_importer *in, const char *base, const doc_node *gear, int side)
{
    return find_mount(in, base, body_of(gear, side), vector_at(doc_get(gear, axis_keys[side]), 0));
}

/* A third body that turns, holds one gear by a hinge, and against which the other turns about its vector too. */
static const char *find_carrier(fds_importer *in, const doc_node *gear, const mount on_ground[2])
{
    for (int side = 0; side < 2; side++) {
        if (on_ground[side].hinges == 0 || on_ground[side].hinges == 1) continue;
        for (size_t b = 0; b < in->bodies->children.count; b++) {
            const char *body = in->bodies->children.items[b]->key;
            if (on_ground[side].hinges > 1 && !text_equal(body, on_ground[side].carrier)) continue;
            if (mount_of(in, body, gear, side).hinges == 1 && mount_of(in, body, gear, 1 - side).hinges > 0 &&
                (on_ground[side].hinges > 1 || mount_of(in, body, gear, 1 - side).hinges == 1))
                return body;
        }
    }
    return NULL;
}

/* Remarks on what FreeDyn's formula gets wrong of one gear, and says whether there is anything. */
static bool is_misread(fds_importer *in, const doc_node *gear, int side, bool may_tilt)
{
    const doc_node *axis = doc_get(gear, axis_keys[side]);
    const double length = mb_norm(vector_at(axis, 0));
    if (!body_of(gear, side) || number_at(doc_get(gear, "multipliers"), (size_t)side) == 0) return false;
    const bool uneven = fabs(length - 1) > ALIGNMENT;
    if (uneven)
        fds_remark_at(in, axis->where.line, FDS_ANOTHER_MODEL,
                      fds_text(in, "%s has the length %s, so in FreeDyn the ratio of the gears varies over each turn",
                               keys[1 + side], number_rounded(length, 7).text),
                      "a direction was meant");
    if (may_tilt)
        fds_remark_at(in, axis->where.line, FDS_ANOTHER_MODEL,
                      fds_text(in, "no hinge holds %s to the direction of %s, and FreeDyn takes a tilt for a turn",
                               fds_quote(in, body_of(gear, side)), keys[1 + side]),
                      "the turn about that vector alone was meant");
    return uneven || may_tilt;
}

static void finish_gear(fds_importer *in, doc_node *gear)
{
    const mount on_ground[2] = {mount_of(in, NULL, gear, 0), mount_of(in, NULL, gear, 1)};
    const char *carrier = find_carrier(in, gear, on_ground);
    bool misread = carrier != NULL;
    if (carrier)
        fds_remark_at(in, gear->where.line, FDS_ANOTHER_MODEL,
                      fds_text(in,
                               "FreeDyn counts the angles of these gears against the ground, though %s carries them",
                               fds_quote(in, carrier)),
                      "they were meant to count against that body");
    for (int side = 0; side < 2; side++)
        misread |= is_misread(in, gear, side, !carrier && on_ground[side].hinges < 0);
    if (!misread)
        fds_remark_at(in, gear->where.line, FDS_HARMLESS,
                      "FreeDyn applies the torque of a gear askew of its axis, so the torques in its hinge are false",
                      "only the legacy profile copies that");
    if (in->author && carrier) doc_set(in->tree, gear, "carrier", doc_text(in->tree, carrier));
    if (!in->author && misread) doc_set(in->tree, gear, "form", doc_text(in->tree, "legacy"));
}

void fds_finish_gears(fds_importer *in)
{
    for (size_t i = 0; i < in->gears->children.count && !in->tree->arena.failed; i++)
        finish_gear(in, in->gears->children.items[i]);
}
