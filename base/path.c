#include "base/path.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *name = path_name(path), *dot = strrchr(name + strspn(name, "."), '.');
    return dot ? dot : name + strlen(name);
}

bool path_has_extension(const char *path, const char *extension)
{
    return text_equal_any_case(path_extension(path), extension);
}

char *path_folder(arena *a, const char *path)
{
    if (!path) return NULL;
    size_t length = (size_t)(path_name(path) - path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    return length ? arena_slice(a, path, length) : arena_text(a, ".");
}

char *path_stem(arena *a, const char *path)
{
    return path ? path_with_extension(a, path_name(path), "") : NULL;
}

char *path_with_extension(arena *a, const char *path, const char *extension)
{
    if (!path || !extension) return NULL;
    return arena_format(a, "%.*s%s", (int)(path_extension(path) - path), path, extension);
}

char *path_join(arena *a, const char *folder, const char *relative)
{
    if (!folder || !relative) return NULL;
    if (!*relative) return arena_text(a, folder);
    if (*relative == '/' || !*folder || text_equal(folder, ".")) return arena_text(a, relative);
    return arena_format(a, "%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", relative);
}

/* Drops empty, "." and ".." parts of an absolute path, in place. */
static void normalise(char *path)
{
    size_t kept = 0;
    for (const char *part = path + strspn(path, "/"); *part; part += strspn(part, "/")) {
        const size_t length = strcspn(part, "/");
        if (length == 2 && part[0] == '.' && part[1] == '.') {
            while (kept && path[--kept] != '/')
                continue;
        } else if (length != 1 || part[0] != '.') {
            path[kept++] = '/';
            memmove(path + kept, part, length);
            kept += length;
        }
        part += length;
    }
    path[kept ? kept : 1] = '\0';
}

char *path_absolute(arena *a, const char *path)
{
    char here[PATH_MAX] = "/";
    if (!path || (*path != '/' && !getcwd(here, sizeof here))) return NULL;
    char *whole = path_join(a, here, path);
    if (whole) normalise(whole);
    return whole;
}

char *path_relative(arena *a, const char *path, const char *folder)
{
    const char *to = path_absolute(a, path), *from = path_absolute(a, folder);
    if (!to || !from) return NULL;
    for (to++, from++; *from;) {
        const size_t length = strcspn(from, "/");
        if (strcspn(to, "/") != length || strncmp(to, from, length) != 0) break;
        to += length + (to[length] == '/');
        from += length + (from[length] == '/');
    }
    const char *up = *from ? ".." : ".";
    for (; *from; from++)
        if (*from == '/') up = path_join(a, up, "..");
    return path_join(a, up, to);
}

/* The entry of `folder` that is spelt exactly like `name`, or else the first that differs only in case. */
static char *find_entry(arena *a, const char *folder, const char *name)
{
    char *exact = path_join(a, folder, name);
    if (!exact || access(exact, F_OK) == 0) return exact;
    arena scratch = {0};
    const char **names = NULL;
    size_t count = 0;
    char *found = NULL;
    if (file_list(&scratch, *folder ? folder : ".", &names, &count, NULL) == MB_NO_MEMORY) a->failed = true;
    for (size_t i = 0; i < count && !found; i++)
        if (text_equal_any_case(names[i], name)) found = path_join(a, folder, names[i]);
    arena_free(&scratch);
    return found;
}

char *path_find_any_case(arena *a, const char *folder, const char *relative)
{
    char *parts = arena_text(a, relative), *rest = NULL;
    if (!folder || !parts) return NULL;
    char *found = arena_text(a, *parts == '/' ? "/" : folder);
    for (const char *part = strtok_r(parts, "/", &rest); part && found; part = strtok_r(NULL, "/", &rest))
        found = find_entry(a, found, part);
    return found && file_exists(found) ? found : NULL;
}
