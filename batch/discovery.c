#include "batch/discovery.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/model_file.h"
#include "batch/output_folder.h"
#include "findings/policy.h"

typedef struct {
    discovery_rule rule;
    batch_record *batch;
    arena *arena;
    found_models found;
    lookup visited; /* folders by device and inode, since links can lead in a circle */
    diag problems;
} search;

const char *discovery_name(arena *a, const char *relative_path)
{
    const char *stem = arena_slice(a, relative_path, strlen(relative_path) - strlen(path_extension(relative_path)));
    return stem ? text_to_utf8(a, stem) : NULL;
}

static bool is_wanted(const search *s, const char *path)
{
    const model_kind kind = model_kind_of(path);
    return kind == MODEL_KIND_FDS || (kind == MODEL_KIND_YAML && s->rule == DISCOVER_BOTH_KINDS);
}

static void add_model(search *s, const char *path, const char *relative)
{
    const char *name = discovery_name(s->arena, relative);
    found_model *added = name ? ARENA_PUSH(s->arena, s->found) : NULL;
    if (added) *added = (found_model){.name = name, .path = path};
}

/* NULL for a file that a migration reads along with its model. */
static const char *reason_to_pass_over(const search *s, const char *path)
{
    if (model_kind_of(path) == MODEL_KIND_YAML) return "it is YAML already";
    if (path_has_extension(path, ".fdd")) return "it is a FreeDyn project; export an .fds from it";
    if (legacy_file_of(path) == LEGACY_FILES && !path_has_extension(path, ".status")) return "it is no model";
    if (s->rule != DISCOVER_FDS) return "it holds FreeDyn's results";
    const char *model = path_with_extension(s->arena, path, ".fds"),
               *capitals = path_with_extension(s->arena, path, ".FDS");
    if (s->arena->failed || file_exists(model) || file_exists(capitals)) return NULL;
    return "it holds FreeDyn's results, but there is no .fds of that name";
}

static void consider_file(search *s, const char *path, const char *relative)
{
    const char *name = path_name(path);
    if (text_equal(name, POLICY_FILE) || (name[0] == '.' && !is_wanted(s, path))) return;
    if (name[0] != '.' && is_wanted(s, path)) {
        add_model(s, path, relative);
        return;
    }
    const char *reason = name[0] == '.' ? "it is hidden" : reason_to_pass_over(s, path);
    if (reason) batch_record_pass_over(s->batch, path, reason);
}

static bool is_first_visit(search *s, const char *folder)
{
    struct stat about;
    if (stat(folder, &about) != 0) return true;
    const uint64_t key[2] = {about.st_dev, about.st_ino};
    const size_t visit = s->visited.count;
    return lookup_add(&s->visited, s->arena, key, sizeof key, visit) == visit;
}

/* `below` is the way from the PATH to this folder, with a slash at its end, or "". */
static void search_folder(search *s, const char *folder, const char *below)
{
    const char **names = NULL;
    size_t count = 0;
    if (!is_first_visit(s, folder)) {
        batch_record_pass_over(s->batch, folder, "this folder was searched already");
        return;
    }
    if (file_list(s->arena, folder, &names, &count, &s->problems) != MB_OK) return;
    for (size_t i = 0; i < count; i++) {
        const char *path = text_equal(folder, ".") ? names[i] : path_join(s->arena, folder, names[i]);
        const bool is_folder = path && file_is_folder(path);
        const char *relative = arena_format(s->arena, "%s%s%s", below, names[i], is_folder ? "/" : "");
        if (!path || !relative) return;
        if (!is_folder)
            consider_file(s, path, relative);
        else if (names[i][0] != '.' && !output_folder_is_ours(path))
            search_folder(s, path, relative);
    }
}

static void search_path(search *s, const char *path)
{
    struct stat about;
    if (stat(path, &about) != 0) {
        diag_error(&s->problems, (diag_place){path, 0}, "cannot open this file or folder: %s", strerror(errno));
        diag_remedy(&s->problems, "check the path");
    } else if (S_ISDIR(about.st_mode)) {
        search_folder(s, path, "");
    } else if (is_wanted(s, path) || path_has_extension(path, ".fdd")) {
        add_model(s, path, path_name(path));
    } else {
        diag_error(&s->problems, (diag_place){path, 0}, "this command cannot take this file");
        diag_remedy(&s->problems, "name %s file, or a folder", s->rule == DISCOVER_FDS ? "an .fds" : "a .yaml or .fds");
    }
}

/* By name; YAML comes before .fds. */
static int by_name(const void *first, const void *second)
{
    const found_model *a = first, *b = second;
    const int order = strcmp(a->name, b->name), kinds = (int)model_kind_of(b->path) - (int)model_kind_of(a->path);
    if (order != 0) return order;
    return kinds != 0 ? kinds : strcmp(a->path, b->path);
}

static bool is_source_of(arena *a, const char *fds, const char *yaml)
{
    const char *folder = path_folder(a, fds), *other = path_folder(a, yaml);
    return model_kind_of(fds) != model_kind_of(yaml) && folder && other && file_same(folder, other);
}

static void keep_one_of_each_name(search *s)
{
    if (s->found.count == 0) return;
    qsort(s->found.items, s->found.count, sizeof(found_model), by_name);
    size_t kept = 1;
    for (size_t i = 1; i < s->found.count; i++) {
        found_model *last = &s->found.items[kept - 1];
        const found_model next = s->found.items[i];
        if (!text_equal(last->name, next.name))
            s->found.items[kept++] = next;
        else if (is_source_of(s->arena, next.path, last->path))
            batch_record_pass_over(s->batch, next.path, "the YAML model of that name is taken instead");
        else if (!file_same(last->path, next.path))
            last->rival = next.path;
    }
    s->found.count = kept;
}

found_models discover_models(const char *const *paths, size_t count, discovery_rule rule, batch_record *batch)
{
    search s = {.rule = rule, .batch = batch, .arena = &batch->arena};
    for (size_t i = 0; i < count; i++)
        search_path(&s, paths[i]);
    keep_one_of_each_name(&s);
    if (s.arena->failed) diag_no_memory(&s.problems);
    batch_record_add_diagnostics(batch, &s.problems);
    diag_free(&s.problems);
    return s.found;
}
