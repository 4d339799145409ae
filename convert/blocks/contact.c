/* convert/blocks/contact.c: Force RigidContact. Where a value or a mesh does not suit FreeDyn, it runs on without the
 * contact and reports success. Its force file then still lists the block, with zeros. */
#include <limits.h>

#include "base/number.h"
#include "base/path.h"
#include "convert/importer.h"
#include "model/mesh/mesh.h"

#define LARGEST_POISSON_RATIO 0.45
#define IN_PLACE_OF_ZERO 1e-3 /* FreeDyn's depth and speed of the two transitions */
#define FILE_ROUNDING 1e-5    /* a few units of the sixth decimal */

static const char *const keys[] = {"BodyIDs",
                                   "Path2ContactSurface1",
                                   "Path2ContactSurface2",
                                   "YoungsModulus1",
                                   "YoungsModulus2",
                                   "PoissonsRatio1",
                                   "PoissonsRatio2",
                                   "LayerThickness1",
                                   "LayerThickness2",
                                   "IsNumericJacobiRequired",
                                   "Task",
                                   "MaxPenetration",
                                   "DampingCompression",
                                   "DampingExpansion",
                                   "ModeOfDampingTransition",
                                   "DepthOfDampingTransition",
                                   "SlidingFrictionCoeff",
                                   "FrictionRegularizationVelocity",
                                   "PositionContactGraphics1",
                                   "PositionContactGraphics2",
                                   "OrientationContactGraphics1",
                                   "OrientationContactGraphics2",
                                   NULL};

typedef struct {
    doc_node *node;
    bool elastic;
    mb_vec3 offset; /* of the mesh's origin from its body's centre, in the mesh's axes */
} surface;

typedef struct {
    fds_importer *in;
    doc_node *node;
    int task;
    bool dropped; /* in this reading no contact acts */
    surface surfaces[2];
} contact;

/* Nothing shows what was meant, so only the explicit choice of FreeDyn's reading goes on. */
static void unusable(contact *c, int line, const char *cause, const char *what, const char *remedy)
{
    fds_importer *in = c->in;
    c->dropped = true;
    if (!in->author && in->options->reading == FDS_READING_FREEDYN)
        fds_remark_at(in, line, FDS_ANOTHER_MODEL, fds_text(in, "%s, so FreeDyn runs without this contact", what),
                      "the contact was meant to act");
    else
        fds_error(in, line, cause, what,
                  fds_text(in, "%s. FreeDyn runs on without the contact, and --reading freedyn does the same", remedy));
}

static void out_of_range(contact *c, const char *key, double value, const char *range)
{
    unusable(c, fds_line_of(c->in, key), "have a contact with a value out of range",
             fds_text(c->in, "%s is %s", key, number_exact(value).text), fds_text(c->in, "give %s", range));
}

static double read_nonnegative(contact *c, const char *key)
{
    const double value = fds_real(c->in, key, FDS_REQUIRED, 1);
    if (value < 0) out_of_range(c, key, value, "0 or more");
    return value;
}

static const char *word_error(fds_importer *in, const fds_line *line, const diag_entry *error)
{
    const char *name = fds_quote(in, line->value), *message = error ? error->message : "out of memory";
    return error && error->line ? fds_text(in, "in line %d of the mesh %s, %s", error->line, name, message)
                                : fds_text(in, "in %s, %s", name, message);
}

static const mb_mesh *read_mesh(arena *scratch, const char *path, bool as_freedyn, diag *trouble)
{
    const mb_mesh *mesh = NULL;
    double volume = 0;
    const bool usable = mb_mesh_read(scratch, path, as_freedyn, &mesh, trouble) == MB_OK &&
                        mb_mesh_inspect(mesh, &volume, trouble) == MB_OK;
    return usable ? mesh : NULL;
}

/* The file is a good mesh, but FreeDyn reads another from it, or none. */
static void follow_misreading(contact *c, const fds_line *line, const mb_mesh *mesh, doc_node *node, arena *scratch)
{
    fds_importer *in = c->in;
    const bool survives = read_mesh(scratch, mesh->path, true, NULL) != NULL;
    const char *place = mesh->oddity_line ? fds_text(in, "line %d of ", mesh->oddity_line) : "";
    fds_remark_at(in, line->number, FDS_ANOTHER_MODEL,
                  fds_text(in, "FreeDyn cannot read %s, as in %s%s, so %s", mesh->oddity, place,
                           fds_quote(in, line->value),
                           survives ? "its mesh lacks a part" : "it does not simulate this contact"),
                  "the whole mesh was meant to act");
    if (in->author) return;
    c->dropped = c->dropped || !survives;
    fds_put_text(in, node, "form", NULL, "legacy");
}

/* With a positive Task FreeDyn walks from triangle to triangle, and finds no way across a seam. */
static void remark_on_loose_triangles(contact *c, const fds_line *line, const mb_mesh *mesh)
{
    if (c->task <= 0 || mesh->triangle_count == 1 || mesh->vertex_count < 3 * mesh->triangle_count) return;
    fds_remark_at(c->in, line->number, FDS_REFUSED,
                  fds_text(c->in,
                           "the triangles of %s share no vertices, and with a positive Task FreeDyn then finds only a "
                           "part of the contact, or none",
                           fds_quote(c->in, line->value)),
                  "all of it is taken, as with a negative Task");
}

static void put_mesh(contact *c, doc_node *node, const char *key)
{
    fds_importer *in = c->in;
    const fds_line *line = fds_find(in, key, FDS_REQUIRED);
    if (!line || c->task == 0) return;
    fds_data_file *file = fds_data_file_at(in, line, path_has_extension(line->value, ".stl") ? ".stl" : ".obj");
    if (!file) {
        unusable(c, line->number, "cannot find a mesh file",
                 fds_text(in, "the mesh %s is not to be found", fds_quote(in, line->value)), FDS_FIND_REMEDY);
        return;
    }
    arena scratch = {0};
    diag trouble = {0};
    const mb_mesh *mesh = read_mesh(&scratch, file->path, false, &trouble);
    const diag_entry *error = diag_first_error(&trouble);
    if (mesh) {
        fds_put_data_file(in, node, "file", file);
        if (mesh->oddity)
            follow_misreading(c, line, mesh, node, &scratch);
        else
            remark_on_loose_triangles(c, line, mesh);
    } else if (scratch.failed) {
        in->arena->failed = true;
    } else {
        unusable(c, line->number, "have a mesh that cannot be used", word_error(in, line, error),
                 error && error->remedy ? error->remedy : "export it again");
    }
    diag_free(&trouble);
    arena_free(&scratch);
}

static void put_layer(contact *c, surface *s, int number)
{
    fds_importer *in = c->in;
    const char *modulus_key = fds_text(in, "YoungsModulus%d", number),
               *ratio_key = fds_text(in, "PoissonsRatio%d", number);
    const char *layer_key = fds_text(in, "LayerThickness%d", number);
    const double modulus = read_nonnegative(c, modulus_key), layer = read_nonnegative(c, layer_key);
    const double ratio = fds_real(in, ratio_key, FDS_REQUIRED, 0);
    if (ratio < 0 || ratio > LARGEST_POISSON_RATIO) out_of_range(c, ratio_key, ratio, "0 to 0.45");
    s->elastic = modulus != 0 && layer != 0;
    if (!s->elastic) return;
    fds_put_number(in, s->node, "youngs_modulus", modulus_key, modulus);
    fds_put_number(in, s->node, "poisson_ratio", ratio_key, ratio);
    fds_put_number(in, s->node, "layer", layer_key, layer);
}

/* FreeDyn takes the nine numbers as they are, and what it makes of a stretched or mirrored frame is not known. */
static mb_mat3 read_mesh_axes(fds_importer *in, const char *key)
{
    const double noticeable = 1e-3;
    double given[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    mb_mat3 axes = mb_rotation(MB_NO_ROTATION);
    fds_reals(in, key, FDS_OPTIONAL, given, COUNT_OF(given));
    bool is_frame = fds_orthonormalise(given, &axes) && !fds_make_right_handed(&axes);
    for (int i = 0; i < 3; i++)
        is_frame = is_frame && mb_norm(mb_sub(mb_apply(axes, mb_axis(i)), mb_vec3_load(given + 3 * i))) < noticeable;
    if (!is_frame)
        fds_beyond_us(in, fds_line_of(in, key), "have axes that are no frame",
                      fds_text(in, "%s is no rotation, so FreeDyn distorts the mesh", key),
                      "give three right-handed axes of length 1, and scale or mirror the mesh in its file");
    return axes;
}

static mb_vec3 centre_of(const fds_symbol *body)
{
    const doc_node *position = body ? doc_get(body->node, "position") : NULL;
    if (!position || position->children.count != 3) return MB_ZERO;
    doc_node *const *parts = position->children.items;
    return (mb_vec3){parts[0]->number, parts[1]->number, parts[2]->number};
}

static void put_surface(contact *c, int number, const fds_symbol *body)
{
    fds_importer *in = c->in;
    surface *s = &c->surfaces[number - 1];
    const char *mesh_key = fds_text(in, "Path2ContactSurface%d", number);
    const char *position_key = fds_text(in, "PositionContactGraphics%d", number);
    const char *axes_key = fds_text(in, "OrientationContactGraphics%d", number);
    s->node = fds_put(in, c->node, fds_text(in, "surface%d", number), mesh_key, doc_map(in->tree));
    put_mesh(c, s->node, mesh_key);
    const mb_vec3 position = fds_vector(in, position_key, FDS_OPTIONAL);
    const mb_mat3 axes = read_mesh_axes(in, axes_key);
    if (mb_norm(position) != 0) fds_put_vector(in, s->node, "position", position_key, position);
    fds_put_orientation(in, s->node, axes_key, axes);
    s->offset = mb_apply_transposed(axes, mb_sub(position, centre_of(body)));
    put_layer(c, s, number);
}

static int read_integer(fds_importer *in, const char *key)
{
    const double value = fds_real(in, key, FDS_REQUIRED, 0);
    if (value == trunc(value) && fabs(value) < INT_MAX) return (int)value;
    fds_error(in, fds_line_of(in, key), "have a value that cannot be read",
              fds_text(in, "%s cannot be %s", key, number_exact(value).text), "give a whole number");
    return 0;
}

/* The sign of Task chooses FreeDyn's way of searching, and not the law. */
static void put_base(contact *c, const char *name)
{
    static const char *const bases[] = {"both", "surface1", "surface2"};
    fds_importer *in = c->in;
    const double reach = read_nonnegative(c, "MaxPenetration");
    if (c->task < -3 || c->task > 3)
        out_of_range(c, "Task", c->task, "-3 to 3");
    else if (c->task != 0)
        fds_put_text(in, c->node, "base", "Task", bases[(c->task < 0 ? -c->task : c->task) - 1]);
    if (c->task < 0 && reach == 0) out_of_range(c, "MaxPenetration", reach, "more than 0, as Task is negative");
    if (c->task < 0) lookup_add_name(&in->source->with_stale_rays, in->arena, name, 0);
    if (reach > 0) fds_put_number(in, c->node, "max_penetration", "MaxPenetration", reach);
}

static double read_transition(fds_importer *in, const char *key)
{
    const double value = fabs(fds_real(in, key, FDS_REQUIRED, 0));
    return value > 0 ? value : IN_PLACE_OF_ZERO;
}

static void put_losses(contact *c)
{
    fds_importer *in = c->in;
    const double compression = fabs(fds_real(in, "DampingCompression", FDS_REQUIRED, 0));
    const double expansion = fabs(fds_real(in, "DampingExpansion", FDS_REQUIRED, 0));
    const double depth = read_transition(in, "DepthOfDampingTransition");
    if (compression > 0) fds_put_number(in, c->node, "damping", "DampingCompression", compression);
    if (expansion != compression) fds_put_number(in, c->node, "damping_expansion", "DampingExpansion", expansion);
    if (read_integer(in, "ModeOfDampingTransition") == 1)
        fds_put_number(in, c->node, "damping_depth", "DepthOfDampingTransition", depth);
    const double friction = read_nonnegative(c, "SlidingFrictionCoeff");
    const double slip = read_transition(in, "FrictionRegularizationVelocity");
    if (friction <= 0) return;
    fds_put_number(in, c->node, "friction", "SlidingFrictionCoeff", friction);
    fds_put_number(in, c->node, "slip_velocity", "FrictionRegularizationVelocity", slip);
}

/* A shift within the rounding of the file is kept under both readings, without a word. */
static void put_misplacement(contact *c)
{
    fds_importer *in = c->in;
    const double shift = mb_norm(mb_sub(c->surfaces[0].offset, c->surfaces[1].offset));
    const bool noticeable = shift > FILE_ROUNDING * fmax(1, mb_norm(c->surfaces[1].offset));
    if (noticeable)
        fds_remark_at(in, fds_line_of(in, "PositionContactGraphics1"), FDS_ANOTHER_MODEL,
                      fds_text(in,
                               "FreeDyn sets the first mesh off from its body's centre as it does the second, and so "
                               "misplaces it by %s",
                               number_rounded(shift, 3).text),
                      "it was meant to lie at PositionContactGraphics1");
    if (shift > 0 && !(noticeable && in->author))
        fds_put_text(in, c->node, "form", "PositionContactGraphics1", "legacy");
}

static void read_bodies(fds_importer *in, const fds_symbol *pair[2])
{
    if (fds_body_pair(in, pair) && !pair[1])
        fds_remark_at(in, fds_line_of(in, "BodyIDs"), FDS_REFUSED, "FreeDyn refuses a contact with the ground",
                      "the second mesh is fixed in space");
}

/* It keeps the block's place in the force file. Its meshes are not copied. */
static doc_node *idle_force(fds_importer *in, const fds_symbol *pair[2], size_t first_file)
{
    doc_node *node = doc_map(in->tree);
    fds_put_text(in, node, "type", NULL, "expression_force");
    fds_put_bodies(in, node, pair[0], pair[1]);
    fds_put_vector(in, node, "direction", NULL, mb_axis(0));
    fds_put_text(in, node, "force", NULL, "0");
    doc_comment(in->tree, node, "in place of a RigidContact that does not act in FreeDyn");
    for (size_t i = first_file; i < in->source->files.count; i++)
        in->source->files.items[i]->node = NULL;
    return node;
}

static void build(fds_importer *in)
{
    const char *name = fds_block_name(in, &in->channels, "contact", in->model->forces.count);
    const size_t first_file = in->source->files.count;
    const fds_symbol *pair[2];
    read_bodies(in, pair);
    contact c = {in, doc_map(in->tree), read_integer(in, "Task")};
    fds_put_text(in, c.node, "type", NULL, "mesh_contact");
    fds_put_bodies(in, c.node, pair[0], pair[1]);
    put_surface(&c, 1, pair[0]);
    put_surface(&c, 2, pair[1]);
    if (!c.surfaces[0].elastic && !c.surfaces[1].elastic)
        unusable(&c, fds_line_of(in, "YoungsModulus1"), "have a contact with a value out of range",
                 "both surfaces are rigid", "give one a YoungsModulus and a LayerThickness above 0");
    put_base(&c, name);
    put_losses(&c);
    fds_flag(in, "IsNumericJacobiRequired", FDS_REQUIRED, true);
    if (c.task == 0 && fds_has(in, "Task"))
        fds_remark_at(in, fds_line_of(in, "Task"), FDS_HARMLESS, "Task = 0 switches this contact off", NULL);
    const bool acts = c.task != 0 && !c.dropped;
    if (acts) {
        put_misplacement(&c);
        fds_needs_extension(in, "mesh contact");
    }
    fds_put_element(in, in->forces, name, acts ? c.node : idle_force(in, pair, first_file));
    fds_add_entry(in, &in->model->forces, name, pair);
}

const fds_block_type fds_rigid_contact = {"Force", "RigidContact", FDS_FORCES, keys, build};
