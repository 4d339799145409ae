#include "tests/support/migration.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "findings/summary.h"

const char *archive_copy(scratch_folder *s, const char *stem, const char *name, bool results)
{
    static const char *const extensions[] = {".fds", ".status", ".srf", ".vrf", ".arf", ".mrf", ".frf", ".crf", ".lrf"};
    for (size_t i = 0; i < (results ? COUNT_OF(extensions) : 1); i++) {
        const char *from = arena_format(&s->arena, "%s%s", stem, extensions[i]);
        const char *to = scratch_path(s, arena_format(&s->arena, "%s%s", name, extensions[i]));
        if (i == 0 || file_exists(from)) assert_int_equal(file_copy(from, to, NULL), MB_OK);
    }
    return scratch_path(s, arena_format(&s->arena, "%s.fds", name));
}

void scratch_replace(scratch_folder *s, const char *name, const char *from, const char *to)
{
    const char *text = scratch_read(s, name), *at = strstr(text, from);
    if (at)
        scratch_write(s, name, arena_format(&s->arena, "%.*s%s%s", (int)(at - text), text, to, at + strlen(from)));
    else
        fail_msg("%s lacks \"%s\"", name, from);
}

static finding copy_of(arena *a, const finding *f)
{
    finding copy = {.verdict = f->verdict, .counts = f->counts, .value = f->value, .limit = f->limit};
    copy.message = arena_text(a, f->message);
    copy.remedy = arena_text(a, f->remedy ? f->remedy : "");
    for (size_t i = 0; i < f->details.count; i++)
        copy.message = arena_format(a, "%s\n%s", copy.message, f->details.items[i]);
    return copy;
}

finding summary_finding(scratch_folder *s, const char *model, check_id check, finding_subject subject)
{
    batch_record batch = {0};
    finding found = {0};
    assert_int_equal(summary_read(scratch_path(s, "out/summary.json"), &batch, NULL), MB_OK);
    for (size_t i = 0; i < batch.models.count; i++) {
        const model_record *record = batch.models.items[i];
        for (size_t k = 0; text_equal(record->name, model) && k < record->findings.all.count; k++) {
            const finding *f = record->findings.all.items[k];
            if (!found.message && f->check == check && f->subject == subject) found = copy_of(&s->arena, f);
        }
    }
    batch_record_free(&batch);
    if (!found.message) fail_msg("%s has no finding %s of %s", model, check_name(check), subject_name(subject));
    return found;
}
