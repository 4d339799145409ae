/* results/legacy_layout.c: the kinds of FreeDyn's result files, and how their entries relate to a model. */
#include "base/path.h"
#include "base/text.h"
#include "results/legacy_format.h"

static const legacy_format formats[LEGACY_FILES] = {
    [LEGACY_SRF] = {".srf", "State", "bodies", FRAME_POSITION, 12},
    [LEGACY_VRF] = {".vrf", "Velocity", "bodies", FRAME_VELOCITY, 6},
    [LEGACY_ARF] = {".arf", "Acceleration", "bodies", FRAME_ACCELERATION, 6},
    [LEGACY_MRF] = {".mrf", "Measures", "measures", FRAME_MEASURE, 1},
    [LEGACY_FRF] = {".frf", "Force", "forces", FRAME_LOAD, 2 * LEGACY_HALF},
    [LEGACY_CRF] = {".crf", "Constraint", "constraint rows", FRAME_REACTION, 2 * LEGACY_HALF},
    [LEGACY_LRF] = {".lrf", "External Constraints Lagrange Multipliers", "constraint rows", FRAME_MULTIPLIER, 1},
};

const legacy_format *legacy_format_of(legacy_file file)
{
    return &formats[file];
}

const char *legacy_extension(legacy_file file)
{
    return formats[file].extension;
}

legacy_file legacy_file_of(const char *path)
{
    legacy_file file = 0;
    while (file < LEGACY_FILES && !path_has_extension(path, formats[file].extension))
        file++;
    return file;
}

const legacy_entries *legacy_entries_of(const legacy_layout *layout, legacy_file file)
{
    if (file <= LEGACY_ARF) return &layout->bodies;
    return file == LEGACY_MRF ? &layout->measures : file == LEGACY_FRF ? &layout->forces : &layout->rows;
}

static void add_entry(arena *a, legacy_entries *entries, legacy_entry entry)
{
    legacy_entry *slot = ARENA_PUSH(a, *entries);
    if (slot) *slot = entry;
}

static legacy_entry entry_of(const mb_model *model, const mb_element *element)
{
    const mb_point_pair *ends = mb_element_ends(element);
    const bool swapped = ends->body1 == MB_GROUND; /* FreeDyn's ground is always body 2 */
    const int32_t bodies[2] = {swapped ? ends->body2 : ends->body1, swapped ? ends->body1 : ends->body2};
    legacy_entry entry = {.name = element->name, .sign = 1};
    for (int k = 0; k < 2; k++) {
        entry.bodies[k] = bodies[k] == MB_GROUND ? NULL : model->bodies.items[bodies[k]].name;
        entry.points[k] = (k == 1) != swapped ? ends->point2 : ends->point1;
    }
    return entry;
}

mb_status legacy_layout_from_outline(arena *a, const model_outline *outline, legacy_layout *out, diag *d)
{
    const mb_model *model = outline->model;
    *out = (legacy_layout){0};
    for (size_t b = 0; b < model->bodies.count; b++)
        add_entry(a, &out->bodies, (legacy_entry){.name = model->bodies.items[b].name});
    for (size_t e = model->section_start[MB_OUTPUTS]; e < model->section_start[MB_OUTPUTS + 1]; e++)
        add_entry(a, &out->measures, (legacy_entry){.name = model->elements.items[e].name});
    for (size_t e = model->section_start[MB_FORCES]; e < model->section_start[MB_FORCES + 1]; e++)
        add_entry(a, &out->forces, entry_of(model, &model->elements.items[e]));
    for (size_t i = 0; i < outline->rows.count; i++) {
        const outline_row *row = &outline->rows.items[i];
        legacy_entry entry = entry_of(model, row->element);
        entry.shares_line = row->at_node && i > 0 && row[-1].element == row->element;
        add_entry(a, &out->rows, entry);
    }
    return a->failed ? diag_no_memory(d) : MB_OK;
}

mb_status legacy_layout_derive(arena *a, const mb_model *model, legacy_layout *out, diag *d)
{
    model_outline outline;
    const mb_status status = outline_build(a, model, &outline, d);
    return status == MB_OK ? legacy_layout_from_outline(a, &outline, out, d) : status;
}

char *legacy_topology(arena *a, const legacy_entries *entries, bool by_name)
{
    text_buffer line = {0};
    for (size_t i = 0; i < entries->count; i++) {
        const legacy_entry *entry = &entries->items[i];
        if (entry->shares_line) continue;
        text_format(&line, "%s%s", i ? " " : "", entry->id && !by_name ? entry->id : entry->name);
    }
    a->failed |= line.failed;
    char *text = arena_text(a, text_view(&line));
    text_free(&line);
    return a->failed ? NULL : text;
}

static bool link_ends(const model_outline *outline, const legacy_entry *entry, legacy_link *link)
{
    for (int k = 0; k < 2; k++) {
        const size_t body = entry->bodies[k] ? lookup_find_name(&outline->bodies, entry->bodies[k]) : 0;
        if (body == LOOKUP_NONE) return false;
        link->bodies[k] = entry->bodies[k] ? (int32_t)body : MB_GROUND;
    }
    const mb_point_pair *ends = mb_element_ends(link->element);
    link->swapped = link->bodies[0] != ends->body1 && link->bodies[0] == ends->body2;
    return true;
}

static bool link_entry(const model_outline *outline, const legacy_entries *entries, legacy_file file, size_t i,
                       legacy_link *links)
{
    const legacy_entry *entry = &entries->items[i];
    legacy_link *link = &links[i];
    link->item = file <= LEGACY_ARF ? lookup_find_name(&outline->bodies, entry->name) : i;
    if (file <= LEGACY_MRF) return link->item != LOOKUP_NONE;
    if (file == LEGACY_FRF) {
        const size_t element = lookup_find_name(&outline->forces, entry->name);
        if (element == LOOKUP_NONE) return false;
        link->element = &outline->model->elements.items[element];
    } else {
        const bool continues = i > 0 && text_equal(entry->name, entries->items[i - 1].name);
        link->item = continues ? links[i - 1].item + 1 : lookup_find_name(&outline->first_rows, entry->name);
        if (link->item >= outline->rows.count) return false;
        link->element = outline->rows.items[link->item].element;
    }
    return text_equal(link->element->name, entry->name) && link_ends(outline, entry, link);
}

legacy_link *legacy_link_entries(arena *a, const model_outline *outline, const legacy_layout *layout, legacy_file file,
                                 const char **unknown)
{
    const legacy_entries *entries = legacy_entries_of(layout, file);
    const size_t items = file <= LEGACY_ARF   ? outline->model->bodies.count
                         : file >= LEGACY_CRF ? outline->rows.count
                                              : entries->count;
    legacy_link *links = ARENA_NEW(a, legacy_link, entries->count);
    bool *linked = ARENA_NEW(a, bool, items);
    *unknown = NULL;
    if (!links || !linked) return NULL;
    for (size_t i = 0; i < entries->count && !*unknown; i++) {
        if (link_entry(outline, entries, file, i, links))
            linked[links[i].item] = true;
        else
            *unknown = entries->items[i].name;
    }
    for (size_t i = 0; i < items && !*unknown; i++)
        if (!linked[i])
            *unknown = file <= LEGACY_ARF ? outline->model->bodies.items[i].name : outline->rows.items[i].name;
    return *unknown ? NULL : links;
}
