/* batch/converge/study.h: how far one model's run is from the exact motion, and the stages that find out. Private to
 * this folder. A stage words what it finds as findings; a status other than MB_OK means that the work cannot go on. */
#ifndef BATCH_CONVERGE_STUDY_H
#define BATCH_CONVERGE_STUDY_H
#include "batch/agreement/agreement.h"
#include "batch/job.h"
#include "batch/trial.h"
#include "compare/histories.h"
#include "solver/integrators/integrator.h"

typedef ARENA_LIST(const mb_integrator *) integrator_list;

/* Starts as {0} but for the job and the model, and owns all else. */
typedef struct {
    job *job;
    const mb_model *model;
    const mb_integrator *integrator; /* the model's */
    unsigned parts;                  /* of every run */

    trial runs[RUNS]; /* the coarsest has the model's own settings, and is the one that is judged */
    double end;       /* that all three reach */
    double horizon;   /* NaN if none was needed, or there is none */
    richardson_steps steps;
    histories changes; /* up to the horizon */
    richardson_estimate estimate;
    agreement beyond; /* of the coarsest run with the finest; made only if the whole time does not pass */
} convergence_study;

/* Three runs, the observed order and the error band. */
mb_status study_refine(convergence_study *s);
/* The model's run against one by an integrator of another family. */
mb_status study_second_opinion(convergence_study *s);
/* Error against CPU time for each of these integrators, and a recommendation. */
mb_status study_ladder(convergence_study *s, const integrator_list *integrators);

/* Parts of those stages. */

void study_report(const convergence_study *s, finding *f);
bool study_was_refined(const convergence_study *s); /* each run took markedly more steps than the one before */
/* Settings whose steps are half as long as those of a run whose longest was `longest`. */
mb_settings study_halve_steps(const mb_integrator *integrator, mb_settings settings, double longest);
/* The integrator's defaults for this model, with step control if it has any. */
mb_settings study_settings_for(const convergence_study *s, const mb_integrator *integrator, double tolerance);
/* All that have step control, the highest order first; in the job's arena. */
integrator_list study_controlled_integrators(const convergence_study *s);
#endif
