/* Attempts at a false pass with FreeDyn's own files: each spoils an archive that migrates as it is. */
#include <stdio.h>
#include <string.h>

#include "tests/support/migration.h"
#include "tests/support/spoiling.h"

#define plumbline(s, ...) program_run_in(&(s)->arena, (s)->path, __VA_ARGS__)

typedef struct {
    const char *name;
    const char *file; /* that is changed: by a factor, or by replacing a text */
    double factor;
    const char *from, *to;
    const char *removed[7];
    bool verified; /* by `verify --results` as well */
} spoiling;

static const spoiling cases[] = {
    {"sound", .verified = true},
    {"velocities of another run", "a.vrf", 1.02, .verified = true},
    {"accelerations in other units", "a.arf", 1000, .verified = true},
    {"loads too small", "a.frf", 0.9, .verified = true},
    {"reactions with the wrong sign", "a.crf", -1, .verified = true},
    {"multipliers too large", "a.lrf", 1.2, .verified = true},
    {"all files gone but the status", .removed = {"a.srf", "a.vrf", "a.arf", "a.frf", "a.crf", "a.lrf", "a.mrf"}},
    {"the torque changed since", "a.fds", .from = "-4*", .to = "-4.2*", .verified = true},
    {"the end time raised since", "a.fds", .from = "TimeEnd = 0.5", .to = "TimeEnd = 0.6", .verified = true},
    {"the mass changed, and only a measure that stands still is left", "a.fds", .from = "Mass = 2", .to = "Mass = 5",
     .removed = {"a.srf", "a.vrf", "a.arf", "a.frf", "a.crf", "a.lrf"}},
};

static void passes_only_if_sound(void **state)
{
    const spoiling *c = *state;
    scratch_folder folder = scratch_open(), *s = &folder;
    archive_copy(s, "tests/data/field/swung_arm", "a", true);
    if (c->factor != 0) spoil_legacy_file(s, c->file, c->factor);
    if (c->from) scratch_replace(s, c->file, c->from, c->to);
    for (size_t i = 0; i < COUNT_OF(c->removed) && c->removed[i]; i++)
        assert_int_equal(remove(scratch_path(s, c->removed[i])), 0);
    const bool sound = !c->file && !c->removed[0];
    const process_result migrated = plumbline(s, "migrate", "a.fds", "-o", "out");
    assert_exit(migrated, sound ? 0 : migrated.exit_code == 3 ? 3 : 1);
    if (c->verified) {
        const process_result verified = plumbline(s, "verify", "a.fds", "--results", "a.srf");
        assert_exit(verified, sound ? 0 : verified.exit_code == 3 ? 3 : 1);
    }
    scratch_close(s);
}

int main(void)
{
    spoiling states[COUNT_OF(cases)];
    struct CMUnitTest tests[COUNT_OF(cases)];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        states[i] = cases[i];
        tests[i] =
            (struct CMUnitTest){.name = cases[i].name, .test_func = passes_only_if_sound, .initial_state = &states[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
