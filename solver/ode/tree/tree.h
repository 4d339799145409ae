/* solver/ode/tree/tree.h: the acceleration form in joint coordinates, for the files that make it up.
 *
 * A spanning tree of the joints becomes links, each with one freedom or a ball's three. A joint with more is a run of
 * links, of which only the last has mass. All other rows are cut rows, and keep their multipliers. Vectors are in
 * global axes. What belongs to a link refers to its origin, which lies on its joint.
 * Featherstone, Rigid Body Dynamics Algorithms (2008), chapters 7 and 8. */
#ifndef SOLVER_ODE_TREE_TREE_H
#define SOLVER_ODE_TREE_TREE_H
#include "solver/ode/ode.h"
#include "solver/ode/tree/space.h"

/* A hinge has an angle and a slider a distance, both from the model's pose. A ball has the Euler parameters and the
 * angular velocity of its body, and not those relative to the parent. */
typedef enum { TREE_WELD, TREE_HINGE, TREE_SLIDER, TREE_BALL } tree_link_kind;
#define TREE_GROUND 0 /* the first link; a parent comes before its children */

/* A link has the axes that its body has in the model's pose, and turns them. */
typedef struct {
    tree_link_kind kind;
    int32_t parent, body;
    int32_t q, v;         /* where it starts among the positions and among the velocities */
    bool is_last;         /* of its joint, so it is the body */
    mb_vec3 offset, axis; /* in the parent's axes: from the parent's origin to this one; and of the motion */
    /* Its rotation against the parent is straight cos(angle / 2) + reversed sin(angle / 2), or as a matrix
     * mean + by_cosine cos(angle) + by_sine sin(angle). Other links than hinges have the first term alone. */
    mb_quat straight, reversed;
    mb_vec3 witness; /* in the body's axes: across a hinge's axis, and not turned by later links of the joint */
    mb_vec3 centre;  /* of the body, from the joint's point on it, in its axes */
    double mass;
    mb_vec3 inertia; /* about the centre */
    mb_mat3 rotary;  /* about the origin */
    mat mean, by_cosine, by_sine;
} tree_link;

typedef struct {
    mat axes;
    vec origin, velocity, spin;
    vec arm, axis;       /* `offset` with a slider's distance, and `axis` */
    vec bias, spin_bias; /* its accelerations if all those of the coordinates were 0 */
} tree_pose;

/* The tree at one state. */
typedef struct {
    double *y;
    double *sines, *cosines; /* of half of each position, whether that is an angle or not */
    tree_pose *poses;
} tree_placement;

/* force = mass a + coupling alpha, moment = coupling^T a + rotary alpha */
typedef struct {
    mat mass, coupling, rotary;
} tree_inertia;

typedef struct {
    tree_inertia inertia; /* articulated: with all that hangs on the link, free to move */
    wrench unbalanced;    /* likewise: the loads less what the bias needs */
    /* -U / D. A hinge or slider has a force and a moment; a ball has a force for each of its freedoms. */
    wrench gain;
    mat ball_gains;
    vec acceleration, spin_acceleration; /* beyond the bias */
    double yx, zx, zy;                   /* L of a ball's rotary inertia L D L^T */
} tree_factors;

/* A joint of the tree, as far as its multipliers need it. */
typedef struct {
    unsigned fixed;   /* its directions */
    bool moves_body1; /* that is the child */
    int32_t first_row;
    int32_t first_link, last_link;
    mb_mat3 in_parent, in_child; /* its frame, in the axes of each */
} tree_joint;

/* A cut row's part on one link. */
typedef struct {
    int32_t link;
    wrench direction;
} tree_side;

typedef struct {
    int32_t row; /* the system's */
    tree_side *sides;
    size_t side_count;
    double bias;   /* the gap's second derivative, if those of the coordinates were 0 */
    double lambda; /* of the last evaluation */
} tree_cut;

typedef struct tree_couplings tree_couplings;
typedef struct tree_loops tree_loops;

typedef struct {
    mb_ode ode;
    mb_course *course;
    const mb_layout *layout;
    double length, reach; /* the model's size; and that of the numbers in a gap, which sets its round-off */

    tree_link *links;
    size_t link_count, freedoms;
    int32_t *link_of; /* by body */
    ARENA_LIST(tree_joint) joints;
    ARENA_LIST(tree_cut) cuts;
    bool has_hinges, has_balls;
    bool *flipped; /* by body: its Euler parameters are reported with the other sign */
    /* Inertias up to which a slider or a rotation counts as having none; 0 if every body has all of its own. */
    double least_mass, least_rotary;

    /* Of the last evaluation. */
    bool is_placed; /* there has been one */
    tree_placement placed;
    tree_factors *factors;
    wrench *loads;           /* by link, without gravity */
    double *efforts;         /* by freedom: S^T times the unbalanced wrench */
    double *mobilities;      /* by freedom: 1 / D */
    int32_t lacking_inertia; /* a link whose D was too small, or MB_NONE */

    tree_couplings *couplings; /* NULL without loads and cut rows */
    tree_loops *loops;         /* NULL without cut rows */

    /* Room for what must leave the last evaluation alone. */
    tree_placement other;
    mb_quat *orientations; /* by link */
    wrench *reactions;     /* by link */
    double *change;        /* by freedom */
    double *staged;        /* a state */
    double *speeds;        /* by link */
} mb_tree;

/* topology.c: fills in the links, joints and cuts. False without memory. */
bool tree_find_topology(mb_tree *tree);

/* kinematics.c */
void tree_place(const mb_tree *tree, const double *y, tree_placement *out);
void tree_position_rates(const mb_tree *tree, const double *y, double *f);
void tree_move(const mb_tree *tree, double h, const double *rates, double *y); /* the positions, by h times the rates */
void tree_coordinates_from(mb_tree *tree, const mb_motion *from, double *y);
void tree_write_pose(const mb_tree *tree, const tree_placement *at, mb_motion *out);

/* recursion.c */
void tree_articulate(mb_tree *tree); /* from `placed` and `loads`: the factors, efforts and mobilities */
/* Adds to `efforts` what a cut's multiplier 1 amounts to at each freedom between its links and the ground. */
void tree_climb(const mb_tree *tree, const tree_cut *cut, double *efforts);
/* The accelerations of the coordinates that such efforts cause. It leaves those of the links in the factors. */
void tree_descend(mb_tree *tree, const double *efforts, double *accelerations);

/* reactions.c: a and lambda of the last evaluation. */
void tree_write_forces(mb_tree *tree, mb_motion *out);

/* couplings.c: the scene's loads and the cut rows, which alone need expressions. */
const char *tree_couplings_create(mb_tree *tree); /* says why the tree cannot serve them, or gives NULL */
void tree_couplings_place(mb_tree *tree, double t, const tree_pose *poses); /* the two below refer to that state */
void tree_couplings_evaluate(
    mb_tree *tree); /* the loads, and the cuts' sides and bias; the state is that of `placed` */
void tree_couplings_read(const mb_tree *tree, bool rates, double *out); /* by cut: the gaps, or their rates */

/* loops.c: the multipliers of the cut rows. */
void tree_loops_create(mb_tree *tree); /* the arena shows a want of memory */
/* A survey is due at first, and when contacts have opened or closed. It follows tree_couplings_evaluate at that state.
 */
bool tree_loops_need_survey(const mb_tree *tree);
void tree_loops_survey(mb_tree *tree, const mb_motion *at);
/* After tree_articulate: finds the multipliers, and takes their efforts off the tree's. */
void tree_loops_close(mb_tree *tree);
bool tree_loops_have_usual_rank(const mb_tree *tree); /* these two speak of the last such call */
bool tree_loops_are_near_singular(mb_tree *tree);
/* The largest gap or rate among the rows that were independent there; the next correction would remove those. */
double tree_loops_read(mb_tree *tree, bool rates);
void tree_loops_correct(mb_tree *tree, double *change); /* by freedom; the smallest in the metric of the masses */

#endif
