/* model/load/input_table.c: inputs that follow a table over time. Laws then see such an input as a curve of t, so every
 * integrator and every check takes it at the time in hand. */
#include "base/number.h"
#include "model/load/loader.h"
#include "model/table.h"

/* A name beyond the columns of numbers belongs to remarks, unless it is an input's. */
static bool find_time(loader *l, const number_table *table, const doc_node *heading, size_t *time)
{
    const doc_node *inputs = doc_get(l->tree->root, "inputs");
    for (size_t i = table->columns; i < table->names.count; i++) {
        if (!doc_get(inputs, table->names.items[i])) continue;
        load_refuse(l, heading, "the column \"%s\" lacks its numbers", table->names.items[i]);
        return load_remedy(l, "fill it, and put any column of remarks last");
    }
    for (*time = 0; table->columns > 1 && table->names.count >= table->columns && *time < table->columns; ++*time)
        if (table_names_time(table->names.items[*time])) return true;
    load_refuse(l, heading, "the heading must name every column: the time as t, and one input or more");
    return load_remedy(l, "write t,NAME,NAME directly above the numbers, with no row of units between");
}

static bool check_times(loader *l, const number_table *table, const double *times, const char *path)
{
    for (size_t i = 1; i < table->lines.count; i++) {
        if (times[i] > times[i - 1]) continue;
        load_refuse(l, &(doc_node){.where = {path, table->lines.items[i]}}, "t must rise, but %s follows %s",
                    number_exact(times[i]).text, number_exact(times[i - 1]).text);
        return load_remedy(l, "sort the rows; for a jump, give two times that lie close together");
    }
    return true;
}

static mb_named_value *input_for_column(loader *l, const lookup *index, const char *name, const doc_node *heading)
{
    const doc_node *inputs = doc_get(l->tree->root, "inputs"), *entry = doc_get(inputs, name);
    if (entry) {
        mb_named_value *input = &l->model->inputs.items[lookup_find_name(index, name)];
        if (!input->history.count && !text_equal(entry->where.file, "--input")) return input;
        load_refuse(l, heading, "\"%s\" %s", name, input->history.count ? "has two columns" : "is set by --input too");
        load_remedy(l, "remove one of them");
        return NULL;
    }
    const char *closest = inputs ? load_closest_key(l, name, inputs) : NULL;
    load_refuse(l, heading, "\"%.60s\" is not among the inputs of %s", name, l->model->path);
    if (closest)
        load_remedy(l, "did you mean \"%s\"?", closest);
    else
        load_remedy(l, "list it under `inputs`, or remove the column");
    return NULL;
}

bool load_input_table(loader *l)
{
    const doc_node *given = doc_get(l->tree->root, "input_table");
    if (!given) return true;
    const char *path = NULL;
    number_table table;
    l->subject = "table of inputs";
    if (!load_needs_format(l, given, "input_table") || !load_file(l, given, &path) ||
        !load_passed(l, table_read(l->scratch, path, 0, &table, l->diag)))
        return false;
    const doc_node heading = {.where = {path, table.names_line ? table.names_line : 1}};
    size_t time = 0;
    if (!find_time(l, &table, &heading, &time)) return false;
    const double *times = table_column(l->scratch, &table, time);
    if (!times || !check_times(l, &table, times, path)) return false;
    lookup index = {0};
    for (size_t i = 0; i < l->model->inputs.count; i++)
        if (lookup_add_name(&index, l->scratch, l->model->inputs.items[i].name, i) == LOOKUP_NONE) return false;
    for (size_t column = 0; column < table.columns; column++) {
        if (column == time) continue;
        mb_named_value *input = input_for_column(l, &index, table.names.items[column], &heading);
        const double *values = table_column(l->scratch, &table, column);
        if (!input || !values || !spline_connect(&l->model->arena, times, values, table.lines.count, &input->history))
            return false;
        input->value = spline_value(&input->history, 0, 0);
    }
    return true;
}
