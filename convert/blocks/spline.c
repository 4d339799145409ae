/* convert/blocks/spline.c: splines. A file that FreeDyn reads cleanly stays a file; any other table is written out. */
#include <stdlib.h>

#include "base/number.h"
#include "convert/table.h"

static const char *const keys[] = {"InterpolationType",   "NumDataPts",  "XData",       "YData", "PathToSplineData",
                                   "NumberOfHeaderLines", "ColumnXData", "ColumnYData", NULL};

static bool is_clamped(fds_importer *in)
{
    const fds_line *line = fds_find(in, "InterpolationType", FDS_OPTIONAL);
    if (!line || text_equal_any_case(line->value, "akima") || text_equal_any_case(line->value, "akispl")) return false;
    if (text_equal_any_case(line->value, "zccspl") || text_equal_any_case(line->value, "zcc")) return true;
    fds_error(in, line->number, "have a value that cannot be read",
              fds_text(in, "there is no InterpolationType %s", fds_quote(in, line->value)), "write akima or zccspl");
    return false;
}

static fds_table inline_table(fds_importer *in)
{
    fds_table table = {0};
    int stated = 0;
    const bool counted = fds_integers(in, "NumDataPts", FDS_OPTIONAL, &stated, 1);
    if (counted && stated == 0 && !fds_has(in, "XData")) return table;
    const fds_line *xs = fds_find(in, "XData", FDS_REQUIRED);
    const size_t count = xs ? fds_list_length(xs->value) : 0;
    double *x = ARENA_NEW(in->arena, double, count), *y = ARENA_NEW(in->arena, double, count);
    if (!xs || !x || !y || !fds_reals(in, "XData", FDS_REQUIRED, x, count) ||
        !fds_reals(in, "YData", FDS_REQUIRED, y, count))
        return table;
    if (!counted || (size_t)stated != count)
        fds_remark_at(in, fds_line_of(in, "NumDataPts"), FDS_REFUSED,
                      "FreeDyn refuses a spline whose NumDataPts is not the number of its points",
                      fds_text(in, "the %zu points given are taken", count));
    for (size_t i = 0; i < count; i++)
        fds_table_add(in, &table, x[i], y[i]);
    return table;
}

static bool same_points(const fds_table *a, const fds_table *b)
{
    bool same = a->x.count == b->x.count;
    for (size_t i = 0; same && i < a->x.count; i++)
        same = a->x.items[i] == b->x.items[i] && a->y.items[i] == b->y.items[i];
    return same;
}

static size_t first_not_rising(const fds_table *table)
{
    for (size_t i = 1; i < table->x.count; i++)
        if (!(table->x.items[i] > table->x.items[i - 1])) return i;
    return 0;
}

static int by_first(const void *a, const void *b)
{
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static fds_table sorted(fds_importer *in, const fds_table *table)
{
    fds_table result = {0};
    double *points = ARENA_NEW(in->arena, double, 2 * table->x.count);
    if (!points) return result;
    for (size_t i = 0; i < table->x.count; i++) {
        points[2 * i] = table->x.items[i];
        points[2 * i + 1] = table->y.items[i];
    }
    qsort(points, table->x.count, 2 * sizeof *points, by_first);
    for (size_t i = 0; i < table->x.count; i++)
        fds_table_add(in, &result, points[2 * i], points[2 * i + 1]);
    return result;
}

/* Three points for a table that has fewer: zeros as in FreeDyn, or the constant or the line that was meant. */
static fds_table padded(fds_importer *in, fds_symbol *curve, const fds_table *table)
{
    const size_t count = table->x.count;
    if (!table->rejected)
        fds_remark_at(in, curve->line, FDS_ANOTHER_MODEL,
                      fds_text(in, "the spline %s has fewer than 3 points, so FreeDyn makes it 0 everywhere",
                               fds_quote(in, curve->spelling)),
                      count == 2   ? "the curve through its two points was meant"
                      : count == 1 ? "a constant was meant"
                                   : NULL);
    if (in->author && count == 0 && !curve->fault) {
        curve->fault = "it has no points";
        curve->remedy = "give it its data, or keep FreeDyn's 0 with --reading freedyn";
    }
    fds_table result = {0};
    const bool meant = in->author && count > 0;
    if (!meant) doc_comment(in->tree, curve->node, "0 everywhere, as in FreeDyn, which could not use its data");
    const double x0 = meant ? table->x.items[0] : 0, x1 = meant && count == 2 ? table->x.items[1] : x0 + 2;
    const double y0 = meant ? table->y.items[0] : 0, y1 = meant ? table->y.items[count - 1] : 0;
    fds_table_add(in, &result, x0, y0);
    fds_table_add(in, &result, (x0 + x1) / 2, (y0 + y1) / 2);
    fds_table_add(in, &result, x1, y1);
    return result;
}

static void put_points(fds_importer *in, fds_symbol *curve, fds_table table)
{
    if (table.x.count < 3) table = padded(in, curve, &table);
    if (first_not_rising(&table)) {
        fds_remark_at(in, curve->line, FDS_ANOTHER_MODEL,
                      fds_text(in, "x does not rise in the spline %s, so FreeDyn's curve is meaningless",
                               fds_quote(in, curve->spelling)),
                      "its points were meant in rising order");
        if (in->author) table = sorted(in, &table);
    }
    const size_t wrong = first_not_rising(&table);
    if (wrong) {
        curve->fault = fds_text(in, "its x must rise, but %s follows %s", number_exact(table.x.items[wrong]).text,
                                number_exact(table.x.items[wrong - 1]).text);
        curve->remedy = "sort the points, and give each x once";
    }
    fds_put(in, curve->node, "x", "XData", doc_numbers(in->tree, table.x.items, table.x.count));
    fds_put(in, curve->node, "y", "YData", doc_numbers(in->tree, table.y.items, table.x.count));
}

static void put_file(fds_importer *in, fds_symbol *curve, fds_data_file *file)
{
    enum { HEADER_LIMIT = 20 }; /* a file that is mostly something else is not copied */
    fds_table_layout layout = {0, {0, 1}};
    fds_integers(in, "NumberOfHeaderLines", FDS_REQUIRED, &layout.header_lines, 1);
    fds_integers(in, "ColumnXData", FDS_REQUIRED, &layout.columns[0], 1);
    fds_integers(in, "ColumnYData", FDS_REQUIRED, &layout.columns[1], 1);
    const fds_table seen = fds_table_as_freedyn(in, file, layout);
    if (!seen.flaw && seen.x.count >= 3 && !first_not_rising(&seen) && layout.header_lines <= HEADER_LIMIT) {
        fds_put_data_file(in, curve->node, "file", file);
        if (layout.header_lines > 0)
            fds_put_number(in, curve->node, "header_lines", "NumberOfHeaderLines", layout.header_lines);
        if (layout.columns[0] != 0 || layout.columns[1] != 1)
            fds_put(in, curve->node, "columns", "ColumnXData",
                    doc_numbers(in->tree, (const double[]){layout.columns[0], layout.columns[1]}, 2));
        return;
    }
    file->rows = fds_table_rows(file, layout);
    const fds_table meant = seen.flaw ? fds_table_as_meant(in, file, layout) : seen;
    if (meant.rejected || !same_points(&seen, &meant))
        fds_remark_at(in, file->line, FDS_ANOTHER_MODEL,
                      fds_text(in,
                               seen.rejected
                                   ? "FreeDyn cannot use the file of the spline %s, and makes it 0 everywhere: %s"
                                   : "FreeDyn misreads the file of the spline %s: %s",
                               fds_quote(in, curve->spelling), seen.flaw),
                      meant.rejected ? "it was meant to hold a table"
                                     : fds_text(in, "the %zu points that the file shows were meant", meant.x.count));
    if (in->author && meant.rejected) {
        curve->fault = fds_text(in, "its file is no table: %s", meant.flaw);
        curve->remedy = "correct the file, or the keys that describe it";
    }
    if (!seen.rejected || in->author)
        doc_comment(in->tree, curve->node, "the points of its data file, as %s",
                    in->author ? "it shows them" : "FreeDyn reads them");
    put_points(in, curve, in->author ? meant : seen);
}

static void build(fds_importer *in)
{
    const char *name = fds_block_name(in, &in->variables, "s", in->splines->children.count);
    fds_symbol *curve = fds_declare(in, FDS_SPLINE, name, fds_put_element(in, in->splines, name, doc_map(in->tree)));
    if (!curve) return;
    if (is_clamped(in)) curve->clamped = curve;
    fds_put_text(in, curve->node, "type", "InterpolationType", curve->clamped ? "zcc" : "akima");
    const bool counted = fds_has(in, "NumDataPts"),
               listed = counted || (fds_has(in, "XData") && !fds_has(in, "PathToSplineData"));
    const fds_line *path = listed ? fds_peek(in, "PathToSplineData") : fds_find(in, "PathToSplineData", FDS_REQUIRED);
    fds_data_file *file = path ? fds_data_file_at(in, path, ".txt") : NULL;
    if (listed && path && *path->value)
        fds_remark_at(in, path->number, file ? FDS_ANOTHER_MODEL : FDS_HARMLESS,
                      "FreeDyn ignores PathToSplineData, because NumDataPts is given",
                      file ? "the file was probably meant to be used" : NULL);
    if (file && (!listed || in->author)) {
        put_file(in, curve, file);
    } else if (listed) {
        put_points(in, curve, inline_table(in));
    } else if (path) {
        curve->missing = true;
        curve->line = path->number;
        curve->fault = fds_text(in, "its file %s cannot be found", fds_quote(in, path->value));
        curve->remedy = FDS_FIND_REMEDY;
    }
}

fds_symbol *fds_clamped_spline(fds_importer *in, fds_symbol *curve)
{
    if (curve->clamped || curve->fault) return curve->fault ? curve : curve->clamped;
    fds_symbol *variant = ARENA_NEW(in->arena, fds_symbol, 1);
    doc_node *node = doc_copy(in->tree, curve->node);
    if (!variant || !node) return NULL;
    *variant = *curve;
    variant->name = fds_new_name(in, &in->variables, fds_text(in, "%s_zcc", curve->name), "s");
    node->comment = NULL;
    doc_comment(in->tree, node, "the points of %s, for ZCCSPL", curve->name);
    doc_set(in->tree, node, "type", doc_text(in->tree, "zcc"));
    variant->node = doc_set(in->tree, in->splines, variant->name, node);
    const doc_node *original = doc_get(curve->node, "file");
    const size_t index = original ? lookup_find_name(&in->contents, original->text) : LOOKUP_NONE;
    fds_data_file *file =
        index == LOOKUP_NONE ? NULL : arena_copy(in->arena, in->source->files.items[index], 1, sizeof *file);
    fds_data_file **slot = file ? ARENA_PUSH(in->arena, in->source->files) : NULL;
    if (slot) {
        *slot = file;
        file->node = doc_get(node, "file");
    }
    return curve->clamped = variant;
}

/* A faulty spline stops the conversion only if an expression uses it. */
void fds_finish_splines(fds_importer *in)
{
    for (size_t i = 0; i < in->symbols.count; i++) {
        const fds_symbol *curve = in->symbols.items[i];
        if (!curve->fault) continue;
        const char *problem =
            fds_text(in, "the spline %s cannot be used: %s", fds_quote(in, curve->spelling), curve->fault);
        if (!curve->used) {
            fds_remark_at(in, curve->line, curve->missing ? FDS_REFUSED : FDS_HARMLESS,
                          curve->missing ? fds_text(in, "FreeDyn refuses the model, as %s", problem) : problem,
                          "no expression needs it, so it is left out");
            doc_remove(in->splines, curve->name);
        } else {
            fds_beyond_us(in, curve->line, curve->missing ? "cannot find a spline file" : "have a faulty spline",
                          problem, curve->remedy);
        }
    }
}

const fds_block_type fds_spline = {"DataObject", "Spline_1D", FDS_DATA, keys, build};
