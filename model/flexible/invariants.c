/* model/flexible/invariants.c: a flexible body from the blocks of its .mtx file. With sums over the mass points mu at
 * s, and [a] for the matrix of the cross product, the nine invariants of the mass are
 *     1: sum mu        2: sum mu s            3: sum mu phi_j          4: sum mu s x phi_j     5: sum mu phi_j x phi_k
 *     6: modal mass    7: sum mu [s]^T [s]    8: sum mu [s] [phi_j]    9: sum mu [phi_j] [phi_k].
 * Those numbered 2 to 4 vanish for the free modes of a frame at the centre of mass, and are left out as in FreeDyn. */
#include "base/number.h"
#include "base/text.h"
#include "model/flexible/flexible.h"
#include "model/flexible/mtx.h"

#define SMALL 1e-3       /* a term that is left out, against the one beside it */
#define ROUNDING 1e-6    /* of a unit matrix in a file */
#define RIGID_MODES 6    /* of a free body */
#define RIGID_SHARE 1e-3 /* their frequencies against that of the first elastic mode */

enum { SELNOD, SELMOD, GENSTIFF, I1, I2, I3, I4, I5, I6, I7, I8, I9, T_MODE, R_MODE, BLOCKS };
static const char *const names[BLOCKS + 1] = {"SELNOD", "SELMOD", "GENSTIFF", "INVAR1", "INVAR2", "INVAR3", "INVAR4",
                                              "INVAR5", "INVAR6", "INVAR7",   "INVAR8", "INVAR9", "T_MODE", "R_MODE"};

typedef struct {
    arena *arena, scratch;
    diag *diag;
    mb_flexible_options options;
    mtx_file file;
    const mtx_block *blocks[BLOCKS]; /* NULL where the file has none */
    size_t all, first;               /* the file's modes, and the first that is kept */
    double *scales;                  /* by mode of the file: the factor that gives its shape unit mass */
    mb_flexible *body;
} builder;

static mb_status find_blocks(builder *b)
{
    for (int i = 0; i < BLOCKS; i++) {
        b->blocks[i] = mtx_find(&b->file, names[i]);
        const bool switchable = i == I5 || i == I9, asked = i == I5 ? b->options.couplings : b->options.curvatures;
        if (b->blocks[i] || (i >= I2 && i <= I4) || (switchable && !asked)) continue;
        mtx_refuse(&b->file, 0, b->diag, "the block %s is missing", names[i]);
        diag_remedy(b->diag, "export the file with all invariants%s",
                    !switchable ? ""
                    : i == I5   ? ", or switch off `coupling` (Is_Itf_active)"
                                : ", or switch off `quadratic_inertia` (Is_QuadraticTermOF_Itt_active)");
        return MB_BAD_INPUT;
    }
    return MB_OK;
}

static mb_status check_shapes(builder *b)
{
    const size_t n = b->all = b->blocks[SELMOD]->rows, p = b->blocks[SELNOD]->rows;
    if (n <= b->first || n > MB_MOST_MODES) {
        mtx_refuse(&b->file, b->blocks[SELMOD]->line, b->diag, "the body has %zu modes%s", n,
                   n > 0 && n <= b->first ? ", and all are skipped" : "");
        diag_remedy(b->diag, "keep from 1 to %d", MB_MOST_MODES);
        return MB_BAD_INPUT;
    }
    const size_t shapes[BLOCKS][2] = {{p, 4},     {n, 2}, {n, n}, {1, 1}, {1, 3},         {3, n},     {3, n},
                                      {3 * n, n}, {n, n}, {3, 3}, {n, 9}, {3 * n * n, 3}, {3, p * n}, {3, p * n}};
    for (int i = 0; i < BLOCKS; i++) {
        const mtx_block *block = b->blocks[i];
        if (!block || (block->rows == shapes[i][0] && block->columns == shapes[i][1])) continue;
        mtx_refuse(&b->file, block->line, b->diag,
                   "the block %s is %zu by %zu, but %zu modes and %zu nodes need %zu by %zu", names[i], block->rows,
                   block->columns, n, p, shapes[i][0], shapes[i][1]);
        diag_remedy(b->diag, "export the file again from its .mnf");
        return MB_BAD_INPUT;
    }
    return MB_OK;
}

/* The largest entry of a modal matrix off its diagonal, against the two diagonal entries that it couples. */
static double largest_coupling(const builder *b, const mtx_block *matrix)
{
    double largest = 0;
    for (size_t j = b->first; j < b->all; j++)
        for (size_t k = b->first; k < b->all; k++)
            if (j != k)
                largest = fmax(largest, fabs(mtx_at(matrix, j, k)) / sqrt(mtx_at(matrix, j, j) * mtx_at(matrix, k, k)));
    return largest;
}

static size_t count_rigid_modes(const builder *b)
{
    const mtx_block *stiffness = b->blocks[GENSTIFF], *mass = b->blocks[I6];
    const size_t elastic = b->all - 1 < RIGID_MODES ? b->all - 1 : RIGID_MODES;
    const double least =
        RIGID_SHARE * RIGID_SHARE * mtx_at(stiffness, elastic, elastic) / mtx_at(mass, elastic, elastic);
    size_t k = b->first;
    while (k < elastic && fabs(mtx_at(stiffness, k, k) / mtx_at(mass, k, k)) < least)
        k++;
    return k - b->first;
}

static mb_status read_modes(builder *b)
{
    mb_flexible *body = b->body;
    const mtx_block *mass = b->blocks[I6], *stiffness = b->blocks[GENSTIFF];
    double *squares = ARENA_NEW(b->arena, double, body->modes);
    body->stiffness = squares;
    body->damping = ARENA_NEW(b->arena, double, body->modes);
    b->scales = ARENA_NEW(&b->scratch, double, b->all);
    if (b->arena->failed || !b->scales) return diag_no_memory(b->diag);
    body->rigid_modes = count_rigid_modes(b);
    bool unit_stiffness = true;
    for (size_t k = b->first; k < b->all; k++) {
        const double m = mtx_at(mass, k, k), square = mtx_at(stiffness, k, k) / m;
        if (!(m > 0 && square > 0 && isfinite(square))) {
            mtx_refuse(&b->file, (m > 0 ? stiffness : mass)->line, b->diag, "mode %zu has no positive %s", k + 1,
                       m > 0 ? "stiffness" : "mass");
            diag_remedy(b->diag, "leave out the motions of the whole body, in the export or with `skip_modes`");
            return MB_BAD_INPUT;
        }
        squares[k - b->first] = square;
        b->scales[k] = 1 / sqrt(m);
        body->rescaled = body->rescaled || fabs(m - 1) > ROUNDING;
        unit_stiffness = unit_stiffness && fabs(mtx_at(stiffness, k, k) - 1) <= ROUNDING;
    }
    body->unit_stiffness = body->rescaled && unit_stiffness;
    if (largest_coupling(b, mass) <= SMALL) return MB_OK;
    mtx_refuse(&b->file, mass->line, b->diag, "the modal mass INVAR6 is not diagonal");
    diag_remedy(b->diag, "orthonormalise the modes before the export");
    return MB_BAD_INPUT;
}

static mb_vec3 column_at(const mtx_block *block, size_t row, size_t column)
{
    return (mb_vec3){mtx_at(block, row, column), mtx_at(block, row + 1, column), mtx_at(block, row + 2, column)};
}

/* factor (M + M^T) for the nine numbers of M. */
static mb_mat3 symmetric(double factor, const double *numbers)
{
    const mb_mat3 m = {mb_vec3_load(numbers), mb_vec3_load(numbers + 3), mb_vec3_load(numbers + 6)};
    return mb_mat3_add_scaled((mb_mat3){0}, factor, mb_mat3_add_scaled(m, 1, mb_mat3_transposed(m)));
}

static mb_status read_inertia(builder *b)
{
    mb_flexible *body = b->body;
    body->mass = b->blocks[I1]->values[0];
    const mb_mat3 j = body->inertia = symmetric(0.5, b->blocks[I7]->values);
    body->size = sqrt(fmax(j.x.x, fmax(j.y.y, j.z.z)) / body->mass);
    if (body->mass > 0 && body->size > 0 && fmin(j.x.x, fmin(j.y.y, j.z.z)) >= 0) return MB_OK;
    mtx_refuse(&b->file, b->blocks[body->mass > 0 ? I7 : I1]->line, b->diag, "the body's %s is not positive",
               body->mass > 0 ? "inertia" : "mass");
    diag_remedy(b->diag, "check the density of the finite-element model");
    return MB_BAD_INPUT;
}

/* S_k = -(I8_k + I8_k^T) and C_jk = -(I9_jk + I9_kj). I5 is antisymmetric in its two modes. */
static void read_modal_inertia(builder *b)
{
    const size_t n = b->body->modes;
    mb_mat3 *slopes = ARENA_NEW(b->arena, mb_mat3, n);
    mb_mat3 *curvatures = b->options.curvatures ? ARENA_NEW(b->arena, mb_mat3, n * n) : NULL;
    mb_vec3 *couplings = b->options.couplings ? ARENA_NEW(b->arena, mb_vec3, n * n) : NULL;
    for (size_t j = b->first; slopes && j < b->all; j++) {
        slopes[j - b->first] = symmetric(-b->scales[j], b->blocks[I8]->values + 9 * j);
        for (size_t k = b->first; k < b->all; k++) {
            const size_t at = (j - b->first) * n + k - b->first;
            const double half = b->scales[j] * b->scales[k] / 2;
            if (couplings)
                couplings[at] =
                    mb_scale(half, mb_sub(column_at(b->blocks[I5], 3 * j, k), column_at(b->blocks[I5], 3 * k, j)));
            if (curvatures)
                curvatures[at] = mb_mat3_add_scaled(symmetric(-half, b->blocks[I9]->values + 9 * (j * b->all + k)), 1,
                                                    symmetric(-half, b->blocks[I9]->values + 9 * (k * b->all + j)));
        }
    }
    b->body->slopes = slopes;
    b->body->curvatures = curvatures;
    b->body->couplings = couplings;
}

static const mb_vec3 *read_shapes(builder *b, const mtx_block *block, size_t node)
{
    mb_vec3 *shapes = ARENA_NEW(b->arena, mb_vec3, b->body->modes);
    for (size_t k = b->first; shapes && k < b->all; k++)
        shapes[k - b->first] = mb_scale(b->scales[k], column_at(block, 0, node * b->all + k));
    return shapes;
}

static void read_nodes(builder *b)
{
    const mtx_block *list = b->blocks[SELNOD];
    mb_node *nodes = ARENA_NEW(b->arena, mb_node, list->rows);
    for (size_t i = 0; nodes && i < list->rows; i++)
        nodes[i] = (mb_node){mtx_at(list, i, 0), mb_vec3_load(list->values + 4 * i + 1),
                             read_shapes(b, b->blocks[T_MODE], i), read_shapes(b, b->blocks[R_MODE], i)};
    b->body->nodes = nodes;
    b->body->node_count = list->rows;
}

/* Of a block with a column for each mode. */
static double longest_column(const builder *b, const mtx_block *block)
{
    double longest = 0;
    for (size_t k = b->first; block && k < b->all; k++)
        longest = fmax(longest, b->scales[k] * mb_norm(column_at(block, 0, k)));
    return longest;
}

/* Each is measured as an entry of the mass or stiffness matrix, once that is scaled to a diagonal of ones. */
static const char *find_left_out(const builder *b)
{
    const double root = sqrt(b->body->mass), size = b->body->size;
    const struct {
        double share;
        const char *what;
    } terms[] = {
        {b->blocks[I2] ? mb_norm(mb_vec3_load(b->blocks[I2]->values)) / (b->body->mass * size) : 0,
         "the distance of the centre of mass from the origin (INVAR2)"},
        {longest_column(b, b->blocks[I3]) / root, "the linear momentum of the modes (INVAR3)"},
        {longest_column(b, b->blocks[I4]) / (root * size), "the angular momentum of the modes (INVAR4)"},
        {largest_coupling(b, b->blocks[GENSTIFF]), "the stiffness between different modes (GENSTIFF)"},
    };
    for (size_t i = 0; i < COUNT_OF(terms); i++)
        if (terms[i].share > SMALL)
            return arena_format(b->arena, "%s, of relative size %s", terms[i].what,
                                number_rounded(terms[i].share, 2).text);
    return NULL;
}

static mb_status build(builder *b, const char *path)
{
    mb_status status = mtx_read(&b->scratch, path, names, &b->file, b->diag);
    if (status == MB_OK) status = find_blocks(b);
    if (status == MB_OK) status = check_shapes(b);
    b->body->modes = b->all - b->first;
    if (status == MB_OK) status = read_inertia(b);
    if (status == MB_OK) status = read_modes(b);
    if (status != MB_OK) return status;
    read_modal_inertia(b);
    read_nodes(b);
    b->body->left_out = find_left_out(b);
    return b->arena->failed ? diag_no_memory(b->diag) : MB_OK;
}

mb_status mb_flexible_read(arena *a, const char *path, mb_flexible_options options, mb_flexible *out, diag *d)
{
    *out = (mb_flexible){.skipped_modes = options.skipped_modes};
    builder b = {.arena = a, .diag = d, .options = options, .first = options.skipped_modes, .body = out};
    const mb_status status = build(&b, path);
    arena_free(&b.scratch);
    return status;
}

const mb_node *mb_flexible_node(const mb_flexible *body, double label)
{
    for (size_t i = 0; i < body->node_count; i++)
        if (body->nodes[i].label == label) return &body->nodes[i];
    return NULL;
}

const char *mb_flexible_labels(arena *a, const mb_flexible *body)
{
    enum { SHOWN = 8 };
    const char *list = body->node_count ? "" : "none";
    for (size_t i = 0; list && i < body->node_count && i < SHOWN; i++)
        list = arena_format(a, "%s%s%.0f", list, i ? ", " : "", body->nodes[i].label);
    if (list && body->node_count > SHOWN) list = arena_format(a, "%s and %zu more", list, body->node_count - SHOWN);
    return list ? list : "";
}
