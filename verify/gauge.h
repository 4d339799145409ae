/* verify/gauge.h: what a physical check is. One walk along the frames evaluates the mechanics, and every gauge looks
 * on. At the end each hands in its figures, which verify/judge.h turns into verdicts. A new check is a file with a
 * gauge, and a line in the table of verify/inspection.c. */
#ifndef VERIFY_GAUGE_H
#define VERIFY_GAUGE_H
#include "base/number.h"
#include "findings/limits.h"
#include "results/path.h"
#include "verify/rig.h"

/* The largest value so far, and where it was. A NaN is larger than all, and stays. */
typedef struct {
    double value, time;
    size_t index;
    bool seen;
} peak;

static inline bool peak_note(peak *p, double value, double time, size_t index)
{
    if (p->seen && (value <= p->value || isnan(p->value))) return false;
    *p = (peak){value, time, index, true};
    return true;
}

/* Flags of admitted frames, beside those of results/frame.h. */
enum {
    FRAME_POSE_ONLY = 1 << 8, /* it takes no part in a balance: it lies before a gap, or its velocities are poor */
    FRAME_AFTER_GAP = 1 << 9, /* rates cannot count the turns up to it */
    FRAME_AFTER_HIDDEN_IMPACT = 1 << 10 /* one lies between it and the frame before, so the balances start anew */
};

/* Frames in the model's own layout: finite, in the order of time, with velocities. */
typedef struct {
    track *frames;
    track *stated; /* may be NULL: a file's rows as it has them, with all their numbers */
    bool from_file;
    bool given_velocities;          /* and not differences of the positions */
    int digits;                     /* 0: all */
    peak matrix_defect;             /* of the rotation matrices that the frames were read from; the index is the body */
    const double *angles_after_gap; /* near which the memories are then; may be NULL */
} evidence;

/* A file's multipliers would explain any motion along the rows, so its energy is judged with the model's own. */
static inline bool evidence_needs_multipliers(const evidence *seen)
{
    return seen->from_file || track_layout(seen->frames)->width[FRAME_MULTIPLIER] == 0;
}

typedef struct {
    island_scales size;
    const char *name; /* of its first body */
    size_t body_count, row_count;
    double energy; /* to which errors are related */
    double least;  /* its floor, from the forces and the work of passive loads */
    double trip;   /* the largest distance of a body from its start */
    double reach;  /* the largest distance from the origin, which only round-off depends on */
    bool still;    /* its speeds are round-off, and count as 0 */
} balance_scales;

/* The scales of velocities and of angular velocities. */
static inline double island_speed(const balance_scales *s)
{
    return s->size.mass > 0 ? fmax(s->size.speed, sqrt(2 * s->energy / s->size.mass)) : s->size.speed;
}

static inline double island_spin(const balance_scales *s)
{
    return fmax(island_speed(s) / s->size.length, s->size.spin);
}

/* Neither moves nor is pushed: every balance would read 0 = 0. */
static inline bool island_is_idle(const balance_scales *s)
{
    return s->energy == 0;
}

/* What became of a file's numbers other than its states. */
typedef struct {
    size_t judged, passed_over; /* per row */
    const char *wrong;          /* the one that the states contradict most; NULL if they contradict none */
    double time, given, right;
} stated_numbers;

/* A dimensionless measure of one part of a check, at its worst. */
typedef struct {
    check_id check;
    const char *part;
    limit_id limit;
    double value, uncertainty, time;
    const char *element;
    bool any_spacing;      /* it does not depend on how far apart the frames are */
    bool plain;            /* its texts give it as a number, not in per cent */
    const char *statement; /* what was measured, as a sentence that holds whatever the verdict */
    const char *objection; /* the message if it fails */
    const char *cause;     /* likewise */
    const char *remedy;    /* likewise, or for the obstacle; NULL for the advice to refine the run */
    const char *obstacle;  /* if not NULL, the message of why it cannot be judged */
} figure;

typedef struct {
    arena arena;
    model_rig *rig;
    evidence seen;
    const check_limits *limits;
    /* During the walk `force`, `least` and `energy` are provisional. The first gauge, energy, settles them when it
     * finishes, and the walk is repeated if they moved. */
    balance_scales *scales;
    double *kinetic;       /* per account, the largest */
    size_t redundant_rows; /* in a general position */
    /* Per island, of the interval in hand: the work that laws of rates and time, and drivers, passed through it. */
    double *throughput;
    double judged_time;   /* the length of all intervals */
    double singular_time; /* of those among them that a balance had to pass over */
    double stuck_time;    /* likewise, for momentum, because a law stuck */
    size_t stuck_load;
    size_t event_count;  /* of the intervals without length */
    double dropped_time; /* between frames whose velocities are too poor */

    stated_numbers stated;

    finding_list *list;              /* holds all texts */
    finding *findings[CHECK_COUNT];  /* for plots, tables and details */
    const char *absent[CHECK_COUNT]; /* the message of a check without figures */
    ARENA_LIST(figure) figures;
} inspection;

/* An island's totals in one frame. Moments are about its centre of mass. */
typedef struct {
    mb_vec3 centre;
    mb_wrench momentum;
} island_state;

typedef struct {
    sample at; /* evaluated */
    unsigned flags;
    const double *given;    /* the positions before their Euler parameters were normalised */
    const double *reported; /* the frame's own multipliers; NULL if it has none */
    bool *rows_off;         /* redundant here */
    bool singular;          /* more of them than in a general position */
    bool sticks;            /* a law rests on a jump */
    mb_wrench *momenta;     /* per body, about its centre */
    island_state *islands;
    mb_wrench *net;        /* per action: what an effort of 1 does to its island, even that of an open contact */
    double *gaps;          /* of the rigid contacts, and then their rates */
    double *accelerations; /* the model's, where its multipliers are needed */
} station;

/* What the model says of the instant between two frames of one time. */
typedef struct {
    double *v; /* after it */
    mb_contact *contacts;
    double *kinetic; /* workspace, as is the next */
    mb_motion trial;
} impact_forecast;

enum { STENCIL = LANES };

/* From one frame to the next. Across an event its length is 0, and nothing is interpolated. */
typedef struct {
    const station *from, *to;
    double length;
    bool singular;
    bool sticks; /* at both ends, so that a load is known only to lie between two values */
    const frame_path *path;
    const impact_forecast *impact; /* across an event in a model with rigid contacts; else NULL */
    const mb_vec3 *turn;           /* per body the rotation vector, in its own axes and with its whole turns */
    /* The nearest frames, and their weights in the integral over the interval of the cubic through them. */
    const station *stencil[STENCIL];
    size_t stencil_count;
    double weight[STENCIL];
    /* The same weights times a load's effort, taken with that frame's state and the running time: per load, with a
     * lane for each frame. Evaluated on the path, a stiff law would turn the path's tiny error into a large force. */
    lanes *impulse;
    double *work_error; /* per account: what the quadrature of the net power may be off by */
} interval;

/* Puts a sample and the system at a time on the path. */
void interval_state_at(model_rig *rig, const interval *span, double t, sample *s);
/* What the forecast impact adds to a body's momentum; 0 if there is none. */
mb_wrench interval_impact_on(const model_rig *rig, const interval *span, size_t body);

/* Energy is kept for each island, and then for the translation and the rotation of each body. */
static inline size_t account_count(const model_rig *rig)
{
    return rig->island_count + 2 * rig->body_count;
}

static inline size_t body_account(const model_rig *rig, size_t body)
{
    return rig->island_count + 2 * body;
}

/* `self` is `size` zeroed bytes. Every function but `finish` may be NULL. */
typedef struct {
    size_t size;
    /* Memory comes from the inspection's arena, whose failure the caller notices. */
    mb_status (*start)(void *self, inspection *in, diag *d);
    /* Every frame, with the system at its state. This runs a few frames ahead of the intervals. */
    void (*frame)(void *self, inspection *in, const station *here);
    /* Every Gauss point of an interval; their shares of it sum to 1. An event has one, the frame before it. */
    void (*point)(void *self, inspection *in, const interval *span, const sample *at, double share);
    void (*interval)(void *self, inspection *in, const interval *span); /* after its points */
    mb_status (*finish)(void *self, inspection *in, diag *d);
    void (*release)(void *self); /* always called */
} gauge;

extern const gauge energy_gauge, free_directions_gauge, totals_gauge, conserved_gauge, constraints_gauge,
    restitution_gauge, period_gauge, stated_gauge;

void inspection_add(inspection *in, figure found);
/* "9.6 %", with more digits where it is close to the limit. */
const char *inspection_percent(inspection *in, double value, limit_id limit);
/* "\"arm\"", or "the mechanism of \"arm\"", or "the mechanism" if it is all of the model. */
const char *inspection_island(inspection *in, size_t island);
/* A plot with the limit drawn in. */
finding_plot *inspection_plot(inspection *in, check_id check, const char *title, const char *y_label, limit_id limit);
#define MOST_UNFOLLOWED 0.05 /* the share of a run that a balance may pass over */
/* The obstacle of a balance that could follow too little of the run, or NULL. */
const char *inspection_singular_obstacle(inspection *in);

/* No error is no error, even without a scale. */
static inline double relative(double error, double scale)
{
    return error == 0 ? 0 : error / scale;
}
#endif
