/* tests/support/testing.h: cmocka, and what most tests need beside it. A helper that cannot do its job fails the test.
 */
#ifndef TESTS_SUPPORT_TESTING_H
#define TESTS_SUPPORT_TESTING_H
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/algebra.h"
#include "base/arena.h"

/* |actual - expected| <= tolerance, in doubles. NaN fails. */
#define assert_near(actual, expected, tolerance) testing_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define assert_contains(text, part) testing_contains(text, part, __FILE__, __LINE__)
/* The status is MB_OK; otherwise the diagnostics are printed. */
#define assert_ok(status, d) testing_ok(status, d, __FILE__, __LINE__)
/* Some entry, written as "file:line: message; remedy", holds `part`. */
#define assert_diag(d, part) testing_diag(d, part, __FILE__, __LINE__)

void testing_near(double actual, double expected, double tolerance, const char *what, const char *file, int line);
void testing_contains(const char *text, const char *part, const char *file, int line);
void testing_ok(mb_status status, const diag *d, const char *file, int line);
void testing_diag(const diag *d, const char *part, const char *file, int line);

/* The same sequence on every machine. It starts as {seed}, with any seed. */
typedef struct {
    uint64_t state;
} random_state;
uint64_t random_bits(random_state *r);
double random_uniform(random_state *r, double low, double high);
int random_integer(random_state *r, int low, int high); /* both ends included */
mb_vec3 random_vec3(random_state *r, double size);      /* each component within +-size */
mb_quat random_quat(random_state *r);                   /* uniform over all rotations */

/* A private folder. The paths and texts that these functions return live until scratch_close removes it. */
typedef struct {
    arena arena;
    const char *path;
} scratch_folder;
scratch_folder scratch_open(void);
void scratch_close(scratch_folder *s);
const char *scratch_path(scratch_folder *s, const char *name);
/* Both make missing folders and return the file's path. */
const char *scratch_write(scratch_folder *s, const char *name, const char *text);
const char *scratch_write_bytes(scratch_folder *s, const char *name, const void *bytes, size_t length);
const char *scratch_read(scratch_folder *s, const char *name); /* `name` may be an absolute path */
/* For cmocka_unit_test_setup_teardown: *state is a scratch_folder, which is removed even if the test fails. */
int scratch_setup(void **state);
int scratch_teardown(void **state);
#define scratch_unit_test(test) cmocka_unit_test_setup_teardown(test, scratch_setup, scratch_teardown)

/* The path of a file or folder below ../shared, valid until the program ends. Where it is absent the test is skipped,
 * so call this before allocating anything. */
const char *shared_path(const char *format, ...) PRINTF_LIKE(1, 2);
#endif
