#include "tests/support/verdicts.h"

#include <stdlib.h>
#include <string.h>

#include "tests/support/models.h"

track *spoiled_copy(track *frames, size_t every, unsigned without, bool (*spoil)(frame *row, size_t index))
{
    diag d = {0};
    arena a = {0};
    frame row;
    frame_layout layout = *track_layout(frames);
    for (int part = 0; part < FRAME_PARTS; part++)
        if (without & FRAME_HAS(part)) layout.width[part] = 0;
    track *copy = NULL;
    assert_true(frame_allocate(&a, track_layout(frames), &row));
    assert_ok(track_create(&layout, &copy, &d), &d);
    for (size_t n = 0; n<track_count(frames); n += every> 0 ? every : 1) {
        assert_ok(track_read(frames, n, &row, &d), &d);
        if (!spoil || spoil(&row, n)) assert_ok(track_append(copy, &row, &d), &d);
    }
    arena_free(&a);
    return copy;
}

finding_list judge_trial(trial_run trial)
{
    mb_model *model = model_from_format("model: trial\nformat: 1\n%s", trial.model);
    mb_model *solved = model_from_format("model: trial\nformat: 1\n%s", trial.solved ? trial.solved : trial.model);
    const check_limits limits = limits_default();
    const unsigned parts = FRAME_HAS(FRAME_POSITION) | FRAME_HAS(FRAME_VELOCITY) | FRAME_HAS(FRAME_MULTIPLIER) |
                           (trial.as_file ? FRAME_HAS(FRAME_MEASURE) : 0);
    diag d = {0};
    mb_recording run = {0};
    assert_ok(mb_record(solved, NULL, parts, model->expectations.count ? FRAME_HAS(FRAME_CHANNEL) : 0, &run, &d), &d);
    track *frames = spoiled_copy(run.steps, trial.every, trial.without, trial.spoil);
    finding_list list = {0};
    assert_ok(trial.as_file ? verify_file(model, frames, NULL, &limits, &list, &d)
                            : verify_run(model, frames, run.rows, SUBJECT_MODERN, &limits, &list, &d),
              &d);
    track_free(frames);
    mb_recording_free(&run);
    mb_model_free(solved);
    mb_model_free(model);
    diag_free(&d);
    return list;
}

const finding *finding_of(const finding_list *list, check_id check)
{
    for (size_t i = 0; i < list->all.count; i++)
        if (list->all.items[i]->check == check) return list->all.items[i];
    fail_msg("no finding of %s", check_name(check));
    return &list->spare;
}

double part_figure(const finding_list *list, check_id check, const char *part)
{
    const finding *found = finding_of(list, check);
    const finding_table *parts = found->tables.count ? found->tables.items[found->tables.count - 1] : NULL;
    for (size_t i = 0; parts && i < parts->cells.count; i += parts->column_count)
        if (strcmp(parts->cells.items[i], part) == 0) return strtod(parts->cells.items[i + 1], NULL);
    return NAN;
}

void verdicts_expect(const finding_list *list, const char *letters, const char *file, int line)
{
    static const check_id checks[] = {
        CHECK_RUN,         CHECK_ENERGY,         CHECK_LINEAR_MOMENTUM, CHECK_ANGULAR_MOMENTUM,
        CHECK_CONSTRAINTS, CHECK_PENDULUM_PERIOD};
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        const finding *found = finding_of(list, checks[i]);
        const bool explained =
            *found->message && (found->remedy || found->verdict == VERDICT_PASS || found->verdict == VERDICT_SKIPPED);
        if (explained && (letters[i] == '.' || letters[i] == "PFEU-W"[found->verdict])) continue;
        print_error("expected %s, but %s is %s: %s\n", letters, check_name(checks[i]), verdict_name(found->verdict),
                    found->message);
        _fail(file, line);
    }
}
