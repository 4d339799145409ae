/* results/legacy_set.c: which siblings to trust. FreeDyn overwrites only the files that are switched on, and none if
 * the model does not load, so an archive may hold files of several runs and of several versions of a model. */
#include "results/legacy_set.h"

#include "base/path.h"
#include "base/text.h"

#define SAME_RUN_SECONDS 5 /* FreeDyn opens all its files at once */

static void leave_out(legacy_member *member)
{
    file_lines_close(member->source.lines);
    member->source.lines = NULL;
}

void legacy_set_close(legacy_set *set)
{
    for (legacy_file file = 0; file < LEGACY_FILES; file++)
        leave_out(&set->members[file]);
}

static bool is_stale(const legacy_source *source, const legacy_status *status)
{
    return !source->ours && source->date < status->date;
}

/* The file whose run is read: the one that was named, unless it is stale and another is not. */
static const legacy_source *choose_anchor(const legacy_set *set, legacy_file named, const legacy_status *status)
{
    const legacy_source *anchor = &set->members[named].source;
    for (legacy_file file = 0; is_stale(anchor, status) && file < LEGACY_FILES; file++) {
        const legacy_source *other = &set->members[file].source;
        if (other->lines && !other->ours && !is_stale(other, status)) anchor = other;
    }
    return anchor;
}

static void heed_status(result_file *result, const legacy_source *anchor, const legacy_status *status)
{
    if (!status->path || anchor->ours) return;
    if (is_stale(anchor, status)) {
        intake_flaw(result, FLAW_STALE, "%s is stale: it is of %s, but FreeDyn last ran this model on %s%s.",
                    anchor->path, anchor->date_text, status->date_text, status->succeeded ? "" : ", and failed");
        if (!result->arena.failed) result->flaws.items[result->flaws.count - 1].voids = true;
        return;
    }
    result->corrections = status->corrections;
    result->cpu_seconds = status->cpu_seconds;
    if (status->succeeded) return;
    if (status->error)
        intake_flaw(result, FLAW_INCOMPLETE, "FreeDyn's run failed: %s says \"%s\".", status->path, status->error);
    else
        intake_flaw(result, FLAW_INCOMPLETE, "FreeDyn's run did not finish: %s ends without an outcome.", status->path);
}

static void keep_one_run(legacy_set *set, result_file *result, const legacy_status *status)
{
    const legacy_source *anchor = choose_anchor(set, legacy_file_of(result->path), status);
    result->ours = anchor->ours;
    if (anchor->partial)
        intake_flaw(result, FLAW_INCOMPLETE, "%s holds the results of a run that stopped early.", anchor->path);
    heed_status(result, anchor, status);
    for (legacy_file file = 0; file < LEGACY_FILES; file++) {
        const legacy_source *source = &set->members[file].source;
        if (!source->lines) continue;
        if (source->cut_header)
            intake_flaw(result, FLAW_CUT_OFF, "%s:%d: the file ends before the header of a FreeDyn result file does.",
                        source->path, source->line + 1);
        else if (is_stale(source, status) && !is_stale(anchor, status))
            intake_flaw(result, FLAW_STALE, "%s is stale and was left out: it is of %s, but FreeDyn last ran on %s.",
                        source->path, source->date_text, status->date_text);
        else if (source->ours != anchor->ours && !anchor->cut_header)
            intake_flaw(result, FLAW_MIXED_RUNS, "%s was left out: %s wrote it, but not %s.", source->path,
                        source->ours ? "plumbline" : "FreeDyn", path_name(anchor->path));
        else if (fabs(source->date - anchor->date) > SAME_RUN_SECONDS)
            intake_flaw(result, FLAW_MIXED_RUNS, "%s is from another run and was left out: it is of %s, but %s of %s.",
                        source->path, source->date_text, path_name(anchor->path), anchor->date_text);
        else
            continue;
        leave_out(&set->members[file]);
    }
}

typedef ARENA_LIST(const char *) word_list;

static word_list split_ids(arena *a, const legacy_source *source)
{
    word_list ids = {0};
    char *rest = arena_text(a, source->topology);
    for (const char *word; rest && (word = legacy_next_word(&rest));) {
        const char **slot = ARENA_PUSH(a, ids);
        if (slot) *slot = word;
    }
    return ids;
}

/* How many entries a line of a file without a model stands for: in an .lrf, that of a joint at a node has six. */
static size_t guess_span(const legacy_source *source, legacy_file file, size_t line)
{
    enum { NODE_JOINT_ROWS = 6 };
    const bool at_node =
        file == LEGACY_LRF && line < source->numbers.count && source->numbers.items[line] == NODE_JOINT_ROWS;
    return at_node ? NODE_JOINT_ROWS : 1;
}

/* Names from the IDs, or from the positions where the IDs are missing or repeat. Rows become "pin.1", "pin.2". */
static void guess_entries(arena *a, legacy_member *member, legacy_file file)
{
    static const char *const nouns[] = {"body", "body", "body", "measure", "force", "constraint", "constraint"};
    const word_list ids = split_ids(a, &member->source);
    const size_t probed = member->source.numbers.count;
    const size_t lines = member->source.has_frames || probed > ids.count ? probed : ids.count;
    member->count = 0;
    for (size_t line = 0; line < lines; line++)
        member->count += guess_span(&member->source, file, line);
    legacy_entry *entries = ARENA_NEW(a, legacy_entry, member->count);
    legacy_link *links = ARENA_NEW(a, legacy_link, member->count);
    lookup seen = {0};
    bool usable = ids.count == lines;
    for (size_t i = 0; usable && file < LEGACY_CRF && i < ids.count; i++)
        usable = lookup_add_name(&seen, a, ids.items[i], i) == i;
    for (size_t i = 0, row = 1, next = 0; !a->failed && i < lines; i++) {
        const char *id = usable ? ids.items[i] : arena_format(a, "#%zu", i + 1);
        const char *name = member->source.ours && usable ? id : arena_format(a, "%s %s", nouns[file], id ? id : "");
        row = usable && i > 0 && text_equal(id, ids.items[i - 1]) ? row + 1 : 1;
        for (size_t k = 0; k < guess_span(&member->source, file, i); k++, next++) {
            const char *own = name && file >= LEGACY_CRF ? arena_format(a, "%s.%zu", name, row + k) : name;
            entries[next] = (legacy_entry){.name = own, .sign = 1, .shares_line = k > 0};
            links[next] = (legacy_link){.item = next};
        }
    }
    member->entries = entries;
    member->links = links;
}

static size_t count_lines(const legacy_member *member)
{
    size_t lines = 0;
    for (size_t i = 0; i < member->count; i++)
        lines += !member->entries[i].shares_line;
    return lines;
}

/* Without IDs of its own, a layout fits the rows of a file if the file's IDs change where its elements do. */
static bool rows_group_alike(arena *a, const legacy_member *member)
{
    const word_list ids = split_ids(a, &member->source);
    bool alike = ids.count == count_lines(member);
    for (size_t line = 1, i = 0; alike && line < ids.count; line++) {
        i += legacy_line_span(member->entries, member->count, i);
        alike = text_equal(ids.items[line], ids.items[line - 1]) ==
                text_equal(member->entries[i].name, member->entries[i - 1].name);
    }
    return alike;
}

static bool lists_ids(arena *a, const legacy_source *source, const legacy_entries *entries, bool by_name)
{
    const char *joined = legacy_topology(a, entries, by_name);
    char *expected = joined ? text_to_utf8(a, joined) : NULL;
    return expected && text_equal(text_trim(expected), source->topology);
}

static bool fits_model(const intake *in, legacy_member *member, const legacy_layout *layout, legacy_file file)
{
    result_file *result = in->result;
    arena *a = &result->arena;
    const legacy_source *source = &member->source;
    const legacy_entries *entries = legacy_entries_of(layout, file);
    const bool has_ids = entries->count == 0 || entries->items[0].id;
    const char *unknown = NULL;
    member->count = entries->count;
    member->entries = entries->items;
    member->links = legacy_link_entries(a, in->outline, layout, file, &unknown);
    const size_t lines = count_lines(member);
    if (source->numbers.count > lines || (source->has_frames && source->numbers.count < lines))
        intake_flaw(result, FLAW_ANOTHER_MODEL, "%s is not of this model: it lists %zu %s, and the model has %zu.",
                    source->path, source->numbers.count, legacy_format_of(file)->entries, lines);
    else if (has_ids && !lists_ids(a, source, entries, false) && !(source->ours && lists_ids(a, source, entries, true)))
        intake_flaw(result, FLAW_ANOTHER_MODEL,
                    "%s is not of this model: its %s have the IDs \"%.200s\", not \"%.200s\".", source->path,
                    legacy_format_of(file)->entries, source->topology,
                    a->failed ? "" : legacy_topology(a, entries, false));
    else if (!member->links)
        intake_flaw(result, FLAW_ANOTHER_MODEL, "%s cannot be tied to this model: only one of the two has \"%s\".",
                    source->path, unknown ? unknown : "");
    else if (!has_ids && file >= LEGACY_CRF && !rows_group_alike(a, member))
        intake_remark(result, "%s was left out: its rows are in the order of the .fds, which this model does not keep.",
                      source->path);
    else
        return true;
    return false;
}

static void lay_out_bodies(arena *a, const intake *in, const legacy_member *member, legacy_file file, frame_layout *out)
{
    frame_body *bodies = ARENA_NEW(a, frame_body, member->count);
    if (!bodies) return;
    const size_t rigid = legacy_format_of(file)->numbers;
    for (size_t i = 0; i < member->count; i++) {
        const size_t numbers = i < member->source.numbers.count ? member->source.numbers.items[i] : rigid;
        const size_t b = member->links[i].item;
        bodies[b].name = in->outline ? in->outline->model->bodies.items[b].name : member->entries[i].name;
        bodies[b].modes = numbers > rigid ? numbers - rigid : 0;
    }
    for (size_t b = 1; b < member->count; b++) {
        bodies[b].q = bodies[b - 1].q + 7 + bodies[b - 1].modes;
        bodies[b].v = bodies[b - 1].v + 6 + bodies[b - 1].modes;
    }
    out->bodies = bodies;
    out->body_count = member->count;
}

static void lay_out(legacy_set *set, const intake *in, legacy_file file)
{
    arena *a = &in->result->arena;
    legacy_member *member = &set->members[file];
    frame_layout *layout = &set->layout;
    const frame_part part = legacy_format_of(file)->part;
    if (file <= LEGACY_ARF) {
        if (!layout->bodies) lay_out_bodies(a, in, member, file, layout);
        if (member->count != layout->body_count) {
            intake_flaw(in->result, FLAW_MIXED_RUNS, "%s was left out: it lists %zu bodies, and its siblings %zu.",
                        member->source.path, member->count, layout->body_count);
            leave_out(member);
            return;
        }
        for (size_t b = 0; layout->bodies && b < layout->body_count; b++)
            layout->width[part] += (file == LEGACY_SRF ? 7 : 6) + layout->bodies[b].modes;
    } else {
        const char **names = ARENA_NEW(a, const char *, member->count);
        for (size_t i = 0; names && i < member->count; i++) {
            const size_t item = member->links[i].item;
            names[item] =
                in->outline && file >= LEGACY_CRF ? in->outline->rows.items[item].name : member->entries[i].name;
        }
        layout->names[part] = names;
        layout->width[part] = member->count * (legacy_format_of(file)->numbers == 1 ? 1 : FRAME_WRENCH_PAIR);
    }
    in->result->files[file] = member->source.path;
}

mb_status legacy_set_open(legacy_set *set, const intake *in, const legacy_layout *layout, diag *d)
{
    result_file *result = in->result;
    arena *a = &result->arena;
    mb_status status = MB_OK;
    for (legacy_file file = 0; status == MB_OK && file < LEGACY_FILES; file++) {
        const bool named = file == legacy_file_of(result->path);
        /* What FreeDyn writes as the rates of a static sweep is 0, or left over from its start. */
        if ((file == LEGACY_VRF || file == LEGACY_ARF) && !named && in->outline &&
            mb_settings_are_static(&in->outline->model->settings))
            continue;
        const char *path = named ? result->path : legacy_sibling(a, result->path, legacy_extension(file));
        if (path) status = legacy_source_open(a, path, file, &set->members[file].source, d);
    }
    legacy_status outcome;
    if (status == MB_OK) status = legacy_status_read(a, result->path, &outcome, d);
    if (status != MB_OK) return status;
    keep_one_run(set, result, &outcome);
    for (legacy_file file = 0; file < LEGACY_FILES; file++) {
        legacy_member *member = &set->members[file];
        if (!member->source.lines) continue;
        if (!layout) guess_entries(a, member, file);
        if (a->failed || (layout && !fits_model(in, member, layout, file)))
            leave_out(member);
        else
            lay_out(set, in, file);
    }
    return a->failed ? diag_no_memory(d) : MB_OK;
}
