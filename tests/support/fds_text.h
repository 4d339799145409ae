/* tests/support/fds_text.h: small .fds models from pieces of text. */
#ifndef TESTS_SUPPORT_FDS_TEXT_H
#define TESTS_SUPPORT_FDS_TEXT_H
#include "convert/import.h"
#include "tests/support/testing.h"

#define FDS_TEXT_BODY(id, more)                                                                                        \
    "Body Rigid_EulerParameter_PAI\nID = " id "\n" more "Mass = 1\nInertia = 1,1,1\nLocationCenterMass = 0,0,0\n"      \
    "OrientationPAI = 1,0,0,0,1,0,0,0,1\nInitialVelocityVector = 0,0,0\nInitialOmegaVector = 0,0,0\nEndBody\n"
#define FDS_TEXT_FORCE(law)                                                                                            \
    "Force GenericForce\nName = f\nBodyIDs = 1,0\nPointOfApplication_Body1 = 0,0,0\nPointOfApplication_Body2 = "       \
    "0,0,0\n"                                                                                                          \
    "ForceDirectionType = SpaceFixed\nForceDirection = 1,0,0\nForceExpression = " law "\nEndForce\n"
#define FDS_TEXT_SPLINE(path)                                                                                          \
    "DataObject Spline_1D\nName = s\nPathToSplineData = " path "\nNumberOfHeaderLines = 0\nColumnXData = 0\n"          \
    "ColumnYData = 1\nEndDataObject\n"
#define FDS_TEXT_SETTINGS                                                                                              \
    "Simulation Dynamic\nSimulationTimeEnd = 1\nEndSimulation\nSolver HHT\nAlpha = -0.3\n"                             \
    "MaxNumberOfInnerIterations = 5,4\nGlobalErrorTolerance = 1e-5\nEndSolver\n"

/* The import must succeed. */
fds_model *fds_test_import(const char *path, fds_reading reading);
/* It must fail, with a diagnostic that holds `part`. */
void fds_test_refusal(const char *path, const char *part);
/* The node at a path such as "forces.f.direction.0", which must exist. */
const doc_node *fds_test_node(const doc *tree, const char *path);
#endif
