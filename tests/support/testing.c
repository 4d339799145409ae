#include "tests/support/testing.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/format.h"
#include "base/path.h"

void testing_near(double actual, double expected, double tolerance, const char *what, const char *file, int line)
{
    if (fabs(actual - expected) <= tolerance) return;
    print_error("%s is %.17g, not %.17g: off by %.3g, where %.3g is allowed\n", what, actual, expected,
                actual - expected, tolerance);
    _fail(file, line);
}

void testing_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part)) return;
    fprintf(stderr, "\"%s\" is not in:\n%s\n", part, text ? text : "(NULL)"); /* print_error cuts long texts */
    _fail(file, line);
}

static void print_entries(const diag *d)
{
    for (size_t i = 0; d && i < d->count; i++) {
        char *text = diag_entry_text(&d->entries[i]);
        print_error("    %s\n", text ? text : "(out of memory)");
        free(text);
    }
}

void testing_ok(mb_status status, const diag *d, const char *file, int line)
{
    if (status == MB_OK) return;
    print_error("the status is %d, not MB_OK\n", (int)status);
    print_entries(d);
    _fail(file, line);
}

void testing_diag(const diag *d, const char *part, const char *file, int line)
{
    for (size_t i = 0; i < d->count; i++) {
        char *text = diag_entry_text(&d->entries[i]);
        const bool found = text && strstr(text, part);
        free(text);
        if (found) return;
    }
    print_error("\"%s\" is in none of the %zu diagnostics\n", part, d->count);
    print_entries(d);
    _fail(file, line);
}

/* SplitMix64. */
uint64_t random_bits(random_state *r)
{
    r->state += 0x9e3779b97f4a7c15U;
    uint64_t z = r->state;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return z ^ z >> 31;
}

double random_uniform(random_state *r, double low, double high)
{
    return low + (high - low) * ((double)(random_bits(r) >> 11) * 0x1p-53);
}

int random_integer(random_state *r, int low, int high)
{
    return (int)(low + (int64_t)(random_bits(r) % (uint64_t)((int64_t)high - low + 1)));
}

mb_vec3 random_vec3(random_state *r, double size)
{
    const double x = random_uniform(r, -size, size), y = random_uniform(r, -size, size);
    return (mb_vec3){x, y, random_uniform(r, -size, size)};
}

/* The direction of a point drawn uniformly from a spherical shell. */
mb_quat random_quat(random_state *r)
{
    for (;;) {
        const double e0 = random_uniform(r, -1, 1);
        const mb_quat p = {e0, random_vec3(r, 1)};
        if (mb_quat_norm(p) > 0.1 && mb_quat_norm(p) <= 1) return mb_quat_unit(p);
    }
}

scratch_folder scratch_open(void)
{
    scratch_folder s = {0};
    diag d = {0};
    assert_ok(file_scratch_folder(&s.arena, &s.path, &d), &d);
    return s;
}

void scratch_close(scratch_folder *s)
{
    file_remove_tree(s->path);
    arena_free(&s->arena);
    s->path = NULL;
}

const char *scratch_path(scratch_folder *s, const char *name)
{
    const char *path = path_join(&s->arena, s->path, name);
    assert_non_null(path);
    return path;
}

const char *scratch_write(scratch_folder *s, const char *name, const char *text)
{
    return scratch_write_bytes(s, name, text, strlen(text));
}

const char *scratch_write_bytes(scratch_folder *s, const char *name, const void *bytes, size_t length)
{
    const char *path = scratch_path(s, name);
    diag d = {0};
    assert_ok(file_write(path, bytes, length, &d), &d);
    return path;
}

const char *scratch_read(scratch_folder *s, const char *name)
{
    file_content content;
    diag d = {0};
    assert_ok(file_read_bytes(&s->arena, scratch_path(s, name), DIAG_NOWHERE, &content, &d), &d);
    return content.data;
}

int scratch_setup(void **state)
{
    scratch_folder *s = malloc(sizeof *s);
    if (!s) return -1;
    *state = s;
    *s = scratch_open();
    return 0;
}

int scratch_teardown(void **state)
{
    scratch_close(*state);
    free(*state);
    return 0;
}

const char *shared_path(const char *format, ...)
{
    static arena paths;
    va_list arguments;
    va_start(arguments, format);
    char *relative = format_new_list(format, arguments);
    va_end(arguments);
    const char *path = path_join(&paths, "../shared", relative);
    free(relative);
    assert_non_null(path);
    if (!file_exists(path) && !file_is_folder(path)) {
        print_message("Skipped: %s is absent; it is other people's data, and no part of this project.\n", path);
        skip();
    }
    return path;
}
