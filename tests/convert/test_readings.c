/* The two readings of a file, its names, and what it refuses. Each probe's first line says what FreeDyn did with it. */
#include <stdio.h>

#include "base/path.h"
#include "tests/support/fds_text.h"

#define PROBE(name) "tests/data/probes/reader/" name ".fds"

static void misread_probes_give_both_models(void **state)
{
    (void)state;
    static const struct {
        const char *path, *node;
        double freedyn, author; /* its number, or how many entries it has */
    } cases[] = {
        {PROBE("missing_end"), "forces", 1, 2},
        {PROBE("stray_line"), "forces", 1, 2},
        {PROBE("duplicate_key"), "bodies.b1.mass", 2, 3},
        {PROBE("spline_is_zero"), "splines.tabs.y.2", 0, 4},
        {PROBE("spline_fields"), "splines.s.y.0", 0, 2.9},
        {PROBE("start_time_ignored"), "solver.end_time", 1, 0.5},
        {PROBE("byte_order_mark"), "", 6, 7},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (int author = 0; author < 2; author++) {
            fds_model *model = fds_test_import(cases[i].path, author ? FDS_READING_AUTHOR : FDS_READING_FREEDYN);
            const doc_node *node = fds_test_node(model->tree, cases[i].node);
            assert_near(node->kind == DOC_NUMBER ? node->number : (double)node->children.count,
                        author ? cases[i].author : cases[i].freedyn, 0);
            assert_true(model->readings_differ);
            fds_model_free(model);
        }
    }
}

static void misspelt_flags_leave_their_directions_free(void **state)
{
    (void)state;
    fds_model *seen = fds_test_import(PROBE("unknown_keys"), FDS_READING_FREEDYN),
              *meant = fds_test_import(PROBE("unknown_keys"), FDS_READING_AUTHOR);
    assert_int_equal(fds_test_node(seen->tree, "joints.c1.fix")->children.count, 1);
    assert_string_equal(fds_test_node(meant->tree, "joints.c1.type")->text, "spherical");
    fds_model_free(seen);
    fds_model_free(meant);
}

static void a_direction_that_is_no_unit_vector_switches_its_load_off(void **state)
{
    const char *path = scratch_write(
        *state, "m.fds",
        FDS_TEXT_BODY("1", "") "Force GenericTorque\nName = a\nBodyIDs = 1,0\nAxisType = SpaceFixed\nAxis = "
                               "1,1,0\nTorqueExpression = 1+2\nEndForce\n"
                               "Force GenericTorque\nName = b\nBodyIDs = 1,0\nAxisType = SpaceFixed\nAxis = "
                               "1.000002,0,0\nTorqueExpression = 3\nEndForce\n" FDS_TEXT_SETTINGS);
    fds_model *seen = fds_test_import(path, FDS_READING_UNSET), *meant = fds_test_import(path, FDS_READING_AUTHOR);
    assert_string_equal(fds_test_node(seen->tree, "forces.a.torque")->text, "0 * (1 + 2)");
    assert_string_equal(fds_test_node(meant->tree, "forces.a.torque")->text, "1 + 2");
    assert_string_equal(fds_test_node(seen->tree, "forces.b.torque")->text, "3 * 1.000002");
    assert_int_equal(fds_test_node(seen->tree, "forces.a.axis")->where.line, 14);
    fds_model_free(seen);
    fds_model_free(meant);
}

static void a_loss_that_moves_nothing_is_harmless(void **state)
{
    const char *path = scratch_write(*state, "m.fds",
                                     FDS_TEXT_BODY("1", "COG = 1\n") FDS_TEXT_SETTINGS
                                     "DataObject Parameter\nName = k\nInitialValue = 3\nEndDataObject\n");
    fds_model *model = fds_test_import(path, FDS_READING_UNSET);
    assert_false(model->readings_differ);
    assert_int_equal(model->remarks.count, 2);
    assert_int_equal(model->remarks.items[0].line, 3);
    assert_int_equal(model->remarks.items[1].line, 19);
    fds_model_free(model);
}

static void a_part_under_an_unknown_heading_is_no_harmless_loss(void **state)
{
    static const struct {
        const char *heading;
        bool is_lost;
    } cases[] = {{"Joint Generic", true}, {"Constraint", true}, {"% Constraint Generic", false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[1024];
        snprintf(text, sizeof text,
                 FDS_TEXT_BODY("1", "") "%s\nBodyIDs = 1,0\ndxFixed = yes\nEndConstraint\n" FDS_TEXT_SETTINGS,
                 cases[i].heading);
        const char *path = scratch_write(*state, "m.fds", text);
        fds_model *seen = fds_test_import(path, FDS_READING_UNSET), *meant = NULL;
        assert_int_equal(seen->readings_differ, cases[i].is_lost);
        assert_int_equal(fds_import(path, &(fds_options){.reading = FDS_READING_AUTHOR}, &meant, NULL),
                         cases[i].is_lost ? MB_BAD_INPUT : MB_OK);
        fds_model_free(seen);
        fds_model_free(meant);
    }
}

static void a_decimal_comma_in_the_modal_damping_is_no_list(void **state)
{
    scratch_folder *s = *state;
    const char *text = arena_format(
        &s->arena,
        "Body MBS_FlexBody_Full\nName = b\nPath2MtxFile = %s\nGlobalDampingFactor = 0,05\nIs_Itf_active = no\n"
        "Is_QuadraticTermOF_Itt_active = no\nLocationCenterMass = 0,0,0\nOrientationPAI = 1,0,0,0,1,0,0,0,1\n"
        "InitialVelocityVector = 0,0,0\nInitialOmegaVector = 0,0,0\nEndBody\n" FDS_TEXT_SETTINGS,
        path_absolute(&s->arena, "tests/data/probes/blocks/five_modes.mtx"));
    const char *path = scratch_write(s, "m.fds", text);
    fds_model *seen = fds_test_import(path, FDS_READING_UNSET), *meant = fds_test_import(path, FDS_READING_AUTHOR);
    assert_true(seen->readings_differ);
    assert_near(fds_test_node(seen->tree, "bodies.b.flex.damping.1")->number, 5, 0);
    assert_near(fds_test_node(meant->tree, "bodies.b.flex.damping")->number, 0.05, 0);
    fds_model_free(seen);
    fds_model_free(meant);
}

static void a_harmless_loss_stays_so_beside_a_misreading(void **state)
{
    const char *path =
        scratch_write(*state, "m.fds",
                      FDS_TEXT_BODY("1", "") FDS_TEXT_SETTINGS
                      "DataObject Parameter\nName = idle\nInitialValue = 3\nEndDataObject\n"
                      "DataObject Parameter\nName = k\nInitialValue = 3\nEndDataObject\n" FDS_TEXT_FORCE("PARVAL[k]"));
    for (fds_reading reading = FDS_READING_UNSET; reading <= FDS_READING_AUTHOR; reading++) {
        fds_model *model = fds_test_import(path, reading);
        assert_int_equal(model->remarks.count, 3);
        assert_int_equal(model->remarks.items[0].kind, FDS_HARMLESS);
        assert_int_equal(model->remarks.items[1].kind, FDS_ANOTHER_MODEL);
        assert_int_equal(model->remarks.items[2].kind, FDS_ANOTHER_MODEL);
        fds_model_free(model);
    }
}

static void a_lost_body_that_is_needed_makes_freedyn_refuse(void **state)
{
    const char *path =
        scratch_write(*state, "m.fds", "# the body\n" FDS_TEXT_BODY("1", "") FDS_TEXT_FORCE("1") FDS_TEXT_SETTINGS);
    for (fds_reading reading = FDS_READING_UNSET; reading <= FDS_READING_AUTHOR; reading++) {
        fds_model *model = fds_test_import(path, reading);
        assert_true(model->freedyn_refuses && !model->readings_differ);
        assert_int_equal(model->bodies.count, 1);
        fds_model_free(model);
    }
}

static void names_stay_readable_and_distinct(void **state)
{
    const char *path = scratch_write(
        *state, "m.fds",
        FDS_TEXT_BODY("1", "Name = Geh\xE4use 2\n") FDS_TEXT_BODY("\xDF", "Name = ground\n")
            FDS_TEXT_BODY("3", "Name = f\n") FDS_TEXT_BODY("17", "")
                FDS_TEXT_FORCE("MEAVAL[f]") "Measure Rotational\nName = f\nBodyIDs = 1,0\nMeasureCoordinate = "
                                            "LocalAngleVel\nComponent = 2\nEndMeasure\n" FDS_TEXT_SETTINGS);
    fds_model *model = fds_test_import(path, FDS_READING_UNSET);
    assert_string_equal(model->bodies.items[0].name, "Gehaeuse_2");
    assert_string_equal(model->bodies.items[0].label, "Geh\xC3\xA4use 2");
    assert_string_equal(model->layout.bodies.items[1].id, "\xDF");
    assert_string_equal(model->bodies.items[1].name, "body_ground");
    assert_string_equal(model->bodies.items[3].name, "body_17");
    assert_string_equal(model->layout.forces.items[0].name, "f_2");
    assert_string_equal(model->layout.measures.items[0].name, "m_f");
    assert_string_equal(fds_test_node(model->tree, "outputs.m_f")->text, "f");
    fds_model_free(model);
}

static void a_left_handed_joint_reverses_the_rows_with_z(void **state)
{
    const char *path =
        scratch_write(*state, "m.fds",
                      FDS_TEXT_BODY("1", "") "Constraint Generic\nBodyIDs = 1,0\nLocation = 1,2,3\n"
                                             "ConstraintOrientation = 1,0,0,0,1,0,0,0,-1\ndxFixed = yes\ndzFixed = "
                                             "yes\naxFixed = yes\nazFixed = yes\nEndConstraint\n" FDS_TEXT_SETTINGS);
    fds_model *model = fds_test_import(path, FDS_READING_UNSET);
    static const double signs[] = {1, -1, -1, 1}; /* dx, ax, dz, az */
    assert_int_equal(model->layout.rows.count, 4);
    for (size_t i = 0; i < 4; i++)
        assert_near(model->layout.rows.items[i].sign, signs[i], 0);
    assert_null(doc_get(fds_test_node(model->tree, "joints.joint_1"), "orientation"));
    fds_model_free(model);
}

static void legacy_settings_can_be_laid_over_a_modern_document(void **state)
{
    const char *path = scratch_write(
        *state, "m.fds", FDS_TEXT_BODY("1", "RegardVelocityInertiaForcesInsideJacobian = no\n") FDS_TEXT_SETTINGS);
    fds_model *modern = fds_test_import(path, FDS_READING_UNSET), *legacy = NULL;
    assert_int_equal(fds_import(path, &(fds_options){.profile = FDS_PROFILE_LEGACY}, &legacy, NULL), MB_OK);
    assert_null(doc_get(modern->tree->root, "format"));
    assert_true(fds_test_node(modern->tree, "solver.exact_output")->flag);
    assert_int_equal(fds_apply_legacy_settings(modern, modern->tree, NULL), MB_OK);
    static const char *const parts[] = {"format", "solver", "bodies"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_true(doc_equal(fds_test_node(modern->tree, parts[i]), fds_test_node(legacy->tree, parts[i])));
    assert_false(fds_test_node(legacy->tree, "solver.exact_output")->flag);
    assert_near(fds_test_node(legacy->tree, "solver.substitutions")->number, 4, 0);
    assert_string_equal(fds_test_node(legacy->tree, "bodies.body_1.jacobian")->text, "no_qvv");
    fds_model_free(modern);
    fds_model_free(legacy);
}

static void settings_that_freedyn_leaves_unchecked_give_a_sound_solver(void **state)
{
    const char *path = scratch_write(
        *state, "m.fds",
        FDS_TEXT_BODY("1", "") "Simulation Dynamic\nSimulationTimeEnd = 1\nOutputTimeStepSize = 0\nEndSimulation\n"
                               "Solver HHT\nAlpha = -0.4\nMaxNumberOfInnerIterations = 5,0\nGlobalErrorTolerance = "
                               "1e-5\nSolverMinTimeStep = 0\nEndSolver\n");
    fds_model *model = fds_test_import(path, FDS_READING_UNSET);
    mb_model *loaded = NULL;
    assert_int_equal(mb_model_load(model->tree, &loaded, NULL), MB_OK);
    assert_near(fds_test_node(model->tree, "solver.alpha")->number, -1.0 / 3, 0);
    assert_int_equal(model->remarks.count, 3);
    mb_model_free(loaded);
    fds_model_free(model);
}

static void every_encoding_and_line_end_gives_the_same_model(void **state)
{
    static const char text[] = FDS_TEXT_BODY("1", "") FDS_TEXT_FORCE("2") FDS_TEXT_SETTINGS;
    char wide[2 * sizeof text] = "\xFF\xFE", returns[sizeof text] = "";
    for (size_t i = 0; text[i]; i++) {
        wide[2 + 2 * i] = returns[i] = text[i];
        if (text[i] == '\n') returns[i] = '\r';
    }
    const char *paths[] = {scratch_write_bytes(*state, "wide/m.fds", wide, sizeof wide),
                           scratch_write(*state, "cr/m.fds", returns),
                           scratch_write(*state, "mark/m.fds",
                                         "\xEF\xBB\xBF" FDS_TEXT_BODY("1", "") FDS_TEXT_FORCE("2") FDS_TEXT_SETTINGS)};
    fds_model *clean = fds_test_import(scratch_write(*state, "m.fds", text), FDS_READING_UNSET);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        fds_model *model = fds_test_import(paths[i], FDS_READING_UNSET);
        assert_true(doc_equal(model->tree->root, clean->tree->root) && model->freedyn_refuses);
        fds_model_free(model);
    }
    fds_model_free(clean);
}

static void other_files_and_faults_are_explained(void **state)
{
    static const char *const cases[][2] = {
        {"", "no Body block"},
        {"&HEAD CHID='room' /\n", "Fire Dynamics Simulator"},
        {"$RIGID_BODY:\nname: a\n", ".fdd"},
        {FDS_TEXT_BODY("2", "") FDS_TEXT_FORCE("1") FDS_TEXT_SETTINGS, "m.fds:12: no body has the ID \"1\""},
        {FDS_TEXT_BODY("1", "") "Constraint Revolute\nEndConstraint\n" FDS_TEXT_SETTINGS,
         "m.fds:10: FreeDyn has no block"},
        {FDS_TEXT_BODY("1", "") "Force ExternalSubroutine\nEndForce\n" FDS_TEXT_SETTINGS, "Windows library"},
        {FDS_TEXT_BODY("1", "") "DataObject Parameter\nInitialValue = 1,500\nEndDataObject\n" FDS_TEXT_SETTINGS,
         "m.fds:11: \"InitialValue = 1,500\" is not a number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        fds_test_refusal(scratch_write(*state, "m.fds", cases[i][0]), cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(misread_probes_give_both_models),
        cmocka_unit_test(misspelt_flags_leave_their_directions_free),
        scratch_unit_test(a_direction_that_is_no_unit_vector_switches_its_load_off),
        scratch_unit_test(a_loss_that_moves_nothing_is_harmless),
        scratch_unit_test(a_part_under_an_unknown_heading_is_no_harmless_loss),
        scratch_unit_test(a_decimal_comma_in_the_modal_damping_is_no_list),
        scratch_unit_test(a_harmless_loss_stays_so_beside_a_misreading),
        scratch_unit_test(a_lost_body_that_is_needed_makes_freedyn_refuse),
        scratch_unit_test(names_stay_readable_and_distinct),
        scratch_unit_test(a_left_handed_joint_reverses_the_rows_with_z),
        scratch_unit_test(legacy_settings_can_be_laid_over_a_modern_document),
        scratch_unit_test(every_encoding_and_line_end_gives_the_same_model),
        scratch_unit_test(settings_that_freedyn_leaves_unchecked_give_a_sound_solver),
        scratch_unit_test(other_files_and_faults_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
