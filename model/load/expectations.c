/* model/load/expectations.c: the section `checks`, in which the author says what results to expect. */
#include "model/load/loader.h"
#include "model/load/tables.h"
#include "model/table.h"

typedef struct {
    mb_expectation expected;
    const char *file;
} check_entry;

#define AT(member) offsetof(check_entry, member)
static const mb_field mass_fields[] = {
    {"total", AT(expected.value), MB_REAL, "the sum of the masses", .required = true},
    {"tolerance", AT(expected.tolerance), MB_NONNEGATIVE, "absolute", .required = true},
    {0},
};
static const mb_field value_fields[] = {
    {"name", 0, MB_OTHER, "for reports"},
    {"channel", 0, MB_OTHER, "a column of the results", .required = true},
    {"value", AT(expected.value), MB_REAL, "what the channel should be", .required = true},
    {"time", AT(expected.time), MB_REAL, "when"},
    {"tolerance", AT(expected.tolerance), MB_NONNEGATIVE, "absolute", .required = true},
    {0},
};
static const mb_field curve_fields[] = {
    {"name", 0, MB_OTHER, "for reports"},
    {"channel", 0, MB_OTHER, "a column of the results", .required = true},
    {"x_channel", 0, MB_OTHER, "what it is plotted over"},
    {"file", AT(file), MB_FILE, "a table of the expected curve", .required = true},
    {"x", 0, MB_OTHER, "a column of the file"},
    {"y", 0, MB_OTHER, "a column of the file"},
    {"tolerance", AT(expected.tolerance), MB_NONNEGATIVE, "absolute", .required = true},
    {0},
};
const mb_field *const load_check_fields[3] = {
    [MB_EXPECT_MASS] = mass_fields, [MB_EXPECT_VALUE] = value_fields, [MB_EXPECT_CURVE] = curve_fields};

static bool read_optional_text(loader *l, const doc_node *entry, const char *key, const char **out)
{
    const doc_node *node = doc_get(entry, key);
    return !node || load_text(l, node, out);
}

static bool read_column(loader *l, const doc_node *entry, const char *key, int column, const number_table *table,
                        const double **out)
{
    const doc_node *given = doc_get(entry, key);
    if (given && given->kind == DOC_TEXT) {
        column = 0;
        while ((size_t)column < table->names.count && !text_equal(table->names.items[column], given->text))
            column++;
        if ((size_t)column == table->names.count || table->names.count != table->columns)
            return load_refuse(l, given, "the file has no column named \"%s\"", given->text);
    } else if (given && !load_count(l, given, key, &column)) {
        return false;
    }
    if ((size_t)column >= table->columns)
        return load_refuse(l, entry, "the file has no column %d; it has %zu, counted from 0", column, table->columns);
    *out = table_column(&l->model->arena, table, (size_t)column);
    return *out != NULL;
}

static bool read_curve(loader *l, const doc_node *entry, const char *file, mb_expectation *out)
{
    number_table table;
    if (!load_passed(l, table_read(l->scratch, file, 0, &table, l->diag))) return false;
    out->count = table.lines.count;
    return read_column(l, entry, "x", 0, &table, &out->x) && read_column(l, entry, "y", 1, &table, &out->y);
}

static bool read_check(loader *l, const doc_node *entry, mb_expectation_kind kind, const mb_field *fields)
{
    check_entry read = {.expected = {.kind = kind, .where = entry->where, .x_channel = "t"}};
    mb_expectation *e = &read.expected;
    if (!load_fields(l, entry, fields, &read) || !read_optional_text(l, entry, "name", &e->name) ||
        !read_optional_text(l, entry, "channel", &e->channel) ||
        !read_optional_text(l, entry, "x_channel", &e->x_channel) || (read.file && !read_curve(l, entry, read.file, e)))
        return false;
    mb_expectation *slot = ARENA_PUSH(&l->model->arena, l->model->expectations);
    if (slot) *slot = *e;
    return slot != NULL;
}

static bool read_list(loader *l, const doc_node *list, mb_expectation_kind kind, const mb_field *fields)
{
    if (list && list->kind != DOC_LIST) return load_refuse(l, list, "%s must be a list", list->key);
    for (size_t i = 0; list && i < list->children.count; i++)
        if (!read_check(l, list->children.items[i], kind, fields)) return false;
    return true;
}

bool load_expectations(loader *l)
{
    const doc_node *checks = load_section(l, "checks"), *mass = doc_get(checks, "mass");
    return checks && load_only_keys(l, checks, (const char *const[]){"mass", "values", "curves", NULL}) &&
           (!mass || read_check(l, mass, MB_EXPECT_MASS, mass_fields)) &&
           read_list(l, doc_get(checks, "values"), MB_EXPECT_VALUE, value_fields) &&
           read_list(l, doc_get(checks, "curves"), MB_EXPECT_CURVE, curve_fields);
}
