/* model/load/values.c: numbers, texts and file names. */
#include <float.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "model/load/loader.h"

bool load_number(loader *l, const doc_node *node, const char *what, double *out)
{
    *out = node->number;
    if (node->kind == DOC_NUMBER) return isfinite(*out) || load_refuse(l, node, "%s must be a finite number", what);
    if (node->kind != DOC_TEXT) return load_refuse(l, node, "%s must be a number", what);
    load_refuse(l, node, "%s must be a number, not \"%s\"", what, node->text);
    double leading = 0;
    const size_t length = number_scan(node->text, &leading);
    if (length > 0 && node->text[length] == ',') return load_remedy(l, "write a point for the decimal comma");
    if (length > 0 && !node->text[length]) return load_remedy(l, "write it without quotes or leading zeros");
    return load_remedy(l, "write no unit, and start a formula with =");
}

bool load_numbers(loader *l, const doc_node *node, const char *what, double *out, size_t count)
{
    if (node->kind != DOC_LIST || node->children.count != count) {
        load_refuse(l, node, "%s must be a list of %zu numbers", what, count);
        if (node->children.count > count)
            return load_remedy(l, "it has %zu; write a point for a decimal comma, and quote a formula with commas",
                               node->children.count);
        return load_remedy(l, "write them in [ ], with commas between them");
    }
    for (size_t i = 0; i < count; i++)
        if (!load_number(l, node->children.items[i], what, &out[i])) return false;
    return true;
}

bool load_vector(loader *l, const doc_node *node, const char *what, mb_vec3 *out)
{
    double numbers[3] = {0};
    const bool ok = load_numbers(l, node, what, numbers, 3);
    *out = mb_vec3_load(numbers);
    return ok;
}

bool load_count(loader *l, const doc_node *node, const char *what, int *out)
{
    double number = 0;
    if (!load_number(l, node, what, &number)) return false;
    if (number < 0 || number > INT_MAX || number != floor(number))
        return load_refuse(l, node, "%s must be a whole number from 0 to %d", what, INT_MAX);
    *out = (int)number;
    return true;
}

/* One of length 1 to rounding is left alone, so that a converted model keeps its bits. */
bool load_quaternion(loader *l, const doc_node *node, mb_quat *out)
{
    double numbers[4] = {0};
    if (!load_numbers(l, node, node->key, numbers, 4)) return false;
    *out = mb_quat_load(numbers);
    const double norm = mb_quat_norm(*out);
    if (norm < sqrt(DBL_MIN) || !isfinite(norm)) {
        load_refuse(l, node, "%s must be a quaternion of length 1", node->key);
        return load_remedy(l, "no rotation is [1, 0, 0, 0]");
    }
    if (fabs(norm - 1) > 1e-15) *out = mb_quat_unit(*out);
    return true;
}

/* By its spelling, so that a body may be called `on`. */
bool load_text(loader *l, const doc_node *node, const char **out)
{
    if (!node->text || !*node->text) return load_refuse(l, node, "%s must be a name or a text", node->key);
    *out = arena_text(&l->model->arena, node->text);
    return *out != NULL;
}

static const char *model_folder(loader *l)
{
    return path_folder(l->scratch, l->model->path ? l->model->path : "");
}

static bool names_no_ordinary_file(loader *l, const char *name)
{
    const char *path = path_join(l->scratch, model_folder(l), name);
    return path && access(path, F_OK) == 0;
}

static const char *find_file(loader *l, const char *name)
{
    const char *folder = model_folder(l);
    const char *path = path_join(l->scratch, folder, name);
    if (!path || file_exists(path)) return path;
    char *as_on_windows = arena_text(l->scratch, name);
    for (char *c = as_on_windows; c && *c; c++)
        if (*c == '\\') *c = '/';
    path = as_on_windows ? path_find_any_case(l->scratch, folder, as_on_windows) : NULL;
    return path && file_exists(path) ? path : NULL;
}

bool load_file(loader *l, const doc_node *node, const char **out)
{
    mb_model *model = l->model;
    const char *name = "";
    if (!load_text(l, node, &name)) return false;
    const char *path = find_file(l, name);
    if (!path && names_no_ordinary_file(l, name)) {
        load_refuse(l, node, "\"%s\" is a folder, a device or a pipe", name);
        diag_cause(l->diag, "cannot read a file");
        return load_remedy(l, "name an ordinary file");
    }
    if (!path) {
        load_refuse(l, node, "cannot find the file \"%s\"", name);
        diag_cause(l->diag, "cannot find a data file");
        return load_remedy(l, "correct the path; a relative one starts at the model's folder");
    }
    const size_t index = lookup_add_name(&l->file_index, l->scratch, path, model->data_files.count);
    const char **slot = index == model->data_files.count ? ARENA_PUSH(&model->arena, model->data_files) : NULL;
    if (slot) *slot = arena_text(&model->arena, path);
    *out = index < model->data_files.count ? model->data_files.items[index] : NULL;
    return *out != NULL;
}
