/* results/intake.c: from a reader's rows to a track and its flaws. */
#include "results/intake.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/format.h"
#include "base/number.h"
#include "base/text.h"

static const result_flaw flaws[] = {
    [FLAW_CUT_OFF] = {.verdict = VERDICT_ERROR,
                      .remedy =
                          "The program that wrote it was stopped, or the copy is incomplete: make the results again.",
                      .cause = "have a result file that is cut off"},
    [FLAW_NOT_FINITE] = {.verdict = VERDICT_FAIL,
                         .remedy =
                             "Look for a law that divides by zero or leaves its domain at that time, and run again.",
                         .cause = "have results with NaN or infinity"},
    [FLAW_NO_ROTATION] = {.verdict = VERDICT_FAIL,
                          .remedy = "Make the results again, with a tighter tolerance if the file was not edited.",
                          .cause = "have results with orientations that are no rotations"},
    [FLAW_MISSING] = {.verdict = VERDICT_UNPROVEN,
                      .remedy = "Write the results again with all their columns.",
                      .cause = "have results that lack a body or a column"},
    [FLAW_INCOMPLETE] = {.verdict = VERDICT_UNPROVEN,
                         .remedy = "Find out why that run stopped, and make the results again.",
                         .cause = "have results of a run that failed"},
    [FLAW_STALE] = {.verdict = VERDICT_UNPROVEN,
                    .remedy = "Run FreeDyn again with these result files switched on, or move the old ones away.",
                    .cause = "have stale results"},
    [FLAW_MIXED_RUNS] = {.verdict = VERDICT_UNPROVEN,
                         .remedy = "Move the files of the other run away, or run FreeDyn again in an empty folder.",
                         .cause = "have result files from different runs"},
    [FLAW_ANOTHER_MODEL] = {.verdict = VERDICT_UNPROVEN,
                            .voids = true,
                            .remedy =
                                "The model has changed since, or the files are another's: make the results again.",
                            .cause = "have results of another model"},
};

static const char *keep_text(result_file *result, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
static const char *keep_text(result_file *result, const char *format, va_list arguments)
{
    char *text = format_new_list(format, arguments);
    const char *kept = arena_text(&result->arena, text);
    free(text);
    result->arena.failed |= !kept;
    return kept;
}

void intake_flaw(result_file *result, result_flaw_kind kind, const char *format, ...)
{
    result_flaw *flaw = ARENA_PUSH(&result->arena, result->flaws);
    if (!flaw) return;
    *flaw = flaws[kind];
    flaw->kind = kind;
    va_list arguments;
    va_start(arguments, format);
    flaw->message = keep_text(result, format, arguments);
    va_end(arguments);
}

void intake_remark(result_file *result, const char *format, ...)
{
    const char **remark = ARENA_PUSH(&result->arena, result->remarks);
    if (!remark) return;
    va_list arguments;
    va_start(arguments, format);
    *remark = keep_text(result, format, arguments);
    va_end(arguments);
}

bool intake_has_flaw(const result_file *result, result_flaw_kind kind)
{
    for (size_t i = 0; i < result->flaws.count; i++)
        if (result->flaws.items[i].kind == kind) return true;
    return false;
}

bool intake_number(const char *text, double *value)
{
    static const char *const infinities[] = {"inf", "infinity", "\u221e"};
    static const char *const others[] = {"nan",  "nan(ind)", "nan(snan)", "nan(qnan)", "nanq",
                                         "nans", "#num!",    "#div/0!",   "#n/a",      "#value!"};
    const size_t length = number_scan(text, value);
    if (length > 0 && text[length] == '\0') return true;
    const char *word = text + (*text == '-' || *text == '+');
    *value = *text == '-' ? -INFINITY : INFINITY;
    if (text_starts_with(word, "1.#INF")) return true;
    for (size_t i = 0; i < COUNT_OF(infinities); i++)
        if (text_equal_any_case(word, infinities[i])) return true;
    *value = NAN;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (text_equal_any_case(word, others[i])) return true;
    return text_starts_with(word, "1.#");
}

void intake_not_finite(intake *in, diag_place where, const char *channel)
{
    if (intake_has_flaw(in->result, FLAW_NOT_FINITE)) return;
    const bool timed = isfinite(in->row.t);
    intake_flaw(in->result, FLAW_NOT_FINITE, "%s:%d: %s is not a finite number %s t = %.10g.", where.file, where.line,
                channel, timed ? "at" : "after", timed ? in->row.t : in->held.t);
}

void intake_rotation_defect(intake *in, size_t body, double defect)
{
    result_file *result = in->result;
    if (!isfinite(defect) || (result->defect_body && defect <= result->rotation_defect)) return;
    result->rotation_defect = defect;
    result->defect_time = in->row.t;
    result->defect_body = track_layout(result->frames)->bodies[body].name;
}

mb_status intake_start(intake *in, const frame_layout *layout, diag *d)
{
    frame_allocate(&in->result->arena, layout, &in->row);
    if (!frame_allocate(&in->result->arena, layout, &in->held)) return diag_no_memory(d);
    return track_create(layout, &in->result->frames, d);
}

mb_status intake_frame(intake *in, diag_place where, diag *d)
{
    if (!isfinite(in->row.t)) {
        intake_not_finite(in, where, "the time");
        return MB_OK;
    }
    in->row.flags = FRAME_OUTPUT;
    if (in->holding && (in->row.t < in->held.t || (in->row.t == in->held.t && in->held.flags & FRAME_AFTER_EVENT))) {
        diag_error(d, where, "the time does not rise: %.10g follows %.10g", in->row.t, in->held.t);
        diag_remedy(d, "keep the rows of one run only, in their order and with all the digits of their times");
        diag_cause(d, "have results whose times do not rise");
        return MB_BAD_INPUT;
    }
    if (in->holding && in->row.t == in->held.t) {
        in->held.flags |= FRAME_BEFORE_EVENT;
        in->row.flags |= FRAME_AFTER_EVENT;
    }
    const mb_status status = intake_finish(in, d);
    const frame spare = in->held;
    in->held = in->row;
    in->row = spare;
    in->holding = true;
    return status;
}

mb_status intake_finish(intake *in, diag *d)
{
    const bool holding = in->holding;
    in->holding = false;
    return holding ? track_append(in->result->frames, &in->held, d) : MB_OK;
}
