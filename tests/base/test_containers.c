/* Arenas, lookups, strings and diagnostics. */
#include <stdlib.h>
#include <string.h>

#include "base/lookup.h"
#include "base/text.h"
#include "tests/support/testing.h"

static void allocations_are_zeroed_aligned_and_apart(void **state)
{
    (void)state;
    arena a = {0};
    random_state r = {1};
    for (int i = 0; i < 500; i++) {
        const size_t size = (size_t)random_integer(&r, 0, i % 2 ? 40 : 5000);
        unsigned char *bytes = arena_alloc(&a, size, 1);
        assert_non_null(bytes);
        assert_int_equal((uintptr_t)bytes % _Alignof(max_align_t), 0);
        for (size_t j = 0; j < size; j++)
            assert_int_equal(bytes[j]++, 0);
    }
    assert_false(a.failed);
    assert_null(arena_alloc(&a, SIZE_MAX / 2, 4));
    assert_int_equal(strlen(arena_format(&a, "%128s", "x")), 128);
    assert_true(a.failed);
    arena_free(&a);
}

static void lists_and_lookups_keep_their_items_as_they_grow(void **state)
{
    (void)state;
    arena a = {0};
    lookup table = {0};
    ARENA_LIST(const char *) names = {0};
    assert_true(lookup_find_name(&table, "") == LOOKUP_NONE);
    for (size_t i = 0; i < 3000; i++) {
        const char **name = ARENA_PUSH(&a, names);
        if (name) *name = arena_format(&a, "body%zu", i);
    }
    assert_int_equal(names.count, 3000);
    for (size_t i = 0; i < names.count; i++)
        assert_int_equal(lookup_add_name(&table, &a, names.items[i], i), i);
    for (size_t i = 0; i < names.count; i++)
        assert_int_equal(lookup_find_name(&table, names.items[i]), i);
    assert_int_equal(lookup_add_name(&table, &a, "body7", 99), 7);
    assert_true(lookup_find_name(&table, "body") == LOOKUP_NONE);
    arena_free(&a);
}

static void strings_are_built_and_inspected(void **state)
{
    (void)state;
    text_buffer b = {0};
    assert_string_equal(text_view(&b), "");
    for (int i = 0; i < 1000; i++)
        text_format(&b, "%03d", i);
    assert_int_equal(b.length, 3000);
    assert_true(text_starts_with(text_view(&b), "000001") && text_ends_with(text_view(&b), "998999"));
    text_clear(&b);
    text_add(&b, " \ta b\r\n");
    assert_string_equal(text_trim(b.data), "a b");
    text_free(&b);
    assert_true(text_equal(NULL, NULL) && !text_equal("", NULL));
    assert_true(text_equal_any_case("Mass", "mASS") && !text_equal_any_case("mass", "masses"));
}

static void only_close_words_are_suggested(void **state)
{
    (void)state;
    const char *const keys[] = {"mass", "stiffness", "damping", "x"};
    assert_string_equal(text_closest("stifness", keys, 4), "stiffness");
    assert_string_equal(text_closest("MSAS", keys, 4), "mass");
    assert_null(text_closest("gravity", keys, 4));
    assert_null(text_closest("q", keys, 4));
}

static void diagnostics_read_as_place_cause_and_remedy(void **state)
{
    (void)state;
    diag d = {0}, copy = {0};
    diag_warning(&d, (diag_place){"a.fds", 0}, "odd");
    assert_null(diag_first_error(&d));
    diag_error(&d, (diag_place){"a.fds", 41}, "mass is %g", -1.5);
    diag_remedy(&d, "make it positive");
    diag_cause(&d, "have a bad mass");
    diag_error(NULL, DIAG_NOWHERE, "unheard");
    diag_append(&copy, &d);
    diag_free(&d);
    assert_diag(&copy, "a.fds: warning: odd");
    char *text = diag_entry_text(diag_first_error(&copy));
    assert_string_equal(text, "a.fds:41: mass is -1.5; make it positive");
    assert_string_equal(diag_first_error(&copy)->cause, "have a bad mass");
    free(text);
    diag_free(&copy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(allocations_are_zeroed_aligned_and_apart),
        cmocka_unit_test(lists_and_lookups_keep_their_items_as_they_grow),
        cmocka_unit_test(strings_are_built_and_inspected),
        cmocka_unit_test(only_close_words_are_suggested),
        cmocka_unit_test(diagnostics_read_as_place_cause_and_remedy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
