/* compare/pairing.c: which number of the one result belongs to which of the other. Things are paired by name; FreeDyn's
 * files have none without a model, and are then paired by their order. */
#include "compare/pairing.h"

#include <string.h>

#include "base/text.h"

typedef struct {
    const char *const *names;
    size_t count;
} name_list;

static const frame_layout *layout_of(const result_pairing *p, int side)
{
    return track_layout(p->sides[side].frames);
}

static bool is_anonymous(const result_pairing *p, int side)
{
    return p->sides[side].file && p->sides[side].file->anonymous;
}

static bool wanted(const result_pairing *p, compare_kind kind)
{
    return !p->options->kinds || p->options->kinds & COMPARE_HAS(kind);
}

static void note_missing(result_pairing *p, int lacking, const char *noun, const char *name)
{
    if (!p->missing)
        p->missing = arena_format(p->arena, "The %s \"%s\" is in %s, but missing from %s.", noun, name,
                                  p->sides[!lacking].label, p->sides[lacking].label);
}

static void leave_out(result_pairing *p, const char *sentence)
{
    const char **slot = ARENA_PUSH(p->arena, p->left_out);
    if (slot) *slot = sentence;
}

/* Whether both sides have a kind. A file may well lack one; a run of ours must answer for all that a file holds. */
static bool both_have(result_pairing *p, bool reference, bool run, const char *plural)
{
    if (reference == run) return reference;
    const int lacking = reference ? SIDE_RUN : SIDE_REFERENCE;
    const result_file *rich = p->sides[!lacking].file, *poor = p->sides[lacking].file;
    if (!rich) return false;
    const char *sentence = arena_format(p->arena, "The %s in %s were not compared: there are none in %s.", plural,
                                        p->sides[!lacking].label, p->sides[lacking].label);
    if (!poor && !p->missing)
        p->missing = sentence;
    else
        leave_out(p, sentence);
    return false;
}

static bool both_have_part(result_pairing *p, frame_part part, const char *plural)
{
    return both_have(p, layout_of(p, SIDE_REFERENCE)->width[part], layout_of(p, SIDE_RUN)->width[part], plural);
}

/* For each name of the reference, its index in the run or LOOKUP_NONE. NULL without memory. */
static size_t *pair_names(result_pairing *p, const name_list lists[SIDES], const char *noun)
{
    size_t *partners = ARENA_NEW(p->arena, size_t, lists[0].count), found = 0;
    bool *taken = ARENA_NEW(p->arena, bool, lists[1].count);
    if (!partners || !taken) return NULL;
    lookup index = {0};
    for (size_t i = 0; i < lists[1].count; i++)
        lookup_add_name(&index, p->arena, lists[1].names[i], i);
    for (size_t i = 0; i < lists[0].count; i++) {
        partners[i] = lookup_find_name(&index, lists[0].names[i]);
        found += partners[i] != LOOKUP_NONE;
    }
    const bool by_order =
        (is_anonymous(p, 0) || is_anonymous(p, 1)) && found < lists[0].count && lists[0].count == lists[1].count;
    for (size_t i = 0; i < lists[0].count; i++) {
        if (by_order) partners[i] = i;
        if (partners[i] != LOOKUP_NONE)
            taken[partners[i]] = true;
        else if (p->sides[SIDE_REFERENCE].file || !p->sides[SIDE_RUN].file)
            note_missing(p, SIDE_RUN, noun, lists[0].names[i]);
    }
    for (size_t i = 0; p->sides[SIDE_RUN].file && i < lists[1].count; i++)
        if (!taken[i]) note_missing(p, SIDE_REFERENCE, noun, lists[1].names[i]);
    return partners;
}

static size_t *pair_items(result_pairing *p, frame_part part, const char *noun)
{
    name_list lists[SIDES];
    for (int side = 0; side < SIDES; side++)
        lists[side] = (name_list){layout_of(p, side)->names[part], frame_item_count(layout_of(p, side), part)};
    return pair_names(p, lists, noun);
}

/* The index of the quantity of this name, which is added if it is new; LOOKUP_NONE without memory. */
static size_t add_quantity(result_pairing *p, lookup *known, quantity q)
{
    if (!q.name) return LOOKUP_NONE;
    const size_t index = known ? lookup_add_name(known, p->arena, q.name, p->quantities.count) : p->quantities.count;
    if (index != p->quantities.count) return index;
    quantity *slot = ARENA_PUSH(p->arena, p->quantities);
    if (slot) *slot = q;
    return slot ? index : LOOKUP_NONE;
}

static void add_term(result_pairing *p, size_t to, quantity_term term)
{
    quantity_term *slot = to == LOOKUP_NONE ? NULL : ARENA_PUSH(p->arena, p->quantities.items[to].terms);
    if (slot) *slot = term;
}

static void add_terms(result_pairing *p, size_t to, frame_part part, size_t reference, size_t run, size_t count)
{
    for (size_t k = 0; k < count; k++)
        add_term(p, to, (quantity_term){{part, part}, {reference + k, run + k}, (int)k});
}

static void pair_body(result_pairing *p, frame_part part, size_t b, const frame_body *other)
{
    static const compare_kind kinds[][2] = {{COMPARE_POSITION, COMPARE_ORIENTATION},
                                            {COMPARE_VELOCITY, COMPARE_ANGULAR_VELOCITY},
                                            {COMPARE_ACCELERATION, COMPARE_ANGULAR_ACCELERATION}};
    static const char *const words[][3] = {{"position", "orientation", "coordinate"},
                                           {"velocity", "angular velocity", "rate"},
                                           {"acceleration", "angular acceleration", "acceleration"}};
    const frame_body *body = &layout_of(p, SIDE_REFERENCE)->bodies[b];
    const char *owner = is_anonymous(p, SIDE_REFERENCE) ? other->name : body->name;
    const bool is_pose = part == FRAME_POSITION;
    const size_t here = is_pose ? body->q : body->v, there = is_pose ? other->q : other->v, rigid = is_pose ? 7 : 6;
    for (size_t half = 0; half < 2; half++) {
        if (!wanted(p, kinds[part][half])) continue;
        const quantity q = {kinds[part][half],
                            arena_format(p->arena, "the %s of %s", words[part][half], owner),
                            owner,
                            .unit = (quantity_unit)part,
                            .angular = half,
                            .body = b};
        add_terms(p, add_quantity(p, NULL, q), part, here + 3 * half, there + 3 * half, half ? rigid - 3 : 3);
    }
    if (body->modes != other->modes) {
        note_missing(p, body->modes > other->modes ? SIDE_RUN : SIDE_REFERENCE, "last mode of", owner);
        return;
    }
    const char *group = body->modes ? arena_format(p->arena, "modal %s of %s", words[part][2], owner) : NULL;
    for (size_t k = 0; group && wanted(p, kinds[part][0]) && k < body->modes; k++) {
        const quantity q = {kinds[part][0], arena_format(p->arena, "the %s, mode %zu", group, k + 1),
                            owner,          .unit = UNIT_UNKNOWN,
                            .group = group, .modal = true,
                            .body = b};
        add_terms(p, add_quantity(p, NULL, q), part, here + rigid + k, there + rigid + k, 1);
    }
}

static bool has_states(const frame_layout *layout)
{
    return layout->width[FRAME_POSITION] || layout->width[FRAME_VELOCITY] || layout->width[FRAME_ACCELERATION];
}

static void pair_bodies(result_pairing *p)
{
    static const char *const plurals[] = {"positions", "velocities", "accelerations"};
    static const compare_kind kinds[] = {COMPARE_POSITION, COMPARE_VELOCITY, COMPARE_ACCELERATION};
    name_list lists[SIDES];
    for (int side = 0; side < SIDES; side++) {
        const frame_layout *layout = layout_of(p, side);
        const char **names = ARENA_NEW(p->arena, const char *, layout->body_count);
        if (!names) return;
        for (size_t b = 0; b < layout->body_count; b++)
            names[b] = layout->bodies[b].name;
        lists[side] = (name_list){names, layout->body_count};
    }
    const bool paired = has_states(layout_of(p, 0)) && has_states(layout_of(p, 1));
    const size_t *partners = paired ? pair_names(p, lists, "body") : NULL;
    for (frame_part part = 0; part < FRAME_MULTIPLIER; part++) {
        if (!(wanted(p, kinds[part]) || wanted(p, kinds[part] + 1)) || !both_have_part(p, part, plurals[part]))
            continue;
        for (size_t b = 0; partners && b < lists[0].count; b++)
            if (partners[b] != LOOKUP_NONE) pair_body(p, part, b, &layout_of(p, SIDE_RUN)->bodies[partners[b]]);
    }
}

static size_t body_of(const mb_element *element)
{
    if (!element) return LOOKUP_NONE;
    const mb_point_pair *ends = mb_element_ends(element);
    const int32_t body = ends->body1 != MB_GROUND ? ends->body1 : ends->body2;
    return body == MB_GROUND ? LOOKUP_NONE : (size_t)body;
}

static void pair_outputs(result_pairing *p)
{
    frame_outputs outputs[SIDES];
    name_list lists[SIDES];
    for (int side = 0; side < SIDES; side++) {
        outputs[side] = frame_find_outputs(p->arena, layout_of(p, side));
        const char **names = ARENA_NEW(p->arena, const char *, outputs[side].count);
        if (!names) return;
        for (size_t i = 0; i < outputs[side].count; i++)
            names[i] = outputs[side].items[i].name;
        lists[side] = (name_list){names, outputs[side].count};
    }
    const size_t *partners =
        both_have(p, lists[0].count, lists[1].count, "measures") ? pair_names(p, lists, "measure") : NULL;
    for (size_t i = 0; partners && i < lists[0].count; i++) {
        if (partners[i] == LOOKUP_NONE) continue;
        const frame_output *here = &outputs[0].items[i], *there = &outputs[1].items[partners[i]];
        const char *owner = is_anonymous(p, SIDE_REFERENCE) ? there->name : here->name;
        const outline_unit unit = outline_unit_of(&p->outline, owner);
        const bool says_measure = text_starts_with(owner, "measure ");
        const quantity q = {COMPARE_MEASURE,
                            arena_format(p->arena, "%s%s", says_measure ? "" : "the measure ", owner),
                            owner,
                            .unit = !unit.measure  ? UNIT_UNKNOWN
                                    : unit.is_rate ? UNIT_SPEED
                                                   : UNIT_LENGTH,
                            .angular = unit.angular,
                            .body = body_of(unit.measure)};
        add_term(p, add_quantity(p, NULL, q), (quantity_term){{here->part, there->part}, {here->index, there->index}});
    }
}

/* The element that has a load or a row, and its name; only the name without a model. */
static const mb_element *find_owner(result_pairing *p, frame_part part, size_t item, const char **name)
{
    *name = layout_of(p, SIDE_REFERENCE)->names[part][item];
    if (part == FRAME_LOAD) {
        const size_t element = lookup_find_name(&p->outline.forces, *name);
        return element == LOOKUP_NONE ? NULL : &p->outline.model->elements.items[element];
    }
    if (item < p->outline.rows.count && text_equal(p->outline.rows.items[item].name, *name)) {
        *name = p->outline.rows.items[item].element->name;
        return p->outline.rows.items[item].element;
    }
    const char *dot = strrchr(*name, '.');
    const char *stem = dot ? arena_slice(p->arena, *name, (size_t)(dot - *name)) : NULL;
    if (stem) *name = stem;
    return NULL;
}

static bool lacks_levers(const result_pairing *p, int side)
{
    return p->sides[side].file && p->sides[side].file->couples_only;
}

/* An .crf holds no moment for a joint at a node. */
static bool lacks_moment(const result_pairing *p, frame_part part, size_t item)
{
    bool from_crf = false;
    for (int side = 0; side < SIDES; side++)
        from_crf = from_crf || (p->sides[side].file && p->sides[side].file->files[LEGACY_CRF]);
    return part == FRAME_REACTION && from_crf && item < p->outline.rows.count && p->outline.rows.items[item].at_node &&
           p->outline.rows.items[item].angular;
}

/* Wrenches of one name add up: those of a joint's rows, or with redundant rows all that act on a body. */
static void pair_wrench(result_pairing *p, lookup *known, frame_part part, size_t item, size_t partner)
{
    const char *owner;
    const mb_element *element = find_owner(p, part, item, &owner);
    const bool summed = part == FRAME_REACTION && p->options->redundant_rows;
    const bool unlike = part == FRAME_REACTION && lacks_levers(p, SIDE_REFERENCE) != lacks_levers(p, SIDE_RUN);
    const bool has_moment =
        !lacks_moment(p, part, item) && (!unlike || (element && !summed && p->outline.rows.items[item].angular));
    for (size_t end = 0; end < 2 && (element || !summed); end++) {
        const int32_t body = !element ? 0 : end ? mb_element_ends(element)->body2 : mb_element_ends(element)->body1;
        if (body == MB_GROUND) continue;
        const char *on = element ? p->outline.model->bodies.items[body].name
                         : end   ? "its second body"
                                 : "its first body";
        for (size_t half = 0; half < (has_moment ? 2 : 1); half++) {
            const char *name = arena_format(p->arena, "the %s%s of %s on %s", part == FRAME_LOAD ? "" : "reaction ",
                                            half ? "moment" : "force", summed ? "all joints" : owner, on);
            const quantity q = {
                part == FRAME_LOAD ? COMPARE_LOAD : COMPARE_REACTION, name, owner, .unit = UNIT_FORCE, .angular = half,
                .body = element ? (size_t)body : LOOKUP_NONE};
            const size_t at = 6 * end + 3 * half;
            add_terms(p, add_quantity(p, known, q), part, FRAME_WRENCH_PAIR * item + at,
                      FRAME_WRENCH_PAIR * partner + at, 3);
        }
    }
}

static void pair_wrenches(result_pairing *p, frame_part part)
{
    if (!both_have_part(p, part, part == FRAME_LOAD ? "loads" : "reactions")) return;
    const size_t *partners = pair_items(p, part, part == FRAME_LOAD ? "load" : "constraint row");
    lookup known = {0};
    for (size_t i = 0; partners && i < frame_item_count(layout_of(p, SIDE_REFERENCE), part); i++)
        if (partners[i] != LOOKUP_NONE) pair_wrench(p, &known, part, i, partners[i]);
}

/* A joint's multipliers are the components of a force, and of a moment. */
static void pair_multipliers(result_pairing *p)
{
    if (!both_have_part(p, FRAME_MULTIPLIER, "multipliers")) return;
    if (p->options->redundant_rows || is_anonymous(p, SIDE_REFERENCE) != is_anonymous(p, SIDE_RUN)) {
        leave_out(p,
                  p->options->redundant_rows
                      ? "The multipliers were not compared: with redundant constraints their split is not determined."
                      : "The multipliers were not compared: only the model tells their order and their signs.");
        return;
    }
    const frame_layout *layout = layout_of(p, SIDE_REFERENCE);
    const size_t *partners = pair_items(p, FRAME_MULTIPLIER, "constraint row");
    lookup known = {0};
    for (size_t i = 0; partners && i < layout->width[FRAME_MULTIPLIER]; i++) {
        if (partners[i] == LOOKUP_NONE) continue;
        const char *owner, *row = layout->names[FRAME_MULTIPLIER][i];
        const mb_element *element = find_owner(p, FRAME_MULTIPLIER, i, &owner);
        const bool angular = element ? p->outline.rows.items[i].angular : text_starts_with(row + strlen(owner), ".a");
        const char *name = is_anonymous(p, SIDE_REFERENCE)
                               ? arena_format(p->arena, "the multiplier of %s", row)
                               : arena_format(p->arena, "the %s in %s", angular ? "moment" : "force", owner);
        const quantity q = {COMPARE_REACTION,        name, owner, .unit = UNIT_FORCE, .angular = angular,
                            .body = body_of(element)};
        size_t to = add_quantity(p, &known, q);
        if (to != LOOKUP_NONE && p->quantities.items[to].terms.count == 3) to = add_quantity(p, NULL, q);
        if (to == LOOKUP_NONE) return;
        add_term(p, to,
                 (quantity_term){
                     {FRAME_MULTIPLIER, FRAME_MULTIPLIER}, {i, partners[i]}, (int)p->quantities.items[to].terms.count});
    }
}

/* The channel without its element, and without the axis of a vector: "force" of "spring.force_x". */
static const char *channel_stem(arena *a, const char *name, int *component)
{
    const char *dot = strrchr(name, '.'), *stem = dot ? dot + 1 : name;
    const size_t length = strlen(stem);
    const bool is_vector = length > 2 && stem[length - 2] == '_' && strchr("xyz", stem[length - 1]);
    *component = is_vector ? stem[length - 1] - 'x' : 0;
    return arena_slice(a, stem, is_vector ? length - 2 : length);
}

static bool is_listed(const char *stem, const char *const *list)
{
    while (*list && !text_equal(stem, *list))
        list++;
    return *list;
}

static void pair_channel(result_pairing *p, lookup *known, const lookup *bodies, const char *name, size_t here,
                         size_t there)
{
    static const char *const states[] = {"R",     "theta0",     "theta1",        "theta2",     "theta3", "Rdot",
                                         "Rddot", "omega_body", "omegadot_body", "theta_norm", "yaw",    "pitch",
                                         "roll",  NULL};
    int component;
    const char *stem = channel_stem(p->arena, name, &component), *dot = strrchr(name, '.');
    if (!stem) return;
    const size_t prefix = dot ? (size_t)(dot - name) + 1 : 0;
    const size_t body = dot ? lookup_find(bodies, name, prefix - 1) : LOOKUP_NONE;
    if (text_equal(stem, "lambda") ||
        (body != LOOKUP_NONE && (is_listed(stem, states) || text_starts_with(stem, "eta"))))
        return;
    const bool of_joint = dot && lookup_find(&p->outline.first_rows, name, prefix - 1) != LOOKUP_NONE;
    if (of_joint && p->options->redundant_rows && (text_starts_with(stem, "force") || text_starts_with(stem, "torque")))
        return;
    quantity q = {COMPARE_CHANNEL,
                  arena_format(p->arena, "the column %.*s%s", (int)prefix, name, stem),
                  name,
                  .unit = UNIT_UNKNOWN,
                  .group = stem,
                  .body = body};
    if (body != LOOKUP_NONE && text_starts_with(stem, "omega")) {
        q.unit = text_equal(stem, "omega") ? UNIT_SPEED : UNIT_ACCELERATION;
        q.angular = true;
    }
    add_term(p, add_quantity(p, known, q), (quantity_term){{FRAME_CHANNEL, FRAME_CHANNEL}, {here, there}, component});
}

/* All columns that the parts above have not dealt with. A body may do without rates, but no other column may go.
 * The run may have more, as ours has beside freedyn2's. */
static void pair_channels(result_pairing *p)
{
    const frame_layout *layouts[SIDES] = {layout_of(p, SIDE_REFERENCE), layout_of(p, SIDE_RUN)};
    if (!layouts[0]->width[FRAME_CHANNEL] || !layouts[1]->width[FRAME_CHANNEL]) return;
    lookup bodies = {0}, known = {0}, columns[SIDES] = {0};
    const bool both_move = has_states(layouts[0]) && has_states(layouts[1]);
    for (size_t b = 0; both_move && b < layouts[0]->body_count; b++)
        lookup_add(&bodies, p->arena, layouts[0]->bodies[b].name, strlen(layouts[0]->bodies[b].name), b);
    for (int side = 0; side < SIDES; side++)
        for (size_t i = 0; i < layouts[side]->width[FRAME_CHANNEL]; i++)
            lookup_add_name(&columns[side], p->arena, layouts[side]->names[FRAME_CHANNEL][i], i);
    const frame_outputs outputs = frame_find_outputs(p->arena, layouts[0]);
    size_t next_output = 0, further = 0;
    const char *first_further = NULL;
    for (int side = 0; side < SIDES; side++)
        for (size_t i = 0; i < layouts[side]->width[FRAME_CHANNEL]; i++) {
            const char *name = layouts[side]->names[FRAME_CHANNEL][i], *dot = strrchr(name, '.');
            const size_t partner = lookup_find_name(&columns[!side], name);
            const bool of_body = dot && lookup_find(&bodies, name, (size_t)(dot - name)) != LOOKUP_NONE;
            const bool is_output =
                side == SIDE_REFERENCE && next_output < outputs.count && outputs.items[next_output].index == i;
            next_output += is_output;
            const bool is_alone = partner == LOOKUP_NONE && !of_body && p->sides[side].file;
            if (is_alone && side == SIDE_REFERENCE) note_missing(p, SIDE_RUN, "column", name);
            if (is_alone && side == SIDE_RUN && further++ == 0) first_further = name;
            if (partner != LOOKUP_NONE && side == SIDE_REFERENCE && !is_output)
                pair_channel(p, &known, &bodies, name, i, partner);
        }
    if (further)
        leave_out(p,
                  arena_format(p->arena, "%zu of the columns in %s, such as %s, were not compared: they are not in %s.",
                               further, p->sides[SIDE_RUN].label, first_further, p->sides[SIDE_REFERENCE].label));
}

mb_status pairing_build(arena *a, compare_side reference, compare_side run, const compare_options *options,
                        result_pairing *out, diag *d)
{
    *out = (result_pairing){a, {reference, run}, options};
    mb_status status = options->model ? outline_build(a, options->model, &out->outline, d) : MB_OK;
    if (status == MB_OK) status = impacts_pair(a, reference.frames, run.frames, options->from, &out->impacts, d);
    if (status != MB_OK) return status;
    pair_bodies(out);
    if (wanted(out, COMPARE_MEASURE)) pair_outputs(out);
    if (wanted(out, COMPARE_LOAD)) pair_wrenches(out, FRAME_LOAD);
    if (wanted(out, COMPARE_REACTION)) {
        pair_wrenches(out, FRAME_REACTION);
        pair_multipliers(out);
    }
    if (wanted(out, COMPARE_CHANNEL)) pair_channels(out);
    return a->failed ? diag_no_memory(d) : MB_OK;
}
