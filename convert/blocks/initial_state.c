/* convert/blocks/initial_state.c: a start from the last frame of FreeDyn's result files. */
#include <string.h>

#include "base/path.h"
#include "convert/importer.h"

typedef struct {
    const char *key, *from, *ignored, *extension;
} state_file;

static const state_file positions = {"positions", "UsePositionIniConditionsFromFile", "InitialPositionFromFile",
                                     ".srf"};
static const state_file velocities = {"velocities", "UseVelocityIniConditionsFromFile", "InitialVelocityFromFile",
                                      ".vrf"};

static const char *next_line(const char *text)
{
    text += strcspn(text, "\n");
    return text + (*text != '\0');
}

/* The line of IDs, or NULL unless the file is a result file with nothing but numbers after its header. */
static const char *topology(fds_importer *in, const fds_data_file *file)
{
    enum { HEADER_LIMIT = 4096 };
    const char *start = file->content.data, *ids = strstr(start, "\nTopology");
    const char *data = ids && ids - start < HEADER_LIMIT ? strstr(ids, "\nData") : NULL;
    if (!data) return NULL;
    const char *frames = next_line(next_line(data + 1));
    if (!*frames || frames + strspn(frames, "0123456789.+-Ee \r\n") != start + file->content.length) return NULL;
    ids = next_line(next_line(ids + 1));
    return fds_text(in, "%.*s", (int)strcspn(ids, "\r\n"), ids);
}

/* FreeDyn gives the rows to the bodies in file order. If the file names the same bodies in another order, the author
 * meant each body to get its own row, which it does once the bodies stand in that order. */
static void match_rows(fds_importer *in, const char *ids, int line)
{
    const fds_entries *bodies = &in->model->bodies;
    lookup by_id = {0}, seen = {0};
    for (size_t i = 0; i < bodies->count; i++)
        lookup_add_name(&by_id, in->arena, bodies->items[i].id, i);
    doc_node *reordered = doc_map(in->tree);
    bool moved = false;
    size_t row = 0;
    for (; *ids; row++, ids += strspn(ids, " ")) {
        const size_t length = strcspn(ids, " "), body = lookup_find(&by_id, ids, length);
        if (body == LOOKUP_NONE || lookup_add(&seen, in->arena, ids, length, row) != row) {
            fds_remark_at(
                in, line, FDS_HARMLESS,
                "the initial state has other IDs than the bodies, and FreeDyn gives them its rows in file order", NULL);
            return;
        }
        moved = moved || body != row;
        doc_set(in->tree, reordered, bodies->items[body].name, doc_get(in->bodies, bodies->items[body].name));
        ids += length;
    }
    if (!moved) return;
    fds_remark_at(
        in, line, FDS_ANOTHER_MODEL,
        "FreeDyn gives the rows of the initial state to the bodies in file order, though their IDs stand in another",
        "each body was meant to get the row with its ID");
    for (size_t i = 0; i < bodies->count; i++)
        doc_set(in->tree, reordered, bodies->items[i].name, doc_get(in->bodies, bodies->items[i].name));
    if (in->author && reordered) in->bodies = reordered;
}

static const fds_line *path_line(fds_importer *in, const state_file *kind)
{
    const fds_line *line = fds_find(in, kind->from, FDS_OPTIONAL), *ignored = fds_peek(in, kind->ignored);
    if (line && (text_equal(line->value, "0") || text_equal_any_case(line->value, "no"))) {
        fds_remark_at(in, line->number, FDS_REFUSED,
                      fds_text(in, "FreeDyn looks for a file named %s, and stops", fds_quote(in, line->value)),
                      "no file was meant");
        return NULL;
    }
    if (line && *line->value) return line;
    if (!ignored || !*ignored->value || text_equal(ignored->value, "0") || text_equal_any_case(ignored->value, "no"))
        return NULL;
    const bool names_file = path_has_extension(ignored->value, kind->extension);
    fds_remark_at(in, ignored->number, names_file ? FDS_ANOTHER_MODEL : FDS_HARMLESS,
                  fds_text(in, "FreeDyn ignores %s", kind->ignored),
                  fds_text(in, "to start from a file, name it in %s", kind->from));
    return names_file && in->author ? ignored : NULL;
}

/* Gives the file's IDs, or NULL if none is used. `other_ids` are those of the file before it, and may be NULL. */
static const char *put_state(fds_importer *in, const state_file *kind, const char *other_ids)
{
    const fds_line *line = path_line(in, kind);
    if (!line) return NULL;
    fds_data_file *file = fds_data_file_at(in, line, kind->extension);
    const char *ids = file ? topology(in, file) : NULL;
    if (!file)
        fds_beyond_us(in, line->number, "cannot find their initial state",
                      fds_text(in, "the initial state %s cannot be found", fds_quote(in, line->value)),
                      FDS_FIND_REMEDY);
    else if (!ids)
        fds_error(in, line->number, "have a faulty initial state",
                  fds_text(in, "%s is no result file of FreeDyn with a whole frame", fds_quote(in, line->value)),
                  fds_text(in, "name the %s file of a finished run", kind->extension));
    if (!ids) return NULL;
    if (in->author && other_ids && !text_equal(ids, other_ids))
        fds_error(in, line->number, "have a faulty initial state",
                  "the files of the initial positions and velocities list different IDs, or list them in another order",
                  "name the .srf and the .vrf of one run");
    fds_put_data_file(in, in->initial_state, kind->key, file);
    fds_needs_extension(in, "initial_state");
    match_rows(in, ids, line->number);
    return ids;
}

void fds_read_initial_state(fds_importer *in)
{
    const char *posed = put_state(in, &positions, NULL), *moving = put_state(in, &velocities, posed);
    if (posed && !moving && in->spins)
        fds_remark_at(in, fds_line_of(in, positions.from), FDS_HARMLESS,
                      "with positions alone FreeDyn keeps the rates of the Euler parameters, so a body that spins "
                      "starts with another angular velocity",
                      "only the legacy profile copies that; name a velocity file too");
}
