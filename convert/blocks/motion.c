/* convert/blocks/motion.c: a measure that follows a law of time. */
#include "convert/expression.h"

static const char *const keys[] = {"BodyIDs",
                                   "Measure",
                                   "MotionExpression",
                                   "ActivationPeriod",
                                   "PointOfApplication_Body1",
                                   "PointOfApplication_Body2",
                                   NULL};

static const fds_symbol *driven_measure(fds_importer *in, const fds_symbol *const pair[2])
{
    const fds_line *line = fds_find(in, "Measure", FDS_REQUIRED);
    const fds_symbol *measure = line ? fds_resolve(in, FDS_MEASURE, line->value, line->number) : NULL;
    if (!measure) return NULL;
    if (!measure->drivable)
        fds_error(
            in, line->number, "drive a measure that is no position",
            fds_text(in, "a motion cannot drive %s, which is no displacement or angle", fds_quote(in, line->value)),
            "drive the displacement or angle, with the integral of this expression");
    else if (!measure->bodies[1] && text_equal(doc_get(measure->node, "type")->text, "distance"))
        fds_remark_at(in, line->number, FDS_REFUSED, "FreeDyn refuses a motion on a distance to the ground",
                      "the distance is driven");
    if (pair[0] && measure->bodies[0] && (pair[0] != measure->bodies[0] || pair[1] != measure->bodies[1])) {
        fds_remark_at(in, fds_line_of(in, "BodyIDs"), FDS_REFUSED,
                      "FreeDyn needs the same BodyIDs in a motion as in its measure, in the same order",
                      "those of the measure are taken");
    }
    return measure;
}

static mb_vec3 application_point(fds_importer *in, const char *key, bool required)
{
    if (required && fds_line_of(in, key) == in->block->head->number) {
        fds_remark_at(in, in->block->head->number, FDS_REFUSED,
                      fds_text(in, "FreeDyn refuses a motion without %s", key), "the motion does not depend on it");
        return MB_ZERO;
    }
    return fds_vector(in, key, required ? FDS_REQUIRED : FDS_OPTIONAL);
}

static void build(fds_importer *in)
{
    const double default_ramp = 0.1;
    const char *name = fds_block_name(in, &in->channels, "driver", in->model->constraints.count);
    doc_node *driver = fds_put_element(in, in->drivers, name, doc_map(in->tree));
    const fds_symbol *pair[2];
    fds_body_pair(in, pair);
    const fds_symbol *measure = driven_measure(in, pair);
    const fds_term *law = fds_law(in, "MotionExpression");
    const double ramp = fds_real(in, "ActivationPeriod", FDS_OPTIONAL, default_ramp);
    const int ramp_line = fds_line_of(in, "ActivationPeriod");
    if (ramp < 0)
        fds_error(in, ramp_line, "have a value that cannot be read", "ActivationPeriod is negative",
                  "write 0 for no blending");
    if (ramp_line == in->block->head->number)
        fds_remark_at(in, ramp_line, FDS_CONVENTION,
                      "without an ActivationPeriod FreeDyn blends a motion in until t = 0.1", NULL);
    if (law && fds_term_has_measure(law))
        fds_error(in, fds_line_of(in, "MotionExpression"), "have a motion that depends on a measure",
                  "a motion cannot depend on a measure", "write it as a law of time, or use a force");
    if (!measure || !law) return;
    if (ramp > 0 && measure->undriven)
        fds_remark_at(in, ramp_line, FDS_REFUSED, measure->undriven, "the blend starts at the measure's value");
    fds_put_text(in, driver, "measure", "Measure", measure->name);
    fds_put_text(in, driver, "motion", "MotionExpression", fds_term_text(in, law));
    fds_put_number(in, driver, "ramp", "ActivationPeriod", ramp);
    fds_put_id(in, driver, "constraint");
    const mb_vec3 first = application_point(in, "PointOfApplication_Body1", true);
    const mb_vec3 second = application_point(in, "PointOfApplication_Body2", pair[1] != NULL);
    fds_leave_out(in, "PointOfApplication_Body1");
    fds_leave_out(in, "PointOfApplication_Body2");
    fds_entry *entry = fds_add_entry(in, &in->model->constraints, name, measure->bodies);
    if (!entry) return;
    entry->rows = 1;
    entry->points[0] = first;
    entry->points[1] = second;
}

const fds_block_type fds_time_motion = {"Constraint", "TimeMotion", FDS_CONSTRAINTS, keys, build};
