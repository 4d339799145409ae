/* findings/policy.c: finding the files that bear on a model, and laying their sections over each other. */
#include "findings/policy.h"

#include <fnmatch.h>
#include <glob.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

typedef struct policy_file {
    const char *path; /* NULL: the folder has none */
    policy_sections sections;
    bool sound;
    diag fault;
} policy_file;

const char *const policy_model_extensions[POLICY_EXTENSIONS] = {".yaml", ".yml", ".fds", ".YAML", ".YML", ".FDS"};

static bool fits(const char *pattern, const char *name)
{
    return text_equal(pattern, name) || fnmatch(pattern, name, FNM_PATHNAME) == 0;
}

/* A pattern names a model's file, with or without its extension, or a folder on the way to it. */
static bool names_model(arena *a, const char *pattern, const char *relative)
{
    const char *stem = path_with_extension(a, relative, "");
    if (!stem) return false;
    for (const char *slash = strchr(relative, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *folder = arena_slice(a, relative, (size_t)(slash - relative));
        if (folder && fits(pattern, folder)) return true;
    }
    return fits(pattern, stem) || fits(pattern, relative);
}

static const char *without_wildcards(arena *a, const char *path)
{
    text_buffer plain = {0};
    for (; *path; path++)
        text_format(&plain, "%s%c", strchr("*?[\\", *path) ? "\\" : "", *path);
    const char *result = arena_text(a, text_view(&plain));
    text_free(&plain);
    return result ? result : "";
}

static bool exists_below(arena *a, const char *folder, const char *pattern, const char *ending)
{
    const char *exact = arena_format(a, "%s/%s%s", folder, pattern, ending);
    const char *wild = arena_format(a, "%s/%s%s", without_wildcards(a, folder), pattern, ending);
    if (a->failed || file_exists(exact) || file_is_folder(exact)) return true;
    glob_t found;
    if (glob(wild, GLOB_NOSORT, NULL, &found) != 0) return false;
    globfree(&found);
    return true;
}

static const char *closest_name(arena *a, const char *folder, const char *pattern)
{
    const char **names = NULL, *beside = path_join(a, folder, path_folder(a, pattern));
    size_t count = 0;
    if (!beside || file_list(a, beside, &names, &count, NULL) != MB_OK) return NULL;
    for (size_t i = 0; i < count; i++)
        names[i] = path_stem(a, names[i]);
    const char *closest = a->failed ? NULL : text_closest(path_name(pattern), names, count);
    return closest ? arena_format(a, "%.*s%s", (int)(path_name(pattern) - pattern), pattern, closest) : NULL;
}

/* A misspelt name would otherwise leave a model under other limits than its owner believes. */
static void warn_if_idle(policy_library *library, const char *folder, const policy_section *section)
{
    arena *a = &library->arena;
    if (!section->pattern || exists_below(a, folder, section->pattern, "")) return;
    for (size_t i = 0; i < POLICY_EXTENSIONS; i++)
        if (exists_below(a, folder, section->pattern, policy_model_extensions[i])) return;
    const char *closest = closest_name(a, folder, section->pattern);
    diag_warning(&library->warnings, section->where, "\"%s\" names no model or folder, so this entry has no effect",
                 section->pattern);
    if (closest)
        diag_remedy(&library->warnings, "did you mean \"%s\"?", closest);
    else
        diag_remedy(&library->warnings, "give the model's path from the folder of this file, or remove the entry");
}

/* `folder` is absolute. NULL without memory. */
static const policy_file *file_of_folder(policy_library *library, const char *folder)
{
    arena *a = &library->arena;
    const size_t known = lookup_find_name(&library->by_folder, folder);
    if (known != LOOKUP_NONE) return library->files.items[known];
    const char *path = path_join(a, folder, POLICY_FILE);
    policy_file *file = ARENA_NEW(a, policy_file, 1), **slot = path && file ? ARENA_PUSH(a, library->files) : NULL;
    if (!slot) return NULL;
    *slot = file;
    lookup_add_name(&library->by_folder, a, folder, library->files.count - 1);
    struct stat about;
    if (lstat(path, &about) != 0) return file;
    const char *from_here = path_relative(a, path, ".");
    file->path = from_here && !text_starts_with(from_here, "../") ? from_here : path;
    file->sound = policy_read(a, file->path, &file->sections, &file->fault) == MB_OK;
    if (file->sound) diag_append(&library->warnings, &file->fault);
    for (size_t i = 0; file->sound && i < file->sections.count; i++)
        warn_if_idle(library, folder, &file->sections.items[i]);
    return file;
}

static void lay_over(arena *a, const policy_section *section, policy *onto)
{
    for (size_t i = 0; i < LIMIT_COUNT; i++)
        if (section->limits.of[i] > 0) onto->limits.of[i] = onto->stated.of[i] = section->limits.of[i];
    if (section->units.length) onto->units.length = section->units.length;
    if (section->units.mass) onto->units.mass = section->units.mass;
    if (section->units.time) onto->units.time = section->units.time;
    if (section->reading != POLICY_READING_UNSET) onto->reading = section->reading;
    for (size_t i = 0; i < section->waivers.count; i++) {
        waiver *slot = ARENA_PUSH(a, onto->waivers);
        if (slot) *slot = section->waivers.items[i];
    }
}

policy policy_of_model(policy_library *library, const char *model_path, const check_limits *limits)
{
    arena *a = &library->arena;
    policy result = {.limits = *limits};
    const char *path = path_absolute(a, model_path);
    for (const char *slash = path; slash; slash = strchr(slash + 1, '/')) {
        const char *folder = slash == path ? "/" : arena_slice(a, path, (size_t)(slash - path));
        const policy_file *file = folder ? file_of_folder(library, folder) : NULL;
        if (!file || !file->path) continue;
        record_names_add(a, &result.files, file->path);
        if (!file->sound) result.fault = &file->fault;
        for (size_t i = 0; file->sound && i < file->sections.count; i++) {
            const policy_section *section = &file->sections.items[i];
            if (!section->pattern || names_model(a, section->pattern, slash + 1)) lay_over(a, section, &result);
        }
    }
    return result;
}

void policy_library_free(policy_library *library)
{
    for (size_t i = 0; i < library->files.count; i++)
        diag_free(&library->files.items[i]->fault);
    diag_free(&library->warnings);
    arena_free(&library->arena);
    *library = (policy_library){0};
}
