/* model/load/splines.c: curves through the points of two lists or of a table file. */
#include "base/number.h"
#include "model/load/loader.h"
#include "model/load/tables.h"
#include "model/table.h"

typedef struct {
    spline_kind kind;
    const char *file;
    int header_lines;
    double *x, *y;
    size_t count;
    const int *lines; /* of the points in the file */
} spline_entry;

static const char *const kinds[] = {"akima", "zcc", NULL};
static const mb_field fields[] = {
    {"type", offsetof(spline_entry, kind), MB_CHOICE, "how it interpolates", .choices = kinds},
    {"x", 0, MB_OTHER, "rising strictly"},
    {"y", 0, MB_OTHER, "as many as x"},
    {"file", offsetof(spline_entry, file), MB_FILE, "a table, instead of x and y"},
    {"header_lines", offsetof(spline_entry, header_lines), MB_COUNT, "lines to skip"},
    {"columns", 0, MB_OTHER, "of x and y, from 0"},
    {0},
};
const mb_field *const load_spline_fields = fields;

static bool read_lists(loader *l, const doc_node *entry, spline_entry *s)
{
    const doc_node *x = doc_get(entry, "x"), *y = doc_get(entry, "y");
    if (!x || !y || x->kind != DOC_LIST) return load_refuse(l, entry, "it needs the lists x and y, or a file");
    if (doc_get(entry, "columns") || doc_get(entry, "header_lines"))
        return load_refuse(l, entry, "columns and header_lines need a file");
    s->count = x->children.count;
    s->x = ARENA_NEW(l->scratch, double, s->count);
    s->y = ARENA_NEW(l->scratch, double, s->count);
    return s->x && s->y && load_numbers(l, x, "x", s->x, s->count) && load_numbers(l, y, "y", s->y, s->count);
}

static bool read_table(loader *l, const doc_node *entry, spline_entry *s)
{
    if (doc_get(entry, "x") || doc_get(entry, "y")) return load_refuse(l, entry, "give either x and y, or a file");
    const doc_node *given = doc_get(entry, "columns");
    int columns[2] = {0, 1};
    if (given && !load_numbers(l, given, "columns", (double[2]){0}, 2)) return false;
    number_table table;
    if (!load_passed(l, table_read(l->scratch, s->file, s->header_lines, &table, l->diag))) return false;
    for (size_t i = 0; i < 2; i++) {
        if (given && !load_count(l, given->children.items[i], "a column", &columns[i])) return false;
        if ((size_t)columns[i] >= table.columns)
            return load_refuse(l, entry, "%s has no column %d; it has %zu, counted from 0", s->file, columns[i],
                               table.columns);
    }
    s->count = table.lines.count;
    s->lines = table.lines.items;
    s->x = table_column(l->scratch, &table, (size_t)columns[0]);
    s->y = table_column(l->scratch, &table, (size_t)columns[1]);
    return s->x && s->y;
}

static bool check_points(loader *l, const doc_node *entry, const spline_entry *s)
{
    if (s->count < 3) return load_refuse(l, entry, "it needs at least three points, and has %zu", s->count);
    for (size_t i = 1; i < s->count; i++) {
        if (s->x[i] > s->x[i - 1]) continue;
        const doc_node at = {.where = s->lines ? (diag_place){s->file, s->lines[i]}
                                               : doc_get(entry, "x")->children.items[i]->where};
        load_refuse(l, &at, "x must rise, but %s follows %s", number_exact(s->x[i]).text,
                    number_exact(s->x[i - 1]).text);
        return load_remedy(l, "sort the points and remove repeats");
    }
    return true;
}

bool load_splines(loader *l)
{
    mb_model *model = l->model;
    const doc_node *splines = load_section(l, "splines");
    for (size_t i = 0; splines && i < splines->children.count; i++) {
        const doc_node *entry = splines->children.items[i];
        spline_entry s = {0};
        load_enter(l, "spline", entry);
        if (!load_fields(l, entry, fields, &s) || !(s.file ? read_table : read_lists)(l, entry, &s) ||
            !check_points(l, entry, &s))
            return false;
        mb_named_spline *named = ARENA_PUSH(&model->arena, model->splines);
        if (!named || !spline_fit(&model->arena, s.kind, s.x, s.y, s.count, &named->curve)) return false;
        named->name = arena_text(&model->arena, entry->key);
        lookup_add_name(&model->spline_index, &model->arena, entry->key, i);
    }
    return splines != NULL;
}
