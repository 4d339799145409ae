/* convert/blocks/solver.c: FreeDyn's HHT solver and its static sweep. */
#include "convert/importer.h"

static const char *const keys[] = {"Alpha",
                                   "MaxNumberOfInnerIterations",
                                   "GlobalErrorTolerance",
                                   "SolverMinTimeStep",
                                   "SolverMaxTimeStep",
                                   "ModifyNewmark",
                                   "MaxNumOfTimeStepsUsingSameFactorizedJacobian",
                                   "UsePardisoScalingAndMatching",
                                   "DebugLevel",
                                   "DebugTimeBegin",
                                   "DebugTimeEnd",
                                   NULL};

/* Without its key FreeDyn never renews a factorisation for its age alone, though the GUI's default is 0. */
static const int default_reuse_steps = 1000000000;

static void build(fds_importer *in)
{
    fds_settings *settings = &in->source->settings;
    int limits[2] = {0};
    settings->solver_line = in->block->head->number;
    settings->alpha_line = fds_line_of(in, "Alpha");
    settings->alpha = fds_real(in, "Alpha", FDS_REQUIRED, 0);
    fds_integers(in, "MaxNumberOfInnerIterations", FDS_REQUIRED, limits, 2);
    settings->corrections = limits[0];
    settings->substitutions = limits[1];
    settings->tolerance = fds_real(in, "GlobalErrorTolerance", FDS_REQUIRED, 0);
    settings->min_step = fds_real(in, "SolverMinTimeStep", FDS_OPTIONAL, FDS_DEFAULT_MIN_STEP);
    if (settings->min_step <= 0) {
        settings->min_step = FDS_DEFAULT_MIN_STEP;
        fds_remark_at(in, fds_line_of(in, "SolverMinTimeStep"), FDS_HARMLESS, "FreeDyn has no smallest step here",
                      "its default of 1e-14 is taken");
    }
    if (settings->alpha != fds_stable_alpha(settings->alpha))
        fds_remark_at(in, settings->alpha_line, FDS_HARMLESS,
                      "FreeDyn runs with this Alpha, though the method is stable only from -1/3 to 0",
                      "all profiles but legacy take the nearer of these");
    settings->max_step = fds_real(in, "SolverMaxTimeStep", FDS_OPTIONAL, 1e3);
    settings->modify_newmark = fds_flag(in, "ModifyNewmark", FDS_OPTIONAL, false);
    const fds_line *scaling = fds_peek(in, "UsePardisoScalingAndMatching");
    in->model->scales_equations = scaling && text_equal_any_case(scaling->value, "yes");
    fds_leave_out(in, "UsePardisoScalingAndMatching");
    settings->reuse_steps = default_reuse_steps;
    fds_integers(in, "MaxNumOfTimeStepsUsingSameFactorizedJacobian", FDS_OPTIONAL, &settings->reuse_steps, 1);
}

const fds_block_type fds_hht_solver = {"Solver", "HHT", FDS_SETTINGS, keys, build};
const fds_block_type fds_hht_negrut_solver = {"Solver", "HHT_Negrut", FDS_SETTINGS, keys, build};

static const char *const static_keys[] = {"SolverMaxTimeStep",
                                          "EpsForNormOfForceResiduum",
                                          "EpsForNormOfConstraintResiduum",
                                          "MaxNumberOfIterations",
                                          "MaxNumberOfStepSizeReductions",
                                          "Mode",
                                          NULL};

/* The other keys steer FreeDyn's iteration. Ours goes on to round-off. */
static void build_static(fds_importer *in)
{
    const double default_step = 0.1;
    fds_settings *settings = &in->source->settings;
    settings->is_static = true;
    settings->solver_line = in->block->head->number;
    settings->max_step = fds_real(in, "SolverMaxTimeStep", FDS_OPTIONAL, default_step);
    if (!(settings->max_step > 0))
        fds_error(in, fds_line_of(in, "SolverMaxTimeStep"), "have a value that cannot be read",
                  "SolverMaxTimeStep is not positive", "give the time from one load step to the next");
}

const fds_block_type fds_static_solver = {"Solver", "NEWTON", FDS_SETTINGS, static_keys, build_static};
