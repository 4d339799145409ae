/* model/load/places.c: named points and frames. They may be built on each other and on bodies, whose poses may in turn
 * name them, so each is worked out when it is first needed. */
#include "model/load/loader.h"

enum { CHAIN_LIMIT = 200 }; /* of definitions that each wait for one further down in the file */

typedef enum { POINT, FRAME, BODY } place_kind;
static const char *const nouns[] = {"point", "frame", "body"};

typedef struct {
    place_kind kind;
    const doc_node *entry;
    bool started, known, used;
    mb_vec3 origin;
    mb_quat orientation;
} place;

struct places {
    ARENA_LIST(place) all;
    lookup names, body_names;
    int chain;
};

static bool work_out(loader *l, place *p);

static place *find(const loader *l, const lookup *names, const char *name)
{
    const size_t index = name ? lookup_find_name(names, name) : LOOKUP_NONE;
    return index == LOOKUP_NONE ? NULL : &l->places->all.items[index];
}

static const place *use(loader *l, const doc_node *name, place *p, const char *wanted, const char *section)
{
    if (p) {
        p->used = true;
        return work_out(l, p) ? p : NULL;
    }
    const char *word = name->text ? name->text : "";
    const char *closest = load_closest_key(l, word, doc_get(l->tree->root, section));
    if (!closest) closest = load_closest_key(l, word, doc_get(l->tree->root, "frames"));
    load_refuse(l, name, "\"%s\" is not the name of a %s", word, wanted);
    diag_cause(l->diag, "use a name that is not defined");
    if (closest)
        load_remedy(l, "did you mean \"%s\"?", closest);
    else
        load_remedy(l, "define it, or correct the name; numbers go in [ ]");
    return NULL;
}

static place *find_frame(const loader *l, const char *name)
{
    place *p = find(l, &l->places->names, name);
    return p && p->kind == FRAME ? p : NULL;
}

static bool is_name(const doc_node *node)
{
    return node->text && node->kind != DOC_NUMBER;
}

bool load_location(loader *l, const doc_node *node, mb_vec3 *out)
{
    if (!is_name(node)) return load_vector(l, node, node->key ? node->key : "a point", out);
    const place *p = use(l, node, find(l, &l->places->names, node->text), "point or frame", "points");
    if (p) *out = p->origin;
    return p != NULL;
}

bool load_orientation(loader *l, const doc_node *node, mb_quat *out)
{
    if (!is_name(node)) return load_quaternion(l, node, out);
    const place *p = use(l, node, find_frame(l, node->text), "frame", "frames");
    if (p) *out = p->orientation;
    return p != NULL;
}

/* What the key `in` names. */
static const place *parent_of(loader *l, const doc_node *entry)
{
    static const place ground = {.orientation = {1, {0, 0, 0}}};
    const doc_node *name = doc_get(entry, "in");
    if (!name || text_equal(name->text, "ground")) return &ground;
    place *body = find(l, &l->places->body_names, name->text), *frame = find_frame(l, name->text);
    if (!body || !frame) return use(l, name, body ? body : frame, "body or frame", "bodies");
    load_refuse(l, name, "\"%s\" is both a body and a frame", name->text);
    load_remedy(l, "rename one of them");
    return NULL;
}

static mb_vec3 to_global(const place *parent, mb_vec3 local)
{
    return mb_add(parent->origin, mb_apply(mb_rotation(parent->orientation), local));
}

static bool work_out_point(loader *l, place *p)
{
    const doc_node *entry = p->entry;
    if (entry->kind != DOC_MAP) return load_location(l, entry, &p->origin);
    if (!load_only_keys(l, entry, (const char *const[]){"mirror", "from", "offset", "in", "local", NULL})) return false;
    const doc_node *mirror = doc_get(entry, "mirror"), *from = doc_get(entry, "from");
    const doc_node *offset = doc_get(entry, "offset"), *local = doc_get(entry, "local");
    mb_vec3 shift = MB_ZERO;
    if (mirror && entry->children.count == 1) {
        if (!load_location(l, mirror, &p->origin)) return false;
        p->origin.y = -p->origin.y;
    } else if (from && offset && entry->children.count == 2) {
        if (!load_location(l, from, &p->origin) || !load_vector(l, offset, "offset", &shift)) return false;
        p->origin = mb_add(p->origin, shift);
    } else if (local && doc_get(entry, "in") && entry->children.count == 2) {
        const place *parent = parent_of(l, entry);
        if (!parent || !load_vector(l, local, "local", &shift)) return false;
        p->origin = to_global(parent, shift);
    } else {
        load_refuse(l, entry, "these keys do not define a point");
        return load_remedy(l, "write [x, y, z], or use mirror alone, from with offset, or in with local");
    }
    return true;
}

/* A vector in the parent's axes, or two points; of length 1 and global. */
static bool read_axis(loader *l, const doc_node *node, mb_mat3 parent, mb_vec3 *out)
{
    if (node->kind == DOC_LIST && node->children.count == 2 && is_name(node->children.items[0])) {
        mb_vec3 from = MB_ZERO;
        if (!load_location(l, node->children.items[0], &from) || !load_location(l, node->children.items[1], out))
            return false;
        *out = mb_sub(*out, from);
    } else {
        if (!load_vector(l, node, node->key, out)) return false;
        *out = mb_apply(parent, *out);
    }
    if (!isnormal(mb_norm(*out))) return load_refuse(l, node, "the axis %s has no length", node->key);
    *out = mb_unit(*out);
    return true;
}

static bool orient_by_axes(loader *l, const doc_node *entry, mb_mat3 parent, mb_quat *out)
{
    const doc_node *given_x = doc_get(entry, "x");
    mb_vec3 z = MB_ZERO;
    if (!read_axis(l, doc_get(entry, "z"), parent, &z)) return false;
    mb_vec3 x = fabs(mb_inner(parent.x, z)) < 0.9 ? parent.x : parent.y;
    if (given_x && !read_axis(l, given_x, parent, &x)) return false;
    x = mb_add_scaled(x, -mb_inner(x, z), z);
    if (mb_norm(x) < 1e-9) {
        load_refuse(l, entry, "x is parallel to z");
        return load_remedy(l, "give another x, or leave it out");
    }
    x = mb_unit(x);
    *out = mb_quat_from_rotation((mb_mat3){x, mb_cross(z, x), z});
    return true;
}

static bool work_out_frame(loader *l, place *p)
{
    const doc_node *entry = p->entry;
    if (!load_only_keys(l, entry, (const char *const[]){"origin", "in", "orientation", "z", "x", NULL})) return false;
    const doc_node *origin = doc_get(entry, "origin"), *turn = doc_get(entry, "orientation"), *z = doc_get(entry, "z");
    if (z ? turn != NULL : doc_get(entry, "x") != NULL)
        return load_refuse(l, entry, "give either orientation, or z with an optional x");
    const place *parent = parent_of(l, entry);
    if (!parent || (origin && !load_location(l, origin, &p->origin))) return false;
    if (!origin || !is_name(origin)) p->origin = to_global(parent, p->origin);
    if (z) return orient_by_axes(l, entry, mb_rotation(parent->orientation), &p->orientation);
    if (turn && !load_quaternion(l, turn, &p->orientation)) return false;
    p->orientation = mb_quat_product(parent->orientation, p->orientation);
    return true;
}

static bool work_out_body(loader *l, place *p)
{
    const doc_node *position = doc_get(p->entry, "position"), *orientation = doc_get(p->entry, "orientation");
    return (!position || load_location(l, position, &p->origin)) &&
           (!orientation || load_orientation(l, orientation, &p->orientation));
}

static bool work_out(loader *l, place *p)
{
    if (p->known) return true;
    const char *subject = l->subject;
    load_enter(l, nouns[p->kind], p->entry);
    if (p->started) {
        load_refuse(l, p->entry, "its place depends on itself, through %s", subject ? subject : "another");
        return load_remedy(l, "give one of the circle in numbers");
    }
    if (l->places->chain == CHAIN_LIMIT) {
        load_refuse(l, p->entry, "more than %d points and frames in a row wait for later ones", CHAIN_LIMIT);
        return load_remedy(l, "define each before those that are built on it");
    }
    p->started = true;
    l->places->chain++;
    p->known = p->kind == POINT ? work_out_point(l, p) : p->kind == FRAME ? work_out_frame(l, p) : work_out_body(l, p);
    l->places->chain--;
    l->subject = subject;
    return p->known;
}

static bool list_places(loader *l, const char *key, place_kind kind)
{
    struct places *places = l->places;
    lookup *names = kind == BODY ? &places->body_names : &places->names;
    const doc_node *section = load_section(l, key);
    for (size_t i = 0; section && i < section->children.count; i++) {
        const doc_node *entry = section->children.items[i];
        if (find(l, names, entry->key)) return load_refuse(l, entry, "\"%s\" is also the name of a point", entry->key);
        place *p = ARENA_PUSH(l->scratch, places->all);
        if (!p || lookup_add_name(names, l->scratch, entry->key, places->all.count - 1) == LOOKUP_NONE) return false;
        *p = (place){.kind = kind, .entry = entry, .orientation = MB_NO_ROTATION};
    }
    return section != NULL;
}

bool load_places(loader *l)
{
    l->places = ARENA_NEW(l->scratch, struct places, 1);
    if (!l->places || !list_places(l, "points", POINT) || !list_places(l, "frames", FRAME) ||
        !list_places(l, "bodies", BODY))
        return false;
    for (size_t i = 0; i < l->places->all.count; i++)
        if (!work_out(l, &l->places->all.items[i])) return false;
    return true;
}

void load_note_unused_points(loader *l)
{
    for (size_t i = 0; i < l->places->all.count; i++) {
        const place *p = &l->places->all.items[i];
        if (p->kind != BODY && !p->used)
            diag_note(l->diag, p->entry->where, "%s \"%s\" is not used", nouns[p->kind], p->entry->key);
    }
}
