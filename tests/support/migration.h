/* tests/support/migration.h: archives for the built program to work on, and what its summary says of them. */
#ifndef TESTS_SUPPORT_MIGRATION_H
#define TESTS_SUPPORT_MIGRATION_H
#include "findings/summary.h"
#include "tests/support/program.h"

/* Copies STEM.fds, and with `results` FreeDyn's files of that stem, to NAME.* in the scratch folder. Gives the .fds. */
const char *archive_copy(scratch_folder *s, const char *stem, const char *name, bool results);
/* Replaces the first `from` in a file of the scratch folder, where it must occur. */
void scratch_replace(scratch_folder *s, const char *name, const char *from, const char *to);

/* The first finding of that check and subject for that model in out/summary.json. Its figures and texts live as long as
 * the scratch folder; its details are joined to the message. */
finding summary_finding(scratch_folder *s, const char *model, check_id check, finding_subject subject);
#endif
