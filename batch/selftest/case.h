/* batch/selftest/case.h: what a case of the self-test is, and how it states its demands. */
#ifndef BATCH_SELFTEST_CASE_H
#define BATCH_SELFTEST_CASE_H
#include "findings/summary.h"

typedef struct {
    const check_limits *limits;
    model_record *record; /* a case sets its description, which names the source of what is expected */
    finding_list *rows;   /* the record's */
    diag diagnostics;     /* shown only if the case cannot be run */
} selftest_case;

/* Cases of one kind. The case `index` is called "GROUP/NAME". */
typedef struct {
    const char *name;
    size_t (*count)(void);
    const char *(*case_name)(arena *a, size_t index);
    mb_status (*run)(selftest_case *c, size_t index); /* a status other than MB_OK makes the case an error */
} selftest_group;

/* A demand that is met or not. The texts are copied; the caller adds the message and any figures. */
finding *selftest_row(selftest_case *c, check_id check, const char *what, const char *expected, const char *obtained,
                      bool met);
/* Demands |obtained - expected| <= tolerance. */
finding *selftest_demand_number(selftest_case *c, const char *what, double expected, double obtained, double tolerance);

typedef struct {
    check_id check;
    verdict verdict;
    double figure; /* what the check should measure, within SELFTEST_FIGURE_BAND; 0 where that is not known */
} selftest_demand;
#define SELFTEST_FIGURE_BAND 0.15

/* Demands that of a check among `found`. One that is absent does not meet any demand. */
finding *selftest_demand_verdict(selftest_case *c, const finding_list *found, selftest_demand demand);
/* Demands that the run without the fault passes: otherwise an objection would prove nothing. */
void selftest_demand_sound(selftest_case *c, const finding_list *found);
#endif
