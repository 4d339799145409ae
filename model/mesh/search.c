/* model/mesh/search.c: the searches in two trees. Both work in the frame of the other mesh, into which they carry the
 * boxes of the base. A pair of boxes is passed over if they are apart along an axis of either frame. */
#include "model/mesh/tree.h"

#define EDGE_TOLERANCE 1e-10 /* of a facet's size: a ray through an edge hits on both sides of it */
#define TIE (1 - 1e-9)       /* a box that is no nearer than this share of the best square is not opened */

/* A node, with the facets below it. */
typedef struct {
    const mesh_node *node;
    const mesh_facet *facets;
    size_t count;
} branch;

static branch root_of(const mesh_tree *tree)
{
    return (branch){tree->nodes, tree->facets, tree->facet_count};
}

static branch first_half(branch b)
{
    return (branch){b.node + 1, b.facets, b.count / 2};
}

static branch second_half(branch b)
{
    const size_t before = b.count / 2;
    return (branch){b.node + 2 * before, b.facets + before, b.count - before};
}

static mb_vec3 magnitudes(mb_vec3 a)
{
    return (mb_vec3){fabs(a.x), fabs(a.y), fabs(a.z)};
}

/* Unlike fmax and fmin, these compile to one instruction. */
static double larger(double a, double b)
{
    return a > b ? a : b;
}

static double smaller(double a, double b)
{
    return a < b ? a : b;
}

typedef struct {
    mesh_pair pair;
    mb_mat3 spread; /* the magnitudes of the axes, which turn the half sizes of a box into those of a box around it */
} placement;

static placement placement_of(const mesh_pair *pair)
{
    return (placement){*pair, {magnitudes(pair->axes.x), magnitudes(pair->axes.y), magnitudes(pair->axes.z)}};
}

static mb_vec3 carried_point(const placement *p, mb_vec3 point)
{
    return mb_apply_transposed(p->pair.axes, mb_sub(point, p->pair.origin));
}

/* A box of the base in the other frame. */
typedef struct {
    mesh_box around;
    mb_vec3 own_half;
} carried_box;

static carried_box carry(const placement *p, mesh_box box)
{
    return (carried_box){{carried_point(p, box.centre), mb_apply_transposed(p->spread, box.half)}, box.half};
}

/* Of two boxes with the same axes. */
static double square_gap(mb_vec3 offset, mb_vec3 halves)
{
    const mb_vec3 excess = mb_sub(magnitudes(offset), halves);
    const mb_vec3 gap = mb_scale(0.5, mb_add(excess, magnitudes(excess)));
    return mb_inner(gap, gap);
}

/* At most the square of the distance from a box to the facets of a branch. Beyond `enough` it is not refined. A large
 * facet that lies askew fills little of its box, so its plane is tried too. */
static double square_bound(const placement *p, const carried_box *box, branch other, double enough)
{
    const mesh_box *theirs = &other.node->box;
    const mb_vec3 offset = mb_sub(box->around.centre, theirs->centre);
    double bound = square_gap(offset, mb_add(box->around.half, theirs->half));
    if (bound > enough) return bound;
    bound = larger(
        bound, square_gap(mb_apply(p->pair.axes, offset), mb_add(box->own_half, mb_apply(p->spread, theirs->half))));
    if (bound > enough || other.count > 1) return bound;
    const mesh_facet *facet = other.facets;
    const double height = fabs(mb_inner(facet->normal, mb_sub(box->around.centre, facet->corner)));
    const double gap = larger(0, height - mb_inner(magnitudes(mb_apply(p->pair.axes, facet->normal)), box->own_half));
    return larger(bound, gap * gap);
}

/* The rays. */

typedef struct {
    mb_vec3 start, direction, inverse; /* the last is 1 / direction, by components */
    double length;                     /* to the nearest facet so far */
    const mesh_facet *nearest;
} ray;

static double finite_inverse(double x)
{
    return fabs(x) > 1e-100 ? 1 / x : 1e100;
}

static bool meets_box(const ray *r, const mesh_box *box)
{
    const mb_vec3 middle = mb_times(mb_sub(box->centre, r->start), r->inverse);
    const mb_vec3 half = mb_times(box->half, magnitudes(r->inverse));
    const mb_vec3 in = mb_sub(middle, half), out = mb_add(middle, half);
    return larger(larger(in.x, in.y), larger(in.z, 0)) <= smaller(smaller(out.x, out.y), smaller(out.z, r->length));
}

/* Whether a point in a facet's plane, given from its corner, lies within it. Each product is twice the area of the
 * triangle that the point makes with one side. */
static bool is_within(const mesh_facet *facet, mb_vec3 point)
{
    const double first = mb_inner(facet->normal, mb_cross(facet->edges[0], point));
    const double second = mb_inner(facet->normal, mb_cross(point, facet->edges[1]));
    const double whole = 2 * facet->area, least = -EDGE_TOLERANCE * whole;
    return first >= least && second >= least && whole - first - second >= least;
}

static void cast(ray *r, branch other)
{
    for (; meets_box(r, &other.node->box); other = second_half(other)) {
        if (other.count > 1) {
            cast(r, first_half(other));
            continue;
        }
        const mesh_facet *facet = other.facets;
        const mb_vec3 start = mb_sub(r->start, facet->corner);
        const double length = -mb_inner(facet->normal, start) / mb_inner(facet->normal, r->direction);
        if (length > 0 && length <= r->length && is_within(facet, mb_add_scaled(start, length, r->direction))) {
            r->length = length;
            r->nearest = facet;
        }
        return;
    }
}

typedef struct {
    placement place;
    double reach, *stale_reaches;
    mesh_hit *hits;
    size_t count;
} ray_search;

static void follow_ray(ray_search *s, const mesh_facet *facet, branch other)
{
    const mb_mat3 axes = s->place.pair.axes;
    const mb_vec3 direction = mb_scale(-1, mb_apply_transposed(axes, facet->normal));
    double *stale = s->stale_reaches ? &s->stale_reaches[facet - s->place.pair.base->facets] : NULL;
    ray r = {carried_point(&s->place, facet->centroid),
             direction,
             {finite_inverse(direction.x), finite_inverse(direction.y), finite_inverse(direction.z)},
             stale ? smaller(*stale, s->reach) : s->reach};
    cast(&r, other);
    if (!r.nearest) return;
    const bool is_hit = mb_inner(r.nearest->normal, direction) > 0;
    if (is_hit) s->hits[s->count++] = (mesh_hit){facet, r.length, mb_apply(axes, r.nearest->normal)};
    if (stale) *stale = is_hit ? INFINITY : r.length;
}

/* Around all the rays of a node: its box, swept by up to `reach` against its normals. */
static mesh_box box_of_rays(const mesh_node *node, double reach)
{
    const mb_vec3 low = mb_sub(node->normals.centre, node->normals.half);
    const mb_vec3 high = mb_add(node->normals.centre, node->normals.half);
    const mb_vec3 up = {larger(0, -low.x), larger(0, -low.y), larger(0, -low.z)};
    const mb_vec3 down = {larger(0, high.x), larger(0, high.y), larger(0, high.z)};
    return (mesh_box){mb_add_scaled(node->box.centre, reach / 2, mb_sub(up, down)),
                      mb_add_scaled(node->box.half, reach / 2, mb_add(up, down))};
}

static bool touches(const placement *p, const carried_box *box, branch other)
{
    if (square_bound(p, box, other, 0) > 0) return false;
    return other.count == 1 || touches(p, box, first_half(other)) || touches(p, box, second_half(other));
}

/* Narrows *other to the least branch that holds all the facets which the box touches. False if there are none. */
static bool narrow(const placement *p, const carried_box *box, branch *other)
{
    while (other->count > 1) {
        const bool in_first = touches(p, box, first_half(*other));
        if (in_first && square_bound(p, box, second_half(*other), 0) <= 0) return true;
        *other = in_first ? first_half(*other) : second_half(*other);
        if (!in_first && square_bound(p, box, *other, 0) > 0) return false;
    }
    return touches(p, box, *other);
}

/* A ray that hits a solid has started inside it. */
static bool is_outside_solid(const placement *p, const mesh_node *node)
{
    const carried_box box = carry(p, node->box);
    return p->pair.other->solid && square_bound(p, &box, root_of(p->pair.other), 0) > 0;
}

static void follow_rays(ray_search *s, branch base, branch other)
{
    enum { FEW = 8 }; /* so many rays cost less than the tests that might spare them */
    if (!s->stale_reaches && is_outside_solid(&s->place, base.node)) return;
    const carried_box rays = carry(&s->place, box_of_rays(base.node, s->reach));
    if (!narrow(&s->place, &rays, &other)) return;
    if (base.count > FEW) {
        follow_rays(s, first_half(base), other);
        follow_rays(s, second_half(base), other);
        return;
    }
    for (size_t i = 0; i < base.count; i++)
        follow_ray(s, &base.facets[i], other);
}

size_t mesh_find_hits(const mesh_pair *pair, double reach, double *stale_reaches, mesh_hit *hits)
{
    ray_search s = {placement_of(pair), .hits = hits};
    s.stale_reaches = stale_reaches;
    const mesh_box *base = &pair->base->nodes->box, *other = &pair->other->nodes->box;
    const double apart = mb_norm(mb_sub(carried_point(&s.place, base->centre), other->centre));
    if (!isfinite(apart)) return 0;
    s.reach = smaller(reach, apart + mb_norm(base->half) + mb_norm(other->half));
    follow_rays(&s, root_of(pair->base), root_of(pair->other));
    return s.count;
}

/* The clearance. */

typedef struct {
    placement place;
    double square;  /* of the best distance so far */
    mb_vec3 offset; /* from the other mesh to that centroid, in the other frame */
    const mesh_facet *base, *other;
} distance_search;

static mb_vec3 offset_from_segment(mb_vec3 point, mb_vec3 segment)
{
    const double share = mb_inner(point, segment) / mb_inner(segment, segment);
    return mb_add_scaled(point, -larger(0, smaller(1, share)), segment);
}

static mb_vec3 shorter(mb_vec3 a, mb_vec3 b)
{
    return mb_inner(a, a) < mb_inner(b, b) ? a : b;
}

/* From the nearest point of the facet to this one. */
static mb_vec3 offset_from_facet(const mesh_facet *facet, mb_vec3 point)
{
    point = mb_sub(point, facet->corner);
    if (is_within(facet, point)) return mb_scale(mb_inner(facet->normal, point), facet->normal);
    const mb_vec3 first = facet->edges[0], second = facet->edges[1];
    return shorter(shorter(offset_from_segment(point, first), offset_from_segment(point, second)),
                   offset_from_segment(mb_sub(point, first), mb_sub(second, first)));
}

static void measure(distance_search *s, const mesh_facet *base, const mesh_facet *other)
{
    const mb_vec3 offset = offset_from_facet(other, carried_point(&s->place, base->centroid));
    if (s->base && !(mb_inner(offset, offset) < s->square)) return;
    *s = (distance_search){s->place, mb_inner(offset, offset), offset, base, other};
}

static mesh_box box_of_centroids(branch base)
{
    return base.count > 1 ? base.node->box : (mesh_box){base.facets->centroid, MB_ZERO};
}

/* Halves the larger of the two branches, and looks into the nearer half first. */
static void approach(distance_search *s, branch base, branch other)
{
    if (base.count == 1 && other.count == 1) {
        measure(s, base.facets, other.facets);
        return;
    }
    const mb_vec3 base_size = base.node->box.half, other_size = other.node->box.half;
    const bool halve_base =
        other.count == 1 || (base.count > 1 && mb_inner(base_size, base_size) > mb_inner(other_size, other_size));
    const branch bases[] = {halve_base ? first_half(base) : base, halve_base ? second_half(base) : base};
    const branch others[] = {halve_base ? other : first_half(other), halve_base ? other : second_half(other)};
    double bounds[2];
    for (int i = 0; i < 2; i++) {
        const carried_box box = carry(&s->place, box_of_centroids(bases[i]));
        bounds[i] = square_bound(&s->place, &box, others[i], s->square);
    }
    for (int i = 0, next = bounds[1] < bounds[0]; i < 2; i++, next = !next)
        if (bounds[next] < TIE * s->square) approach(s, bases[next], others[next]);
}

mesh_clearance mesh_find_clearance(const mesh_pair *pair)
{
    distance_search s = {placement_of(pair)};
    measure(&s, pair->base->facets, pair->other->facets);
    if (isfinite(s.square)) approach(&s, root_of(pair->base), root_of(pair->other));
    const mb_vec3 away = s.square > 0 ? mb_unit(s.offset) : s.other->normal;
    return (mesh_clearance){sqrt(s.square), s.base->centroid, mb_apply(pair->axes, away)};
}
