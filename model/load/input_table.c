/* model/load/input_table.c: inputs that follow a table over time. Laws then see such an input as a curve of t, so every
 * integrator and every check takes it at the time in hand. */
#include "base/number.h"
#include "model/load/loader.h"
#include "model/table.h"

static bool check_heading(loader *l, const number_table *table, const char *path)
{
    if (table->columns > 1 && table->names.count == table->columns && text_equal(table->names.items[0], "t"))
        return true;
    load_refuse(l, &(doc_node){.where = {path, 1}}, "the heading must name every column, the time first");
    return load_remedy(l, "write it as t,NAME,NAME with the names of inputs");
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

static mb_named_value *input_for_column(loader *l, const char *name, const char *path)
{
    const doc_node *inputs = doc_get(l->tree->root, "inputs"), *entry = doc_get(inputs, name),
                   heading = {.where = {path, 1}};
    for (size_t i = 0; entry && i < l->model->inputs.count; i++) {
        mb_named_value *input = &l->model->inputs.items[i];
        if (!text_equal(input->name, name)) continue;
        if (!input->history.count && !text_equal(entry->where.file, "--input")) return input;
        load_refuse(l, &heading, "\"%s\" %s", name, input->history.count ? "has two columns" : "is set by --input too");
        load_remedy(l, "remove one of them");
        return NULL;
    }
    const char *closest = inputs ? load_closest_key(l, name, inputs) : NULL;
    load_refuse(l, &heading, "\"%s\" is not among the inputs of %s", name, l->model->path);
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
        !load_passed(l, table_read(l->scratch, path, 0, &table, l->diag)) || !check_heading(l, &table, path))
        return false;
    const double *times = table_column(l->scratch, &table, 0);
    if (!times || !check_times(l, &table, times, path)) return false;
    for (size_t column = 1; column < table.columns; column++) {
        mb_named_value *input = input_for_column(l, table.names.items[column], path);
        const double *values = table_column(l->scratch, &table, column);
        if (!input || !values || !spline_connect(&l->model->arena, times, values, table.lines.count, &input->history))
            return false;
        input->value = spline_value(&input->history, 0, 0);
    }
    return true;
}
