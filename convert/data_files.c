/* convert/data_files.c: finding the files that a model names, and copying them beside its conversions. */
#include <string.h>

#include "base/hash.h"
#include "base/path.h"
#include "convert/importer.h"

static const char *find_below(arena *a, const char *folder, const char *relative)
{
    const char *path = path_join(a, folder, relative);
    if (path && file_exists(path)) return path;
    path = *relative == '/' ? NULL : path_find_any_case(a, folder, relative);
    return path && file_exists(path) ? path : NULL;
}

/* Tries the path as written, then ever shorter tails of it: it usually comes from another machine. */
static const char *locate(fds_importer *in, const char *written, bool *as_written)
{
    enum { PATH_LIMIT = 4096 };
    char *tail = strlen(written) < PATH_LIMIT ? arena_text(in->arena, written) : NULL;
    const char *home = path_folder(in->arena, in->source->path);
    if (!tail || !home) return NULL;
    for (char *c = tail; *c; c++)
        if (*c == '\\') *c = '/';
    for (*as_written = true; *tail; *as_written = false) {
        const char *path = find_below(in->arena, home, tail);
        if (!path) *as_written = false;
        for (size_t i = 0; !path && i < in->options->data_path_count; i++)
            path = find_below(in->arena, in->options->data_paths[i], tail);
        if (path) return path;
        tail += strcspn(tail, "/");
        tail += strspn(tail, "/");
    }
    return NULL;
}

fds_data_file *fds_data_file_at(fds_importer *in, const fds_line *line, const char *extension)
{
    const size_t length = strlen(line->value);
    const bool quoted = length > 2 && line->value[0] == '"' && line->value[length - 1] == '"';
    bool as_written = false;
    const char *found =
        locate(in, quoted ? fds_text(in, "%.*s", (int)length - 2, line->value + 1) : line->value, &as_written);
    if (!found) found = locate(in, fds_source_raw_value(in->arena, in->source, line), &as_written);
    fds_data_file *file = found ? ARENA_NEW(in->arena, fds_data_file, 1) : NULL;
    const char *path = file ? path_absolute(in->arena, found) : NULL;
    if (!path) return NULL;
    *file = (fds_data_file){.line = line->number, .path = path, .extension = extension};
    const size_t earlier = lookup_find_name(&in->contents, path);
    if (earlier != LOOKUP_NONE)
        file->content = in->source->files.items[earlier]->content;
    else if (file_read_bytes(in->arena, found, (diag_place){in->source->path, line->number}, &file->content,
                             &in->errors) != MB_OK)
        return NULL;
    fds_data_file **slot = ARENA_PUSH(in->arena, in->source->files);
    if (!slot) return NULL;
    *slot = file;
    lookup_add_name(&in->contents, in->arena, path, in->source->files.count - 1);
    if (quoted)
        fds_remark_at(in, line->number, FDS_REFUSED, "FreeDyn takes quotation marks for part of a path",
                      "they are left out");
    if (!as_written && earlier == LOOKUP_NONE) {
        const char *shown =
            text_to_utf8(in->arena, path_relative(in->arena, path, path_folder(in->arena, in->source->path)));
        fds_remark_at(in, line->number, FDS_HARMLESS,
                      fds_text(in, "the file %s is not on this machine", fds_quote(in, line->value)),
                      fds_text(in, "%s is used in its place", fds_quote(in, shown ? shown : "")));
    }
    return file;
}

void fds_put_data_file(fds_importer *in, doc_node *map, const char *key, fds_data_file *file)
{
    file->node = doc_text(in->tree, file->path);
    if (file->node) file->node->where = (diag_place){in->tree->path, file->line};
    doc_set(in->tree, map, key, file->node);
}

/* crank.yaml and torque.dat give crank.torque-1f0c9e2a.txt. Other characters than these would need quoting. */
static char *copy_name(arena *a, const char *yaml_path, const fds_data_file *file, int attempt)
{
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.-";
    const hash_text hash = hash_bytes(file->content.data, file->content.length);
    const char *model = path_stem(a, yaml_path), *data = path_stem(a, file->path);
    const char *suffix = attempt > 1 ? arena_format(a, "-%d", attempt) : "";
    char *name =
        a->failed ? NULL : arena_format(a, "%.80s.%.80s-%.8s%s%s", model, data, hash.text, suffix, file->extension);
    for (char *c = name; c && *c; c++)
        if (!strchr(plain, *c)) *c = '_';
    return name;
}

static bool holds(const char *path, const file_content *content)
{
    arena scratch = {0};
    file_content there;
    const bool same = file_read_bytes(&scratch, path, DIAG_NOWHERE, &there, NULL) == MB_OK &&
                      there.length == content->length && memcmp(there.data, content->data, there.length) == 0;
    arena_free(&scratch);
    return same;
}

static mb_status place_file(fds_model *model, const fds_data_file *file, const char *yaml_path, diag *d)
{
    arena *a = &model->tree->arena;
    for (int attempt = 1;; attempt++) {
        const char *name = copy_name(a, yaml_path, file, attempt);
        const char *path = path_join(a, path_folder(a, yaml_path), name);
        if (a->failed) return diag_no_memory(d);
        const bool exists = file_exists(path);
        if (exists && !holds(path, &file->content)) continue;
        file->node->text = name;
        return exists ? MB_OK : file_write(path, file->content.data, file->content.length, d);
    }
}

mb_status fds_place_data(fds_model *model, const char *yaml_path, diag *d)
{
    mb_status status = MB_OK;
    for (size_t i = 0; status == MB_OK && i < model->source->files.count; i++)
        if (model->source->files.items[i]->node)
            status = place_file(model, model->source->files.items[i], yaml_path, d);
    const char *path = arena_text(&model->tree->arena, yaml_path);
    if (!path) return diag_no_memory(d);
    model->tree->path = path;
    return status;
}
