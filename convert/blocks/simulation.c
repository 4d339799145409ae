/* convert/blocks/simulation.c: the times of a run, and the files that FreeDyn writes. */
#include "base/number.h"
#include "convert/importer.h"

/* The switches stand first, in the order of legacy_file. */
static const char *const keys[] = {"WriteStateResultFile",
                                   "WriteVelocityResultFile",
                                   "WriteAccelerationResultFile",
                                   "WriteMeasureResultFile",
                                   "WriteForceResultFile",
                                   "WriteConstraintForceResultFile",
                                   "WriteExtConstraintLagrangeResultFile",
                                   "SimulationTimeBegin",
                                   "SimulationTimeEnd",
                                   "OutputTimeBegin",
                                   "OutputTimeStepSize",
                                   "isExactOutputTimeEnforced",
                                   "UsePositionIniConditionsFromFile",
                                   "UseVelocityIniConditionsFromFile",
                                   "InitialPositionFromFile",
                                   "InitialVelocityFromFile",
                                   NULL};

static void build(fds_importer *in)
{
    fds_model *model = in->model;
    fds_settings *settings = &in->source->settings;
    for (unsigned file = 0; file < LEGACY_FILES; file++) {
        if (!fds_flag(in, keys[file], FDS_UNCHECKED, false)) continue;
        model->layout.wanted |= LEGACY_HAS(file);
        fds_leave_out(in, keys[file]);
    }
    model->end_time = fds_real(in, "SimulationTimeEnd", FDS_UNCHECKED, 0);
    model->output_begin = fmax(fds_real(in, "OutputTimeBegin", FDS_UNCHECKED, 0), 0);
    model->output_step = fds_real(in, "OutputTimeStepSize", FDS_UNCHECKED, 1);
    model->exact_output = fds_flag(in, "isExactOutputTimeEnforced", FDS_UNCHECKED, false);
    in->start_time = fds_real(in, "SimulationTimeBegin", FDS_UNCHECKED, 0);
    in->start_time_line = fds_line_of(in, "SimulationTimeBegin");
    settings->simulation_line = in->block->head->number;
    settings->end_time_line = fds_line_of(in, "SimulationTimeEnd");
    settings->output_step_line = fds_line_of(in, "OutputTimeStepSize");
    settings->simulation = in->block->head->value;
    fds_read_initial_state(in);
}

/* Without an interval FreeDyn writes every step. A model needs one. */
static void choose_output_step(fds_importer *in)
{
    const double rows = 1000;
    fds_settings *settings = &in->source->settings;
    settings->writes_every_step = !in->model->exact_output;
    in->model->output_step = fmin(settings->max_step, in->model->end_time / rows);
    fds_remark_at(in, settings->output_step_line, FDS_HARMLESS,
                  "OutputTimeStepSize is not positive, so FreeDyn has no output interval",
                  fds_text(in, "%s is taken", number_exact(in->model->output_step).text));
}

/* FreeDyn writes every load step, and goes on to the first that is not before the end time. */
static void fit_load_steps(fds_importer *in)
{
    fds_model *model = in->model;
    const double step = in->source->settings.max_step, steps = fmax(1, ceil(model->end_time / step - 1e-9));
    if (fabs(steps * step - model->end_time) > 1e-9 * step) {
        number_parse(number_rounded(steps * step, 15).text, &model->end_time);
        fds_remark_at(in, in->source->settings.end_time_line, FDS_HARMLESS,
                      fds_text(in, "FreeDyn ends a static sweep after a whole number of steps, here at t = %s",
                               number_exact(model->end_time).text),
                      NULL);
    }
    model->output_step = step;
    model->output_begin = 0;
    model->exact_output = true;
}

void fds_finish_times(fds_importer *in)
{
    fds_model *model = in->model;
    const fds_settings *settings = &in->source->settings;
    if (!settings->is_static && !text_equal(settings->simulation, "Dynamic"))
        fds_remark_at(in, settings->simulation_line, FDS_HARMLESS,
                      fds_text(in, "with Solver HHT the run is dynamic, though the block says %s",
                               fds_quote(in, settings->simulation)),
                      NULL);
    if (in->start_time != 0) {
        fds_remark_at(in, in->start_time_line, in->uses_time ? FDS_ANOTHER_MODEL : FDS_HARMLESS,
                      "FreeDyn ignores SimulationTimeBegin, and starts at t = 0",
                      in->uses_time
                          ? fds_text(in, "the laws were meant to start at %s", number_exact(in->start_time).text)
                          : NULL);
        if (in->author && in->uses_time) {
            model->end_time -= in->start_time;
            model->output_begin = fmax(model->output_begin - fmax(in->start_time, 0), 0);
        }
    }
    if (settings->is_static) fit_load_steps(in);
    if (model->output_step <= 0) choose_output_step(in);
    if (model->end_time > 0) return;
    fds_remark_at(in, settings->end_time_line, FDS_ANOTHER_MODEL,
                  "the end time is not after the start, so FreeDyn simulates nothing", "a run was meant");
    fds_beyond_us(in, settings->end_time_line, "have no end time", "there is no time to simulate",
                  "give SimulationTimeEnd as a positive number, with a decimal point");
}

const fds_block_type fds_simulation = {"Simulation", NULL, FDS_SETTINGS, keys, build};
