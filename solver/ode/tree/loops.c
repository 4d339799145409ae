/* solver/ode/tree/loops.c: the multipliers of the cut rows. With y_k the efforts that row k causes in the tree,
 *     G lambda = sum_i y_i u_i / D_i + bias,      G_kl = sum_i y_ki y_li / D_i,      u -= sum_k lambda_k y_k.
 * G is factorised with diagonal pivoting at every evaluation, since rows depend on each other in singular positions.
 * Rows that the pivoting leaves over get lambda = 0. */
#include "solver/linear/vector.h"
#include "solver/ode/tree/tree.h"

/* Pivots are shares of the largest diagonal entry, and go with the square of the distance from a singular position. */
#define LEAST_PIVOT 1e-10
#define SURELY_NEAR 1e-6
#define NEAR_SHARE 1e-2 /* of the best that the smallest pivot has been */
/* A row that the run has left out as redundant is taken only if the others are so much worse. The joint forces are then
 * those of absolute coordinates, and do not jump with the pivots. */
#define RELUCTANCE 1e-4

struct tree_loops {
    bool surveyed, *open, *redundant; /* by row of the system, at the last survey */
    size_t count;                     /* of the cuts that are not open; all arrays below are by their place here */
    size_t *cuts;
    double *scales;       /* the inverse of a row's entry in G if its bodies were free, which takes the units out */
    double *preference;   /* among pivots */
    double *efforts;      /* y, by rows */
    double *matrix;       /* G; then the factors in the rows of the pivots */
    double *diagonal;     /* of what is left of G */
    size_t width, stride; /* of the rows of `efforts` and of `matrix`: whole lanes */
    size_t *order;        /* the rows in the order of their pivots */
    double *inverse_pivots;
    size_t rank, usual_rank;
    double smallest_pivot, best_smallest_pivot;
    double *right, *defects, *mobile;
};

void tree_loops_create(mb_tree *tree)
{
    arena *a = &tree->course->arena;
    const size_t count = tree->cuts.count, rows = tree->layout->row_count;
    const size_t width = lanes_round_up(tree->freedoms), stride = lanes_round_up(count);
    tree_loops *l = tree->loops = count > 0 ? ARENA_NEW(a, tree_loops, 1) : NULL;
    if (!l) return;
    *l = (tree_loops){.open = ARENA_NEW(a, bool, rows),
                      .redundant = ARENA_NEW(a, bool, rows),
                      .cuts = ARENA_NEW(a, size_t, count),
                      .order = ARENA_NEW(a, size_t, count),
                      .efforts = arena_alloc(a, count, width * sizeof(double)),
                      .matrix = arena_alloc(a, count, stride * sizeof(double)),
                      .width = width,
                      .stride = stride,
                      .mobile = ARENA_NEW(a, double, width)};
    double **vectors[] = {&l->scales, &l->preference, &l->inverse_pivots, &l->diagonal, &l->right, &l->defects};
    for (size_t i = 0; i < COUNT_OF(vectors); i++)
        *vectors[i] = ARENA_NEW(a, double, stride);
}

bool tree_loops_need_survey(const mb_tree *tree)
{
    const tree_loops *l = tree->loops;
    return l && (!l->surveyed || memcmp(l->open, tree->layout->open, tree->layout->row_count * sizeof(bool)) != 0);
}

/* The largest moment of inertia stands for all three, or a thin rod would make its rows look void. */
static double free_mobility(const mb_tree *tree, const tree_cut *cut)
{
    double sum = 0;
    for (size_t n = 0; n < cut->side_count; n++) {
        const tree_link *link = &tree->links[cut->sides[n].link];
        const vec centre = mat_apply_plain(&tree->placed.poses[cut->sides[n].link].axes, &link->centre);
        const wrench w = wrench_shifted(cut->sides[n].direction, -centre);
        const double rotary = fmax(link->inertia.x, fmax(link->inertia.y, link->inertia.z));
        sum += vec_inner(w.force, w.force)[0] / link->mass + vec_inner(w.moment, w.moment)[0] / rotary;
    }
    return sum;
}

/* Some rows depend on the others only on the constraints, and stages are always slightly off them. So no evaluation may
 * take more rows than are independent in a consistent state, away from singular positions. */
static void find_usual_rank(mb_tree *tree, const mb_motion *at)
{
    tree_loops *l = tree->loops;
    const mb_course *c = tree->course;
    const size_t rows = tree->layout->row_count;
    if (!l->surveyed && c->layout->scene->contacts.count == 0) {
        memcpy(l->redundant, mb_saddle_rows_off(c->saddle), rows * sizeof(bool));
    } else {
        mb_system_set(c->system, at->t, at->q, at->v);
        mb_saddle_find_redundant(c->saddle, mb_system_rows(c->system), MB_RANK_TOLERANCE, l->redundant);
    }
    l->usual_rank = tree->cuts.count + (c->redundancy ? mb_redundancy_returning(c->redundancy) : 0);
    for (size_t r = 0; r < rows; r++)
        l->usual_rank -= l->redundant[r] && l->usual_rank > 0;
}

void tree_loops_survey(mb_tree *tree, const mb_motion *at)
{
    tree_loops *l = tree->loops;
    find_usual_rank(tree, at);
    memcpy(l->open, tree->layout->open, tree->layout->row_count * sizeof(bool));
    l->surveyed = true;
    l->count = 0;
    vector_zero(l->matrix, tree->cuts.count * l->stride);
    l->best_smallest_pivot = 0;
    for (size_t k = 0; k < tree->cuts.count; k++) {
        tree_cut *cut = &tree->cuts.items[k];
        cut->lambda = 0;
        if (l->open[cut->row]) continue;
        const double mobility = free_mobility(tree, cut);
        l->cuts[l->count] = k;
        l->scales[l->count] = mobility > 0 ? 1 / mobility : 0;
        l->preference[l->count++] = l->redundant[cut->row] ? RELUCTANCE : 1;
    }
    if (l->usual_rank > l->count) l->usual_rank = l->count;
}

/* Both have whole lanes, with zeros beyond their ends. */
WIDE_PART double inner(const double *a, const double *b, size_t width)
{
    vec sum = {0};
    for (size_t i = 0; i < width; i += LANES)
        sum += lanes_load(a + i) * lanes_load(b + i);
    return vec_sum(sum)[0];
}

WIDE_PART void subtract(double *sum, double factor, const double *x, size_t width)
{
    for (size_t i = 0; i < width; i += LANES)
        lanes_add(sum + i, -factor * lanes_load(x + i));
}

WIDE_PART void form_matrix(mb_tree *tree)
{
    tree_loops *l = tree->loops;
    const size_t n = l->count, width = l->width, stride = l->stride;
    vector_zero(l->efforts, n * width);
    for (size_t i = tree->freedoms; i < width; i++)
        tree->efforts[i] = 0; /* an evaluation that failed may have left NaN */
    for (size_t k = 0; k < n; k++)
        tree_climb(tree, &tree->cuts.items[l->cuts[k]], l->efforts + k * width);
    for (size_t k = 0; k < n; k++) {
        for (size_t i = 0; i < width; i += LANES)
            lanes_store(l->mobile + i, lanes_load(l->efforts + k * width + i) * lanes_load(tree->mobilities + i));
        for (size_t j = 0; j <= k; j++)
            l->matrix[k * stride + j] = l->matrix[j * stride + k] = inner(l->mobile, l->efforts + j * width, width);
        l->diagonal[k] = l->matrix[k * stride + k];
        l->right[k] = inner(l->mobile, tree->efforts, width) + tree->cuts.items[l->cuts[k]].bias;
    }
}

/* The place in `order`, from `rank` on, of the best pivot above `least`; `count` if there is none. */
WIDE_PART size_t choose_pivot(const tree_loops *l, double least)
{
    size_t best = l->count;
    double best_rating = 0;
    for (size_t place = l->rank; place < l->count; place++) {
        const size_t k = l->order[place];
        const double pivot = l->diagonal[k] * l->scales[k], rating = pivot * l->preference[k];
        if (!(pivot > least && rating > best_rating)) continue;
        best = place;
        best_rating = rating;
    }
    return best;
}

/* Takes the earlier pivots out of this one's row, and this one out of the diagonal. The row is then a column of L D; in
 * the places of the earlier pivots it holds round-off. */
WIDE_PART void eliminate(tree_loops *l, size_t pivot)
{
    double *row = l->matrix + pivot * l->stride;
    for (size_t i = 0; i + 1 < l->rank; i++) {
        const double *earlier = l->matrix + l->order[i] * l->stride;
        subtract(row, earlier[pivot] * l->inverse_pivots[l->order[i]], earlier, l->stride);
    }
    const double inverse = l->inverse_pivots[pivot] = 1 / l->diagonal[pivot];
    for (size_t j = 0; j < l->stride; j += LANES)
        lanes_add(l->diagonal + j, lanes_load(row + j) * -inverse * lanes_load(row + j));
}

WIDE_PART void factor(tree_loops *l)
{
    double largest = 0;
    for (size_t k = 0; k < l->count; k++) {
        const double entry = l->diagonal[k] * l->scales[k];
        l->order[k] = k;
        largest = entry > largest ? entry : largest;
    }
    double smallest = largest;
    for (l->rank = 0; l->rank < l->usual_rank;) {
        const size_t place = choose_pivot(l, LEAST_PIVOT * largest);
        if (place == l->count) break;
        const size_t k = l->order[place];
        const double pivot = l->diagonal[k] * l->scales[k];
        smallest = pivot < smallest ? pivot : smallest;
        l->order[place] = l->order[l->rank];
        l->order[l->rank++] = k;
        eliminate(l, k);
    }
    l->smallest_pivot = largest > 0 ? smallest / largest : 1;
}

/* Turns `right` into the multipliers, and takes their efforts off `efforts`. */
WIDE static void solve(const tree_loops *l, double *efforts)
{
    double *x = l->right;
    for (size_t i = 0; i < l->rank; i++) {
        const size_t k = l->order[i];
        for (size_t j = i + 1; j < l->rank; j++)
            x[l->order[j]] -= l->matrix[k * l->stride + l->order[j]] * (x[k] * l->inverse_pivots[k]);
    }
    for (size_t i = l->rank; i-- > 0;) {
        const size_t k = l->order[i];
        double sum = x[k];
        for (size_t j = i + 1; j < l->rank; j++)
            sum -= l->matrix[k * l->stride + l->order[j]] * x[l->order[j]];
        x[k] = sum * l->inverse_pivots[k];
        subtract(efforts, x[k], l->efforts + k * l->width, l->width);
    }
}

WIDE void tree_loops_close(mb_tree *tree)
{
    tree_loops *l = tree->loops;
    form_matrix(tree);
    factor(l);
    solve(l, tree->efforts);
    for (size_t i = 0; i < l->count; i++)
        tree->cuts.items[l->cuts[l->order[i]]].lambda = i < l->rank ? l->right[l->order[i]] : 0;
}

bool tree_loops_have_usual_rank(const mb_tree *tree)
{
    return tree->loops->rank == tree->loops->usual_rank;
}

bool tree_loops_are_near_singular(mb_tree *tree)
{
    tree_loops *l = tree->loops;
    if (l->rank < l->usual_rank || l->smallest_pivot < SURELY_NEAR) return true;
    if (l->smallest_pivot > l->best_smallest_pivot) l->best_smallest_pivot = l->smallest_pivot;
    return l->smallest_pivot < NEAR_SHARE * l->best_smallest_pivot;
}

double tree_loops_read(mb_tree *tree, bool rates)
{
    tree_loops *l = tree->loops;
    tree_couplings_read(tree, rates, l->defects);
    double largest = 0;
    for (size_t i = 0; i < l->rank; i++) {
        const size_t k = l->order[i];
        l->right[k] = l->defects[l->cuts[k]];
        largest = number_worst(largest, fabs(l->right[k]));
    }
    return largest;
}

void tree_loops_correct(mb_tree *tree, double *change)
{
    vector_zero(tree->loops->mobile, tree->loops->width);
    solve(tree->loops, tree->loops->mobile);
    tree_descend(tree, tree->loops->mobile, change);
}
